//! Rooms under a daytime sun, lamps behind walls, and sunsets.

use bevy::{camera::ShadowLodOrigin, prelude::*};
use bevy_shaderworks::prelude::*;

use crate::{
    harness::{Picture, Stage, encode, in_own_process, props},
    page::print_as,
};

const GREY: Color = Color::srgb(0.6, 0.6, 0.6);

fn block(stage: &mut Stage, parent: Entity, one: Vec3, other: Vec3) -> Entity {
    let block = stage.mesh(Cuboid::from_corners(one, other), props::matte(GREY));
    stage.put(block, (Transform::from_translation(one.midpoint(other)), ChildOf(parent)))
}

/// A floor under Bevy's default sun and ambient light, seen from 6 units above. Returns it, the camera and the sun.
fn yard(stage: &mut Stage) -> [Entity; 3] {
    stage.insert_resource(GlobalAmbientLight::default());
    let camera = stage.camera_at(Vec3::Y * 6.0);
    stage.put(camera, ShadowLodOrigin);
    let floor = stage.mesh(Plane3d::new(Vec3::Y, Vec2::splat(60.0)), props::matte(GREY));
    let sun = stage.sun(vec3(1.0, 2.0, 0.0), true);
    stage.get_mut::<DirectionalLight>(sun).unwrap().illuminance = 10_000.0;
    [floor, camera, sun]
}

fn torch(stage: &mut Stage, color: Color) -> Entity {
    stage
        .spawn((PointLight { color, intensity: 50_000.0, ..default() }, Transform::from_xyz(-1.8, 1.0, -1.8)))
        .id()
}

/// Under the torch, and as far from it as the view goes.
fn pool_and_corner(picture: &Picture) -> [Picture; 2] {
    [[10, 10], [55, 55]].map(|place| picture.around(place, 7))
}

#[test]
fn under_a_roof_a_lamp_makes_a_pool_and_corners_are_dark_but_beside_a_wall_shade_stays_light() {
    in_own_process!();
    let mut stage = Stage::only_3d(64);
    let [floor, camera, _] = yard(&mut stage);
    let roof = block(&mut stage, floor, vec3(-20.0, 7.0, -20.0), vec3(20.0, 7.5, 20.0));
    let cliff = block(&mut stage, floor, vec3(4.0, 0.0, -20.0), vec3(5.0, 30.0, 20.0));
    torch(&mut stage, Color::srgb(1.0, 0.6, 0.3));
    for look in ["comic", "manga", "newsprint", "risograph", "engraving", "toon"] {
        print_as(&mut stage, look, floor, camera);
        stage.put(roof, Visibility::Inherited);
        let [pool, corner] = pool_and_corner(&stage.shot());
        assert!(
            pool.brightness() > 2.5 * corner.brightness(),
            "{look}: {} and {}",
            pool.brightness(),
            corner.brightness()
        );
        assert!(
            PrintPage::named(look).unwrap().inks.is_some() || pool.mean().x > 1.5 * pool.mean().z,
            "{look}"
        );

        stage.put(roof, Visibility::Hidden);
        let [_, beside_cliff] = pool_and_corner(&stage.shot());
        assert!(
            beside_cliff.brightness() > 2.0 * corner.brightness(),
            "{look}: {}",
            beside_cliff.brightness()
        );
    }
    let shaded = stage.shot().brightness();
    stage.despawn(cliff);
    assert!(stage.shot().brightness() > 1.2 * shaded, "the cliff cast a shadow");
}

#[test]
fn walking_in_under_a_roof_nothing_pops() {
    let mut stage = Stage::only_3d(16);
    let [floor, camera, _] = yard(&mut stage);
    // Its shadow falls where the walk begins, so that the floor is in shade all the way.
    block(&mut stage, floor, vec3(0.0, 6.3, -20.0), vec3(30.0, 6.5, 20.0));
    print_as(&mut stage, "toon", floor, camera);
    stage.put(camera, Projection::from(PerspectiveProjection { fov: 0.1, ..default() }));
    stage.get_mut::<Transform>(camera).unwrap().translation.x = -1.5;
    stage.shot();
    let levels: Vec<_> = (0..70)
        .map(|_| {
            stage.get_mut::<Transform>(camera).unwrap().translation.x += 0.08;
            encode(stage.frame(1.0 / 60.0).mean()).y
        })
        .collect();
    let steepest = levels.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max);
    assert!(levels[0] - levels[69] > 40.0 && steepest < 4.0, "{levels:?}");
}

#[test]
fn a_zone_has_its_own_key_and_shade_and_ends_at_its_sides() {
    let mut stage = Stage::only_3d(64);
    let [floor, camera, _] = yard(&mut stage);
    block(&mut stage, floor, vec3(4.0, 0.0, -20.0), vec3(5.0, 30.0, 20.0));
    print_as(&mut stage, "toon", floor, camera);
    let before = stage.shot();
    let moss = ToningZone { shade_color: Color::srgb(0.1, 0.4, 0.1), ..ToningZone::new(vec3(4.0, 1.0, 1.5)) };
    let place = Transform::from_xyz(-1.5, 0.0, 0.0)
        .with_rotation(Quat::from_rotation_y(1.571))
        .with_scale(Vec3::splat(2.0));
    let zone = stage.spawn((moss, place)).id();
    let zoned = stage.shot();
    let inside = zoned.around([12, 55], 6).mean();
    assert!(inside.y > 5.0 * inside.x && inside.y < 0.5 * before.around([12, 55], 6).mean().y, "{inside}");
    assert!(zoned.crop([38, 0], [26, 64]) == before.crop([38, 0], [26, 64]));

    torch(&mut stage, Color::WHITE);
    let [dim, bright] = [300.0, 100_000.0].map(|lux| {
        stage.get_mut::<ToningZone>(zone).unwrap().key_light = KeyLight::Lux(lux);
        stage.shot().around([12, 22], 4).mean()
    });
    assert!(dim.x > 0.3 && bright.distance(inside) < 0.01, "{dim} and {bright}");
    stage.put(zone, ToningZone { size: Vec3::NAN, softness: f32::INFINITY, ..default() });
    assert!(stage.shot().mean().is_finite());
}

#[test]
fn a_lamp_never_lights_through_a_thin_wall() {
    in_own_process!();
    let mut stage = Stage::only_3d(64);
    let [floor, camera, sun] = yard(&mut stage);
    stage.despawn(sun);
    block(&mut stage, floor, vec3(-0.05, 0.0, -20.0), vec3(0.05, 4.0, 20.0));
    stage.put(camera, Transform::from_xyz(1.5, 6.0, 0.0).looking_at(Vec3::X * 1.5, Vec3::NEG_Z));
    let lamp = stage.spawn(Transform::from_xyz(-0.6, 1.0, 0.0)).id();
    for look in ["comic", "manga", "toon"] {
        print_as(&mut stage, look, floor, camera);
        let [out, lit, unshadowed] =
            [(0.0, true), (200_000.0, true), (200_000.0, false)].map(|(intensity, casts)| {
                stage.put(lamp, PointLight { intensity, shadow_maps_enabled: casts, ..default() });
                stage.shot()
            });
        assert!(
            lit.difference(&out) < 1.0 && unshadowed.difference(&out) > 20.0,
            "{look}: {}",
            lit.difference(&out)
        );
    }
}

#[test]
fn as_the_sun_sets_neither_ground_nor_wall_changes_all_at_once() {
    in_own_process!();
    let mut stage = Stage::only_3d(48);
    let [floor, camera, sun] = yard(&mut stage);
    let wall = stage
        .mesh(Plane3d::new(vec3(0.0, 1.0, -0.3), vec2(2.0, 5.0)), props::matte(Color::srgb(0.4, 0.58, 0.25)));
    stage.put(wall, (Transform::from_xyz(2.0, 1.0, 0.0), ChildOf(floor)));
    for look in ["comic", "manga", "toon"] {
        print_as(&mut stage, look, floor, camera);
        stage.shot();
        let levels: Vec<_> = (0..138)
            .map(|step| {
                // Slowest where the light changes most.
                let degrees = 34.0 * (step as f32 / 138.0).powi(2) - 2.0;
                let light = DirectionalLight { illuminance: 330.0 * (degrees + 2.0), ..default() };
                stage.put(
                    sun,
                    (light, Transform::from_rotation(Quat::from_rotation_x(-degrees.to_radians()))),
                );
                let picture = stage.frame(1.0 / 60.0);
                Vec2::from([2, 28].map(|x| encode(picture.crop([x, 2], [18, 44]).mean()).y))
            })
            .collect();
        let steps = levels.windows(2).map(|pair| (pair[1] - pair[0]).abs());
        let (steepest, whole) = (steps.fold(Vec2::ZERO, Vec2::max), levels[137] - levels[0]);
        assert!(
            whole.min_element() > 80.0 && (steepest / whole).max_element() < 0.2,
            "{look}: {steepest} of {whole}"
        );
    }
}
