//! The streak that a moving entity leaves.

mod curve;
mod extent;
mod history;
mod packing;
mod presets;
mod streak;
mod strides;
mod wake;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    base::{AppExt, Private, check_plugin, needs_plugin},
    render::DrawPlugin,
    settings::{Blending, Clock, LineWidth, Ramp, preset},
    version::embed_shaders,
};

/// Adds [`MotionTrail`].
pub struct MotionTrailPlugin;

impl Plugin for MotionTrailPlugin {
    fn build(&self, app: &mut App) {
        app.add_once(DrawPlugin);
        preset::add_component::<MotionTrail>(app);
        if app.draws() {
            embed_shaders!(app, "motion_trail.wgsl");
            app.add_plugins((wake::plugin, packing::plugin));
        }
    }
}

/// Leaves a streak behind this entity as it moves: a missile's exhaust, or the arc of a blade.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn equip(mut commands: Commands, missile: Entity, hand: Entity) {
///     commands.entity(missile).insert(MotionTrail::default());
///     commands.entity(hand).insert(MotionTrail::blade(Vec3::Y * 0.2, Vec3::Y * 1.1));
/// }
/// ```
///
/// # Usage notes
///
/// - The entity keeps its own mesh, and may be a bone. The trail stays where it was laid in the
///   world, and fades out after the entity or this component has gone.
/// - It is a smooth curve through the entity's places in each frame, so an arc stays round even
///   in a few frames. It shares the entity's visibility and render layers.
/// - An entity that comes out of a pool, by `Disabled` or by `Visibility`, starts a new trail.
/// - [`ClearTrails`] and [`ShiftTrails`] act on all of them, for a change of level or a floating origin.
///   One whose entity is despawned while its clock is paused goes at once.
/// - Under a `Camera2d` it is 2D, with the feature `2d`, and lies just behind its entity. The usual
///   `teleport_distance` is fitted to the view there.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[require(Transform)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::motion_trail"]
pub struct MotionTrail {
    /// Whether more is being laid. What is there already still fades.
    #[serde(skip)]
    pub emitting: bool,
    /// Seconds that each part lasts.
    #[reflect(@0.05..=5.0_f32)]
    pub lifetime: f32,
    /// Facing the camera, or swept by a blade.
    pub form: TrailForm,
    /// A ribbon's width at its head.
    pub width: LineWidth,
    /// From 0 to 1: how much of the width is lost by the end. A blade's arc narrows towards its tip.
    #[reflect(@0.0..=1.0_f32)]
    pub taper: f32,
    /// From 0 to 1: how much of the width is blurred. On a blade, that is the side towards its base.
    #[reflect(@0.0..=1.0_f32)]
    pub softness: f32,
    /// The colours from the head, at 0, to the end, at 1.
    pub ramp: Ramp,
    /// Blended or added.
    pub blending: Blending,
    /// The least distance between the places that it remembers, in world units. More irons out jitter.
    #[reflect(@0.0..=1.0_f32)]
    pub min_spacing: f32,
    /// A move this long in one frame breaks the trail, unless the moves around it go the same way as fast.
    #[reflect(@0.1..=50.0_f32)]
    pub teleport_distance: f32,
    /// Which of Bevy's clocks it fades by.
    pub clock: Clock,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

needs_plugin!(MotionTrail, "MotionTrailPlugin");

/// How a [`MotionTrail`] lies.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::motion_trail"]
pub enum TrailForm {
    /// A band from the entity's origin, which faces the camera.
    #[default]
    Ribbon,
    /// The surface that a line between two points of the entity sweeps.
    Blade {
        /// The inner point, in the entity's space.
        base: Vec3,
        /// The outer point.
        tip: Vec3,
    },
}

/// Trigger this to erase every [`MotionTrail`] that has been laid, also while the game is paused.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn leave_level(mut commands: Commands) {
///     commands.trigger(ClearTrails);
/// }
/// ```
#[derive(Event, Clone, Copy, Debug, Default)]
pub struct ClearTrails;

/// Trigger this to move every [`MotionTrail`] by an offset, in the frame when the game moves its whole
/// world by the same: a floating origin.
#[derive(Event, Clone, Copy, Debug, Default)]
pub struct ShiftTrails(pub Vec3);
