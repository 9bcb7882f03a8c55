//! A small lit scene of ordinary `StandardMaterial`s: the robot, some props, a sun and a lamp.

use bevy::{
    light::{CascadeShadowConfigBuilder, NotShadowCaster},
    prelude::*,
};
use bevy_shaderworks::prelude::*;

use super::{character, rgb};

pub const EYE: Vec3 = Vec3::new(3.7, 3.1, 6.9);
pub const FOCUS: Vec3 = Vec3::new(0.0, 1.0, 0.0);
pub const SKY: Color = rgb(0x8fd0ea);

/// A sun with shadows, and the sky's light.
pub fn daylight(world: &mut World, shadow_distance: f32) {
    world.insert_resource(GlobalAmbientLight { color: rgb(0xdfe8ff), brightness: 480.0, ..default() });
    world.spawn((
        DirectionalLight {
            color: rgb(0xfff6e4),
            illuminance: 3100.0,
            shadow_maps_enabled: true,
            ..default()
        },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: shadow_distance, ..default() }
            .build(),
        Transform::from_xyz(-3.0, 4.6, 3.2).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

/// Adds a mesh of one colour beneath `parent`.
pub fn prop(
    world: &mut World,
    parent: Entity,
    mesh: impl Into<Mesh>,
    color: u32,
    place: Transform,
) -> Entity {
    let material = StandardMaterial { perceptual_roughness: 0.7, ..rgb(color).into() };
    let look = (Mesh3d(world.add_asset(mesh)), MeshMaterial3d::<StandardMaterial>(world.add_asset(material)));
    world.spawn((look, place, ChildOf(parent))).id()
}

/// A round-topped tree standing at `foot`.
pub fn tree(world: &mut World, parent: Entity, foot: Vec3) {
    prop(
        world,
        parent,
        Cylinder::new(0.13, 1.4),
        0x8a5634,
        Transform::from_translation(foot + Vec3::Y * 0.7),
    );
    for (offset, radius) in
        [(Vec3::Y * 1.95, 0.72), (Vec3::new(0.55, 1.55, 0.2), 0.48), (Vec3::new(-0.5, 1.6, 0.15), 0.5)]
    {
        prop(
            world,
            parent,
            Sphere::new(radius).mesh().uv(40, 24),
            0x58b848,
            Transform::from_translation(foot + offset),
        );
    }
}

/// Returns the root of every mesh. Add [`character::animate`] to set the robot walking.
pub fn spawn(world: &mut World) -> Entity {
    let root = world.spawn((Transform::default(), Visibility::default())).id();
    let robot = character::spawn(world);
    world.entity_mut(robot).insert((ChildOf(root), Transform::from_xyz(0.0, 0.0, 0.6)));

    let at = Transform::from_xyz;
    prop(world, root, Cylinder::new(3.7, 0.3).mesh().resolution(96), 0xf2dcae, at(0.0, -0.15, 0.0));
    prop(
        world,
        root,
        Cuboid::from_length(1.0),
        0x3f8fe0,
        at(2.1, 0.5, -0.9).with_rotation(Quat::from_rotation_y(0.2)),
    );
    prop(world, root, torus_knot(), 0xffc226, at(2.1, 1.65, -0.9).with_scale(Vec3::splat(0.58)));
    prop(world, root, Sphere::new(0.5).mesh().uv(48, 32), 0xf0609a, at(-1.5, 0.5, 1.7));
    tree(world, root, Vec3::new(-2.3, 0.0, -0.5));

    daylight(world, 16.0);
    let lamp = PointLight { color: rgb(0xffb060), intensity: 14_000.0, range: 5.0, ..default() };
    let bulb = StandardMaterial { unlit: true, ..rgb(0xfff0c0).into() };
    let look = (
        Mesh3d(world.add_asset(Sphere::new(0.08))),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(bulb)),
    );
    world.spawn((
        lamp,
        look,
        NotShadowCaster,
        at(1.3, 1.3, 0.6),
        Orbit { center: Vec3::Z * 0.6, ..Orbit::new(Vec3::Y, 0.8) },
    ));
    root
}
