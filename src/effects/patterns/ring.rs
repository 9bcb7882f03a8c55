//! Rings that travel across a surface.

use bevy::{prelude::*, render::render_resource::ShaderType, shader::ShaderRef};
use serde::{Deserialize, Serialize};

use crate::{
    authoring::{FlatEffect, RampUniform, ShaderDefs, flat_material},
    base::{Private, rgb, sanitize, shader},
    settings::{Blending, Playback, Ramp, playback},
};

const MAX_RINGS: u32 = 256;

/// Rings that travel between the centre of a mesh and its edge. See
/// [`PatternsPlugin`](super::PatternsPlugin) for where it can be used, and
/// [`RingPulse`](super::RingPulse) for a ring that plays once at a point.
///
/// Lengths are shares of the full radius. A [`Progress`](crate::Progress) on the entity sets a
/// single ring's radius, cheaply enough for every frame.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// let beacon = RingMaterial { count: 4, direction: RingDirection::Inward, ..RingMaterial::sonar() };
/// ```
#[derive(Asset, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_shaderworks::patterns::ring"]
pub struct RingMaterial {
    /// A ring's width, from one foot to the other.
    #[reflect(@0.005..=0.6_f32)]
    pub width: f32,
    /// From 0 to 1: how much of the width is slope.
    #[reflect(@0.0..=1.0_f32)]
    pub softness: f32,
    /// How many rings follow one another in each cycle, up to 256.
    #[reflect(@1.0..=12.0_f32)]
    pub count: u32,
    /// The distance from one to the next.
    #[reflect(@0.02..=0.6_f32)]
    pub spacing: f32,
    /// Which way they go.
    pub direction: RingDirection,
    /// The colours from the background, at 0, to a ring's crest, at 1.
    pub ramp: Ramp,
    /// Multiplies each ring's colour and strength, from its start to the end of its way.
    pub life: Ramp,
    /// Blended or added.
    pub blending: Blending,
    /// One cycle takes every ring the whole way.
    #[serde(deserialize_with = "playback::deserialize::<RingMaterial, _>")]
    pub playback: Playback,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

/// Which way rings travel.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::patterns::ring"]
pub enum RingDirection {
    /// From the centre.
    #[default]
    Outward,
    /// To the centre.
    Inward,
}

impl Default for RingMaterial {
    /// The classic white ring on opaque blue, going out and back.
    fn default() -> Self {
        // On a plane of radius 25, the crest is flat for 1 unit each way and the foot is at √11.
        let foot = 11.0_f32.sqrt();
        Self {
            width: 2.0 * foot / 25.0,
            softness: 1.0 - 1.0 / foot,
            count: 1,
            spacing: 0.3,
            direction: default(),
            ramp: Ramp::even([rgb(0x0000ff), Color::WHITE]),
            life: Ramp::even([Color::WHITE]),
            blending: default(),
            playback: Playback::ping_pong(3.0),
            _private: default(),
        }
    }
}

impl RingMaterial {
    /// Three thin cyan rings that fade as they spread.
    pub fn sonar() -> Self {
        Self {
            width: 0.05,
            count: 3,
            spacing: 0.22,
            ramp: Ramp::fade_in(rgb(0x4fe3ff)),
            life: Ramp::new([(0.3, Color::WHITE), (0.97, Color::WHITE.with_alpha(0.0))]),
            playback: Playback::looping(2.5),
            ..default()
        }
    }

    /// Red rings that close in on a spot.
    pub fn target() -> Self {
        let hidden = Color::WHITE.with_alpha(0.0);
        Self {
            count: 2,
            softness: 0.0,
            direction: RingDirection::Inward,
            ramp: Ramp::fade_in(rgb(0xff3b30)),
            life: Ramp::new([(0.03, hidden), (0.3, Color::WHITE), (0.85, Color::WHITE), (1.0, hidden)]),
            playback: Playback::looping(1.2),
            ..Self::sonar()
        }
    }
}

/// The half-width, softness, count and spacing that `unpack_rings` in profiles.wgsl takes.
pub(super) fn ring_shape(width: f32, softness: f32, count: u32, spacing: f32) -> Vec4 {
    Vec4::new(
        0.5 * sanitize::gain(width),
        sanitize::fraction(softness),
        count.min(MAX_RINGS) as f32,
        sanitize::within(spacing, 1.0e-4, 10.0),
    )
}

pub(super) fn count_problem(owner: &str, count: u32) -> Option<String> {
    (count > MAX_RINGS).then(|| format!("`{owner}::count` is above {MAX_RINGS}; the rest are ignored"))
}

/// Mirrors `Ring` in ring.wgsl.
#[derive(ShaderType)]
pub struct RingUniform {
    ramp: RampUniform,
    life: RampUniform,
    shape: Vec4,
    inward: u32,
}

impl FlatEffect for RingMaterial {
    type Uniform = RingUniform;
    const PRESET_KIND: &str = "ring";
    const BINDLESS: bool = true;

    fn shader() -> ShaderRef {
        shader("effects/patterns/ring.wgsl")
    }

    fn uniform(&self) -> RingUniform {
        RingUniform {
            ramp: self.ramp.uniform(),
            life: self.life.uniform(),
            shape: ring_shape(self.width, self.softness, self.count, self.spacing),
            inward: (self.direction == RingDirection::Inward).into(),
        }
    }

    fn defs(&self, defs: ShaderDefs) -> ShaderDefs {
        defs.number("RAMP_STOPS", self.ramp.stop_count())
            .number("LIFE_STOPS", self.life.stop_count())
            .flag("SEVERAL_RINGS", self.count > 1)
    }

    fn problem(&self) -> Option<String> {
        self.ramp.problem().or(self.life.problem()).or(count_problem("RingMaterial", self.count))
    }

    fn blending(&self) -> Option<Blending> {
        Some(self.blending)
    }

    fn named_presets() -> Vec<(&'static str, Self)> {
        vec![("classic", default()), ("sonar", Self::sonar()), ("target", Self::target())]
    }
}

flat_material!(RingMaterial);
