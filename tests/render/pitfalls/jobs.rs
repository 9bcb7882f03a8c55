//! Shaders that compile in the background, behind the game's own jobs.

use std::sync::{Arc, RwLock};

use bevy::{
    core_pipeline::prepass::{DepthPrepass, NormalPrepass},
    prelude::*,
    tasks::AsyncComputeTaskPool,
};
use bevy_shaderworks::prelude::*;

use super::{EFFECTS, edit_settings, prepare};
use crate::harness::{Picture, Setup, Stage, in_own_process, props};

fn stage() -> Stage {
    Stage::with(Setup { background_compilation: true, size: UVec2::splat(48), ..default() })
}

/// Runs `frames` while the game's jobs hold every thread of the pool. A frame that waited for those would
/// never end, so they give up after a minute, and that fails the test.
fn behind_jobs<T>(frames: impl FnOnce() -> T) -> T {
    let (gate, pool) = (Arc::new(RwLock::new(())), AsyncComputeTaskPool::get());
    let closed = gate.write().unwrap();
    let job = |gate: Arc<RwLock<()>>| {
        pool.spawn(async move {
            (0..12_000).any(|_| {
                std::thread::sleep(std::time::Duration::from_millis(5));
                gate.try_read().is_ok()
            })
        })
    };
    let jobs: Vec<_> = (0..pool.thread_num()).map(|_| job(gate.clone())).collect();
    let result = frames();
    drop(closed);
    assert!(jobs.into_iter().all(bevy::tasks::block_on), "a frame waited for the game's jobs");
    result
}

fn need_another_shader(part: &mut dyn PartialReflect) {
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
}

#[test]
fn an_edit_keeps_its_effect_on_screen_and_no_frame_waits_for_the_games_jobs() {
    in_own_process!();
    let mut stage = stage();
    let show = prepare(&mut stage);
    let (empty, mut recompiled) = (stage.shot(), 0);
    for effect in EFFECTS {
        let edited = effect.with(&mut stage, show, |stage, entity| {
            stage.shot();
            let pipelines = stage.pipeline_count();
            edit_settings(stage, entity, need_another_shader);
            assert!(behind_jobs(|| (0..6).all(|_| stage.frame(0.0) != empty)), "{} blinks", effect.name);
            recompiled += usize::from(stage.pipeline_count() > pipelines);
            stage.wait_until(|_| true);
            stage.last_frame()
        });
        effect.with(&mut stage, show, |stage, entity| {
            edit_settings(stage, entity, need_another_shader);
            assert!(stage.shot().difference(&edited) < 0.02, "{} keeps its old shader", effect.name);
        });
    }
    assert!(recompiled >= 12, "only {recompiled} edits needed a shader");
}

#[test]
fn so_does_an_edit_to_a_2d_mesh_or_a_node() {
    in_own_process!();
    let mut stage = stage();
    stage.camera_2d();
    let material =
        stage.add_asset::<GradientMaterial>(GradientMaterial { ramp: Ramp::even([props::RED]), ..default() });
    let mesh = Mesh2d(stage.add_asset(Rectangle::from_length(16.0)));
    stage.spawn((mesh, MeshMaterial2d(material.clone())));
    stage.spawn((Node { width: px(10), height: px(10), ..default() }, MaterialNode(material.clone())));
    let (before, pipelines) = (stage.shot(), stage.pipeline_count());
    let ramp = Ramp::new([(0.0, props::RED), (0.3, props::BLUE), (0.4, props::BLUE)]);
    stage.resource_mut::<Assets<GradientMaterial>>().get_mut(&material).unwrap().ramp = ramp;
    assert!(behind_jobs(|| (0..3).all(|_| stage.frame(0.0).silhouette_difference(&before) == 0)));
    let after = stage.shot();
    assert!(
        stage.pipeline_count() == pipelines + 2 && after.at([8, 8]).z > 0.9 && after.at([30, 30]).z > 0.9
    );
}

#[test]
fn a_mesh_keeps_its_look_and_its_shadow_until_its_style_or_fade_is_ready() {
    in_own_process!();
    let mut stage = stage();
    stage.ambient(0.2);
    stage.sun(vec3(1.0, 0.0, 1.0), true);
    let camera = stage.camera();
    stage.put(camera, (DepthPrepass, NormalPrepass));
    let wall = stage.mesh(props::wall(8.0), props::matte(Color::WHITE));
    stage.put(wall, Transform::from_xyz(0.0, 0.0, -1.0));
    let goblin = stage.mesh(props::ball(), props::matte(props::GREEN));
    stage.skin(goblin);
    let changes: [fn(&mut EntityWorldMut); 4] = [
        |mesh| _ = mesh.insert(Restyle(BlinnPhong::plastic())),
        |mesh| _ = mesh.insert(Fade { to: Some(0.6), ..Fade::vanish(0.3) }),
        |mesh| _ = mesh.remove::<Fade>().insert(Restyle(Halftone::manga())),
        |mesh| _ = mesh.insert(Restyle(Halftone::default())),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let before = stage.shot();
        change(&mut stage.entity_mut(goblin));
        let meanwhile: Vec<Picture> = behind_jobs(|| (0..8).map(|_| stage.frame(0.1)).collect());
        // The third change ends a fade, whose holes close at once.
        let old_look = if index == 2 { &meanwhile[0] } else { &before };
        assert!(
            old_look.at([24, 24]).y > 0.1 && meanwhile.iter().all(|frame| frame == old_look),
            "change {index}"
        );
        assert!(stage.get::<Fade>(goblin).is_none_or(|fade| fade.current() < 0.3), "the fade has not waited");
        stage.shot();
        stage.play(0.4, 10);
        assert!(stage.shot().difference(old_look) > 0.5, "change {index} never shows");
    }
}

#[test]
fn what_plays_once_starts_when_it_can_be_seen() {
    in_own_process!();
    let mut stage = stage();
    stage.ambient(0.5);
    stage.camera_at(vec3(0.0, 2.0, 4.0));
    stage.shot();
    let one_shots: [fn(&mut Stage) -> Entity; 4] = [
        |stage| stage.spawn(RingPulse::once(1.5)).id(),
        |stage| stage.spawn(FlyLine::arc(Vec3::X * -2.0, Vec3::X * 2.0).once()).id(),
        |stage| stage.quad(RingMaterial { playback: Playback::once(1.0), ..RingMaterial::target() }),
        |stage| {
            let ghost = stage.quad(BlinnPhongMaterial::default());
            stage.put(ghost, Fade::appear(1.0))
        },
    ];
    for (index, spawn) in one_shots.into_iter().enumerate() {
        let [cold, warm] = [0, 1].map(|is_warm| {
            let entity = spawn(&mut stage);
            if is_warm == 0 {
                assert!(
                    behind_jobs(|| (0..6).all(|_| stage.frame(0.5).drawn().is_empty())),
                    "{index} was compiled already"
                );
            }
            stage.shot();
            let picture = stage.frame(0.3);
            stage.despawn(entity);
            picture
        });
        assert!(cold.difference(&warm) < 0.02 && !cold.drawn().is_empty(), "one-shot {index}");
    }
}
