//! Keeps the clock that routes share, and says when each arrives.

use bevy::prelude::*;

use super::FlyRoutes;
use crate::{
    base::{EffectSteps, Step, ever_spawned},
    effects::fly_line::arrival::ends_reached,
    kinds::shape::{In2d, Space},
    render::{Readiness, Warming},
    settings::{Clocks, Progress},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EffectSteps, fly.run_if(ever_spawned::<FlyRoutes>).in_set(Step::Simulate));
}

/// A [`FlyLineArrived`](crate::FlyLineArrived) for one of [`FlyRoutes`] that have `arrivals` on.
/// None is triggered while a [`Progress`] holds them.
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
        let FlyRoutes { look, arrivals, routes } = set.bypass_change_detection();
        routes.lend_clock(look);
        routes.follow_pace(look, Space::of(in_2d));
        if readiness.holds_back(entity, &look.playback) {
            continue;
        }
        let before = look.playback.played();
        look.playback.advance(&clocks);
        routes.note_clock(look);
        let (after, rate) = (look.playback.played(), look.playback.rate());
        if is_held {
            continue;
        }
        let at_rest = look.flies_once() && rate > 0.0 && after >= routes.last_end();
        if routes.iter().len() > 0 && look.playback.is_running(&clocks) && !at_rest {
            clocks.frames.request_another();
        }

        if *arrivals && let Ok(transform) = transforms.compute_global_transform(entity) {
            for (key, entry) in routes.iter() {
                let [from, to] = [before, after].map(|played| entry.cycles(played, look));
                for (at_start, late_by) in ends_reached(look.playback.repeat, from, to, rate / entry.period())
                {
                    let path = &entry.route.path;
                    if let Some(end) = path.position(f32::from(!at_start)).or(path.spot()) {
                        let position = transform.transform_point(end);
                        commands.trigger(FlyRouteArrived { entity, key, position, at_start, late_by });
                    }
                }
            }
        }
        if look.despawn && look.flies_once() {
            let end = 1.0 + f64::from(look.tail_share());
            let over: Vec<_> = routes
                .iter()
                .filter(|(_, entry)| entry.cycles(after, look) >= end)
                .map(|(key, _)| key)
                .collect();
            over.into_iter().for_each(|key| _ = set.remove(key));
        }
    }
}
