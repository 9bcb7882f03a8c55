//! Draws a mesh with a variant of its material, for as long as it needs one.
//!
//! Only the renderer is told. The game's handle, and other meshes with that material, stay as they are.

use core::marker::PhantomData;

use bevy::{
    asset::UntypedAssetId,
    pbr::{MaterialExtractionSystems, MeshExtractionSystems, RenderMaterialInstances},
    platform::collections::HashMap,
    prelude::*,
    render::{Extract, RenderApp, sync_world::MainEntity},
};

use crate::base::{EffectSteps, Step, WeakHandle, ever_spawned, modified};

pub(super) fn plugin(app: &mut App) {
    let substitute = substitute.after(MaterialExtractionSystems).before(MeshExtractionSystems);
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, substitute);
}

#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct StandIn {
    original: UntypedAssetId,
    variant: UntypedHandle,
}

/// Says which system gave a mesh its [`StandIn`].
#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct StandsInFor<M: Material>(PhantomData<M>);

/// Draws each mesh that has the material `M` and the component `C` with what `vary` makes of that.
pub(crate) fn add<M: Material, C: Component, V: Material>(app: &mut App, vary: fn(&M, &World) -> V) {
    let choose = move |mut commands: Commands,
                       wanting: Query<(Entity, &MeshMaterial3d<M>, Option<&StandIn>), With<C>>,
                       finished: Query<
        (Entity, &StandIn),
        (With<StandsInFor<M>>, Or<(Without<C>, Without<MeshMaterial3d<M>>)>),
    >,
                       mut events: MessageReader<AssetEvent<M>>| {
        let edited = modified(&mut events);
        for (entity, stand_in) in &finished {
            let ended = stand_in.original;
            commands.entity(entity).queue_silenced(move |mut entity: EntityWorldMut| {
                take_off::<M>(entity.remove::<StandsInFor<M>>(), ended);
            });
        }
        if !edited.is_empty() {
            let edited = edited.clone();
            commands.queue(move |world: &mut World| {
                world
                    .resource_mut::<Variants<M>>()
                    .0
                    .retain(|original, variant| !edited.contains(original) && variant.get::<V>().is_some());
            });
        }
        for (entity, material, stand_in) in &wanting {
            let original = material.id();
            if edited.contains(&original)
                || stand_in.is_none_or(|stand_in| stand_in.original != original.untyped())
            {
                commands
                    .entity(entity)
                    .queue_silenced(move |entity: EntityWorldMut| give(entity, original, vary));
            }
        }
    };
    app.insert_resource(Variants::<M>(default()))
        .add_systems(EffectSteps, choose.run_if(ever_spawned::<C>).in_set(Step::Tag));
}

/// Meshes own the variants.
#[derive(Resource)]
struct Variants<M: Material>(HashMap<AssetId<M>, WeakHandle>);

fn give<M: Material, V: Material>(
    mut entity: EntityWorldMut,
    original: AssetId<M>,
    vary: fn(&M, &World) -> V,
) {
    let variant = entity.world_scope(|world| {
        let made = vary(world.resource::<Assets<M>>().get(original)?, world);
        Some(world.resource_scope(|world, mut variants: Mut<Variants<M>>| {
            variants
                .0
                .entry(original)
                .or_default()
                .get_or_add(&mut world.resource_mut::<Assets<V>>(), || made)
        }))
    });
    if let Some(variant) = variant {
        put_on(entity.insert(StandsInFor::<M>(PhantomData)), original, variant.untyped());
    }
}

pub(crate) fn put_on<M: Material>(entity: &mut EntityWorldMut, original: AssetId<M>, variant: UntypedHandle) {
    requeue::<M>(entity.insert(StandIn { original: original.untyped(), variant }));
}

pub(crate) fn take_off<M: Material>(entity: &mut EntityWorldMut, original: impl Into<UntypedAssetId>) {
    let original = original.into();
    // The mesh may have another material by now, with a stand-in of its own.
    if entity.get::<StandIn>().is_some_and(|now| now.original == original) {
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
        {
            instance.asset_id = stand_in.variant.id();
        }
    }
}
