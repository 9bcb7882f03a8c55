//! Boxes with a key and a shade colour of their own.

use bevy::{
    camera::{
        primitives::{Aabb, Frustum},
        visibility::VisibilitySystems,
    },
    ecs::entity::EntityHashMap,
    math::FloatOrd,
    prelude::*,
    render::{Extract, RenderApp, sync_world::RenderEntity},
};
use serde::{Deserialize, Serialize};

use super::KeyLight;
use crate::{
    base::{AppExt, Private, check_plugin, ever_spawned, hex, needs_plugin, sanitize},
    render::{MaterialTable, Slot, table::ViewValues},
    settings::{Preset, preset},
};

/// These mirror toning.wgsl.
const MOST_IN_VIEW: usize = 16;
const TEXELS: usize = 5;
/// A view has the address of its zones above this many bits, which hold their count.
const COUNT_BITS: u32 = 5;

pub(super) fn plugin(app: &mut App) {
    preset::add_component::<ToningZone>(app);
    if app.draws() {
        let write = write.run_if(ever_spawned::<ToningZone>).after(VisibilitySystems::CheckVisibility);
        app.init_resource::<SeenZones>().add_systems(PostUpdate, write);
        let any_zone = |seen: Extract<Res<SeenZones>>| !seen.0.is_empty();
        app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, extract.run_if(any_zone));
    }
}

/// A box in which every [`Toning`](super::Toning) has another key and another shade: a room, a cave or a glade.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn spawn(mut commands: Commands) {
///     let crypt = ToningZone { shade_color: Color::srgb(0.1, 0.25, 0.2), ..ToningZone::new(vec3(8.0, 3.0, 12.0)) };
///     commands.spawn((crypt, Transform::from_xyz(0.0, 1.5, -20.0)));
/// }
/// ```
///
/// # Usage notes
///
/// - It goes by where a surface is, so a room is dark from outside too, and from above with its roof off.
/// - Sunlight that gets in is still fully lit.
/// - Of two that overlap, the smaller wins. A camera uses the nearest 16 that it sees.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[require(Transform, Visibility)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::halftone::toning"]
pub struct ToningZone {
    /// Of the box, round the entity and in its units.
    pub size: Vec3,
    /// How far outside the box it fades away, in world units. Thinner than a wall, it does not show on the outside.
    #[reflect(@0.0..=4.0_f32)]
    pub softness: f32,
    /// What lamps are judged against. [`KeyLight::Scene`] leaves the sun out.
    pub key_light: KeyLight,
    /// Multiplies surfaces in shade, by day and by night. A look that has one ink takes its brightness.
    #[serde(with = "hex")]
    pub shade_color: Color,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

needs_plugin!(ToningZone, "HalftonePlugin");

impl Default for ToningZone {
    fn default() -> Self {
        Self::new(Vec3::ONE)
    }
}

impl ToningZone {
    /// A dark room of this size, in which lamps make pools.
    pub fn new(size: Vec3) -> Self {
        Self {
            size,
            softness: 0.2,
            key_light: default(),
            shade_color: hex::rgb(0x424668),
            _private: default(),
        }
    }

    fn half_size(&self) -> Vec3 {
        0.5 * self.size.abs().map(sanitize::length)
    }

    /// Three rows that take the world to the box's axes, its half size with its softness, and its light.
    fn texels(&self, place: &GlobalTransform) -> [Vec4; TEXELS] {
        let (scale, rotation, middle) = place.to_scale_rotation_translation();
        let rows = Mat4::from_rotation_translation(rotation, middle).inverse().transpose();
        let softness = sanitize::within(self.softness, 1.0e-3, sanitize::FARTHEST);
        let light = sanitize::linear(self.shade_color).with_w(self.key_light.lux());
        [rows.x_axis, rows.y_axis, rows.z_axis, (self.half_size() * scale.abs()).extend(softness), light]
    }
}

impl Preset for ToningZone {
    const KIND: &str = "toning_zone";

    fn presets() -> Vec<(&'static str, Self)> {
        let lit =
            |lux, shade| Self { key_light: KeyLight::Lux(lux), shade_color: hex::rgb(shade), ..default() };
        vec![("room", default()), ("cave", lit(600.0, 0x1c2c34)), ("hall", lit(2500.0, 0x9c8c94))]
    }

    /// It keeps its size.
    fn apply_preset(&mut self, look: Self) {
        *self = Self { size: self.size, ..look };
    }
}

/// For each camera that sees any: their texels, and how many zones those hold.
#[derive(Resource, Default)]
struct SeenZones(EntityHashMap<(Slot, usize)>);

fn write(
    cameras: Query<(Entity, &Camera, &Frustum, &GlobalTransform), With<Camera3d>>,
    zones: Query<(&ToningZone, &GlobalTransform, &InheritedVisibility)>,
    (mut seen, mut table): (ResMut<SeenZones>, ResMut<MaterialTable>),
) {
    let mut before = core::mem::take(&mut seen.0);
    for (camera, _, frustum, eye) in cameras.iter().filter(|(_, camera, ..)| camera.is_active) {
        let is_in_view = |zone: &ToningZone, place: &GlobalTransform| {
            let reach = zone.half_size() + sanitize::length(zone.softness) / place.scale().abs();
            frustum.intersects_obb(&Aabb::from_min_max(-reach, reach), &place.affine(), true, false)
        };
        let shown = zones.iter().filter(|(zone, place, shown)| shown.get() && is_in_view(zone, place));
        let mut shown: Vec<_> = shown.map(|(zone, place, _)| zone.texels(place)).collect();
        shown.retain(|texels| texels.iter().all(|texel| texel.is_finite()));
        shown.sort_by_key(|[x, y, z, half_size, _]| {
            let within = Vec3::from([x, y, z].map(|row| row.dot(eye.translation().extend(1.0))));
            FloatOrd((within.abs() - half_size.xyz()).max_element())
        });
        shown.truncate(MOST_IN_VIEW);
        shown.sort_by_key(|texels| FloatOrd(-texels[3].xyz().element_product()));

        let slot =
            || before.remove(&camera).map(|(slot, _)| slot).or_else(|| table.allocate(MOST_IN_VIEW * TEXELS));
        if let Some(slot) = (!shown.is_empty()).then(slot).flatten() {
            table.write(slot.address(), shown.as_flattened());
            seen.0.insert(camera, (slot, shown.len()));
        }
    }
}

/// Read by `setting_at` in toning.wgsl.
fn extract(mut commands: Commands, seen: Extract<Res<SeenZones>>, views: Extract<Query<RenderEntity>>) {
    for (camera, (slot, count)) in &seen.0 {
        let zones = (slot.address() << COUNT_BITS | *count as u32) as f32;
        if let Ok(view) = views.get(*camera) {
            ViewValues::edit(commands.entity(view), move |values| values.surroundings.y = zones);
        }
    }
}
