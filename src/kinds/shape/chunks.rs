//! For effects that are drawn by helpers.

use bevy::prelude::*;

use super::{ShapeMaterial, ShapeShader};
use crate::{
    base::{EffectSteps, Step},
    render::helper::Helper,
    version::OnAdd,
};

/// Keeps a shape's chunks in one order, by parting them this much in depth.
pub(crate) const SPACING: f32 = 1.0e-4;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EffectSteps, despawn_strays.run_if(any_with_component::<Stray>).in_set(Step::Load));
}

/// Gives a helper its mesh and material.
pub(crate) fn attach<S: ShapeShader>(
    mut helper: EntityWorldMut,
    mesh: Handle<Mesh>,
    material: Handle<ShapeMaterial<S>>,
    is_2d: bool,
) {
    match is_2d {
        #[cfg(feature = "2d")]
        true => helper.insert((Mesh2d(mesh), MeshMaterial2d(material))),
        _ => helper.insert((Mesh3d(mesh), MeshMaterial3d(material))),
    };
}

/// A scene of a whole world brings helpers that belong to nobody. They are known by their material.
pub(crate) fn sweep_strays<S: ShapeShader>(app: &mut App) {
    fn sweep<H: Component>(added: OnAdd<H>, mut commands: Commands, helpers: Query<(), With<Helper>>) {
        if !helpers.contains(added.entity) {
            commands.entity(added.entity).try_insert(Stray);
        }
    }
    app.add_observer(sweep::<MeshMaterial3d<ShapeMaterial<S>>>);
    #[cfg(feature = "2d")]
    app.add_observer(sweep::<MeshMaterial2d<ShapeMaterial<S>>>);
}

/// Despawned later, since a scene that is being written must find its entities.
#[derive(Component)]
struct Stray;

fn despawn_strays(mut commands: Commands, strays: Query<Entity, With<Stray>>) {
    strays.iter().for_each(|stray| commands.entity(stray).try_despawn());
}
