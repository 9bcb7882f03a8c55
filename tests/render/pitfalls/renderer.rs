//! Inside Bevy's renderer: its threads, its shader compiler and its device.

use bevy::{
    anti_alias::{contrast_adaptive_sharpening::ContrastAdaptiveSharpening, fxaa::Fxaa, smaa::Smaa},
    camera::{ImageRenderTarget, RenderTarget},
    log::Level,
    post_process::bloom::Bloom,
    prelude::*,
    render::{
        error_handler::{RenderErrorHandler, RenderErrorPolicy},
        gpu_readback::{Readback, ReadbackComplete},
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
    },
    tasks::{ComputeTaskPool, TaskPoolBuilder},
};
use bevy_shaderworks::prelude::*;

use super::{EFFECTS, Kind, edit_settings, effects, prepare, spawn_grid};
use crate::harness::{Picture, Setup, Stage, headless, in_own_process, is_own_process, props};

#[derive(Resource, Default)]
struct Frames(Vec<Picture>);

/// A test for each, since Mesa 22 leaks too much for one process to draw them all.
mod every_frame_of_a_still_scene_is_the_same_on_many_threads {
    use super::*;

    #[test]
    fn beside_fxaa() {
        assert_steady_beside("FXAA", Fxaa::default());
    }

    #[test]
    fn beside_smaa() {
        assert_steady_beside("SMAA", Smaa::default());
    }

    #[test]
    fn beside_sharpening() {
        assert_steady_beside("sharpening", ContrastAdaptiveSharpening::default());
    }

    #[test]
    fn beside_bloom() {
        assert_steady_beside("bloom", Bloom::NATURAL);
    }
}

fn assert_steady_beside(pass: &str, settings: impl Bundle) {
    if !is_own_process("COMPUTE_THREADS", "6") {
        return;
    }
    assert_eq!(
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(6).build()).thread_num(),
        6
    );
    let plugins = |app: &mut App| {
        app.add_plugins(ShaderworksPlugins);
        #[cfg(not(bevy_0_20))]
        app.add_plugins(bevy_mod_outline::OutlinePlugin::EXTRUDE_VERTEX);
    };
    // 64 pixels make a row that needs no padding.
    let size = UVec2::splat(64);
    let mut stage = Stage::with(Setup { pipelined: true, plugins, size, ..default() });
    let show = prepare(&mut stage);
    spawn_grid(&mut stage, show);
    #[cfg_attr(bevy_0_20, expect(unused_variables, reason = "bevy_mod_outline is for 0.19"))]
    let ball = stage.mesh(Sphere::new(0.5), props::unlit(Color::srgb(0.8, 0.4, 0.3)));
    #[cfg(not(bevy_0_20))]
    stage.put(ball, bevy_mod_outline::OutlineVolume { visible: true, width: 3.0, colour: props::GREEN });
    stage.init_resource::<Frames>();
    let readback = Readback::texture(stage.target.clone());
    stage.spawn(readback).observe(move |read: On<ReadbackComplete>, mut frames: ResMut<Frames>| {
        frames.0.push(Picture::from_bytes(size, &read.data));
    });
    let frames = |stage: &mut Stage, count: usize| {
        (0..6).for_each(|_| stage.step(0.0));
        stage.resource_mut::<Frames>().0.clear();
        (0..count).for_each(|_| stage.step(0.0));
        std::mem::take(&mut stage.resource_mut::<Frames>().0)
    };
    // From the start, since bevy_mod_outline cannot follow a camera's change to HDR.
    stage.put(show.camera, (settings, InkLines::default()));
    frames(&mut stage, 8);
    let bare = frames(&mut stage, 4).remove(0);
    for effect in effects(&[Kind::Screen]) {
        stage.put(show.camera, InkLines::default());
        let seen = effect.with(&mut stage, show, |stage, _| frames(stage, 20));
        assert!(seen.len() > 16 && seen[0].difference(&bare) > 1.0, "{} is lost beside {pass}", effect.name);
        assert!(seen.iter().all(|frame| *frame == seen[0]), "{} flickers beside {pass}", effect.name);
    }
}

#[test]
fn an_edit_that_needs_another_shader_leaves_no_frame_empty() {
    in_own_process!();
    let mut stage = Stage::with(Setup {
        draws_2d: false,
        background_compilation: true,
        size: UVec2::splat(48),
        ..default()
    });
    let show = prepare(&mut stage);
    let empty = stage.shot();
    let need_another_shader = |part: &mut dyn PartialReflect| {
        macro_rules! change {
            ($($name:ident: $kind:ty => $change:expr),*) => {$(if let Some($name) = part.try_downcast_mut::<$kind>() { $change })*};
        }
        change!(
            ramp: Ramp => ramp.stops.push(ramp.stops[0].clone()),
            surface: Surface => surface.emissive = props::BLUE,
            particles: PictureParticles => particles.drift = 0.0,
            form: LineForm => *form = if *form == LineForm::Ribbon { LineForm::Points(40) } else { LineForm::Ribbon },
            plates: Inks => *plates = Inks::manga()
        );
    };
    let mut recompiled = 0;
    for effect in EFFECTS {
        effect.with(&mut stage, show, |stage, entity| {
            stage.shot();
            let pipelines = stage.pipeline_count();
            edit_settings(stage, entity, need_another_shader);
            assert!((0..6).all(|_| stage.frame(0.0) != empty), "{} blinks", effect.name);
            recompiled += usize::from(stage.pipeline_count() > pipelines);
        });
    }
    assert!(recompiled >= 12, "only {recompiled} edits needed a shader");
}

#[test]
fn logical_pixels_are_those_of_each_cameras_own_target() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    stage.mesh(props::wall(0.4), props::unlit(Color::srgb(0.8, 0.4, 0.3)));
    // Another camera, which draws later to a target of its own.
    let other = stage.camera();
    stage.put(other, Camera { order: 1, ..default() });
    let other_image = stage.add_asset(headless::target_image(UVec2::splat(8), TextureFormat::Rgba8UnormSrgb));
    let mut scaled = 0;
    for effect in EFFECTS {
        effect.with(&mut stage, show, |stage, _| {
            let mut shot = |own: f32, others: f32| {
                stage.window(others);
                let images = [(show.camera, stage.target.clone(), own), (other, other_image.clone(), others)];
                for (camera, handle, scale_factor) in images {
                    stage.put(camera, RenderTarget::Image(ImageRenderTarget { handle, scale_factor }));
                }
                stage.shot()
            };
            let (single, double) = (shot(1.0, 1.0), shot(2.0, 2.0));
            assert!(shot(1.0, 2.0) == single && shot(2.0, 1.0) == double, "{}", effect.name);
            scaled += usize::from(single != double);
        });
    }
    assert!(scaled >= 5, "only {scaled} effects have a size in pixels");
}

#[test]
fn the_picture_is_the_same_after_a_lost_device() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    stage.insert_resource(RenderErrorHandler(|_, _, _| RenderErrorPolicy::Recover(default())));
    let show = prepare(&mut stage);
    spawn_grid(&mut stage, show);
    effects(&[Kind::Screen]).for_each(|effect| _ = (effect.spawn)(&mut stage, show));
    let before = stage.shot();

    let device = stage.resource::<RenderDevice>().clone();
    device.wgpu_device().destroy();
    _ = device.poll(PollType::wait_indefinitely());
    for _ in 0..30 {
        stage.app.update();
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert!(!headless::take_logs(Level::ERROR).is_empty(), "the loss is reported");
    let difference = stage.shot().difference(&before);
    assert!(difference < 0.02, "{difference}");
}
