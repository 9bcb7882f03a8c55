//! Keeps each view's phase in step with what was asked for.

use core::hash::BuildHasher;

use bevy::{
    pbr::{PreparedMaterial, RenderMaterialInstances, RenderMeshInstances, SpecializedMaterialPipelineCache},
    platform::{collections::HashMap, hash::FixedHasher},
    prelude::*,
    render::{
        Render, RenderApp, RenderStartup, RenderSystems,
        batching::gpu_preprocessing::{GpuPreprocessingMode, GpuPreprocessingSupport},
        erased_render_asset::ErasedRenderAssets,
        mesh::allocator::MeshAllocator,
        render_phase::{BinnedRenderPhaseType, DrawFunctions, InputUniformIndex, ViewBinnedRenderPhases},
        sync_world::MainEntityHashMap,
        view::{ExtractedView, NoIndirectDrawing, RetainedViewEntity},
    },
};

use super::{
    AskForRedraws, Layer, Redraws,
    phase::{Batch, Redraw, Redrawn},
    pipelines::{Author, Derived},
};
use crate::render::compilation::PassCompiler;

pub(super) fn plugin(app: &mut App) {
    let is_used =
        |redraws: Res<Redraws>, queued: Res<Queued>| !redraws.views.is_empty() || !queued.0.is_empty();
    app.sub_app_mut(RenderApp)
        .init_resource::<Queued>()
        .add_systems(RenderStartup, start_afresh)
        .add_systems(Render, queue.run_if(is_used).in_set(RenderSystems::QueueMeshes).after(AskForRedraws));
}

/// Pipelines and phases go with a lost device.
fn start_afresh(mut queued: ResMut<Queued>, mut derived: ResMut<Derived>) {
    (*queued, *derived) = default();
}

#[derive(PartialEq)]
struct Entry {
    batch: Batch,
    mesh: AssetId<Mesh>,
    uniform_index: u32,
    can_batch: bool,
}

/// What the phases hold, which Bevy keeps from frame to frame.
#[derive(Resource, Default)]
struct Queued(HashMap<RetainedViewEntity, MainEntityHashMap<Entry>>);

fn queue(
    redraws: Res<Redraws>,
    views: Query<(&ExtractedView, Has<NoIndirectDrawing>)>,
    (mut phases, mut queued): (ResMut<ViewBinnedRenderPhases<Redrawn>>, ResMut<Queued>),
    (sources, mut derived, mut compiler): (
        Res<SpecializedMaterialPipelineCache>,
        ResMut<Derived>,
        PassCompiler,
    ),
    (meshes, allocator): (Res<RenderMeshInstances>, Res<MeshAllocator>),
    (instances, materials): (Res<RenderMaterialInstances>, Res<ErasedRenderAssets<PreparedMaterial>>),
    (support, functions, assets): (
        Res<GpuPreprocessingSupport>,
        Res<DrawFunctions<Redrawn>>,
        Res<AssetServer>,
    ),
) {
    let draw_function = functions.read().id::<Redraw>();
    let mut before = core::mem::take(&mut queued.0);
    // Whether each pipeline's lack would show as a blink.
    let mut needed = HashMap::<_, bool>::new();
    for (view, asked) in &redraws.views {
        let Ok((&ExtractedView { retained_view_entity: view, .. }, is_direct)) = views.get(*view) else {
            continue;
        };
        let mode =
            if is_direct { GpuPreprocessingMode::PreprocessingOnly } else { GpuPreprocessingMode::Culling };
        phases.prepare_for_new_frame(view, support.min(mode));
        let (Some(phase), Some(sources)) = (phases.get_mut(&view), sources.get(&view)) else { continue };
        let mut entries = before.remove(&view).unwrap_or_default();
        entries.retain(|mesh, _| {
            let stays = asked.meshes.contains_key(mesh);
            if !stays {
                phase.remove(*mesh);
            }
            stays
        });

        for (&entity, &(mut values)) in &asked.meshes {
            let mut describe = || {
                let (source, mesh) = (*sources.get(&entity)?, meshes.render_mesh_queue_data(entity)?);
                let material = instances.instances.get(&entity)?.asset_id;
                let author = derived.author(source, &mut compiler)?;
                if author == Author::Marker {
                    let overlaid = values[Layer::Overlaid as usize]?;
                    values = default();
                    values[Layer::Overlaid as usize] = Some(overlaid);
                }
                if let Some(color) =
                    values[Layer::Colors as usize].as_mut().filter(|_| author == Author::Other)
                {
                    color[..3].copy_from_slice(&FixedHasher.hash_one(material).to_le_bytes()[..3]);
                }
                let batch = Batch {
                    source,
                    draw_function,
                    material_group: materials.get(material)?.binding.group.0,
                    slabs: allocator.mesh_slabs(&mesh.mesh_asset_id())?,
                    lightmap_slab: mesh.shared.lightmap_slab_index().map(|index| index.get()),
                    values,
                };
                let (uniform_index, can_batch) = (mesh.current_uniform_index.0, mesh.should_batch());
                Some((Entry { batch, mesh: mesh.mesh_asset_id(), uniform_index, can_batch }, author))
            };
            let Some((entry, author)) = describe() else {
                phase.remove(entity);
                entries.remove(&entity);
                continue;
            };

            let (source, earlier) = (entry.batch.source, entries.get(&entity));
            let was_edited = earlier.is_some_and(|earlier| earlier.batch.source != source);
            for &job in asked.jobs.iter().filter(|job| values[job.layer as usize].is_some()) {
                let is_on_screen = || compiler.cache().get_render_pipeline(source).is_some();
                let is_urgent =
                    (was_edited || matches!(job.layer, Layer::Scene | Layer::Unprinted)) && is_on_screen();
                *needed.entry(derived.make((source, author), job, &mut compiler, &assets)).or_default() |=
                    is_urgent;
            }
            if earlier != Some(&entry) {
                let kind = BinnedRenderPhaseType::mesh(entry.can_batch, &support);
                phase.remove(entity);
                phase.add(
                    entry.batch.clone(),
                    entry.mesh,
                    (Entity::PLACEHOLDER, entity),
                    InputUniformIndex(entry.uniform_index),
                    kind,
                );
                entries.insert(entity, entry);
            }
        }
        queued.0.insert(view, entries);
    }
    phases.retain(|view, _| queued.0.contains_key(view));
    needed.into_iter().for_each(|(pipeline, is_urgent)| compiler.expect(pipeline, is_urgent));
}
