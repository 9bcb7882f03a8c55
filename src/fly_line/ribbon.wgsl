// A fly line as a ribbon: a quad in the view around each segment of the path, from which the
// fragment stage cuts everything near enough to it.
//
// Neighbours divide their overlap along the bisector of their joint. So joints are round at any
// angle, and no pixel is blended twice unless a curve bends more tightly than the ribbon is wide.

#define_import_path bevy_shaderworks::line_ribbon

#import bevy_pbr::mesh_functions::{get_tag, get_world_from_local}
#import bevy_shaderworks::{
    comet::{Vertex, behind, comet_color, half_width, heading, pack_flight, read_flight, read_line, unpack_flight},
    finish::finish_blended,
    table::{scale_factor, tagged_address, texel},
    view::{NOWHERE, clip_from_pixel, clip_position, pixel_from_clip, viewport},
}

// How far ahead of the head, along the path, its round end may reach.
const CAP_REACH: f32 = 0.04;
// Segments are cut this far beyond the viewport, in its half-sizes, to keep pixels precise.
const GUARD: f32 = 3.0;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) world_position: vec3<f32>,
    // Each of these four holds the start's values, then the end's.
    @location(1) @interpolate(flat) ends: vec4<f32>,
    @location(2) @interpolate(flat) bisectors: vec4<f32>,
    @location(3) @interpolate(flat) places: vec2<f32>,
    @location(4) @interpolate(flat) half_widths: vec2<f32>,
    @location(5) @interpolate(flat) flight: vec4<f32>,
    @location(6) @interpolate(flat) color: vec4<f32>,
    @location(7) @interpolate(flat) brush: vec4<f32>,
    // The start's clip w over the end's.
    @location(8) @interpolate(flat) foreshortening: f32,
    @location(9) @interpolate(flat) path_opacity: f32,
    @location(10) @interpolate(flat) path_half_width: f32,
}

// The parts of a `Line` that the fragment stage needs.
struct Brush {
    taper: f32,
    head_glow: f32,
    ramp_address: f32,
    added: f32,
}

fn unpack_brush(packed: vec4<f32>) -> Brush {
    return Brush(packed.x, packed.y, packed.z, packed.w);
}

// The stretch of a segment, within 0..1, that is before the near plane and near the viewport.
fn visible_stretch(start: vec4<f32>, end: vec4<f32>) -> vec2<f32> {
    let near = vec2(start.w - start.z, end.w - end.z);
    let first = GUARD * start.w + vec4(start.xy, -start.xy);
    let last = GUARD * end.w + vec4(end.xy, -end.xy);
    if all(near < vec2(0.0)) || any(max(first, last) < vec4(0.0)) {
        return vec2(1.0, 0.0);
    }
    let crossings = first / (first - last);
    let enter = select(vec4(0.0), crossings, first < vec4(0.0));
    let leave = select(vec4(1.0), crossings, last < vec4(0.0));
    let past_near = select(vec2(0.0, 1.0), vec2(near.x / (near.x - near.y)), near < vec2(0.0));
    return vec2(
        max(max(max(enter.x, enter.y), max(enter.z, enter.w)), past_near.x),
        min(min(min(leave.x, leave.y), min(leave.z, leave.w)), past_near.y),
    );
}

// Zero where there is no neighbour to share with.
fn bisector(before: vec2<f32>, after: vec2<f32>, is_joint: bool) -> vec2<f32> {
    let sum = before + after;
    return select(vec2(0.0), sum, is_joint && dot(sum, sum) > 0.01 && dot(before, before) * dot(after, after) > 0.5);
}

fn place_corner(in: Vertex) -> Varyings {
    var out: Varyings;
    out.position = NOWHERE;
    let address = tagged_address(get_tag(in.instance));
    let line = read_line(address);
    let flight = read_flight(address, line);
    let index = u32(in.numbers.x);
    if index + 1u >= line.points {
        return out;
    }
    let first = line.first_point + index;
    let start = texel(first);
    let end = texel(first + 1u);
    let half_span = 0.5 * (end.w - start.w);
    if line.path_opacity == 0.0 && behind(flight, start.w + half_span, half_span + CAP_REACH) > flight.tail + half_span {
        return out;
    }

    let world_from_local = get_world_from_local(in.instance);
    let world_start = (world_from_local * vec4(start.xyz, 1.0)).xyz;
    let world_end = (world_from_local * vec4(end.xyz, 1.0)).xyz;
    let whole_start = clip_position(world_start);
    let whole_end = clip_position(world_end);
    let stretch = visible_stretch(whole_start, whole_end);
    if stretch.x >= stretch.y {
        return out;
    }
    // An uncut end must be the very same number for both segments that meet there.
    let clip_start = select(mix(whole_start, whole_end, stretch.x), whole_start, stretch.x == 0.0);
    let clip_end = select(mix(whole_start, whole_end, stretch.y), whole_end, stretch.y == 1.0);
    let has_before = index > 0u && stretch.x == 0.0;
    let has_after = index + 2u < line.points && stretch.y == 1.0;
    let before = clip_position((world_from_local * vec4(texel(first - u32(has_before)).xyz, 1.0)).xyz);
    let after = clip_position((world_from_local * vec4(texel(first + 1u + u32(has_after)).xyz, 1.0)).xyz);
    let way = heading(whole_start, whole_end);

    out.ends = vec4(pixel_from_clip(clip_start), pixel_from_clip(clip_end));
    out.bisectors = vec4(bisector(heading(before, whole_start), way, has_before), bisector(way, heading(whole_end, after), has_after));
    // A line of world width would fill the screen as the camera passes through it.
    let widths = min(vec2(half_width(line, clip_start.w), half_width(line, clip_end.w)), vec2(0.25 * viewport().w));
    out.places = mix(vec2(start.w), vec2(end.w), stretch);
    out.half_widths = widths;
    out.flight = pack_flight(flight);
    out.color = line.color;
    out.brush = vec4(line.taper, line.head_glow, line.ramp_address, line.added);
    out.foreshortening = clip_start.w / clip_end.w;
    out.path_opacity = line.path_opacity;
    out.path_half_width = 0.5 * scale_factor();

    let corner = u32(in.numbers.y);
    let at_end = (corner & 1u) == 1u;
    let along = select(vec2(1.0, 0.0), way, dot(way, way) > 0.5);
    let across = vec2(-along.y, along.x);
    let reach = max(select(widths.x, widths.y, at_end), max(out.path_half_width, 0.5)) + 1.0;
    let joint = select(out.bisectors.xy, out.bisectors.zw, at_end);
    let slope = select(1.0, abs(dot(joint, across) / dot(joint, along)), dot(joint, along) > 0.0);
    let overhang = min(reach * slope + 0.75, reach);
    let pixel = select(out.ends.xy - overhang * along, out.ends.zw + overhang * along, at_end) + select(-reach, reach, corner > 1u) * across;
    let clip = select(clip_start, clip_end, at_end);
    out.position = clip_from_pixel(pixel, saturate(clip.z / clip.w));
    out.world_position = mix(world_start, world_end, select(stretch.x, stretch.y, at_end));
    return out;
}

// A line thinner than a pixel is drawn that wide, and fainter.
fn cover(radius: f32, distance: f32) -> f32 {
    return saturate(max(radius, 0.5) + 0.5 - distance) * saturate(2.0 * radius);
}

fn shade(in: Varyings) -> vec4<f32> {
    let pixel = in.position.xy;
    let past_end = dot(pixel - in.ends.zw, in.bisectors.zw) >= 0.0 && any(in.bisectors.zw != vec2(0.0));
    if dot(pixel - in.ends.xy, in.bisectors.xy) < 0.0 || past_end {
        discard;
    }
    let run = in.ends.zw - in.ends.xy;
    let projected = saturate(dot(pixel - in.ends.xy, run) / max(dot(run, run), 1.0e-8));
    let off_path = distance(pixel, in.ends.xy + projected * run);
    // Perspective bunches the far part of a segment together.
    let depth_ratio = mix(1.0, in.foreshortening, projected);
    let place = mix(in.places[0], in.places[1], projected * in.foreshortening / depth_ratio);
    let pixels_per_place = length(run) * depth_ratio * depth_ratio / max(in.foreshortening * (in.places[1] - in.places[0]), 1.0e-12);

    let flight = unpack_flight(in.flight);
    let brush = unpack_brush(in.brush);
    let gap = behind(flight, place, CAP_REACH);
    let age = max(gap, 0.0) / flight.tail;
    let from_comet = length(vec2(off_path, min(gap, 0.0) * pixels_per_place));
    let tail_end = saturate((flight.tail - gap) * max(pixels_per_place, 16.0));
    let color = comet_color(in.color, brush.ramp_address, brush.head_glow, age);
    let alpha = color.a * tail_end * cover(mix(in.half_widths[0], in.half_widths[1], projected) * (1.0 - brush.taper * age), from_comet);

    let under = in.color.a * in.path_opacity * cover(in.path_half_width, off_path) * (1.0 - alpha);
    let both = vec4((color.rgb * alpha + in.color.rgb * under) / max(alpha + under, 1.0e-6), alpha + under);
    return finish_blended(both, brush.added, in.position, in.world_position);
}
