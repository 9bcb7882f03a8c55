//! Inside Bevy's renderer: its threads, its shader compiler and its device.

use bevy::{
    anti_alias::{
        contrast_adaptive_sharpening::ContrastAdaptiveSharpening, fxaa::Fxaa, smaa::Smaa,
        taa::TemporalAntiAliasing,
    },
    camera::{ImageRenderTarget, RenderTarget},
    core_pipeline::prepass::DepthPrepass,
    log::Level,
    pbr::ScreenSpaceAmbientOcclusion,
    post_process::bloom::Bloom,
    prelude::*,
    render::{
        error_handler::{RenderErrorHandler, RenderErrorPolicy},
        gpu_readback::{Readback, ReadbackComplete},
        occlusion_culling::OcclusionCulling,
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
        settings::WgpuLimits,
    },
    tasks::{ComputeTaskPool, TaskPoolBuilder},
};
use bevy_shaderworks::prelude::*;

use super::{COLUMNS, EFFECTS, IN_WORLD, Kind, Show, effects, prepare, spawn_grid};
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
    // Half of the effects to a process, for the same reason.
    let Ok(half) = std::env::var("HALF") else {
        return ["0", "1"].into_iter().for_each(|half| _ = is_own_process("HALF", half));
    };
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
    for effect in effects(&[Kind::Screen]).skip(half.parse().unwrap()).step_by(2) {
        stage.put(show.camera, InkLines::default());
        let seen = effect.with(&mut stage, show, |stage, _| frames(stage, 20));
        assert!(seen.len() > 16 && seen[0].difference(&bare) > 1.0, "{} is lost beside {pass}", effect.name);
        assert!(seen.iter().all(|frame| *frame == seen[0]), "{} flickers beside {pass}", effect.name);
    }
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
    let grid = spawn_grid(&mut stage, show);
    stage.put(grid[0], Outlined::new(Color::BLACK, 6.0));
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

#[test]
fn effects_draw_wherever_standard_does_within_16_textures_and_under_occlusion_culling() {
    in_own_process!();
    // WebGPU's usual limits, with the storage textures that SSAO needs.
    let limits = WgpuLimits { max_storage_textures_per_shader_stage: 8, ..default() };
    let mut stage =
        Stage::with(Setup { limits: Some(limits), draws_2d: false, size: UVec2::splat(64), ..default() });
    assert_eq!(stage.resource::<RenderDevice>().limits().max_sampled_textures_per_shader_stage, 16);
    let show = prepare(&mut stage);
    let sky = EnvironmentMapLight::solid_color(&mut stage.resource_mut::<Assets<Image>>(), Color::WHITE);
    stage.put(show.camera, (sky, ScreenSpaceAmbientOcclusion::default(), TemporalAntiAliasing::default()));
    let map = Some(stage.add_asset(props::picture(1, 1, |_, _| [128, 128, 255, 255])));
    let standard =
        stage.quad(StandardMaterial { base_color_texture: map.clone(), occlusion_texture: map, ..default() });
    for style in [None, Some(Halftone::comic())] {
        style.into_iter().for_each(|style| _ = stage.put(standard, Restyle(style)));
        assert!(stage.shot().drawn().len() > 900);
        stage.put(standard, (Tint::flash(props::RED), Fade { form: FadeForm::Burn, ..Fade::new(0.01) }));
        assert!(stage.shot().at([32, 32]).x > 0.5);
        stage.entity_mut(standard).remove::<(Tint, Fade)>();
    }
    stage.despawn(standard);
    assert_grid_draws(&mut stage, show);
    drop(stage);

    let mut stage = Stage::only_3d(64);
    let show = prepare(&mut stage);
    stage.put(show.camera, DepthPrepass);
    let unculled = assert_grid_draws(&mut stage, show);
    stage.put(show.camera, OcclusionCulling);
    assert!(stage.shot().difference(&unculled) < 0.02);
}

fn assert_grid_draws(stage: &mut Stage, show: Show) -> Picture {
    spawn_grid(stage, show);
    let picture = stage.shot();
    for (effect, index) in effects(IN_WORLD).zip(0..) {
        let middle = (UVec2::new(index % COLUMNS, index / COLUMNS) * 2 + 1) * 32 / COLUMNS;
        assert!(!picture.around(middle, 3).drawn().is_empty(), "{} is missing", effect.name);
    }
    picture
}
