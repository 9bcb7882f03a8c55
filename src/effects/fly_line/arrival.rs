//! Keeps each line's time, and says when its head arrives.

use bevy::prelude::*;

use super::{FlyLine, FlyPath, LinePace};
use crate::{
    base::{EffectSteps, Step, ever_spawned, sanitize},
    kinds::shape::{In2d, Space},
    render::{Readiness, Warming},
    settings::{Clocks, Progress, Repeat},
};

const MAX_ARRIVALS: usize = 1000;
/// A longer frame is a computer waking from sleep, and sends only its last few arrivals.
const SLEEP_SECONDS: f64 = 30.0;
const ARRIVALS_AFTER_SLEEP: usize = 10;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        EffectSteps,
        (follow_ends, fly).chain().run_if(ever_spawned::<FlyLine>).in_set(Step::Simulate),
    );
}

/// Triggered on a [`FlyLine`]'s entity in the frame when its head is drawn at an end.
///
/// There is one for each arrival, up to the last 1,000 in a frame, or the last 10 in a frame of over
/// 30 seconds, as after a laptop has slept. A line that goes back
/// and forth arrives at both ends. With a [`Progress`], it arrives when that reaches 1. A shot whose
/// ends are in one place draws nothing, and still arrives.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct FlyLineArrived {
    /// The line's entity.
    pub entity: Entity,
    /// Where the head arrived, in the world.
    pub position: Vec3,
    /// Whether that is the start of the path.
    pub at_start: bool,
    /// Seconds since the exact moment of arrival, for starting what follows in step.
    pub late_by: f32,
}

fn follow_ends(mut lines: Query<(Entity, &mut FlyLine)>, transforms: TransformHelper) {
    for (entity, mut line) in lines.iter_mut().filter(|(_, line)| line.path.follows()) {
        if let Some(path) = line.path.followed(|end| end.locate(entity, &transforms)) {
            line.path = path;
        }
    }
}

/// The whole numbers passed on the way from `before` to `after`, `after` included, up to the last `limit`.
fn crossings(before: f64, after: f64, limit: usize) -> impl Iterator<Item = f64> {
    let way = (after - before).signum();
    let (first, last) = ((way * before).floor() + 1.0, (way * after).floor());
    let count = ((last - first + 1.0) as usize).min(limit);
    (0..count).rev().map(move |back| way * (last - back as f64))
}

/// The ends reached between two counts of cycles, which pass at `speed` a second: whether each is the
/// start, and how many seconds ago.
pub(super) fn ends_reached(
    repeat: Repeat,
    before: f64,
    after: f64,
    speed: f64,
) -> impl Iterator<Item = (bool, f32)> {
    let forwards = after > before;
    let limit = if (after - before) / speed > SLEEP_SECONDS { ARRIVALS_AFTER_SLEEP } else { MAX_ARRIVALS };
    // A single run has one end to cross, however far past it the frame goes.
    let last = if repeat == Repeat::Once { after.clamp(before.min(0.0), before.max(1.0)) } else { after };
    crossings(before, last, limit).filter_map(move |cycle| {
        let at_start = match repeat {
            Repeat::PingPong => cycle % 2.0 == 0.0,
            Repeat::Once if cycle != f64::from(forwards) => return None,
            Repeat::Loop | Repeat::Once => !forwards,
        };
        Some((at_start, ((after - cycle) / speed) as f32))
    })
}

impl FlyLine {
    /// The seconds that one flight of `path` takes.
    pub(super) fn flight_time(&self, path: &FlyPath, space: Space) -> f32 {
        let path = path.laid_in(space);
        match self.pace_in(space) {
            LinePace::Speed(speed) if path.length() > 0.0 => path.length() / speed,
            LinePace::Speed(_) if self.flies_once() && path.spot().is_some() => 0.0,
            _ => self.playback.duration,
        }
    }
}

fn fly(
    mut commands: Commands,
    clocks: Clocks,
    mut lines: Query<(Entity, &mut FlyLine, Option<&Progress>, Option<&In2d<FlyLine>>), Without<Warming>>,
    readiness: Readiness,
    transforms: TransformHelper,
) {
    for (entity, mut line, progress, in_2d) in &mut lines {
        let line = line.bypass_change_detection();
        line.playback.set_period(line.flight_time(&line.path, Space::of(in_2d)));
        if readiness.holds_back(entity, &line.playback) {
            continue;
        }
        let before = line.playback.cycles();
        line.playback.advance(&clocks);
        let after = line.playback.cycles();

        let held = progress.map(|progress| sanitize::fraction(progress.0));
        let is_brought_home = line.playback.has_just_ended(held >= Some(1.0));
        let spot = line.path.spot().filter(|_| line.flies_once() || line.path.follows());
        let mut arrive = |at_start: bool, late_by: f32| {
            let (Some(end), Ok(transform)) = (
                line.path.position(f32::from(!at_start)).or(spot),
                transforms.compute_global_transform(entity),
            ) else {
                return;
            };
            commands.trigger(FlyLineArrived {
                entity,
                position: transform.transform_point(end),
                at_start,
                late_by,
            });
        };
        if held.is_some() {
            if is_brought_home {
                arrive(false, 0.0);
            }
            continue;
        }

        let speed = line.playback.cycles_per_second();
        for (at_start, late_by) in ends_reached(line.playback.repeat, before, after, speed) {
            arrive(at_start, late_by);
        }
        let over = after >= 1.0 + f64::from(line.tail_share()) || line.path.is_lost();
        let at_rest = line.flies_once() && over && speed > 0.0;
        if line.playback.is_running(&clocks) && !at_rest {
            clocks.frames.request_another();
        }
        if line.despawn && line.flies_once() && over {
            commands.entity(entity).try_despawn();
        }
    }
}
