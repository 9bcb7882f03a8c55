//! What a lit material binds.
//!
//! Where the device and the style allow, materials are bindless: all of a style's share one bind
//! group, so that meshes with different materials share a draw call.

use bevy::{
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    prelude::*,
    render::{
        render_resource::{self as gpu, *},
        renderer::RenderDevice,
    },
};

use super::{
    LitMaterial, Style, StyleValues,
    inputs::SurfaceUniform,
    lighting::{MAX_LIGHTS, RigUniform},
    lodging::Lodging,
    paint::PaintUniform,
    shade::ShadeUniform,
};
use crate::render::{
    Drawable, MaterialTable, PipelineKey, ShaderDefs, bindless::WithSettings, material::fits,
};

/// Mirrors `Lit` in surface_bindings.wgsl.
#[derive(ShaderType, Clone)]
struct LitUniform {
    surface: SurfaceUniform,
    rig: RigUniform,
    shade: ShadeUniform,
    values_address: u32,
    roughness_channels: u32,
    paint: PaintUniform,
}

#[derive(AsBindGroup)]
#[data(2, LitUniform, binding_array(11))]
#[bindless(index_table(range(0..13)))]
pub struct LitBindings {
    uniform: LitUniform,
    #[texture(1, sample_type = "float", filterable = false)]
    table: Handle<Image>,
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
}

impl From<&LitBindings> for LitUniform {
    fn from(bindings: &LitBindings) -> Self {
        bindings.uniform.clone()
    }
}

type Bindings<S> = WithSettings<<S as Style>::Uniform, LitBindings>;

impl<S: Style> Drawable for LitMaterial<S> {
    type Bindings = Bindings<S>;

    fn bindings(&self) -> Bindings<S> {
        let paint = self.variation.paint.as_deref();
        let [metallic_roughness, emissive, normal, style_texture] = Lodging::of(self).bound;
        let shared = LitBindings {
            uniform: LitUniform {
                surface: self.surface.uniform(),
                rig: self.style.lighting().uniform(&*self.followed),
                shade: self.surface.shade.uniform(self.followed[MAX_LIGHTS].as_ref()),
                values_address: 0,
                roughness_channels: 0,
                paint: paint.map(|paint| paint.uniform.clone()).unwrap_or_default(),
            },
            table: MaterialTable::IMAGE,
            base_color: paint.map_or(&self.surface.base_color_texture, |paint| &paint.texture).clone(),
            emissive,
            normal,
            style_texture,
            metallic_roughness,
        };
        WithSettings(self.style.uniform(), shared)
    }

    fn key(&self) -> PipelineKey {
        let defs = self.style.lighting().defs(self.style.defs(ShaderDefs::default()));
        let defs = self.variation.paint.iter().fold(defs, |defs, paint| paint.defs(defs));
        let defs = Lodging::of(self).defs(defs).flag("SPOT_INK", self.variation.is_spot_ink);
        let defs = self.variation.overlay.iter().fold(defs, |defs, needs| needs.mesh_defs(defs));
        self.surface.key(defs, self.style.metal_and_roughness())
    }

    fn uniform_size() -> u64 {
        S::Uniform::min_size().get()
    }

    fn warning(&self) -> Option<String> {
        self.style
            .problem()
            .or_else(|| self.style.lighting().problem())
            .or_else(|| Lodging::of(self).problem())
    }
}

impl<S: Style> AsBindGroup for LitMaterial<S> {
    type Data = PipelineKey;
    type Param = (SRes<StyleValues<S>>, <LitBindings as AsBindGroup>::Param);

    fn label() -> &'static str {
        Self::short_type_path()
    }

    fn bind_group_data(&self) -> PipelineKey {
        self.key()
    }

    fn bindless_slot_count() -> Option<BindlessSlabResourceLimit> {
        LitBindings::bindless_slot_count().filter(|_| S::BINDLESS)
    }

    fn bindless_supported(device: &RenderDevice) -> bool {
        S::BINDLESS && Bindings::<S>::bindless_supported(device)
    }

    fn bindless_descriptor() -> Option<BindlessDescriptor> {
        Bindings::<S>::bindless_descriptor().filter(|_| S::BINDLESS)
    }

    crate::__bind_through!(|material, device, param, plain| {
        fits::<Self>(device)?;
        let (values, param) = param;
        let WithSettings(style, mut bindings) = material.bindings();
        bindings.uniform.values_address = values.address_for(&material.style);
        let (images, ..) = &*param;
        if let Some(map) = bindings.metallic_roughness.as_ref().and_then(|map| images.get(map)) {
            bindings.uniform.roughness_channels = map.texture_descriptor.format.components().into();
        }
        (&WithSettings(style, bindings), param, plain || !S::BINDLESS)
    });

    fn bind_group_layout_entries(device: &RenderDevice, plain: bool) -> Vec<BindGroupLayoutEntry> {
        Bindings::<S>::bind_group_layout_entries(device, plain || !S::BINDLESS)
    }
}
