//! A flat effect of your own: a portal, on a mesh and on a UI node. It is this struct, one trait,
//! and assets/shaders/portal.wgsl, which you can edit while the window is open.

mod common;

use bevy::{post_process::bloom::Bloom, prelude::*, shader::ShaderRef};
use bevy_shaderworks::{authoring::*, prelude::*};
use common::{Flags, rgb};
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
        let ramp = Ramp::even([0x050214, 0x35108c, 0x2a6cff, 0x46f0ff, 0xffffff].map(rgb));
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
    let mut app = common::app(&clap::Parser::parse());
    app.add_plugins(FlatEffectPlugin::<Portal>::default())
        .insert_resource(ClearColor(rgb(0x04050c)))
        .insert_resource(GlobalAmbientLight::NONE)
        .add_systems(Startup, spawn_scene);
    common::run(app)
}

fn spawn_scene(mut commands: Commands, assets: Res<AssetServer>, flags: Res<Flags>) {
    let portal = assets.add(flags.look(Portal::default()));
    let mesh = |mesh: Mesh| Mesh3d(assets.add(mesh));
    let centre = Transform::from_xyz(0.0, 1.45, 0.0);
    commands.spawn((mesh(Rectangle::from_length(3.0).into()), MeshMaterial3d(portal.clone()), centre));
    let icon = Node { width: vh(24), height: vh(24), margin: UiRect::all(vh(3)), ..default() };
    commands.spawn((icon, MaterialNode(portal.clone())));
    commands.spawn(PanelSection::asset("Portal", &portal));

    let stone = MeshMaterial3d(assets.add(StandardMaterial::from(rgb(0x6a6880))));
    commands.spawn((mesh(Plane3d::new(Vec3::Y, Vec2::splat(40.0)).into()), stone.clone()));
    for block in 0..16 {
        let turn = Quat::from_rotation_z(block as f32 * std::f32::consts::FRAC_PI_8);
        let place = centre * Transform::from_rotation(turn) * Transform::from_xyz(0.0, 1.66, 0.0);
        commands.spawn((mesh(Cuboid::new(0.55, 0.42, 0.5).into()), stone.clone(), place));
    }
    let glow = PointLight { color: rgb(0x50a8ff), intensity: 400_000.0, ..default() };
    commands.spawn((glow, Transform::from_xyz(0.0, 1.45, 1.1)));
    commands.spawn((common::game_camera(Vec3::new(2.6, 1.8, 7.0), Vec3::Y * 1.4, 36.0), Bloom::NATURAL));
}
