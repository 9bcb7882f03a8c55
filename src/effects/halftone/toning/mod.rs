//! Light and shade judged against the scene's own level, as an artist does.

mod canopy;
mod shelter;
mod zone;

use bevy::{camera::Exposure, prelude::*, render::render_resource::ShaderType};
use serde::{Deserialize, Serialize};

pub use zone::ToningZone;

use crate::{
    base::{AppExt, Private, hex, sanitize},
    version::embed_shaders,
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(zone::plugin);
    if app.draws() {
        embed_shaders!(app, "toning.wgsl");
        app.add_plugins(shelter::plugin);
    }
}

/// Colours a surface by how its light compares with the [`KeyLight`], so that one look reads by
/// day, under cloud and at night.
///
/// A surface shows its own colour times `lit_color` or `shade_color`. Between them are
/// the halftone's `bands`. Layers driven by shade or highlights see the light on the same scale,
/// where 1 is the key.
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_shaderworks::halftone::toning"]
pub struct Toning {
    /// The light that counts as 1.
    pub key_light: KeyLight,
    /// The light at which a surface is fully lit.
    #[reflect(@0.1..=2.0_f32)]
    pub full_light: f32,
    /// Multiplies lit surfaces.
    #[serde(with = "hex")]
    pub lit_color: Color,
    /// Multiplies surfaces in shade, by day.
    #[serde(with = "hex")]
    pub shade_color: Color,
    /// Takes its place as the sun and sky grow dark.
    #[serde(with = "hex")]
    pub night_color: Color,
    /// From 0 to 1: how far surfaces take the hue of their light.
    #[reflect(@0.0..=1.0_f32)]
    pub light_tint: f32,
    /// Multiplies the saturation of base colours.
    #[reflect(@0.0..=2.0_f32)]
    pub saturation: f32,
    /// From 0 to 1: brightens dark and middling base colours.
    #[reflect(@0.0..=1.0_f32)]
    pub lift: f32,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

/// The level of light that a [`Toning`] judges shade against.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::halftone::toning"]
pub enum KeyLight {
    /// The directional lights' on level ground, so shadows are as clear under a weak sun as under
    /// a strong one. With no sun to speak of, it is the ambient light and environment map.
    ///
    /// Where those show a colour at under a fifth of full brightness, at the camera's exposure,
    /// night falls, and lamps make pools of light. While the camera is indoors, shade and lamps are
    /// judged as if there were no sun.
    #[default]
    Scene,
    /// This illuminance, in lux. For brightly lit interiors and baked light, which have no sun to
    /// go by. Under a rig, 3,135 lux is an intensity of 1.
    Lux(#[reflect(@10.0..=20000.0_f32)] f32),
}

impl KeyLight {
    /// 0 for the scene's.
    fn lux(self) -> f32 {
        match self {
            Self::Scene => 0.0,
            Self::Lux(lux) => sanitize::within(lux, 1.0e-4, sanitize::FARTHEST),
        }
    }
}

impl Default for Toning {
    fn default() -> Self {
        Self {
            key_light: default(),
            full_light: 0.7,
            lit_color: Color::WHITE,
            shade_color: hex::rgb(0x9c9ab4),
            night_color: hex::rgb(0x424a70),
            light_tint: 0.7,
            saturation: 1.0,
            lift: 0.0,
            _private: default(),
        }
    }
}

/// Mirrors `Toning` in toning.wgsl.
#[derive(ShaderType, Clone, Default)]
pub struct ToningUniform {
    shade_color: Vec3,
    key_lux: f32,
    night_color: Vec3,
    full_light: f32,
    lit_color: Vec3,
    light_tint: f32,
    saturation: f32,
    lift: f32,
    /// Stands in for the camera's under a rig, which ignores it.
    rig_exposure: f32,
}

impl Toning {
    pub(super) fn uniform(&self) -> ToningUniform {
        ToningUniform {
            shade_color: sanitize::linear(self.shade_color).truncate(),
            key_lux: self.key_light.lux(),
            night_color: sanitize::linear(self.night_color).truncate(),
            full_light: sanitize::within(self.full_light, 1.0e-3, sanitize::BRIGHTEST),
            lit_color: sanitize::linear(self.lit_color).truncate(),
            light_tint: sanitize::fraction(self.light_tint),
            saturation: sanitize::within(self.saturation, 0.0, 10.0),
            lift: sanitize::fraction(self.lift),
            rig_exposure: Exposure::default().exposure(),
        }
    }
}
