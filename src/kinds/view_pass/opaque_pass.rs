//! Draws a background as the last thing in Bevy's opaque pass.
//!
//! A pass of its own would load and resolve every sample again. Only a camera whose own sky comes later needs that.

use core::marker::PhantomData;

use bevy::{
    core_pipeline::{
        core_2d::{AlphaMask2d, BatchSetKey2d},
        core_3d::AlphaMask3d,
        prepass::{OpaqueNoLightmap3dBatchSetKey, OpaqueNoLightmap3dBinKey},
        tonemapping::Tonemapping,
    },
    ecs::{
        query::ROQueryItem,
        system::{
            SystemParamItem,
            lifetimeless::{Read, SRes},
        },
    },
    prelude::*,
    render::{
        Render, RenderSystems,
        render_asset::RenderAssets,
        render_phase::*,
        render_resource::CachedRenderPipelineId,
        sync_world::MainEntity,
        view::{ExtractedView, ViewUniformOffset},
    },
};

use super::{
    HasSky, ViewDraw, ViewEffect,
    pipeline::{Prepared, ViewPipeline},
};
use crate::{
    render::{compilation::PassPipelines, view_bindings::ViewBinder},
    version::alpha_mask_2d_key,
};

/// The last phase of an opaque pass.
trait Last: BinnedPhaseItem + CachedRenderPipelinePhaseItem {
    fn key(pipeline: CachedRenderPipelineId, draw: DrawFunctionId) -> (Self::BatchSetKey, Self::BinKey);
}

impl Last for AlphaMask3d {
    fn key(
        pipeline: CachedRenderPipelineId,
        draw_function: DrawFunctionId,
    ) -> (Self::BatchSetKey, Self::BinKey) {
        (
            OpaqueNoLightmap3dBatchSetKey {
                pipeline,
                draw_function,
                material_bind_group_index: None,
                slabs: default(),
            },
            OpaqueNoLightmap3dBinKey { asset_id: AssetId::<Mesh>::default().untyped() },
        )
    }
}

impl Last for AlphaMask2d {
    fn key(pipeline: CachedRenderPipelineId, draw: DrawFunctionId) -> (Self::BatchSetKey, Self::BinKey) {
        (BatchSetKey2d { indexed: false }, alpha_mask_2d_key(pipeline, draw))
    }
}

pub(super) fn add<M: ViewEffect>(render_app: &mut SubApp) {
    fn add_to<M: ViewEffect, P: Last>(render_app: &mut SubApp) {
        let systems = (
            enter::<M, P>.in_set(RenderSystems::PrepareBindGroups),
            leave::<M, P>.in_set(RenderSystems::Cleanup),
        );
        render_app
            .add_render_command::<P, DrawBackground<M>>()
            .add_systems(Render, systems.distributive_run_if(any_with_component::<ViewDraw<M>>));
    }
    add_to::<M, AlphaMask3d>(render_app);
    add_to::<M, AlphaMask2d>(render_app);
}

fn enter<M: ViewEffect, P: Last>(
    mut views: Query<(Entity, &MainEntity, &ExtractedView, &mut ViewDraw<M>, Option<&Tonemapping>)>,
    skies: Query<(), HasSky>,
    (mut phases, functions): (ResMut<ViewBinnedRenderPhases<P>>, Res<DrawFunctions<P>>),
    (passes, layouts, binder): (Res<PassPipelines>, Res<ViewPipeline<M>>, ViewBinder),
) {
    for (entity, camera, view, mut effect, tonemapping) in &mut views {
        let phase = phases.get_mut(&view.retained_view_entity).filter(|_| !skies.contains(entity));
        if let Some((phase, pipeline)) = phase.zip(passes.chosen(entity, M::label())) {
            effect.in_opaque_pass = binder.bind(&layouts.view_layout, None, tonemapping);
            // `add` would displace the camera's own mesh, if it has one.
            let key = P::key(pipeline, functions.read().id::<DrawBackground<M>>());
            phase
                .non_mesh_items
                .insert(key, NonMeshEntities { entities: [(*camera, entity)].into_iter().collect() });
        }
    }
}

/// Bevy keeps these phases from frame to frame.
fn leave<M: ViewEffect, P: Last>(
    views: Query<(Entity, &ExtractedView), With<ViewDraw<M>>>,
    (mut phases, functions): (ResMut<ViewBinnedRenderPhases<P>>, Res<DrawFunctions<P>>),
    passes: Res<PassPipelines>,
) {
    for (entity, view) in &views {
        if let Some((phase, pipeline)) =
            phases.get_mut(&view.retained_view_entity).zip(passes.chosen(entity, M::label()))
        {
            phase.non_mesh_items.shift_remove(&P::key(pipeline, functions.read().id::<DrawBackground<M>>()));
        }
    }
}

type DrawBackground<M> = (SetItemPipeline, DrawTriangle<M>);

struct DrawTriangle<M>(PhantomData<M>);

impl<M: ViewEffect, P: PhaseItem> RenderCommand<P> for DrawTriangle<M> {
    type Param = SRes<RenderAssets<Prepared<M>>>;
    type ViewQuery = (Read<ViewDraw<M>>, Read<ViewUniformOffset>);
    type ItemQuery = ();

    fn render<'w>(
        _: &P,
        (effect, offset): ROQueryItem<'w, '_, Self::ViewQuery>,
        _: Option<()>,
        materials: SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let Some((view_group, material)) =
            effect.in_opaque_pass.as_ref().zip(materials.into_inner().get(effect.material))
        else {
            return RenderCommandResult::Skip;
        };
        pass.set_bind_group(0, view_group, &[offset.offset]);
        pass.set_bind_group(1, &material.bind_group, &[]);
        pass.draw(0..3, 0..1);
        RenderCommandResult::Success
    }
}
