//! Reading a camera's depth buffer, which needs no prepass.

use bevy::{
    camera::Camera3d,
    render::{
        render_resource::{binding_types::*, *},
        renderer::{RenderAdapterInfo, RenderDevice},
        settings::Backends,
    },
};

use super::view_bindings::UNFILTERED;

/// False on WebGL2, and under its limits.
pub(crate) fn reads_multisampled(device: &RenderDevice, adapter: &RenderAdapterInfo) -> bool {
    Backends::from(adapter.backend) != Backends::GL
        && device.limits().max_storage_buffers_per_shader_stage > 0
}

/// For the renderer's copy of a camera, which the next frame replaces.
pub(crate) fn make_readable(camera: &mut Camera3d) {
    camera.depth_texture_usages.0 |= TextureUsages::TEXTURE_BINDING.bits();
}

/// WebGL2 can read depth only as a plain float texture.
pub(crate) fn binding(is_multisampled: bool) -> BindGroupLayoutEntryBuilder {
    if is_multisampled { texture_depth_2d_multisampled() } else { texture_2d(UNFILTERED) }
}

/// WebGL2 reads zeros from depth that is loaded without a sampler: a texture's own filter is
/// linear there, which depth cannot take.
pub(crate) fn nearest_sampler(device: &RenderDevice) -> Sampler {
    device.create_sampler(&SamplerDescriptor::default())
}

pub(crate) fn sampler_binding() -> BindGroupLayoutEntryBuilder {
    sampler(SamplerBindingType::NonFiltering)
}
