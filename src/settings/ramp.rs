//! Colour ramps.

use bevy::{prelude::*, render::render_resource::ShaderType};
use serde::{Deserialize, Serialize};

use crate::base::{Private, hex, sanitize};

pub(crate) const MAX_STOPS: usize = 8;

/// Colours with alpha, laid along 0..1.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// let fire = Ramp::even([Color::WHITE, Color::srgb(1.0, 0.5, 0.0), Color::NONE]);
/// assert_eq!(fire.sample(1.0).alpha(), 0.0);
/// ```
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_shaderworks::ramp"]
pub struct Ramp {
    /// Up to 8 stops, in any order. Two at one place make a hard edge; none is transparent.
    pub stops: Vec<RampStop>,
    /// The space that neighbouring stops are mixed in.
    pub space: RampSpace,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

/// One colour of a [`Ramp`].
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_shaderworks::ramp"]
pub struct RampStop {
    /// Its place, from 0 to 1.
    #[reflect(@0.0..=1.0_f32)]
    pub at: f32,
    /// Its colour. Values above 1 bloom on an HDR camera.
    #[serde(with = "hex")]
    pub color: Color,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

/// How a [`Ramp`] mixes its colours.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::ramp"]
pub enum RampSpace {
    /// Encoded sRGB, as in CSS and paint programs.
    #[default]
    Srgb,
    /// Linear light.
    Linear,
}

impl Default for Ramp {
    /// Black to white.
    fn default() -> Self {
        Self::even([Color::BLACK, Color::WHITE])
    }
}

impl Ramp {
    /// A ramp of `(place, colour)` pairs.
    pub fn new(stops: impl IntoIterator<Item = (f32, impl Into<Color>)>) -> Self {
        let stops = stops.into_iter().map(|(at, color)| RampStop { at, color: color.into(), ..default() });
        Self { stops: stops.collect(), space: default(), _private: default() }
    }

    /// Colours spread evenly from 0 to 1.
    pub fn even(colors: impl IntoIterator<Item = impl Into<Color>>) -> Self {
        let colors: Vec<Color> = colors.into_iter().map(Into::into).collect();
        let gaps = colors.len().max(2) as f32 - 1.0;
        Self::new(colors.into_iter().enumerate().map(|(index, color)| (index as f32 / gaps, color)))
    }

    /// `color` at 0, fading to nothing at 1.
    pub fn fade_out(color: impl Into<Color>) -> Self {
        let color = color.into();
        Self::even([color, color.with_alpha(0.0)])
    }

    /// Nothing at 0, growing to `color` at 1.
    pub fn fade_in(color: impl Into<Color>) -> Self {
        let color = color.into();
        Self::even([color.with_alpha(0.0), color])
    }

    /// The colour at a place from 0 to 1.
    pub fn sample(&self, at: f32) -> Color {
        let mixed = self.uniform().sample(sanitize::fraction(at));
        match self.space {
            RampSpace::Srgb => Srgba::from_vec4(mixed).into(),
            RampSpace::Linear => LinearRgba::from_vec4(mixed).into(),
        }
    }

    /// How many stops a shader mixes, from 1 to 8. As a shader def, it lets the mixing unroll.
    pub fn stop_count(&self) -> u32 {
        self.stops.len().clamp(1, MAX_STOPS) as u32
    }

    pub(crate) fn problem(&self) -> Option<String> {
        sanitize::too_many("Ramp::stops", self.stops.len(), MAX_STOPS)
    }

    /// The ramp as `ramp_color` in the WGSL library takes it.
    pub fn uniform(&self) -> RampUniform {
        let encoded = self.space == RampSpace::Srgb;
        let mut stops = [(f32::INFINITY, Vec4::ZERO); MAX_STOPS];
        for (packed, stop) in stops.iter_mut().zip(&self.stops) {
            let color = sanitize::linear(stop.color);
            let color = if encoded { Srgba::from(LinearRgba::from_vec4(color)).to_vec4() } else { color };
            *packed = (sanitize::fraction(stop.at), color);
        }
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        RampUniform {
            colors: stops.map(|(_, color)| color),
            places: stops.map(|(at, _)| Vec4::splat(at.min(1.0))),
            stops: self.stop_count(),
            is_srgb: encoded.into(),
            padding: UVec2::ZERO,
        }
    }
}

/// A [`Ramp`] in a uniform, where WGSL sees it as `bevy_shaderworks::ramp::Ramp`.
#[derive(ShaderType, Clone, Debug, Default)]
pub struct RampUniform {
    colors: [Vec4; MAX_STOPS],
    places: [Vec4; MAX_STOPS],
    stops: u32,
    is_srgb: u32,
    padding: UVec2,
}

impl RampUniform {
    fn sample(&self, at: f32) -> Vec4 {
        (1..self.stops as usize).fold(self.colors[0], |color, stop| {
            let (from, to) = (self.places[stop - 1].x, self.places[stop].x);
            let share = if at >= to { 1.0 } else { sanitize::fraction((at - from) / (to - from)) };
            color.lerp(self.colors[stop], share)
        })
    }
}

#[cfg(test)]
mod tests {
    use bevy::color::color_difference::EuclideanDistance;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn stops_mix_in_their_space_and_two_at_one_place_make_an_edge() {
        assert!((Ramp::default().sample(0.5).to_srgba().red - 0.5).abs() < 1.0e-5);
        assert_eq!(Ramp { space: RampSpace::Linear, ..default() }.sample(0.5).to_linear().red, 0.5);
        let edge = Ramp::new([(0.5, Color::BLACK), (0.5, Color::WHITE)]);
        assert_eq!([0.499, 0.5].map(|at| edge.sample(at).to_linear().red.round()), [0.0, 1.0]);
        assert_eq!(Ramp::even([Color::WHITE; 0]).sample(0.5).alpha(), 0.0);
    }

    proptest! {
        #![proptest_config(crate::version::seeded())]

        #[test]
        fn each_stop_has_its_colour_in_whatever_order_they_come(
            places in prop::sample::subsequence(Vec::from_iter(0_u8..=20), 1..=MAX_STOPS).prop_shuffle(), greys: [u8; MAX_STOPS],
        ) {
            let stops = places.iter().zip(greys).map(|(at, grey)| (f32::from(*at) / 20.0, Srgba::rgb_u8(grey, grey, grey)));
            let ramp = Ramp::new(stops.clone());
            for (at, color) in stops {
                prop_assert!(ramp.sample(at).to_srgba().distance(&color) < 1.0e-4);
            }
        }

        #[test]
        fn any_numbers_give_a_colour(stops in prop::collection::vec(prop::array::uniform2(prop::num::f32::ANY), 0..12), at in prop::num::f32::ANY) {
            let ramp = Ramp::new(stops.into_iter().map(|[at, level]| (at, LinearRgba::new(level, 0.5, 0.5, level))));
            prop_assert!(ramp.sample(at).to_linear().to_vec4().is_finite());
        }
    }
}
