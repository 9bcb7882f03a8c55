//! Finds where pointers meet hidden planes.

use core::f32::consts::FRAC_PI_2;

use bevy::{
    camera::{primitives::Aabb, visibility::RenderLayers},
    ecs::query::QueryData,
    math::Affine3A,
    picking::pointer::PointerId,
    prelude::*,
    window::WindowEvent,
};

use super::{
    aim::{Aim, Interface, Pointers, View},
    mesh_surface,
};
use crate::base::{AppExt, Is2d, Private, ShaderworksSystems, check_plugin, needs_plugin};

/// On a mesh, a longer move in UV has crossed a seam.
const SEAM: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.register_type::<PointerPlane>()
        .provide_anywhere::<PointerPlane>()
        .add_message::<WindowEvent>()
        .add_message::<bevy::picking::pointer::PointerInput>()
        .add_systems(PreUpdate, find_hits.in_set(ShaderworksSystems::Pointers));
    #[cfg(not(feature = "ui"))]
    app.add_systems(PreUpdate, ask_for_the_ui_feature.run_if(any_with_component::<PointerPlane>));
}

/// A hidden, two-sided rectangle that reports each pointer over it in [`PlaneHits`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn spawn(mut commands: Commands) {
///     commands.spawn(PointerPlane::floor(Vec2::splat(20.0)));
/// }
///
/// fn pulse_at_clicks(mut commands: Commands, planes: Query<&PlaneHits>) {
///     for hit in planes.iter().flat_map(|hits| hits.iter()).filter(|hit| hit.just_pressed) {
///         commands.spawn((RingPulse::once(2.0), Transform::from_translation(hit.position)));
///     }
/// }
/// ```
///
/// # Usage notes
///
/// - It works with the mouse, every touch, and custom pointers of Bevy's picking.
/// - It is seen through the topmost camera under the pointer that shares a render layer with it:
///   a 2D one if the entity has a `Mesh2d`, and otherwise a 3D one if there is any.
/// - On a camera it covers the viewport, and on a UI node (feature `ui`) the node. `size` and
///   `rotation` are then not used.
/// - With `on_mesh`, it is the entity's own mesh, of any shape.
/// - It never blocks the game's picking, and meshes do not block it.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Visibility, PlaneHits)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::pointer::plane"]
pub struct PointerPlane {
    /// Width and height, in the entity's own units, about its origin.
    pub size: Vec2,
    /// Turns the plane from the entity's XY plane, where it lies as a `Rectangle` mesh does.
    pub rotation: Quat,
    /// Follows the entity's mesh and its UVs, in its rest pose, in place of a rectangle. `size` then gives
    /// only the proportions of its picture. A [`TrailBrush`](crate::TrailBrush) does not paint on it.
    pub on_mesh: bool,
    /// Ignores a pointer over an egui window (feature `egui`), or over a UI node (feature `ui`)
    /// with `Interaction`, `Hovered` or an observer. Bare layout nodes never block.
    pub blocked_by_ui: bool,
    #[doc(hidden)]
    #[reflect(ignore)]
    pub _private: Private,
}

needs_plugin!(PointerPlane, "PointerPlanePlugin");

impl Default for PointerPlane {
    fn default() -> Self {
        Self::new(Vec2::ONE)
    }
}

impl PointerPlane {
    /// Upright, matching a `Rectangle` mesh of this size.
    pub fn new(size: Vec2) -> Self {
        Self { size, rotation: Quat::IDENTITY, on_mesh: false, blocked_by_ui: true, _private: default() }
    }

    /// Level, matching a default `Plane3d` mesh of this size.
    pub fn floor(size: Vec2) -> Self {
        Self { rotation: Quat::from_rotation_x(-FRAC_PI_2), ..Self::new(size) }
    }

    /// The plane of a mesh that lies flat about its origin.
    pub(super) fn fitted(bounds: &Aabb) -> Option<Self> {
        let size = 2.0 * Vec3::from(bounds.half_extents);
        let thin = 1.0e-4 * size.max_element();
        let centered = bounds.center.length() <= thin;
        let upright = (centered && size.z <= thin).then(|| Self::new(size.xy()));
        upright.or((centered && size.y <= thin).then(|| Self::floor(size.xz())))
    }

    pub(crate) fn world_size(&self, transform: &GlobalTransform) -> Vec2 {
        if self.on_mesh {
            return self.size;
        }
        let axes = self.world_from_uv(transform).matrix3;
        Vec2::new(axes.x_axis.length(), axes.y_axis.length())
    }

    /// The place straight beneath a position, if that is within `reach` of the plane.
    pub(crate) fn uv_beneath(&self, transform: &GlobalTransform, position: Vec3, reach: f32) -> Option<Vec2> {
        let world_from_uv = self.world_from_uv(transform);
        let normal = world_from_uv.matrix3.x_axis.cross(world_from_uv.matrix3.y_axis).normalize();
        let height = (Vec3A::from(position) - world_from_uv.translation).dot(normal);
        (height.abs() <= reach && !self.on_mesh)
            .then(|| world_from_uv.inverse().transform_point3(position).xy())
    }

    /// Takes `(u, v, 0)` to the world.
    fn world_from_uv(&self, transform: &GlobalTransform) -> Affine3A {
        let scale = Vec3::new(self.size.x, -self.size.y, 1.0);
        transform.affine()
            * Affine3A::from_quat(self.rotation)
            * Affine3A::from_scale(scale)
            * Affine3A::from_translation(Vec3::new(-0.5, -0.5, 0.0))
    }
}

/// On a plane with no 2D mesh of its own, whose effect is drawn in 2D.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct LiesIn2d;

/// On these, `z` is an order and no height, so every brush is within reach.
pub(crate) type IsPlane2d = Or<(Is2d, With<LiesIn2d>)>;

/// The pointers on a [`PointerPlane`] this frame, ready before `Update`.
#[derive(Component, Clone, Debug, Default)]
#[component(clone_behavior = Ignore)]
pub struct PlaneHits {
    hits: Vec<PlaneHit>,
    /// Width over height, for a plane on a camera or a node.
    pub(super) flat_aspect: Option<f32>,
}

impl core::ops::Deref for PlaneHits {
    type Target = [PlaneHit];

    fn deref(&self) -> &[PlaneHit] {
        &self.hits
    }
}

/// One pointer on a [`PointerPlane`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlaneHit {
    /// Which pointer it is.
    pub pointer: PointerId,
    /// The camera that it looks through.
    pub camera: Entity,
    /// From (0, 0) at the plane's top-left corner to (1, 1), as textures are.
    pub uv: Vec2,
    /// `uv` in the frame before, or `None` if the pointer has just arrived, or crossed a mesh's seam.
    pub previous_uv: Option<Vec2>,
    /// In the world. On a camera or a node, it is on the camera's near plane.
    pub position: Vec3,
    /// The change of `uv` in a second of real time.
    pub velocity: Vec2,
    /// Whether a button or finger is down.
    pub pressed: bool,
    /// Whether it went down this frame, even if it has come up again.
    pub just_pressed: bool,
}

#[derive(QueryData)]
struct Place {
    entity: Entity,
    plane: &'static PointerPlane,
    transform: &'static GlobalTransform,
    visibility: &'static InheritedVisibility,
    layers: Option<&'static RenderLayers>,
    mesh: (Option<&'static Mesh3d>, Option<&'static Mesh2d>, Option<&'static Aabb>),
    is_camera: Has<Camera>,
    #[cfg(feature = "ui")]
    node: Option<(&'static ComputedNode, &'static UiGlobalTransform, &'static ComputedUiTargetCamera)>,
}

struct Meeting<'a> {
    view: &'a View,
    uv: Vec2,
    position: Vec3,
    flat_size: Option<Vec2>,
}

impl PlaceItem<'_, '_> {
    fn meet<'a>(&self, aim: &'a Aim, is_2d: bool, meshes: Option<&Assets<Mesh>>) -> Option<Meeting<'a>> {
        let in_viewport =
            |view: &'a View, uv, size| Meeting { view, uv, position: view.ray.origin, flat_size: Some(size) };
        if self.is_camera {
            let view = aim.views.iter().find(|view| view.camera == self.entity)?;
            return Some(in_viewport(
                view,
                (aim.position - view.viewport.min) / view.viewport.size(),
                view.viewport.size(),
            ));
        }
        #[cfg(feature = "ui")]
        if let Some((node, transform, camera)) = self.node {
            let view = aim.views.iter().find(|view| Some(view.camera) == camera.get())?;
            let centered =
                node.normalize_point(*transform, (aim.position - view.viewport.min) * view.scale_factor)?;
            return Some(in_viewport(view, centered + 0.5, node.size()));
        }

        let sees = |view: &&View| view.layers.intersects(self.layers.unwrap_or_default());
        let wants_2d = is_2d || aim.views.iter().all(|view| view.is_2d);
        let view = aim.views.iter().filter(sees).find(|view| view.is_2d == wants_2d)?;
        if self.plane.on_mesh {
            let (in_3d, in_2d, bounds) = self.mesh;
            let mesh = meshes?.get(in_3d.map(|mesh| &mesh.0).or(in_2d.map(|mesh| &mesh.0))?);
            let (uv, position) = mesh_surface::meet(view.ray, mesh, bounds?, self.transform)?;
            return Some(Meeting { view, uv, position, flat_size: None });
        }
        let uv_from_world = self.plane.world_from_uv(self.transform).inverse();
        let (origin, direction) = (
            uv_from_world.transform_point3(view.ray.origin),
            uv_from_world.transform_vector3(*view.ray.direction),
        );
        let distance = -origin.z / direction.z;
        (distance >= 0.0).then(|| Meeting {
            view,
            uv: (origin + distance * direction).xy(),
            position: view.ray.get_point(distance),
            flat_size: None,
        })
    }
}

fn find_hits(
    mut pointers: Pointers,
    interface: Interface,
    mut planes: Query<(Place, &mut PlaneHits)>,
    planes_2d: Query<(), IsPlane2d>,
    meshes: Option<Res<Assets<Mesh>>>,
    time: Res<Time<Real>>,
) {
    pointers.read_events();
    if planes.is_empty() {
        return;
    }
    let aims = pointers.aims();
    for (place, mut hits) in &mut planes {
        let mut found = PlaneHits { hits: Vec::new(), flat_aspect: hits.flat_aspect };
        for aim in aims.iter().filter(|_| place.visibility.get()) {
            let Some(meeting) = place
                .meet(aim, planes_2d.contains(place.entity), meshes.as_deref())
                .filter(|meeting| Rect::new(0.0, 0.0, 1.0, 1.0).contains(meeting.uv))
            else {
                continue;
            };
            if place.plane.blocked_by_ui && interface.blocks(aim.pointer, place.entity) {
                continue;
            }
            let previous_uv = hits
                .iter()
                .find(|hit| hit.pointer == aim.pointer && hit.camera == meeting.view.camera)
                .map(|hit| hit.uv)
                .filter(|previous| !place.plane.on_mesh || previous.distance(meeting.uv) < SEAM);
            let velocity = previous_uv.map(|previous| (meeting.uv - previous) / time.delta_secs());
            found.flat_aspect = meeting.flat_size.map(|size| size.x / size.y);
            found.hits.push(PlaneHit {
                pointer: aim.pointer,
                camera: meeting.view.camera,
                uv: meeting.uv,
                previous_uv,
                position: meeting.position,
                velocity: velocity.filter(|velocity| velocity.is_finite()).unwrap_or_default(),
                pressed: aim.pressed,
                just_pressed: aim.just_pressed,
            });
        }
        if found.hits != hits.hits {
            *hits = found;
        }
    }
}

/// Without the feature, buttons are known only by the name that Bevy registers.
#[cfg(not(feature = "ui"))]
fn ask_for_the_ui_feature(
    world: &World,
    planes: Query<(&PointerPlane, &PlaneHits)>,
    mut is_said: Local<bool>,
) {
    if *is_said
        || !planes.iter().any(|(plane, hits)| plane.blocked_by_ui && hits.iter().any(|hit| hit.just_pressed))
    {
        return;
    }
    let registry = world.resource::<AppTypeRegistry>().read();
    let button = registry
        .get_with_short_type_path("Interaction")
        .and_then(|kind| world.components().get_id(kind.type_id()));
    if button
        .is_some_and(|button| world.archetypes().iter().any(|kind| !kind.is_empty() && kind.contains(button)))
    {
        warn!(
            "an effect answers the pointer through the game's buttons; turn on bevy_shaderworks's feature `ui`"
        );
        *is_said = true;
    }
}
