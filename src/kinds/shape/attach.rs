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

use super::{Bounds, ShapeMaterial, ShapeMesh, ShapeShader, SharedLook, SortBias};
use crate::{
    base::{EffectSteps, Holder, Step, ever_spawned, sanitize::Warnings},
    render::{
        material_kinds::MaterialKind,
        table::Slot,
        tag::{self, HasTexels},
    },
};

pub(super) fn plugin(app: &mut App) {
    tag::point_at::<Attached, ()>(app);
}

/// A component that says what its entity is to be drawn with.
pub(super) trait Wanted: HasTexels {
    type Shader: ShapeShader;
    const SORT_BIAS: f32;

    fn form(&self) -> Form;
}

/// What a shape is drawn with.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Form {
    pub(crate) mesh: ShapeMesh,
    pub(crate) look: SharedLook,
    pub(crate) bounds: Bounds,
    pub(crate) is_2d: bool,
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

pub(super) fn add<W: Wanted>(app: &mut App) {
    fn add_for<W: Wanted, M: MeshMaterial>(app: &mut App) {
        let systems = (detach::<W, M>.in_set(Step::Detach), attach::<W, M>.in_set(Step::Attach));
        app.add_systems(EffectSteps, systems.run_if(ever_spawned::<W::Shader>));
    }
    add_for::<W, MeshMaterial3d<ShapeMaterial<W::Shader>>>(app);
    #[cfg(feature = "2d")]
    add_for::<W, MeshMaterial2d<ShapeMaterial<W::Shader>>>(app);
}

/// Inserts `wanted`, and on a bare entity its mesh components too. If a crowd went through the steps together, each
/// step's archetype would keep room for all of it, for good.
pub(super) fn insert<W: Wanted>(mut entity: EntityWorldMut, wanted: W) {
    let (form, slot) = (wanted.form(), wanted.slot().clone());
    entity.insert(wanted);
    if !form.is_2d && !entity.contains::<Attached>() && !entity.contains::<Mesh3d>() {
        tag::point_now(&mut entity, &slot);
        // Bevy would add this a frame later. No shape has motion vectors, so any value does.
        entity.insert(PreviousGlobalTransform::default());
        put_on::<W, MeshMaterial3d<ShapeMaterial<W::Shader>>>(entity);
    }
}

fn detach<W: Wanted, M: MeshMaterial>(
    mut commands: Commands,
    shapes: Query<(Entity, Option<&W>, Option<&M::Mesh>), (With<M>, Or<(Without<W>, Changed<W>)>)>,
) {
    for (entity, wanted, mesh) in &shapes {
        if wanted.is_none_or(|wanted| wanted.form().is_2d != M::IS_2D) {
            let mut entity = commands.entity(entity);
            entity.try_remove::<(M, Attached, Bounds, Aabb, NoAutoAabb, SortBias)>();
            // The game may have put a mesh of its own in the effect's place.
            if mesh.is_some_and(|mesh| ShapeMesh::is_one(mesh.id())) {
                entity.try_remove::<M::Mesh>();
            }
        }
    }
}

fn attach<W: Wanted, M: MeshMaterial>(
    mut commands: Commands,
    shapes: Query<
        (Entity, &W),
        Or<(Changed<W>, Changed<M::Mesh>, Without<M::Mesh>, Without<M>, Without<Aabb>)>,
    >,
) {
    for (entity, _) in shapes.iter().filter(|(_, wanted)| wanted.form().is_2d == M::IS_2D) {
        commands.entity(entity).queue_silenced(put_on::<W, M>);
    }
}

/// A command, so that it sees what another effect has put on in this same frame.
fn put_on<W: Wanted, M: MeshMaterial>(mut entity: EntityWorldMut) {
    if entity.get::<Attached>().is_some_and(|attached| attached.material != TypeId::of::<M>()) {
        return entity.resource_mut::<Warnings>().once(
            "an entity can show one `FlyLine`, `Beam` or `RingPulse` at a time; the second waits until the first is removed".into(),
        );
    }
    let Some(wanted) = entity.get::<W>() else { return };
    let (Form { mesh, look, bounds, .. }, slot) = (wanted.form(), wanted.slot().clone());
    let (mesh, material) = (mesh.handle(), look.id());
    let place = (
        Attached { material: TypeId::of::<M>(), slot },
        bounds,
        bounds.core,
        NoAutoAabb,
        SortBias(W::SORT_BIAS),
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
