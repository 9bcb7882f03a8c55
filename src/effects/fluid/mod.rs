//! Shows the dye of a fluid.

mod material;
mod presets;
mod supply;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    authoring::FlatEffectPlugin,
    base::{AppExt, Runtime, check_plugin, hex, needs_plugin},
    input::fluid::{FlowPlugin, Fluid},
    settings::Ramp,
    version::embed_shaders,
};

/// Adds [`Fluid`], [`FluidMaterial`] and [`FluidBackground`].
pub struct FluidPlugin;

impl Plugin for FluidPlugin {
    fn build(&self, app: &mut App) {
        app.add_once(FlowPlugin).add_plugins(FlatEffectPlugin::<FluidMaterial, FluidBackground>::default());
        if app.draws() {
            embed_shaders!(app, "dye.wgsl");
            app.add_plugins(supply::plugin);
        }
    }
}

/// Fills the view of this 2D or 3D camera with fluid, behind everything that it draws.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// # fn spawn(mut commands: Commands) {
/// commands.spawn((Camera3d::default(), FluidBackground(FluidMaterial::ink())));
/// # }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, Deref, DerefMut)]
#[reflect(Component, Default, Clone)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::dye"]
pub struct FluidBackground(pub FluidMaterial);

needs_plugin!(FluidBackground, "FluidPlugin");

/// Shows the dye of the [`Fluid`] on its entity, which is given one if it has none.
///
/// It works as a `MeshMaterial3d`, as a `MeshMaterial2d` with the feature `2d`, as a
/// `MaterialNode` with the feature `ui`, and in a [`FluidBackground`]. It is unlit.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<FluidMaterial>>) {
///     let flames = FluidMaterial { background: Color::NONE, ..FluidMaterial::fire() };
///     commands.spawn((Mesh3d(meshes.add(Rectangle::new(2.0, 1.5))), MeshMaterial3d(materials.add(flames))));
/// }
/// ```
///
/// Entities that share a material all show the fluid of one of them. Give each its own to stir them apart.
#[derive(Asset, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_shaderworks::dye"]
pub struct FluidMaterial {
    /// What the dye does to light.
    pub medium: DyeMedium,
    /// Where there is no dye. It may be see-through, except in a [`FluidBackground`].
    #[serde(with = "hex")]
    pub background: Color,
    /// Replaces the dye's own colours, from none of it at 0 to the thickest at 1.
    pub ramp: Option<Ramp>,
    /// Multiplies the amount of dye.
    #[reflect(@0.0..=4.0_f32)]
    pub density: f32,
    /// How much its folds are shaded, as if lit from above.
    #[reflect(@0.0..=2.0_f32)]
    pub relief: f32,
    /// The strength of a halo around it, which needs no bloom.
    #[reflect(@0.0..=2.0_f32)]
    pub glow: f32,
    /// Multiplies the light that it gives off. Above 1 it blooms on an HDR camera.
    #[reflect(@0.0..=8.0_f32)]
    pub emissive_strength: f32,
    /// Whether the camera's tonemapping and colour grading apply, which dull bright colours and turn
    /// white to grey. An HDR camera applies them regardless: raise `emissive_strength` there.
    pub tonemapped: bool,
    /// What an entity with no `Fluid` of its own is given. Edits here are passed on to it.
    pub fluid: Fluid,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub dye_image: Runtime<Option<Handle<Image>>>,
}

/// What the dye of a [`FluidMaterial`] does to light.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::dye"]
pub enum DyeMedium {
    /// Gives it off, so colours add up to white.
    #[default]
    Light,
    /// Absorbs it, so colours add up to black.
    Ink,
    /// Scatters it, and casts shadows on itself.
    Smoke,
}
