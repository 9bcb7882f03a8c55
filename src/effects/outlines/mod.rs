//! One outline round a whole hierarchy, and its hidden parts through walls.

mod outlined;
mod pass;
mod reach;
mod x_ray;

use bevy::prelude::*;

pub use outlined::Outlined;
pub use x_ray::{XRay, XRayForm};

use crate::{
    base::{AppExt, EffectSteps, Step, ever_spawned},
    render::{DrawPlugin, plan::PlanPlugin},
    settings::preset,
    version::embed_shaders,
};

/// Adds [`Outlined`] and [`XRay`].
pub struct OutlinesPlugin;

impl Plugin for OutlinesPlugin {
    fn build(&self, app: &mut App) {
        app.add_once(DrawPlugin).add_plugins(outlined::plugin);
        preset::add_component::<XRay>(app);
        if app.draws() {
            embed_shaders!(
                app,
                "draw_outlines.wgsl",
                "draw_x_rays.wgsl",
                "find_seeds.wgsl",
                "flood.wgsl",
                "highlights.wgsl"
            );
            app.add_once(PlanPlugin).add_plugins((pass::add::<Outlined>, pass::add::<XRay>, reach::plugin));
            let report = pass::report_flat::<XRay>.run_if(ever_spawned::<XRay>);
            app.add_systems(EffectSteps, report.in_set(Step::Report));
            #[cfg(any(feature = "2d", feature = "ui"))]
            app.add_once(crate::render::cards::CardsPlugin);
        }
    }
}
