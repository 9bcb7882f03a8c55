// A thin fly line on a smooth path, as one strip that covers only its comet.
//
// At a few pixels wide it looks like ribbon.wgsl, from a fifth of the vertices. The path's points
// are evenly spaced, so the strip finds its place among them by arithmetic.

#define_import_path bevy_shaderworks::line_thread

#import bevy_pbr::mesh_functions::{get_tag, get_world_from_local}
#import bevy_shaderworks::{
    comet::{Line, Vertex, comet_color, glow, heading, read_flight, read_line},
    finish::finish_blended,
    table::{scale_factor, tagged_address, texel},
    view::{NOWHERE, clip_position, is_orthographic, pixels_per_unit, viewport},
}

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) color: vec4<f32>,
    @location(1) offsets: vec4<f32>,
    @location(2) age: f32,
    // Not flat: a rung that is not needed leaves these at zero, and may come first in a triangle.
    @location(3) head_glow: f32,
    @location(4) added: f32,
#ifdef DISTANCE_FOG
    @location(5) world_position: vec3<f32>,
#endif
}

// In pixels.
struct Offsets {
    across: f32,
    ahead_of_head: f32,
    radius: f32,
}

// Pixels must be blended without perspective correction, which WebGL2 cannot turn off.
// Multiplying by clip w before blending, and dividing after, cancels it.
fn pack_offsets(offsets: Offsets, clip_w: f32) -> vec4<f32> {
    return vec4(offsets.across, offsets.ahead_of_head, offsets.radius, 1.0) * clip_w;
}

fn unpack_offsets(packed: vec4<f32>) -> Offsets {
    let pixels = packed.xyz / max(packed.w, 1.0e-9);
    return Offsets(pixels.x, pixels.y, pixels.z);
}

// In pixels: how far a segment may stray from the curve.
const TOLERANCE: f32 = 0.35;

// How many segments the whole path needs, at its size in the view.
fn segment_count(line: Line, world_from_local: mat4x4<f32>) -> f32 {
    let squares = vec3(dot(world_from_local[0], world_from_local[0]), dot(world_from_local[1], world_from_local[1]), dot(world_from_local[2], world_from_local[2]));
    let scale = sqrt(max(squares.x, max(squares.y, squares.z)));
    let middle = (world_from_local * vec4(texel(line.first_point + line.points / 2u).xyz, 1.0)).xyz;
    let nearest = clip_position(middle).w - select(0.5 * line.path_length * scale, 0.0, is_orthographic());
    let for_curve = sqrt(line.bend * scale * pixels_per_unit(max(nearest, 1.0e-6)) / (8.0 * TOLERANCE));
    // Even a straight tail needs two, to show its ramp.
    return min(ceil(max(for_curve, 2.0 / line.tail)), f32(line.points - 1u));
}

// One pair of the strip's vertices.
struct Rung {
    is_needed: bool,
    has_width: bool,
    // Its place on the path, from 0 to 1, and how far that is behind the head.
    place: f32,
    behind_head: f32,
}

// Rungs are numbered back from the head, and sit on the boundaries of segments. In a loop, the
// tail may still be at the far end when the head has started again. The strip then goes on past
// boundary 0: two rungs of no width carry it across, and the third is at the far end.
fn find_rung(number: f32, head: f32, tail: f32, segments: f32, loops: bool) -> Rung {
    let boundary = ceil(min(head, 1.0) * segments) - number;
    let is_split = loops && head < tail;
    let last_boundary = floor(select(max(head - tail, 0.0), head - tail, is_split) * segments) - 3.0 * f32(is_split);
    let past_tail = last_boundary - boundary;
    let is_crossing = is_split && boundary < -0.5 && boundary > -2.5;
    let at_far_end = f32(is_split && boundary < -1.5);

    // Places at the far end are counted from -1 to 0 here, so that they lie behind the head.
    let unwrapped = clamp(min((boundary + 3.0 * at_far_end) / segments, head), -at_far_end, 1.0 - at_far_end);
    let within_tail = max(unwrapped, head - tail);
    // One rung of no width ends the strip.
    return Rung(past_tail <= 1.5, past_tail <= 0.5 && !is_crossing, within_tail + at_far_end, head - within_tail);
}

fn place_corner(in: Vertex) -> Varyings {
    var out: Varyings;
    out.position = NOWHERE;
    let address = tagged_address(get_tag(in.instance));
    let line = read_line(address);
    let flight = read_flight(address, line);
    let loops = flight.period == 1.0;
    let head = select(flight.head, fract(flight.head), loops);
    if head < 0.0 || head - line.tail >= 1.0 {
        return out;
    }
    let world_from_local = get_world_from_local(in.instance);
    let number = in.numbers.x;
    let side = 2.0 * in.numbers.y - 1.0;
    let rung = find_rung(number, head, line.tail, segment_count(line, world_from_local), loops);
    if !rung.is_needed {
        return out;
    }

    let spans = f32(line.points - 1u);
    let span = min(floor(rung.place * spans), spans - 1.0);
    let within_span = rung.place * spans - span;
    let start = (world_from_local * vec4(texel(line.first_point + u32(span)).xyz, 1.0)).xyz;
    let end = (world_from_local * vec4(texel(line.first_point + u32(span) + 1u).xyz, 1.0)).xyz;
    let clip_start = clip_position(start);
    let clip_end = clip_position(end);
    let clip = mix(clip_start, clip_end, within_span);
    let way = heading(clip_start, clip_end);

    out.age = rung.behind_head / line.tail;
    let radius = 0.5 * line.logical_width * scale_factor() * (1.0 - line.taper * out.age);
    let reach = select(0.0, max(radius, 0.5) + 0.5, rung.has_width);
    // The first rung moves forward, to make room for the round head.
    let forward = reach * f32(number == 0.0 && head <= 1.0);
    let moved = reach * side * vec2(-way.y, way.x) + forward * way;
    out.position = clip + vec4(moved / viewport().zw * vec2(2.0, -2.0) * clip.w, 0.0, 0.0);
    let pixels_per_span = length((clip_end.xy * clip_start.w - clip_start.xy * clip_end.w) * 0.5 * viewport().zw) / max(clip.w * clip.w, 1.0e-9);
    out.offsets = pack_offsets(Offsets(reach * side, forward - rung.behind_head * spans * pixels_per_span, radius), clip.w);
    out.color = comet_color(line.color, line.ramp_address, 0.0, out.age);
    out.head_glow = line.head_glow;
    out.added = line.added;
#ifdef DISTANCE_FOG
    out.world_position = mix(start, end, within_span);
#endif
    return out;
}

fn shade(in: Varyings) -> vec4<f32> {
    let offsets = unpack_offsets(in.offsets);
    let from_comet = length(vec2(offsets.across, max(offsets.ahead_of_head, 0.0)));
    let cover = saturate(max(offsets.radius, 0.5) + 0.5 - from_comet) * saturate(2.0 * offsets.radius);
    let color = vec4(in.color.rgb * glow(in.head_glow, saturate(in.age)), saturate(in.color.a) * cover);
#ifdef DISTANCE_FOG
    return finish_blended(color, round(in.added), in.position, in.world_position);
#else
    return finish_blended(color, round(in.added), in.position, vec3(0.0));
#endif
}
