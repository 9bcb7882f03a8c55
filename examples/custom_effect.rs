//! A flat effect of your own: a portal, on a mesh and on a UI node. It is this struct, one trait,
//! and assets/shaders/portal.wgsl, which you can edit while the window is open.

mod common;

use bevy::{post_process::bloom::Bloom, prelude::*, shader::ShaderRef};
use bevy_shaderworks::{authoring::*, prelude::*};
use common::{ExamplePlugin, framing, tuning::Tuning};
use serde::{Deserialize, Serialize};

#[derive(Asset, Reflect, Clone, Serialize, Deserialize)]
#[serde(default)]
struct Portal {
    /// From the depths to the brightest streaks.
    ramp: Ramp,
    /// One cycle is one turn.
    playback: Playback,
}

impl Default for Portal {
    fn default() -> Self {
        let ramp = Ramp::even([
            Color::srgb_u8(0x05, 0x02, 0x14),
            Color::srgb_u8(0x35, 0x10, 0x8c),
            Color::srgb_u8(0x2a, 0x6c, 0xff),
            Color::srgb_u8(0x46, 0xf0, 0xff),
            Color::WHITE,
        ]);
        Self { ramp, playback: Playback::looping(9.0) }
    }
}

impl FlatEffect for Portal {
    type Uniform = RampUniform;
    const PRESET_KIND: &str = "portal";

    fn shader() -> ShaderRef {
        "shaders/portal.wgsl".into()
    }

    fn uniform(&self) -> RampUniform {
        self.ramp.uniform()
    }
}

flat_material!(Portal);

fn main() -> AppExit {
    App::new()
        .add_plugins((ExamplePlugin::default(), framing::plugin, ShaderworksPlugins))
        .add_plugins(FlatEffectPlugin::<Portal>::default())
        .insert_resource(ClearColor(Color::srgb_u8(0x04, 0x05, 0x0c)))
        .insert_resource(GlobalAmbientLight::NONE)
        .add_systems(Startup, spawn_scene)
        .tune_material::<MeshMaterial3d<Portal>, _>("Portal")
        .offer::<Portal>("Portal")
        .run()
}

fn spawn_scene(mut commands: Commands, assets: Res<AssetServer>) {
    let portal = assets.add(Portal::default());
    let mesh = |mesh: Mesh| Mesh3d(assets.add(mesh));
    let centre = Transform::from_xyz(0.0, 1.45, 0.0);
    commands.spawn((
        Name::new("Portal"),
        mesh(Rectangle::from_length(3.0).into()),
        MeshMaterial3d(portal.clone()),
        centre,
    ));
    let icon = Node { width: vmin(24), height: vmin(24), margin: UiRect::all(vmin(3)), ..default() };
    commands.spawn((icon, MaterialNode(portal)));

    let stone = MeshMaterial3d(assets.add(StandardMaterial::from(Color::srgb_u8(0x6a, 0x68, 0x80))));
    commands.spawn((mesh(Plane3d::new(Vec3::Y, Vec2::splat(40.0)).into()), stone.clone()));
    for block in 0..16 {
        let turn = Quat::from_rotation_z(block as f32 * std::f32::consts::FRAC_PI_8);
        let place = centre * Transform::from_rotation(turn) * Transform::from_xyz(0.0, 1.66, 0.0);
        commands.spawn((mesh(Cuboid::new(0.55, 0.42, 0.5).into()), stone.clone(), place));
    }
    let glow = PointLight { color: Color::srgb_u8(0x50, 0xa8, 0xff), intensity: 400_000.0, ..default() };
    commands.spawn((glow, Transform::from_xyz(0.0, 1.45, 1.1)));
    commands.spawn((
        Camera3d::default(),
        Bloom::NATURAL,
        Projection::from(PerspectiveProjection { fov: 36_f32.to_radians(), ..default() }),
        Transform::from_xyz(2.6, 1.8, 7.0).looking_at(Vec3::Y * 1.4, Vec3::Y),
    ));
}
