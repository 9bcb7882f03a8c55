//! Trail maps as components and images.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use bevy::{
    asset::RenderAssetUsages, ecs::entity_disabling::Disabled, image::ImageSampler,
    platform::collections::HashMap, prelude::*, render::render_resource::TextureFormat,
};
use half::f16;
use serde::{Deserialize, Serialize};

use super::{
    IsPlane2d, PlaneHits, PointerPlane,
    trail_field::{Stroke, TrailField},
};
use crate::{
    base::{
        AppExt, EffectSteps, Private, Step, Warnings, check_plugin, clear_after, ever_spawned, loan::Loan,
        needs_plugin, sanitize, texture,
    },
    settings::{Clock, Clocks, Stopwatch},
    version::OnAdd,
};

const MAX_RESOLUTION: u32 = 1024;
/// In world units a second. A brush this fast paints at full strength, however large the floor.
const SPRINT: f32 = 8.0;

pub(super) fn plugin(app: &mut App) {
    clear_after::<TrailMap, Trail>(app);
    clear_after::<TrailMap, TrailImages>(app);
    clear_after::<TrailMap, SharedWith>(app);
    app.register_type::<TrailMap>()
        .register_type::<TrailBrush>()
        .provide_anywhere::<TrailBrush>()
        .add_observer(add_images)
        .add_systems(
            EffectSteps,
            (paint_trails.in_set(Step::Simulate), upload_on_request.in_set(Step::Upload))
                .run_if(resource_exists::<Assets<Image>>)
                .run_if(ever_spawned::<TrailMap>),
        );
}

/// Paints a fading trail wherever a pointer or a [`TrailBrush`] moves on this entity's
/// [`PointerPlane`], into the entity's [`TrailImages`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn glow(maps: Query<(&TrailImages, &MeshMaterial3d<StandardMaterial>), Added<TrailImages>>, mut materials: ResMut<Assets<StandardMaterial>>) {
///     for (images, material) in &maps {
///         let mut material = materials.get_mut(material).unwrap();
///         material.emissive = LinearRgba::GREEN;
///         material.emissive_texture = Some(images.strength().clone());
///     }
/// }
/// ```
///
/// The trail is the same at any frame rate, and costs nothing once it is black.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[require(PointerPlane)]
#[type_path = "bevy_shaderworks::pointer::trail"]
pub struct TrailMap {
    /// The images' width and height in texels, from 1 to 1024. It is painted on the CPU.
    #[reflect(@16.0..=512.0_f32)]
    pub resolution: u32,
    /// The brush's radius, as a share of the plane's longer side.
    #[reflect(@0.01..=0.5_f32)]
    pub radius: f32,
    /// Seconds for full strength to fade to black.
    #[reflect(@0.1..=10.0_f32)]
    pub fade_time: f32,
    /// The speed that paints at full strength, in the plane's longer sides per second. Slower
    /// strokes are fainter, and a pointer at rest paints nothing. A brush in 3D needs at most 8 units a second.
    #[reflect(@0.1..=10.0_f32)]
    pub full_speed: f32,
    /// The time that it fades by.
    pub clock: Clock,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

impl Default for TrailMap {
    /// The classic trail: it loses 2 % sixty times a second, and is full at 10 texels in that time.
    fn default() -> Self {
        Self {
            resolution: 128,
            radius: 0.125,
            fade_time: 4.575,
            full_speed: 4.6875,
            clock: default(),
            _private: default(),
        }
    }
}

/// The images of a [`TrailMap`], added with it. Both are linear half-floats, and line up with
/// [`PlaneHit::uv`](super::PlaneHit::uv).
///
/// A change of resolution replaces the handles, and only that marks this component changed.
#[derive(Component, Clone, Debug)]
#[component(clone_behavior = Ignore)]
pub struct TrailImages {
    strength: Handle<Image>,
    flow: Handle<Image>,
    /// They stay off the GPU until they are painted or asked for, which most pictures' never are.
    asked_for: Arc<AtomicBool>,
    is_black: bool,
}

impl TrailImages {
    /// Opaque grey: black where nothing has passed, and up to white.
    pub fn strength(&self) -> &Handle<Image> {
        self.asked_for.store(true, Ordering::Relaxed);
        &self.strength
    }

    /// Red and green hold the stroke's direction, right and down, times its strength.
    pub fn flow(&self) -> &Handle<Image> {
        self.asked_for.store(true, Ordering::Relaxed);
        &self.flow
    }

    /// Strength and flow, unless they are black.
    pub(crate) fn painted(&self) -> Option<[&Handle<Image>; 2]> {
        (!self.is_black).then_some([&self.strength, &self.flow])
    }

    fn upload(&self, field: &TrailField, images: &mut Assets<Image>) {
        for (handle, bytes) in [(&self.strength, strength_bytes(field)), (&self.flow, flow_bytes(field))] {
            if let Some(mut image) = images.get_mut(handle) {
                (image.data, image.asset_usage) = (Some(bytes), default());
            }
        }
    }

    fn new(field: &TrailField, waits: bool, images: &mut Assets<Image>) -> Self {
        let mut image = |format, bytes: fn(&TrailField) -> Vec<u8>| {
            images.add(Image {
                sampler: ImageSampler::linear(),
                asset_usage: RenderAssetUsages::MAIN_WORLD,
                ..texture(UVec2::splat(field.resolution()), format, (!waits).then(|| bytes(field)))
            })
        };
        Self {
            strength: image(TextureFormat::Rgba16Float, strength_bytes),
            flow: image(TextureFormat::Rg16Float, flow_bytes),
            asked_for: default(),
            is_black: true,
        }
    }
}

fn strength_bytes(field: &TrailField) -> Vec<u8> {
    field.bytes(|texel| [texel.z, texel.z, texel.z, 1.0].map(|value| f16::from_f32(value).to_bits()))
}

fn flow_bytes(field: &TrailField) -> Vec<u8> {
    field.bytes(|texel| [texel.x, texel.y].map(|value| f16::from_f32(value).to_bits()))
}

fn upload_on_request(
    maps: Query<(&TrailImages, &Trail), Allow<Disabled>>,
    mut images: ResMut<Assets<Image>>,
) {
    for (map, trail) in maps.iter().filter(|(map, _)| map.asked_for.swap(false, Ordering::Relaxed)) {
        if images.get(&map.strength).is_some_and(|image| image.asset_usage != default()) {
            map.upload(&trail.field, &mut images);
        }
    }
}

/// Beside a [`TrailMap`] that an effect requires. Like those of a lent one, its images have no pixels even on the CPU
/// until they are painted or asked for.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(crate) struct SeldomPainted;

/// Makes an entity paint on nearby [`TrailMap`]s, and push nearby [`Fluid`](crate::Fluid)s, as it
/// moves, as a pointer does.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::pointer::trail"]
pub struct TrailBrush {
    /// Multiplies each map's own radius.
    #[reflect(@0.1..=4.0_f32)]
    pub scale: f32,
    /// How far from a plane it still paints, in world units. In 2D it has no limit.
    #[reflect(@0.0..=10.0_f32)]
    pub reach: f32,
    /// Touches this entity's map or fluid only.
    #[entities]
    pub map: Option<Entity>,
    #[doc(hidden)]
    #[reflect(ignore)]
    pub _private: Private,
}

needs_plugin!(TrailBrush, "PointerPlanePlugin");

impl Default for TrailBrush {
    fn default() -> Self {
        Self { scale: 1.0, reach: 1.0, map: None, _private: default() }
    }
}

#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct Trail {
    field: TrailField,
    stopwatch: Stopwatch,
    /// Where each brush was on each plane in the frame before, if it was within reach.
    brushes: HashMap<(Entity, Entity), Vec2>,
}

/// Other planes on which a pointer or a brush paints this entity's map too.
#[derive(Component, Default, PartialEq)]
#[component(clone_behavior = Ignore)]
pub(crate) struct SharedWith(pub(crate) Vec<Entity>);

impl TrailMap {
    fn usable_resolution(&self) -> Option<u32> {
        (1..=MAX_RESOLUTION).contains(&self.resolution).then_some(self.resolution)
    }
}

fn add_images(
    added: OnAdd<TrailMap>,
    mut commands: Commands,
    maps: Query<(&TrailMap, Has<SeldomPainted>, Has<Loan<TrailMap>>), Allow<Disabled>>,
    images: Option<ResMut<Assets<Image>>>,
) {
    if let (Ok((map, is_brought, is_lent)), Some(mut images)) = (maps.get(added.entity), images) {
        let field = TrailField::new(map.usable_resolution().unwrap_or(1));
        let images = TrailImages::new(&field, is_brought || is_lent, &mut images);
        commands
            .entity(added.entity)
            .try_insert((images, Trail { field, stopwatch: default(), brushes: default() }));
    }
}

fn paint_trails(
    mut maps: Query<(
        Entity,
        &TrailMap,
        &PointerPlane,
        &PlaneHits,
        &mut Trail,
        &mut TrailImages,
        Option<&SharedWith>,
    )>,
    planes: Query<(Entity, &PointerPlane, &PlaneHits)>,
    planes_2d: Query<(), IsPlane2d>,
    brushes: Query<(Entity, &TrailBrush)>,
    transforms: TransformHelper,
    mut images: ResMut<Assets<Image>>,
    mut warnings: ResMut<Warnings>,
    clocks: Clocks,
) {
    for (entity, map, plane, hits, mut trail, mut handles, shared) in &mut maps {
        match map.usable_resolution() {
            Some(resolution) if resolution != trail.field.resolution() => {
                trail.field = TrailField::new(resolution);
                *handles = TrailImages::new(&trail.field, false, &mut images);
            }
            Some(_) => {}
            None => warnings.once(format!(
                "`TrailMap::resolution` must be from 1 to {MAX_RESOLUTION}; the map keeps its size"
            )),
        }

        // Its `GlobalTransform` is a frame old, and for a new map is the origin.
        let transform = transforms.compute_global_transform(entity).unwrap_or_default();
        let sides = hits.flat_aspect.map_or(plane.world_size(&transform), |aspect| Vec2::new(aspect, 1.0));
        let radius = sanitize::within(map.radius, 0.0, 2.0);
        // After a time disabled, a brush has not come straight from where it was last seen.
        let is_continuous = trail.stopwatch.was_read_last_frame(&clocks);
        let before = Some(core::mem::take(&mut trail.brushes)).filter(|_| is_continuous).unwrap_or_default();
        let (mut strokes, full_speed) = (Vec::new(), map.full_speed);
        let others = shared.iter().flat_map(|shared| &shared.0).filter_map(|other| planes.get(*other).ok());
        for (canvas, plane, hits) in [(entity, plane, hits)].into_iter().chain(others) {
            strokes.extend(
                hits.iter().filter_map(|hit| {
                    Some(Stroke { from: hit.previous_uv?, to: hit.uv, radius, full_speed })
                }),
            );
            for (painter, brush) in
                brushes.iter().filter(|(_, brush)| brush.map.is_none_or(|map| map == canvas))
            {
                let [Ok(place), Ok(at)] =
                    [canvas, painter].map(|entity| transforms.compute_global_transform(entity))
                else {
                    continue;
                };
                let (reach, full_speed) = match planes_2d.contains(canvas) {
                    true => (f32::INFINITY, full_speed),
                    false => (brush.reach, full_speed.min(SPRINT / plane.world_size(&place).max_element())),
                };
                let radius = radius * sanitize::within(brush.scale, 0.0, 100.0);
                if let Some(to) = plane.uv_beneath(&place, at.translation(), reach) {
                    trail.brushes.insert((canvas, painter), to);
                    strokes.extend(before.get(&(canvas, painter)).map(|&from| Stroke {
                        from,
                        to,
                        radius,
                        full_speed,
                    }));
                }
            }
        }
        let seconds = trail.stopwatch.lap(map.clock, &clocks) as f32;
        if trail.field.advance(seconds, map.fade_time, sides / sides.max_element(), &strokes) {
            clocks.frames.request_another();
            handles.upload(&trail.field, &mut images);
        }
        handles.bypass_change_detection().is_black = trail.field.is_black();
    }
}
