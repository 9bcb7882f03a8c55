//! The one owner of what an effect that makes its own geometry puts on its entity.
//!
//! The effect only says what it wants, in an [`Outfit`]. The mesh, the material, the bounds and the
//! tag follow from that, whatever a clone, a scene or an earlier effect left there.

use core::{any::TypeId, ops::Deref};

use bevy::{
    asset::uuid::Uuid,
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    ecs::component::{ComponentId, Mutable},
    pbr::PreviousGlobalTransform,
    prelude::*,
};

use super::{
    Bounds, ShapeMesh, SortBias, dimension,
    material::{ShapeMaterial, add_shape_material},
    tag::{self, HasTexels},
};
use crate::{
    base::{EffectSteps, Holder, Step, ever_spawned, refresh_on_waking, sanitize::Warnings},
    table::Slot,
};

pub(super) fn plugin(app: &mut App) {
    tag::point_at::<Worn, ()>(app);
}

/// An effect component that is drawn from its texels.
pub(crate) trait Shape: Component<Mutability = Mutable> {
    /// As the game knows it.
    const NAME: &str;
    /// How much nearer than its middle it is sorted.
    const SORT_BIAS: f32 = 0.0;
    /// What else it keeps while it is drawn.
    type State: Send + Sync + 'static;
}

/// Insert it in [`Step::Build`]. It goes when `C` does.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Outfit<C: Shape> {
    pub(crate) slot: Slot,
    pub(crate) mesh: ShapeMesh,
    pub(crate) material: Uuid,
    pub(crate) bounds: Bounds,
    pub(crate) is_2d: bool,
    pub(crate) state: C::State,
}

impl<C: Shape> Outfit<C> {
    /// Inserts it, and puts it on a bare entity at once. If a crowd went through the steps together,
    /// each step's archetype would keep room for all of it, for good.
    pub(crate) fn wear<M: ShapeMaterial>(self, mut entity: EntityWorldMut) {
        let is_bare = !self.is_2d && !entity.contains::<Worn>() && !entity.contains::<Mesh3d>();
        let slot = self.slot.clone();
        entity.insert(self);
        if is_bare {
            tag::borrow_now::<Worn>(&mut entity, &slot);
            // Bevy would add this a frame later. No shape has motion vectors, so any value does.
            entity.insert(PreviousGlobalTransform::default());
            put_on::<C, MeshMaterial3d<M>>(entity);
        }
    }
}

/// The component that holds a shape's private material.
pub(crate) trait Garment: Holder + From<Handle<Self::Material>> {
    type Mesh: Component + From<Handle<Mesh>> + Deref<Target = Handle<Mesh>>;
    const IS_2D: bool;
}

impl<M: Material> Garment for MeshMaterial3d<M> {
    type Mesh = Mesh3d;
    const IS_2D: bool = false;
}

#[cfg(feature = "2d")]
impl<M: bevy::sprite_render::Material2d> Garment for MeshMaterial2d<M> {
    type Mesh = Mesh2d;
    const IS_2D: bool = true;
}

/// On an entity while its mesh components are an outfit's.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(super) struct Worn {
    garment: TypeId,
    pub(super) bounds: Bounds,
    slot: Slot,
}

impl HasTexels for Worn {
    fn slot(&self) -> &Slot {
        &self.slot
    }
}

/// Draws the effect `C` with the material `M`.
pub(crate) fn add_shape<C: Shape, M: ShapeMaterial>(app: &mut App) {
    add_shape_material::<M>(app);
    dimension::follow_cameras::<C>(app);
    refresh_on_waking::<C>(app);
    app.add_systems(EffectSteps, discard::<C>.run_if(ever_spawned::<C>).in_set(Step::Clear));
    add_garment::<C, MeshMaterial3d<M>>(app);
    #[cfg(feature = "2d")]
    add_garment::<C, MeshMaterial2d<M>>(app);
}

fn add_garment<C: Shape, G: Garment>(app: &mut App) {
    let systems = (undress::<C, G>.in_set(Step::Undress), dress::<C, G>.in_set(Step::Dress));
    app.add_systems(EffectSteps, systems.run_if(ever_spawned::<C>));
}

fn discard<C: Shape>(mut commands: Commands, ended: Query<Entity, (With<Outfit<C>>, Without<C>)>) {
    for entity in &ended {
        commands.entity(entity).try_remove::<Outfit<C>>();
    }
}

fn undress<C: Shape, G: Garment>(
    mut commands: Commands,
    wearers: Query<
        (Entity, Option<&Outfit<C>>, Option<&G::Mesh>),
        (With<G>, Or<(Without<Outfit<C>>, Changed<Outfit<C>>)>),
    >,
) {
    for (entity, outfit, mesh) in &wearers {
        if outfit.is_none_or(|outfit| outfit.is_2d != G::IS_2D) {
            let mut entity = commands.entity(entity);
            entity.try_remove::<(G, Worn, Aabb, NoAutoAabb, SortBias)>();
            // The game may have put a mesh of its own in the effect's place.
            if mesh.is_some_and(|mesh| ShapeMesh::is_one(mesh.id())) {
                entity.try_remove::<G::Mesh>();
            }
        }
    }
}

fn dress<C: Shape, G: Garment>(
    mut commands: Commands,
    wearers: Query<
        (Entity, &Outfit<C>),
        Or<(Changed<Outfit<C>>, Changed<G::Mesh>, Without<G::Mesh>, Without<G>, Without<Aabb>)>,
    >,
) {
    for (entity, _) in wearers.iter().filter(|(_, outfit)| outfit.is_2d == G::IS_2D) {
        commands.entity(entity).queue_silenced(put_on::<C, G>);
    }
}

/// A command, so that it sees what another effect has put on in this same frame.
fn put_on<C: Shape, G: Garment>(mut entity: EntityWorldMut) {
    if entity.get::<Worn>().is_some_and(|worn| worn.garment != TypeId::of::<G>()) {
        return entity.resource_mut::<Warnings>().once(
            "an entity can show one `FlyLine`, `Beam` or `RingPulse` at a time; the second waits until the first is removed".into(),
        );
    }
    let Some(outfit) = entity.get::<Outfit<C>>() else { return };
    let (mesh, material) = (outfit.mesh.handle(), Handle::from(outfit.material));
    let worn = Worn { garment: TypeId::of::<G>(), bounds: outfit.bounds, slot: outfit.slot.clone() };
    let place = (worn, outfit.bounds.core, NoAutoAabb, SortBias(C::SORT_BIAS));
    // Writing either handle makes Bevy look for the pipeline again.
    let is_on = entity.get::<G::Mesh>().is_some_and(|worn| worn.id() == mesh.id())
        && entity.get::<G>().is_some_and(|worn| worn.material() == material.id());
    match is_on {
        true => entity.insert(place),
        // A mesh has one material, and a `Restyle` that has just ended gives the old one back.
        false => remove_materials(&mut entity).insert((place, G::Mesh::from(mesh), G::from(material))),
    };
}

/// Every kind of 3D material in the app, found when the first shape is put on.
#[derive(Resource)]
struct MaterialKinds(Vec<ComponentId>);

impl FromWorld for MaterialKinds {
    fn from_world(world: &mut World) -> Self {
        Self(tag::material_components(world).into_iter().map(|(_, component)| component).collect())
    }
}

fn remove_materials<'a, 'w>(entity: &'a mut EntityWorldMut<'w>) -> &'a mut EntityWorldMut<'w> {
    entity.world_scope(|world| _ = world.init_resource::<MaterialKinds>());
    let kinds = entity.resource::<MaterialKinds>().0.iter().copied();
    let worn: Vec<_> = kinds.filter(|kind| entity.contains_id(*kind)).collect();
    worn.into_iter().fold(entity, EntityWorldMut::remove_by_id)
}
