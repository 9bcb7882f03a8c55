//! Effects that make their own geometry in the vertex shader, from texels of the shape table.
//!
//! All are drawn on [`helpers`]. Most are one mesh, and implement [`Shape`]. Those that need many
//! implement only [`ShapeShader`].

mod bounds;
mod curves;
mod dimension;
pub(crate) mod helpers;
mod material;
mod meshes;
mod packing;
mod sorting;
mod space;

use bevy::prelude::*;

pub(crate) use bounds::Bounds;
pub(crate) use curves::SharedCurves;
pub(crate) use dimension::In2d;
pub(crate) use material::{ShapeMaterial, ShapeShader, SharedLook};
pub(crate) use meshes::ShapeMesh;
pub(crate) use packing::{Form, Packing, Shape};
pub(crate) use sorting::SortBias;
pub(crate) use space::Space;

use crate::{
    base::{AppExt, EffectSteps, Step, clear_after, ever_spawned, refresh_on_waking},
    version::embed_shaders,
};

struct ShapePlugin;

impl Plugin for ShapePlugin {
    fn build(&self, app: &mut App) {
        embed_shaders!(app, "stroke.wgsl");
        app.add_plugins((bounds::plugin, helpers::plugin, curves::plugin, meshes::plugin, sorting::plugin));
    }
}

/// Adds the material of `S`, in 3D and 2D, to an app that draws.
pub(crate) fn add_shader<S: ShapeShader>(app: &mut App) {
    material::add::<S>(app);
    app.add_once(ShapePlugin);
    dimension::follow_cameras::<S>(app);
    helpers::sweep_strays::<S>(app);
    refresh_on_waking::<S>(app);
}

/// Draws every `S`, in an app that draws.
pub(crate) fn add<S: Shape>(app: &mut App) {
    add_shader::<S>(app);
    clear_after::<S, packing::Packed<S>>(app);
    let pack = packing::pack::<S>.pipe(packing::show_all);
    app.add_systems(EffectSteps, pack.run_if(ever_spawned::<S>).in_set(Step::Build));
}
