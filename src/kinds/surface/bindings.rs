//! What a lit material binds.
//!
//! Where the device and the style allow, materials are bindless: all of a style's share one bind
//! group, so that meshes with different materials share a draw call.

use bevy::{
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    prelude::*,
    render::{
        render_resource::{
            self as gpu,
            binding_types::{storage_buffer_read_only_sized, uniform_buffer},
            encase::UniformBuffer,
            *,
        },
        renderer::RenderDevice,
        settings::WgpuFeatures,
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
use crate::render::{Drawable, MaterialTable, PipelineKey, ShaderDefs, material::fits};

/// The style's uniform. Bevy's derive cannot make a generic one bindless, so it is added by hand.
const STYLE: u32 = 0;
const STYLE_ARRAY: u32 = 10;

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

impl<S: Style> Drawable for LitMaterial<S> {
    type Bindings = LitBindings;

    fn bindings(&self) -> LitBindings {
        let paint = self.variation.paint.as_deref();
        let [metallic_roughness, emissive, normal, style_texture] = Lodging::of(self).bound;
        LitBindings {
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
        }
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
        // The table joins an array of filterable textures.
        S::BINDLESS
            && LitBindings::bindless_supported(device)
            && device.features().contains(WgpuFeatures::FLOAT32_FILTERABLE)
    }

    fn bindless_descriptor() -> Option<BindlessDescriptor> {
        let mut descriptor = LitBindings::bindless_descriptor().filter(|_| S::BINDLESS)?;
        descriptor.resources.to_mut()[STYLE as usize] = BindlessResourceType::DataBuffer;
        let style = BindlessBufferDescriptor {
            binding_number: BindingNumber(STYLE_ARRAY),
            bindless_index: BindlessIndex(STYLE),
            size: Some(S::Uniform::min_size().get() as usize),
        };
        descriptor.buffers.to_mut().insert(0, style);
        Some(descriptor)
    }

    crate::__bind_through!(|material, device, param, force_no_bindless| {
        fits::<Self>(device)?;
        let (values, param) = param;
        let mut bindings = material.bindings();
        bindings.uniform.values_address = values.address_for(&material.style);
        let (images, ..) = &*param;
        if let Some(map) = bindings.metallic_roughness.as_ref().and_then(|map| images.get(map)) {
            bindings.uniform.roughness_channels = map.texture_descriptor.format.components().into();
        }
        let mut style = UniformBuffer::new(Vec::new());
        style.write(&material.style.uniform()).expect("a Vec grows to fit");
        let plain = force_no_bindless || !Self::bindless_supported(device);
        (&{ bindings }, param, plain, Some((STYLE, style.into_inner())))
    });

    fn bind_group_layout_entries(
        device: &RenderDevice,
        force_no_bindless: bool,
    ) -> Vec<BindGroupLayoutEntry> {
        let plain = force_no_bindless || !Self::bindless_supported(device);
        let stages = ShaderStages::VERTEX_FRAGMENT;
        let mut entries = LitBindings::bind_group_layout_entries(device, plain);
        entries.push(match plain {
            true => uniform_buffer::<S::Uniform>(false).build(STYLE, stages),
            false => {
                storage_buffer_read_only_sized(false, Some(S::Uniform::min_size())).build(STYLE_ARRAY, stages)
            }
        });
        entries
    }
}
