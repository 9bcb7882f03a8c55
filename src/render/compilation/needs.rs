//! In the render world: the pipelines of each entity that was asked about, and whether they are ready.

use std::{sync::Arc, time::Duration};

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    platform::{
        collections::{HashMap, HashSet},
        time::Instant,
    },
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderSystems,
        render_resource::{
            CachedPipelineState, CachedRenderPipelineId, PipelineCache, RenderPipelineDescriptor,
        },
    },
};

use super::{Compilation, Shaders, Verdicts};

/// Bevy retries a missing shader or import for ever. After this many tries, and this long, it is taken
/// to be absent.
const RETRIES: (u32, Duration) = (30, Duration::from_secs(3));

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .init_resource::<Needs>()
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, answer.in_set(RenderSystems::Cleanup));
}

#[derive(Resource, Default)]
pub(super) struct Needs {
    pub(super) pipelines: EntityHashMap<Vec<CachedRenderPipelineId>>,
    /// The meshes that are drawn with an earlier pipeline.
    pub(super) outdated: EntityHashSet,
    /// Whether a pass or a node is.
    pub(super) are_passes_outdated: bool,
    /// The meshes that could not be kept as they were during a trial, and so have no reason to wait.
    pub(super) lost: EntityHashSet,
    /// These are looked at again in the next frame, unasked.
    compiling: Vec<Entity>,
}

pub(super) fn any_asked(needs: Res<Needs>) -> bool {
    !needs.pipelines.is_empty()
}

fn extract(main: Extract<Res<Compilation>>, mut render: ResMut<Compilation>, mut needs: ResMut<Needs>) {
    render.clone_from(&main);
    let on_trial = main.trials.iter().map(|(mesh, _)| mesh);
    let asked = main.edited.iter().chain(&main.watched).chain(on_trial).chain(&needs.compiling);
    *needs = Needs { pipelines: asked.map(|entity| (*entity, Vec::new())).collect(), ..default() };
}

/// Whether the pipeline `old` can draw in place of `new`, which is not ready.
pub(super) fn can_stand_for(
    old: CachedRenderPipelineId,
    new: CachedRenderPipelineId,
    cache: &PipelineCache,
) -> bool {
    let formats = |pipeline: &RenderPipelineDescriptor| -> Vec<_> {
        let targets = pipeline.fragment.iter().flat_map(|fragment| &fragment.targets);
        targets.map(|target| target.as_ref().map(|target| target.format)).collect()
    };
    let is_useful = cache.get_render_pipeline(old).is_some() && !has_failed(new, cache);
    let [old, new] = [old, new].map(|pipeline| cache.get_render_pipeline_descriptor(pipeline));
    is_useful
        && (&old.layout, &old.vertex.buffers, old.multisample)
            == (&new.layout, &new.vertex.buffers, new.multisample)
        && (old.primitive.topology, formats(old)) == (new.primitive.topology, formats(new))
}

pub(super) fn has_failed(pipeline: CachedRenderPipelineId, cache: &PipelineCache) -> bool {
    matches!(cache.get_render_pipeline_state(pipeline), CachedPipelineState::Err(_))
        && !cache.waiting_pipelines().any(|waiting| waiting == pipeline.id())
}

fn answer(
    compilation: Res<Compilation>,
    mut needs: ResMut<Needs>,
    cache: Res<PipelineCache>,
    server: Res<AssetServer>,
    mut retries: Local<HashMap<CachedRenderPipelineId, (u32, Instant)>>,
) {
    let Ok(mut reply) = compilation.reply.lock() else { return };
    let mut awaited: HashSet<_> = needs.pipelines.values().flatten().copied().collect();
    awaited.retain(|&pipeline| {
        match cache.get_render_pipeline_state(pipeline) {
            CachedPipelineState::Ok(_) => return false,
            _ if has_failed(pipeline, &cache) => return false,
            _ => {}
        }
        let stages = cache.get_render_pipeline_descriptor(pipeline);
        let shaders = || stages.fragment.iter().map(|stage| &stage.shader).chain([&stages.vertex.shader]);
        let is_loading = shaders().any(|shader| server.recursive_dependency_load_state(shader).is_loading());
        let Some(suspect) = shaders().find(|shader| !is_loading && !crate::version::is_embedded(shader))
        else {
            return true;
        };
        let (tries, since) = retries.entry(pipeline).or_insert_with(|| (0, Instant::now()));
        *tries +=
            u32::from(!matches!(cache.get_render_pipeline_state(pipeline), CachedPipelineState::Creating(_)));
        let is_absent = *tries >= RETRIES.0 && since.elapsed() >= RETRIES.1;
        if is_absent {
            let name = suspect.path().map_or("a shader".into(), |path| format!("the shader `{path}`"));
            reply.problems.push(format!(
                "{name} is missing, or imports a module that is; check the spelling of its imports"
            ));
        }
        !is_absent
    });
    let state = |pipelines: &Vec<_>| match pipelines.iter().any(|pipeline| awaited.contains(pipeline)) {
        true => Shaders::Compiling,
        false if pipelines.is_empty() => Shaders::Unasked,
        false => Shaders::Ready,
    };
    let mut shaders: EntityHashMap<_> =
        needs.pipelines.iter().map(|(mesh, pipelines)| (*mesh, state(pipelines))).collect();
    let mut passed = needs.lost.clone();
    passed.extend(
        compilation
            .trials
            .iter()
            .map(|(mesh, _)| *mesh)
            .filter(|mesh| shaders.remove(mesh) == Some(Shaders::Ready)),
    );
    shaders.retain(|mesh, _| !needs.outdated.contains(mesh));
    needs.compiling =
        shaders.iter().filter(|(_, state)| **state == Shaders::Compiling).map(|(mesh, _)| *mesh).collect();
    reply.verdicts = Arc::new(Verdicts { shaders, passed, compiling: needs.compiling.clone() });
    reply.outdated.extend(&needs.outdated);
    reply.are_passes_outdated |= needs.are_passes_outdated;
}
