//! Edits to an effect that is running, or asleep in a pool.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_shaderworks::{PresetFile, prelude::*};

use super::{IN_WORLD, Kind, edit_each, edit_settings, effects, prepare};
use crate::harness::{CENTER, Stage, in_own_process, props};

#[test]
fn what_is_edited_while_it_is_disabled_wakes_as_a_fresh_one_would() {
    in_own_process!();
    let mut stage = Stage::only_3d(48);
    let show = prepare(&mut stage);
    // One edit needs another shader, so Bevy must look at the mesh again.
    let edit = |stage: &mut Stage, entity| {
        edit_each(stage, entity, |color| *color = props::GREEN);
        edit_settings(stage, entity, |part| {
            if let Some(ramp) = part.try_downcast_mut::<Ramp>() {
                *ramp = Ramp::even([props::BLUE, props::GREEN, props::RED]);
            }
        });
        stage
            .entity_mut(entity)
            .remove::<(Restyle<Halftone>, Flash)>()
            .insert((Progress(0.3), Transform::from_xyz(0.4, 0.0, 0.0)));
    };
    for effect in effects(IN_WORLD) {
        let wanted = effect.with(&mut stage, show, |stage, entity| {
            edit(stage, entity);
            stage.shot()
        });
        effect.with(&mut stage, show, |stage, entity| {
            let before = stage.shot();
            stage.put(entity, Disabled);
            edit(stage, entity);
            (0..3).for_each(|_| stage.step(0.0));
            stage.entity_mut(entity).remove::<Disabled>();
            let difference = stage.shot().difference(&wanted);
            assert!(difference < 0.02 && before != wanted, "{} differs by {difference}", effect.name);
        });
    }
}

#[test]
fn a_shape_leaves_its_entitys_own_mesh_and_other_shapes_alone() {
    let mut stage = Stage::only_3d(64);
    let show = prepare(&mut stage);
    let post = (
        Mesh3d(stage.add_asset(Mesh::from(Cuboid::from_length(0.5)).translated_by(Vec3::X * 1.75))),
        MeshMaterial3d::<StandardMaterial>(stage.add_asset(props::unlit(props::GREEN))),
    );
    for effect in effects(&[Kind::Shape]) {
        effect.with(&mut stage, show, |stage, entity| {
            let alone = stage.shot().crop([0, 0], [50, 64]);
            stage.put(entity, post.clone());
            if effect.name == "trail" {
                // Its entity is drawn at the end of its stroke.
                let nearer =
                    stage.add_asset(Mesh::from(Cuboid::from_length(0.5)).translated_by(Vec3::X * 0.75));
                stage.put(entity, Mesh3d(nearer));
            }
            let both = stage.shot();
            assert!(both.at([62, 32]) == Vec3::Y && both.crop([0, 0], [50, 64]) == alone, "{}", effect.name);
        });
    }
    let turret = stage.spawn(post.clone()).id();
    let bare = stage.shot();
    stage.put(
        turret,
        (Beam::new(Vec3::Y, Vec3::Y * 2.0), FlyLine::arc(Vec3::NEG_ONE, Vec3::NEG_Y), Progress(0.9)),
    );
    let firing = stage.shot().changes(&bare).bounds();
    assert!(firing.min.y < 16.0 && firing.max.y > 40.0, "both show: {firing:?}");
    stage.entity_mut(turret).remove::<(Beam, FlyLine)>();
    assert!(stage.shot() == bare && stage.get::<Mesh3d>(turret) == Some(&post.0));
}

#[test]
fn an_effect_given_new_settings_in_every_frame_keeps_moving() {
    in_own_process!();
    fn check(
        stage: &mut Stage,
        what: &str,
        start: impl Fn(&mut Stage) -> Entity,
        renew: impl Fn(&mut Stage, Entity),
    ) {
        let [left_alone, renewed] = [false, true].map(|renews| {
            let entity = start(stage);
            let first = stage.shot();
            for _ in 0..3 {
                if renews {
                    renew(stage, entity);
                }
                stage.step(0.11);
            }
            let last = stage.last_frame();
            assert!(last != first, "{what} stands still");
            stage.despawn(entity);
            last
        });
        assert!(renewed.difference(&left_alone) < 0.02, "{what}");
    }
    fn assign<C: Component<Mutability = bevy::ecs::component::Mutable>>(stage: &mut Stage, make: fn() -> C) {
        let name = std::any::type_name::<C>();
        check(
            stage,
            name,
            |stage| stage.spawn(make()).id(),
            |stage, entity| *stage.get_mut(entity).unwrap() = make(),
        );
    }
    let mut stage = Stage::only_3d(64);
    let with_camera = |stage: &mut Stage| {
        let camera = stage.camera();
        stage.put(camera, LiquidBackground(LiquidMaterial::lava()))
    };
    check(&mut stage, "a background", with_camera, |stage, camera| {
        _ = stage.put(camera, LiquidBackground(LiquidMaterial::lava()))
    });
    stage.camera_at(vec3(0.0, 2.0, 4.0));
    assign(&mut stage, || Beam::lightning(Vec3::NEG_X, Vec3::X));
    assign(&mut stage, || FlyLine::arc(Vec3::X * -2.0, Vec3::X * 2.0));
    assign(&mut stage, || RingPulse { playback: Playback::looping(1.0), ..default() });
    check(
        &mut stage,
        "a material",
        |stage| stage.quad(RingMaterial::target()),
        |stage, mesh| stage.edit(mesh, |ring| *ring = RingMaterial::target()),
    );
    let routes = |stage: &mut Stage| {
        let mut routes = FlyRoutes::new(FlyLine::route(default()));
        routes.insert(0, FlyRoute { duration: Some(0.5), ..FlyRoute::arc(Vec3::NEG_X, Vec3::X) });
        stage.spawn(routes).id()
    };
    check(&mut stage, "routes", routes, |stage, entity| {
        stage.get_mut::<FlyRoutes>(entity).unwrap().look = FlyLine::route(default())
    });
}

#[test]
fn a_single_run_starts_again_when_it_is_given_anew() {
    let mut stage = Stage::only_3d(16);
    let pulse = stage.spawn(RingPulse::once(1.0)).id();
    stage.play(0.5, 10);
    *stage.get_mut::<RingPulse>(pulse).unwrap() = RingPulse::once(1.0);
    stage.step(0.1);
    assert_eq!(stage.get::<RingPulse>(pulse).unwrap().playback.elapsed(), 0.0);
}

#[test]
fn a_preset_applies_to_every_insertion() {
    let mut stage = Stage::only_3d(16);
    stage.camera();
    let file = stage.add_asset(PresetFile(Flash::new(props::RED, 9.0)));
    let goblin = stage.quad(BlinnPhongMaterial::default());
    stage.put(goblin, UsePreset::<Flash>(file));
    for hit in 0..3 {
        stage.put(goblin, Flash::default());
        assert_eq!(stage.shot().at(CENTER / 8), Vec3::X, "hit {hit}");
    }
}
