// The entry points of each form of fly line.

#import bevy_shaderworks::instance::{Vertex, range_opacity}

#ifdef POINTS
#import bevy_shaderworks::line_points as form
#else
#import bevy_shaderworks::line_ribbon as form
#endif

@vertex
fn vertex(in: Vertex) -> form::Varyings {
    var out = form::place_corner(in);
    out.color.a *= range_opacity(in.instance);
    return out;
}

@fragment
fn fragment(in: form::Varyings) -> @location(0) vec4<f32> {
    return form::shade(in);
}
