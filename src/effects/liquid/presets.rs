//! The named looks of liquid.

use bevy::prelude::*;

use super::LiquidMaterial;
use crate::{
    base::rgb,
    settings::{Playback, Ramp},
};

impl Default for LiquidMaterial {
    /// The classic painting: orange swirls in deep blue.
    fn default() -> Self {
        Self {
            low_color: rgb(0x4d73f1),
            high_color: rgb(0xe16d44),
            ramp: None,
            manipulate: 1.0,
            veins: 20.0,
            turbulence: 1.0,
            scale: Vec2::splat(2.09),
            offset: Vec2::new(0.06, 0.11),
            seed: 0,
            emissive_strength: 1.0,
            opacity: 1.0,
            lit: false,
            unlit_share: 0.0,
            roughness: 0.35,
            keep_proportions: false,
            motion: default(),
            mapping: default(),
            quality: default(),
            interactive: true,
            pointer: Vec2::ZERO,
            press: 1.0,
            stir: 0.0,
            playback: Playback { phase: 0.5, ..Playback::ping_pong(10.0 / 0.3) },
            response: default(),
        }
    }
}

impl LiquidMaterial {
    /// Blue swirls in glowing orange. With no `ramp`, it has the second classic palette.
    pub fn ember() -> Self {
        let stops = [
            (0.08, 0xbfe4ff),
            (0.22, 0x2f6bff),
            (0.36, 0x0e0c3c),
            (0.47, 0x7c1608),
            (0.62, 0xf25c12),
            (0.88, 0xffdc8a),
        ];
        Self {
            low_color: rgb(0xe16d44),
            high_color: rgb(0x4d73f1),
            veins: 8.0,
            seed: 2,
            emissive_strength: 1.2,
            ..Self::ramped(&stops)
        }
    }

    /// Crimson swirls in violet. With no `ramp`, it has the third classic palette.
    pub fn orchid() -> Self {
        let stops = [
            (0.25, 0x0c0222),
            (0.42, 0x34089a),
            (0.53, 0x8a2cf5),
            (0.63, 0xf0185c),
            (0.75, 0xff7fa4),
            (0.9, 0xfff0f6),
        ];
        Self {
            low_color: rgb(0x7f44ff),
            high_color: rgb(0xe1445a),
            veins: 6.0,
            seed: 14,
            emissive_strength: 1.2,
            ..Self::ramped(&stops)
        }
    }

    /// Black crust with glowing seams.
    pub fn lava() -> Self {
        let stops = [(0.15, 0x0c0506), (0.4, 0x4a0c08), (0.58, 0xd8300a), (0.75, 0xff9a1c), (0.95, 0xfff0a8)];
        Self {
            veins: 4.0,
            seed: 3,
            emissive_strength: 1.5,
            unlit_share: 0.5,
            roughness: 0.7,
            ..Self::ramped(&stops)
        }
    }

    /// Swirls of luminous green.
    pub fn potion() -> Self {
        let stops = [(0.1, 0x140a2e), (0.4, 0x0b4a52), (0.62, 0x1fc46a), (0.9, 0xe0ff7a)];
        Self { veins: 7.0, seed: 11, emissive_strength: 1.2, unlit_share: 0.2, ..Self::ramped(&stops) }
    }

    /// White stone with grey and gold veins.
    pub fn marble() -> Self {
        let stops = [
            (0.0, 0x5c6068),
            (0.25, 0xc9cbce),
            (0.45, 0xf6f4ef),
            (0.6, 0xe9e6df),
            (0.66, 0xb8944f),
            (0.72, 0xe4e1da),
            (1.0, 0xffffff),
        ];
        Self { veins: 9.0, seed: 5, ..Self::ramped(&stops) }
    }

    /// Deep water with foam.
    pub fn ocean() -> Self {
        let stops = [(0.05, 0x021a3a), (0.4, 0x065a94), (0.65, 0x19b5c8), (0.92, 0xeaffff)];
        Self { veins: 8.0, seed: 8, scale: Vec2::new(1.6, 2.4), ..Self::ramped(&stops) }
    }

    fn ramped(stops: &[(f32, u32)]) -> Self {
        Self {
            ramp: Some(Ramp::new(stops.iter().map(|&(at, color)| (at, rgb(color))))),
            stir: 0.12,
            ..default()
        }
    }
}

pub(super) fn named() -> Vec<(&'static str, LiquidMaterial)> {
    vec![
        ("classic", default()),
        ("ember", LiquidMaterial::ember()),
        ("orchid", LiquidMaterial::orchid()),
        ("lava", LiquidMaterial::lava()),
        ("potion", LiquidMaterial::potion()),
        ("marble", LiquidMaterial::marble()),
        ("ocean", LiquidMaterial::ocean()),
    ]
}
