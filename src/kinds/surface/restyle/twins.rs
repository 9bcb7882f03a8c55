//! Swaps a mesh's material for its styled twin, and back.

use core::any::TypeId;

use bevy::{
    ecs::component::{ComponentId, ComponentIdFor},
    platform::collections::HashSet,
    prelude::*,
};

use super::{Restyle, Restyled, StyleSource};
use crate::{
    base::{EffectSteps, Step, ever_spawned},
    kinds::surface::{LitMaterial, Style, material::HoldsLit},
    render::{Compilation, variants},
};

/// A material that a [`Restyle`] can convert.
pub(crate) trait Original: Material {
    /// Holds the original on a mesh that has the twin.
    type Record: Component;
    type Twin<S: Style>: HoldsLit<S>;

    fn record(original: Handle<Self>) -> Self::Record;
    fn recorded(record: &Self::Record) -> &Handle<Self>;
    fn twin<S: Style>(&self, style: S) -> Self::Twin<S>;
}

impl Original for StandardMaterial {
    type Record = Restyled;
    type Twin<S: Style> = LitMaterial<S>;

    fn record(original: Handle<Self>) -> Restyled {
        Restyled { original }
    }

    fn recorded(record: &Restyled) -> &Handle<Self> {
        &record.original
    }

    fn twin<S: Style>(&self, style: S) -> LitMaterial<S> {
        LitMaterial::new(self, style)
    }
}

#[derive(Resource, Default)]
pub(super) struct Conversions {
    /// The component of an original, and the style that it has a twin in.
    pub(super) known: HashSet<(ComponentId, TypeId)>,
    /// Every twin's component, and every record.
    traces: Vec<ComponentId>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Conversions>();
}

/// Lets `Restyle<S>` convert the material `M`.
pub(crate) fn add<S: Style, M: Original>(app: &mut App) {
    let world = app.world_mut();
    let original = world.register_component::<MeshMaterial3d<M>>();
    let traces =
        [world.register_component::<MeshMaterial3d<M::Twin<S>>>(), world.register_component::<M::Record>()];
    let mut conversions = world.resource_mut::<Conversions>();
    let is_first = conversions.known.iter().all(|(known, _)| *known != original);
    conversions.known.insert((original, TypeId::of::<S>()));
    conversions.traces.extend(traces);
    if is_first {
        app.add_systems(EffectSteps, restore::<M>.run_if(ever_spawned::<M::Record>).in_set(Step::Clear));
    }
    variants::follow_edits::<M>(app);
    app.add_systems(EffectSteps, convert::<S, M>.run_if(ever_spawned::<Restyle<S>>).in_set(Step::Build));
}

fn remove_traces(entity: &mut EntityWorldMut) {
    let traces = entity.resource::<Conversions>().traces.clone();
    traces.into_iter().for_each(|trace| _ = entity.remove_by_id(trace));
}

fn restore<M: Original>(
    mut commands: Commands,
    meshes: Query<
        (Entity, &M::Record, Option<&StyleSource>, Option<&ViewVisibility>),
        Or<(Changed<StyleSource>, Without<StyleSource>)>,
    >,
    conversions: Res<Conversions>,
    component: ComponentIdFor<MeshMaterial3d<M>>,
    mut compilation: ResMut<Compilation>,
) {
    for (entity, record, source, visibility) in &meshes {
        let style = source.and_then(|source| source.style);
        if !style.is_some_and(|(_, style)| conversions.known.contains(&(component.get(), style))) {
            let original = MeshMaterial3d(M::recorded(record).clone());
            commands.entity(entity).queue_silenced(|mut entity: EntityWorldMut| {
                remove_traces(&mut entity);
                entity.insert_if_new(original);
            });
            compilation
                .edited
                .extend(visibility.is_some_and(|visibility| visibility.get()).then_some(entity));
        }
    }
}

fn convert<S: Style, M: Original>(
    mut commands: Commands,
    meshes: Query<
        (Entity, &StyleSource, AnyOf<(&MeshMaterial3d<M>, &M::Record)>),
        Or<(Changed<StyleSource>, With<MeshMaterial3d<M>>)>,
    >,
) {
    for (entity, source, (own, record)) in &meshes {
        let styled = source.style.filter(|(_, style)| *style == TypeId::of::<S>());
        let original = own.map(|own| &own.0).or(record.map(M::recorded));
        if let Some(((styled, _), original)) = styled.zip(original) {
            let original = original.clone();
            commands
                .entity(entity)
                .queue_silenced(move |mesh: EntityWorldMut| swap::<S, M>(mesh, styled, original));
        }
    }
}

fn swap<S: Style, M: Original>(mut mesh: EntityWorldMut, styled: Entity, original: Handle<M>) {
    let Some(Restyle(style)) = mesh.world().get::<Restyle<S>>(styled).cloned() else { return };
    let id = original.id();
    let make =
        move |style: &S, world: &World| Some(world.resource::<Assets<M>>().get(id)?.twin(style.clone()));
    match mesh.world_scope(|world| variants::variant(world, id, style, make)) {
        Some(twin) => {
            remove_traces(&mut mesh);
            mesh.remove::<MeshMaterial3d<M>>().insert((MeshMaterial3d(twin), M::record(original)));
        }
        // One that is still loading keeps its own component, and so is tried again.
        None => _ = mesh.insert_if_new(MeshMaterial3d(original)),
    }
}
