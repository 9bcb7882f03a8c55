//! Comets that fly along curves.

mod arrival;
mod geometry;
mod grouping;
mod look;
mod packing;
mod path;
mod presets;
mod routes;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub use arrival::FlyLineArrived;
pub use path::FlyPath;
pub use routes::{Crowding, Emphasis, FlyRoute, FlyRouteArrived, FlyRouteHit, FlyRoutes, RouteClock};

use crate::{
    base::{AppExt, Private, check_plugin, hex, needs_plugin},
    kinds::shape,
    render::DrawPlugin,
    settings::{BeamEnd, Blending, Insertion, LineWidth, Playback, Ramp, playback, preset},
    version::embed_shaders,
};

/// Adds [`FlyLine`] and [`FlyRoutes`].
pub struct FlyLinePlugin;

impl Plugin for FlyLinePlugin {
    fn build(&self, app: &mut App) {
        app.add_once(DrawPlugin).add_plugins((arrival::plugin, routes::plugin));
        preset::add_component::<FlyLine>(app);
        playback::keep_time::<FlyLine>(app, Insertion::Restarts, |line| Some(&mut line.playback));
        if app.draws() {
            embed_shaders!(
                app,
                "comet.wgsl",
                "course.wgsl",
                "fly_line.wgsl",
                "piece.wgsl",
                "points.wgsl",
                "ribbon.wgsl"
            );
            shape::add::<FlyLine>(app);
            app.add_plugins(grouping::plugin);
        }
    }
}

/// A comet that flies along a path: a tracer, a spell or a flight on a map.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn fire(mut commands: Commands, from: Vec3, target: Entity) {
///     commands.spawn(FlyLine::arc(from, target).once()).observe(
///         |arrival: On<FlyLineArrived>, mut commands: Commands| {
///             commands.spawn((RingPulse::once(2.0), Transform::from_translation(arrival.position)));
///         },
///     );
/// }
/// ```
///
/// The constructors give a ribbon; the default is the classic line of yellow points.
///
/// # Usage notes
///
/// - The entity keeps its own mesh or sprite. Lines share their draw calls, whatever their settings, and
///   upload nothing while they fly.
/// - For thousands that need no entity of their own, use [`FlyRoutes`].
/// - Where lines of different forms or widths overlap, either may be drawn on top.
/// - A line can lie on a floor or a globe. Among see-through things it is sorted by its middle.
/// - A [`Progress`](crate::Progress) on the entity places the head, in place of `playback`.
/// - They are unlit and cast no shadow. Under a `Camera2d` they are 2D, with the feature `2d`, and `z`
///   is only their order. A named look's own `pace` and `dash_spacing` are fitted to the view there.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[require(Transform, Visibility)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::fly_line"]
pub struct FlyLine {
    /// Where it flies, in the entity's own space.
    #[serde(skip)]
    #[entities]
    pub path: FlyPath,
    /// A ribbon, points or dashes.
    pub form: LineForm,
    /// Its width at the head.
    pub width: LineWidth,
    /// From 0 to 1: how much of that width is lost by the end of the tail.
    #[reflect(@0.0..=1.0_f32)]
    pub taper: f32,
    /// The tail's length, as a share of the path.
    #[reflect(@0.01..=1.0_f32)]
    pub tail: f32,
    /// About how far it is from one of [`LineForm::Dashes`] to the next, in the entity's units.
    #[reflect(@0.05..=2.0_f32)]
    pub dash_spacing: f32,
    /// Multiplies `ramp`.
    #[serde(with = "hex")]
    pub color: Color,
    /// The colours from the head, at 0, to the end of the tail, at 1. Lines with equal ramps
    /// share one, so vary many lines by `color`.
    pub ramp: Ramp,
    /// Extra brightness at the head, as a multiple of its colour. It blooms on an HDR camera.
    #[reflect(@0.0..=20.0_f32)]
    pub head_glow: f32,
    /// From 0 to 1: shows the whole path as a thin line in `color`.
    #[reflect(@0.0..=1.0_f32)]
    pub path_opacity: f32,
    /// Blended or added.
    pub blending: Blending,
    /// What sets the time that one flight takes.
    pub pace: LinePace,
    /// Despawns the entity once the tail has arrived too, if `playback` plays once.
    pub despawn: bool,
    /// Its timing. In a loop the tail is still leaving the far end as the head starts again.
    #[serde(deserialize_with = "playback::deserialize::<FlyLine, _>")]
    pub playback: Playback,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

needs_plugin!(FlyLine, "FlyLinePlugin");

/// How a [`FlyLine`] is drawn.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::fly_line"]
pub enum LineForm {
    /// A smooth band that faces the camera, with a round head.
    #[default]
    Ribbon,
    /// This many squares, from 2 to 4,096, fixed along the path and lit as the comet passes.
    Points(#[reflect(@2.0..=1000.0_f32)] u32),
    /// Dashes along the whole path, which march as fast as the head would fly. Each is a small comet,
    /// and `tail` is the share of `dash_spacing` that it fills.
    Dashes,
}

/// What sets the time that one flight of a [`FlyLine`] takes.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::fly_line"]
pub enum LinePace {
    /// The duration of its playback.
    #[default]
    Duration,
    /// The path's length, flown at this many of the entity's units a second.
    Speed(#[reflect(@0.1..=40.0_f32)] f32),
}

impl FlyLine {
    const ARC_HEIGHT: f32 = 0.25;

    /// A glowing ribbon that flies `path` at 8 units a second, over and over.
    pub fn new(path: FlyPath) -> Self {
        Self { path, ..Self::ribbon() }
    }

    /// On a [`FlyPath::arc`] a quarter as high as it is long. An end may be a point or an entity.
    pub fn arc(from: impl Into<BeamEnd>, to: impl Into<BeamEnd>) -> Self {
        Self::new(FlyPath::arc(from, to, Self::ARC_HEIGHT))
    }

    /// Makes it fly once, and then despawn its entity. A preset applied later leaves it so.
    pub fn once(mut self) -> Self {
        self.playback.repeat = playback::Repeat::Once;
        self.playback.phase = 0.0;
        self.despawn = true;
        self
    }

    fn flies_once(&self) -> bool {
        self.playback.repeat == playback::Repeat::Once
    }

    fn tail_share(&self) -> f32 {
        crate::base::sanitize::within(self.tail, 1.0e-4, 1.0)
    }
}
