//! The named looks of dye.

use bevy::prelude::*;

use super::{DyeMedium, FluidMaterial};
use crate::{base::rgb, input::fluid::Fluid, settings::Ramp};

impl Default for FluidMaterial {
    /// [`Self::neon`].
    fn default() -> Self {
        Self::neon()
    }
}

impl FluidMaterial {
    /// Curls of coloured light in the dark.
    pub fn neon() -> Self {
        Self {
            medium: DyeMedium::Light,
            background: rgb(0x04030a),
            ramp: None,
            density: 2.4,
            relief: 0.8,
            glow: 0.5,
            emissive_strength: 1.0,
            tonemapped: false,
            fluid: Fluid::neon(),
            dye_image: default(),
        }
    }

    /// Ink that sinks through clear water, on white.
    pub fn ink() -> Self {
        Self {
            medium: DyeMedium::Ink,
            background: Color::WHITE,
            density: 1.0,
            relief: 0.4,
            glow: 0.0,
            fluid: Fluid::ink(),
            ..default()
        }
    }

    /// Pale smoke in a dark room.
    pub fn smoke() -> Self {
        Self {
            medium: DyeMedium::Smoke,
            background: rgb(0x0d1016),
            density: 0.6,
            relief: 1.4,
            glow: 0.0,
            tonemapped: true,
            fluid: Fluid::smoke(),
            ..default()
        }
    }

    /// Flames, from red at their tips to white at their hearts.
    pub fn fire() -> Self {
        let stops = [
            (0.04, 0x000000),
            (0.16, 0x500600),
            (0.32, 0xd02800),
            (0.55, 0xff6a00),
            (0.82, 0xffa818),
            (1.0, 0xffe070),
        ];
        Self {
            background: rgb(0x060202),
            ramp: Some(Ramp::new(stops.map(|(at, color)| (at, rgb(color))))),
            relief: 0.3,
            density: 1.3,
            glow: 0.7,
            fluid: Fluid::fire(),
            ..default()
        }
    }
}

pub(super) fn named() -> Vec<(&'static str, FluidMaterial)> {
    vec![
        ("neon", FluidMaterial::neon()),
        ("ink", FluidMaterial::ink()),
        ("smoke", FluidMaterial::smoke()),
        ("fire", FluidMaterial::fire()),
    ]
}
