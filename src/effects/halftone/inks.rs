//! Printing a colour as dots of ink on paper.

use bevy::{prelude::*, render::render_resource::ShaderType};
use serde::{Deserialize, Serialize};

use super::{DotScreen, dot_screen::DotScreenUniform};
use crate::{
    base::{Private, hex, sanitize},
    render::ShaderDefs,
};

/// A printing press, for a [`Halftone`](super::Halftone) material or a
/// [`PrintFilter`](super::PrintFilter).
///
/// By default an ink covers one minus the sRGB-encoded brightness that it stands for.
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_shaderworks::halftone::inks"]
pub struct Inks {
    /// How many inks print.
    pub plates: Plates,
    /// The paper's colour.
    #[serde(with = "hex")]
    pub paper: Color,
    /// The only ink, or the darkest of four.
    #[serde(with = "hex")]
    pub key: Color,
    /// The ink that prints where red is lacking.
    #[serde(with = "hex")]
    pub cyan: Color,
    /// The ink that prints where green is lacking.
    #[serde(with = "hex")]
    pub magenta: Color,
    /// The ink that prints where blue is lacking.
    #[serde(with = "hex")]
    pub yellow: Color,
    /// The key ink's screen. Cyan is turned 30° less, magenta 30° more and yellow 45° less, so
    /// the default of 45° gives the usual 15°, 75° and 0°.
    pub screen: DotScreen,
    /// The encoded brightness that prints solid. Swap it with `white_point` for light ink on
    /// dark paper.
    #[reflect(@0.0..=1.0_f32)]
    pub black_point: f32,
    /// The encoded brightness that leaves the paper bare.
    #[reflect(@0.0..=1.0_f32)]
    pub white_point: f32,
    /// From 0 to 1: swells the mid-tones. At 1, a print seen from afar is as dark as its source.
    #[reflect(@0.0..=1.0_f32)]
    pub dot_gain: f32,
    /// From 0 to 1: how much of the grey in a colour the key ink prints, in place of the others.
    #[reflect(@0.0..=1.0_f32)]
    pub black_generation: f32,
    /// From 0 to 1: in dark tones the coloured inks lie flat, under the key's one screen. Four coarse screens are noise there.
    #[reflect(@0.0..=1.0_f32)]
    pub flat_shadows: f32,
    /// How far each coloured plate is out of line, in logical pixels.
    #[reflect(@0.0..=6.0_f32)]
    pub misregistration: f32,
    /// From 0 to 1: ragged dots, and paper showing through the ink.
    #[reflect(@0.0..=1.0_f32)]
    pub grain: f32,
    /// Rounds each ink to this many flat tints, like sheets of screentone. The last is solid, and
    /// the rest cover under half. 0 leaves tone continuous.
    #[reflect(@0.0..=8.0_f32)]
    pub tint_steps: u32,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

/// How many [`Inks`] print.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::halftone::inks"]
pub enum Plates {
    /// The key ink alone, by brightness.
    Single,
    /// Cyan, magenta, yellow and key, each a filter over the last.
    #[default]
    Cmyk,
}

impl Default for Inks {
    /// Clean process inks on white.
    fn default() -> Self {
        Self {
            plates: default(),
            paper: Color::WHITE,
            key: hex::rgb(0x16141a),
            cyan: hex::rgb(0x00b7f0),
            magenta: hex::rgb(0xf52a9a),
            yellow: hex::rgb(0xffee10),
            screen: default(),
            black_point: 0.0,
            white_point: 1.0,
            dot_gain: 0.0,
            black_generation: 0.8,
            flat_shadows: 0.0,
            misregistration: 0.0,
            grain: 0.0,
            tint_steps: 0,
            _private: default(),
        }
    }
}

/// Mirrors `Inks` in inks.wgsl. Plates are in CMYK order.
#[derive(ShaderType, Clone, Default)]
pub struct InksUniform {
    colors: [Vec4; 4],
    screen: DotScreenUniform,
    paper: Vec4,
    black_point: f32,
    white_point: f32,
    tint_steps: f32,
    dot_gain: f32,
    black_generation: f32,
    misregistration: f32,
    grain: f32,
    flat_shadows: f32,
}

impl Inks {
    pub(super) fn defs(inks: Option<&Self>, defs: ShaderDefs) -> ShaderDefs {
        let Some(inks) = inks else { return defs.number("INK_SHAPE", 0) };
        let cmyk = inks.plates == Plates::Cmyk;
        defs.flag("INKS", true)
            .flag("CMYK", cmyk)
            .flag("MISREGISTERED", cmyk && inks.misregistration > 0.0)
            .flag("FLAT_SHADOWS", cmyk && inks.flat_shadows > 0.0)
            .flag("GRAIN", inks.grain > 0.0)
            .flag("TINT_STEPS", inks.tint_steps > 0)
            .number("INK_SHAPE", inks.screen.shape as u32)
    }

    pub(super) fn uniform(&self) -> InksUniform {
        let (black, white) = (sanitize::gain(self.black_point), sanitize::gain(self.white_point));
        let span = if (white - black).abs() < 1.0e-3 { 1.0e-3 } else { white - black };
        InksUniform {
            colors: [self.cyan, self.magenta, self.yellow, self.key].map(sanitize::linear),
            screen: self.screen.uniform(),
            paper: sanitize::linear(self.paper),
            black_point: black,
            white_point: black + span,
            tint_steps: self.tint_steps.min(256) as f32,
            dot_gain: sanitize::fraction(self.dot_gain),
            black_generation: sanitize::fraction(self.black_generation),
            misregistration: sanitize::within(self.misregistration, 0.0, 1000.0),
            grain: sanitize::fraction(self.grain),
            flat_shadows: sanitize::fraction(self.flat_shadows),
        }
    }
}
