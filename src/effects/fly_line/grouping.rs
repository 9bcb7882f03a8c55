//! Keeps lines in a few batches, whatever their meshes.
//!
//! Bevy sorts transparent meshes by depth and batches only neighbours, so two kinds of line that
//! are mixed in depth would take thousands of draw calls. Lines with no other transparent mesh
//! between them are regrouped by mesh. Their order against everything else stays.

use core::any::TypeId;

use bevy::{
    core_pipeline::core_3d::Transparent3d,
    pbr::{RenderMaterialInstances, RenderMeshInstances},
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_phase::{ViewSortedRenderPhases, sort_phase_system},
    },
};

use super::{
    FlyLine,
    geometry::{POINTS, RIBBON},
};
use crate::{kinds::shape::ShapeMaterial, render::ground::OrderMarkers, version::RenderMaterialBindings};

type LineMaterial = ShapeMaterial<FlyLine>;

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp).add_systems(
        Render,
        regroup
            .run_if(any_line_material)
            .in_set(RenderSystems::PhaseSort)
            .after(sort_phase_system::<Transparent3d>)
            .after(OrderMarkers),
    );
}

fn any_line_material(materials: Res<RenderMaterialBindings>) -> bool {
    [RIBBON, POINTS].iter().any(|look| materials.contains_key(&look.id::<LineMaterial>().id().untyped()))
}

fn regroup(
    mut phases: ResMut<ViewSortedRenderPhases<Transparent3d>>,
    materials: Res<RenderMaterialInstances>,
    meshes: Res<RenderMeshInstances>,
) {
    for phase in phases.values_mut() {
        // Where each pair of mesh and material first came in the current run of lines.
        let mut firsts = Vec::new();
        let ranks: Vec<_> = (phase.items.values().enumerate())
            .map(|(index, item)| {
                let material = materials.instances.get(&item.entity.1);
                if material.is_none_or(|material| material.asset_id.type_id() != TypeId::of::<LineMaterial>())
                {
                    firsts.clear();
                    return index;
                }
                let mesh = (meshes.mesh_asset_id(item.entity.1), material.map(|material| material.asset_id));
                let first = firsts.iter().find(|(known, _)| *known == mesh).map(|(_, first)| *first);
                first.unwrap_or_else(|| {
                    firsts.push((mesh, index));
                    index
                })
            })
            .collect();
        if !ranks.is_sorted() {
            // Bevy works the distances out afresh before each sort of its own.
            for (item, rank) in phase.items.values_mut().zip(ranks) {
                item.distance = rank as f32;
            }
            phase.sort();
        }
    }
}
