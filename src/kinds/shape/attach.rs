//! The one owner of a shape's mesh, material and bounds.
//!
//! They follow from what the shape wants, whatever a clone, a scene or an earlier effect left there.

use core::{any::TypeId, ops::Deref};

use bevy::{
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    ecs::component::ComponentId,
    pbr::PreviousGlobalTransform,
    prelude::*,
};

use super::{Bounds, Form, Shape, ShapeMaterial, ShapeMesh, SortBias, packing::Packed};
use crate::{
    base::{EffectSteps, Holder, Step, Warnings, ever_spawned},
    render::{HasTexels, Slot, material_kinds::MaterialKind, tag},
};

pub(super) fn plugin(app: &mut App) {
    tag::point_at::<Attached, ()>(app);
}

/// `MeshMaterial3d` or `MeshMaterial2d`.
trait MeshMaterial: Holder + From<Handle<Self::Material>> {
    type Mesh: Component + From<Handle<Mesh>> + Deref<Target = Handle<Mesh>>;
    const IS_2D: bool;
}

impl<M: Material> MeshMaterial for MeshMaterial3d<M> {
    type Mesh = Mesh3d;
    const IS_2D: bool = false;
}

#[cfg(feature = "2d")]
impl<M: bevy::sprite_render::Material2d> MeshMaterial for MeshMaterial2d<M> {
    type Mesh = Mesh2d;
    const IS_2D: bool = true;
}

/// On an entity while its mesh components are a shape's.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct Attached {
    material: TypeId,
    slot: Slot,
}

impl HasTexels for Attached {
    fn slot(&self) -> &Slot {
        &self.slot
    }
}

pub(super) fn add<S: Shape>(app: &mut App) {
    fn add_for<S: Shape, M: MeshMaterial>(app: &mut App) {
        let systems = (detach::<S, M>.in_set(Step::Detach), attach::<S, M>.in_set(Step::Attach));
        app.add_systems(EffectSteps, systems.run_if(ever_spawned::<S>));
    }
    add_for::<S, MeshMaterial3d<ShapeMaterial<S>>>(app);
    #[cfg(feature = "2d")]
    add_for::<S, MeshMaterial2d<ShapeMaterial<S>>>(app);
}

/// As one command, since a system's queue keeps the size of its busiest frame.
pub(super) fn insert_all<S: Shape>(In(shapes): In<Vec<(Entity, Packed<S>)>>, mut commands: Commands) {
    commands.queue(|world: &mut World| {
        for (entity, packed) in shapes {
            _ = world.get_entity_mut(entity).map(|entity| insert(entity, packed));
        }
    });
}

/// A bare entity gets its mesh components at once. If a crowd went through the steps together, each
/// step's archetype would keep room for all of it, for good.
fn insert<S: Shape>(mut entity: EntityWorldMut, packed: Packed<S>) {
    let (form, slot) = (packed.form, packed.slot.clone());
    entity.insert(packed);
    if !form.is_2d && !entity.contains::<Attached>() && !entity.contains::<Mesh3d>() {
        tag::point_now(&mut entity, &slot);
        // Bevy would add this a frame later. No shape has motion vectors, so any value does.
        entity.insert(PreviousGlobalTransform::default());
        put_on::<S, MeshMaterial3d<ShapeMaterial<S>>>(entity);
    }
}

fn detach<S: Shape, M: MeshMaterial>(
    mut commands: Commands,
    shapes: Query<
        (Entity, Option<&Packed<S>>, Option<&M::Mesh>),
        (With<M>, Or<(Without<Packed<S>>, Changed<Packed<S>>)>),
    >,
) {
    for (entity, packed, mesh) in &shapes {
        if packed.is_none_or(|packed| packed.form.is_2d != M::IS_2D) {
            let mut entity = commands.entity(entity);
            entity.try_remove::<(M, Attached, Bounds, Aabb, NoAutoAabb, SortBias)>();
            // The game may have put a mesh of its own in the effect's place.
            if mesh.is_some_and(|mesh| ShapeMesh::is_one(mesh.id())) {
                entity.try_remove::<M::Mesh>();
            }
        }
    }
}

fn attach<S: Shape, M: MeshMaterial>(
    mut commands: Commands,
    shapes: Query<
        (Entity, &Packed<S>),
        Or<(Changed<Packed<S>>, Changed<M::Mesh>, Without<M::Mesh>, Without<M>, Without<Aabb>)>,
    >,
) {
    for (entity, _) in shapes.iter().filter(|(_, packed)| packed.form.is_2d == M::IS_2D) {
        commands.entity(entity).queue_silenced(put_on::<S, M>);
    }
}

/// A command, so that it sees what another effect has put on in this same frame.
fn put_on<S: Shape, M: MeshMaterial>(mut entity: EntityWorldMut) {
    if entity.get::<Attached>().is_some_and(|attached| attached.material != TypeId::of::<M>()) {
        return entity.resource_mut::<Warnings>().once(
            "an entity can show one `FlyLine`, `Beam` or `RingPulse` at a time; the second waits until the first is removed".into(),
        );
    }
    let Some(packed) = entity.get::<Packed<S>>() else { return };
    let (Form { mesh, look, bounds, .. }, slot) = (packed.form, packed.slot.clone());
    let (mesh, material) = (mesh.handle(), look.id());
    let place = (
        Attached { material: TypeId::of::<M>(), slot },
        bounds,
        bounds.core,
        NoAutoAabb,
        SortBias(S::SORT_BIAS),
    );
    // Writing either handle makes Bevy look for the pipeline again.
    let is_on = entity.get::<M::Mesh>().is_some_and(|current| current.id() == mesh.id())
        && entity.get::<M>().is_some_and(|current| current.material() == material.id());
    match is_on {
        true => entity.insert(place),
        // A mesh has one material, and a `Restyle` that has just ended gives the old one back.
        false => remove_materials(&mut entity).insert((place, M::Mesh::from(mesh), M::from(material))),
    };
}

/// Every kind of 3D material in the app, found when the first shape is put on.
#[derive(Resource)]
struct MaterialComponents(Vec<ComponentId>);

impl FromWorld for MaterialComponents {
    fn from_world(world: &mut World) -> Self {
        Self(MaterialKind::all(world).into_iter().map(|kind| kind.component).collect())
    }
}

fn remove_materials<'a, 'w>(entity: &'a mut EntityWorldMut<'w>) -> &'a mut EntityWorldMut<'w> {
    entity.world_scope(|world| _ = world.init_resource::<MaterialComponents>());
    let kinds = entity.resource::<MaterialComponents>().0.iter().copied();
    let present: Vec<_> = kinds.filter(|kind| entity.contains_id(*kind)).collect();
    present.into_iter().fold(entity, EntityWorldMut::remove_by_id)
}
