//! The one material behind every lit style.

use bevy::{
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::{
        render_resource::{encase::internal::WriteInto, *},
        renderer::RenderDevice,
    },
    shader::ShaderRef,
};
use serde::{Deserialize, Serialize};

use super::{
    Style, StyleValues, Surface,
    inputs::SurfaceUniform,
    paint::{Paint, PaintUniform},
    rig::{MAX_LIGHTS, RigUniform},
};
use crate::{
    base::{Private, shader},
    draw::{Drawable, PipelineKey, ShaderDefs},
    preset::Preset,
    table::{MaterialTable, Slot},
};

/// A [`Surface`] drawn in a [`Style`]. Use it by the names
/// [`HalftoneMaterial`](crate::HalftoneMaterial) and
/// [`BlinnPhongMaterial`](crate::BlinnPhongMaterial).
#[derive(Asset, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields, bound = "")]
pub struct LitMaterial<S: Style> {
    /// Colours, textures and alpha.
    pub surface: Surface,
    /// Lights and shading.
    pub style: S,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private<Prepared>,
}

#[derive(Clone, Default)]
pub struct Prepared {
    /// Where each rig light that follows an entity finds it.
    pub(super) followed: [Option<Slot>; MAX_LIGHTS],
    /// Whether it is the variant that a [`Fade`](super::Fade) draws.
    pub(super) fades: bool,
    /// Its colour, if it stands in for a painted material.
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
        Self { surface: surface.into(), style, _private: default() }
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
        self.style.keep_from(&current.style);
        self._private = current._private;
    }
}

#[derive(AsBindGroup)]
pub struct LitBindings<U: ShaderType + WriteInto> {
    #[uniform(0)]
    style: U,
    #[texture(1, sample_type = "float", filterable = false)]
    table: Handle<Image>,
    #[uniform(2)]
    surface: SurfaceUniform,
    #[uniform(2)]
    rig: RigUniform,
    #[uniform(2)]
    values_address: u32,
    #[uniform(2)]
    paint: PaintUniform,
    #[texture(3)]
    #[sampler(4)]
    base_color: Option<Handle<Image>>,
    #[texture(5)]
    #[sampler(6)]
    emissive: Option<Handle<Image>>,
    #[texture(7)]
    #[sampler(8)]
    normal: Option<Handle<Image>>,
    #[texture(9)]
    #[sampler(10)]
    style_texture: Option<Handle<Image>>,
    #[texture(11)]
    #[sampler(12)]
    metallic_roughness: Option<Handle<Image>>,
    #[texture(13)]
    #[sampler(14)]
    occlusion: Option<Handle<Image>>,
}

impl<S: Style> Drawable for LitMaterial<S> {
    type Bindings = LitBindings<S::Uniform>;

    fn bindings(&self) -> Self::Bindings {
        let paint = self._private.0.paint.as_deref();
        LitBindings {
            style: self.style.uniform(),
            table: MaterialTable::IMAGE,
            surface: self.surface.uniform(),
            rig: self.style.lighting().uniform(&self._private.0.followed),
            values_address: 0,
            paint: paint.map(|paint| paint.uniform.clone()).unwrap_or_default(),
            base_color: paint.map_or(&self.surface.base_color_texture, |paint| &paint.flow).clone(),
            emissive: self.surface.emissive_texture.clone(),
            normal: self.surface.normal_map_texture.clone(),
            style_texture: self.style.texture(),
            metallic_roughness: self.surface.metallic_roughness_texture.clone(),
            occlusion: self.surface.occlusion_texture.clone(),
        }
    }

    fn key(&self) -> PipelineKey {
        let defs = self.style.lighting().defs(self.style.defs(ShaderDefs::default()));
        let defs = self._private.0.paint.iter().fold(defs, |defs, paint| paint.defs(defs));
        self.surface.key(defs.flag("FADES", self._private.0.fades), self.style.metal_and_roughness())
    }

    fn warning(&self) -> Option<String> {
        self.style.problem().or_else(|| self.style.lighting().problem())
    }
}

/// Not by `bind_drawable!`, because the address of the style's values is a resource.
impl<S: Style> AsBindGroup for LitMaterial<S> {
    type Data = PipelineKey;
    type Param = (SRes<StyleValues<S>>, <LitBindings<S::Uniform> as AsBindGroup>::Param);

    fn label() -> &'static str {
        Self::short_type_path()
    }

    fn bind_group_data(&self) -> PipelineKey {
        self.key()
    }

    fn unprepared_bind_group(
        &self,
        layout: &BindGroupLayout,
        device: &RenderDevice,
        (values, param): &mut SystemParamItem<'_, '_, Self::Param>,
        force_no_bindless: bool,
    ) -> Result<UnpreparedBindGroup, AsBindGroupError> {
        let bindings = LitBindings { values_address: values.address_for(&self.style), ..self.bindings() };
        bindings.unprepared_bind_group(layout, device, param, force_no_bindless)
    }

    fn bind_group_layout_entries(
        device: &RenderDevice,
        force_no_bindless: bool,
    ) -> Vec<BindGroupLayoutEntry> {
        LitBindings::<S::Uniform>::bind_group_layout_entries(device, force_no_bindless)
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
        shader("surface/prepass.wgsl")
    }

    fn alpha_mode(&self) -> AlphaMode {
        self.surface.alpha_mode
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
pub(super) trait HoldsLit<S: Style>: Material {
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
