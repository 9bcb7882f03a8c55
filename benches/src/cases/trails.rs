//! A thousand moving trails, against gizmos of the same history.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use super::{Counted, in_view, scatter, set_gizmo_width};
use crate::side::{LeadIn, Scene, scale_factor};

/// The frames in a default trail's lifetime.
const HISTORY: usize = 36;
/// Ours are drawn through every third place at a scale factor of 1, which keeps them within a quarter of a pixel.
const STRIDE: f32 = 3.0;

#[derive(Component)]
#[require(Transform)]
struct Circling(usize);

fn circle(time: Res<Time>, mut movers: Query<(&Circling, &mut Transform)>) {
    for (Circling(index), mut place) in &mut movers {
        let random = scatter(*index);
        let turn = Vec2::from_angle(3.0 * time.elapsed_secs() + 20.0 * random.z);
        place.translation = in_view(random.xy()) + (0.8 * turn).extend(0.0);
    }
}

fn spawn(world: &mut World, scale: f32, trail: impl Bundle + Clone) {
    world.insert_resource(LeadIn(HISTORY));
    (0..(1000.0 * scale) as usize)
        .for_each(|index| _ = world.spawn((Circling(index), trail.clone(), Counted)));
}

pub const TRAILS: Scene = Scene {
    plugins: |app| _ = app.add_plugins(ShaderworksPlugins).add_systems(Update, circle),
    spawn: |world, scale| spawn(world, scale, MotionTrail::default()),
};

/// Newest first.
#[derive(Component, Clone, Default)]
struct History(VecDeque<Vec3>);

pub const GIZMOS: Scene = Scene {
    plugins: |app| _ = app.add_systems(Update, (circle, draw).chain()),
    spawn: |world, scale| {
        set_gizmo_width(world, MotionTrail::default().width);
        spawn(world, scale, History::default());
    },
};

fn draw(mut gizmos: Gizmos, mut movers: Query<(&Transform, &mut History)>) {
    let ramp = MotionTrail::default().ramp;
    let colors: Vec<_> =
        (0..=HISTORY).map(|age| ramp.sample(age as f32 / HISTORY as f32).to_linear()).collect();
    let stride = (STRIDE / scale_factor().sqrt()).round() as usize;
    for (place, mut history) in &mut movers {
        history.0.truncate(HISTORY);
        history.0.push_front(place.translation);
        gizmos.linestrip_gradient(history.0.iter().copied().zip(colors.iter().copied()).step_by(stride));
    }
}
