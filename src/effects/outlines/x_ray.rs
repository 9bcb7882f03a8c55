//! The hidden parts of an entity, through walls.

use bevy::{prelude::*, render::render_resource::CompareFunction};
use serde::{Deserialize, Serialize};

use super::pass::{Highlight, Look, Masked};
use crate::{
    base::{Private, check_plugin, hex, needs_plugin, rgb, sanitize},
    render::{plan::Plan, redraw::Layer},
    settings::Preset,
};

/// Shows the parts of this entity and its descendants that something opaque hides, whatever their materials.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn reveal(mut commands: Commands, hero: Entity, foe: Entity) {
///     commands.entity(hero).insert(XRay::new(Color::srgb(0.2, 0.7, 1.0)));
///     commands.entity(foe).insert(XRay::hatched(Color::srgb(1.0, 0.2, 0.1)));
/// }
/// ```
///
/// Nothing beneath an `XRay` counts as a wall, so an arm never shows a body through itself. It covers the
/// same meshes as [`Outlined`](super::Outlined) does.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::outlines"]
pub struct XRay {
    /// Its alpha is the opacity.
    #[serde(with = "hex")]
    pub color: Color,
    /// What fills it.
    pub form: XRayForm,
    /// From one dot or stroke to the next, in logical pixels.
    #[reflect(@3.0..=32.0_f32)]
    pub spacing: f32,
    /// The width of the solid edge round dots or hatching, in logical pixels, up to 8.
    #[reflect(@0.0..=8.0_f32)]
    pub edge_width: f32,
    /// What is less than this far in front of it is no wall, in world units: the grass at its feet.
    #[reflect(@0.0..=2.0_f32)]
    pub clearance: f32,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

needs_plugin!(XRay, "OutlinesPlugin");

/// What fills an [`XRay`].
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::outlines"]
pub enum XRayForm {
    /// One even colour.
    #[default]
    Flat,
    /// A screen of dots.
    Dots,
    /// Slanting strokes.
    Hatching,
}

impl Default for XRay {
    fn default() -> Self {
        Self::new(rgb(0x38b8ff).with_alpha(0.8))
    }
}

impl XRay {
    /// One even colour.
    pub fn new(color: impl Into<Color>) -> Self {
        Self {
            color: color.into(),
            form: default(),
            spacing: 6.0,
            edge_width: 1.5,
            clearance: 0.15,
            _private: default(),
        }
    }

    /// Dots, within a fine edge.
    pub fn dotted(color: impl Into<Color>) -> Self {
        Self { form: XRayForm::Dots, ..Self::new(color) }
    }

    /// Slanting strokes, within a fine edge.
    pub fn hatched(color: impl Into<Color>) -> Self {
        Self { form: XRayForm::Hatching, ..Self::new(color) }
    }
}

impl Preset for XRay {
    const KIND: &str = "x_ray";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![
            ("flat", default()),
            ("dotted", Self::dotted(rgb(0x38b8ff))),
            ("hatched", Self::hatched(rgb(0xff3c28))),
        ]
    }
}

impl Highlight for XRay {
    const LAYER: Layer = Layer::XRayed;

    /// Read by draw_x_rays.wgsl.
    fn look(&self) -> Option<Look> {
        let color = sanitize::linear(self.color);
        let shape = Vec4::new(
            self.form as u8 as f32,
            sanitize::within(self.spacing, 2.0, 1.0e3),
            sanitize::within(self.edge_width, 0.0, 8.0),
            sanitize::length(self.clearance),
        );
        (color.w > 0.0).then_some(Look { color, shape })
    }

    fn draw(plan: &mut Plan, masked: &Masked) {
        masked.finish(
            plan,
            "effects/outlines/draw_x_rays.wgsl",
            &[&masked.depth, &masked.mask],
            CompareFunction::Less,
        );
    }
}
