//! A playback's place in time.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Repeat, Stopwatch};

/// How an effect repeats, and whether it then despawns.
pub(super) type Ending = (Repeat, bool);

/// It is no setting, so comparisons and preset files ignore it. Scenes keep it.
#[derive(Reflect, Clone, Default, Serialize, Deserialize)]
#[reflect(opaque, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "SavedPlayhead", into = "SavedPlayhead")]
#[type_path = "bevy_shaderworks::playback"]
pub struct Playhead {
    pub(super) elapsed: f64,
    /// The cycle length that `elapsed` was counted with.
    pub(super) period: Option<f64>,
    pub(super) stopwatch: Stopwatch,
    /// How many it has been played in, up to 255.
    pub(super) frames: u8,
    pub(super) was_sought: bool,
    /// The `repeat` and `despawn` that a preset last gave, to tell them from the game's choice.
    pub(super) presets_ending: Option<Ending>,
    /// Whether its effect was at its end when last asked.
    pub(super) was_over: bool,
    /// Where a flat material's shader finds its progress, or 0.
    pub(crate) address: u32,
}

impl PartialEq for Playhead {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl core::fmt::Debug for Playhead {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.write_str("..")
    }
}

/// As a scene file holds it. These names are permanent.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct SavedPlayhead {
    elapsed: f64,
    period: Option<f64>,
    has_ended: bool,
}

impl From<Playhead> for SavedPlayhead {
    fn from(head: Playhead) -> Self {
        Self { elapsed: head.elapsed, period: head.period, has_ended: head.was_over }
    }
}

impl From<SavedPlayhead> for Playhead {
    fn from(saved: SavedPlayhead) -> Self {
        Self {
            elapsed: if saved.elapsed.is_finite() { saved.elapsed } else { 0.0 },
            period: saved.period.map(|period| super::cycle_length(period as f32)),
            was_sought: true,
            was_over: saved.has_ended,
            ..default()
        }
    }
}
