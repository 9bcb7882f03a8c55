//! Which markers each camera sees, what is ground to them, and their order among see-through things.

use bevy::{
    camera::{
        primitives::{Aabb, Frustum},
        visibility::RenderLayers,
    },
    core_pipeline::core_3d::Transparent3d,
    ecs::entity::EntityHashMap,
    math::{Affine3A, FloatOrd},
    pbr::Transmissive3d,
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderSystems,
        render_phase::{ViewSortedRenderPhases, sort_phase_system},
        sync_world::{MainEntity, MainEntityHashMap, MainEntityHashSet, RenderEntity},
        view::ExtractedView,
    },
};

use super::{NotGround, OnGround};
use crate::{
    base::{Nearest, sanitize},
    render::{
        Warming,
        helper::Helper,
        redraw::{AskForRedraws, Layer, Opacity, Output, Redraws, SeenMeshes},
        survey::{IsFigure, Surveys},
    },
};

/// A see-through mesh can be water if it is no thicker than this share of its breadth.
const FLATNESS: f32 = 0.15;
/// A marker still floats this far under it, as a share of half its box's height.
const AWASH: f32 = 0.1;

pub(super) fn plugin(app: &mut App) {
    let is_used = |footprints: Extract<Query<(), With<Footprint>>>, markers: Res<Markers>| {
        !footprints.is_empty() || !markers.views.is_empty() || !markers.unseen.is_empty()
    };
    let order =
        order.in_set(OrderMarkers).in_set(RenderSystems::PhaseSort).after(sort_phase_system::<Transparent3d>);
    app.sub_app_mut(RenderApp)
        .init_resource::<Markers>()
        .add_systems(ExtractSchedule, (extract.run_if(is_used), extract_bodies.run_if(any_in_view)).chain())
        .add_systems(Render, (ask.in_set(AskForRedraws), order).distributive_run_if(any_in_view))
        .add_systems(Render, skip_unseen.run_if(any_unseen).in_set(RenderSystems::PrepareResourcesFlush));
}

/// Where markers are moved to the front of the sorted meshes.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct OrderMarkers;

/// On the mesh that draws a marker.
#[derive(Component, Clone, Copy, PartialEq)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Footprint {
    /// Two half-axes and the centre, in the entity's space. The first crossed with the second points up.
    plane: [Vec3; 3],
    above: f32,
    below: f32,
    order: i32,
}

impl Footprint {
    pub(crate) fn new(ground: &OnGround, plane: [Vec3; 3]) -> Self {
        let [above, below, ..] = ground.texel().to_array();
        Self { plane, above, below, order: ground.order }
    }

    fn placed(&self, mesh: MainEntity, transform: &GlobalTransform) -> Marker {
        let ([across, up, center], place) = (self.plane, transform.affine());
        let outward = place.transform_vector3(across.cross(up));
        let (across, up, center) =
            (place.transform_vector3(across), place.transform_vector3(up), place.transform_point3(center));
        let normal = across.cross(up).normalize_or_zero();
        let normal = normal * normal.dot(outward).signum();
        let height = 0.5 * (self.above + self.below) * normal;
        let volume = Affine3A::from_cols(
            across.into(),
            up.into(),
            height.into(),
            (center + self.above * normal - height).into(),
        );
        let size = across.length().min(up.length());
        let rank = [center.y, -size, center.x, center.z].map(|value| FloatOrd(sanitize::finite(value)));
        Marker { mesh, volume, center: center.into(), normal: normal.into(), size, rank: (self.order, rank) }
    }
}

struct Marker {
    mesh: MainEntity,
    /// From a cube of side 2 to the box that it may paint in.
    volume: Affine3A,
    center: Vec3A,
    normal: Vec3A,
    /// Half of its shorter side.
    size: f32,
    /// The greater is on top.
    rank: (i32, [FloatOrd; 4]),
}

impl Marker {
    /// Whether a mesh that fills this box is a level sheet, at least its size, that passes through its own and
    /// is not above it.
    fn floats_on(&self, sheet: &Affine3A) -> bool {
        let reach =
            |volume: &Affine3A, way: Vec3A| volume.matrix3.transpose().mul_vec3a(way).abs().element_sum();
        let (across, up) = (self.volume.x_axis.normalize_or_zero(), self.volume.y_axis.normalize_or_zero());
        let breadth = reach(sheet, across).max(reach(sheet, up));
        let overlaps = |way: Vec3A| {
            (sheet.translation - self.volume.translation).dot(way).abs()
                <= reach(sheet, way) + reach(&self.volume, way)
        };
        let height = (sheet.translation - self.center).dot(self.normal) - reach(sheet, self.normal);
        breadth >= self.size
            && height <= AWASH * self.volume.z_axis.length()
            && reach(sheet, self.normal) <= FLATNESS * breadth
            && [self.normal, across, up].into_iter().all(overlaps)
    }
}

#[derive(Resource, Default)]
pub(super) struct Markers {
    /// Only the views that see a marker.
    pub(super) views: EntityHashMap<InView>,
    /// Those that no view sees. Bevy cannot cull them, since a marker's mesh may be far from what it paints.
    unseen: MainEntityHashSet,
}

pub(super) struct InView {
    /// Each marker's place in their order.
    ranks: MainEntityHashMap<u32>,
    water: MainEntityHashSet,
}

pub(super) fn any_in_view(markers: Res<Markers>) -> bool {
    !markers.views.is_empty()
}

fn extract(
    cameras: Extract<Query<(RenderEntity, &Camera, &Frustum, Option<&RenderLayers>), With<Camera3d>>>,
    footprints: Extract<
        Query<(Entity, &Footprint, &GlobalTransform, &ViewVisibility, Option<&RenderLayers>)>,
    >,
    sheets: Extract<
        Query<(&Aabb, &GlobalTransform), (Without<Footprint>, Without<Helper>, Without<Nearest<NotGround>>)>,
    >,
    (blended, glassy): (
        Res<ViewSortedRenderPhases<Transparent3d>>,
        Res<ViewSortedRenderPhases<Transmissive3d>>,
    ),
    (helpers, warming): (Extract<Query<&Helper>>, Extract<Query<(), With<Warming>>>),
    (mut markers, mut surveys): (ResMut<Markers>, ResMut<Surveys>),
) {
    let mut all: Vec<_> = (footprints.iter().filter(|(.., seen, _)| seen.get()))
        .map(|(mesh, footprint, transform, _, layers)| {
            (footprint.placed(mesh.into(), transform), layers.unwrap_or_default())
        })
        .collect();
    all.sort_by_key(|(marker, _)| (marker.rank, marker.mesh));

    // Only the renderer knows which meshes are see-through, as of the last frame.
    let see_through = (blended.values().flat_map(|phase| phase.items.keys()))
        .chain(glassy.values().flat_map(|phase| phase.items.keys()))
        .take_while(|_| !all.is_empty());
    let boxed = |&(_, mesh): &(Entity, MainEntity)| {
        let (bounds, transform) = sheets.get(*mesh).ok()?;
        let own = Affine3A::from_scale_rotation_translation(
            bounds.half_extents.into(),
            default(),
            bounds.center.into(),
        );
        let volume = transform.affine() * own;
        let sides = Vec3::from_array([volume.x_axis, volume.y_axis, volume.z_axis].map(Vec3A::length));
        (sides.min_element() <= FLATNESS * sides.max_element()).then_some((mesh, volume))
    };
    let sheets: Vec<_> = see_through.filter_map(boxed).collect();

    markers.views.clear();
    markers.unseen.clear();
    markers.unseen.extend(all.iter().map(|(marker, _)| marker.mesh));
    let is_warming = |mesh| warming.contains(helpers.get(mesh).map_or(mesh, |helper| helper.owner));
    let cube = Aabb { center: Vec3A::ZERO, half_extents: Vec3A::ONE };
    for (view, _, frustum, own_layers) in cameras.iter().filter(|(_, camera, ..)| camera.is_active) {
        let is_seen = |(marker, layers): &&(Marker, &RenderLayers)| {
            layers.intersects(own_layers.unwrap_or_default())
                && (frustum.intersects_obb(&cube, &marker.volume, true, false) || is_warming(*marker.mesh))
        };
        let seen: Vec<_> = all.iter().filter(is_seen).map(|(marker, _)| marker).collect();
        seen.iter().for_each(|marker| _ = markers.unseen.remove(&marker.mesh));
        if !seen.is_empty() {
            let water = sheets.iter().filter(|(_, sheet)| seen.iter().any(|marker| marker.floats_on(sheet)));
            let ranks = seen.iter().map(|marker| marker.mesh).zip(1..).collect();
            markers.views.insert(view, InView { ranks, water: water.map(|(mesh, _)| *mesh).collect() });
            surveys.views.entry(view).or_default();
        }
    }
}

fn extract_bodies(
    bodies: Extract<
        Query<(Entity, &ViewVisibility), Or<(IsFigure, (With<Mesh3d>, With<Nearest<NotGround>>))>>,
    >,
    mut surveys: ResMut<Surveys>,
) {
    for (mesh, _) in bodies.iter().filter(|(_, seen)| seen.get()) {
        surveys.identities.entry(mesh.into()).or_default().is_not_ground = true;
    }
}

fn ask(mut markers: ResMut<Markers>, seen: SeenMeshes, mut redraws: ResMut<Redraws>) {
    for (&view, InView { ranks, water }) in &mut markers.views {
        let is_water =
            |mesh: &MainEntity| water.contains(mesh) && seen.opacity(*mesh).is_none_or(Opacity::has_body);
        *water = seen.of(view).take_while(|_| !water.is_empty()).filter(is_water).collect();
        redraws.ask(view, (Layer::Water, &[Output::Depth], 1), water.iter().map(|mesh| (*mesh, [0; 4])));
        // A marker's mesh may be far from what it paints.
        redraws.unoccluded.extend(ranks.keys());
    }
}

fn any_unseen(markers: Res<Markers>) -> bool {
    !markers.unseen.is_empty()
}

/// Bevy skips an item whose batch is empty, and makes the batches again in each frame.
fn skip_unseen(markers: Res<Markers>, mut phases: ResMut<ViewSortedRenderPhases<Transparent3d>>) {
    for items in phases.values_mut().map(|phase| &mut phase.items) {
        let mut first = 0;
        while let Some((_, item)) = items.get_index(first) {
            let batch = first..(first + item.batch_range.len().max(1)).min(items.len());
            first = batch.end;
            if batch.clone().all(|index| markers.unseen.contains(&items[index].entity.1)) {
                batch.for_each(|index| items[index].batch_range = 0..0);
            }
        }
    }
}

/// The water beneath markers is drawn first, then they, and then everything else as it was sorted.
fn order(
    markers: Res<Markers>,
    views: Query<&ExtractedView>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent3d>>,
) {
    for (view, InView { ranks, water }) in &markers.views {
        if let Some(phase) = views.get(*view).ok().and_then(|view| phases.get_mut(&view.retained_view_entity))
        {
            phase.items.sort_by_cached_key(|(_, mesh), _| match water.contains(mesh) {
                true => 0,
                false => ranks.get(mesh).copied().unwrap_or(u32::MAX),
            });
        }
    }
}
