//! Enemies that hop towards the hero, flash when they are struck, and burn away.

use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use super::{
    Level, Playing,
    common::courtyard::{made_of, prop, rgb},
    hero::Hero,
    land::{height, on_land},
};

const SPEED: f32 = 1.0;
const HOPS_PER_SECOND: f32 = 1.5;
/// They stop this far from the hero.
const NEAREST: f32 = 1.5;
const SECONDS_BETWEEN: f32 = 1.5;
const MOST: usize = 9;

pub fn plugin(app: &mut App) {
    app.init_resource::<Body>()
        .add_systems(Startup, spawn_first)
        .add_systems(Update, (arrive, hop).in_set(Playing))
        .add_observer(suffer);
}

/// Gone from one that is dying.
#[derive(Component)]
#[require(NotGround)]
pub struct Slime {
    health: u32,
    hops: f32,
}

#[derive(EntityEvent)]
pub struct Struck(pub Entity);

type Part = (Mesh3d, MeshMaterial3d<StandardMaterial>);

/// Its jelly in each colour, and its eyes, pupils, brows and mouth.
#[derive(Resource)]
struct Body([Part; 3], Vec<(Part, Transform)>);

impl FromWorld for Body {
    fn from_world(world: &mut World) -> Self {
        let assets = world.resource::<AssetServer>();
        let drop = || {
            Sphere::new(0.55).mesh().uv(32, 20).scaled_by(vec3(1.0, 0.82, 1.0)).translated_by(Vec3::Y * 0.38)
        };
        let jelly = [0xa850ff, 0x78e030, 0xff58b0].map(|color| {
            let glow = LinearRgba::from(rgb(color)) * 0.12;
            made_of(
                assets,
                drop(),
                StandardMaterial { perceptual_roughness: 0.25, emissive: glow, ..rgb(color).into() },
            )
        });
        let white = StandardMaterial { emissive: LinearRgba::gray(0.7), ..default() };
        let (eye, pupil) =
            (made_of(assets, Sphere::new(0.15), white), prop(assets, Sphere::new(0.07), 0x140f24));
        let brow = prop(assets, Cuboid::new(0.28, 0.06, 0.1), 0x140f24);
        let mut face =
            vec![(pupil.clone(), Transform::from_xyz(0.0, 0.27, 0.51).with_scale(vec3(2.0, 1.0, 0.7)))];
        for side in [-1.0, 1.0] {
            let at = |x: f32, y, z| Transform::from_xyz(side * x, y, z);
            face.push((eye.clone(), at(0.19, 0.53, 0.41)));
            face.push((pupil.clone(), at(0.18, 0.53, 0.52)));
            face.push((brow.clone(), at(0.19, 0.66, 0.49).with_rotation(Quat::from_rotation_z(0.4 * side))));
        }
        Self(jelly, face)
    }
}

impl Body {
    fn spawn(&self, commands: &mut Commands, level: Entity, number: usize, at: Vec2) -> Entity {
        let slime = Slime { health: 2, hops: 0.37 * number as f32 };
        let place = Transform::from_translation(on_land(at.x, at.y));
        let mut slime = commands.spawn((slime, self.0[number % 3].clone(), place, ChildOf(level)));
        slime.with_children(|parts| self.1.iter().for_each(|part| _ = parts.spawn(part.clone()))).id()
    }
}

fn spawn_first(mut commands: Commands, body: Res<Body>, level: Single<Entity, With<Level>>) {
    let places =
        [vec2(0.9, 3.3), vec2(3.9, 1.4), vec2(2.6, 5.0), vec2(0.4, -2.6), vec2(-5.9, 1.9), vec2(1.7, 0.6)];
    let slimes: Vec<_> =
        (0..).zip(places).map(|(number, at)| body.spawn(&mut commands, *level, number, at)).collect();
    // The fight is already under way.
    commands.entity(slimes[2]).remove::<Slime>().insert(burning());
}

fn arrive(
    mut commands: Commands,
    (time, body): (Res<Time>, Res<Body>),
    level: Single<Entity, With<Level>>,
    slimes: Query<(), With<Slime>>,
    (mut waited, mut number): (Local<f32>, Local<usize>),
) {
    *waited += time.delta_secs();
    if *waited > SECONDS_BETWEEN && slimes.count() < MOST {
        (*waited, *number) = (0.0, *number + 1);
        let at =
            [vec2(-8.0, 1.5), vec2(7.5, 1.0), vec2(-1.2, -5.0), vec2(6.0, 5.5), vec2(-6.0, 5.5)][*number % 5];
        let slime = body.spawn(&mut commands, *level, *number, at);
        commands.entity(slime).insert(Fade::appear(0.7));
    }
}

fn hop(
    time: Res<Time>,
    hero: Single<&Transform, (With<Hero>, Without<Slime>)>,
    mut slimes: Query<(&mut Slime, &mut Transform)>,
) {
    let crowd: Vec<_> = slimes.iter().map(|(_, transform)| transform.translation.xz()).collect();
    for (mut slime, mut transform) in &mut slimes {
        slime.hops += HOPS_PER_SECOND * time.delta_secs();
        let (at, lift) = (transform.translation.xz(), (slime.hops.fract() * PI).sin());
        let (way, distance) = (hero.translation.xz() - at).normalize_and_length();
        let jostle: Vec2 = crowd
            .iter()
            .map(|other| (at - *other).normalize_or_zero() * (1.2 - at.distance(*other)).max(0.0))
            .sum();
        let at = at
            + (way * (distance - NEAREST).clamp(-1.0, 1.0) * lift + 2.0 * jostle) * SPEED * time.delta_secs();
        transform.translation = vec3(at.x, height(at) + 0.45 * lift * lift, at.y);
        transform.scale = vec3(1.12, 0.8, 1.12).lerp(vec3(0.94, 1.14, 0.94), lift);
        // Half towards the hero, and half towards whoever is watching.
        transform.rotation = Quat::from_rotation_y(way.x.atan2(way.y + 1.3));
    }
}

fn burning() -> Fade {
    Fade { form: FadeForm::Burn, despawn: true, ..Fade::vanish(1.5) }
}

fn suffer(struck: On<Struck>, mut commands: Commands, mut slimes: Query<(&mut Slime, &Transform)>) {
    let Ok((mut slime, transform)) = slimes.get_mut(struck.0) else { return };
    commands.entity(struck.0).insert(Flash::new(Color::WHITE, 0.3));
    slime.health = slime.health.saturating_sub(1);
    if slime.health == 0 {
        commands.entity(struck.0).remove::<Slime>().insert(burning());
        commands.spawn((
            RingPulse::shockwave(2.0),
            OnGround::default(),
            Transform::from_translation(transform.translation),
        ));
    }
}
