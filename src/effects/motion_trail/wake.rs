//! The helper entity that draws a trail, and outlives the entity that left it.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{MotionTrail, TrailForm, history::History};
use crate::{
    base::{EffectSteps, Step, ever_spawned},
    render::helper::{Detached, Helper, Lease},
    settings::{Clocks, Stopwatch},
};

pub(super) fn plugin(app: &mut App) {
    let systems = (spawn_wakes, follow).chain().run_if(ever_spawned::<MotionTrail>);
    app.add_systems(EffectSteps, systems.in_set(Step::Simulate));
}

#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct HasWake(Entity);

/// It is marked as changed whenever there is something new to draw.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(super) struct Wake {
    /// The settings as they last were.
    pub(super) trail: MotionTrail,
    pub(super) history: History,
    /// Where its entity last was, and so where the helper is.
    pub(super) origin: Vec3,
    stopwatch: Stopwatch,
    _lease: Lease,
}

fn spawn_wakes(
    mut commands: Commands,
    owners: Query<(Entity, AnyOf<(&MotionTrail, &HasWake)>)>,
    wakes: Query<(), With<Wake>>,
) {
    for (owner, (trail, has)) in &owners {
        match trail {
            None => _ = commands.entity(owner).try_remove::<HasWake>(),
            // A game that clears its world between levels takes the wake too.
            Some(trail) if has.is_none_or(|has| !wakes.contains(has.0)) => {
                let lease = Lease::spawn(&mut commands, owner, (Detached, Transform::default()));
                commands.entity(owner).try_insert(HasWake(lease.helper));
                commands.entity(lease.helper).insert(Wake {
                    trail: trail.clone(),
                    history: default(),
                    origin: Vec3::ZERO,
                    stopwatch: default(),
                    _lease: lease,
                });
            }
            Some(_) => {}
        }
    }
}

fn follow(
    mut commands: Commands,
    mut wakes: Query<(Entity, &Helper, &mut Wake)>,
    owners: Query<(&MotionTrail, &HasWake, Has<Disabled>)>,
    transforms: TransformHelper,
    clocks: Clocks,
) {
    for (entity, helper, mut changed) in &mut wakes {
        let wake = changed.bypass_change_detection();
        let owner = owners.get(helper.owner).ok().filter(|(_, has, _)| has.0 == entity);
        // An entity that wakes from a pool is somewhere else, and starts afresh.
        if owner.is_some_and(|(.., is_disabled)| is_disabled) {
            changed.history = default();
            continue;
        }
        let was_empty = wake.history.is_empty();
        let edited = owner.map(|(trail, ..)| trail).filter(|trail| **trail != wake.trail);
        if let Some(trail) = edited {
            if (trail.form == TrailForm::Ribbon) != (wake.trail.form == TrailForm::Ribbon) {
                wake.history = default();
            }
            wake.trail = trail.clone();
        }

        let transform = owner.and_then(|_| transforms.compute_global_transform(helper.owner).ok());
        let points = match wake.trail.form {
            TrailForm::Ribbon => [Vec3::ZERO; 2],
            TrailForm::Blade { base, tip } => [base, tip],
        };
        let edge =
            transform.filter(|_| wake.trail.emitting).map(|at| points.map(|point| at.transform_point(point)));
        let seconds = wake.stopwatch.lap(wake.trail.clock, &clocks);
        wake.history.advance(seconds, edge, &wake.trail);

        let is_empty = wake.history.is_empty();
        if is_empty && owner.is_none() {
            commands.entity(entity).try_despawn();
            continue;
        }
        if !is_empty && clocks.is_running(wake.trail.clock) {
            clocks.frames.request_another();
        }
        let origin = transform.map(|at| at.translation()).filter(|at| at.is_finite() && *at != wake.origin);
        if let Some(origin) = origin {
            wake.origin = origin;
            commands.entity(entity).try_insert(Transform::from_translation(origin));
        }
        if !(was_empty && is_empty) || edited.is_some() {
            changed.set_changed();
        }
    }
}
