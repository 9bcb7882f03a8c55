//! Motion trails.

use std::f32::consts::PI;

use bevy::{camera::visibility::RenderLayers, ecs::entity_disabling::Disabled, prelude::*};
use bevy_shaderworks::prelude::*;

use crate::{
    harness::{CENTER, Picture, Setup, Stage, props, webgl2_stage},
    pitfalls::walk,
};

fn plain() -> MotionTrail {
    let (width, ramp) = (LineWidth::Pixels(6.0), Ramp::even([Color::WHITE]));
    MotionTrail { lifetime: 1.0, width, taper: 0.0, softness: 0.0, ramp, ..default() }
}

fn stage() -> Stage {
    let mut stage = Stage::new();
    stage.camera();
    stage
}

/// Moves an entity along `course`, from 0 to 1, in this many frames.
fn travel(
    stage: &mut Stage,
    entity: Entity,
    seconds: f64,
    frames: u32,
    course: impl Fn(f32) -> Transform,
) -> Picture {
    stage.put(entity, course(0.0));
    stage.shot();
    for frame in 1..=frames {
        stage.put(entity, course(frame as f32 / frames as f32));
        stage.step(seconds / f64::from(frames));
    }
    stage.last_frame()
}

/// From x = −1.5 to 1.5, which is pixels 16 to 112.
fn across(at: f32) -> Transform {
    Transform::from_xyz(3.0 * at - 1.5, 0.0, 0.0)
}

#[test]
fn it_is_as_long_as_its_lifetime_and_takes_its_width_and_colours_by_age() {
    let mut stage = stage();
    let ramp = Ramp::even([props::RED, props::BLUE]);
    let entity = stage
        .spawn(MotionTrail { lifetime: 0.5, width: LineWidth::Pixels(12.0), taper: 0.5, ramp, ..plain() })
        .id();
    let picture = travel(&mut stage, entity, 1.0, 7, across);
    assert!((picture.bounds().min.x - 61.0).abs() <= 1.0 && (picture.bounds().max.x - 118.0).abs() <= 1.0);
    assert!(picture.at([111, 64]).x > 0.9 && picture.at([65, 64]).z > 0.9);
    assert_eq!(
        [111, 65].map(|x| picture.crop([x, 0], [1, 128]).places(|pixel| pixel.max_element() > 0.5).len()),
        [12, 6]
    );

    assert!((stage.frame(0.25).bounds().min.x - 85.0).abs() <= 1.0, "at rest, its end catches up");
    assert!(stage.frame(0.3).drawn().is_empty());
    stage.play(5.0, 2);
    stage.put(entity, across(0.5));
    assert!(stage.frame(0.1).bounds().width() > 48.0, "it sets off from where it rested");
}

#[test]
fn a_curve_is_the_same_at_any_frame_rate() {
    let mut stage = stage();
    let circle = |at: f32| Transform::from_translation(1.5 * Vec2::from_angle(1.5 * PI * at).extend(0.0));
    let [slow, usual, fast] = [8, 30, 240].map(|frames| {
        let entity =
            stage.spawn(MotionTrail { lifetime: 0.8, ramp: Ramp::fade_out(Color::WHITE), ..plain() }).id();
        let picture = travel(&mut stage, entity, 1.0, frames, circle);
        stage.despawn(entity);
        stage.step(1.0);
        picture
    });
    assert!(usual.drawn().len() > 800 && slow.difference(&usual) < 0.2 && fast.difference(&usual) < 0.2);
}

#[test]
fn a_blade_on_a_bone_sweeps_a_round_arc_in_five_frames() {
    let mut stage = stage();
    let arm = stage.spawn(Transform::default()).id();
    let form = TrailForm::Blade { base: Vec3::ZERO, tip: Vec3::X };
    stage.spawn((MotionTrail { form, ..plain() }, Transform::from_xyz(0.75, 0.0, 0.0), ChildOf(arm)));
    let picture =
        travel(&mut stage, arm, 0.1, 5, |at| Transform::from_rotation(Quat::from_rotation_z(PI * at)));
    for degrees in 3..178 {
        let way = Vec2::from_angle(-(degrees as f32).to_radians());
        let lit = [22.5, 25.5, 54.0, 57.0].map(|radius| picture.at((64.0 + radius * way).as_uvec2()).x > 0.5);
        assert_eq!(lit, [false, true, true, false], "at {degrees} degrees");
    }
}

#[test]
fn it_breaks_on_a_teleport_and_while_not_emitting_but_not_at_speed() {
    let mut stage = stage();
    let entity = stage.spawn(MotionTrail { teleport_distance: 0.5, ..plain() }).id();
    let parts = |picture: Picture| picture.blobs(|pixel| pixel.x > 0.5).len();
    let jumping = |at: f32| across(0.3 * at + if at > 0.5 { 0.7 } else { 0.0 });
    assert_eq!(parts(travel(&mut stage, entity, 0.5, 20, jumping)), 2);
    stage.despawn(entity);
    stage.step(2.0);

    let entity = stage.spawn(MotionTrail { teleport_distance: 0.5, ..plain() }).id();
    let speeding = travel(&mut stage, entity, 0.1, 4, across);
    assert!(speeding.bounds().width() > 72.0 && parts(speeding) == 1);
    for (emitting, y) in [(false, 0.3), (true, 0.6), (true, 0.9)] {
        stage.get_mut::<MotionTrail>(entity).unwrap().emitting = emitting;
        stage.put(entity, Transform::from_xyz(1.5, y, 0.0));
        stage.step(0.02);
    }
    assert_eq!(parts(stage.last_frame()), 2);
}

#[test]
fn min_spacing_irons_out_jitter() {
    let mut stage = stage();
    let shaky = |at: f32| across(at) * Transform::from_xyz(0.0, 0.1 * (at * 20.0 * PI).cos(), 0.0);
    let [rough, smooth] = [0.0, 0.28].map(|min_spacing| {
        let entity = stage.spawn(MotionTrail { min_spacing, ..plain() }).id();
        let height = travel(&mut stage, entity, 0.9, 20, shaky).bounds().height();
        stage.despawn(entity);
        stage.step(2.0);
        height
    });
    assert!(rough > 11.0 && smooth <= 8.0, "{rough}, {smooth}");
}

#[test]
fn it_fades_out_after_its_entity_and_leaves_nothing() {
    let mut stage = stage();
    stage.shot();
    let count = |stage: &mut Stage| stage.query::<&Transform>().iter(stage).count();
    let before = count(&mut stage);
    let entity = stage.spawn((plain(), RenderLayers::from_layers(&[0, 1]))).id();
    let whole = travel(&mut stage, entity, 1.0, 10, across);
    stage.despawn(entity);
    assert!(stage.frame(0.0) == whole);
    assert!((stage.frame(0.5).bounds().min.x - 61.0).abs() <= 1.0);
    assert!(stage.frame(0.6).drawn().is_empty() && count(&mut stage) == before);
}

#[test]
fn it_follows_its_entity_through_hiding_layers_cloning_and_a_pool() {
    let mut stage = stage();
    let entity = stage.spawn((plain(), Visibility::default())).id();
    let whole = travel(&mut stage, entity, 0.5, 10, across);
    stage.put(entity, Visibility::Hidden);
    assert!(stage.frame(0.0).drawn().is_empty());
    stage.put(entity, (Visibility::Inherited, RenderLayers::layer(3)));
    assert!(stage.frame(0.0).drawn().is_empty());
    stage.entity_mut(entity).remove::<RenderLayers>();
    stage.resource_mut::<Time<Virtual>>().pause();
    stage.step(5.0);
    stage.resource_mut::<Time<Virtual>>().unpause();
    assert!(stage.shot() == whole);

    let copy = stage.entity_mut(entity).clone_and_spawn();
    let both = travel(&mut stage, copy, 0.0, 4, |at| across(at).with_translation(vec3(at, 1.0, 0.0)));
    assert!(both.changes(&whole).bounds().max.y < 40.0 && both != whole);

    stage.put(entity, Disabled);
    assert_eq!(stage.frame(0.0).at(CENTER), Vec3::ZERO);
    stage.entity_mut(entity).remove::<Disabled>().insert(across(0.2));
    assert_eq!(stage.shot().at(CENTER), Vec3::ZERO, "no stroke joins its two lives");
}

#[test]
fn it_is_drawn_in_2d_and_under_webgl2_limits() {
    let Some(mut stage) = webgl2_stage() else { return };
    for form in [TrailForm::Ribbon, TrailForm::Blade { base: Vec3::NEG_Y, tip: Vec3::Y }] {
        let camera = stage.camera();
        let entity = stage.spawn(MotionTrail { form, ..plain() }).id();
        let in_3d = travel(&mut stage, entity, 0.5, 5, across);
        stage.despawn(camera);
        let camera = stage.camera_2d();
        stage.put(
            camera,
            Projection::from(OrthographicProjection {
                scale: 1.0 / 32.0,
                ..OrthographicProjection::default_2d()
            }),
        );
        assert!(in_3d.drawn().len() > 500 && stage.shot().difference(&in_3d) < 0.05);
        stage.put(entity, Sprite::from_color(props::BLUE, Vec2::ONE));
        assert_eq!(stage.shot().at([108, 64]), Vec3::Z, "it lies behind its sprite");
        [entity, camera].into_iter().for_each(|entity| _ = stage.despawn(entity));
        stage.step(2.0);
    }
}

#[test]
fn it_warms_up_and_no_number_makes_a_panic_or_nan() {
    let mut stage = Stage::with(Setup { float_target: true, size: UVec2::splat(48), ..default() });
    let camera = stage.camera();
    stage.put(camera, bevy::camera::Hdr);
    let trails = [MotionTrail::default(), MotionTrail::blade(Vec3::ZERO, Vec3::Y)];
    let warming = trails.clone().map(|trail| stage.spawn((trail, WarmUp::default())).id());
    stage.wait_until(|world| warming.iter().all(|entity| world.get_entity(*entity).is_err()));
    let pipelines = stage.pipeline_count();
    for value in [0.0, -1.0, f32::NAN, f32::INFINITY, f32::MAX] {
        for mut trail in trails.clone() {
            walk(&mut trail, &mut |part| {
                part.try_downcast_mut::<f32>().into_iter().for_each(|number| *number = value)
            });
            let [spoilt, thrown] = [trail, plain()].map(|trail| stage.spawn(trail).id());
            travel(&mut stage, thrown, 0.1, 3, |at| across(if at > 0.5 { value } else { at }));
            assert!(
                travel(&mut stage, spoilt, 0.1, 3, across).pixels.iter().all(|pixel| pixel.is_finite()),
                "{value}"
            );
            [spoilt, thrown].into_iter().for_each(|entity| _ = stage.despawn(entity));
        }
    }
    assert_eq!(stage.pipeline_count(), pipelines);
}
