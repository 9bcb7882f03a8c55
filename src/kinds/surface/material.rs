//! The one material behind every lit style.

use bevy::{
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{RenderPipelineDescriptor, SpecializedMeshPipelineError},
    shader::ShaderRef,
};
use serde::{Deserialize, Serialize};

use super::{Style, Surface, lighting::MAX_LIGHTS, paint::Paint};
use crate::{
    base::{Runtime, keep_handles, shader},
    render::{Slot, overlay::Needs},
    settings::Preset,
};

/// A [`Surface`] drawn in a [`Style`]. Use it by the names
/// [`HalftoneMaterial`](crate::HalftoneMaterial) and
/// [`BlinnPhongMaterial`](crate::BlinnPhongMaterial).
#[derive(Asset, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields, bound = "")]
#[type_path = "bevy_shaderworks::surface::material"]
pub struct LitMaterial<S: Style> {
    /// Colours, textures and alpha.
    pub surface: Surface,
    /// Lights and shading.
    pub style: S,
    /// Where it finds the entity that each rig light follows, and then that of its shade's form.
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub followed: Runtime<[Option<Slot>; MAX_LIGHTS + 1]>,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub variation: Runtime<Variation>,
}

/// How a material that stands in for another differs from a game's own.
#[derive(Clone, Default)]
pub struct Variation {
    /// What it shows of a fade or a shine.
    pub(super) overlay: Option<Needs>,
    /// Whether it keeps its colour under a style that prints in inks.
    pub(super) is_spot_ink: bool,
    /// What gives it its colour.
    pub(super) paint: Option<Box<Paint>>,
}

impl<S: Style> Default for LitMaterial<S> {
    fn default() -> Self {
        Self::new(S::DEFAULT_COLOR, S::default())
    }
}

impl<S: Style> LitMaterial<S> {
    /// A material from a `Color`, a `&StandardMaterial` or a [`Surface`], and a style.
    pub fn new(surface: impl Into<Surface>, style: S) -> Self {
        Self { surface: surface.into(), style, followed: default(), variation: default() }
    }
}

impl<S: Style> Preset for LitMaterial<S> {
    const KIND: &str = S::MATERIAL_KIND;

    fn presets() -> Vec<(&'static str, Self)> {
        S::presets().into_iter().map(|(name, style)| (name, Self { style, ..default() })).collect()
    }

    fn apply_preset(&mut self, look: Self) {
        let current = core::mem::replace(self, look);
        self.surface.keep_textures_from(&current.surface);
        keep_handles(&mut self.style, &current.style);
        self.style.keep_from(&current.style);
        (self.followed, self.variation) = (current.followed, current.variation);
    }
}

impl<S: Style> Material for LitMaterial<S> {
    fn vertex_shader() -> ShaderRef {
        S::vertex_shader()
    }

    fn fragment_shader() -> ShaderRef {
        S::shader()
    }

    fn prepass_fragment_shader() -> ShaderRef {
        shader("kinds/surface/prepass.wgsl")
    }

    fn alpha_mode(&self) -> AlphaMode {
        self.variation.overlay.iter().fold(self.surface.alpha_mode, |own, needs| needs.alpha_mode(own))
    }

    fn depth_bias(&self) -> f32 {
        crate::base::sanitize::finite(self.surface.depth_bias)
    }

    fn reads_view_transmission_texture(&self) -> bool {
        self.surface.refracts()
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        key.bind_group_data.apply_3d(descriptor, key.mesh_key, S::vertex_shader());
        Ok(())
    }
}

/// A material with a [`LitMaterial`] in it.
pub(crate) trait HoldsLit<S: Style>: Material {
    fn lit(&self) -> &LitMaterial<S>;
    fn lit_mut(&mut self) -> &mut LitMaterial<S>;
}

impl<S: Style> HoldsLit<S> for LitMaterial<S> {
    fn lit(&self) -> &Self {
        self
    }

    fn lit_mut(&mut self) -> &mut Self {
        self
    }
}
