//! Watches shader compilation, which Bevy does in the background while a mesh stays undrawn.
//!
//! Only the pipelines of the entities in question count, never the rest of the game's.

use std::sync::{Arc, Mutex};

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    mesh::MeshTag,
    pbr::{
        SpecializedMaterialPipelineCache, SpecializedPrepassMaterialPipelineCache,
        SpecializedShadowMaterialPipelineCache,
    },
    platform::collections::{HashMap, HashSet},
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderSystems,
        render_resource::{CachedPipelineState, CachedRenderPipelineId, PipelineCache},
        sync_world::MainEntity,
    },
};

use super::{
    helper::Helper,
    tag::{ReadsProgress, ReadsTint},
};
use crate::base::loan::Loan;

pub(super) fn plugin(app: &mut App) {
    let compilation = Compilation::default();
    app.insert_resource(compilation.clone())
        .add_systems(First, start_frame)
        .add_systems(Last, note_edited_meshes);
    app.sub_app_mut(RenderApp)
        .insert_resource(compilation)
        .init_resource::<Needs>()
        .init_resource::<PassPipelines>()
        .configure_sets(Render, FindNeeds.run_if(any_asked).in_set(RenderSystems::PrepareResources))
        .add_systems(ExtractSchedule, extract)
        .add_systems(
            Render,
            (
                find_3d_needs.in_set(FindNeeds),
                #[cfg(feature = "ui")]
                find_ui_needs.in_set(FindNeeds),
                wait_for_edited.in_set(RenderSystems::PrepareBindGroups),
                report_ready.in_set(RenderSystems::Cleanup),
            ),
        );
}

/// One frame's requests to the renderer, and its answers.
#[derive(Resource, Clone, Default)]
pub(crate) struct Compilation {
    /// Entities on screen that may need another shader. The frame waits for it, so that they never blink.
    pub(crate) edited: Vec<Entity>,
    pub(super) warming: Vec<Warming>,
    pub(super) ready: Arc<Mutex<EntityHashSet>>,
}

/// An entity to report on, and the meshes that it needs drawn.
#[derive(Clone)]
pub(super) struct Warming {
    pub(super) entity: Entity,
    /// Each with whether it is 3D. Only for those can we tell that a pipeline is still to come.
    pub(super) meshes: Vec<(Entity, bool)>,
}

impl Compilation {
    fn warming_meshes(&self) -> impl Iterator<Item = Entity> {
        self.warming.iter().flat_map(|warming| &warming.meshes).map(|(mesh, _)| *mesh)
    }
}

fn start_frame(mut compilation: ResMut<Compilation>) {
    compilation.edited.clear();
    compilation.warming.clear();
}

/// Bevy marks a mesh as changed whenever its material is, whatever the material's type.
fn note_edited_meshes(
    meshes: Query<
        (Entity, Ref<ViewVisibility>),
        (Changed<Mesh3d>, Or<(With<ReadsTint>, With<ReadsProgress>, With<Loan<MeshTag>>, With<Helper>)>),
    >,
    mut compilation: ResMut<Compilation>,
) {
    let on_screen = meshes.iter().filter(|(_, seen)| seen.get() && !seen.is_changed());
    compilation.edited.extend(on_screen.map(|(entity, _)| entity));
}

/// The same for 2D meshes and UI nodes, which Bevy does not mark.
#[cfg(any(feature = "2d", feature = "ui"))]
pub(crate) fn wait_for_edits<H: crate::base::Holder>(app: &mut App) {
    let note = |holders: Query<(Entity, Ref<H>)>,
                mut events: MessageReader<AssetEvent<H::Material>>,
                mut compilation: ResMut<Compilation>| {
        let modified = crate::base::modified(&mut events);
        let edited = holders.iter().filter(|(_, holder)| {
            !holder.is_added() && (holder.is_changed() || modified.contains(&holder.material()))
        });
        compilation.edited.extend(edited.map(|(entity, _)| entity));
    };
    app.add_systems(Last, note.run_if(any_with_component::<H>));
}

/// In the render world: the pipelines of each entity that was asked about.
#[derive(Resource, Default)]
struct Needs(EntityHashMap<Vec<CachedRenderPipelineId>>);

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct FindNeeds;

fn any_asked(needs: Res<Needs>) -> bool {
    !needs.0.is_empty()
}

fn extract(main: Extract<Res<Compilation>>, mut render: ResMut<Compilation>, mut needs: ResMut<Needs>) {
    render.clone_from(&main);
    // Nobody sees a mesh that is warming up, so the frame need not wait for it.
    let unseen: EntityHashSet = main.warming_meshes().collect();
    render.edited.retain(|entity| !unseen.contains(entity));
    needs.0 = render.edited.iter().chain(&unseen).map(|entity| (*entity, Vec::new())).collect();
}

fn find_3d_needs(
    mut needs: ResMut<Needs>,
    main: Res<SpecializedMaterialPipelineCache>,
    prepass: Res<SpecializedPrepassMaterialPipelineCache>,
    shadows: Res<SpecializedShadowMaterialPipelineCache>,
) {
    for (entity, pipelines) in &mut needs.0 {
        let entity = MainEntity::from(*entity);
        pipelines.extend(main.values().filter_map(|view| view.get(&entity)));
        pipelines.extend(prepass.values().filter_map(|view| Some(view.get(&entity)?.1)));
        pipelines.extend(shadows.values().filter_map(|view| Some(view.get(&entity)?.0)));
    }
}

#[cfg(feature = "2d")]
pub(super) fn watch_2d<M: bevy::sprite_render::Material2d>(app: &mut App) {
    let find = |mut needs: ResMut<Needs>, views: Res<crate::version::pipelines_2d!(M)>| {
        for (entity, pipelines) in &mut needs.0 {
            pipelines.extend(views.values().filter_map(|view| view.get(&MainEntity::from(*entity))));
        }
    };
    wait_for_edits::<MeshMaterial2d<M>>(app);
    app.sub_app_mut(RenderApp).add_systems(Render, find.in_set(FindNeeds));
}

#[cfg(feature = "ui")]
fn find_ui_needs(
    mut needs: ResMut<Needs>,
    phases: Option<Res<bevy::render::render_phase::ViewSortedRenderPhases<bevy::ui_render::TransparentUi>>>,
) {
    for item in phases.iter().flat_map(|phases| phases.values()).flat_map(|phase| phase.items.values()) {
        if let Some(pipelines) = needs.0.get_mut(&item.entity.1.id()) {
            pipelines.push(item.pipeline);
        }
    }
}

/// The pipeline of each of our passes over a view, in this frame and the one before.
#[derive(Resource, Default)]
pub(crate) struct PassPipelines {
    now: HashMap<(Entity, &'static str), CachedRenderPipelineId>,
    before: HashMap<(Entity, &'static str), CachedRenderPipelineId>,
}

impl PassPipelines {
    /// Makes the frame wait for `pipeline`, if this pass had another on this view a frame ago.
    pub(crate) fn note(&mut self, view: Entity, pass: &'static str, pipeline: CachedRenderPipelineId) {
        self.now.insert((view, pass), pipeline);
    }
}

fn wait_for_edited(
    compilation: Res<Compilation>,
    needs: Res<Needs>,
    mut passes: ResMut<PassPipelines>,
    mut cache: ResMut<PipelineCache>,
) {
    let replaced =
        passes.now.iter().filter(|(pass, now)| passes.before.get(*pass).is_some_and(|before| before != *now));
    let edited = compilation.edited.iter().filter_map(|entity| needs.0.get(entity)).flatten();
    let mut awaited: Vec<_> = edited.chain(replaced.map(|(_, pipeline)| pipeline)).copied().collect();
    awaited.retain(|pipeline| cache.get_render_pipeline(*pipeline).is_none());
    if !awaited.is_empty() {
        cache.process_queue();
        awaited.into_iter().for_each(|pipeline| cache.block_on_render_pipeline(pipeline));
    }
    passes.before = core::mem::take(&mut passes.now);
}

/// Bevy retries a missing shader or import for ever. After this many tries, it is taken to be absent.
const RETRIES: u32 = 30;

/// False once it is ready, and also when it never will be.
fn is_on_its_way(
    pipeline: CachedRenderPipelineId,
    retries: &mut u32,
    cache: &PipelineCache,
    server: &AssetServer,
) -> bool {
    let Some(cached) = cache.pipelines().nth(pipeline.id()) else { return true };
    if !cache.waiting_pipelines().any(|waiting| waiting == pipeline.id()) {
        return false;
    }
    let descriptor = cache.get_render_pipeline_descriptor(pipeline);
    let shaders = || descriptor.fragment.iter().map(|stage| &stage.shader).chain([&descriptor.vertex.shader]);
    let is_only_late = shaders().any(|shader| server.recursive_dependency_load_state(shader).is_loading())
        || shaders().all(crate::version::is_embedded);
    *retries += u32::from(!is_only_late && !matches!(cached.state, CachedPipelineState::Creating(_)));
    *retries < RETRIES
}

fn report_ready(
    compilation: Res<Compilation>,
    needs: Res<Needs>,
    cache: Res<PipelineCache>,
    server: Res<AssetServer>,
    mut retries: Local<HashMap<CachedRenderPipelineId, u32>>,
) {
    let mut awaited: HashSet<_> = needs.0.values().flatten().copied().collect();
    awaited
        .retain(|pipeline| is_on_its_way(*pipeline, retries.entry(*pipeline).or_default(), &cache, &server));
    let is_ready = |(mesh, is_3d): &(Entity, bool)| {
        let pipelines = needs.0.get(mesh).map_or(&[][..], Vec::as_slice);
        (!is_3d || !pipelines.is_empty()) && pipelines.iter().all(|pipeline| !awaited.contains(pipeline))
    };
    if let Ok(mut ready) = compilation.ready.lock() {
        let done = compilation.warming.iter().filter(|warming| warming.meshes.iter().all(is_ready));
        *ready = done.map(|warming| warming.entity).collect();
    }
}
