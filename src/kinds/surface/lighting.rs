//! Where a lit material's light comes from.

use bevy::{prelude::*, render::render_resource::ShaderType};
use serde::{Deserialize, Serialize};

use crate::{
    base::{Private, hex, sanitize},
    render::{ShaderDefs, Slot},
};

pub(super) const MAX_LIGHTS: usize = 4;

/// The lights that a style sees.
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::surface::rig"]
pub enum Lighting {
    /// The scene's directional, point, spot and ambient lights, environment maps, irradiance
    /// volumes and lightmaps, with shadows, ambient occlusion, the atmosphere and the camera's
    /// exposure, about as bright as on a `StandardMaterial`.
    #[default]
    Scene,
    /// Lights of the material's own. It looks the same in any scene, and receives no shadow.
    Rig(LightRig),
}

/// Fixed lights that belong to a material. An intensity of 1 shows a colour at full brightness.
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_shaderworks::surface::rig"]
pub struct LightRig {
    /// The colour of the light that reaches every face.
    #[serde(with = "hex")]
    pub ambient_color: Color,
    /// Multiplies `ambient_color`.
    #[reflect(@0.0..=2.0_f32)]
    pub ambient_intensity: f32,
    /// Up to 4 lights.
    pub lights: Vec<RigLight>,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

impl Default for LightRig {
    /// The classic halftone's rig.
    fn default() -> Self {
        Self::new(1.0, [RigLight::default()])
    }
}

impl LightRig {
    /// These lights, and white ambient light.
    pub fn new(ambient_intensity: f32, lights: impl IntoIterator<Item = RigLight>) -> Self {
        Self {
            ambient_color: Color::WHITE,
            ambient_intensity,
            lights: lights.into_iter().collect(),
            _private: default(),
        }
    }
}

/// One light of a [`LightRig`].
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_shaderworks::surface::rig"]
pub struct RigLight {
    /// Its kind and place.
    pub source: LightSource,
    /// Its colour.
    #[serde(with = "hex")]
    pub color: Color,
    /// Multiplies `color`.
    #[reflect(@0.0..=4.0_f32)]
    pub intensity: f32,
    /// How a point light weakens with distance.
    pub falloff: Falloff,
    /// An entity that replaces the place in `source`, at no cost to the material as it moves. A
    /// point light sits on it; a directional light shines along its forward direction.
    #[serde(skip)]
    pub follow: Option<Entity>,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

impl Default for RigLight {
    fn default() -> Self {
        Self::directional(Vec3::new(1.0, 1.0, 0.0))
    }
}

impl RigLight {
    /// A white light that comes from this direction.
    pub fn directional(from: Vec3) -> Self {
        Self {
            source: LightSource::Directional(from),
            color: Color::WHITE,
            intensity: 1.0,
            falloff: default(),
            follow: None,
            _private: default(),
        }
    }

    /// A white light at this point.
    pub fn point(at: Vec3) -> Self {
        Self { source: LightSource::Point(at), ..default() }
    }
}

/// The kind and place of a [`RigLight`], in world space.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::surface::rig"]
pub enum LightSource {
    /// Parallel light that comes from this direction. A zero direction gives no light.
    Directional(Vec3),
    /// Light that spreads from this point.
    Point(Vec3),
}

/// How a point [`RigLight`] weakens at a distance `d`, in world units.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::surface::rig"]
pub enum Falloff {
    /// It does not.
    #[default]
    None,
    /// By `1 − d × decay`, down to nothing.
    Linear {
        /// The share lost in each unit.
        #[reflect(@0.0..=0.5_f32)]
        decay: f32,
    },
    /// By `1 / (constant + linear × d + quadratic × d²)`.
    Quadratic {
        /// The divisor at the light itself.
        #[reflect(@0.0..=2.0_f32)]
        constant: f32,
        /// The divisor's term in `d`.
        #[reflect(@0.0..=0.5_f32)]
        linear: f32,
        /// The divisor's term in `d²`.
        #[reflect(@0.0..=0.2_f32)]
        quadratic: f32,
    },
}

/// Mirrors `Rig` in surface_bindings.wgsl.
#[derive(ShaderType, Clone, Default)]
pub struct RigUniform {
    ambient: Vec4,
    lights: [RigLightUniform; MAX_LIGHTS],
}

#[derive(ShaderType, Clone, Default)]
struct RigLightUniform {
    place: Vec3,
    followed: u32,
    color: Vec4,
    /// The constant, linear and quadratic terms.
    divisor: Vec3,
    decay: f32,
}

impl Lighting {
    fn lights(&self) -> &[RigLight] {
        match self {
            Self::Scene => &[],
            Self::Rig(rig) => &rig.lights[..rig.lights.len().min(MAX_LIGHTS)],
        }
    }

    pub(super) fn followed(&self) -> [Option<Entity>; MAX_LIGHTS] {
        core::array::from_fn(|index| self.lights().get(index)?.follow)
    }

    /// Files hold no entities, so each light keeps following what its predecessor did.
    pub(crate) fn keep_from(&mut self, current: &Self) {
        if let Self::Rig(rig) = self {
            for (light, follow) in rig.lights.iter_mut().zip(current.followed()) {
                light.follow = light.follow.or(follow);
            }
        }
    }

    pub(super) fn problem(&self) -> Option<String> {
        let Self::Rig(rig) = self else { return None };
        sanitize::too_many("LightRig::lights", rig.lights.len(), MAX_LIGHTS)
    }

    pub(super) fn defs(&self, defs: ShaderDefs) -> ShaderDefs {
        let points = self
            .lights()
            .iter()
            .rev()
            .fold(0, |bits, light| bits << 1 | u32::from(matches!(light.source, LightSource::Point(_))));
        defs.flag("SCENE_LIGHTS", *self == Self::Scene)
            .flag("RIG_FOLLOWS", self.followed().iter().any(Option::is_some))
            .number("RIG_LIGHTS", self.lights().len() as u32)
            .number("RIG_POINT_BITS", points)
    }

    pub(super) fn uniform(&self, followed: &[Option<Slot>]) -> RigUniform {
        let Self::Rig(rig) = self else { return default() };
        let mut uniform = RigUniform {
            ambient: sanitize::linear(rig.ambient_color) * sanitize::gain(rig.ambient_intensity),
            ..default()
        };
        for ((packed, light), slot) in uniform.lights.iter_mut().zip(&rig.lights).zip(followed) {
            let (place, shines) = match light.source {
                LightSource::Directional(from) => {
                    (from.normalize_or_zero(), from.try_normalize().is_some() || slot.is_some())
                }
                LightSource::Point(at) => (at.map(sanitize::finite), true),
            };
            let (divisor, decay) = match light.falloff {
                Falloff::None => (Vec3::X, 0.0),
                Falloff::Linear { decay } => (Vec3::X, decay),
                Falloff::Quadratic { constant, linear, quadratic } => {
                    (Vec3::new(constant, linear, quadratic), 0.0)
                }
            };
            *packed = RigLightUniform {
                place,
                followed: slot.as_ref().map_or(0, Slot::address),
                color: sanitize::linear(light.color) * sanitize::gain(light.intensity) * f32::from(shines),
                divisor: divisor.map(sanitize::gain),
                decay: sanitize::gain(decay),
            };
        }
        uniform
    }
}
