//! Liquid's bindings, and the targets that it is drawn on.

use bevy::{
    prelude::*,
    render::render_resource::{AsBindGroup, ShaderType},
    shader::ShaderRef,
};

use super::{LiquidBackground, LiquidMapping, LiquidMaterial, LiquidQuality};
use crate::{
    ramp::{Ramp, RampUniform},
    sanitize,
    table::TABLE_IMAGE,
    target::{
        Defs, Drawable, PipelineKey,
        flat::{LiveTexel, Moving, VERTEX_3D, flat_material},
        screen::{Placement, ScreenEffect},
        shader, specialize_by_key,
    },
};

const SHADER: &str = "liquid/liquid.wgsl";

/// The PCG hash: Jarzynski and Olano, 2020, "Hash Functions for GPU Rendering".
fn pcg(input: u32) -> u32 {
    let state = input.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
    let word = ((state >> ((state >> 28) + 4)) ^ state).wrapping_mul(277_803_737);
    (word >> 22) ^ word
}

/// Mirrors `Liquid` in liquid.wgsl.
#[derive(ShaderType)]
struct LiquidUniform {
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
    vein_gain: f32,
    stir: f32,
    padding: Vec3,
    live: u32,
}

#[derive(AsBindGroup)]
pub struct LiquidBindings {
    #[uniform(0)]
    uniform: LiquidUniform,
    #[texture(1, sample_type = "float", filterable = false)]
    table: Handle<Image>,
    #[texture(3)]
    #[sampler(4)]
    flow: Option<Handle<Image>>,
}

impl LiquidMaterial {
    fn seed_offset(&self) -> Vec2 {
        let [x, y, ..] = pcg(self.seed).to_le_bytes();
        // Near the origin, where single precision is still fine at the highest octave.
        if self.seed == 0 { Vec2::ZERO } else { Vec2::new(x.into(), y.into()) * 0.23 }
    }
}

impl Drawable for LiquidMaterial {
    type Bindings = LiquidBindings;

    fn bindings(&self) -> LiquidBindings {
        let encoded = |color| Srgba::from(LinearRgba::from_vec4(sanitize::linear(color))).to_vec3();
        let modest = |value| sanitize::within(value, -1.0e4, 1.0e4);
        let turbulence = modest(self.turbulence);
        let uniform = LiquidUniform {
            ramp: self.ramp.as_ref().map(Ramp::uniform).unwrap_or_default(),
            low: encoded(self.low_color),
            emissive_strength: sanitize::gain(self.emissive_strength),
            high: encoded(self.high_color),
            opacity: sanitize::fraction(self.opacity),
            scale: self.scale.map(modest),
            offset: self.offset.map(modest) + self.seed_offset(),
            manipulate: modest(self.manipulate),
            turbulence,
            vein_gain: 45.0 * turbulence / sanitize::within(self.veins, 0.01, 1.0e4),
            stir: modest(self.stir),
            padding: Vec3::ZERO,
            live: self._private.0.live.address(),
        };
        LiquidBindings { uniform, table: TABLE_IMAGE, flow: self._private.0.flow.clone() }
    }

    fn key(&self) -> PipelineKey {
        // For the five sums, in the order of `paint` in liquid.wgsl.
        let octaves: [u32; 5] = match self.quality {
            LiquidQuality::Low => [2, 2, 2, 1, 3],
            LiquidQuality::Medium => [3, 4, 4, 3, 4],
            LiquidQuality::High => [4, 6, 5, 4, 6],
            LiquidQuality::Full => [10; 5],
        };
        let defs = Defs::default()
            .number("OCTAVES", octaves.iter().rev().fold(0, |digits, count| digits << 4 | count))
            .number("RAMP_STOPS", self.ramp.as_ref().map_or(0, Ramp::stop_count))
            .flag("REST_POSE", self.mapping == LiquidMapping::Object)
            .flag("STIR", self._private.0.flow.is_some());
        PipelineKey { casts_no_shadow: self.opacity < 1.0, ..defs.key() }
    }

    fn problem(&self) -> Option<String> {
        self.ramp.as_ref()?.problem()
    }
}

impl Moving for LiquidMaterial {
    fn live_texel(&mut self) -> &mut LiveTexel {
        &mut self._private.0.live
    }

    fn step(&mut self, _: f64) -> Vec4 {
        let response = &self._private.0;
        let pointer = self.pointer + response.hover;
        Vec4::new(self.playback.progress(), pointer.x, pointer.y, self.press + response.press)
            .map(|value| sanitize::within(value, -100.0, 100.0))
    }
}

flat_material!(LiquidMaterial, SHADER);

impl Material for LiquidMaterial {
    fn vertex_shader() -> ShaderRef {
        shader(VERTEX_3D)
    }

    fn fragment_shader() -> ShaderRef {
        shader(SHADER)
    }

    fn alpha_mode(&self) -> AlphaMode {
        if self.opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque }
    }

    specialize_by_key!();
}

impl From<&LiquidBackground> for LiquidMaterial {
    fn from(background: &LiquidBackground) -> Self {
        Self { opacity: 1.0, ..background.0.clone() }
    }
}

impl ScreenEffect for LiquidMaterial {
    const SHADER: &str = SHADER;
    const PLACEMENT: Placement = Placement::Background;
}
