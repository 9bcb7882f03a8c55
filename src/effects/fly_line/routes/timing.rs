//! Keeps the clock that routes share, and says when each arrives.

use bevy::prelude::*;

use super::{Emphasis, FlyRoutes, book::Entry};
use crate::{
    base::{EffectSteps, Step, ever_spawned},
    effects::fly_line::arrival::ends_reached,
    kinds::shape::{In2d, Space},
    render::{Readiness, Warming},
    settings::{Clocks, Progress, Repeat},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EffectSteps, fly.run_if(ever_spawned::<FlyRoutes>).in_set(Step::Simulate));
}

/// A [`FlyLineArrived`](crate::FlyLineArrived) for one of [`FlyRoutes`] that have `arrivals` on.
/// None is triggered while a [`Progress`] holds them, or for a route that is hidden.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct FlyRouteArrived {
    /// The entity with the routes.
    pub entity: Entity,
    /// The route's key. One that has flown once and despawns may be gone already, after a long frame.
    pub key: u64,
    /// Where the head arrived, in the world.
    pub position: Vec3,
    /// Whether that is the start of the path.
    pub at_start: bool,
    /// Seconds since the exact moment of arrival, for starting what follows in step.
    pub late_by: f32,
}

fn fly(
    mut commands: Commands,
    clocks: Clocks,
    mut sets: Query<(Entity, &mut FlyRoutes, Has<Progress>, Option<&In2d<FlyRoutes>>), Without<Warming>>,
    readiness: Readiness,
    transforms: TransformHelper,
) {
    for (entity, mut set, is_held, in_2d) in &mut sets {
        let FlyRoutes { look, arrivals, clock, routes, .. } = set.bypass_change_detection();
        routes.lend_clock(look);
        routes.follow_pace(look, Space::of(in_2d));
        if readiness.holds_back(entity, &look.playback) {
            continue;
        }
        let before = look.playback.played();
        let seconds = look.playback.advance(&clocks) * f64::from(!look.playback.is_waiting());
        let played = routes.span().map_or(Vec::new(), |span| clock.advance(seconds, span));
        routes.note_clock(look);
        let (after, rate) = (look.playback.played(), look.playback.rate());
        if is_held {
            continue;
        }
        let is_over = routes.last_end().is_none_or(|end| look.flies_once() && rate > 0.0 && after >= end);
        let at_rest = is_over && (played.is_empty() || clock.rate() == 0.0);
        if routes.iter().len() > 0 && look.playback.is_running(&clocks) && !at_rest {
            clocks.frames.request_another();
        }

        if *arrivals && let Ok(transform) = transforms.compute_global_transform(entity) {
            for (key, entry) in routes.iter().filter(|(_, entry)| entry.route.emphasis != Emphasis::Hidden) {
                let period = entry.timed_period();
                let timed = played.iter().filter(|_| entry.route.has_sound_times()).filter_map(|times| {
                    let [from, to] = times.map(|time| entry.timed_place(time, clock, look));
                    Some(ends_reached(Repeat::Once, from?.0, to?.0, rate * clock.rate() / period?))
                });
                let free = period.is_none().then(|| {
                    let [from, to] = [before, after].map(|played| entry.cycles(played, look));
                    ends_reached(look.playback.repeat, from, to, rate / entry.period())
                });
                for (at_start, late_by) in timed.chain(free).flatten() {
                    let path = &entry.route.path;
                    if let Some(end) = path.position(f32::from(!at_start)).or(path.spot()) {
                        let position = transform.transform_point(end);
                        commands.trigger(FlyRouteArrived { entity, key, position, at_start, late_by });
                    }
                }
            }
        }
        if look.despawn && look.flies_once() {
            let free = |entry: &Entry| (entry.cycles(after, look), look.tail_share().into());
            let is_over = |entry: &Entry| {
                let timed = clock.time.and_then(|time| entry.timed_place(time, clock, look));
                let (cycles, tail) = timed.unwrap_or_else(|| free(entry));
                cycles >= 1.0 + tail
            };
            let over: Vec<_> =
                routes.iter().filter(|(_, entry)| is_over(entry)).map(|(key, _)| key).collect();
            over.into_iter().for_each(|key| _ = set.remove(key));
        }
    }
}
