//! Watches shader compilation, which Bevy does in the background while a mesh stays undrawn.

use std::sync::{Arc, Mutex};

use bevy::{
    ecs::entity::EntityHashSet,
    pbr::SpecializedMaterialPipelineCache,
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderSystems,
        render_resource::{CachedRenderPipelineId, PipelineCache, PipelineDescriptor},
        sync_world::MainEntity,
    },
};

pub(crate) fn plugin(app: &mut App) {
    let compilation = Compilation::default();
    app.insert_resource(compilation.clone()).add_systems(First, |mut compilation: ResMut<Compilation>| {
        compilation.wait = false;
        compilation.watched.clear();
    });
    app.sub_app_mut(RenderApp)
        .insert_resource(compilation)
        .add_systems(ExtractSchedule, |main: Extract<Res<Compilation>>, mut render: ResMut<Compilation>| {
            render.clone_from(&main);
        })
        .add_systems(
            Render,
            (
                wait_for_pipelines.in_set(RenderSystems::PrepareBindGroups),
                report_ready.in_set(RenderSystems::Cleanup),
            ),
        );
}

/// One frame's requests to the renderer, and its answers.
#[derive(Resource, Clone, Default)]
pub(crate) struct Compilation {
    /// Set when a mesh on screen changes shader: the frame waits, so that the mesh never blinks.
    pub(crate) wait: bool,
    /// Entities to report on, each with the 3D meshes that it needs drawn.
    pub(crate) watched: Vec<(Entity, Vec<Entity>)>,
    pub(crate) ready: Arc<Mutex<EntityHashSet>>,
}

fn wait_for_pipelines(compilation: Res<Compilation>, mut cache: ResMut<PipelineCache>) {
    if compilation.wait {
        cache.process_queue();
        for id in cache.waiting_pipelines().collect::<Vec<_>>() {
            cache.block_on_render_pipeline(CachedRenderPipelineId::new(id));
        }
    }
}

fn report_ready(
    compilation: Res<Compilation>,
    cache: Res<PipelineCache>,
    views: Res<SpecializedMaterialPipelineCache>,
) {
    // Without compute shaders, as on WebGL2, one of Bevy's compute pipelines waits for ever.
    let mut waiting = cache.waiting_pipelines().filter_map(|id| cache.pipelines().nth(id));
    let idle = waiting
        .all(|pipeline| matches!(pipeline.descriptor, PipelineDescriptor::ComputePipelineDescriptor(_)));
    let has_pipeline = |mesh: &Entity| views.values().any(|view| view.contains_key(&MainEntity::from(*mesh)));
    if let Ok(mut ready) = compilation.ready.lock() {
        *ready = (compilation.watched.iter())
            .filter(|(_, meshes)| idle && meshes.iter().all(has_pipeline))
            .map(|(entity, _)| *entity)
            .collect();
    }
}
