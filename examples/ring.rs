//! The classic ring, going out and back across a blue floor. Click the floor to send a pulse.

mod common;

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;
use clap::Parser;
use common::{Flags, rgb};

const FLOOR: Vec2 = Vec2::splat(50.0);

/// What each click spawns a copy of.
#[derive(Resource, Reflect, Clone)]
struct NextPulse(RingPulse);

fn main() -> AppExit {
    let mut app = common::app(&Flags::parse());
    app.insert_resource(ClearColor(rgb(0x10121a)))
        .add_systems(Startup, spawn_scene)
        .add_systems(Update, pulse_at_clicks);
    common::run(app)
}

fn spawn_scene(world: &mut World) {
    let flags = world.resource::<Flags>().clone();
    let mut ring = RingMaterial::default();
    ring.playback.phase = 0.4;
    let material: Handle<RingMaterial> = world.add_asset(flags.look(ring));
    let mesh = Mesh3d(world.add_asset(Plane3d::new(Vec3::Y, FLOOR / 2.0)));
    let floor = world.spawn((mesh, MeshMaterial3d(material.clone()), PointerPlane::floor(FLOOR))).id();
    flags.watch::<RingMaterial>(world, floor);

    world.insert_resource(NextPulse(RingPulse::shockwave(8.0)));
    // Or the first click's pulse could be over before its shader had compiled.
    world.spawn((WarmUp::default(), RingPulse::default()));
    world.spawn(common::orbit_camera(Vec3::new(0.0, 42.0, 58.0), Vec3::Z * 3.0, 35.0));
    world.spawn(PanelSection::asset("Ring", &material));
    world.spawn(PanelSection::resource::<NextPulse>("Pulse"));
}

fn pulse_at_clicks(mut commands: Commands, floor: Single<&PlaneHits>, next: Res<NextPulse>) {
    for hit in floor.iter().filter(|hit| hit.just_pressed) {
        commands.spawn((next.0.clone(), Transform::from_translation(hit.position)));
    }
}
