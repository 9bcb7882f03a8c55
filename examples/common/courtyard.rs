//! A small level of ordinary `StandardMaterial`s: the robot, some props, and lanterns.

use bevy::{
    light::{CascadeShadowConfigBuilder, NotShadowCaster},
    prelude::*,
};
use bevy_shaderworks::torus_knot;

use super::{
    robot,
    version::{OnAdd, sees_through_glass},
};

pub const FOCUS: Vec3 = Vec3::new(0.0, 1.15, 0.0);

pub fn plugin(app: &mut App) {
    app.add_plugins(robot::plugin).add_observer(build).add_observer(
        |added: OnAdd<Camera3d>, mut commands: Commands| {
            _ = commands.entity(added.entity).insert(sees_through_glass())
        },
    );
}

/// Gets the level as its children, as a game's `WorldAssetRoot` does.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct Courtyard;

/// A camera's lens and place for seeing it whole.
pub fn view() -> impl Bundle {
    (
        Projection::from(PerspectiveProjection { fov: 30_f32.to_radians(), ..default() }),
        Transform::from_xyz(3.9, 2.5, 7.6).looking_at(FOCUS, Vec3::Y),
    )
}

/// A sun with shadows, and the sky's light.
pub fn spawn_daylight(mut commands: Commands) {
    commands.insert_resource(GlobalAmbientLight { color: rgb(0xdfe8ff), brightness: 480.0, ..default() });
    commands.spawn((
        DirectionalLight {
            color: rgb(0xfff6e4),
            illuminance: 3100.0,
            shadow_maps_enabled: true,
            ..default()
        },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 30.0, ..default() }.build(),
        Transform::from_xyz(-3.0, 4.6, 3.2).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

/// A colour from `0xrrggbb`.
pub const fn rgb(value: u32) -> Color {
    let [_, red, green, blue] = value.to_be_bytes();
    Color::srgb_u8(red, green, blue)
}

/// A mesh of one colour.
pub fn prop(
    assets: &AssetServer,
    mesh: impl Into<Mesh>,
    color: u32,
) -> (Mesh3d, MeshMaterial3d<StandardMaterial>) {
    made_of(assets, mesh, StandardMaterial { perceptual_roughness: 0.7, ..rgb(color).into() })
}

pub fn made_of(
    assets: &AssetServer,
    mesh: impl Into<Mesh>,
    material: StandardMaterial,
) -> (Mesh3d, MeshMaterial3d<StandardMaterial>) {
    (Mesh3d(assets.add(mesh.into())), MeshMaterial3d(assets.add(material)))
}

/// A round-topped tree.
pub fn tree(assets: &AssetServer, foot: Vec3) -> impl Bundle + use<> {
    let leaves = |radius| prop(assets, Sphere::new(radius).mesh().uv(40, 24), 0x58b848);
    let at = Transform::from_xyz;
    let parts = children![
        (prop(assets, Cylinder::new(0.13, 1.4), 0x8a5634), at(0.0, 0.7, 0.0)),
        (leaves(0.72), at(0.0, 1.95, 0.0)),
        (leaves(0.48), at(0.55, 1.55, 0.2)),
        (leaves(0.5), at(-0.5, 1.6, 0.15)),
    ];
    (Transform::from_translation(foot), Visibility::default(), parts)
}

/// A glowing globe on a post, with a light.
pub fn lantern(assets: &AssetServer, foot: Vec3, intensity: f32) -> impl Bundle + use<> {
    let above = |height| Transform::from_xyz(0.0, height, 0.0);
    let glow = StandardMaterial { emissive: LinearRgba::rgb(4.0, 1.9, 0.35), ..Color::BLACK.into() };
    let parts = children![
        (prop(assets, Cylinder::new(0.045, 1.7), 0x3a3448), above(0.85)),
        (prop(assets, Cylinder::new(0.13, 0.14), 0x3a3448), above(0.07)),
        (prop(assets, Cone { radius: 0.24, height: 0.16 }, 0x3a3448), above(2.06)),
        (made_of(assets, Sphere::new(0.17), glow), above(1.84), NotShadowCaster),
        (PointLight { color: rgb(0xffc078), intensity, range: 8.0, ..default() }, above(1.84)),
    ];
    (Transform::from_translation(foot), Visibility::default(), parts)
}

fn build(added: OnAdd<Courtyard>, mut commands: Commands, assets: Res<AssetServer>) {
    let at = Transform::from_xyz;
    let robot = robot::spawn(&mut commands, &assets);
    commands.entity(robot).insert((ChildOf(added.entity), at(0.0, 0.0, 0.6)));

    let ball = |radius| Sphere::new(radius).mesh().uv(48, 32);
    let gold = StandardMaterial { metallic: 1.0, perceptual_roughness: 0.3, ..rgb(0xffc226).into() };
    let glossy = StandardMaterial { perceptual_roughness: 0.3, ..rgb(0xf0609a).into() };
    let glass = StandardMaterial {
        specular_transmission: 1.0,
        thickness: 0.4,
        perceptual_roughness: 0.1,
        ..rgb(0xe0f8ff).into()
    };
    commands.entity(added.entity).with_children(|level| {
        level.spawn((
            prop(&assets, Cylinder::new(3.7, 0.3).mesh().resolution(96), 0xf2dcae),
            at(0.0, -0.15, 0.0),
        ));
        level.spawn((
            prop(&assets, Cuboid::from_length(1.0), 0x3f8fe0),
            at(2.1, 0.5, -0.9).with_rotation(Quat::from_rotation_y(0.2)),
        ));
        level
            .spawn((made_of(&assets, torus_knot(), gold), at(2.1, 1.65, -0.9).with_scale(Vec3::splat(0.58))));
        level.spawn((made_of(&assets, ball(0.5), glossy), at(-1.5, 0.5, 1.7)));
        level.spawn((made_of(&assets, ball(0.36), glass), at(2.0, 0.36, 0.7)));
        level.spawn(tree(&assets, vec3(-2.3, 0.0, -0.5)));
        level.spawn(lantern(&assets, vec3(-0.75, 0.0, 2.75), 60_000.0));
        level.spawn(lantern(&assets, vec3(0.4, 0.0, -1.9), 60_000.0));
    });
}
