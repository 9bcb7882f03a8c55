//! Covering, or adding light.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// How an effect combines with what is behind it.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::target"]
pub enum Blending {
    /// Covers it, by the colour's alpha.
    #[default]
    Normal,
    /// Adds light to it.
    Additive,
}

impl Blending {
    pub(crate) fn alpha_mode(self) -> AlphaMode {
        match self {
            Self::Normal => AlphaMode::Blend,
            Self::Additive => AlphaMode::Add,
        }
    }
}
