//! Trails of things that dash, jump and come out of pools, in metres and in pixels.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_shaderworks::prelude::*;

use crate::harness::{Picture, Stage};

const FRAME: f64 = 1.0 / 60.0;

/// Runs `check` in 3D and in 2D, with the size of a metre. Either view is 24 metres wide and 12 high.
fn in_both(check: impl Fn(&mut Stage, f32)) {
    let mut stage = Stage::sized(192, 96);
    let camera = stage.camera_at(Vec3::Z * 20.0);
    stage.put(
        camera,
        Projection::from(OrthographicProjection { scale: 0.125, ..OrthographicProjection::default_3d() }),
    );
    check(&mut stage, 1.0);
    stage.despawn(camera);
    stage.camera_2d();
    check(&mut stage, 8.0);
}

fn spawn(stage: &mut Stage, at: Vec2) -> Entity {
    let (width, ramp) = (LineWidth::Pixels(3.0), Ramp::even([Color::WHITE]));
    let trail = MotionTrail { width, ramp, taper: 0.0, softness: 0.0, ..default() };
    let entity =
        stage.spawn((trail, Visibility::Inherited, Transform::from_translation(at.extend(0.0)))).id();
    stage.shot();
    entity
}

fn fly(stage: &mut Stage, entity: Entity, moves: impl IntoIterator<Item = Vec3>) -> Picture {
    for way in moves {
        stage.get_mut::<Transform>(entity).unwrap().translation += way;
        stage.step(FRAME);
    }
    stage.last_frame()
}

fn end(stage: &mut Stage, entity: Entity) {
    stage.despawn(entity);
    stage.trigger(ClearTrails);
    assert!(stage.frame(0.0).drawn().is_empty());
}

#[test]
fn a_trail_is_whole_where_it_flew_and_absent_where_it_jumped() {
    let (walk, fast, up) = (Vec3::X * 0.5, Vec3::X * 4.0, vec3(2.0, 4.0, 0.0));
    in_both(|stage, metre| {
        // In 2D a sprite's z may change in every frame.
        let layer = Vec3::Z * if metre > 1.0 { 37.0 } else { 0.0 };
        for (what, moves, pieces) in [
            ("a bullet", vec![fast; 3], 1),
            ("a dash", vec![walk, walk, fast, fast, fast, walk], 1),
            ("two teleports", vec![walk, walk, fast, fast, walk, walk], 2),
            ("a zigzag of them", vec![walk, walk, up, up * vec3(1.0, -1.0, 1.0), walk, walk], 2),
            ("a change of layer", vec![walk, walk + layer, walk - layer, walk], 1),
        ] {
            let entity = spawn(stage, Vec2::X * -10.0 * metre);
            let picture = fly(stage, entity, moves.iter().map(|way| *way * metre));
            let length = 8.0 * moves.iter().sum::<Vec3>().x;
            assert_eq!(
                picture.blobs(|pixel| pixel.x > 0.3).len(),
                pieces,
                "{what}, at {metre} units to a metre"
            );
            assert!(
                (picture.bounds().width() - length - 3.0).abs() < 2.0 && picture.bounds().height() < 6.0,
                "{what}"
            );
            end(stage, entity);
        }
    });
}

#[test]
fn a_pool_starts_it_afresh_and_a_blink_does_not() {
    in_both(|stage, metre| {
        for pool in ["Disabled", "Hidden", "a hidden parent"] {
            let (bullet, parent) =
                (spawn(stage, Vec2::ZERO), stage.spawn((Transform::default(), Visibility::Inherited)).id());
            stage.put(bullet, ChildOf(parent));
            assert!(!fly(stage, bullet, [Vec3::X * metre; 2]).drawn().is_empty());
            match pool {
                "Disabled" => stage.put(bullet, Disabled),
                "Hidden" => stage.put(bullet, Visibility::Hidden),
                _ => stage.put(parent, Visibility::Hidden),
            };
            assert!(stage.frame(FRAME).drawn().is_empty(), "{pool}");
            stage.put(parent, Visibility::Inherited);
            stage
                .entity_mut(bullet)
                .remove::<Disabled>()
                .insert((Visibility::Inherited, Transform::default()));
            assert!(stage.frame(FRAME).drawn().is_empty(), "{pool}");
            assert!(fly(stage, bullet, [Vec3::Y * metre; 2]).bounds().width() < 6.0, "{pool}");
            end(stage, parent);
        }
        let hero = spawn(stage, Vec2::ZERO);
        for visibility in [Visibility::Inherited, Visibility::Hidden, Visibility::Inherited] {
            stage.put(hero, visibility);
            fly(stage, hero, [Vec3::X * metre; 2]);
        }
        let picture = stage.last_frame();
        assert!(picture.blobs(|pixel| pixel.x > 0.3).len() == 1 && picture.bounds().width() > 48.0);
        end(stage, hero);
    });
}

#[test]
fn trails_are_cleared_while_paused_and_follow_a_floating_origin() {
    in_both(|stage, metre| {
        let [ship, wreck] = [0.0, 2.0].map(|y| spawn(stage, Vec2::Y * y * metre));
        fly(stage, wreck, [Vec3::X * metre; 3]);
        stage.despawn(wreck);
        let before = fly(stage, ship, [Vec3::X * metre; 3]);
        let offset = Vec3::X * -5.0 * metre;
        stage.trigger(ShiftTrails(offset));
        stage.get_mut::<Transform>(ship).unwrap().translation += offset;
        assert!(stage.frame(0.0).crop([40, 0], [80, 96]).difference(&before.crop([80, 0], [80, 96])) < 0.01);

        stage.resource_mut::<Time<Virtual>>().pause();
        assert_eq!(stage.frame(9.0).blobs(|pixel| pixel.x > 0.3).len(), 2, "a pause keeps both");
        stage.despawn(ship);
        assert!(stage.frame(FRAME).drawn().is_empty(), "leaving the level takes both");
        stage.resource_mut::<Time<Virtual>>().unpause();

        let ship = spawn(stage, Vec2::ZERO);
        fly(stage, ship, [Vec3::X * metre; 3]);
        stage.resource_mut::<Time<Virtual>>().pause();
        stage.trigger(ClearTrails);
        assert!(stage.frame(FRAME).drawn().is_empty());
        stage.resource_mut::<Time<Virtual>>().unpause();
        end(stage, ship);
    });
}
