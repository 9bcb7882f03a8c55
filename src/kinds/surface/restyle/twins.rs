//! Draws a mesh with the styled twin of its material.

use core::{
    any::TypeId,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use bevy::{
    ecs::{component::ComponentId, entity_disabling::Disabled},
    platform::collections::HashSet,
    prelude::*,
    render::{Extract, RenderApp},
};

use super::{Restyle, Restyled, StyleSource};
use crate::{
    base::{EffectSteps, Step, ever_spawned},
    kinds::surface::{LitMaterial, Style, material::HoldsLit},
    render::{
        ReadsTint, material_kinds,
        stand_in::{self, Changeover, Choice, ChooseStandIns, StandIn},
        variants::variant,
    },
    version::{MaterialBindGroupAllocators, OnRemove},
};

/// A material that a [`Restyle`] can convert.
pub(crate) trait Original: Material {
    /// Names the original on a mesh that is drawn with the twin.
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
    /// The component of every twin, and its material's type.
    twins: Vec<(ComponentId, TypeId)>,
    /// Whether the twins of any one type fill more than one bindless group.
    have_overflowed: AtomicBool,
}

impl Conversions {
    /// Whether a rewritten twin keeps its place among Bevy's bindings, which its meshes remember.
    pub(super) fn twins_stay_put(&self) -> bool {
        !self.have_overflowed.load(Relaxed)
    }
}

fn count_groups(conversions: Extract<Res<Conversions>>, groups: Res<MaterialBindGroupAllocators>) {
    let has_several = |(_, twin): &(_, TypeId)| groups.get(twin).is_some_and(|own| own.slab_count() > 1);
    conversions.have_overflowed.store(conversions.twins.iter().any(has_several), Relaxed);
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Conversions>().sub_app_mut(RenderApp).add_systems(ExtractSchedule, count_groups);
}

/// Lets `Restyle<S>` convert the material `M`.
pub(crate) fn add<S: Style, M: Original>(app: &mut App) {
    let world = app.world_mut();
    let original = world.register_component::<MeshMaterial3d<M>>();
    let twin = world.register_component::<MeshMaterial3d<M::Twin<S>>>();
    let record = world.register_component::<M::Record>();
    material_kinds::mark_holders::<ReadsTint>(world, record);
    let mut conversions = world.resource_mut::<Conversions>();
    let is_first = conversions.known.iter().all(|(known, _)| *known != original);
    conversions.known.insert((original, TypeId::of::<S>()));
    conversions.twins.push((twin, TypeId::of::<M::Twin<S>>()));
    if is_first {
        let keep_records = keep_records::<M>.run_if(ever_spawned::<StyleSource>).after(ChooseStandIns);
        let migrate = migrate::<M>.run_if(ever_spawned::<M::Record>);
        app.add_systems(EffectSteps, (migrate.in_set(Step::Load), keep_records.in_set(Step::StandIn)));
        // At once, or a copy made before the next frame would look like a mesh of version 0.1.
        app.add_observer(|removed: OnRemove<MeshMaterial3d<M>>, mut commands: Commands| {
            commands.entity(removed.entity).try_remove::<M::Record>();
        });
    }
    stand_in::add::<M, StyleSource>(app, Changeover::WhenReady, |world, mesh, original| {
        let &StyleSource { style: Some((styled, _)), shaders, .. } = world.get(mesh)? else { return None };
        let (style, original) = (world.get::<Restyle<S>>(styled)?.0.clone(), original.typed::<M>());
        let make = move |style: &S, world: &World| {
            Some(world.resource::<Assets<M>>().get(original)?.twin(style.clone()))
        };
        Some(Choice { variant: variant(world, original, style, make)?.untyped(), shaders })
    });
}

fn keep_records<M: Original>(
    mut commands: Commands,
    changed: Query<
        (Entity, &MeshMaterial3d<M>, &StandIn, Option<&M::Record>),
        (Changed<StandIn>, Allow<Disabled>),
    >,
    ended: Query<Entity, (With<M::Record>, With<MeshMaterial3d<M>>, Without<StandIn>, Allow<Disabled>)>,
    conversions: Res<Conversions>,
) {
    for (mesh, material, stand_in, record) in &changed {
        let is_restyled =
            stand_in.types().any(|kind| conversions.twins.iter().any(|(_, twin)| *twin == kind));
        match is_restyled.then_some(&material.0) {
            wanted if wanted == record.map(M::recorded) => {}
            Some(original) => _ = commands.entity(mesh).try_insert(M::record(original.clone())),
            None => _ = commands.entity(mesh).try_remove::<M::Record>(),
        }
    }
    ended.iter().for_each(|mesh| _ = commands.entity(mesh).try_remove::<M::Record>());
}

/// In a scene of version 0.1, a restyled mesh has its twin in place of its own material.
fn migrate<M: Original>(
    mut commands: Commands,
    loaded: Query<(Entity, &M::Record), (Without<MeshMaterial3d<M>>, Allow<Disabled>)>,
    conversions: Res<Conversions>,
) {
    for (mesh, record) in &loaded {
        let (original, twins) = (MeshMaterial3d(M::recorded(record).clone()), conversions.twins.clone());
        commands.entity(mesh).queue_silenced(move |mut mesh: EntityWorldMut| {
            twins
                .into_iter()
                .map(|(twin, _)| twin)
                .fold(&mut mesh, EntityWorldMut::remove_by_id)
                .insert(original);
        });
    }
}
