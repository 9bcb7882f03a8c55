//! The helpers that shapes are drawn on.

use bevy::{
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    ecs::entity_disabling::Disabled,
    prelude::*,
};

use super::{ShapeMaterial, ShapeMesh, ShapeShader};
use crate::{
    base::{EffectSteps, Step},
    render::helper::Helper,
    version::OnAdd,
};

/// Keeps a shape's chunks in one order, by parting them this much in depth.
pub(crate) const SPACING: f32 = 1.0e-4;

/// Gives a helper its mesh and material, in place of any others.
pub(crate) fn attach<S: ShapeShader>(
    helper: &mut EntityWorldMut,
    mesh: Handle<Mesh>,
    material: Handle<ShapeMaterial<S>>,
    is_2d: bool,
) {
    // Writing either handle makes Bevy look for the pipeline again.
    fn put<M: Component + PartialEq, H: Component + PartialEq>(
        helper: &mut EntityWorldMut,
        mesh: M,
        material: H,
    ) {
        if helper.get() != Some(&mesh) || helper.get() != Some(&material) {
            helper.insert((mesh, material));
        }
    }
    #[cfg(feature = "2d")]
    if is_2d {
        return put(
            helper.remove::<(Mesh3d, MeshMaterial3d<ShapeMaterial<S>>)>(),
            Mesh2d(mesh),
            MeshMaterial2d(material),
        );
    } else {
        helper.remove::<(Mesh2d, MeshMaterial2d<ShapeMaterial<S>>)>();
    }
    if !is_2d {
        put(helper, Mesh3d(mesh), MeshMaterial3d(material));
    }
}

/// A scene of a whole world brings helpers that belong to nobody. They are known by their material.
pub(super) fn sweep_strays<S: ShapeShader>(app: &mut App) {
    fn add<S: ShapeShader, H: Component>(app: &mut App) {
        let mark = |added: OnAdd<H>, mut commands: Commands, helpers: Query<(), With<Helper>>| {
            if !helpers.contains(added.entity) {
                commands.entity(added.entity).try_insert(Stray { sweep: sweep::<S, H> });
            }
        };
        app.add_observer(mark);
    }
    add::<S, MeshMaterial3d<ShapeMaterial<S>>>(app);
    #[cfg(feature = "2d")]
    add::<S, MeshMaterial2d<ShapeMaterial<S>>>(app);
}

pub(super) fn plugin(app: &mut App) {
    let sweep_all = |mut commands: Commands, strays: Query<(Entity, &Stray), Allow<Disabled>>| {
        strays.iter().for_each(|(entity, stray)| _ = commands.entity(entity).queue_silenced(stray.sweep));
    };
    app.add_systems(EffectSteps, sweep_all.in_set(Step::Load));
}

/// Dealt with later, since a scene that is being written must find its entities.
#[derive(Component, Clone)]
struct Stray {
    sweep: fn(EntityWorldMut),
}

fn sweep<S: ShapeShader, H: Component>(mut entity: EntityWorldMut) {
    // In a scene of version 0.1, a beam, line or pulse is drawn on the game's own entity.
    if !entity.contains::<S>() {
        return entity.despawn();
    }
    entity.remove::<(Stray, H, Aabb, NoAutoAabb)>();
    if entity.get::<Mesh3d>().is_some_and(|mesh| ShapeMesh::is_one(mesh.id())) {
        entity.remove::<Mesh3d>();
    }
    if entity.get::<Mesh2d>().is_some_and(|mesh| ShapeMesh::is_one(mesh.id())) {
        entity.remove::<Mesh2d>();
    }
}
