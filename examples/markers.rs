//! Rings, a cone of vision and pulses that lie on hills, stairs and a bridge. Click to send a pulse.

mod common;

use bevy::{mesh::VertexAttributeValues, prelude::*};
use bevy_shaderworks::prelude::*;
use common::{Flags, character, courtyard, rgb};

fn main() -> AppExit {
    let mut app = common::app(&clap::Parser::parse());
    app.add_plugins(MeshPickingPlugin)
        .insert_resource(ClearColor(rgb(0x9cc4e4)))
        .add_systems(Startup, (spawn_land, spawn_markers))
        .add_systems(Update, character::animate)
        .add_observer(pulse_at_click);
    common::run(app)
}

fn spawn_markers(mut commands: Commands, assets: Res<AssetServer>, flags: Res<Flags>) {
    let square = |radius: f32| Mesh3d(assets.add(Plane3d::new(Vec3::Y, Vec2::splat(radius)).into()));
    let ground = OnGround::default();

    let target = RingMaterial { ramp: Ramp::fade_in(rgb(0xff3020)), ..RingMaterial::target() };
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

    let mut pulse = flags.look(RingPulse::ripple(1.0));
    (pulse.radius, pulse.playback.repeat, pulse.playback.phase) = (4.5, Repeat::Loop, 0.3);
    let pulse = commands.spawn((pulse, ground, Transform::from_xyz(-1.5, 1.2, -3.6))).id();
    commands.spawn(PanelSection::component::<OnGround>("On ground", pulse));
    commands.spawn(PanelSection::component::<RingPulse>("Pulse", pulse));
    commands.spawn((
        common::orbit_camera(vec3(0.0, 9.5, 14.5), vec3(0.0, 0.3, -0.5), 31.0),
        common::MSAA_FOR_LINES,
    ));
}

fn pulse_at_click(mut click: On<Pointer<Click>>, mut commands: Commands) {
    click.propagate(false);
    if let Some(place) = click.hit.position.filter(|_| click.hit.normal.is_some()) {
        commands.spawn((RingPulse::shockwave(4.0), OnGround::default(), Transform::from_translation(place)));
    }
}

fn height(x: f32, z: f32) -> f32 {
    let hill = |at: Vec2, size: f32| (-vec2(x, z).distance_squared(at) / (size * size)).exp();
    1.5 * hill(vec2(5.6, 0.2), 2.0)
        + 1.1 * hill(vec2(-5.0, 2.4), 1.7)
        + 1.6 * hill(vec2(4.2, -4.6), 1.8)
        + 0.16 * (1.9 * x).sin() * (1.6 * z).cos()
}

fn spawn_land(world: &mut World) {
    courtyard::daylight(world, 32.0);
    let root = world.spawn((Transform::default(), Visibility::default())).id();
    let mut land = Plane3d::new(Vec3::Y, Vec2::splat(16.0)).mesh().subdivisions(160).build();
    if let Some(VertexAttributeValues::Float32x3(points)) = land.attribute_mut(Mesh::ATTRIBUTE_POSITION) {
        points.iter_mut().for_each(|[x, y, z]| *y = height(*x, *z));
    }
    courtyard::prop(world, root, land.with_computed_smooth_normals(), 0x477f4a, default());

    let at = Transform::from_xyz;
    for step in 1..=6 {
        let rise = 0.25 * step as f32;
        let stair = Cuboid::new(0.6, rise + 0.4, 1.8);
        courtyard::prop(world, root, stair, 0x77768a, at(0.6 * step as f32 - 5.4, 0.5 * rise - 0.2, -4.0));
    }
    courtyard::prop(world, root, Cuboid::new(5.4, 0.2, 1.8), 0x7a5638, at(1.2, 1.4, -4.0));
    for foot in [vec2(-7.0, -2.0), vec2(7.6, -2.8), vec2(-5.4, -7.0), vec2(2.5, -7.5)] {
        courtyard::tree(world, root, vec3(foot.x, height(foot.x, foot.y) - 0.1, foot.y));
    }
    let robot = character::spawn(world);
    world.entity_mut(robot).insert(at(-0.5, height(-0.5, 1.5), 1.5).with_scale(Vec3::splat(0.8)));
}
