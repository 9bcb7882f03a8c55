// The shared vertex stage as it is, for effects that add nothing to it.

#import bevy_pbr::forward_io::Vertex
#import bevy_shaderworks::mesh_vertex::{Varyings, place_vertex}

@vertex
fn vertex(in: Vertex) -> Varyings {
    return place_vertex(in);
}
