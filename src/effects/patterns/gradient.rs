//! A colour ramp laid along a simple field.

use bevy::{prelude::*, render::render_resource::ShaderType, shader::ShaderRef};
use serde::{Deserialize, Serialize};

use crate::{
    authoring::{FlatEffect, RampUniform, ShaderDefs, flat_material},
    base::{Private, rgb, sanitize, shader},
    settings::{Blending, Ramp},
};

/// A [`Ramp`] read at the value of a field of x and y, which run from −1 to 1 about the centre,
/// y up. See [`PatternsPlugin`](super::PatternsPlugin) for where it can be used.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// let glow = GradientMaterial {
///     ramp: Ramp::fade_in(Color::srgb(0.2, 0.8, 1.0)),
///     ..GradientMaterial::new(GradientField::Distance, GradientForm::OneMinusSquare)
/// };
/// ```
#[derive(Asset, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_shaderworks::patterns::gradient"]
pub struct GradientMaterial {
    /// The value `v` at each point.
    pub field: GradientField,
    /// What is made of `v`. Only the result is clamped to 0..1.
    pub form: GradientForm,
    /// Multiplies x and y.
    #[reflect(@0.1..=12.0_f32)]
    pub scale: Vec2,
    /// The colour for each result.
    pub ramp: Ramp,
    /// Blended or added.
    pub blending: Blending,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

/// The value `v` of a [`GradientMaterial`].
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::patterns::gradient"]
pub enum GradientField {
    /// x
    #[default]
    X,
    /// y
    Y,
    /// x + y
    Sum,
    /// x × y
    Product,
    /// The distance to the centre.
    Distance,
}

/// What a [`GradientMaterial`] makes of its value `v`.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::patterns::gradient"]
pub enum GradientForm {
    /// v
    #[default]
    Plain,
    /// 2v
    Double,
    /// v²
    Square,
    /// 1 − v²
    OneMinusSquare,
}

impl Default for GradientMaterial {
    fn default() -> Self {
        Self::new(default(), default())
    }
}

impl GradientMaterial {
    /// The classic yellow, whose alpha is this field in this form.
    pub fn new(field: GradientField, form: GradientForm) -> Self {
        Self {
            field,
            form,
            scale: Vec2::ONE,
            ramp: Ramp::fade_in(rgb(0xffff00)),
            blending: default(),
            _private: default(),
        }
    }

    /// The classic thin four-pointed star.
    pub fn star() -> Self {
        Self { scale: Vec2::splat(10.0), ..Self::new(GradientField::Product, GradientForm::OneMinusSquare) }
    }

    /// A soft pool of warm light.
    pub fn glow() -> Self {
        let ramp = Ramp::new([
            (0.0, rgb(0xfff3c8)),
            (0.3, rgb(0xff9a2e).with_alpha(0.45)),
            (0.6, rgb(0xe0401a).with_alpha(0.1)),
            (1.0, rgb(0x801020).with_alpha(0.0)),
        ]);
        Self { ramp, blending: Blending::Additive, ..Self::new(GradientField::Distance, GradientForm::Plain) }
    }
}

/// Mirrors `Gradient` in gradient.wgsl.
#[derive(ShaderType)]
pub struct GradientUniform {
    ramp: RampUniform,
    scale: Vec2,
}

impl FlatEffect for GradientMaterial {
    type Uniform = GradientUniform;
    const PRESET_KIND: &str = "gradient";
    const BINDLESS: bool = true;

    fn shader() -> ShaderRef {
        shader("effects/patterns/gradient.wgsl")
    }

    fn uniform(&self) -> GradientUniform {
        GradientUniform { ramp: self.ramp.uniform(), scale: self.scale.map(sanitize::finite) }
    }

    fn defs(&self, defs: ShaderDefs) -> ShaderDefs {
        defs.number("RAMP_STOPS", self.ramp.stop_count())
            .flag("FIELD_Y", self.field == GradientField::Y)
            .flag("FIELD_SUM", self.field == GradientField::Sum)
            .flag("FIELD_PRODUCT", self.field == GradientField::Product)
            .flag("FIELD_DISTANCE", self.field == GradientField::Distance)
            .flag("FORM_DOUBLE", self.form == GradientForm::Double)
            .flag("FORM_SQUARE", self.form == GradientForm::Square)
            .flag("FORM_ONE_MINUS_SQUARE", self.form == GradientForm::OneMinusSquare)
    }

    fn problem(&self) -> Option<String> {
        self.ramp.problem()
    }

    fn blending(&self) -> Option<Blending> {
        Some(self.blending)
    }

    fn named_presets() -> Vec<(&'static str, Self)> {
        vec![("classic", default()), ("star", Self::star()), ("glow", Self::glow())]
    }
}

flat_material!(GradientMaterial);
