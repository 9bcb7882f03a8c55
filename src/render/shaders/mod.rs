//! The WGSL that reads Bevy's view and meshes for every effect, and finishes their colours.

use bevy::prelude::*;

use crate::{base::AppExt, version::embed_shaders};

pub(super) fn plugin(app: &mut App) {
    embed_shaders!(
        app,
        "bare.wgsl",
        "cover.wgsl",
        "finish.wgsl",
        "instance.wgsl",
        "mesh_vertex.wgsl",
        "overlay.wgsl",
        "plain_prepass.wgsl",
        "prepass_output.wgsl",
        "spliced_fragment.wgsl",
        "spliced_vertex.wgsl",
        "vertex_3d.wgsl",
        "view.wgsl"
    );
    #[cfg(feature = "2d")]
    if app.draws_2d() {
        crate::version::embed_for_2d(
            app,
            module_path!(),
            "instance_2d.wgsl",
            include_str!("instance_2d.wgsl"),
        );
    }
    if !app.draws_2d() {
        embed_shaders!(app, "instance_no_2d.wgsl");
    }
}
