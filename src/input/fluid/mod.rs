//! An incompressible 2D flow, which effects show or are carried by.

mod activity;
mod drive;
mod idle;
mod images;
mod place;
mod presets;
mod solver;
mod splash;
mod strokes;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub use idle::FluidIdle;
pub use images::{FluidImages, FluidQuality};
pub use splash::Splash;

use crate::{
    base::{AppExt, Runtime, check_plugin, needs_plugin},
    input::pointer::PointerPlanePlugin,
    settings::{Clock, Ramp, preset},
};

const STEPS_PER_SECOND: f64 = 60.0;
const STEP_SECONDS: f32 = 1.0 / STEPS_PER_SECOND as f32;

/// Runs [`Fluid`].
pub(crate) struct FlowPlugin;

impl Plugin for FlowPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((PointerPlanePlugin, place::plugin));
        preset::add_component::<Fluid>(app);
        if app.draws() {
            app.add_plugins((drive::plugin, solver::plugin));
        }
    }
}

/// Liquid that fills this entity's [`PointerPlane`](crate::PointerPlane). Pointers, fingers and
/// [`TrailBrush`](crate::TrailBrush) entities push it, and leave dye in it.
///
/// A [`FluidMaterial`](crate::FluidMaterial) shows its dye. It carries a
/// [`LiquidMaterial`](crate::LiquidMaterial) or [`PictureParticles`](crate::PictureParticles) on
/// the same entity, and a material of your own can read its [`FluidImages`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn spawn(mut commands: Commands) {
///     commands.spawn((Camera3d::default(), LiquidBackground(LiquidMaterial::marble()), Fluid::default()));
/// }
///
/// fn gust(mut fluid: Single<&mut Fluid>) {
///     fluid.splash(Splash { velocity: Vec2::X, ..Splash::at(Vec2::new(0.1, 0.5)) });
/// }
/// ```
///
/// # Usage notes
///
/// - A camera, a UI node or a mesh of any shape is given a plane if it has none.
///   Lengths are shares of the plane's shorter side.
/// - On a camera, a brush pushes wherever it is seen. On a UI node, its `map` must name the node.
/// - It steps 60 times a second at any frame rate, and at most 4 times in a frame: below 15 frames
///   a second it slows down.
/// - It sleeps once it is still. It also stops, and ignores splashes, half a second after its entity
///   was last seen. An entity with no mesh counts as seen unless it is hidden.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::fluid"]
pub struct Fluid {
    /// The radius of a stroke.
    #[reflect(@0.01..=0.2_f32)]
    pub radius: f32,
    /// The share of a stroke's speed that it gives the liquid.
    #[reflect(@0.0..=3.0_f32)]
    pub push: f32,
    /// How hard eddies are kept turning. At 0 the flow is smooth, and at 1 it breaks into curls.
    #[reflect(@0.0..=2.0_f32)]
    pub swirl: f32,
    /// How fast motion dies away: at 1, about a third is left after a second. At 0 it never sleeps.
    #[reflect(@0.0..=4.0_f32)]
    pub motion_fade: f32,
    /// How much dye a stroke leaves. No place holds more than 8.
    #[reflect(@0.0..=4.0_f32)]
    pub dye: f32,
    /// How fast dye fades, in the same measure as `motion_fade`.
    #[reflect(@0.0..=4.0_f32)]
    pub dye_fade: f32,
    /// The colours that strokes take in turn, there and back.
    pub colors: Ramp,
    /// Seconds from the first of `colors` to the last.
    #[reflect(@0.5..=20.0_f32)]
    pub color_time: f32,
    /// How hard dye rises, in sides a second each second. Below 0 it sinks.
    #[reflect(@-2.0..=6.0_f32)]
    pub buoyancy: f32,
    /// Seconds after the last push by which a picture that it carries is back in place.
    #[reflect(@0.5..=20.0_f32)]
    pub settle_time: f32,
    /// Whether a pointer pushes only while a button is down. A click or tap always makes a burst.
    pub needs_press: bool,
    /// What it does when left alone.
    pub idle: FluidIdle,
    /// Seconds after the last touch until it does that again. `f32::INFINITY` is never.
    #[reflect(@0.0..=30.0_f32)]
    pub idle_delay: f32,
    /// An image laid over the plane: white is solid, and black or transparent is open. It may change,
    /// or be a camera's render target.
    #[serde(skip)]
    pub obstacles: Option<Handle<Image>>,
    /// Detail, against cost.
    pub quality: FluidQuality,
    /// Holds it still.
    pub paused: bool,
    /// The time that it flows by.
    pub clock: Clock,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub exchange: Runtime<Exchange>,
}

needs_plugin!(Fluid, "FluidPlugin");

/// What passes between a game and its running fluid.
#[derive(Clone, Default)]
pub struct Exchange {
    splashes: Vec<Splash>,
    is_awake: bool,
}

impl Fluid {
    /// Pushes the liquid and adds dye at one place, in the next step. A step takes 1,024 splashes
    /// and strokes; more are left out, with a warning.
    pub fn splash(&mut self, splash: Splash) {
        let waiting = &mut self.exchange.splashes;
        // One past the limit, so that the step can tell.
        if waiting.len() <= splash::MAX_SPLATS {
            waiting.push(splash);
        }
    }

    /// Whether it is still or unseen, and so draws nothing.
    pub fn is_asleep(&self) -> bool {
        !self.exchange.is_awake
    }
}
