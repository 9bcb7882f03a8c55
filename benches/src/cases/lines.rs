//! Ten thousand fly lines, against the same tails drawn with gizmos.

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use super::{Counted, in_view, scatter};
use crate::side::{Scene, scale_factor};

const COUNT: usize = 10_000;
/// As many as our arcs have at a scale factor of 1, which keeps them within a quarter of a pixel.
const SEGMENTS: f32 = 12.0;

/// Its ends and its phase.
fn route(index: usize) -> (Vec3, Vec3, f32) {
    let random = scatter(index);
    let from = in_view(random.xy());
    (from, from + (2.0 * Vec2::from_angle(random.z * std::f32::consts::TAU)).extend(0.0), 1.0 + random.w)
}

fn line(index: usize) -> (FlyLine, Counted) {
    let (from, to, phase) = route(index);
    let mut line = FlyLine::arc(from, to);
    line.playback.phase = phase;
    (line, Counted)
}

fn count(scale: f32) -> std::ops::Range<usize> {
    0..(COUNT as f32 * scale) as usize
}

pub fn fly_lines(world: &mut World, scale: f32) {
    world.spawn_batch(count(scale).map(line));
}

pub fn routes(world: &mut World, scale: f32) {
    let keyed = |index| {
        let (from, to, phase) = route(index);
        (index as u64, FlyRoute { phase, ..FlyRoute::arc(from, to) })
    };
    world.spawn((count(scale).map(keyed).collect::<FlyRoutes>(), Counted));
}

/// What Bevy itself takes for as many see-through meshes.
pub fn plain_quads(world: &mut World, scale: f32) {
    let quad = Mesh3d(world.add_asset(Rectangle::from_length(0.05)));
    let material = MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::WHITE.with_alpha(0.5)));
    let place = |index| Transform::from_translation(route(index).0);
    world.spawn_batch(count(scale).map(move |index| (quad.clone(), material.clone(), place(index), Counted)));
}

pub const REPLACED: Scene = Scene {
    plugins: |app| _ = app.add_plugins(ShaderworksPlugins).add_systems(Update, replace),
    spawn: fly_lines,
};

/// A hundred a second.
fn replace(
    mut commands: Commands,
    time: Res<Time>,
    lines: Query<Entity, With<FlyLine>>,
    mut done: Local<usize>,
) {
    let due = (time.elapsed_secs() * 100.0) as usize;
    for (old, index) in lines.iter().skip(*done % (COUNT / 2)).zip(std::mem::replace(&mut *done, due)..due) {
        commands.entity(old).despawn();
        commands.spawn(line(COUNT + index));
    }
}

/// Each one's ends, phase and flights a second.
#[derive(Resource)]
struct Routes(Vec<(Vec3, Vec3, f32, f32)>);

pub const GIZMOS: Scene = Scene {
    plugins: |app| {
        let timed = |(from, to, phase)| (from, to, phase, 8.0 / FlyLine::arc(from, to).path.length());
        app.insert_resource(Routes((0..COUNT).map(route).map(timed).collect()))
            .add_systems(Update, draw_tails);
    },
    spawn: |world, _| super::set_gizmo_width(world, FlyLine::new(default()).width),
};

fn draw_tails(mut gizmos: Gizmos, time: Res<Time>, routes: Res<Routes>) {
    let look = FlyLine::new(default());
    let (color, steps) = (look.color.to_linear(), (look.tail * SEGMENTS * scale_factor().sqrt()).ceil());
    for &(from, to, phase, rate) in &routes.0 {
        let (head, rise) = ((time.elapsed_secs() * rate + phase).fract(), Vec3::Y * from.distance(to));
        // The tail of the flight before is still leaving the far end.
        for head in [head, head + 1.0].into_iter().filter(|head| head - look.tail < 1.0) {
            let (first, last) = (head.min(1.0), (head - look.tail).max(0.0));
            let count = ((first - last) / look.tail * steps).ceil().max(1.0);
            gizmos.linestrip_gradient((0..=count as u32).map(|step| {
                let t = first.lerp(last, step as f32 / count);
                (from.lerp(to, t) + t * (1.0 - t) * rise, color.with_alpha(1.0 - (head - t) / look.tail))
            }));
        }
    }
}
