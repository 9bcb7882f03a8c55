//! Draws a mesh with a variant of its material, for as long as it needs one.
//!
//! Only the renderer is told. The game's handle, and other meshes with that material, stay as they are.

use core::{any::TypeId, marker::PhantomData};

use bevy::{
    asset::UntypedAssetId,
    ecs::entity_disabling::Disabled,
    pbr::{MaterialExtractionSystems, MeshExtractionSystems, RenderMaterialInstances},
    prelude::*,
    render::{Extract, RenderApp, sync_world::MainEntity},
};

use super::variants;
use crate::base::{EffectSteps, Step, ever_spawned, modified};

pub(super) fn plugin(app: &mut App) {
    let substitute = substitute.after(MaterialExtractionSystems).before(MeshExtractionSystems);
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, substitute);
}

#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct StandIn {
    original: UntypedAssetId,
    /// `None` while the original is drawn after all.
    variant: Option<UntypedHandle>,
}

/// Says which system gave a mesh its [`StandIn`].
#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct StandsInFor<M: Material>(PhantomData<M>);

/// Finds the variant of a material for a mesh, if it is to have one.
type Choose<M> = fn(&mut World, Entity, AssetId<M>) -> Option<UntypedHandle>;

/// Draws each mesh that has the material `M` and the component `C` with what `choose` gives. That is
/// asked again when either is edited.
pub(crate) fn add<M: Material, C: Component>(app: &mut App, choose: Choose<M>) {
    variants::follow_edits::<M>(app);
    let update = update::<M, C>.with_input(choose).run_if(ever_spawned::<C>);
    app.add_systems(EffectSteps, update.in_set(Step::StandIn));
}

fn update<M: Material, C: Component>(
    InMut(&mut choose): InMut<Choose<M>>,
    mut commands: Commands,
    wanting: Query<(Entity, &MeshMaterial3d<M>, Ref<C>, Option<&StandIn>), Allow<Disabled>>,
    finished: Query<Entity, (With<StandsInFor<M>>, Or<(Without<C>, Without<MeshMaterial3d<M>>)>)>,
    mut events: MessageReader<AssetEvent<M>>,
) {
    for entity in &finished {
        commands.entity(entity).queue_silenced(take_off::<M>);
    }
    let edited = modified(&mut events);
    for (entity, material, cause, stand_in) in &wanting {
        let original = material.id();
        let is_known = stand_in.is_some_and(|stand_in| stand_in.original == original.untyped());
        if !is_known || cause.is_changed() || edited.contains(&original) {
            commands
                .entity(entity)
                .queue_silenced(move |entity: EntityWorldMut| put_on(entity, original, choose));
        }
    }
}

fn put_on<M: Material>(mut entity: EntityWorldMut, original: AssetId<M>, choose: Choose<M>) {
    // One that is still loading is tried again.
    if entity.resource::<Assets<M>>().contains(original) {
        let mesh = entity.id();
        let variant = entity.world_scope(|world| choose(world, mesh, original));
        let stand_in = StandIn { original: original.untyped(), variant };
        requeue::<M>(entity.insert((stand_in, StandsInFor::<M>(PhantomData))));
    }
}

fn take_off<M: Material>(mut entity: EntityWorldMut) {
    entity.remove::<StandsInFor<M>>();
    // The mesh may have another kind of material by now, with a stand-in of its own.
    if entity.get::<StandIn>().is_some_and(|now| now.original.type_id() == TypeId::of::<M>()) {
        requeue::<M>(entity.remove::<StandIn>());
    }
}

/// Makes Bevy look the mesh's material and pipelines up again.
fn requeue<M: Material>(entity: &mut EntityWorldMut) {
    entity.get_mut::<MeshMaterial3d<M>>().into_iter().for_each(|mut material| material.set_changed());
}

fn substitute(stand_ins: Extract<Query<(Entity, &StandIn)>>, mut materials: ResMut<RenderMaterialInstances>) {
    for (entity, stand_in) in &stand_ins {
        if let Some(instance) = materials.instances.get_mut(&MainEntity::from(entity))
            && instance.asset_id == stand_in.original
            && let Some(variant) = &stand_in.variant
        {
            instance.asset_id = variant.id();
        }
    }
}
