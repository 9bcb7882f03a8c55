//! The helper entity that draws a trail, and outlives the entity that left it.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{ClearTrails, MotionTrail, ShiftTrails, TrailForm, history::History};
use crate::{
    base::{EffectSteps, Step, clear_after, ever_spawned, refresh_on_waking, sanitize},
    kinds::shape::{In2d, Space},
    render::helper::{Detached, Lease},
    settings::{Clocks, Stopwatch},
};

pub(super) fn plugin(app: &mut App) {
    let systems = (spawn_wakes.in_set(Step::Load), (drop_the_paused, follow).chain().in_set(Step::Simulate));
    app.add_systems(EffectSteps, systems.run_if(ever_spawned::<MotionTrail>))
        .add_observer(clear)
        .add_observer(shift);
    clear_after::<MotionTrail, HasWake>(app);
    refresh_on_waking::<MotionTrail>(app);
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
    /// Counts the edits to them.
    pub(super) edition: u32,
    pub(super) history: History,
    /// Where its entity last was, and so where the helper is.
    pub(super) origin: Vec3,
    pub(super) owner: Entity,
    sight: Sight,
    stopwatch: Stopwatch,
    _lease: Lease,
}

/// What had become of its entity in the last frame.
#[derive(Clone, Copy, PartialEq)]
enum Sight {
    Shown,
    Hidden,
    Gone,
}

fn clear(_: On<ClearTrails>, mut wakes: Query<&mut Wake>) {
    wakes.iter_mut().for_each(|mut wake| wake.history = default());
}

fn shift(offset: On<ShiftTrails>, mut wakes: Query<(&mut Wake, &mut Transform)>) {
    let offset = offset.0.map(sanitize::finite);
    for (mut wake, mut transform) in &mut wakes {
        wake.history.edit_points(|point| point + offset);
        wake.origin += offset;
        transform.translation = wake.origin;
    }
}

fn spawn_wakes(
    mut commands: Commands,
    owners: Query<(Entity, &MotionTrail, Option<&HasWake>)>,
    wakes: Query<(), With<Wake>>,
) {
    // A game that clears its world between levels takes the wake too.
    for (owner, trail, _) in owners.iter().filter(|(.., has)| has.is_none_or(|has| !wakes.contains(has.0))) {
        let lease = Lease::spawn(&mut commands, owner, (Detached, Transform::default()));
        commands.entity(owner).try_insert(HasWake(lease.helper));
        commands.entity(lease.helper).insert(Wake {
            trail: trail.clone(),
            edition: 0,
            history: default(),
            origin: Vec3::ZERO,
            owner,
            sight: Sight::Shown,
            stopwatch: default(),
            _lease: lease,
        });
    }
}

/// A game that despawns a trail's entity while it is paused is leaving its level. That trail, and those that
/// had outlived their entities before, would otherwise hang in the menu for as long as the pause lasts.
fn drop_the_paused(
    mut wakes: Query<&mut Wake>,
    owners: Query<(), (With<MotionTrail>, Allow<Disabled>)>,
    clocks: Clocks,
) {
    let is_stranded = |wake: &Wake| !clocks.is_running(wake.trail.clock) && !owners.contains(wake.owner);
    if wakes.iter().any(|wake| wake.sight != Sight::Gone && is_stranded(wake)) {
        wakes.iter_mut().filter(|wake| is_stranded(wake)).for_each(|mut wake| wake.history = default());
    }
}

/// As `InheritedVisibility` will be later in this frame.
fn is_shown(entity: Entity, family: &Query<(Option<&Visibility>, Option<&ChildOf>)>) -> bool {
    let line =
        core::iter::successors(family.get(entity).ok(), |(_, parent)| family.get((*parent)?.parent()).ok());
    line.filter_map(|(visibility, _)| visibility).find(|visibility| **visibility != Visibility::Inherited)
        != Some(&Visibility::Hidden)
}

fn follow(
    mut commands: Commands,
    mut wakes: Query<(Entity, &mut Wake, Option<&In2d<Wake>>)>,
    owners: Query<(Ref<MotionTrail>, &HasWake, Has<Disabled>)>,
    family: Query<(Option<&Visibility>, Option<&ChildOf>)>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform, With<Wake>>)>,
    clocks: Clocks,
) {
    for (entity, mut changed, in_2d) in &mut wakes {
        let (wake, space) = (changed.bypass_change_detection(), Space::of(in_2d));
        let owner = owners.get(wake.owner).ok().filter(|(_, has, _)| has.0 == entity);
        // An entity that wakes from a pool is somewhere else, and starts afresh.
        if owner.as_ref().is_some_and(|(.., is_disabled)| *is_disabled) {
            changed.history = default();
            continue;
        }
        let was_empty = wake.history.is_empty();
        let owner = owner.map(|(trail, ..)| (trail.is_changed(), trail.into_inner()));
        let edited = owner.filter(|(is_changed, trail)| *is_changed && **trail != wake.trail);
        if let Some((_, trail)) = edited {
            if (trail.form == TrailForm::Ribbon) != (wake.trail.form == TrailForm::Ribbon) {
                wake.history = default();
            }
            (wake.trail, wake.edition) = (trail.clone(), wake.edition.wrapping_add(1));
        }
        let transform = owner.and_then(|_| transforms.p0().compute_global_transform(wake.owner).ok());
        let origin = transform.map(|at| at.translation()).filter(|at| at.is_finite() && *at != wake.origin);
        if let Some(origin) = origin {
            wake.origin = origin;
            transforms.p1().get_mut(entity).into_iter().for_each(|mut own| own.translation = origin);
        }
        let sight = match owner {
            Some(_) if is_shown(wake.owner, &family) => Sight::Shown,
            Some(_) => Sight::Hidden,
            None => Sight::Gone,
        };
        let seconds = wake.stopwatch.lap(wake.trail.clock, &clocks);
        wake.record(transform, sight, seconds, space);

        let is_empty = wake.history.is_empty();
        if is_empty && owner.is_none() {
            commands.entity(entity).try_despawn();
            continue;
        }
        if !is_empty && clocks.is_running(wake.trail.clock) {
            clocks.frames.request_another();
        }
        if !(was_empty && is_empty) || edited.is_some() {
            changed.set_changed();
        }
    }
}

impl Wake {
    fn record(&mut self, transform: Option<GlobalTransform>, sight: Sight, seconds: f64, space: Space) {
        let rules = self.trail.rules_in(space);
        let was_hidden = core::mem::replace(&mut self.sight, sight) == Sight::Hidden;
        if sight == Sight::Hidden {
            return self.history.wait(seconds, &rules);
        }
        // In 2D, z is the entity's order, and the whole trail takes the latest.
        let z = self.origin.z;
        let level = |point: Vec3| if space.is_2d { point.with_z(z) } else { point };
        if space.is_2d {
            self.history.edit_points(level);
        }
        let edge = transform.filter(|_| self.trail.emitting).map(|at| {
            self.trail.edge_in(space, at.scale().y.abs()).map(|point| level(at.transform_point(point)))
        });
        if was_hidden && !edge.is_some_and(|edge| self.history.leads_to(edge, self.history.now + seconds)) {
            self.history = default();
        }
        match edge.filter(|_| was_hidden) {
            Some(edge) => self.history.rejoin(seconds, edge, &rules),
            None => self.history.advance(seconds, edge, &rules),
        }
    }
}
