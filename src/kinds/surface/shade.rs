//! An artist's say over where shade falls, and what colour it is.

use bevy::{ecs::entity::EntityMapper, prelude::*, render::render_resource::ShaderType};
use serde::{Deserialize, Serialize};

use crate::{
    base::{Private, check_plugin, hex, map_entities_within, needs_plugin, sanitize},
    render::{ShaderDefs, Slot},
    settings::Preset,
};

/// Says how the lit meshes on and beneath this entity are shaded, as MToon does for a VRM character.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn direct(mut commands: Commands, hair: Entity, face: Entity, head_joint: Entity) {
///     commands.entity(hair).insert(Shade::new(Color::srgb(0.5, 0.4, 0.8)));
///     commands.entity(face).insert(Shade { color: Some(Color::srgb(1.0, 0.7, 0.7)), ..Shade::face(head_joint) });
/// }
/// ```
///
/// # Usage notes
///
/// - The nearest `Shade` or [`MaterialShades`] above a mesh wins. A material of ours has its own in
///   [`Surface::shade`](super::Surface::shade).
/// - `color` and `texture` need a [`Halftone`](crate::Halftone) with a [`Toning`](crate::Toning), as its named looks
///   have. The rest works in every style that lights each pixel.
/// - Both textures use the UVs of the base colour's.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::surface::shade"]
pub struct Shade {
    /// Multiplies the surface in shade, in place of the style's shade colour.
    #[serde(with = "hex::optional")]
    pub color: Option<Color>,
    /// What the surface shows in shade, in place of its base colour.
    #[serde(skip)]
    pub texture: Option<Handle<Image>>,
    /// From -1 to 1: moves the shade's edge. Above 0, more is lit.
    #[reflect(@-1.0..=1.0_f32)]
    pub shift: f32,
    /// Its red, loaded as linear, is added to `shift`: black is -1, which is always shade, and white is 1.
    #[serde(skip)]
    pub shift_map: Option<Handle<Image>>,
    /// Lights the surface as one smooth, upright form round this entity, which casts no shadow on itself.
    #[entities]
    #[serde(skip)]
    pub form_center: Option<Entity>,
    /// From 0 to 1: how far that form takes the place of the mesh's own.
    #[reflect(@0.0..=1.0_f32)]
    pub form_share: f32,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

needs_plugin!(Shade, "HalftonePlugin` or `BlinnPhongPlugin");

impl Default for Shade {
    /// As the style has it.
    fn default() -> Self {
        Self {
            color: None,
            texture: None,
            shift: 0.0,
            shift_map: None,
            form_center: None,
            form_share: 1.0,
            _private: default(),
        }
    }
}

impl Shade {
    /// Shade of this colour.
    pub fn new(color: impl Into<Color>) -> Self {
        Self { color: Some(color.into()), ..default() }
    }

    /// A face that is lit as one smooth form round `head`: its joint, or a child of that in the middle of the skull.
    pub fn face(head: Entity) -> Self {
        Self { form_center: Some(head), shift: 0.15, ..default() }
    }

    pub(super) fn defs(&self, defs: ShaderDefs) -> ShaderDefs {
        defs.flag("SHADE_COLOR", self.color.is_some() || self.texture.is_some())
            .flag("SHADE_TEXTURE", self.texture.is_some())
            .flag("SHADE_SHIFT", self.shift != 0.0)
            .flag("SHIFT_MAP", self.shift_map.is_some())
            .flag("SMOOTH_FORM", self.form_center.is_some())
    }

    pub(super) fn uniform(&self, center: Option<&Slot>) -> ShadeUniform {
        ShadeUniform {
            color: sanitize::linear(self.color.unwrap_or(Color::WHITE)),
            shift: sanitize::within(sanitize::finite(self.shift), -1.0, 1.0),
            form_share: sanitize::fraction(self.form_share) * f32::from(center.is_some()),
            followed: center.map_or(0, Slot::address),
            padding: 0.0,
        }
    }
}

impl Preset for Shade {
    const KIND: &str = "shade";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![("usual", default()), ("skin", Self { shift: 0.15, ..Self::new(hex::rgb(0xf0b4b0)) })]
    }

    fn apply_preset(&mut self, look: Self) {
        *self = Self {
            texture: look.texture.or(self.texture.take()),
            shift_map: look.shift_map.or(self.shift_map.take()),
            form_center: look.form_center.or(self.form_center),
            ..look
        };
    }
}

/// Mirrors `ShadeSettings` in surface_bindings.wgsl.
#[derive(ShaderType, Clone)]
pub struct ShadeUniform {
    color: Vec4,
    shift: f32,
    form_share: f32,
    followed: u32,
    padding: f32,
}

/// A [`Shade`] for each of these materials, wherever a [`Restyle`](super::Restyle) draws them beneath this entity.
/// Others take the entity's own `Shade`, if it has one.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn direct(mut commands: Commands, hero: Entity, skin: Handle<StandardMaterial>) {
///     commands.entity(hero).insert(MaterialShades(vec![(skin, Shade::new(Color::srgb(1.0, 0.7, 0.7)))]));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
#[component(map_entities = map_form_centers, on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::surface::shade"]
pub struct MaterialShades(pub Vec<(Handle<StandardMaterial>, Shade)>);

needs_plugin!(MaterialShades, "HalftonePlugin` or `BlinnPhongPlugin");

fn map_form_centers<M: EntityMapper>(shades: &mut MaterialShades, mapper: &mut M) {
    map_entities_within(shades, mapper);
}
