//! The robot: it walks to a click, and its sword leaves a trail.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use super::{
    Level, Playing,
    common::{
        courtyard::{made_of, prop, rgb},
        robot::{self, Robot},
    },
    land::on_land,
    slimes::{Slime, Struck},
};

const WALK_SPEED: f32 = 3.5;
const REACH: f32 = 2.3;
const CUT_SECONDS: f32 = 0.9;
/// The share of that in which the sword moves, and the moment at which it strikes.
const SWEEP: (f32, f32) = (0.3, 0.7);
const STRIKE: f32 = 0.52;
/// Half the size of the open ground.
const SQUARE: Vec2 = vec2(5.5, 4.5);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, (spawn_hero, spawn_sword).chain())
        .add_systems(Update, ((choose_goal, walk, cut).in_set(Playing), robot::animate, hold_sword).chain());
}

#[derive(Component)]
pub struct Hero {
    goal: Vec2,
    /// How many it has made. They go to the left and the right in turn.
    cuts: f32,
}

#[derive(Component)]
struct Ground;

fn spawn_hero(mut commands: Commands, assets: Res<AssetServer>, level: Single<Entity, With<Level>>) {
    let start = on_land(-0.9, 3.0);
    let hero = robot::spawn(&mut commands, &assets);
    let place = Transform::from_translation(start).with_rotation(Quat::from_rotation_y(0.5));
    commands.entity(hero).insert((Hero { goal: start.xz(), cuts: 0.0 }, place, ChildOf(*level)));

    let ring = RingMaterial { width: 0.1, softness: 0.2, count: 2, ..RingMaterial::sonar() };
    commands.spawn((
        Mesh3d(assets.add(Plane3d::new(Vec3::Y, Vec2::splat(REACH)).into())),
        MeshMaterial3d(assets.add(ring)),
        OnGround { above: 0.3, ..default() },
        Progress(0.62),
        ChildOf(hero),
    ));
    let glow = PointLight { color: rgb(0xffe0c0), intensity: 60_000.0, range: 4.5, ..default() };
    commands.spawn((glow, Transform::from_xyz(0.0, 2.4, 1.5), ChildOf(hero)));
    commands.spawn((Ground, PointerPlane::floor(Vec2::splat(60.0))));
}

fn spawn_sword(mut commands: Commands, assets: Res<AssetServer>, mut robot: Single<&mut Robot>) {
    robot.stride = 0.3;
    let [_, elbow] = robot.right_arm();
    // Bold and hard-edged, to suit the print.
    let ramp = Ramp::new([
        (0.0, LinearRgba::gray(6.0)),
        (0.5, LinearRgba::rgb(0.2, 1.7, 2.5)),
        (1.0, LinearRgba::rgb(0.03, 0.1, 1.0)),
    ]);
    let trail = MotionTrail {
        ramp,
        softness: 0.35,
        taper: 1.0,
        lifetime: 0.3,
        ..MotionTrail::blade(Vec3::NEG_Y * 0.7, Vec3::NEG_Y * 1.95)
    };
    let steel = StandardMaterial { emissive: LinearRgba::rgb(0.5, 0.9, 1.4), ..rgb(0xd0f0ff).into() };
    let blade = Mesh::from(Cone::new(0.09, 1.5)).rotated_by(Quat::from_rotation_x(PI));
    commands.entity(elbow).insert(trail).with_children(|hand| {
        hand.spawn((made_of(&assets, blade, steel), Transform::from_xyz(0.0, -1.2, 0.0)));
        hand.spawn((
            prop(&assets, Cuboid::new(0.42, 0.08, 0.12), 0xffc226),
            Transform::from_xyz(0.0, -0.45, 0.0),
        ));
    });
}

fn choose_goal(
    mut commands: Commands,
    ground: Single<&PlaneHits, With<Ground>>,
    mut hero: Single<&mut Hero>,
) {
    for hit in ground.iter().filter(|hit| hit.just_pressed) {
        hero.goal = hit.position.xz().clamp(-SQUARE, SQUARE);
        let place = Transform::from_translation(on_land(hero.goal.x, hero.goal.y));
        commands.spawn((RingPulse::ripple(1.2), OnGround::default(), place));
    }
}

fn walk(
    time: Res<Time>,
    hero: Single<(&Hero, &mut Robot, &mut Transform)>,
    slimes: Query<&Transform, (With<Slime>, Without<Hero>)>,
) {
    let (hero, mut robot, mut transform) = hero.into_inner();
    let at = transform.translation.xz().move_towards(hero.goal, WALK_SPEED * time.delta_secs());
    transform.translation = on_land(at.x, at.y);
    robot.stride.smooth_nudge(&if at == hero.goal { 0.3 } else { 1.0 }, 10.0, time.delta_secs());

    let foe = slimes.iter().map(|slime| slime.translation.xz()).find(|foe| foe.distance(at) < REACH);
    if let Some(way) = Some(hero.goal).filter(|goal| *goal != at).or(foe).map(|sight| sight - at) {
        let speed = if at == hero.goal { 0.6 } else { 10.0 };
        transform.rotation = transform
            .rotation
            .rotate_towards(Quat::from_rotation_y(way.x.atan2(way.y)), speed * time.delta_secs());
    }
}

fn cut(
    mut commands: Commands,
    time: Res<Time>,
    hero: Single<(&mut Hero, &Transform)>,
    slimes: Query<(Entity, &Transform), With<Slime>>,
) {
    let (mut hero, from) = hero.into_inner();
    let mut near =
        slimes.iter().filter(|(_, at)| at.translation.distance(from.translation) < REACH).peekable();
    let before = hero.cuts;
    // A cut that has begun is finished.
    if near.peek().is_some() || before.fract() > SWEEP.0 {
        hero.cuts += time.delta_secs() / CUT_SECONDS;
    }
    if (before - STRIKE).floor() < (hero.cuts - STRIKE).floor() {
        near.for_each(|(slime, _)| commands.trigger(Struck(slime)));
    }
}

fn hold_sword(hero: Single<(&Hero, &Robot)>, mut bones: Query<&mut Transform>) -> Result {
    let (hero, robot) = *hero;
    let swept =
        EaseFunction::SineInOut.sample_clamped(f32::inverse_lerp(SWEEP.0, SWEEP.1, hero.cuts.fract()));
    let across = (2.0 * swept - 1.0) * if hero.cuts % 2.0 < 1.0 { -1.0 } else { 1.0 };
    let [mut shoulder, mut elbow] = bones.get_many_mut(robot.right_arm())?;
    shoulder.rotation = Quat::from_rotation_z(-0.25)
        * Quat::from_rotation_x(0.5)
        * Quat::from_rotation_y(1.6 * across - 0.4)
        * Quat::from_rotation_x(0.2 - FRAC_PI_2);
    elbow.rotation = Quat::IDENTITY;
    Ok(())
}
