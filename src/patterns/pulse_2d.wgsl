// A pulse in the XY plane of a 2D entity. It has a file of its own because a shader waits for
// every import that it names, and a 3D app may have no 2D renderer.

#import bevy_sprite::mesh2d_functions::{get_tag, get_world_from_local}
#import bevy_shaderworks::pulse::{Varyings, Vertex, place_corner}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let axes = get_world_from_local(in.instance);
    return place_corner(in, get_tag(in.instance), mat3x3(axes[0].xyz, axes[1].xyz, axes[3].xyz));
}
