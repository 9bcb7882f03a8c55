//! Dye as a flat effect.

use bevy::{prelude::*, render::render_resource::ShaderType, shader::ShaderRef};

use super::{DyeMedium, FluidMaterial, presets};
use crate::{
    authoring::{FlatEffect, RampUniform, ShaderDefs, flat_material},
    base::{sanitize, shader},
    settings::{Blending, Ramp},
};

/// Mirrors `Dye` in dye.wgsl.
#[derive(ShaderType)]
pub struct DyeUniform {
    ramp: RampUniform,
    background: Vec4,
    density: f32,
    relief: f32,
    glow: f32,
    emissive_strength: f32,
}

impl FlatEffect for FluidMaterial {
    type Uniform = DyeUniform;
    const PRESET_KIND: &str = "fluid_material";
    const SOLID: bool = true;

    fn shader() -> ShaderRef {
        shader("effects/fluid/dye.wgsl")
    }

    fn uniform(&self) -> DyeUniform {
        let modest = |value| sanitize::within(value, 0.0, 100.0);
        DyeUniform {
            ramp: self.ramp.as_ref().map(Ramp::uniform).unwrap_or_default(),
            background: sanitize::linear(self.background),
            // Until there is dye, Bevy binds a white image.
            density: if self.dye_image.is_some() { modest(self.density) } else { 0.0 },
            relief: modest(self.relief),
            glow: modest(self.glow),
            emissive_strength: sanitize::gain(self.emissive_strength),
        }
    }

    fn defs(&self, defs: ShaderDefs) -> ShaderDefs {
        defs.flag("INK", self.medium == DyeMedium::Ink)
            .flag("COVERS_AND_ADDS", self.medium == DyeMedium::Light)
            .flag("SMOKE", self.medium == DyeMedium::Smoke)
            .flag("RAMP", self.ramp.is_some())
            .number("RAMP_STOPS", self.ramp.as_ref().map_or(0, Ramp::stop_count))
            .flag("RELIEF", self.relief > 0.0)
            .flag("TONEMAPPED", self.tonemapped)
            .flag("GLOW", self.glow > 0.0)
    }

    fn blending(&self) -> Option<Blending> {
        let is_light = self.medium == DyeMedium::Light && self.background.alpha() <= 0.0;
        (self.background.alpha() < 1.0).then_some(if is_light {
            Blending::Additive
        } else {
            Blending::Normal
        })
    }

    fn texture(&self) -> Option<Handle<Image>> {
        self.dye_image.0.clone()
    }

    fn problem(&self) -> Option<String> {
        self.ramp.as_ref()?.problem()
    }

    fn named_presets() -> Vec<(&'static str, Self)> {
        presets::named()
    }

    fn keep_from(&mut self, current: &Self) {
        self.dye_image = current.dye_image.clone();
    }
}

flat_material!(FluidMaterial);
