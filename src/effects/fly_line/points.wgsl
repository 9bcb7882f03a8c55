// A fly line as square points, each sized and coloured by how long ago the head passed it.

#define_import_path bevy_shaderworks::line_points

#import bevy_shaderworks::{
    comet::{behind, comet_color, read_flight, read_line},
    course::{place_of, position_of, read_course},
    finish::finish_blended,
    instance::{Vertex, mesh_matrix, mesh_tag},
    stroke::{half_width, lifted_depth},
    table::{scale_factor, tagged_address, texel},
    view::{NOWHERE, clip_from_pixel, clip_position, pixel_from_clip},
}

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) world_position: vec3<f32>,
    @location(1) color: vec4<f32>,
    // In pixels.
    @location(2) center: vec2<f32>,
    @location(3) half_side: f32,
    @location(4) added: f32,
}

fn place_corner(in: Vertex) -> Varyings {
    var out: Varyings;
    out.position = NOWHERE;
    let address = tagged_address(mesh_tag(in.instance));
    let line = read_line(address);
    let index = u32(in.numbers.x);
    if index >= line.points {
        return out;
    }
    var point = texel(line.first_point + index);
    // It has just become a ribbon, whose shader is still compiling.
    if line.is_formula {
        let course = read_course(line.first_point);
        point = vec4(position_of(course, index), place_of(course, index));
    }
    out.world_position = (mesh_matrix(in.instance) * vec4(point.xyz, 1.0)).xyz;
    let clip = clip_position(out.world_position);
    if clip.w <= 0.0 || clip.z > clip.w {
        return out;
    }

    let age = behind(read_flight(address, line), point.w, 0.0) / line.tail;
    var half_side = half_width(line.width, clip.w) * (1.0 - line.taper * age);
    out.color = comet_color(line.color, line.ramp_address, line.head_glow, age, false);
    if age >= 1.0 {
        half_side = 0.5 * scale_factor();
        out.color = vec4(line.color.rgb, line.color.a * line.path_opacity);
    }
    if out.color.a <= 0.0 {
        return out;
    }
    // A point smaller than a pixel is drawn that size, and fainter.
    let drawn = max(half_side, 0.5);
    out.color.a *= half_side * half_side / (drawn * drawn);
    out.center = pixel_from_clip(clip);
    out.half_side = drawn;
    out.added = line.added;
    let corner = 2.0 * vec2<f32>((vec2(u32(in.numbers.y)) >> vec2(0u, 1u)) & vec2(1u)) - 1.0;
    out.position = clip_from_pixel(out.center + (drawn + 1.0) * corner, lifted_depth(clip, drawn + 1.0));
    return out;
}

fn shade(in: Varyings) -> vec4<f32> {
    let edges = saturate(in.half_side + 0.5 - abs(in.position.xy - in.center));
    return finish_blended(vec4(in.color.rgb, in.color.a * edges.x * edges.y), round(in.added), in.position, in.world_position);
}
