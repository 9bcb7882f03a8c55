//! The classic halftone scene, in dots that follow the light. Purple ones grow where a surface faces
//! down and pale ones where it faces the light, on a grid that is fixed to the screen. Drag to orbit.

mod common;

use bevy::{
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
};
use bevy_shaderworks::prelude::*;
use common::{ExamplePlugin, framing, tuning::Tuning};

fn main() -> AppExit {
    App::new()
        .add_plugins((ExamplePlugin::default(), framing::plugin, ShaderworksPlugins))
        .insert_resource(ClearColor(Color::srgb_u8(0x26, 0x13, 0x2f)))
        .add_systems(Startup, (spawn_shapes, spawn_view))
        .tune_material::<MeshMaterial3d<HalftoneMaterial>, _>("Halftone")
        .offer::<Halftone>("Halftone")
        .offer::<HalftoneMaterial>("Halftone")
        .run()
}

fn spawn_shapes(mut commands: Commands, assets: Res<AssetServer>) {
    let material = assets.add(HalftoneMaterial::default());
    let suzanne = GltfAssetLabel::Primitive { mesh: 0, primitive: 0 }.from_asset("models/suzanne.glb");
    for (mesh, x, scale) in [
        (assets.add(Sphere::new(1.0).mesh().uv(96, 48)), -3.0, 1.0),
        (assets.load(suzanne), 0.0, 1.45),
        (assets.add(torus_knot()), 3.0, 1.0),
    ] {
        commands.spawn((
            Name::new("Halftone"),
            Mesh3d(mesh),
            MeshMaterial3d(material.clone()),
            Transform::from_xyz(x, 0.0, 0.0).with_scale(Vec3::splat(scale)),
            Spin::default(),
        ));
    }
}

fn spawn_view(mut commands: Commands) {
    commands.spawn((
        Camera3d::default(),
        // The classic looks were drawn with neither.
        (Tonemapping::None, DebandDither::Disabled),
        Projection::from(PerspectiveProjection { fov: 25_f32.to_radians(), ..default() }),
        Transform::from_xyz(7.0, 7.0, 7.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    // The classic look has lights of its own; this is for the other presets.
    commands.spawn((
        DirectionalLight { illuminance: 3200.0, ..default() },
        Transform::from_xyz(1.0, 2.0, -0.4).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}
