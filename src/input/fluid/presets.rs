//! The named ways to flow.

use bevy::prelude::*;

use super::{Fluid, FluidIdle};
use crate::{
    base::rgb,
    settings::{Preset, Ramp},
};

impl Default for Fluid {
    /// Still until it is touched, with dye in bright colours.
    fn default() -> Self {
        Self {
            radius: 0.045,
            push: 1.0,
            swirl: 0.4,
            motion_fade: 0.6,
            dye: 1.5,
            dye_fade: 0.7,
            colors: Ramp::even(
                [0x00e5ff, 0x2a5cff, 0xa030ff, 0xff2090, 0xff6a10, 0xffd020, 0x30ff80].map(rgb),
            ),
            color_time: 2.0,
            buoyancy: 0.0,
            settle_time: 5.0,
            needs_press: false,
            idle: FluidIdle::Still,
            idle_delay: 5.0,
            obstacles: None,
            quality: default(),
            paused: false,
            clock: default(),
            exchange: default(),
        }
    }
}

impl Fluid {
    /// Bright flicks that curl.
    pub fn neon() -> Self {
        Self { radius: 0.06, push: 0.8, swirl: 0.5, dye_fade: 0.65, idle: FluidIdle::Flicks, ..default() }
    }

    /// Drops that sink, and unfold slowly.
    pub fn ink() -> Self {
        Self {
            radius: 0.035,
            push: 0.9,
            swirl: 0.15,
            motion_fade: 0.6,
            dye: 2.5,
            dye_fade: 0.3,
            colors: Ramp::even([0x1c38b0, 0x0898c0, 0x28246c, 0xd81860, 0xff9a14].map(rgb)),
            color_time: 6.0,
            buoyancy: -0.25,
            idle: FluidIdle::Drops,
            ..default()
        }
    }

    /// Pale plumes that billow as they rise.
    pub fn smoke() -> Self {
        Self {
            radius: 0.04,
            push: 0.8,
            swirl: 0.25,
            dye_fade: 0.45,
            colors: Ramp::even([0xf0ece4, 0xb8c4d4].map(rgb)),
            buoyancy: 0.8,
            idle: FluidIdle::Plumes,
            ..default()
        }
    }

    /// Heat that leaps up and is soon gone.
    pub fn fire() -> Self {
        Self {
            radius: 0.04,
            push: 0.5,
            swirl: 0.7,
            motion_fade: 2.0,
            dye: 3.0,
            dye_fade: 2.5,
            colors: Ramp::even([rgb(0xff7a1c)]),
            buoyancy: 4.0,
            idle: FluidIdle::Flames,
            ..default()
        }
    }
}

impl Preset for Fluid {
    const KIND: &str = "fluid";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![
            ("default", default()),
            ("neon", Self::neon()),
            ("ink", Self::ink()),
            ("smoke", Self::smoke()),
            ("fire", Self::fire()),
        ]
    }

    fn apply_preset(&mut self, look: Self) {
        *self =
            Self { obstacles: self.obstacles.take(), exchange: core::mem::take(&mut self.exchange), ..look };
    }
}
