//! A thousand pulses, against a quad and a material for each.

use bevy::{prelude::*, render::render_resource::AsBindGroup};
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

#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
struct OwnRing {
    #[uniform(0)]
    color: LinearRgba,
    #[uniform(0)]
    radius: f32,
}

baseline_material!(OwnRing, "own_ring.wgsl", "9b47e2c1-08d5-4a3f-b7c6-1e5f0a9d3c84", AlphaMode::Blend);

pub const MATERIALS: Scene =
    Scene { plugins: |app| _ = add_material(app).add_systems(Update, rewrite), spawn: rings };

#[derive(Component)]
struct Phase(f32);

fn rings(world: &mut World, _: f32) {
    let quad = Mesh3d(world.add_asset(Plane3d::new(Vec3::Y, Vec2::splat(RADIUS * 1.06))));
    for index in 0..1000 {
        let material = MeshMaterial3d::<OwnRing>(world.add_asset(OwnRing::default()));
        world.spawn((quad.clone(), material, place(index), Phase(scatter(index).z)));
    }
}

fn rewrite(
    time: Res<Time>,
    rings: Query<(&MeshMaterial3d<OwnRing>, &Phase)>,
    mut materials: ResMut<Assets<OwnRing>>,
    look: Local<RingPulse>,
) {
    for (material, Phase(phase)) in &rings {
        if let Some(mut material) = materials.get_mut(material) {
            let age = (time.elapsed_secs() / look.playback.duration + phase).fract();
            *material = OwnRing {
                color: look.life.sample(age).into(),
                radius: look.playback.easing.sample_clamped(age),
            };
        }
    }
}
