//! Liquid as a flat effect.

use bevy::{prelude::*, render::render_resource::ShaderType, shader::ShaderRef};

use super::{LiquidMapping, LiquidMaterial, LiquidQuality, presets};
use crate::{
    authoring::{FlatEffect, RampUniform, ShaderDefs, flat_material},
    base::{sanitize, shader},
    draw::Blending,
    ramp::Ramp,
};

/// The PCG hash: Jarzynski and Olano, 2020, "Hash Functions for GPU Rendering".
fn pcg(input: u32) -> u32 {
    let state = input.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
    let word = ((state >> ((state >> 28) + 4)) ^ state).wrapping_mul(277_803_737);
    (word >> 22) ^ word
}

/// Mirrors `Liquid` in liquid.wgsl.
#[derive(ShaderType)]
pub struct LiquidUniform {
    ramp: RampUniform,
    /// Both sRGB-encoded.
    low: Vec3,
    emissive_strength: f32,
    high: Vec3,
    opacity: f32,
    scale: Vec2,
    offset: Vec2,
    manipulate: f32,
    turbulence: f32,
    veins: f32,
    stir: f32,
}

impl LiquidMaterial {
    fn seed_offset(&self) -> Vec2 {
        let [x, y, ..] = pcg(self.seed).to_le_bytes();
        // Near the origin, where single precision is still fine at the highest octave.
        if self.seed == 0 { Vec2::ZERO } else { Vec2::new(x.into(), y.into()) * 0.23 }
    }
}

impl FlatEffect for LiquidMaterial {
    type Uniform = LiquidUniform;
    const PRESET_KIND: &str = "liquid";
    const SOLID: bool = true;

    fn shader() -> ShaderRef {
        shader("liquid/liquid.wgsl")
    }

    fn uniform(&self) -> LiquidUniform {
        let encoded = |color| Srgba::from(LinearRgba::from_vec4(sanitize::linear(color))).to_vec3();
        let modest = |value| sanitize::within(value, -1.0e4, 1.0e4);
        LiquidUniform {
            ramp: self.ramp.as_ref().map(Ramp::uniform).unwrap_or_default(),
            low: encoded(self.low_color),
            emissive_strength: sanitize::gain(self.emissive_strength),
            high: encoded(self.high_color),
            opacity: sanitize::fraction(self.opacity),
            scale: self.scale.map(modest),
            offset: self.offset.map(modest) + self.seed_offset(),
            manipulate: modest(self.manipulate),
            turbulence: modest(self.turbulence),
            veins: sanitize::within(self.veins, 0.01, 1.0e4),
            // The shader does not depend on whether the trail is there yet, so `WarmUp` compiles the right one.
            stir: if self._private.0.flow.is_some() { modest(self.stir) } else { 0.0 },
        }
    }

    fn defs(&self, defs: ShaderDefs) -> ShaderDefs {
        // For the five sums, in the order of `liquid_field` in liquid_field.wgsl.
        let octaves: [u32; 5] = match self.quality {
            LiquidQuality::Low => [2, 2, 2, 1, 3],
            LiquidQuality::Medium => [3, 4, 4, 3, 4],
            LiquidQuality::High => [4, 6, 5, 4, 6],
            LiquidQuality::Full => [10; 5],
        };
        defs.flag("RAMP", self.ramp.is_some())
            .number("OCTAVES", octaves.iter().rev().fold(0, |digits, count| digits << 4 | count))
            .number("RAMP_STOPS", self.ramp.as_ref().map_or(0, Ramp::stop_count))
            .flag("REST_POSE", self.mapping == LiquidMapping::Object)
            .flag("STIR", self.stir != 0.0)
    }

    fn blending(&self) -> Option<Blending> {
        (self.opacity < 1.0).then_some(Blending::Normal)
    }

    fn texture(&self) -> Option<Handle<Image>> {
        self._private.0.flow.clone()
    }

    /// The time, the pointer and the press.
    fn animate(&mut self, progress: f32, _: f64) -> Vec4 {
        let response = &self._private.0;
        let pointer = self.pointer + response.hover;
        Vec4::new(progress, pointer.x, pointer.y, self.press + response.press)
            .map(|value| sanitize::within(value, -100.0, 100.0))
    }

    fn problem(&self) -> Option<String> {
        self.ramp.as_ref()?.problem()
    }

    fn named_presets() -> Vec<(&'static str, Self)> {
        presets::named()
    }

    fn keep_from(&mut self, current: &Self) {
        self._private = current._private.clone();
    }
}

flat_material!(LiquidMaterial);
