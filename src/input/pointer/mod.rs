//! The hidden plane that pointers hit, and the trail that they leave on it.

mod aim;
mod lending;
mod mesh_surface;
mod plane;
mod trail;
mod trail_field;

use bevy::prelude::*;

pub(crate) use lending::PlaneLender;
pub(crate) use plane::{IsPlane2d, LiesIn2d};
pub use plane::{PlaneHit, PlaneHits, PointerPlane};
pub(crate) use trail::{SeldomPainted, SharedWith};
pub use trail::{TrailBrush, TrailImages, TrailMap};

use crate::base::{AppExt, SchedulePlugin};

/// Runs [`PointerPlane`], [`TrailMap`] and [`TrailBrush`], for a game's own materials.
///
/// The effects that need it add it themselves, and adding it again is harmless.
pub struct PointerPlanePlugin;

impl Plugin for PointerPlanePlugin {
    fn build(&self, app: &mut App) {
        app.add_once(PointerSystems);
    }

    fn is_unique(&self) -> bool {
        false
    }
}

struct PointerSystems;

impl Plugin for PointerSystems {
    fn build(&self, app: &mut App) {
        app.add_once(SchedulePlugin).add_plugins((lending::plugin, plane::plugin, trail::plugin));
    }
}
