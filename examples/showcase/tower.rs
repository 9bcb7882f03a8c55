//! A tower that marks the nearest slime on the ground, and holds a beam on it.

use bevy::{light::NotShadowCaster, prelude::*};
use bevy_shaderworks::prelude::*;

use super::{
    Level, Playing,
    common::courtyard::{made_of, rgb},
    houses::Builder,
    slimes::{Slime, Struck},
    village::plot,
};

const HEIGHT: f32 = 3.4;
const RANGE: f32 = 9.0;
const SECONDS_TO_STRIKE: f32 = 1.1;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_tower).add_systems(Update, (aim, fire).chain().in_set(Playing));
}

#[derive(Component, Default)]
struct Crystal {
    victim: Option<Entity>,
    held_for: f32,
}

/// The rings beneath its victim.
#[derive(Component)]
struct Sight;

fn spawn_tower(mut commands: Commands, assets: Res<AssetServer>, level: Single<Entity, With<Level>>) {
    let plot = plot(7.0, -3.2, -0.5);
    commands
        .spawn((plot, ChildOf(*level)))
        .with_children(|parts| Builder { parts, assets: &assets }.tower(HEIGHT));
    let gem = Sphere::new(0.36).mesh().uv(4, 2).scaled_by(vec3(1.0, 1.7, 1.0)).with_duplicated_vertices();
    let glow = StandardMaterial { emissive: LinearRgba::rgb(0.15, 0.8, 1.8), ..rgb(0x40b0ff).into() };
    commands.spawn((
        Crystal::default(),
        made_of(&assets, gem.with_computed_flat_normals(), glow),
        Transform::from_translation(plot.0.translation + Vec3::Y * (HEIGHT + 1.1)),
        (Spin::new(Vec3::Y), NotShadowCaster, ChildOf(*level)),
    ));

    let rings = RingMaterial { width: 0.11, spacing: 0.3, count: 3, ..RingMaterial::target() };
    commands.spawn((
        (Sight, Visibility::Hidden),
        Mesh3d(assets.add(Plane3d::new(Vec3::Y, Vec2::splat(1.9)).into())),
        MeshMaterial3d(assets.add(rings)),
        OnGround::default(),
    ));
}

fn aim(
    mut commands: Commands,
    crystal: Single<(Entity, &mut Crystal, &Transform)>,
    slimes: Query<(Entity, &Transform), With<Slime>>,
) {
    let (entity, mut crystal, from) = crystal.into_inner();
    if crystal.victim.is_some_and(|victim| slimes.contains(victim)) {
        return;
    }
    let distances = slimes.iter().map(|(slime, at)| (slime, at.translation.distance(from.translation)));
    let nearest = distances.filter(|(_, distance)| *distance < RANGE).min_by(|a, b| a.1.total_cmp(&b.1));
    *crystal = Crystal { victim: nearest.map(|(slime, _)| slime), held_for: 0.0 };
    commands.entity(entity).despawn_children();
    if let Some(victim) = crystal.victim {
        commands.spawn((
            Beam { width: LineWidth::World(0.8), ..Beam::lightning(entity, victim) },
            ChildOf(entity),
        ));
    }
}

fn fire(
    mut commands: Commands,
    time: Res<Time>,
    mut crystal: Single<&mut Crystal>,
    sight: Single<(&mut Transform, &mut Visibility), With<Sight>>,
    slimes: Query<&Transform, Without<Sight>>,
) {
    let (mut place, mut visibility) = sight.into_inner();
    visibility.set_if_neq(if crystal.victim.is_some() { Visibility::Visible } else { Visibility::Hidden });
    let Some((victim, Ok(at))) = crystal.victim.map(|victim| (victim, slimes.get(victim))) else { return };
    place.translation = at.translation - Vec3::Y * 0.7;
    crystal.held_for += time.delta_secs();
    if crystal.held_for > SECONDS_TO_STRIKE {
        crystal.held_for = 0.0;
        commands.trigger(Struck(victim));
    }
}
