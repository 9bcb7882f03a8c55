//! A sword's arc on a bone, missiles with trails, and beams whose targets flash and dissolve.

mod common;

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::{post_process::bloom::Bloom, prelude::*};
use bevy_shaderworks::prelude::*;
use common::{
    ExamplePlugin, LeadIn, framing,
    robot::{self, Robot},
    tuning::Tuning,
};

const SWING_SECONDS: f32 = 1.2;

/// How far round its loop it starts.
#[derive(Component)]
struct Missile(f32);

fn main() -> AppExit {
    App::new()
        .add_plugins((ExamplePlugin::default(), framing::plugin, ShaderworksPlugins))
        .insert_resource(ClearColor(Color::srgb_u8(0x0b, 0x0e, 0x1c)))
        .insert_resource(LeadIn(1.0))
        .add_systems(Startup, ((spawn_robot, spawn_sword).chain(), spawn_arena, spawn_missiles, spawn_beams))
        .add_systems(Update, (fly, (robot::animate, swing).chain()))
        .tune::<MotionTrail>("Sword")
        .tune::<MotionTrail>("Missile")
        .tune::<Beam>("Laser")
        .tune::<Fade>("Target")
        .offer::<Beam>("Laser")
        .offer::<MotionTrail>("Missile")
        .offer::<Fade>("Target")
        .offer_adjusted::<Flash>("Struck", Some(|flash| flash.playback.repeat = Repeat::Loop))
        .run()
}

fn spawn_robot(mut commands: Commands, assets: Res<AssetServer>) {
    let robot = robot::spawn(&mut commands, &assets);
    commands.entity(robot).insert(Transform::from_xyz(0.0, 0.0, 2.0));
}

fn spawn_sword(mut commands: Commands, assets: Res<AssetServer>, mut robot: Single<&mut Robot>) {
    robot.stride = 0.3;
    let [_, elbow] = robot.right_arm();
    let steel = assets.add(StandardMaterial { emissive: LinearRgba::rgb(0.5, 0.9, 1.4), ..default() });
    let blade = Mesh::from(Cone { radius: 0.07, height: 1.5 }).rotated_by(Quat::from_rotation_x(TAU / 2.0));
    commands.spawn((
        Mesh3d(assets.add(blade)),
        MeshMaterial3d(steel),
        Transform::from_xyz(0.0, -1.1, 0.0),
        ChildOf(elbow),
    ));
    commands
        .entity(elbow)
        .insert((Name::new("Sword"), MotionTrail::blade(Vec3::NEG_Y * 0.45, Vec3::NEG_Y * 1.85)));
}

/// Each cut takes a fifth of a second.
fn swing(time: Res<Time>, robot: Single<&Robot>, mut bones: Query<&mut Transform>) -> Result {
    let phase = (time.elapsed_secs() / SWING_SECONDS + 0.2) * TAU;
    let across = (2.2 * phase.sin()).clamp(-1.0, 1.0);
    let [mut shoulder, mut elbow] = bones.get_many_mut(robot.right_arm())?;
    shoulder.rotation = Quat::from_rotation_z(-0.3)
        * Quat::from_rotation_y(1.45 * across - 0.85)
        * Quat::from_rotation_x(0.25 - FRAC_PI_2);
    elbow.rotation = Quat::IDENTITY;
    Ok(())
}

fn spawn_arena(mut commands: Commands, assets: Res<AssetServer>) {
    let floor = StandardMaterial { perceptual_roughness: 0.9, ..Color::srgb_u8(0x30, 0x38, 0x52).into() };
    let disc = Cylinder::new(7.5, 0.2).mesh().resolution(96).build().translated_by(Vec3::NEG_Y * 0.1);
    commands.spawn((Mesh3d(assets.add(disc)), MeshMaterial3d(assets.add(floor))));
    let sun = DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(-2.0, 5.0, 4.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.insert_resource(GlobalAmbientLight { brightness: 400.0, ..default() });
    commands.spawn((
        Camera3d::default(),
        Bloom::NATURAL,
        Projection::from(PerspectiveProjection { fov: 32_f32.to_radians(), ..default() }),
        Transform::from_xyz(0.0, 6.2, 11.5).looking_at(Vec3::Y * 1.3, Vec3::Y),
    ));
}

fn spawn_missiles(mut commands: Commands, assets: Res<AssetServer>) {
    let shell = Mesh::from(Cone { radius: 0.1, height: 0.4 }).rotated_by(Quat::from_rotation_x(-FRAC_PI_2));
    let body = (Mesh3d(assets.add(shell)), MeshMaterial3d(assets.add(StandardMaterial::default())));
    commands.spawn((Name::new("Missile"), body.clone(), Missile(0.0), MotionTrail::fire()));
    commands.spawn((body, Missile(0.44), MotionTrail::default()));
}

fn fly(time: Res<Time>, mut missiles: Query<(&mut Transform, &Missile)>) {
    let course =
        |turn: f32| vec3(4.6 * turn.cos(), 3.0 + 0.7 * (3.0 * turn).sin(), 1.6 * (2.0 * turn).sin() - 1.0);
    for (mut transform, Missile(start)) in &mut missiles {
        let turn = (time.elapsed_secs() / 4.0 + start) * TAU;
        *transform = Transform::from_translation(course(turn)).looking_at(course(turn + 0.01), Vec3::Y);
    }
}

fn spawn_beams(mut commands: Commands, assets: Res<AssetServer>) {
    let orb = commands.spawn((Transform::from_xyz(0.0, 3.4, -3.0), Spin::default())).id();
    let crystal = StandardMaterial {
        emissive: LinearRgba::rgb(0.5, 0.3, 1.6),
        ..Color::srgb_u8(0x80, 0x60, 0xff).into()
    };
    let gem = Sphere::new(0.35).mesh().uv(4, 2).scaled_by(vec3(1.0, 1.6, 1.0)).with_duplicated_vertices();
    commands
        .entity(orb)
        .insert((Mesh3d(assets.add(gem.with_computed_flat_normals())), MeshMaterial3d(assets.add(crystal))));

    let targets = [vec3(-4.2, 0.6, 0.8), vec3(4.2, 0.6, 0.8), vec3(-1.9, 0.6, -3.6), vec3(1.9, 0.6, -3.6)]
        .map(|place| {
            let paint = BlinnPhongMaterial::new(Color::srgb_u8(0xe8, 0xa0, 0x30), BlinnPhong::plastic());
            let knot = (
                Mesh3d(assets.add(torus_knot().scaled_by(Vec3::splat(0.6)))),
                MeshMaterial3d(assets.add(paint)),
            );
            commands.spawn((knot, Transform::from_translation(place + Vec3::Y * 0.2))).id()
        });
    commands.spawn((Name::new("Laser"), Beam::new(orb, targets[0])));
    commands.spawn(Beam::lightning(orb, targets[1]));
    commands.spawn(Beam::tether(targets[2], targets[3]));

    let to_and_fro = Fade { to: Some(0.9), playback: Playback::ping_pong(2.4), ..default() };
    commands
        .entity(targets[0])
        .insert((Name::new("Target"), Fade { form: FadeForm::Burn, ..to_and_fro.clone() }));
    commands
        .entity(targets[1])
        .insert((Name::new("Struck"), Flash { playback: Playback::looping(0.6), ..default() }));
    commands.entity(targets[2]).insert(Fade { form: FadeForm::Dither, ..to_and_fro.clone() });
    commands.entity(targets[3]).insert(to_and_fro);
}
