// A fly line as square points, each sized and coloured by how long ago the head passed it.

#define_import_path bevy_shaderworks::line_points

#import bevy_pbr::mesh_functions::{get_tag, get_world_from_local}
#import bevy_shaderworks::{
    comet::{HEADER, Vertex, behind, comet_color, half_width, read_comet},
    finish::finish_blended,
    table::{scale_factor, tagged_address, texel},
    view::{NOWHERE, clip_from_pixel, clip_position, pixel_from_clip},
}

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(flat) world_position: vec3<f32>,
    @location(1) @interpolate(flat) color: vec4<f32>,
    // In pixels, the centre and half the side; then 1 for additive.
    @location(2) @interpolate(flat) square: vec4<f32>,
}

fn place_corner(in: Vertex) -> Varyings {
    var out: Varyings;
    out.position = NOWHERE;
    let address = tagged_address(get_tag(in.instance));
    let comet = read_comet(address);
    let index = u32(in.numbers.x);
    if index >= comet.points {
        return out;
    }
    let point = texel(address + HEADER + index);
    out.world_position = (get_world_from_local(in.instance) * vec4(point.xyz, 1.0)).xyz;
    let clip = clip_position(out.world_position);
    if clip.w <= 0.0 || clip.z > clip.w {
        return out;
    }

    let look = texel(address + 2u);
    let color = texel(address + 3u);
    let extras = texel(address + 4u);
    let age = behind(comet.flight, point.w, 0.0) / comet.flight.w;
    var half_side = half_width(look, clip.w) * (1.0 - look.z * age);
    out.color = comet_color(color, extras.x, look.w, age);
    if age >= 1.0 {
        half_side = 0.5 * scale_factor();
        out.color = vec4(color.rgb, color.a * comet.path_opacity);
    }
    if out.color.a <= 0.0 {
        return out;
    }
    // A point smaller than a pixel is drawn that size, and fainter.
    let drawn = max(half_side, 0.5);
    out.color.a *= half_side * half_side / (drawn * drawn);
    out.square = vec4(pixel_from_clip(clip), drawn, extras.y);
    let corner = 2.0 * vec2<f32>(vec2(u32(in.numbers.y)) >> vec2(0u, 1u) & vec2(1u)) - 1.0;
    out.position = clip_from_pixel(out.square.xy + (drawn + 1.0) * corner, clip.z / clip.w);
    return out;
}

fn shade(in: Varyings) -> vec4<f32> {
    let edges = saturate(in.square.z + 0.5 - abs(in.position.xy - in.square.xy));
    return finish_blended(vec4(in.color.rgb, in.color.a * edges.x * edges.y), in.square.w, in.position, in.world_position);
}
