//! Where the buildings, lamps and bunting stand.

use bevy::prelude::*;

use super::{
    Level,
    common::courtyard::{lantern, prop},
    houses::Builder,
    land::on_land,
};

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, (spawn_buildings, spawn_lamps, spawn_bunting));
}

/// A place on the ground, turned this far from facing the camera.
pub fn plot(x: f32, z: f32, turn: f32) -> (Transform, Visibility) {
    (Transform::from_translation(on_land(x, z)).with_rotation(Quat::from_rotation_y(turn)), default())
}

fn spawn_buildings(mut commands: Commands, assets: Res<AssetServer>, level: Single<Entity, With<Level>>) {
    for (plot, size, plaster, tiles) in [
        (plot(-7.2, -2.8, 0.75), vec3(2.9, 2.3, 3.4), 0xf4e4c8, 0xc84a3c),
        (plot(-3.6, -6.8, 0.3), vec3(2.6, 2.1, 3.0), 0xf0c8a8, 0x3c74b0),
        (plot(1.9, -6.6, -0.45), vec3(2.8, 2.5, 3.2), 0xf4e4c8, 0xd8783c),
        (plot(7.2, -13.0, -0.5), vec3(2.4, 2.0, 3.0), 0xe8d0d8, 0x9c4a78),
    ] {
        commands
            .spawn((plot, ChildOf(*level)))
            .with_children(|parts| Builder { parts, assets: &assets }.house(size, plaster, tiles));
    }
    commands
        .spawn((plot(-8.0, -17.0, 0.45), ChildOf(*level)))
        .with_children(|parts| Builder { parts, assets: &assets }.windmill());
}

fn spawn_lamps(mut commands: Commands, assets: Res<AssetServer>, level: Single<Entity, With<Level>>) {
    for (x, z) in [(-4.3, 3.4), (-4.4, -2.6), (2.9, -2.2), (5.6, 3.6)] {
        commands.spawn((lantern(&assets, on_land(x, z), 85_000.0), ChildOf(*level)));
    }
}

fn spawn_bunting(mut commands: Commands, assets: Res<AssetServer>, level: Single<Entity, With<Level>>) {
    const FLAGS: usize = 14;
    let (from, to) = (vec3(-5.8, 3.7, -1.6), vec3(1.1, 4.1, -4.9));
    let hung = |step: f32| {
        let share = step / FLAGS as f32;
        from.lerp(to, share) - Vec3::Y * 2.6 * share * (1.0 - share)
    };
    let cloth = Extrusion::new(Triangle2d::new(vec2(-0.19, 0.0), vec2(0.0, -0.46), vec2(0.19, 0.0)), 0.02);
    let flags = [0xff5a5a, 0xffd040, 0x50d0e0, 0xf4ead8].map(|color| prop(&assets, cloth, color));
    let cord = prop(&assets, Cuboid::new(0.6, 0.015, 0.015), 0x3a3448);
    for index in 0..FLAGS {
        let (start, end) = (hung(index as f32), hung(index as f32 + 1.0));
        let place = Transform::from_translation(start.midpoint(end)).aligned_by(
            Dir3::X,
            end - start,
            Dir3::Y,
            Dir3::Y,
        );
        commands.spawn((cord.clone(), place, ChildOf(*level), children![flags[index % flags.len()].clone()]));
    }
}
