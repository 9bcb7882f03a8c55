//! Keeps a repeating effect in motion while a game gives it new settings, as a tween does in every frame.

use core::marker::PhantomData;

use bevy::{
    ecs::{component::Mutable, entity_disabling::Disabled},
    prelude::*,
};

use super::Playback;
use crate::{
    base::{EffectSteps, Frames, Step, ever_spawned},
    version::{OnInsert, OnRemove},
};

/// A repeating playback as it was after the last frame.
#[derive(Default)]
pub(crate) struct Memory {
    playback: Option<Playback>,
    /// Whether it had been assigned in that frame, and in this one.
    was_assigned: bool,
    is_assigned: bool,
}

impl Memory {
    /// A new playback goes on from the last, unless the game has given it another timing just this once.
    pub(crate) fn resume(&mut self, playback: &mut Playback, whatever_its_timing: bool) {
        self.is_assigned = playback.is_new();
        if let Some(last) = self.playback.as_ref().filter(|_| playback.is_endless())
            && (whatever_its_timing || self.was_assigned || last == playback)
        {
            playback.take_over(&last.playhead);
        }
    }

    pub(crate) fn note(&mut self, playback: &Playback) {
        self.was_assigned = core::mem::take(&mut self.is_assigned) && self.playback.is_some();
        self.playback = playback.is_endless().then(|| playback.clone());
    }
}

/// What inserting an effect over another of its kind does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Insertion {
    /// Unless it is inserted in every frame.
    Restarts,
    GoesOn,
}

#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct Earlier<C: Component> {
    memory: Memory,
    /// The frames in which the `C` was last inserted, and last played.
    inserted: u64,
    played: u64,
    effect: PhantomData<C>,
}

pub(crate) fn keep_time<C: Component<Mutability = Mutable>>(
    app: &mut App,
    insertion: Insertion,
    playback: fn(&mut C) -> Option<&mut Playback>,
) {
    let resume = move |mut edited: Query<(&mut C, &mut Earlier<C>), Changed<C>>| {
        for (mut effect, mut earlier) in &mut edited {
            if let Some(playback) = playback(effect.bypass_change_detection()) {
                earlier.memory.resume(playback, insertion == Insertion::GoesOn);
            }
        }
    };
    let remember = move |mut effects: Query<(&mut C, &mut Earlier<C>)>, frames: Res<Frames>| {
        for (mut effect, mut earlier) in &mut effects {
            playback(effect.bypass_change_detection())
                .into_iter()
                .for_each(|playback| earlier.memory.note(playback));
            earlier.played = frames.count();
        }
    };
    let restart = move |inserted: OnInsert<C>,
                        mut effects: Query<&mut Earlier<C>, Allow<Disabled>>,
                        frames: Res<Frames>| {
        let Ok(mut earlier) = effects.get_mut(inserted.entity) else { return };
        let since = if insertion == Insertion::GoesOn {
            earlier.played
        } else {
            earlier.inserted.min(earlier.played)
        };
        match frames.count() - since {
            0 | 1 => earlier.memory.was_assigned = true,
            _ => earlier.memory = default(),
        }
        earlier.inserted = frames.count();
    };
    let forget = |removed: OnRemove<C>, mut effects: Query<&mut Earlier<C>, Allow<Disabled>>| {
        effects.get_mut(removed.entity).into_iter().for_each(|mut earlier| earlier.memory = default());
    };
    let systems = (resume.in_set(Step::Load), remember.in_set(Step::Clear)).run_if(ever_spawned::<C>);
    app.register_required_components_with::<C, Earlier<C>>(|| Earlier {
        memory: default(),
        inserted: 0,
        played: 0,
        effect: PhantomData,
    })
    .add_observer(restart)
    .add_observer(forget)
    .add_systems(EffectSteps, systems);
}
