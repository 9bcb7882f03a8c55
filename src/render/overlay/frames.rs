//! Says where each fade and shine is: a wipe, for one, crosses the bounds of all that it is on.

use bevy::{
    camera::{primitives::Aabb, visibility::VisibilitySystems},
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    math::Affine3A,
    platform::collections::HashMap,
    prelude::*,
};

use super::{
    Fade, FadeForm, Flash, Overlaid,
    records::{FADE_SIZE, Records, SHINE_CENTER},
};
use crate::{
    base::{Is2d, sanitize},
    render::MaterialTable,
    version::mesh_bounds,
};

/// A flat thing burns in patches as if its longer side had this many world units.
const FLAT_UNITS: f32 = 1.2;
/// What grows to this many times its size as it burns is measured again.
const REGROWTH: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    let any_shaped = |records: Res<Records>, kindled: Res<Kindled>| {
        records.shaped().next().is_some() || !kindled.0.is_empty()
    };
    let write = write.run_if(any_shaped).after(VisibilitySystems::CheckVisibility);
    app.init_resource::<Kindled>().add_systems(PostUpdate, write);
}

/// On a mesh whose `Aabb` is far larger than it looks: the bounds for a wipe to cross.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct BoundsAtRest(pub(crate) Aabb);

/// The scale of each burning entity as it began, and the size of its unit then. Its holes shrink with it.
#[derive(Resource, Default)]
struct Kindled(EntityHashMap<(f32, f32)>);

#[cfg(feature = "ui")]
type NodePlace = Option<(&'static UiGlobalTransform, &'static ComputedNode)>;
#[cfg(not(feature = "ui"))]
type NodePlace = ();
type Place = (Option<&'static GlobalTransform>, NodePlace);

/// An entity's transform, and its bounds if it is a node. A node's world is its camera's pixels, with y down.
fn place_of(place: bevy::ecs::query::ROQueryItem<Place>) -> (Affine3A, Option<Aabb>) {
    #[cfg(feature = "ui")]
    if let Some((place, node)) = place.1 {
        let axes = Mat3::from_mat2(place.matrix2);
        let bounds = Aabb { center: Vec3A::ZERO, half_extents: (0.5 * node.size).extend(0.0).into() };
        return (Affine3A::from_mat3_translation(axes, place.translation.extend(0.0)), Some(bounds));
    }
    (place.0.map_or(Affine3A::IDENTITY, GlobalTransform::affine), None)
}

/// The bounds of all that an overlay is on, along its owner's axes and in world units.
struct Frame {
    /// It only turns and moves.
    from_world: Affine3A,
    scale: f32,
    least: Vec3,
    most: Vec3,
    is_flat: bool,
    /// -1 for nodes, and otherwise 1.
    up: f32,
}

impl Frame {
    fn new((place, node): (Affine3A, Option<Aabb>)) -> Self {
        let (scale, turn, origin) = place.to_scale_rotation_translation();
        let turn = if turn.is_finite() { turn.normalize() } else { Quat::IDENTITY };
        Self {
            from_world: Affine3A::from_rotation_translation(turn, origin.map(sanitize::finite)).inverse(),
            scale: sanitize::within(scale.xy().abs().max_element(), 1.0e-6, 1.0e6),
            least: Vec3::MAX,
            most: Vec3::MIN,
            is_flat: false,
            up: if node.is_some() { -1.0 } else { 1.0 },
        }
    }

    fn add(&mut self, place: Affine3A, bounds: Aabb) {
        let place = self.from_world * place;
        let (center, half_size) =
            (place.transform_point3a(bounds.center), place.matrix3.abs() * bounds.half_extents);
        if center.is_finite() && half_size.is_finite() && half_size != Vec3A::ZERO {
            self.least = self.least.min((center - half_size).into());
            self.most = self.most.max((center + half_size).into());
        }
    }

    fn is_measured(&self) -> bool {
        self.least.x <= self.most.x
    }

    /// Its centre in its own space, and half its size.
    fn extent(&self) -> (Vec3, Vec3) {
        let (least, most) =
            if self.is_measured() { (self.least, self.most) } else { (Vec3::NEG_ONE, Vec3::ONE) };
        let depth = if self.is_flat { Vec3::new(1.0, 1.0, 0.0) } else { Vec3::ONE };
        (least.midpoint(most), (0.5 * (most - least) * depth).max(Vec3::splat(1.0e-6)))
    }

    /// Its centre in the world, and the radius of a circle round its broadest side.
    fn circle(&self) -> Vec4 {
        let (center, half_size) = self.extent();
        let radius = (half_size.length_squared() - half_size.min_element().powi(2)).sqrt();
        self.from_world.inverse().transform_point3(center).extend(radius)
    }

    /// Takes a point of the world to `offset` plus its dot product with `way` in this space.
    fn plane(&self, way: Vec3, offset: f32) -> Vec4 {
        Mat4::from(self.from_world).transpose() * way.extend(offset)
    }

    /// Goes from 0 to 1 across the bounds, this way.
    fn crossing(&self, way: Vec3) -> Vec4 {
        let ((center, half_size), way) = (self.extent(), way * Vec3::new(1.0, self.up, 1.0));
        let way = way / (2.0 * way.abs().dot(half_size));
        self.plane(way, 0.5 - way.dot(center))
    }

    /// Read by `place_in_pattern` in overlay.wgsl. `unit` is the length that counts as 1 for a burn.
    fn of_fade(&self, fade: &Fade, unit: f32) -> [Vec4; 4] {
        let origin = self.from_world.inverse().translation.extend(1.0);
        let per_patch = 1.0 / (sanitize::within(fade.patch_size, 1.0e-4, sanitize::FARTHEST) * unit);
        let direction = if self.is_flat { fade.direction.with_z(0.0) } else { fade.direction };
        let (size, [first, second, third]) = match fade.form {
            FadeForm::Burn => (per_patch, Vec3::AXES.map(|axis| self.plane(axis * per_patch, 0.0))),
            FadeForm::Wipe => (1.0, [self.crossing(direction.normalize_or(Vec3::X)); 3]),
            FadeForm::Iris => (1.0, [self.circle(); 3]),
            FadeForm::Mask => (1.0, [Vec3::X, Vec3::NEG_Y, Vec3::X].map(|way| self.crossing(way))),
            _ => (sanitize::within(fade.dot_spacing, 2.0, 1.0e3), [origin; 3]),
        };
        [Vec4::splat(size), first, second, third].map(|texel| texel.map(sanitize::finite))
    }

    /// Read by `read_overlay`.
    fn of_shine(&self, flash: &Flash) -> [Vec4; 2] {
        let way =
            Vec2::from_angle(sanitize::finite(flash.angle_degrees).to_radians()) * Vec2::new(1.0, self.up);
        let in_frame = self.from_world.transform_vector3(way.extend(0.0));
        let reach = if self.is_flat { in_frame.abs().dot(self.extent().1) } else { self.circle().w };
        let width = sanitize::within(flash.width, 0.01, 1.0);
        let place = (2.0 * sanitize::fraction(flash.playback.progress()) - 1.0) * (1.0 + width);
        [self.circle(), (way / reach).extend(-place).extend(0.0) / width]
            .map(|texel| texel.map(sanitize::finite))
    }
}

fn write(
    records: Res<Records>,
    owners: Query<(Place, Option<&Fade>, Option<&Flash>), Allow<Disabled>>,
    parts: Query<(
        Entity,
        &Overlaid,
        Place,
        (Option<&BoundsAtRest>, Option<&Aabb>),
        Option<&Mesh3d>,
        &InheritedVisibility,
    )>,
    (flat, meshes): (Query<(), Is2d>, Res<Assets<Mesh>>),
    (mut kindled, mut table): (ResMut<Kindled>, ResMut<MaterialTable>),
    mut unculled: Local<HashMap<AssetId<Mesh>, Option<Aabb>>>,
) {
    let shining = |record: &super::records::Record| record.flash.filter(|_| record.needs.shines);
    let all = records.shaped().flat_map(|record| [record.fade, shining(record)]).flatten();
    let mut frames: EntityHashMap<_> =
        all.filter_map(|owner| Some((owner, Frame::new(place_of(owners.get(owner).ok()?.0))))).collect();

    let mut earlier = core::mem::take(&mut *unculled);
    for (part, record, place, (at_rest, bounds), mesh, _) in
        parts.iter().filter(|part| part.1.needs.is_shaped() && part.5.get())
    {
        let (place, node) = place_of(place);
        // Bevy does not measure a mesh that is never culled.
        let bounds = node.or(at_rest.map(|own| own.0)).or(bounds.copied()).or_else(|| {
            let mesh = mesh?.id();
            let measure =
                || earlier.remove(&mesh).flatten().or_else(|| meshes.get(mesh).and_then(mesh_bounds));
            *unculled.entry(mesh).or_insert_with(measure)
        });
        for owner in [record.fade, shining(record)].into_iter().flatten() {
            if let Some((frame, bounds)) = frames.get_mut(&owner).zip(bounds) {
                frame.add(place, bounds);
                frame.is_flat |= node.is_some() || flat.contains(part);
            }
        }
    }

    let before = core::mem::take(&mut kindled.0);
    for record in records.shaped() {
        let of = |owner: Option<Entity>| Some((owner?, frames.get(&owner?)?, owners.get(owner?).ok()?));
        if let Some((owner, frame, (_, Some(fade), _))) = of(record.fade) {
            let unit = if frame.is_flat { 2.0 * frame.extent().1.max_element() / FLAT_UNITS } else { 1.0 };
            let began = before.get(&owner).filter(|(scale, _)| frame.scale < REGROWTH * scale);
            let (scale, unit) = began.copied().unwrap_or((frame.scale, unit));
            kindled.0.extend((record.needs.burns && frame.is_measured()).then_some((owner, (scale, unit))));
            table.write(record.address() + FADE_SIZE, &frame.of_fade(fade, unit * frame.scale / scale));
        }
        if let Some((_, frame, (.., Some(flash)))) = of(shining(record)) {
            table.write(record.address() + SHINE_CENTER, &frame.of_shine(flash));
        }
    }
}
