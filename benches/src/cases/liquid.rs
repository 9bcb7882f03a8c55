//! Liquid, against its formula written out with the same octaves.

use bevy::{prelude::*, render::render_resource::AsBindGroup, shader::ShaderDefVal};
use bevy_shaderworks::prelude::*;

use super::{baseline_material, cover};
use crate::side::{MainCamera, Scene};

fn background(world: &mut World, quality: LiquidQuality) {
    let camera = world.resource::<MainCamera>().0;
    // The pointer rests off the axis, so that no frame skips the sum that it drives.
    world.entity_mut(camera).insert(LiquidBackground(LiquidMaterial {
        quality,
        pointer: Vec2::Y * 0.001,
        ..default()
    }));
}

pub fn usual(world: &mut World, _: f32) {
    background(world, default());
}

pub fn low(world: &mut World, _: f32) {
    background(world, LiquidQuality::Low);
}

/// On the baseline's own quad, and so without a pass of its own.
pub fn on_mesh(world: &mut World, _: f32) {
    cover(world, LiquidMaterial { pointer: Vec2::Y * 0.2, ..default() });
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
struct Direct {
    /// The pointer, the time and the press.
    #[uniform(0)]
    input: Vec4,
}

baseline_material!(Direct, "direct_liquid.wgsl", "f2a86d34-6c19-47be-8d50-93b7e1c4a06f", AlphaMode::Opaque);

/// `OCTAVES` is as in direct_liquid.wgsl.
pub const fn direct<const OCTAVES: u32>() -> Scene {
    Scene {
        plugins: |app| {
            add_material(app).add_plugins(noisy_bevy::NoisyShaderPlugin).add_systems(Update, hover);
            if let Some(mut shader) = app.world_mut().resource_mut::<Assets<Shader>>().get_mut(&SHADER) {
                shader.shader_defs.push(ShaderDefVal::UInt("OCTAVES".into(), OCTAVES));
            }
        },
        spawn: |world, _| cover(world, Direct::default()),
    }
}

fn hover(time: Res<Time>, mut materials: ResMut<Assets<Direct>>) {
    let pointer =
        (Vec2::X - Vec2::from_angle(5.0 * time.elapsed_secs())) * 200.0 / crate::side::SIZE.as_vec2();
    for (_, material) in materials.iter_mut() {
        material.input = Vec4::new(pointer.x, pointer.y, 5.0 + 0.3 * time.elapsed_secs(), 1.0);
    }
}
