// The vertex stage of a flat effect's variant. Under `OnGround`, its mesh is stretched over the part of the
// view where it may show.

#import bevy_pbr::{forward_io::Vertex, mesh_bindings::mesh, mesh_functions}
#import bevy_shaderworks::{
    mesh_vertex::{Varyings, place_vertex, rest_position_of},
    table::{tagged_address, texel},
}

#ifdef ON_GROUND
#import bevy_shaderworks::{canvas::Fragment, canvas_bindings::choose_canvas, ground::{frame_of, over_box, unpack_reach}}
#endif

#ifndef ON_GROUND
@vertex
fn vertex(in: Vertex) -> Varyings {
    return place_vertex(in);
}
#else
@vertex
fn vertex(in: Vertex) -> Fragment {
    choose_canvas(mesh[in.instance_index].material_and_lightmap_bind_group_slot);
    // Written by `write_mesh_values` in mesh_values.rs.
    let address = tagged_address(mesh_functions::get_tag(in.instance_index));
    let reach = texel(address + 1u);
    let across = texel(address + 2u).xyz;
    let up = texel(address + 3u).xyz;
    let center = texel(address + 4u).xyz;

    let world_from_local = mesh_functions::get_world_from_local(in.instance_index);
    let plane = mat3x3((world_from_local * vec4(across, 0.0)).xyz, (world_from_local * vec4(up, 0.0)).xyz, (world_from_local * vec4(center, 1.0)).xyz);
    let frame = frame_of(plane, (world_from_local * vec4(cross(across, up), 0.0)).xyz);
    let offset = rest_position_of(in) - center;
    let place = vec2(dot(offset, across) / dot(across, across), dot(offset, up) / dot(up, up));

    var out: Fragment;
    // Half as large again, so that a disc covers the corners too.
    out.position = over_box(1.5 * place, plane, frame.height.xyz, unpack_reach(reach));
    out.instance_index = in.instance_index;
    out.texels_and_flags.x = address;
    out.ground_across = frame.across;
    out.ground_up = frame.up;
    out.ground_height = frame.height;
    out.ground_reach = reach;
#ifdef VISIBILITY_RANGE_DITHER
    out.crossfade = mesh_functions::get_visibility_range_dither_level(in.instance_index, world_from_local[3]);
#endif
    return out;
}
#endif
