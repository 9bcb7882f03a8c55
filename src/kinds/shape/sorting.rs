//! Sorts shapes among other see-through things by where they are drawn.
//!
//! Bevy goes by the middle of a mesh's positions, and a shape's mesh has none.

use bevy::{
    camera::primitives::Aabb,
    core_pipeline::{
        core_2d::Transparent2d,
        core_3d::{Transparent3d, TransparentSortingInfo3d},
    },
    math::FloatOrd,
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderSystems,
        render_phase::{ViewSortedRenderPhases, sort_phase_system},
        sync_world::MainEntityHashMap,
    },
};

pub(super) fn plugin(app: &mut App) {
    let place = place
        .run_if(|places: Res<Places>| !places.0.is_empty())
        .in_set(RenderSystems::PhaseSort)
        .before(sort_phase_system::<Transparent3d>)
        .before(sort_phase_system::<Transparent2d>);
    app.sub_app_mut(RenderApp)
        .init_resource::<Places>()
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, place);
}

/// Sorts a mesh at the middle of its `Aabb`, and this much nearer.
#[derive(Component, Clone, Copy)]
#[component(clone_behavior = Ignore)]
pub(crate) struct SortBias(pub(crate) f32);

#[derive(Resource, Default)]
struct Places(MainEntityHashMap<(Vec3, f32)>);

fn extract(
    moved: Extract<
        Query<
            (Entity, &SortBias, &Aabb, &GlobalTransform),
            Or<(Changed<SortBias>, Changed<Aabb>, Changed<GlobalTransform>)>,
        >,
    >,
    mut removed: Extract<RemovedComponents<SortBias>>,
    mut places: ResMut<Places>,
) {
    removed
        .read()
        .for_each(|entity| _ = places.0.remove(&bevy::render::sync_world::MainEntity::from(entity)));
    for (entity, bias, aabb, transform) in &moved {
        places.0.insert(entity.into(), (transform.transform_point(aabb.center.into()), bias.0));
    }
}

fn place(
    places: Res<Places>,
    mut phases_3d: ResMut<ViewSortedRenderPhases<Transparent3d>>,
    mut phases_2d: ResMut<ViewSortedRenderPhases<Transparent2d>>,
) {
    for item in phases_3d.values_mut().flat_map(|phase| phase.items.values_mut()) {
        if let Some(&(mesh_center, depth_bias)) = places.0.get(&item.entity.1) {
            item.sorting_info = TransparentSortingInfo3d::Sorted { mesh_center, depth_bias };
        }
    }
    for item in phases_2d.values_mut().flat_map(|phase| phase.items.values_mut()) {
        if let Some((center, bias)) = places.0.get(&item.entity.1) {
            item.sort_key = FloatOrd(center.z + bias);
        }
    }
}
