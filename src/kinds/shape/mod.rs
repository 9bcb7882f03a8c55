//! Effects that make their own geometry in the vertex shader, from texels of the shape table.
//!
//! Most are one mesh on their own entity, and implement [`Shape`]. Those that need many meshes implement
//! only [`ShapeShader`], and draw on helpers with [`chunks`].

mod attach;
mod bounds;
pub(crate) mod chunks;
mod curves;
mod dimension;
mod material;
mod meshes;
mod packing;
mod sorting;

use bevy::prelude::*;

pub(crate) use bounds::Bounds;
pub(crate) use curves::SharedCurves;
pub(crate) use dimension::In2d;
pub(crate) use material::{ShapeMaterial, ShapeShader, SharedLook};
pub(crate) use meshes::ShapeMesh;
pub(crate) use packing::{Form, Packing, Shape};
pub(crate) use sorting::SortBias;

use crate::{
    base::{AppExt, EffectSteps, Step, clear_after, ever_spawned, refresh_on_waking},
    version::embed_shaders,
};

struct ShapePlugin;

impl Plugin for ShapePlugin {
    fn build(&self, app: &mut App) {
        embed_shaders!(app, "stroke.wgsl");
        app.add_plugins((
            attach::plugin,
            bounds::plugin,
            chunks::plugin,
            curves::plugin,
            meshes::plugin,
            sorting::plugin,
        ));
    }
}

/// Adds the material of `S`, in 3D and 2D, to an app that draws.
pub(crate) fn add_shader<S: ShapeShader>(app: &mut App) {
    material::add::<S>(app);
    app.add_once(ShapePlugin);
    dimension::follow_cameras::<S>(app);
}

/// Draws every `S`, in an app that draws.
pub(crate) fn add<S: Shape>(app: &mut App) {
    add_shader::<S>(app);
    refresh_on_waking::<S>(app);
    clear_after::<S, packing::Packed<S>>(app);
    let pack = packing::pack::<S>.pipe(attach::insert_all);
    app.add_systems(EffectSteps, pack.run_if(ever_spawned::<S>).in_set(Step::Build));
    attach::add::<S>(app);
}
