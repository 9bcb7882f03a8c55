//! The first bind group of our own passes: the view, one picture, and the tonemapping table.

use bevy::{
    core_pipeline::tonemapping::{
        Tonemapping, TonemappingLuts, get_lut_bind_group_layout_entries, get_lut_bindings,
    },
    ecs::system::SystemParam,
    prelude::*,
    render::{
        render_asset::RenderAssets,
        render_resource::{binding_types::uniform_buffer, *},
        renderer::RenderDevice,
        texture::{FallbackImage, GpuImage},
        view::{ViewUniform, ViewUniforms},
    },
    shader::ShaderDefVal,
};

use crate::version::{NO_TONE_CURVE, number_def};

pub(crate) const UNFILTERED: TextureSampleType = TextureSampleType::Float { filterable: false };

pub(crate) fn view_layout(picture: BindGroupLayoutEntryBuilder) -> BindGroupLayoutDescriptor {
    let [lut, lut_sampler] = get_lut_bind_group_layout_entries();
    let entries = (
        uniform_buffer::<ViewUniform>(true).visibility(ShaderStages::VERTEX_FRAGMENT),
        picture,
        lut,
        lut_sampler,
    );
    BindGroupLayoutDescriptor::new(
        "shaderworks_view",
        &BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries),
    )
}

#[derive(SystemParam)]
pub(crate) struct ViewBinder<'w> {
    device: Res<'w, RenderDevice>,
    cache: Res<'w, PipelineCache>,
    uniforms: Res<'w, ViewUniforms>,
    images: Res<'w, RenderAssets<GpuImage>>,
    luts: Res<'w, TonemappingLuts>,
    fallback: Res<'w, FallbackImage>,
}

impl ViewBinder<'_> {
    pub(crate) fn bind(
        &self,
        layout: &BindGroupLayoutDescriptor,
        picture: Option<&TextureView>,
        tonemapping: Option<&Tonemapping>,
    ) -> Option<BindGroup> {
        let method = tonemapping.unwrap_or(&Tonemapping::None);
        let (lut, lut_sampler) = get_lut_bindings(&self.images, &self.luts, method, &self.fallback);
        let picture = picture.unwrap_or(&self.fallback.d2.texture_view);
        Some(self.device.create_bind_group(
            "shaderworks_view",
            &self.cache.get_bind_group_layout(layout),
            &BindGroupEntries::sequential((self.uniforms.uniforms.binding()?, picture, lut, lut_sampler)),
        ))
    }
}

/// A camera without HDR has no tonemapping pass, and leaves that to each shader.
pub(crate) fn tonemapping_defs(method: Tonemapping) -> Vec<ShaderDefVal> {
    let name = match method {
        _ if method == NO_TONE_CURVE.0 => NO_TONE_CURVE.1,
        Tonemapping::Reinhard => "REINHARD",
        Tonemapping::ReinhardLuminance => "REINHARD_LUMINANCE",
        Tonemapping::AcesFitted => "ACES_FITTED",
        Tonemapping::AgX => "AGX",
        Tonemapping::SomewhatBoringDisplayTransform => "SOMEWHAT_BORING_DISPLAY_TRANSFORM",
        Tonemapping::TonyMcMapface => "TONY_MC_MAPFACE",
        Tonemapping::BlenderFilmic => "BLENDER_FILMIC",
        Tonemapping::KhronosPbrNeutral => "PBR_NEUTRAL",
        _ => return Vec::new(),
    };
    vec![
        "TONEMAP_IN_SHADER".into(),
        format!("TONEMAP_METHOD_{name}").into(),
        number_def("TONEMAPPING_LUT_TEXTURE_BINDING_INDEX", 2),
        number_def("TONEMAPPING_LUT_SAMPLER_BINDING_INDEX", 3),
    ]
}

/// Describes a texture as large as a camera's target, for one frame's use.
pub(crate) fn scratch_texture(
    label: &'static str,
    size: Extent3d,
    format: TextureFormat,
    usage: TextureUsages,
) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: Some(label),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}
