//! Lines of their own for one hierarchy.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    base::{Private, check_plugin, hex, needs_plugin},
    settings::Preset,
};

/// Changes how a camera's [`InkLines`](super::InkLines) draw this entity and its descendants, whatever their
/// opaque or masked materials. What is `None` stays as the camera has it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn choose(mut commands: Commands, cloud: Entity, face: Entity, boss: Entity) {
///     commands.entity(cloud).insert(Pen::none());
///     commands.entity(face).insert(Pen::silhouette());
///     commands.entity(boss).insert(Pen::new(Color::srgb(0.6, 0.0, 0.1), 4.0));
/// }
/// ```
///
/// # Usage notes
///
/// - The nearest `Pen` above a mesh wins. Where one thing hides another, the line is the nearer one's.
/// - Its meshes are drawn a second time, without shading. 126 different pens can be in view at once.
/// - For an outline that needs no `InkLines`, use [`Outlined`](crate::Outlined).
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::ink_lines"]
pub struct Pen {
    /// The colour of all of its lines. Its alpha is their opacity.
    #[serde(with = "hex::optional")]
    pub color: Option<Color>,
    /// The width of its silhouettes, in logical pixels.
    #[reflect(@0.0..=8.0_f32)]
    pub width: Option<f32>,
    /// The same for its creases, and for its borders if the camera draws those.
    #[reflect(@0.0..=8.0_f32)]
    pub crease_width: Option<f32>,
    /// How sharply it must fold to be inked.
    #[reflect(@10.0..=120.0_f32)]
    pub crease_angle_degrees: Option<f32>,
    /// From 0 to 1: how far a line takes a dark shade of the surface that it draws.
    #[reflect(@0.0..=1.0_f32)]
    pub tint: Option<f32>,
    /// Its lines have their full width up to this distance, in world units, and thin to a third of it
    /// beyond. At 0 they never thin.
    #[reflect(@0.0..=50.0_f32)]
    pub full_width_distance: Option<f32>,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

needs_plugin!(Pen, "InkLinesPlugin");

impl Pen {
    /// Lines of one colour, with creases half as wide as silhouettes.
    pub fn new(color: impl Into<Color>, width: f32) -> Self {
        Self { color: Some(color.into()), width: Some(width), crease_width: Some(0.5 * width), ..default() }
    }

    /// No lines at all.
    pub fn none() -> Self {
        Self { width: Some(0.0), ..Self::silhouette() }
    }

    /// No creases and no borders.
    pub fn silhouette() -> Self {
        Self { crease_width: Some(0.0), ..default() }
    }

    /// Lines in a dark shade of each surface's own colour.
    pub fn tinted() -> Self {
        Self { tint: Some(1.0), ..default() }
    }
}

impl Preset for Pen {
    const KIND: &str = "pen";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![
            ("usual", default()),
            ("none", Self::none()),
            ("silhouette", Self::silhouette()),
            ("tinted", Self::tinted()),
        ]
    }
}
