//! Work for the CPU, and memory. These draw into a tiny picture, which leaves a software driver little to do.

use bevy::{camera::RenderTarget, prelude::*, render::render_resource::TextureFormat};
use bevy_shaderworks::prelude::*;

use super::{Counted, in_view, ours, scatter};
use crate::{
    headless::target_image,
    side::{MainCamera, Scene},
};

pub fn shrink_view(world: &mut World) {
    let target = world.add_asset::<Image>(target_image(UVec2::new(32, 18), TextureFormat::Rgba8UnormSrgb));
    let camera = world.resource::<MainCamera>().0;
    world.entity_mut(camera).insert(RenderTarget::from(target));
}

/// 5,000 quads with 50 materials, under one `Restyle`.
fn level(world: &mut World, _: f32) {
    shrink_view(world);
    let mesh = Mesh3d(world.add_asset(Rectangle::from_length(0.05)));
    let materials: Vec<Handle<StandardMaterial>> =
        (0..50).map(|index| world.add_asset(Color::hsl(7.0 * index as f32, 0.7, 0.6))).collect();
    let root = world.spawn((Restyle(Halftone::comic()), Transform::default(), Visibility::default())).id();
    for index in 0..5000 {
        let place = Transform::from_translation(in_view(scatter(index).xy()));
        world.spawn((mesh.clone(), MeshMaterial3d(materials[index % 50].clone()), place, ChildOf(root)));
    }
}

pub const STILL_LEVEL: Scene = ours(level);
pub const TWEENED_LEVEL: Scene =
    Scene { plugins: |app| _ = app.add_plugins(ShaderworksPlugins).add_systems(Update, tween), spawn: level };

fn tween(time: Res<Time>, mut style: Single<&mut Restyle<Halftone>>) {
    style.rim_width = 0.4 + 0.2 * time.elapsed_secs().sin();
}

/// Ten, each with a material of its own.
pub fn hidden_fluids(world: &mut World, _: f32) {
    shrink_view(world);
    let quad = Mesh3d(world.add_asset(Rectangle::default()));
    for _ in 0..10 {
        let dye = MeshMaterial3d::<FluidMaterial>(world.add_asset(FluidMaterial::ink()));
        world.spawn((quad.clone(), dye, Visibility::Hidden, Counted));
    }
}
