//! Colours one hierarchy without touching its materials.

use bevy::prelude::*;

use crate::base::{Private, check_plugin, needs_plugin};

/// Tints or flashes this entity and its descendants, and nothing else that shares their
/// materials or images. Changing it every frame writes no material.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn poison(mut commands: Commands, goblin: Entity) {
///     commands.entity(goblin).insert(Tint::new(Color::srgb(0.5, 1.0, 0.4)));
/// }
/// ```
///
/// It shows on [anything that Bevy draws](crate::OverlaysPlugin). The nearest `Tint` above a thing wins. For a flash
/// that dies away by itself, use [`Flash`](crate::Flash). It borrows the `MeshTag` of a mesh with Bevy's material or
/// ours, and gives it back when removed.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, Clone)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::surface::tint"]
pub struct Tint {
    /// Multiplies the base colour. Its alpha is not used.
    pub color: Color,
    /// Covers the finished, lit colour, by its alpha.
    pub flash: Color,
    #[doc(hidden)]
    #[reflect(ignore)]
    pub _private: Private,
}

needs_plugin!(Tint, "OverlaysPlugin");

impl Default for Tint {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}

impl Tint {
    /// Multiplies the base colour by `color`.
    pub fn new(color: impl Into<Color>) -> Self {
        Self { color: color.into(), flash: Color::WHITE.with_alpha(0.0), _private: default() }
    }

    /// Covers the lit colour with `flash`, by its alpha.
    pub fn flash(flash: impl Into<Color>) -> Self {
        Self { flash: flash.into(), ..default() }
    }
}
