//! Runs the passes that were planned.

use core::ops::Range;

use bevy::{
    camera::{MainPassResolutionOverride, Viewport},
    core_pipeline::{
        Core3d, Core3dSystems,
        core_3d::{Transparent3d, main_transparent_pass_3d},
    },
    ecs::query::ROQueryItem,
    prelude::*,
    render::{
        RenderApp,
        camera::ExtractedCamera,
        render_phase::ViewSortedRenderPhases,
        render_resource::*,
        renderer::{RenderContext, ViewQuery},
        view::{ExtractedView, ViewTarget, ViewUniformOffset},
    },
};

use super::{Kit, Onto, Plans, Step, any_plan};
use crate::{
    render::{
        Stage,
        redraw::{self, Output},
        timing::timed,
        view_bindings::ViewBinder,
    },
    version::{ViewDepth, depth_view},
};

pub(super) fn plugin(app: &mut App) {
    let render_app = app.sub_app_mut(RenderApp);
    use Stage::*;
    let round_air = [BeforeAtmosphere, AfterAtmosphere, BeforeFog, AfterFog];
    for stage in
        [Press, Survey, Lines, Ground, Lift, Outlines, Overprint, SpotOutlines].into_iter().chain(round_air)
    {
        let run =
            move |world: &World, view: ViewQuery<Target>, binder: ViewBinder, context: RenderContext| {
                run(stage, world, view, binder, context)
            };
        render_app.add_systems(Core3d, run.run_if(any_plan).in_set(stage));
    }
    let leave_out = leave_out_what_was_early.run_if(any_plan).in_set(Core3dSystems::MainPass);
    render_app.add_systems(Core3d, leave_out.after(Lift).before(main_transparent_pass_3d));
}

/// Bevy skips an item whose batch is empty, and makes the batches again in each frame.
fn leave_out_what_was_early(
    view: ViewQuery<&ExtractedView>,
    plans: Res<Plans>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent3d>>,
) {
    let steps = plans.steps.get(&(view.entity(), Stage::Lift));
    let Some(phase) = phases.get_mut(&view.into_inner().retained_view_entity) else { return };
    for step in steps.into_iter().flatten() {
        if let Step::Early(items) = step {
            items.iter().cloned().flatten().for_each(|index| phase.items[index].batch_range = 0..0);
        }
    }
}

type Target = (
    &'static ExtractedCamera,
    &'static ViewTarget,
    &'static ViewDepth,
    &'static ViewUniformOffset,
    &'static ExtractedView,
    Option<&'static MainPassResolutionOverride>,
);

fn run(stage: Stage, world: &World, view: ViewQuery<Target>, binder: ViewBinder, mut context: RenderContext) {
    let (entity, mut cleared) = (view.entity(), Vec::new());
    let view = (entity, view.into_inner());
    for step in world.resource::<Plans>().steps.get(&(entity, stage)).into_iter().flatten() {
        // The passes after this one need its result.
        if !timed(&mut context, step.name(), |context| {
            draw(step, world, view, &binder, &mut cleared, context)
        }) {
            return;
        }
    }
}

/// False if it is not ready. `cleared` holds the textures that meshes have been drawn to in this stage.
fn draw(
    step: &Step,
    world: &World,
    (entity, (camera, target, scene_depth, offset, extracted, resolution)): (Entity, ROQueryItem<Target>),
    binder: &ViewBinder,
    cleared: &mut Vec<TextureViewId>,
    context: &mut RenderContext,
) -> bool {
    let viewport = Viewport::from_viewport_and_override(camera.viewport.as_ref(), resolution);
    match step {
        Step::Meshes { job, depth, color, resolved } => {
            let is_first = color.as_ref().is_some_and(|color| !cleared.contains(&color.id()));
            cleared.extend(color.as_ref().map(TextureView::id));
            let colors = color.as_ref().map(|color| RenderPassColorAttachment {
                resolve_target: resolved.as_deref(),
                ..color_attachment(color, is_first.then_some(LinearRgba::WHITE))
            });
            let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
                label: Some(step.name()),
                color_attachments: colors.map(Some).as_slice(),
                depth_stencil_attachment: Some(depth_attachment(depth, job.output == Output::Depth)),
                ..default()
            });
            viewport.iter().for_each(|viewport| pass.set_camera_viewport(viewport));
            redraw::draw(world, entity, *job, &mut pass);
        }
        Step::Copy(copy) => {
            let picture = target.main_texture().as_image_copy();
            context.command_encoder().copy_texture_to_texture(picture, copy.as_image_copy(), copy.size());
        }
        Step::Early(items) => {
            let phases = world.resource::<ViewSortedRenderPhases<Transparent3d>>();
            let Some(phase) = phases.get(&extracted.retained_view_entity) else { return true };
            let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
                label: Some(step.name()),
                color_attachments: &[Some(target.get_color_attachment())],
                depth_stencil_attachment: Some(depth_attachment(depth_view(scene_depth), false)),
                ..default()
            });
            viewport.iter().for_each(|viewport| pass.set_camera_viewport(viewport));
            let draw = |items: &Range<usize>| phase.render_range(&mut pass, world, entity, items.clone());
            if let Err(error) = items.iter().try_for_each(draw) {
                error!("could not draw a blended mesh early: {error}");
            }
        }
        Step::Triangle { name, pipeline, group, onto, tonemapping } => {
            let picture = matches!(onto, Onto::Textures(_)).then(|| target.main_texture_view());
            let (Some(pipeline), Some(view_group)) = (
                world.resource::<PipelineCache>().get_render_pipeline(*pipeline),
                binder.bind(&world.resource::<Kit>().view_layout, picture, tonemapping.as_ref()),
            ) else {
                return false;
            };
            let colors: Vec<_> = match onto {
                Onto::Picture(_) | Onto::Cells(_) | Onto::Replacing => {
                    vec![Some(target.get_color_attachment())]
                }
                _ => onto
                    .textures()
                    .iter()
                    .map(|to| Some(color_attachment(&to.default_view, Some(LinearRgba::NONE))))
                    .collect(),
            };
            let is_tested = matches!(onto, Onto::Picture(_));
            let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
                label: Some(name),
                color_attachments: &colors,
                depth_stencil_attachment: is_tested.then(|| depth_attachment(depth_view(scene_depth), false)),
                ..default()
            });
            if let Some(viewport) = viewport.as_ref().filter(|_| !matches!(onto, Onto::Tiles(_))) {
                pass.set_camera_viewport(viewport);
            }
            pass.set_render_pipeline(pipeline);
            pass.set_bind_group(0, &view_group, &[offset.offset]);
            pass.set_bind_group(1, group, &[]);
            pass.draw(0..if let Onto::Cells(count) = onto { 6 * count } else { 3 }, 0..1);
        }
    }
    true
}

fn operations<T>(clear: Option<T>) -> Operations<T> {
    Operations { load: clear.map_or(LoadOp::Load, LoadOp::Clear), store: StoreOp::Store }
}

fn color_attachment(view: &TextureView, clear: Option<LinearRgba>) -> RenderPassColorAttachment<'_> {
    RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: operations(clear.map(Into::into)),
    }
}

fn depth_attachment(view: &TextureView, clears: bool) -> RenderPassDepthStencilAttachment<'_> {
    RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(operations(clears.then_some(0.0))),
        stencil_ops: None,
    }
}
