//! What every effect needs of the renderer: tables, pipeline keys, variants of materials, compilation,
//! overlays, passes and their order, and what each pixel of a view is.

pub(crate) mod bindless;
#[cfg(any(feature = "2d", feature = "ui"))]
pub(crate) mod cards;
pub(crate) mod compilation;
pub(crate) mod density;
pub(crate) mod ground;
pub(crate) mod helper;
mod key;
pub(crate) mod material;
pub(crate) mod material_kinds;
pub(crate) mod on_demand;
pub(crate) mod overlay;
pub(crate) mod pass_order;
pub(crate) mod plan;
pub(crate) mod redraw;
mod shaders;
mod splice;
mod spot_ink;
pub(crate) mod stand_in;
pub(crate) mod survey;
pub(crate) mod table;
pub(crate) mod tag;
pub(crate) mod timing;
pub(crate) mod variants;
pub(crate) mod view_bindings;
mod warm_up;
mod warming;

use bevy::prelude::*;

pub(crate) use compilation::{Compilation, Readiness};
pub use ground::{NotGround, OnGround};
pub use key::{PipelineKey, ShaderDefs};
pub(crate) use material::{Drawable, add_material, bind_drawable, rebind_when};
pub(crate) use pass_order::Stage;
pub use spot_ink::SpotInk;
pub(crate) use spot_ink::SpotInked;
pub(crate) use table::{MaterialTable, ShapeTable, Slot};
pub(crate) use tag::{HasTexels, ReadsProgress, ReadsTint};
pub use warm_up::{WarmUp, WarmedUp};
pub(crate) use warming::Warming;

use crate::{
    base::{AppExt, SchedulePlugin},
    library,
    settings::Progress,
};

/// What every effect that draws needs in the app.
pub(crate) struct DrawPlugin;

impl Plugin for DrawPlugin {
    fn build(&self, app: &mut App) {
        app.add_once(SchedulePlugin)
            .register_type::<Progress>()
            .register_type::<SpotInk>()
            .add_plugins((warm_up::plugin, tag::plugin));
        if app.draws() {
            app.add_plugins((
                shaders::plugin,
                library::plugin,
                table::plugin,
                variants::plugin,
                stand_in::plugin,
                compilation::plugin,
                helper::plugin,
                spot_ink::plugin,
                pass_order::PassOrderPlugin,
            ));
        }
    }
}

/// What `Tint`, `Flash` and `Fade` need beside that.
pub(crate) struct OverlayPlugin;

impl Plugin for OverlayPlugin {
    fn build(&self, app: &mut App) {
        app.add_once(DrawPlugin).add_plugins(overlay::plugin);
        #[cfg(any(feature = "2d", feature = "ui"))]
        app.add_once(cards::CardsPlugin);
    }
}
