//! The render phase. Each mesh is in it once, for all of its layers, and a drawing skips the others'.

use core::ops::Range;
use std::sync::Mutex;

use bevy::{
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    pbr::{
        DrawMesh, MATERIAL_BIND_GROUP_INDEX, MeshPipeline, SetMaterialBindGroup, SetMeshBindGroup,
        SetMeshViewBindGroup, SetMeshViewBindingArrayBindGroup,
    },
    prelude::*,
    render::{
        RenderApp, mesh::allocator::MeshSlabs, render_phase::*, render_resource::*, sync_world::MainEntity,
        view::ExtractedView,
    },
};

use super::{Job, Output, Values, pipelines::Derived};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(BinnedRenderPhasePlugin::<Redrawn, MeshPipeline>::new(default()));
    app.sub_app_mut(RenderApp)
        .init_resource::<CurrentJob>()
        .init_resource::<Derived>()
        .init_resource::<DrawFunctions<Redrawn>>()
        .add_render_command::<Redrawn, Redraw>();
}

/// Bevy hands a draw function nothing but the world.
#[derive(Resource, Default)]
pub(super) struct CurrentJob(Mutex<Option<Job>>);

pub(crate) fn draw<'w>(world: &'w World, view: Entity, job: Job, pass: &mut TrackedRenderPass<'w>) {
    let phases = world.resource::<ViewBinnedRenderPhases<Redrawn>>();
    let phase = world.get::<ExtractedView>(view).and_then(|view| phases.get(&view.retained_view_entity));
    _ = world.resource::<CurrentJob>().0.lock().map(|mut current| *current = Some(job));
    if let Some(Err(error)) = phase.map(|phase| phase.render(pass, world, view)) {
        error!("could not draw the layer {:?} again: {error}", job.layer);
    }
}

/// What the meshes of one draw call share.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Batch {
    /// The pipeline that draws them first.
    pub(super) source: CachedRenderPipelineId,
    pub(super) draw_function: DrawFunctionId,
    pub(super) material_group: u32,
    pub(super) slabs: MeshSlabs,
    pub(super) lightmap_slab: Option<u32>,
    pub(super) values: Values,
}

impl PhaseItemBatchSetKey for Batch {
    fn indexed(&self) -> bool {
        self.slabs.index_slab_id.is_some()
    }
}

pub(super) struct Redrawn {
    batch: Batch,
    entity: (Entity, MainEntity),
    range: Range<u32>,
    extra_index: PhaseItemExtraIndex,
}

impl PhaseItem for Redrawn {
    fn entity(&self) -> Entity {
        self.entity.0
    }

    fn main_entity(&self) -> MainEntity {
        self.entity.1
    }

    fn draw_function(&self) -> DrawFunctionId {
        self.batch.draw_function
    }

    fn batch_range(&self) -> &Range<u32> {
        &self.range
    }

    fn batch_range_mut(&mut self) -> &mut Range<u32> {
        &mut self.range
    }

    fn extra_index(&self) -> PhaseItemExtraIndex {
        self.extra_index.clone()
    }

    fn batch_range_and_extra_index_mut(&mut self) -> (&mut Range<u32>, &mut PhaseItemExtraIndex) {
        (&mut self.range, &mut self.extra_index)
    }
}

impl BinnedPhaseItem for Redrawn {
    type BatchSetKey = Batch;
    type BinKey = AssetId<Mesh>;

    fn new(
        batch: Batch,
        _: AssetId<Mesh>,
        entity: (Entity, MainEntity),
        range: Range<u32>,
        extra_index: PhaseItemExtraIndex,
    ) -> Self {
        Self { batch, entity, range, extra_index }
    }
}

pub(super) type Redraw = (
    SetPipelineAndValue,
    SetMeshViewBindGroup<0>,
    SetMeshViewBindingArrayBindGroup<1>,
    SetMeshBindGroup<2>,
    SetMaterialBindGroup<MATERIAL_BIND_GROUP_INDEX>,
    DrawMesh,
);

pub(super) struct SetPipelineAndValue;

impl RenderCommand<Redrawn> for SetPipelineAndValue {
    type Param = (SRes<CurrentJob>, SRes<Derived>, SRes<PipelineCache>);
    type ViewQuery = ();
    type ItemQuery = ();

    fn render<'w>(
        item: &Redrawn,
        _: (),
        _: Option<()>,
        (job, derived, cache): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let set = || {
            let job = (*job.0.lock().ok()?)?;
            let value = item.batch.values[job.layer as usize]?;
            pass.set_render_pipeline(
                cache.into_inner().get_render_pipeline(derived.get(item.batch.source, job)?)?,
            );
            pass.set_blend_constant(LinearRgba::from_u8_array(if job.output == Output::Color {
                value
            } else {
                value.map(|byte| !byte)
            }));
            Some(RenderCommandResult::Success)
        };
        set().unwrap_or(RenderCommandResult::Skip)
    }
}
