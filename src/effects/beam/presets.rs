//! The named looks of beams.

use bevy::prelude::*;

use super::Beam;
use crate::{
    base::{brightened, rgb},
    settings::{BeamEnd, LineWidth, Playback, Preset},
};

impl Default for Beam {
    fn default() -> Self {
        Self::new(Vec3::NEG_X, Vec3::X)
    }
}

impl Beam {
    /// A red laser. An end may be a point or an entity.
    pub fn new(from: impl Into<BeamEnd>, to: impl Into<BeamEnd>) -> Self {
        Self {
            from: from.into(),
            to: to.into(),
            width: LineWidth::Pixels(36.0),
            color: brightened(rgb(0xff0818), 1.2),
            core: 0.14,
            core_color: brightened(rgb(0xffe8d8), 6.0),
            surge: 0.35,
            jitter: 0.0,
            wave: 0.0,
            strands: 1,
            blending: default(),
            playback: Playback::looping(0.2),
            _private: default(),
        }
    }

    /// Crackling blue forks.
    pub fn lightning(from: impl Into<BeamEnd>, to: impl Into<BeamEnd>) -> Self {
        Self {
            color: brightened(rgb(0x2040ff), 1.3),
            core: 0.09,
            core_color: brightened(rgb(0xe0f0ff), 6.0),
            surge: 0.4,
            jitter: 0.9,
            strands: 3,
            playback: Playback::looping(0.5),
            ..Self::new(from, to)
        }
    }

    /// Green strands that wind about each other, as for healing or a pull.
    pub fn tether(from: impl Into<BeamEnd>, to: impl Into<BeamEnd>) -> Self {
        Self {
            width: LineWidth::Pixels(24.0),
            color: rgb(0x10e070),
            core: 0.12,
            core_color: brightened(rgb(0xc8ffd8), 3.0),
            surge: 0.5,
            wave: 0.42,
            strands: 2,
            playback: Playback::looping(0.7),
            ..Self::new(from, to)
        }
    }
}

impl Preset for Beam {
    const KIND: &str = "beam";

    fn presets() -> Vec<(&'static str, Self)> {
        let Self { from, to, .. } = default();
        vec![
            ("laser", default()),
            ("lightning", Self::lightning(from, to)),
            ("tether", Self::tether(from, to)),
        ]
    }

    fn apply_preset(&mut self, mut look: Self) {
        look.playback.continue_from(&self.playback);
        *self = Self { from: self.from, to: self.to, ..look };
    }
}
