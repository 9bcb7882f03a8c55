// A pulse in the XZ plane of a 3D entity, and the fragment stage of every pulse.

#import bevy_pbr::mesh_functions::{get_tag, get_world_from_local}
#import bevy_shaderworks::{pulse::{Varyings, Vertex, place_corner, shade}, range_fade::range_opacity}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let axes = get_world_from_local(in.instance);
    var out = place_corner(in, get_tag(in.instance), mat3x3(axes[0].xyz, axes[2].xyz, axes[3].xyz));
    out.color.a *= range_opacity(in.instance);
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    return shade(in);
}
