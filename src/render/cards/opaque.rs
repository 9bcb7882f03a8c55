//! Moves opaque and masked 2D meshes among the sorted ones for a frame, where a sheet can take them.

use bevy::{
    core_pipeline::core_2d::{AlphaMask2d, BatchSetKey2d, Opaque2d, Transparent2d},
    math::FloatOrd,
    platform::collections::HashMap,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_phase::*,
        render_resource::CachedRenderPipelineId,
        sync_world::{MainEntity, MainEntityHashMap},
        view::RetainedViewEntity,
    },
    sprite_render::RenderMesh2dInstances,
};

use super::{Arrange, pieces::Pieces};

pub(super) fn plugin(app: &mut App) {
    fn add<P: Opaque>(render_app: &mut SubApp) {
        let draw = render_app
            .world()
            .resource::<DrawFunctions<Transparent2d>>()
            .write()
            .add(DrawLifted::<P>(default()));
        let any_lifted = |lifted: Res<Lifted<P>>| !lifted.meshes.is_empty();
        render_app.insert_resource(Lifted::<P> { draw, meshes: default() }).add_systems(
            Render,
            (
                lift::<P>.in_set(Arrange).in_set(Lift),
                put_back::<P>.run_if(any_lifted).in_set(RenderSystems::Cleanup),
            ),
        );
    }
    let render_app = app.sub_app_mut(RenderApp);
    render_app.init_resource::<Solids>();
    add::<Opaque2d>(render_app);
    add::<AlphaMask2d>(render_app);
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Lift;

/// For each view: the items that were lifted, and the depths of the meshes that were not. `phases.rs` takes them.
#[derive(Resource, Default)]
pub(super) struct Solids(pub(super) HashMap<RetainedViewEntity, (Vec<Transparent2d>, Vec<f32>)>);

trait Opaque: BinnedPhaseItem<BatchSetKey = BatchSetKey2d> {
    fn pipeline(key: &Self::BinKey) -> CachedRenderPipelineId;
}

impl Opaque for Opaque2d {
    fn pipeline(key: &Self::BinKey) -> CachedRenderPipelineId {
        key.pipeline
    }
}

impl Opaque for AlphaMask2d {
    fn pipeline(key: &Self::BinKey) -> CachedRenderPipelineId {
        key.pipeline
    }
}

/// Where a mesh was, and its entity in the render world.
type Bin<P> = (BatchSetKey2d, <P as BinnedPhaseItem>::BinKey, BinnedRenderPhaseType, Entity);

#[derive(Resource)]
struct Lifted<P: Opaque> {
    draw: DrawFunctionId,
    meshes: HashMap<RetainedViewEntity, MainEntityHashMap<Bin<P>>>,
}

fn lift<P: Opaque>(
    (pieces, instances): (Res<Pieces>, Res<RenderMesh2dInstances>),
    mut phases: ResMut<ViewBinnedRenderPhases<P>>,
    (mut lifted, mut solids): (ResMut<Lifted<P>>, ResMut<Solids>),
) {
    for (view, phase) in phases.iter_mut() {
        let batched = phase.batchable_meshes.iter().flat_map(|(keys, bin)| {
            bin.entities()
                .keys()
                .map(move |mesh| (*mesh, keys, BinnedRenderPhaseType::BatchableMesh, Entity::PLACEHOLDER))
        });
        let single = phase.unbatchable_meshes.iter().flat_map(|(keys, bin)| {
            bin.entities
                .iter()
                .map(move |(mesh, entity)| (*mesh, keys, BinnedRenderPhaseType::UnbatchableMesh, *entity))
        });
        let ((items, depths), mut taken) = (solids.0.entry(*view).or_default(), MainEntityHashMap::default());
        for (mesh, (set, key), kind, entity) in batched.chain(single) {
            let Some(depth) = instances.get(&mesh).map(|mesh| mesh.transforms.world_from_local.translation.z)
            else {
                continue;
            };
            if !pieces.all.contains_key(&mesh) {
                depths.push(depth);
                continue;
            }
            items.push(Transparent2d {
                sort_key: FloatOrd(depth),
                entity: (Entity::PLACEHOLDER, mesh),
                pipeline: P::pipeline(key),
                draw_function: lifted.draw,
                batch_range: 0..1,
                extracted_index: usize::MAX,
                extra_index: PhaseItemExtraIndex::None,
                indexed: set.indexed,
            });
            taken.insert(mesh, (*set, key.clone(), kind, entity));
        }
        taken.keys().for_each(|mesh| phase.remove(*mesh));
        lifted.meshes.extend((!taken.is_empty()).then_some((*view, taken)));
    }
}

/// Bevy keeps its bins from frame to frame.
fn put_back<P: Opaque>(mut lifted: ResMut<Lifted<P>>, mut phases: ResMut<ViewBinnedRenderPhases<P>>) {
    for (view, meshes) in lifted.meshes.drain() {
        let Some(phase) = phases.get_mut(&view) else { continue };
        for (mesh, (set, key, kind, entity)) in meshes {
            phase.add(set, key, (entity, mesh), InputUniformIndex::default(), kind);
        }
    }
}

/// Draws an item as its own phase would have, whatever its material.
struct DrawLifted<P>(core::marker::PhantomData<fn() -> P>);

impl<P: Opaque> Draw<Transparent2d> for DrawLifted<P> {
    fn prepare(&mut self, world: &World) {
        world.resource::<DrawFunctions<P>>().write().prepare(world);
    }

    fn draw<'w>(
        &mut self,
        world: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        view: Entity,
        item: &Transparent2d,
    ) -> Result<(), DrawError> {
        let mesh: MainEntity = item.entity.1;
        let of_view =
            world.get::<bevy::render::view::ExtractedView>(view).map(|view| &view.retained_view_entity);
        let bin = of_view.and_then(|view| world.resource::<Lifted<P>>().meshes.get(view)?.get(&mesh));
        let Some((set, key, _, entity)) = bin else { return Ok(()) };
        let own =
            P::new(*set, key.clone(), (*entity, mesh), item.batch_range.clone(), item.extra_index.clone());
        let mut functions = world.resource::<DrawFunctions<P>>().write();
        functions
            .get_mut(own.draw_function())
            .map_or(Ok(()), |function| function.draw(world, pass, view, &own))
    }
}
