//! A layer of dots over the lit colour.

use bevy::{prelude::*, render::render_resource::ShaderType};
use serde::{Deserialize, Serialize};

use super::{DotScreen, dot_screen::DotScreenUniform};
use crate::base::{Private, hex, sanitize};

/// Dots of one colour, whose size follows a [`DotDrive`].
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_shaderworks::halftone::layer"]
pub struct DotLayer {
    /// The dots' colour. Its alpha is how strongly they cover.
    #[serde(with = "hex")]
    pub color: Color,
    /// Multiplies what is beneath, like ink, in place of covering it, like paint.
    pub multiply: bool,
    /// What makes the dots grow.
    pub drive: DotDrive,
    /// The lower end of the range of `drive` over which the dots change.
    #[reflect(@-2.0..=2.0_f32)]
    pub low: f32,
    /// The upper end of that range.
    #[reflect(@-2.0..=2.0_f32)]
    pub high: f32,
    /// Their shape, size and angle.
    pub screen: DotScreen,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

/// What sets the size of a [`DotLayer`]'s dots.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::halftone::layer"]
pub enum DotDrive {
    /// The classic rule, blind to lights: a round dot is `smoothstep(low, high, N·direction)`
    /// cells wide, and other shapes cover as much. The direction is not normalised.
    Direction(Vec3),
    /// Lack of light, cast shadows included. The inked share falls evenly from all, where the
    /// light received is `low`, to none at `high`. Light of 1 shows a colour at full brightness,
    /// or is the key light of a [`Toning`](super::Toning).
    #[default]
    Shade,
    /// The lights' highlights. The inked share rises evenly from none at `low` to all at `high`.
    Highlight,
}

impl Default for DotLayer {
    fn default() -> Self {
        Self {
            color: Color::BLACK,
            multiply: false,
            drive: default(),
            low: 0.0,
            high: 1.0,
            screen: default(),
            _private: default(),
        }
    }
}

/// Mirrors `Layer` in style.wgsl.
#[derive(ShaderType, Clone, Default)]
pub struct LayerUniform {
    color: Vec4,
    screen: DotScreenUniform,
    /// Takes the drive's inputs, with a 1 appended, to 0..1 between `low` and `high`.
    weights: Vec4,
}

impl DotLayer {
    /// The byte that specialises the shader for this layer; see `FORMS` in layers.wgsl.
    pub(super) fn form(&self) -> u32 {
        let drive = match self.drive {
            DotDrive::Direction(_) => 0,
            DotDrive::Shade => 1,
            DotDrive::Highlight => 2,
        };
        self.screen.shape as u32 | drive << 4 | u32::from(self.multiply) << 6
    }

    pub(super) fn uniform(&self) -> LayerUniform {
        const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);
        let (low, high) = (sanitize::finite(self.low), sanitize::finite(self.high));
        let span = if (high - low).abs() < 1.0e-4 { 1.0e-4 } else { high - low };
        let weights = match self.drive {
            DotDrive::Direction(direction) => direction.map(sanitize::finite).extend(-low),
            DotDrive::Shade => (-LUMINANCE).extend(high),
            DotDrive::Highlight => LUMINANCE.extend(-low),
        };
        LayerUniform {
            color: sanitize::linear(self.color),
            screen: self.screen.uniform(),
            weights: weights / span,
        }
    }
}
