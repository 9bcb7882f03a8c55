//! Knows when a fluid is still, without reading it back from the GPU.
//!
//! It keeps an upper bound on the speed and on the dye. Each decays as the real thing does, and the
//! shaders hold the speed to its bound, so swirl cannot keep a fluid going for ever.

use bevy::prelude::*;

use super::{
    Fluid, STEP_SECONDS,
    solver::StepUniform,
    splash::{MAX_DYE, MAX_SPEED, Splat},
};
use crate::base::sanitize;

/// In shorter sides a second: a few pixels.
const SLOWEST: f32 = 0.004;
const FAINTEST: f32 = 0.001;
/// Vorticity confinement at a swirl of 1, as in Pavel Dobryakov's WebGL fluid.
const FULL_SWIRL: f32 = 30.0;
/// Swirl weakens below this bound on the speed, or it would fill the last seconds with noise.
const CALM: f32 = 1.0;
/// The rate at which a picture is drawn home even while it is stirred, so that it never turns to mud.
const LEASH: f32 = 0.45;

#[derive(Default)]
pub(super) struct Activity {
    speed: f32,
    dye: f32,
    /// From 1 at a push to 0 when a carried picture is back in place.
    unsettled: f32,
}

fn rate(per_second: f32) -> f32 {
    sanitize::within(per_second, 0.0, 1.0e3)
}

impl Activity {
    pub(super) fn is_still(&self, fluid: &Fluid) -> bool {
        let dye_changes = rate(fluid.dye_fade) > 0.0 || sanitize::finite(fluid.buoyancy) != 0.0;
        self.speed == 0.0 && self.unsettled == 0.0 && !(self.dye > 0.0 && dye_changes)
    }

    pub(super) fn step(&mut self, fluid: &Fluid, splats: &[Splat]) {
        let faded = |bound: f32, fade, least| {
            Some(bound * (-rate(fade) * STEP_SECONDS).exp()).filter(|bound| *bound > least).unwrap_or(0.0)
        };
        let settle_time = sanitize::within(fluid.settle_time, STEP_SECONDS, 1.0e3);
        self.unsettled = (self.unsettled - STEP_SECONDS / settle_time).max(0.0);
        self.dye = faded(self.dye, fluid.dye_fade, FAINTEST);
        self.speed = faded(self.speed, fluid.motion_fade, SLOWEST);
        if splats.iter().any(|[_, _, dye]| dye[3] > 0.0) {
            self.dye = MAX_DYE;
        }
        self.speed = self.speed.max(sanitize::within(fluid.buoyancy.abs() * self.dye, 0.0, MAX_SPEED));
        if splats.iter().any(|[_, push, _]| push[..2] != [0.0; 2]) {
            (self.speed, self.unsettled) = (MAX_SPEED, 1.0);
        }
    }

    /// For moving things on by `seconds`. What has reached its end is set to exactly zero.
    pub(super) fn uniform(&self, fluid: &Fluid, grid: UVec2, seconds: f32) -> StepUniform {
        let kept = |bound: f32, fade| if bound > 0.0 { (-rate(fade) * seconds).exp() } else { 0.0 };
        let grip = EaseFunction::SmoothStep.sample_clamped((self.unsettled - 0.2) / 0.5);
        let homing = LEASH + (1.0 - grip) * 14.0 / sanitize::within(fluid.settle_time, STEP_SECONDS, 1.0e3);
        StepUniform {
            grid: grid.as_vec2(),
            sides: grid.as_vec2() / grid.min_element() as f32,
            seconds,
            top_speed: self.speed,
            motion_kept: kept(self.speed, fluid.motion_fade),
            dye_kept: kept(self.dye, fluid.dye_fade),
            swirl: FULL_SWIRL * sanitize::within(fluid.swirl, 0.0, 10.0) * (self.speed / CALM).min(1.0),
            buoyancy: sanitize::within(fluid.buoyancy, -100.0, 100.0),
            grip,
            carry_kept: kept(self.unsettled, homing),
        }
    }
}
