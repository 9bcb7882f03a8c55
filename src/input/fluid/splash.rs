//! What is put into a fluid.

use bevy::prelude::*;

use super::{Fluid, STEP_SECONDS};
use crate::base::{Private, sanitize};

/// In one step. With the two limits below, their sum stays within a half-float.
pub(super) const MAX_SPLATS: usize = 1024;
/// In shorter sides a second.
pub(super) const MAX_SPEED: f32 = 4.0;
/// Mirrors dye.wgsl.
pub(super) const MAX_DYE: f32 = 8.0;

/// A round push with dye in it, for [`Fluid::splash`].
#[derive(Clone, Debug, PartialEq)]
pub struct Splash {
    /// Its centre, from (0, 0) at the plane's top-left corner to (1, 1).
    pub uv: Vec2,
    /// Added to the flow at its centre, in UV a second. The flow is held to about 4 sides a second.
    pub velocity: Vec2,
    /// Multiplies the fluid's radius.
    pub scale: f32,
    /// Multiplies the fluid's amount of dye.
    pub dye: f32,
    /// `None` takes the colour that strokes have at that moment.
    pub color: Option<Color>,
    #[doc(hidden)]
    pub _private: Private,
}

impl Default for Splash {
    fn default() -> Self {
        Self::at(Vec2::splat(0.5))
    }
}

impl Splash {
    /// A drop of dye at rest.
    pub fn at(uv: Vec2) -> Self {
        Self { uv, velocity: Vec2::ZERO, scale: 1.0, dye: 1.0, color: None, _private: default() }
    }
}

/// Mirrors `Splat` in splat.wgsl: the two ends in UV; the push and the radius; and the dye.
pub(super) type Splat = [[f32; 4]; 3];

/// Collects the splats of one step.
pub(super) struct Splatter<'a> {
    pub(super) fluid: &'a Fluid,
    /// The plane's size over its shorter side.
    pub(super) sides: Vec2,
    /// The solver cannot turn a push that is narrower than two cells into flow.
    pub(super) least_radius: f32,
    /// The fluid's age.
    pub(super) seconds: f64,
    pub(super) splats: Vec<Splat>,
}

impl Splatter<'_> {
    pub(super) fn splash(&mut self, splash: &Splash) {
        self.add(splash.uv, splash);
    }

    /// What moves from `start` to the splash's place in this step. Its speed is added to the splash's.
    pub(super) fn stroke(&mut self, start: Vec2, splash: Splash) {
        if start != splash.uv {
            let pushed = (splash.uv - start) / STEP_SECONDS * sanitize::gain(self.fluid.push);
            self.add(start, &Splash { velocity: splash.velocity + pushed, ..splash });
        }
    }

    /// Jets all round. An even push outward would be no flow at all, since liquid does not expand.
    pub(super) fn burst(&mut self, uv: Vec2) {
        const JETS: u8 = 5;
        for jet in 0..JETS {
            let turn = f32::from(jet) / f32::from(JETS) + self.seconds.fract() as f32;
            let way = Vec2::from_angle(turn * core::f32::consts::TAU) / self.sides;
            let velocity = 2.5 * self.fluid.push * way;
            self.splash(&Splash { velocity, scale: 0.6, ..Splash::at(uv + 1.4 * self.fluid.radius * way) });
        }
    }

    fn add(&mut self, start: Vec2, splash: &Splash) {
        if !start.is_finite() || !splash.uv.is_finite() {
            return;
        }
        let [start, end] = [start, splash.uv].map(|uv| uv.clamp(Vec2::splat(-100.0), Vec2::splat(100.0)));
        let push = (splash.velocity.map(sanitize::finite) * self.sides).clamp_length_max(2.0 * MAX_SPEED);
        let radius = sanitize::within(self.fluid.radius * splash.scale, self.least_radius, 4.0);
        let color = sanitize::linear(splash.color.unwrap_or_else(|| self.present_color())).min(Vec4::ONE);
        let amount = sanitize::within(self.fluid.dye * splash.dye * color.w, 0.0, MAX_DYE);
        let dye = color.with_w(1.0) * amount;
        self.splats.push([[start.x, start.y, end.x, end.y], [push.x, push.y, radius, 0.0], dye.into()]);
    }

    fn present_color(&self) -> Color {
        let runs =
            self.seconds / f64::from(sanitize::within(self.fluid.color_time, 1.0e-3, sanitize::FARTHEST));
        self.fluid.colors.sample(1.0 - (runs % 2.0 - 1.0).abs() as f32)
    }
}
