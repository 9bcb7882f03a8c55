//! What a section's subject has been: for undo and redo, and to know which preset it shows.

use bevy::{prelude::*, reflect::TypeRegistry};

use super::{
    snapshot::Snapshot,
    subject::{look_of, presets_of},
};

const MOST_STEPS: usize = 200;

/// The named look that a [`PanelSection`](super::PanelSection) shows, or was edited from. The panel keeps it on the
/// section's entity, if its subject has presets.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShownPreset {
    /// Its [`Preset::KIND`](crate::Preset::KIND).
    pub kind: &'static str,
    /// Its name.
    pub name: &'static str,
    /// Whether choosing it again would change a setting.
    pub is_edited: bool,
}

#[derive(Default)]
pub(super) struct History {
    /// As the game set it up, a preset file included. That is applied after the panel's first frame.
    pub(super) first: Snapshot,
    pub(super) now: Snapshot,
    pub(super) shown: Option<ShownPreset>,
    frames: u32,
    undone: Vec<Step>,
    done: Vec<Step>,
    /// Whether a drag or some typing goes on, which is one step.
    is_editing: bool,
}

type Step = (Snapshot, Option<ShownPreset>);

impl History {
    /// Takes in what the game has changed. Only a change of preset is a step, since a game may animate a setting.
    /// Returns whether there was one.
    pub(super) fn follow(&mut self, value: &mut dyn PartialReflect, registry: &TypeRegistry) -> bool {
        let (now, mut is_step) = (Snapshot::of(value), false);
        self.frames = self.frames.saturating_add(1);
        if self.frames <= 2 {
            (self.first, self.shown) = (now.clone(), nearest(value, None, registry));
        } else if now.changes_from(&self.now).next().is_some() {
            let shown = nearest(value, self.shown, registry);
            is_step = shown
                .zip(self.shown)
                .is_some_and(|(new, old)| new.name != old.name || old.is_edited && !new.is_edited);
            if is_step {
                self.begin_step();
            }
            self.shown = shown;
        }
        self.now = now;
        is_step
    }

    /// Takes in an edit that was made in the panel. It stays an edit of the preset that was shown.
    pub(super) fn record(&mut self, value: &mut dyn PartialReflect, registry: &TypeRegistry) {
        let now = Snapshot::of(value);
        if now.changes_from(&self.now).next().is_some() && !core::mem::replace(&mut self.is_editing, true) {
            self.begin_step();
        }
        let edited = self.shown.map(|shown| ShownPreset { is_edited: true, ..shown });
        (self.now, self.shown) =
            (now, nearest(value, self.shown, registry).filter(|shown| !shown.is_edited).or(edited));
    }

    pub(super) fn end_step(&mut self) {
        self.is_editing = false;
    }

    fn begin_step(&mut self) {
        self.undone.clear();
        self.done.drain(..self.done.len().saturating_sub(MOST_STEPS - 1));
        self.done.push((core::mem::take(&mut self.now), self.shown));
    }

    pub(super) fn can_go(&self, is_back: bool) -> bool {
        !if is_back { &self.done } else { &self.undone }.is_empty()
    }

    pub(super) fn go(&mut self, is_back: bool, value: &mut dyn PartialReflect) {
        let (from, to) =
            if is_back { (&mut self.done, &mut self.undone) } else { (&mut self.undone, &mut self.done) };
        if let Some((settings, shown)) = from.pop() {
            settings.restore(value);
            to.push((
                core::mem::replace(&mut self.now, settings),
                core::mem::replace(&mut self.shown, shown),
            ));
        }
        self.end_step();
    }
}

/// The preset that would change the fewest settings. `current` wins a tie.
fn nearest(
    value: &mut dyn PartialReflect,
    current: Option<ShownPreset>,
    registry: &TypeRegistry,
) -> Option<ShownPreset> {
    let look = look_of(value, registry);
    let (presets, now) = (presets_of(look, registry)?, Snapshot::of(look));
    let distances = presets.looks.iter().filter_map(|(name, _)| {
        let mut chosen = look.reflect_clone().ok()?;
        (presets.apply_named)(chosen.as_partial_reflect_mut(), name);
        Some((Snapshot::of(chosen.as_partial_reflect()).changes_from(&now).count(), *name))
    });
    let (distance, name) = distances
        .min_by_key(|(distance, name)| (*distance, current.is_none_or(|current| current.name != *name)))?;
    Some(ShownPreset { kind: presets.kind, name, is_edited: distance > 0 })
}
