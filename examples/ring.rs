//! Rings and pulses on a floor, from the classic one to a sonar. It opens on the classic, going out and
//! back. Click the floor to send a pulse, and "Sonar" for the same material as a game would have it.

mod common;

use bevy::{
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
};
use bevy_shaderworks::prelude::*;
use common::{ExamplePlugin, framing, tuning::Tuning};

const FLOOR: Vec2 = Vec2::splat(50.0);

/// What each click spawns a copy of.
#[derive(Component, Reflect, Clone)]
struct NextPulse(RingPulse);

fn main() -> AppExit {
    App::new()
        .add_plugins((ExamplePlugin::default(), framing::plugin, ShaderworksPlugins))
        .insert_resource(ClearColor(Color::srgb_u8(0x10, 0x12, 0x1a)))
        .insert_resource(common::Hint("Click the floor to send a pulse."))
        .add_systems(Startup, (spawn_ring, spawn_view))
        .add_systems(Update, pulse_at_clicks)
        .tune_material::<MeshMaterial3d<RingMaterial>, _>("Ring")
        .tune::<NextPulse>("Pulse")
        .offer::<RingMaterial>("Ring")
        .run()
}

fn spawn_ring(mut commands: Commands, assets: Res<AssetServer>) {
    let mut ring = RingMaterial::default();
    ring.playback.phase = 0.4;
    commands.spawn((
        Name::new("Ring"),
        Mesh3d(assets.add(Plane3d::new(Vec3::Y, FLOOR / 2.0).into())),
        MeshMaterial3d(assets.add(ring)),
        PointerPlane::floor(FLOOR),
    ));
    commands.spawn((Name::new("Pulse"), NextPulse(RingPulse::shockwave(8.0))));
    // Or the first click's pulse could be over before its shader had compiled.
    commands.spawn((WarmUp::default(), RingPulse::default()));
}

fn pulse_at_clicks(mut commands: Commands, floor: Single<&PlaneHits>, next: Single<&NextPulse>) {
    for hit in floor.iter().filter(|hit| hit.just_pressed) {
        commands.spawn((next.0.clone(), Transform::from_translation(hit.position)));
    }
}

fn spawn_view(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((
        Camera3d::default(),
        (Tonemapping::None, DebandDither::Disabled),
        Projection::from(PerspectiveProjection { fov: 35_f32.to_radians(), ..default() }),
        Transform::from_xyz(0.0, 42.0, 58.0).looking_at(Vec3::Z * 3.0, Vec3::Y),
    ));
    // Dark tiles, which show through every look but the classic one.
    let tile = (
        Mesh3d(assets.add(Plane3d::new(Vec3::Y, Vec2::splat(1.15)).into())),
        MeshMaterial3d(
            assets.add(StandardMaterial { unlit: true, ..Color::srgb_u8(0x16, 0x24, 0x3a).into() }),
        ),
    );
    for index in 0..400 {
        let place = (vec2((index % 20) as f32, (index / 20) as f32) - 9.5) * 2.5;
        commands.spawn((tile.clone(), Transform::from_xyz(place.x, -0.02, place.y)));
    }
}
