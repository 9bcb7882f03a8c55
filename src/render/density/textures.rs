//! What one tally is added up on, for one frame.

use bevy::{
    prelude::*,
    render::{
        render_resource::*,
        renderer::RenderDevice,
        texture::{CachedTexture, TextureCache},
    },
};

use super::pipelines::{self, FORMAT, METER_SIDE};
use crate::render::view_bindings::scratch_texture;

pub(super) struct Textures {
    pub(super) samples: Option<CachedTexture>,
    pub(super) sum: CachedTexture,
    pub(super) meter: CachedTexture,
    pub(super) nearest: Option<CachedTexture>,
    /// Of the meter, and of the triangle that shows it.
    pub(super) groups: [BindGroup; 2],
}

impl Textures {
    pub(super) fn new(
        depth: &Texture,
        is_layer: bool,
        cache: &mut TextureCache,
        layouts: &PipelineCache,
        device: &RenderDevice,
    ) -> Self {
        let mut texture = |label, size, format, sample_count| {
            let plain = scratch_texture(label, size, format, TextureUsages::RENDER_ATTACHMENT);
            let usage = if sample_count > 1 { TextureUsages::RENDER_ATTACHMENT } else { plain.usage };
            cache.get(device, TextureDescriptor { sample_count, usage, ..plain })
        };
        let samples = (depth.sample_count() > 1)
            .then(|| texture("tally_samples", depth.size(), FORMAT, depth.sample_count()));
        let sum = texture("tally", depth.size(), FORMAT, 1);
        let meter = texture(
            "tally_meter",
            Extent3d { width: METER_SIDE, height: METER_SIDE, ..default() },
            FORMAT,
            1,
        );
        let nearest = is_layer.then(|| texture("tally_nearest", depth.size(), depth.format(), 1));
        let entries: Vec<_> = (0..)
            .zip([&sum, &meter].into_iter().chain(&nearest))
            .map(|(binding, texture)| BindGroupEntry {
                binding,
                resource: texture.default_view.into_binding(),
            })
            .collect();
        let groups = [1, entries.len()].map(|count| {
            let layout = layouts.get_bind_group_layout(&pipelines::layout(count as u32));
            device.create_bind_group("density", &layout, &entries[..count])
        });
        Self { samples, sum, meter, nearest, groups }
    }
}
