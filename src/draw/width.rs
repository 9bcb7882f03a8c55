//! The width of whatever stroke.wgsl draws.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::sanitize;

/// The width of a [`FlyLine`](crate::FlyLine), a [`Beam`](crate::Beam) or a
/// [`MotionTrail`](crate::MotionTrail).
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::fly_line"]
pub enum LineWidth {
    /// Logical pixels: the same at any distance.
    Pixels(#[reflect(@0.5..=64.0_f32)] f32),
    /// World units: thinner further away.
    World(#[reflect(@0.005..=1.0_f32)] f32),
}

impl LineWidth {
    /// Logical pixels and world units, of which one is zero.
    pub(crate) fn packed(self) -> Vec2 {
        match self {
            Self::Pixels(pixels) => Vec2::X * sanitize::gain(pixels),
            Self::World(units) => Vec2::Y * sanitize::length(units),
        }
    }
}
