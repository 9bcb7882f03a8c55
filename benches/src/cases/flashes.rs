//! Crowds that flash, each out of step with the next, against the same crowds at rest.

use bevy::{
    camera::RenderTarget,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_shaderworks::prelude::*;

use super::{Counted, in_view, scatter};
use crate::side::{MainCamera, SIZE};

fn flash(index: usize) -> Flash {
    Flash { playback: Playback { phase: scatter(index).w, ..Playback::looping(0.5) }, ..default() }
}

/// 1,000 lit boxes, with 10 materials.
pub fn meshes<const FLASH: bool>(world: &mut World, scale: f32) {
    let mesh = Mesh3d(world.add_asset(Cuboid::from_length(0.35)));
    let materials: Vec<Handle<StandardMaterial>> =
        (0..10).map(|index| world.add_asset(Color::hsl(36.0 * index as f32, 0.7, 0.5))).collect();
    for index in 0..(1000.0 * scale) as usize {
        let place = Transform::from_translation(in_view(scatter(index).xy()))
            .with_rotation(Quat::from_scaled_axis(scatter(index).wzy() * 3.0));
        let material = MeshMaterial3d(materials[index % 10].clone());
        let mut thing = world.spawn((mesh.clone(), material, place, Counted));
        if FLASH {
            thing.insert(flash(index));
        }
    }
    world.spawn(DirectionalLight::default());
}

/// 5,000 discs of one image, 24 pixels wide, under a default `Camera2d`.
pub fn sprites<const FLASH: bool>(world: &mut World, scale: f32) {
    let camera = world.resource::<MainCamera>().0;
    if let Some(target) = world.get::<RenderTarget>(camera).cloned() {
        world.despawn(camera);
        world.spawn((Camera2d, target));
    }
    let texel = |index: u32| {
        let reach = vec2((index % 24) as f32, (index / 24) as f32).distance(Vec2::splat(11.5));
        [40, 160, 220, (255.0 * (12.0 - reach)) as u8]
    };
    let (size, texels) =
        (Extent3d { width: 24, height: 24, ..default() }, (0..24 * 24).flat_map(texel).collect());
    let disc = world.add_asset(Image::new(
        size,
        TextureDimension::D2,
        texels,
        TextureFormat::Rgba8UnormSrgb,
        default(),
    ));
    for index in 0..(5000.0 * scale) as usize {
        let place = Transform::from_translation(
            ((scatter(index).xy() - 0.5) * SIZE.as_vec2()).extend(scatter(index).z),
        );
        let mut thing = world.spawn((Sprite::from_image(disc.clone()), place, Counted));
        if FLASH {
            thing.insert(flash(index));
        }
    }
}
