// The vertex stage of examples/foliage.rs, for the main pass, prepasses and shadows. It uses only Bevy.

#import bevy_pbr::{mesh_functions, view_transformations::position_world_to_clip}
#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_io::{Vertex, VertexOutput}
#import bevy_render::globals::Globals
@group(0) @binding(1) var<uniform> globals: Globals;
#else
#import bevy_pbr::{forward_io::{Vertex, VertexOutput}, mesh_view_bindings::globals}
#endif

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> push: vec4<f32>;

@vertex
fn vertex(in: Vertex) -> VertexOutput {
    let rest = mesh_functions::get_world_from_local(in.instance_index) * vec4(in.position, 1.0);
    let gust = 0.45 + 0.55 * sin(2.0 * globals.time - 0.7 * rest.x + 0.4 * rest.z);
    var out: VertexOutput;
    out.world_position = rest + push * gust * rest.y * rest.y;
    out.position = position_world_to_clip(out.world_position.xyz);
    out.instance_index = in.instance_index;
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.unclipped_depth = out.position.z;
    out.position.z = min(out.position.z, 1.0);
#endif
#ifndef PREPASS_PIPELINE
    out.world_normal = mesh_functions::mesh_normal_local_to_world(in.normal, in.instance_index);
#else ifdef NORMAL_PREPASS
    out.world_normal = mesh_functions::mesh_normal_local_to_world(in.normal, in.instance_index);
#endif
    return out;
}
