//! The ground, and what grows or lies on it.

use bevy::{light::NotShadowCaster, prelude::*};

use super::{
    Level,
    common::courtyard::{made_of, prop, rgb},
};

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, (spawn_ground, spawn_pines, spawn_stones, spawn_mountains));
}

pub fn height(at: Vec2) -> f32 {
    let hill = |top: Vec2, size: f32| (-at.distance_squared(top) / (size * size)).exp();
    1.5 * hill(vec2(7.5, -3.5), 3.8)
        + 2.3 * hill(vec2(-6.5, -19.0), 6.5)
        + 1.3 * hill(vec2(13.0, -16.0), 6.0)
        + 0.8 * hill(vec2(-8.0, 3.5), 2.8)
        + 0.55 * hill(vec2(3.6, 4.4), 1.9)
        + 0.14 * (0.9 * at.x + 0.6).sin() * (1.1 * at.y).cos()
}

/// The place on the ground at this x and z.
pub fn on_land(x: f32, z: f32) -> Vec3 {
    vec3(x, height(vec2(x, z)), z)
}

/// Negative on the village square, and on the lane through it.
fn outside_paving(at: Vec2) -> f32 {
    let square = ((at - vec2(-0.6, 0.6)) * vec2(0.85, 1.0)).length() - 3.3;
    let lane = (at.x + 0.6 - 1.3 * (0.33 * at.y).sin()).abs() - 1.1;
    square.min(lane) + 0.14 * (2.3 * at.x).sin() * (2.9 * at.y).sin()
}

/// Places that are spread evenly between two corners, in no pattern that shows.
fn scattered(count: u32, low: Vec2, high: Vec2) -> impl Iterator<Item = Vec2> {
    (1..=count).map(move |index| low + (high - low) * (vec2(0.754_877_7, 0.569_840_3) * index as f32).fract())
}

fn faceted(mesh: impl Into<Mesh>) -> Mesh {
    mesh.into().with_duplicated_vertices().with_computed_flat_normals()
}

fn spawn_ground(mut commands: Commands, assets: Res<AssetServer>, level: Single<Entity, With<Level>>) {
    let grid = Plane3d::new(Vec3::Y, Vec2::ONE).mesh().subdivisions(150).build();
    let corners = grid.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|corners| corners.as_float3());
    // The grid is finest in the middle, where the game is.
    let spread = |share: f32| 9.0 * share + 27.0 * share.powi(5);
    let places: Vec<_> =
        corners.into_iter().flatten().map(|[x, _, z]| on_land(spread(*x), spread(*z))).collect();
    let color = |place: &Vec3| {
        let grass = rgb(0x3f9a62).mix(&rgb(0x2c7a66), (0.6 * place.y).clamp(0.0, 1.0));
        rgb(0xd8b088)
            .mix(&grass, (0.5 + 6.0 * outside_paving(place.xz())).clamp(0.0, 1.0))
            .to_linear()
            .to_vec4()
    };
    let ground = grid
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, places.iter().map(color).collect::<Vec<_>>())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, places)
        .with_computed_smooth_normals();
    let matte = StandardMaterial { perceptual_roughness: 1.0, reflectance: 0.0, ..default() };
    commands.spawn((made_of(&assets, ground, matte), NotShadowCaster, ChildOf(*level)));
}

fn spawn_pines(mut commands: Commands, assets: Res<AssetServer>, level: Single<Entity, With<Level>>) {
    let trunk = prop(&assets, Cylinder::new(0.12, 1.6), 0x6a4430);
    let boughs = [0x1f7a5c, 0x2a6a6a]
        .map(|color| prop(&assets, faceted(Cone::new(1.0, 1.5).mesh().resolution(7)), color));
    let near = [vec2(-9.6, -0.6), vec2(10.2, -1.6), vec2(9.6, -6.5), vec2(3.4, -9.5), vec2(-10.6, -7.0)];
    let far = scattered(34, vec2(-22.0, -27.0), vec2(22.0, -13.0));
    let is_clear = |at: &Vec2| outside_paving(*at) > 1.0 && at.distance(vec2(-6.0, -16.0)) > 4.5;
    for (index, at) in near.into_iter().chain(far.filter(is_clear)).enumerate() {
        let size = Vec3::splat(0.85 + 0.11 * (index % 4) as f32);
        let place = Transform::from_translation(on_land(at.x, at.y)).with_scale(size);
        commands.spawn((trunk.clone(), place, ChildOf(*level))).with_children(|pine| {
            for (rise, size) in [(1.45, 1.05), (2.2, 0.82), (2.85, 0.58)] {
                let tier = Transform::from_xyz(0.0, rise, 0.0).with_rotation(Quat::from_rotation_y(rise));
                pine.spawn((boughs[index % 2].clone(), tier.with_scale(Vec3::splat(size))));
            }
        });
    }
}

/// Cobbles on the paving; boulders and tufts of grass off it.
fn spawn_stones(mut commands: Commands, assets: Res<AssetServer>, level: Single<Entity, With<Level>>) {
    let cobble = prop(&assets, faceted(Cylinder::new(0.24, 0.09).mesh().resolution(6)), 0xc0987c);
    let boulder = prop(&assets, faceted(Sphere::new(0.3).mesh().uv(5, 4)), 0x8a86a0);
    let blade = prop(&assets, Cone::new(0.07, 0.7).mesh().resolution(4), 0x5cb868);
    for (index, at) in scattered(130, vec2(-10.0, -6.0), vec2(10.0, 7.5)).enumerate() {
        let size = Vec3::splat(0.7 + 0.13 * (index % 5) as f32);
        let place = Transform::from_translation(on_land(at.x, at.y))
            .with_scale(size)
            .with_rotation(Quat::from_rotation_y(index as f32));
        if outside_paving(at) < -0.3 {
            commands.spawn((cobble.clone(), place, ChildOf(*level)));
        } else if index % 9 == 0 {
            commands.spawn((boulder.clone(), place, ChildOf(*level)));
        } else if index % 3 == 0 && outside_paving(at) > 0.2 {
            for lean in [-0.5, 0.0, 0.45] {
                commands.spawn((
                    blade.clone(),
                    place.with_rotation(Quat::from_rotation_z(lean)),
                    ChildOf(*level),
                ));
            }
        }
    }
}

fn spawn_mountains(mut commands: Commands, assets: Res<AssetServer>, level: Single<Entity, With<Level>>) {
    // They give off the colour of the haze, which nothing nearer needs.
    let hazy = StandardMaterial { emissive: LinearRgba::from(rgb(0x6a3c7c)), ..rgb(0x40305c).into() };
    let peak = made_of(&assets, faceted(Cone::new(1.0, 1.0).mesh().resolution(5)), hazy);
    for (x, z, width, rise) in [
        (-40.0, -62.0, 19.0, 9.0),
        (-22.0, -70.0, 17.0, 6.0),
        (-2.0, -75.0, 18.0, 7.5),
        (17.0, -66.0, 17.0, 11.0),
        (36.0, -60.0, 20.0, 13.0),
    ] {
        let place = Transform::from_xyz(x, rise / 2.0 - 3.0, z).with_rotation(Quat::from_rotation_y(x));
        commands.spawn((
            peak.clone(),
            place.with_scale(vec3(width, rise + 3.0, width)),
            NotShadowCaster,
            ChildOf(*level),
        ));
    }
}
