//! Ten thousand fly lines, against the same tails drawn with gizmos.

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use super::{Counted, in_view, scatter};
use crate::side::Scene;

const COUNT: usize = 10_000;
const WIDTH: f32 = 2.0;
const TAIL: f32 = 0.25;
const SECONDS: f32 = 3.0;
/// As fine as our arcs, which have 32 segments in all.
const TAIL_SEGMENTS: usize = 8;

/// Its ends, its colour and its phase.
fn route(index: usize) -> (Vec3, Vec3, Color, f32) {
    let random = scatter(index);
    let from = in_view(random.xy());
    (
        from,
        from + (2.0 * Vec2::from_angle(random.z * std::f32::consts::TAU)).extend(0.0),
        Color::hsl(360.0 * random.z, 0.8, 0.6),
        random.w,
    )
}

fn line(index: usize) -> (FlyLine, Counted) {
    let (from, to, color, phase) = route(index);
    let playback = Playback { phase: 1.0 + phase, ..Playback::looping(SECONDS) };
    let look = FlyLine::arc(from, to);
    (
        FlyLine {
            color,
            width: LineWidth::Pixels(WIDTH),
            tail: TAIL,
            taper: 0.0,
            head_glow: 0.0,
            pace: LinePace::Duration,
            playback,
            ..look
        },
        Counted,
    )
}

pub fn fly_lines(world: &mut World, scale: f32) {
    world.spawn_batch((0..(COUNT as f32 * scale) as usize).map(line));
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

#[derive(Resource)]
struct Routes(Vec<(Vec3, Vec3, Color, f32)>);

pub const GIZMOS: Scene = Scene {
    plugins: |app| {
        _ = app.insert_resource(Routes((0..COUNT).map(route).collect())).add_systems(Update, draw_tails)
    },
    spawn: |world, _| {
        world.resource_mut::<GizmoConfigStore>().config_mut::<DefaultGizmoConfigGroup>().0.line.width = WIDTH
    },
};

fn draw_tails(mut gizmos: Gizmos, time: Res<Time>, routes: Res<Routes>) {
    for &(from, to, color, phase) in &routes.0 {
        let (head, color) = ((time.elapsed_secs() / SECONDS + phase).fract(), color.to_linear());
        let point = |step: usize, wrap: f32| {
            let age = step as f32 / TAIL_SEGMENTS as f32;
            let t = head - TAIL * age + wrap;
            (0.0..=1.0).contains(&t).then(|| {
                (from.lerp(to, t) + Vec3::Y * t * (1.0 - t) * from.distance(to), color.with_alpha(1.0 - age))
            })
        };
        gizmos.linestrip_gradient((0..=TAIL_SEGMENTS).filter_map(|step| point(step, 0.0)));
        if head < TAIL {
            gizmos.linestrip_gradient((0..=TAIL_SEGMENTS).filter_map(|step| point(step, 1.0)));
        }
    }
}
