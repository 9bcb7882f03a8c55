//! Rings, a cone of vision and pulses that lie on hills, stairs and a bridge. Click to send a pulse.

mod common;

use bevy::{
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    mesh::VertexAttributeValues,
    picking::pointer::{PointerAction, PointerId, PointerInput, PointerInteraction},
    prelude::*,
};
use bevy_egui::input::EguiWantsInput;
use bevy_shaderworks::prelude::*;
use common::{
    ExamplePlugin,
    courtyard::{self, prop},
    framing, robot,
    tuning::Tuning,
};

fn main() -> AppExit {
    let on_panel =
        |egui: Option<Res<EguiWantsInput>>| egui.is_some_and(|egui| egui.wants_any_pointer_input());
    App::new()
        .add_plugins((ExamplePlugin::default(), framing::plugin, ShaderworksPlugins))
        .add_plugins((MeshPickingPlugin, robot::plugin))
        .insert_resource(ClearColor(Color::srgb_u8(0x9c, 0xc4, 0xe4)))
        .insert_resource(common::Hint("Click the ground to send a pulse."))
        .add_systems(Startup, (spawn_markers, spawn_land, courtyard::spawn_daylight))
        .add_systems(Update, pulse_at_clicks.run_if(not(on_panel)))
        .tune::<RingPulse>("Pulse")
        .tune::<OnGround>("Pulse")
        .offer_adjusted::<RingPulse>("Pulse", Some(keep_going))
        .offer::<OnGround>("Pulse")
        .run()
}

fn spawn_markers(mut commands: Commands, assets: Res<AssetServer>) {
    let square = |radius: f32| Mesh3d(assets.add(Plane3d::new(Vec3::Y, Vec2::splat(radius)).into()));
    let ground = OnGround::default();

    let target =
        RingMaterial { ramp: Ramp::fade_in(Color::srgb_u8(0xff, 0x30, 0x20)), ..RingMaterial::target() };
    commands.spawn((
        square(3.0),
        MeshMaterial3d(assets.add(target)),
        ground.clone(),
        Transform::from_xyz(4.6, 0.8, 1.5),
    ));
    let cone = SectorMaterial { rotation_speed: 0.5, start_angle: -2.1, ..SectorMaterial::vision_cone() };
    commands.spawn((
        square(6.5),
        MeshMaterial3d(assets.add(cone)),
        ground.clone(),
        Transform::from_xyz(-0.5, 0.3, 1.5),
    ));
    let dial = SectorMaterial {
        inner_radius: 0.8,
        playback: Playback { phase: 0.7, ..Playback::looping(4.0) },
        ..SectorMaterial::cooldown()
    };
    commands.spawn((
        square(1.2),
        MeshMaterial3d(assets.add(dial)),
        ground.clone(),
        Transform::from_xyz(-0.5, 0.0, 1.5),
    ));

    let mut pulse = RingPulse::ripple(1.0);
    keep_going(&mut pulse);
    commands.spawn((Name::new("Pulse"), pulse, ground, Transform::from_xyz(-1.5, 1.2, -3.6)));
}

fn keep_going(pulse: &mut RingPulse) {
    (pulse.radius, pulse.playback.repeat, pulse.playback.phase) = (4.5, Repeat::Loop, 0.3);
}

fn pulse_at_clicks(
    mut commands: Commands,
    mut inputs: MessageReader<PointerInput>,
    pointers: Query<(&PointerId, &PointerInteraction)>,
) {
    for press in inputs.read().filter(|input| matches!(input.action, PointerAction::Press(_))) {
        let hits =
            pointers.iter().filter(|(id, _)| **id == press.pointer_id).flat_map(|(_, hits)| hits.iter());
        if let Some(place) = hits.filter(|(_, hit)| hit.normal.is_some()).find_map(|(_, hit)| hit.position) {
            commands.spawn((
                RingPulse::shockwave(4.0),
                OnGround::default(),
                Transform::from_translation(place),
            ));
        }
    }
}

fn height(x: f32, z: f32) -> f32 {
    let hill = |at: Vec2, size: f32| (-vec2(x, z).distance_squared(at) / (size * size)).exp();
    1.5 * hill(vec2(5.6, 0.2), 2.0)
        + 1.1 * hill(vec2(-5.0, 2.4), 1.7)
        + 1.6 * hill(vec2(4.2, -4.6), 1.8)
        + 0.16 * (1.9 * x).sin() * (1.6 * z).cos()
}

fn spawn_land(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((
        Camera3d::default(),
        (Tonemapping::None, DebandDither::Disabled),
        Projection::from(PerspectiveProjection { fov: 31_f32.to_radians(), ..default() }),
        Transform::from_xyz(0.0, 9.5, 14.5).looking_at(vec3(0.0, 0.3, -0.5), Vec3::Y),
    ));
    let mut land = Plane3d::new(Vec3::Y, Vec2::splat(16.0)).mesh().subdivisions(160).build();
    if let Some(VertexAttributeValues::Float32x3(points)) = land.attribute_mut(Mesh::ATTRIBUTE_POSITION) {
        points.iter_mut().for_each(|[x, y, z]| *y = height(*x, *z));
    }
    commands.spawn(prop(&assets, land.with_computed_smooth_normals(), 0x477f4a));

    let at = Transform::from_xyz;
    for step in 1..=6 {
        let rise = 0.25 * step as f32;
        let stair = prop(&assets, Cuboid::new(0.6, rise + 0.4, 1.8), 0x77768a);
        commands.spawn((stair, at(0.6 * step as f32 - 5.4, 0.5 * rise - 0.2, -4.0)));
    }
    commands.spawn((prop(&assets, Cuboid::new(5.4, 0.2, 1.8), 0x7a5638), at(1.2, 1.4, -4.0)));
    for foot in [vec2(-7.0, -2.0), vec2(7.6, -2.8), vec2(-5.4, -7.0), vec2(2.5, -7.5)] {
        commands.spawn(courtyard::tree(&assets, vec3(foot.x, height(foot.x, foot.y) - 0.1, foot.y)));
    }
    let robot = robot::spawn(&mut commands, &assets);
    commands.entity(robot).insert(at(-0.5, height(-0.5, 1.5), 1.5).with_scale(Vec3::splat(0.8)));
}
