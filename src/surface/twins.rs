//! Swaps a mesh's material for its styled twin, and back.

use core::any::TypeId;

use bevy::{
    ecs::{
        archetype::Archetype,
        component::{ComponentId, ComponentIdFor},
        entity_disabling::Disabled,
    },
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{
    LitMaterial, Restyle, Restyled, Style,
    material::HoldsLit,
    restyle::{ActiveStyle, StyleSource},
};
use crate::{
    base::{EffectSteps, Step, WeakHandle, ever_spawned, sanitize::Warnings},
    draw::{
        Compilation,
        tag::{self, ReadsProgress, ReadsTint},
    },
};

/// A material that a [`Restyle`] can convert.
pub(super) trait Original: Material {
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
struct Conversions {
    /// The component of an original, and the style that it has a twin in.
    known: HashSet<(ComponentId, TypeId)>,
    /// Every twin's component, and every record.
    traces: Vec<ComponentId>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Conversions>()
        .init_resource::<ForeignMaterials>()
        .add_systems(Startup, list_foreign_materials)
        .add_systems(
            EffectSteps,
            name_foreign_materials.run_if(ever_spawned::<ActiveStyle>).in_set(Step::Write),
        );
}

/// Lets `Restyle<S>` convert the material `M`.
pub(super) fn add<S: Style, M: Original>(app: &mut App) {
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
    app.insert_resource(Twins::<S, M>(Vec::new())).add_systems(
        EffectSteps,
        (follow_originals::<S, M>, convert::<S, M>)
            .chain()
            .run_if(ever_spawned::<Restyle<S>>)
            .in_set(Step::Build),
    );
}

fn remove_traces(mut entity: EntityWorldMut) {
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
            commands.entity(entity).queue_silenced(remove_traces).try_insert_if_new(original);
            compilation
                .edited
                .extend(visibility.is_some_and(|visibility| visibility.get()).then_some(entity));
        }
    }
}

/// For each distinct style in use, the twin of each original. Meshes own the twins.
#[derive(Resource)]
struct Twins<S: Style, M: Original>(Vec<(S, HashMap<AssetId<M>, WeakHandle>)>);

fn convert<S: Style, M: Original>(
    mut commands: Commands,
    meshes: Query<
        (Entity, &StyleSource, AnyOf<(&MeshMaterial3d<M>, &M::Record)>),
        Or<(Changed<StyleSource>, With<MeshMaterial3d<M>>)>,
    >,
    styles: Query<&Restyle<S>, Allow<Disabled>>,
    originals: Res<Assets<M>>,
    mut materials: ResMut<Assets<M::Twin<S>>>,
    mut twins: ResMut<Twins<S, M>>,
) {
    for (entity, source, (own, record)) in &meshes {
        let Some(Restyle(style)) = source.style.and_then(|(source, _)| styles.get(source).ok()) else {
            continue;
        };
        let Some(handle) = own.map(|own| &own.0).or(record.map(M::recorded)) else { continue };
        let Some(original) = originals.get(handle) else {
            // One that is still loading keeps its own component, and so is tried again.
            commands.entity(entity).try_insert_if_new(MeshMaterial3d(handle.clone()));
            continue;
        };

        let group = twins.0.iter().position(|(known, _)| known == style).unwrap_or_else(|| {
            twins.0.push((style.clone(), default()));
            twins.0.len() - 1
        });
        let twin = twins.0[group]
            .1
            .entry(handle.id())
            .or_default()
            .get_or_add(&mut materials, || original.twin(style.clone()));
        commands
            .entity(entity)
            .queue_silenced(remove_traces)
            .try_remove::<MeshMaterial3d<M>>()
            .try_insert((MeshMaterial3d(twin), M::record(handle.clone())));
    }
}

fn follow_originals<S: Style, M: Original>(
    mut original_events: MessageReader<AssetEvent<M>>,
    mut twin_events: MessageReader<AssetEvent<M::Twin<S>>>,
    originals: Res<Assets<M>>,
    mut materials: ResMut<Assets<M::Twin<S>>>,
    mut twins: ResMut<Twins<S, M>>,
) -> Result {
    if twin_events.read().filter(|event| matches!(event, AssetEvent::Removed { .. })).count() > 0 {
        twins.0.retain_mut(|(_, twins)| {
            twins.retain(|_, twin| twin.get::<M::Twin<S>>().is_some());
            !twins.is_empty()
        });
    }
    for event in original_events.read() {
        let AssetEvent::Modified { id } = event else { continue };
        for (style, twins) in &twins.0 {
            if let (Some(original), Some(twin)) =
                (originals.get(*id), twins.get(id).and_then(WeakHandle::get))
            {
                materials.insert(&twin, original.twin(style.clone()))?;
            }
        }
    }
    Ok(())
}

/// The game's own kinds of material, with their type paths.
#[derive(Resource, Default)]
struct ForeignMaterials(Vec<(&'static str, ComponentId)>);

fn list_foreign_materials(world: &mut World) {
    let mut materials = tag::material_components(world);
    materials.retain(|(path, _)| {
        !path.starts_with("bevy_shaderworks::") && *path != StandardMaterial::type_path()
    });
    world.insert_resource(ForeignMaterials(materials));
}

fn name_foreign_materials(
    meshes: Query<
        (&StyleSource, &Archetype),
        (
            With<Mesh3d>,
            Or<(Changed<StyleSource>, Changed<Mesh3d>)>,
            Without<ReadsTint>,
            Without<ReadsProgress>,
        ),
    >,
    (foreign, conversions): (Res<ForeignMaterials>, Res<Conversions>),
    mut warnings: ResMut<Warnings>,
) {
    for (source, components) in &meshes {
        let Some((_, style)) = source.style else { continue };
        for (path, material) in &foreign.0 {
            if components.contains(*material) && !conversions.known.contains(&(*material, style)) {
                warnings.once(format!(
                    "`Restyle` leaves meshes with `{path}` as they are. Register an extension of `StandardMaterial` with \
                     `RestyleExtensionPlugin`, or put `KeepMaterials` on them"
                ));
            }
        }
    }
}
