//! Keeps a mesh drawn as it was while its next shader compiles.
//!
//! After an edit that the frame cannot wait for, its old pipeline draws the new material. A stand-in may be of another type, which that
//! could not bind. So it has a trial: Bevy sees it only while it chooses pipelines, and the old ones are
//! then put back.

use core::{hash::Hash, ops::DerefMut};

use bevy::{
    asset::UntypedAssetId,
    ecs::{change_detection::Tick, component::Mutable, entity::EntityHashSet},
    pbr::{
        RenderMaterialInstances, SpecializedMaterialPipelineCache, SpecializedPrepassMaterialPipelineCache,
        SpecializedShadowMaterialPipelineCache, collect_meshes_for_gpu_building,
        set_mesh_motion_vector_flags,
    },
    platform::collections::HashMap,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        camera::DirtySpecializations,
        render_phase::DrawFunctionId,
        render_resource::{CachedRenderPipelineId, PipelineCache},
        sync_world::{MainEntity, MainEntityHashMap},
        view::RetainedViewEntity,
    },
};

use super::{
    Compilation,
    needs::{Needs, any_asked, can_stand_for},
    waiting::Compiler,
};

pub(super) fn plugin(app: &mut App) {
    fn watch_3d<C: Cache<View = RetainedViewEntity>>(app: &mut App) {
        watch::<C>(app);
        let restore = restore_after_trials::<C>.after(keep_old_pipelines::<C>);
        app.sub_app_mut(RenderApp).add_systems(Render, restore.in_set(AfterSpecializing));
    }
    // Bevy chooses prepasses' pipelines in a private system, which follows the second of these.
    let begin =
        exchange_materials.after(collect_meshes_for_gpu_building).before(set_mesh_motion_vector_flags);
    app.sub_app_mut(RenderApp)
        .configure_sets(Render, AfterSpecializing.run_if(any_asked).in_set(RenderSystems::PrepareViews))
        .add_systems(
            Render,
            (
                begin.run_if(any_asked).in_set(RenderSystems::PrepareMeshes),
                exchange_materials.in_set(AfterSpecializing),
            ),
        );
    app.add_plugins((
        watch_3d::<SpecializedMaterialPipelineCache>,
        watch_3d::<SpecializedPrepassMaterialPipelineCache>,
        watch_3d::<SpecializedShadowMaterialPipelineCache>,
    ));
}

/// Bevy does not mark a 2D mesh when its material is edited.
#[cfg(feature = "2d")]
pub(crate) fn watch_2d<M: bevy::sprite_render::Material2d>(app: &mut App) {
    let note = |meshes: Query<(Entity, Ref<MeshMaterial2d<M>>)>,
                mut events: MessageReader<AssetEvent<M>>,
                mut compilation: ResMut<Compilation>| {
        let modified = crate::base::modified(&mut events);
        let edited = meshes.iter().filter(|(_, material)| {
            !material.is_added() && (material.is_changed() || modified.contains(&material.id()))
        });
        compilation.edited.extend(edited.map(|(entity, _)| entity));
    };
    app.add_systems(Last, note.run_if(any_with_component::<MeshMaterial2d<M>>));
    watch::<crate::version::pipelines_2d!(M)>(app);
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct AfterSpecializing;

/// One of Bevy's records of each mesh's pipeline in each view.
trait Cache: Resource<Mutability = Mutable> {
    type View: Copy + Eq + Hash + Send + Sync;
    type Entry: Entry;

    fn views(&mut self) -> impl Iterator<Item = (Self::View, &mut MainEntityHashMap<Self::Entry>)>;
}

impl<C, View, Meshes, E: Entry, S: 'static> Cache for C
where
    C: Resource<Mutability = Mutable> + DerefMut<Target = HashMap<View, Meshes, S>>,
    View: Copy + Eq + Hash + Send + Sync + 'static,
    Meshes: DerefMut<Target = MainEntityHashMap<E>> + 'static,
{
    type View = View;
    type Entry = E;

    fn views(&mut self) -> impl Iterator<Item = (View, &mut MainEntityHashMap<E>)> {
        self.iter_mut().map(|(view, meshes)| (*view, &mut **meshes))
    }
}

trait Entry: Copy + Send + Sync + 'static {
    fn pipeline(&mut self) -> &mut CachedRenderPipelineId;
}

macro_rules! entries {
    ($($entry:ty => |$value:ident| $pipeline:expr;)*) => {$(
        impl Entry for $entry {
            fn pipeline(&mut self) -> &mut CachedRenderPipelineId {
                let $value = self;
                $pipeline
            }
        }
    )*};
}
entries! {
    CachedRenderPipelineId => |main| main;
    (Tick, CachedRenderPipelineId, DrawFunctionId) => |prepass| &mut prepass.1;
    (CachedRenderPipelineId, DrawFunctionId) => |shadow| &mut shadow.0;
    (CachedRenderPipelineId, DrawFunctionId, bool) => |shadow| &mut shadow.0;
}

/// What the edited meshes, and those on trial, had as this frame began.
#[derive(Resource)]
struct Before<C: Cache>(HashMap<(C::View, Entity), C::Entry>);

fn watch<C: Cache>(app: &mut App) {
    let render_app = app.sub_app_mut(RenderApp);
    if !render_app.world().contains_resource::<Before<C>>() {
        let remember = remember::<C>.run_if(any_asked).in_set(RenderSystems::ExtractCommands);
        render_app
            .insert_resource(Before::<C>(default()))
            .add_systems(Render, (remember, keep_old_pipelines::<C>.in_set(AfterSpecializing)));
    }
}

fn remember<C: Cache>(compilation: Res<Compilation>, mut cache: ResMut<C>, mut before: ResMut<Before<C>>) {
    before.0 = default();
    for (view, meshes) in cache.views().filter(|(_, meshes)| !meshes.is_empty()) {
        let asked = compilation.edited.iter().chain(compilation.trials.iter().map(|(mesh, _)| mesh));
        before
            .0
            .extend(asked.filter_map(|mesh| Some(((view, *mesh), *meshes.get(&MainEntity::from(*mesh))?))));
    }
}

/// Swaps the material of each mesh on trial with the one that it tries. A second call undoes it.
fn exchange_materials(mut compilation: ResMut<Compilation>, mut materials: ResMut<RenderMaterialInstances>) {
    for (mesh, other) in &mut compilation.trials {
        if let Some(instance) = materials.instances.get_mut(&MainEntity::from(*mesh)) {
            core::mem::swap::<UntypedAssetId>(&mut instance.asset_id, other);
        }
    }
}

fn keep_old_pipelines<C: Cache>(
    compilation: Res<Compilation>,
    (mut cache, before): (ResMut<C>, Res<Before<C>>),
    mut compiler: Compiler,
    mut needs: ResMut<Needs>,
) {
    let needs = &mut *needs;
    let mut on_screen: EntityHashSet = compilation.edited.iter().copied().collect();
    compilation.trials.iter().for_each(|(mesh, _)| _ = on_screen.remove(mesh));
    for (view, meshes) in cache.views().filter(|(_, meshes)| !meshes.is_empty()) {
        for (mesh, needed) in &mut needs.pipelines {
            let Some(new) = meshes.get_mut(&MainEntity::from(*mesh)).map(Entry::pipeline) else { continue };
            needed.push(*new);
            compiler.start(*new);
            if on_screen.contains(mesh)
                && !compiler.try_to_finish(*new)
                && let Some(old) = before.0.get(&(view, *mesh)).map(|old| *{ *old }.pipeline())
                && can_stand_for(old, *new, &compiler.cache)
            {
                *new = old;
                needs.outdated.insert(*mesh);
            }
        }
    }
}

fn restore_after_trials<C: Cache<View = RetainedViewEntity>>(
    compilation: Res<Compilation>,
    (mut cache, before): (ResMut<C>, Res<Before<C>>),
    (pipelines, dirty): (Res<PipelineCache>, Res<DirtySpecializations>),
    mut needs: ResMut<Needs>,
) {
    // What a pipeline takes from the mesh: its skin, morphs and lightmap, and the size of a vertex.
    let mesh_part = |mut entry: C::Entry| {
        let pipeline = pipelines.get_render_pipeline_descriptor(*entry.pipeline());
        (pipeline.layout.get(2), pipeline.vertex.buffers.first().map(|buffer| buffer.array_stride))
    };
    for (view, meshes) in cache.views() {
        for (mesh, _) in &compilation.trials {
            let tried = meshes.remove(&MainEntity::from(*mesh));
            let Some(&old) = before.0.get(&(view, *mesh)) else { continue };
            if dirty.must_wipe_specializations_for_view(view)
                || tried.is_some_and(|tried| mesh_part(tried) != mesh_part(old))
            {
                needs.lost.insert(*mesh);
            } else {
                meshes.insert((*mesh).into(), old);
            }
        }
    }
}
