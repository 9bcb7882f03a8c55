//! The pass itself.

use bevy::{
    camera::{MainPassResolutionOverride, Viewport},
    core_pipeline::tonemapping::Tonemapping,
    prelude::*,
    render::{
        camera::ExtractedCamera,
        render_asset::RenderAssets,
        render_resource::*,
        renderer::{RenderContext, ViewQuery},
        view::{ViewTarget, ViewUniformOffset},
    },
};

use super::{
    Placement, ViewDraw, ViewEffect,
    pipeline::{Prepared, ViewPipeline},
};
use crate::{
    render::{compilation::PassPipelines, plan::Plans, timing::timed, view_bindings::ViewBinder},
    version::ViewDepth,
};

pub(super) fn draw<M: ViewEffect>(
    view: ViewQuery<(
        &ViewDraw<M>,
        &ExtractedCamera,
        &ViewTarget,
        &ViewDepth,
        &ViewUniformOffset,
        Option<&Tonemapping>,
        Option<&MainPassResolutionOverride>,
    )>,
    materials: Res<RenderAssets<Prepared<M>>>,
    layouts: Res<ViewPipeline<M>>,
    cache: Res<PipelineCache>,
    passes: Res<PassPipelines>,
    plans: Option<Res<Plans>>,
    binder: ViewBinder,
    mut context: RenderContext,
) {
    let is_resolved_later = layouts.placement == Placement::Sky
        && plans.is_some_and(|plans| plans.resolve_the_sky(view.entity(), &cache));
    let pipeline = passes.chosen(view.entity(), M::label());
    let (effect, camera, target, depth, offset, tonemapping, resolution) = view.into_inner();
    let (Some(pipeline), Some(material), None) = (
        pipeline.and_then(|id| cache.get_render_pipeline(id)),
        materials.get(effect.material),
        &effect.in_opaque_pass,
    ) else {
        return;
    };
    timed(&mut context, M::label(), |context| {
        if layouts.placement == Placement::Sky {
            let Some(copy) = &effect.copy else { return };
            let main = target.main_texture();
            let encoder = context.command_encoder();
            encoder.copy_texture_to_texture(main.as_image_copy(), copy.texture.as_image_copy(), main.size());
        }

        let (picture, mut color, depth, viewport) = match layouts.placement {
            Placement::Background | Placement::Sky => (
                effect.copy.as_ref().map(|copy| &copy.default_view),
                target.get_color_attachment(),
                Some(depth.get_attachment(StoreOp::Store)),
                Viewport::from_viewport_and_override(camera.viewport.as_ref(), resolution),
            ),
            // Cameras share these textures, so the shader copies what lies outside its viewport.
            Placement::Filter => {
                let swap = target.post_process_write();
                let color = RenderPassColorAttachment {
                    view: swap.destination,
                    depth_slice: None,
                    resolve_target: None,
                    ops: default(),
                };
                (Some(swap.source), color, None, None)
            }
        };
        color.resolve_target.take_if(|_| is_resolved_later);
        let Some(view_group) = binder.bind(&layouts.view_layout, picture, tonemapping) else { return };
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some(M::label()),
            color_attachments: &[Some(color)],
            depth_stencil_attachment: depth,
            ..default()
        });
        if let Some(viewport) = viewport {
            pass.set_camera_viewport(&viewport);
        }
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(0, &view_group, &[offset.offset]);
        pass.set_bind_group(1, &material.bind_group, &[]);
        pass.draw(0..3, 0..1);
    });
}
