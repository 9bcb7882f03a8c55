//! A thousand pulses, against quads that share a material.

use bevy::{mesh::MeshTag, prelude::*, render::render_resource::AsBindGroup};
use bevy_shaderworks::prelude::*;

use super::{Counted, baseline_material, in_view, scatter};
use crate::side::Scene;

const RADIUS: f32 = 0.6;

fn place(index: usize) -> Transform {
    Transform::from_translation(in_view(scatter(index).xy()))
        .with_rotation(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2))
}

fn pulse(index: usize) -> RingPulse {
    let usual = RingPulse::once(RADIUS);
    RingPulse {
        playback: Playback { repeat: Repeat::Loop, phase: scatter(index).z, ..usual.playback.clone() },
        ..usual
    }
}

pub fn pulses(world: &mut World, scale: f32) {
    world.spawn_batch((0..(1000.0 * scale) as usize).map(|index| (pulse(index), place(index), Counted)));
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct TaggedRing {
    #[uniform(0)]
    life: [Vec4; 3],
}

baseline_material!(TaggedRing, "tagged_ring.wgsl", "9b47e2c1-08d5-4a3f-b7c6-1e5f0a9d3c84", AlphaMode::Blend);

pub const TAGGED: Scene = Scene { plugins: |app| _ = add_material(app), spawn: rings };

fn rings(world: &mut World, _: f32) {
    let quad = Mesh3d(world.add_asset(Plane3d::new(Vec3::Y, Vec2::splat(RADIUS * 1.06))));
    let life = [0.0, 0.3, 1.0].map(|age| RingPulse::default().life.sample(age).to_linear().to_vec4());
    let material = MeshMaterial3d::<TaggedRing>(world.add_asset(TaggedRing { life }));
    for index in 0..1000 {
        world.spawn((quad.clone(), material.clone(), place(index), MeshTag(scatter(index).z.to_bits())));
    }
}
