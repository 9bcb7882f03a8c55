//! Names the materials that a `Restyle` cannot convert.

use bevy::{ecs::archetype::Archetype, prelude::*};

use super::{ActiveStyle, StyleSource, twins::Conversions};
use crate::{
    base::{EffectSteps, Step, Warnings, ever_spawned},
    render::{ReadsProgress, ReadsTint, material_kinds::MaterialKind},
};

pub(super) fn plugin(app: &mut App) {
    let name = name_foreign_materials.run_if(ever_spawned::<ActiveStyle>);
    app.init_resource::<ForeignMaterials>()
        .add_systems(Startup, list_foreign_materials)
        .add_systems(EffectSteps, name.in_set(Step::Report));
}

/// The game's own kinds of material.
#[derive(Resource, Default)]
struct ForeignMaterials(Vec<MaterialKind>);

fn list_foreign_materials(world: &mut World) {
    let mut materials = MaterialKind::all(world);
    materials.retain(MaterialKind::is_a_games);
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
        for MaterialKind { path, component: material } in &foreign.0 {
            if components.contains(*material) && !conversions.known.contains(&(*material, style)) {
                warnings.once(format!(
                    "`Restyle` leaves meshes with `{path}` as they are. Register an extension of `StandardMaterial` with \
                     `RestyleExtensionPlugin`, or put `KeepMaterials` on them"
                ));
            }
        }
    }
}
