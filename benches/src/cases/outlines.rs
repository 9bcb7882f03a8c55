//! Many outlines against one.

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use super::{in_view, scatter};

/// 200 boxes all over the view, of which this many are outlined.
pub fn boxes<const OUTLINED: usize>(world: &mut World, _: f32) {
    let mesh = Mesh3d(world.add_asset(Cuboid::from_length(0.4)));
    let material = MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::srgb(0.3, 0.5, 0.8)));
    for index in 0..200 {
        let place = Transform::from_translation(in_view(scatter(index + 1).xy()))
            .with_rotation(Quat::from_scaled_axis(scatter(index).wzy() * 3.0));
        let mut block = world.spawn((mesh.clone(), material.clone(), place));
        if index < OUTLINED {
            block.insert(Outlined::default());
        }
    }
    world.spawn(DirectionalLight::default());
}
