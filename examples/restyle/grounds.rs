//! What stands round the courtyard: a meadow, and a cottage with a room to walk into.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::{
    asset::RenderAssetUsages,
    light::NotShadowCaster,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};
use bevy_shaderworks::prelude::*;

use super::common::{
    courtyard::{made_of, prop, rgb, tree},
    robot,
    weather::AlwaysLit,
};

/// The inside of the room, which stands on the cottage's origin with its door to +Z.
const ROOM: Vec3 = vec3(4.6, 2.5, 4.4);
const WALL: f32 = 0.2;
const DOOR: Vec2 = vec2(1.2, 2.0);
const LAWN_HEIGHT: f32 = -0.1;

pub fn cottage_place() -> Transform {
    Transform::from_xyz(-2.2, LAWN_HEIGHT, -9.6).with_rotation(Quat::from_rotation_y(0.15))
}

pub fn spawn(commands: &mut Commands, assets: &AssetServer, level: Entity) {
    let matte = |color| StandardMaterial { perceptual_roughness: 1.0, ..rgb(color).into() };
    let lawn = made_of(assets, Cylinder::new(60.0, 0.2).mesh().resolution(96), matte(0x68b848));
    commands.spawn((lawn, Transform::from_xyz(0.0, LAWN_HEIGHT - 0.1, 0.0), NotShadowCaster, ChildOf(level)));
    // Its normals point up on both sides, as a game's grass has them.
    let blades = StandardMaterial { cull_mode: None, ..matte(0xffffff) };
    commands.spawn((made_of(assets, grass(), blades), NotShadowCaster, ChildOf(level)));
    for (x, z, size) in
        [(-8.5, -7.0, 1.6), (2.6, -12.0, 1.9), (-12.0, -13.0, 2.0), (5.5, -8.0, 1.3), (-7.5, -17.0, 2.2)]
    {
        let place = Transform::from_xyz(x, LAWN_HEIGHT, z).with_scale(Vec3::splat(size));
        commands.spawn((place, Visibility::default(), ChildOf(level), children![tree(assets, Vec3::ZERO)]));
    }
    for (x, z, size) in [(-38.0, -42.0, 20.0), (-12.0, -58.0, 17.0), (14.0, -52.0, 22.0)] {
        let hill = made_of(
            assets,
            Sphere::new(size).mesh().uv(64, 32).scaled_by(vec3(1.0, 0.3, 0.6)),
            matte(0x58a880),
        );
        commands.spawn((hill, Transform::from_xyz(x, -2.0, z), NotShadowCaster, ChildOf(level)));
    }

    let cottage = commands.spawn((cottage_place(), Visibility::default(), ChildOf(level))).id();
    commands.entity(cottage).with_children(|parts| {
        build_shell(parts, assets);
        furnish(parts, assets);
    });
    let tenant = robot::spawn(commands, assets);
    let place = Transform::from_xyz(0.3, 0.05, -1.0).with_scale(Vec3::splat(0.62));
    commands.entity(tenant).insert((place, ChildOf(cottage)));
}

fn grass() -> Mesh {
    let (mut corners, mut colors) = (Vec::new(), Vec::new());
    let to_cottage = cottage_place().compute_affine().inverse();
    for index in 0..9000 {
        // A sunflower's spiral spreads the tufts evenly, and they thin out with distance.
        let tuft = (index / 5) as f32;
        let foot =
            Quat::from_rotation_y(2.399_963 * tuft) * Vec3::X * (3.85 + 0.002 * tuft + 2.2e-6 * tuft * tuft);
        let within = to_cottage.transform_point3(foot);
        if within.x.abs() < 0.5 * ROOM.x + 0.4 && within.z.abs() < 0.5 * ROOM.z + 0.4 {
            continue;
        }
        let chance = |step: f32| (index as f32 * step).fract();
        let across = Quat::from_rotation_y(TAU * chance(0.618_034)) * Vec3::X;
        let (foot, height) = (foot + 0.06 * across + Vec3::Y * LAWN_HEIGHT, 0.16 + 0.2 * chance(0.754_877));
        let side = across.cross(Vec3::Y) * 0.022;
        corners.extend([foot - side, foot + side, foot + (Vec3::Y + 0.45 * across) * height]);
        colors.extend([0x4ca040, 0x4ca040, 0xa8dc60].map(|color| rgb(color).to_linear().to_vec4()));
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_indices(Indices::U32((0..corners.len() as u32).collect()))
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Y; corners.len()])
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
}

fn build_shell(parts: &mut ChildSpawnerCommands, assets: &AssetServer) {
    let mut block = |one: Vec3, other: Vec3, color| {
        parts.spawn((
            prop(assets, Cuboid::from_corners(one, other), color),
            Transform::from_translation(one.midpoint(other)),
        ));
    };
    let (inner, outer) = (ROOM * vec3(0.5, 1.0, 0.5), ROOM * vec3(0.5, 1.0, 0.5) + vec3(WALL, 0.0, WALL));
    let (plaster, timber) = (0xf8ecd4, 0x8a5634);
    block(-outer.with_y(0.1), outer.with_y(0.05), 0xc89868);
    block(-outer.with_y(0.0), vec3(outer.x, ROOM.y, -inner.z), plaster);
    block(vec3(-0.5 * DOOR.x, DOOR.y, inner.z), outer.with_x(0.5 * DOOR.x), plaster);
    block(vec3(-outer.x - 0.05, ROOM.y, -outer.z - 0.05), outer + vec3(0.05, 0.16, 0.05), timber);
    for side in [vec3(-1.0, 1.0, 1.0), Vec3::ONE] {
        block(side * vec3(inner.x, 0.0, -inner.z), side * outer, plaster);
        block(side * vec3(0.5 * DOOR.x, 0.0, inner.z), side * outer.with_x(inner.x), plaster);
        block(
            side * vec3(0.5 * DOOR.x - 0.04, 0.0, inner.z - 0.04),
            side * vec3(0.5 * DOOR.x + 0.12, ROOM.y, outer.z + 0.04),
            timber,
        );
        block(
            side * vec3(outer.x - 0.12, 0.0, outer.z - 0.12),
            side * (outer + vec3(0.04, 0.0, 0.04)),
            timber,
        );
        block(side * vec3(1.2, 1.1, outer.z - 0.1), side * vec3(1.9, 1.85, outer.z + 0.04), 0x58a0d8);
        block(side * vec3(1.1, 1.0, outer.z - 0.1), side * vec3(2.0, 1.1, outer.z + 0.14), timber);
    }

    let (eaves, ridge) = (ROOM.y + 0.16, 1.3);
    let gable = Triangle2d::new(vec2(-outer.x, 0.0), vec2(outer.x, 0.0), vec2(0.0, ridge));
    parts.spawn((
        prop(assets, Extrusion::new(gable, 2.0 * outer.z), plaster),
        Transform::from_xyz(0.0, eaves, 0.0),
    ));
    for slope in [vec2(-outer.x, -ridge), vec2(outer.x, -ridge)] {
        let middle = (Vec2::Y * (eaves + ridge + 0.1) + 0.57 * slope).extend(0.0);
        let tiles = prop(assets, Cuboid::new(1.17 * slope.length(), 0.16, 2.0 * outer.z + 0.6), 0xe05848);
        parts.spawn((
            tiles,
            Transform::from_translation(middle).with_rotation(Quat::from_rotation_z(slope.to_angle())),
        ));
    }
}

fn furnish(parts: &mut ChildSpawnerCommands, assets: &AssetServer) {
    let at = Transform::from_xyz;
    // With the camera inside, the room is dark without this. This makes it dark through the door too.
    parts.spawn((ToningZone { softness: 0.5 * WALL, ..ToningZone::new(ROOM) }, at(0.0, 0.5 * ROOM.y, 0.0)));
    parts.spawn((prop(assets, Cylinder::new(0.55, 0.07), 0xb87848), at(-1.3, 0.75, -1.2)));
    parts.spawn((prop(assets, Cylinder::new(0.08, 0.7), 0x8a5634), at(-1.3, 0.38, -1.2)));
    parts
        .spawn((prop(assets, Cylinder::new(1.0, 0.02).mesh().resolution(64), 0xd84858), at(0.1, 0.06, -0.6)));
    let crate_ = prop(assets, Cuboid::from_length(0.6), 0xc89868);
    for (x, y, turn) in [(1.75, 0.35, 0.1), (1.7, 0.95, FRAC_PI_2 / 3.0)] {
        parts.spawn((crate_.clone(), at(x, y, -1.7).with_rotation(Quat::from_rotation_y(turn))));
    }
    for (color, place, casts) in
        [(0xffa850, at(-1.3, 1.25, -0.9), true), (0x50b0ff, at(1.6, 1.5, -1.55), false)]
    {
        let glow = StandardMaterial { emissive: LinearRgba::from(rgb(color)) * 4.0, ..Color::BLACK.into() };
        // WebGL2 shadows only one point light.
        let light = PointLight {
            color: rgb(color),
            intensity: if casts { 42_000.0 } else { 14_000.0 },
            range: 4.0,
            shadow_maps_enabled: casts,
            ..default()
        };
        parts.spawn((
            made_of(assets, Sphere::new(0.11), glow),
            place,
            NotShadowCaster,
            children![(light, AlwaysLit)],
        ));
    }
}
