//! How any effect gets drawn: materials, pipelines, mesh tags, and passes over a whole view.

mod bounds;
pub(crate) mod compilation;
pub(crate) mod depth;
pub(crate) mod dimension;
pub(crate) mod helper;
mod key;
pub(crate) mod material;
pub(crate) mod outfit;
mod pass_order;
mod shapes;
mod sorting;
pub(crate) mod stand_in;
pub(crate) mod tag;
pub(crate) mod view_bindings;
pub(crate) mod view_pass;
mod warm_up;
mod width;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use bounds::Bounds;
pub(crate) use compilation::Compilation;
pub use key::{PipelineKey, ShaderDefs};
pub(crate) use material::{Drawable, add_material, see_through_material};
pub(crate) use pass_order::AfterOpaque;
pub(crate) use shapes::{ShapeBindings, ShapeMesh};
pub(crate) use sorting::SortBias;
pub use warm_up::{WarmUp, WarmedUp};
pub use width::LineWidth;

use crate::{
    base::{AppExt, SchedulePlugin},
    library,
    playback::Progress,
    table,
    version::embed_shaders,
};

/// What every effect that draws needs in the app.
pub(crate) struct DrawPlugin;

impl Plugin for DrawPlugin {
    fn build(&self, app: &mut App) {
        app.add_once(SchedulePlugin).register_type::<Progress>().add_plugins((warm_up::plugin, tag::plugin));
        if app.draws() {
            embed_shaders!(
                app,
                "finish.wgsl",
                "mesh_vertex.wgsl",
                "prepass_output.wgsl",
                "instance.wgsl",
                "stroke.wgsl",
                "vertex_3d.wgsl",
                "view.wgsl"
            );
            #[cfg(feature = "2d")]
            if app.draws_2d() {
                let wgsl = include_str!("instance_2d.wgsl");
                crate::version::embed_for_2d(app, module_path!(), "instance_2d.wgsl", wgsl);
            }
            if !app.draws_2d() {
                embed_shaders!(app, "instance_no_2d.wgsl");
            }
            app.add_plugins((
                bounds::plugin,
                sorting::plugin,
                stand_in::plugin,
                library::plugin,
                table::plugin,
                compilation::plugin,
                helper::plugin,
                outfit::plugin,
                shapes::plugin,
                pass_order::PassOrderPlugin,
            ));
        }
    }
}

/// How an effect combines with what is behind it.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::target"]
pub enum Blending {
    /// Covers it, by the colour's alpha.
    #[default]
    Normal,
    /// Adds light to it.
    Additive,
}

impl Blending {
    pub(crate) fn alpha_mode(self) -> AlphaMode {
        match self {
            Self::Normal => AlphaMode::Blend,
            Self::Additive => AlphaMode::Add,
        }
    }
}
