//! Liquid as a flat effect.

use bevy::{prelude::*, render::render_resource::ShaderType, shader::ShaderRef};

use super::{LiquidMapping, LiquidMaterial, LiquidMotion, LiquidQuality, presets};
use crate::{
    authoring::{FlatEffect, ShaderDefs, flat_material},
    base::{sanitize, shader},
    kinds::{
        flat::live_address,
        surface::{
            Surface,
            paint::{Paint, PaintUniform, Paintable},
        },
    },
    settings::{Blending, Ramp, RampUniform, Repeat},
};

/// Mirrors `Paint` in liquid_paint.wgsl.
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
    unlit_share: f32,
    roughness: f32,
    live_address: u32,
    keeps_proportions: u32,
}

impl From<LiquidUniform> for PaintUniform {
    /// As `read_paint` in surface_paint.wgsl takes them.
    fn from(liquid: LiquidUniform) -> Self {
        let values = [
            liquid.low.extend(liquid.emissive_strength),
            liquid.high.extend(liquid.opacity),
            liquid.scale.extend(liquid.offset.x).extend(liquid.offset.y),
            vec4(liquid.manipulate, liquid.turbulence, liquid.veins, liquid.stir),
            vec4(
                liquid.unlit_share,
                liquid.roughness,
                liquid.live_address as f32,
                liquid.keeps_proportions as f32,
            ),
        ];
        Self { ramp: liquid.ramp, values }
    }
}

/// The PCG hash: Jarzynski and Olano, 2020, "Hash Functions for GPU Rendering".
fn pcg(input: u32) -> u32 {
    let state = input.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
    let word = ((state >> ((state >> 28) + 4)) ^ state).wrapping_mul(277_803_737);
    (word >> 22) ^ word
}

impl LiquidMaterial {
    fn seed_offset(&self) -> Vec2 {
        let [x, y, ..] = pcg(self.seed).to_le_bytes();
        // Near the origin, where single precision is still fine at the highest octave.
        if self.seed == 0 { Vec2::ZERO } else { Vec2::new(x.into(), y.into()) * 0.23 }
    }

    /// As `paint_at` in liquid_paint.wgsl takes them: one hexadecimal digit each.
    fn options(&self) -> u32 {
        // For the five sums, in the order of `liquid_field` in liquid_field.wgsl.
        let octaves: [u32; 5] = match self.quality {
            LiquidQuality::Low => [2, 2, 2, 1, 3],
            LiquidQuality::Medium => [3, 4, 4, 3, 4],
            LiquidQuality::High => [4, 6, 5, 4, 6],
            LiquidQuality::Full => [10; 5],
        };
        let rest =
            [self.ramp.as_ref().map_or(0, Ramp::stop_count), (self.motion == LiquidMotion::Forward).into()];
        octaves.iter().chain(&rest).rev().fold(0, |digits, digit| digits << 4 | digit)
    }

    fn is_stirred(&self) -> bool {
        self.stir != 0.0 || self.response.is_carried
    }
}

impl FlatEffect for LiquidMaterial {
    type Uniform = LiquidUniform;
    const PRESET_KIND: &str = "liquid";
    const SOLID: bool = true;

    fn shader() -> ShaderRef {
        shader("effects/liquid/liquid.wgsl")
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
            stir: match self.response.flow {
                Some(_) if self.response.is_carried => 1.0,
                Some(_) => modest(self.stir),
                None => 0.0,
            },
            unlit_share: sanitize::gain(self.unlit_share),
            roughness: sanitize::fraction(self.roughness),
            live_address: live_address(self),
            keeps_proportions: self.keep_proportions.into(),
        }
    }

    fn defs(&self, defs: ShaderDefs) -> ShaderDefs {
        defs.number("PAINT_OPTIONS", self.options())
            .flag("PAINT_STIRRED", self.is_stirred())
            .flag("REST_POSE", self.mapping == LiquidMapping::Object)
            .flag("WORLD_NORMAL", self.lit)
    }

    fn blending(&self) -> Option<Blending> {
        (self.opacity < 1.0).then_some(Blending::Normal)
    }

    fn reads_aspect(&self) -> bool {
        self.keep_proportions
    }

    fn texture(&self) -> Option<Handle<Image>> {
        self.response.flow.clone()
    }

    /// The time, the pointer and the press.
    fn animate(&mut self, progress: f32, _: f64) -> Vec4 {
        let response = &self.response;
        let progress = match (self.motion, self.playback.repeat) {
            (LiquidMotion::Forward, Repeat::PingPong) => self.playback.cycles().rem_euclid(1.0) as f32,
            _ => progress,
        };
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
        self.response = current.response.clone();
    }
}

flat_material!(LiquidMaterial);

impl Paintable for LiquidMaterial {
    fn as_surface(&self) -> Option<(Surface, Paint)> {
        let uniform = self.lit.then(|| self.uniform())?;
        let surface = Surface {
            base_color: Color::WHITE.with_alpha(uniform.opacity),
            emissive: (LinearRgba::WHITE * uniform.unlit_share * uniform.emissive_strength)
                .with_alpha(1.0)
                .into(),
            perceptual_roughness: uniform.roughness,
            alpha_mode: if uniform.opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
            double_sided: true,
            ..default()
        };
        let paint = Paint {
            uniform: uniform.into(),
            options: self.options(),
            by_position: self.mapping == LiquidMapping::Object,
            texture: self.texture(),
        };
        Some((surface, paint))
    }
}
