//! A small scene of ordinary `StandardMaterial`s: the robot, some props, and lanterns.

use bevy::{
    light::{CascadeShadowConfigBuilder, NotShadowCaster},
    prelude::*,
};
use bevy_shaderworks::prelude::*;

use super::{character, rgb};

pub const EYE: Vec3 = Vec3::new(3.9, 2.5, 7.6);
pub const FOCUS: Vec3 = Vec3::new(0.0, 1.15, 0.0);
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
    made_of(world, parent, mesh, StandardMaterial { perceptual_roughness: 0.7, ..rgb(color).into() }, place)
}

fn made_of(
    world: &mut World,
    parent: Entity,
    mesh: impl Into<Mesh>,
    material: StandardMaterial,
    place: Transform,
) -> Entity {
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

/// A glowing globe on a post, with a light that the weather turns on at night.
fn lantern(world: &mut World, parent: Entity, foot: Vec3) {
    let above = |height| Transform::from_translation(foot + Vec3::Y * height);
    prop(world, parent, Cylinder::new(0.045, 1.7), 0x3a3448, above(0.85));
    prop(world, parent, Cylinder::new(0.13, 0.14), 0x3a3448, above(0.07));
    prop(world, parent, Cone { radius: 0.24, height: 0.16 }, 0x3a3448, above(2.06));
    let glow = StandardMaterial { emissive: LinearRgba::rgb(4.0, 1.9, 0.35), ..Color::BLACK.into() };
    let globe = made_of(world, parent, Sphere::new(0.17), glow, above(1.84));
    let light = PointLight { color: rgb(0xffc078), intensity: 60_000.0, range: 8.0, ..default() };
    world.entity_mut(globe).insert(NotShadowCaster).with_child(light);
}

/// Returns the root of every mesh. Add [`character::animate`] to set the robot walking, and
/// [`weather::plugin`](super::weather::plugin) for light.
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
    let gold = StandardMaterial { metallic: 1.0, perceptual_roughness: 0.3, ..rgb(0xffc226).into() };
    made_of(world, root, torus_knot(), gold, at(2.1, 1.65, -0.9).with_scale(Vec3::splat(0.58)));
    let ball = |radius| Sphere::new(radius).mesh().uv(48, 32);
    let glossy = StandardMaterial { perceptual_roughness: 0.3, ..rgb(0xf0609a).into() };
    made_of(world, root, ball(0.5), glossy, at(-1.5, 0.5, 1.7));
    let glass = StandardMaterial {
        specular_transmission: 1.0,
        thickness: 0.4,
        perceptual_roughness: 0.1,
        ..rgb(0xe0f8ff).into()
    };
    made_of(world, root, ball(0.36), glass, at(2.0, 0.36, 0.7));
    tree(world, root, Vec3::new(-2.3, 0.0, -0.5));
    lantern(world, root, Vec3::new(-0.75, 0.0, 2.75));
    lantern(world, root, Vec3::new(0.4, 0.0, -1.9));
    root
}
