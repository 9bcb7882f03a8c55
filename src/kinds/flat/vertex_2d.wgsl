// The vertex stage of flat effects on 2D meshes. Unlike Bevy's, it hands on the mesh's tag.
//
// A compressed mesh has its positions and UVs as shares of their ranges.

#import bevy_sprite::{mesh2d_bindings, mesh2d_functions}
#import bevy_shaderworks::table::tagged_address

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
#ifdef VERTEX_UVS
    @location(2) uv: vec2<f32>,
#endif
}

// As in canvas.wgsl, whose 3D imports would bring a second size for the batches of WebGL2.
struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) texels_and_slot: vec2<u32>,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    var position = in.position;
#ifdef VERTEX_POSITIONS_COMPRESSED
    let bounds = mesh2d_functions::get_metadata(in.instance);
    position = bounds.aabb_center + bounds.aabb_half_extents * position;
#endif
    var out: Fragment;
    let world_from_local = mesh2d_functions::get_world_from_local(in.instance);
    out.position = mesh2d_functions::mesh2d_position_local_to_clip(world_from_local, vec4(position, 1.0));
    out.texels_and_slot.x = tagged_address(mesh2d_functions::get_tag(in.instance));
#ifdef BINDLESS
    out.texels_and_slot.y = mesh2d_bindings::mesh[in.instance].material_bind_group_slot;
#endif
#ifdef VERTEX_UVS
    out.uv = in.uv;
#endif
#ifdef VERTEX_UVS_COMPRESSED
    let range = mesh2d_functions::get_metadata(in.instance).uv_channels_min_and_extents[0];
    out.uv = range.xy + range.zw * out.uv;
#endif
    return out;
}
