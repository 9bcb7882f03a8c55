//! Adds up a view's tallies, and shows them.

use bevy::{
    camera::{MainPassResolutionOverride, Viewport},
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    pbr::SetMeshViewBindGroup,
    prelude::*,
    render::{
        camera::ExtractedCamera,
        render_phase::*,
        render_resource::*,
        renderer::{RenderContext, ViewQuery},
        texture::CachedTexture,
    },
};

use super::{Phase, Tallies, Tally};
use crate::{render::timing::timed, version::ViewDepth};

pub(super) fn add_up<P: Phase>(
    world: &World,
    view: ViewQuery<(&ExtractedCamera, &ViewDepth, Option<&MainPassResolutionOverride>)>,
    mut context: RenderContext,
) {
    let entity = view.entity();
    let (camera, depth, resolution) = view.into_inner();
    let viewport = Viewport::from_viewport_and_override(camera.viewport.as_ref(), resolution);
    let mut functions = world.resource::<DrawFunctions<P>>().write();
    functions.prepare(world);
    for tally in world.resource::<Tallies<P>>().0.iter().filter(|tally| tally.view.0 == entity) {
        timed(&mut context, "tally", |context| {
            let mut draw_meshes =
                |pipeline, color_attachments: &[_], depth: RenderPassDepthStencilAttachment| {
                    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
                        label: Some("tally"),
                        color_attachments,
                        depth_stencil_attachment: Some(depth),
                        ..default()
                    });
                    viewport.iter().for_each(|viewport| pass.set_camera_viewport(viewport));
                    for (_, item) in &tally.batches {
                        let item = item.drawn_by(pipeline, item.draw_function());
                        let drawn = functions
                            .get_mut(item.draw_function())
                            .map(|own| own.draw(world, &mut pass, entity, &item));
                        if let Some(Err(error)) = drawn {
                            error!("could not add up a mesh's density: {error}");
                        }
                    }
                };
            let resolved = tally.textures.samples.as_ref().map(|_| &tally.textures.sum);
            let sum = cleared(tally.textures.samples.as_ref().unwrap_or(&tally.textures.sum), resolved);
            draw_meshes(tally.pipelines.tally, &[Some(sum)], depth.get_attachment(StoreOp::Store));
            if let Some((pipeline, nearest)) = tally.pipelines.nearest.zip(tally.textures.nearest.as_ref()) {
                let depth_ops = Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Store });
                let view = &nearest.default_view;
                draw_meshes(
                    pipeline,
                    &[],
                    RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None },
                );
            }

            let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
                label: Some("tally_meter"),
                color_attachments: &[Some(cleared(&tally.textures.meter, None))],
                ..default()
            });
            if let Some(pipeline) =
                world.resource::<PipelineCache>().get_render_pipeline(tally.pipelines.meter)
            {
                pass.set_render_pipeline(pipeline);
                pass.set_bind_group(0, &tally.textures.groups[0], &[]);
                pass.draw(0..3, 0..1);
            }
        });
    }
}

fn cleared<'a>(
    texture: &'a CachedTexture,
    resolved: Option<&'a CachedTexture>,
) -> RenderPassColorAttachment<'a> {
    RenderPassColorAttachment {
        view: &texture.default_view,
        depth_slice: None,
        resolve_target: resolved.map(|resolved| &*resolved.default_view),
        ops: Operations { load: LoadOp::Clear(LinearRgba::NONE.into()), store: StoreOp::Store },
    }
}

pub(super) type DrawTally = (SetItemPipeline, DrawSum<0>);
/// Into the layers of order-independent transparency.
pub(super) type DrawLayer = (SetItemPipeline, SetMeshViewBindGroup<0>, DrawSum<1>);

/// Draws in the place of a tally's first batch, and nothing in that of the others.
pub(super) struct DrawSum<const GROUP: usize>;

impl<P: Phase, const GROUP: usize> RenderCommand<P> for DrawSum<GROUP> {
    type Param = SRes<Tallies<P>>;
    type ViewQuery = Entity;
    type ItemQuery = ();

    fn render<'w>(
        item: &P,
        view: Entity,
        _: Option<()>,
        tallies: SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let is_its = |tally: &&Tally<P>| {
            tally.view.0 == view && tally.batches[0].1.main_entity() == item.main_entity()
        };
        let Some(tally) = tallies.into_inner().0.iter().find(is_its) else {
            return RenderCommandResult::Skip;
        };
        pass.set_bind_group(GROUP, &tally.textures.groups[1], &[]);
        pass.draw(0..3, 0..1);
        RenderCommandResult::Success
    }
}
