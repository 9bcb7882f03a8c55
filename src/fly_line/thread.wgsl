// A thin fly line on a smooth path, as one strip that covers only its comet.
//
// At a few pixels wide it looks like ribbon.wgsl, from a fifth of the vertices. The path's points
// are evenly spaced, so the strip finds its place among them by arithmetic.

#define_import_path bevy_shaderworks::line_thread

#import bevy_pbr::mesh_functions::{get_tag, get_world_from_local}
#import bevy_shaderworks::{
    comet::{HEADER, Vertex, comet_color, glow, heading, read_comet},
    finish::finish_blended,
    table::{scale_factor, tagged_address, texel},
    view::{NOWHERE, clip_position, is_orthographic, pixels_per_unit, viewport},
}

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) color: vec4<f32>,
    // In pixels: across the line, ahead of the head, and the half-width. Each is times clip w,
    // which is last, to undo perspective correction: WebGL2 cannot turn that off.
    @location(1) pixels: vec4<f32>,
    // The age, the head's glow, and 1 for additive.
    @location(2) look: vec3<f32>,
#ifdef DISTANCE_FOG
    @location(3) world_position: vec3<f32>,
#endif
}

// In pixels: how far a segment may stray from the curve.
const TOLERANCE: f32 = 0.35;

// How many segments the whole path needs at its size on screen. `extras` ends with its bend and length.
fn needed_segments(middle: vec3<f32>, scale: f32, extras: vec4<f32>) -> f32 {
    let nearest = clip_position(middle).w - select(0.5 * extras.w * scale, 0.0, is_orthographic());
    return sqrt(extras.z * scale * pixels_per_unit(max(nearest, 1.0e-6)) / (8.0 * TOLERANCE));
}

// The strip's points count back from the head. Where the tail wraps round to the far end, two
// points of no width carry the strip across, and another ends it.
fn place_corner(in: Vertex) -> Varyings {
    var out: Varyings;
    out.position = NOWHERE;
    let address = tagged_address(get_tag(in.instance));
    let comet = read_comet(address);
    let wraps = comet.flight.y == 1.0;
    let head = select(comet.flight.x, fract(comet.flight.x), wraps);
    let tail = comet.flight.w;
    if head < 0.0 || head - tail >= 1.0 {
        return out;
    }

    let world_from_local = get_world_from_local(in.instance);
    let squares = vec3(dot(world_from_local[0], world_from_local[0]), dot(world_from_local[1], world_from_local[1]), dot(world_from_local[2], world_from_local[2]));
    let middle = (world_from_local * vec4(texel(address + HEADER + comet.points / 2u).xyz, 1.0)).xyz;
    let extras = texel(address + 4u);
    let spans = f32(comet.points - 1u);
    // Even a straight tail has a few, for its ramp.
    let needed = max(needed_segments(middle, sqrt(max(squares.x, max(squares.y, squares.z))), extras), 2.0 / tail);
    let segments = min(ceil(needed), spans);

    let counted = ceil(min(head, 1.0) * segments) - in.numbers.x;
    let crosses = wraps && head < tail;
    let past_end = floor(select(max(head - tail, 0.0), head - tail, crosses) * segments) - 3.0 * f32(crosses) - counted;
    if past_end > 1.5 {
        return out;
    }
    let beyond = f32(crosses && counted < -1.5);
    let has_no_width = past_end > 0.5 || (crosses && counted < -0.5 && counted > -2.5);
    let unwrapped = clamp(min((counted + 3.0 * beyond) / segments, head), select(0.0, -1.0, beyond > 0.0), 1.0 - beyond);
    let reached = max(unwrapped, head - tail);
    let along = (reached + beyond) * spans;

    let below = min(floor(along), spans - 1.0);
    let first = address + HEADER + u32(below);
    let start = (world_from_local * vec4(texel(first).xyz, 1.0)).xyz;
    let end = (world_from_local * vec4(texel(first + 1u).xyz, 1.0)).xyz;
    let clip_start = clip_position(start);
    let clip_end = clip_position(end);
    let clip = mix(clip_start, clip_end, along - below);
    let way = heading(clip_start, clip_end);

    let look = texel(address + 2u);
    let age = (head - reached) / tail;
    let radius = 0.5 * look.x * scale_factor() * (1.0 - look.z * age);
    let reach = select(max(radius, 0.5) + 0.5, 0.0, has_no_width);
    // The first point moves forward, to make room for the round head.
    let offset = reach * vec2(2.0 * in.numbers.y - 1.0, f32(in.numbers.x == 0.0 && head <= 1.0));
    let moved = offset.x * vec2(-way.y, way.x) + offset.y * way;
    out.position = clip + vec4(moved / viewport().zw * vec2(2.0, -2.0) * clip.w, 0.0, 0.0);
    let pixels_per_span = length((clip_end.xy * clip_start.w - clip_start.xy * clip_end.w) * 0.5 * viewport().zw) / max(clip.w * clip.w, 1.0e-9);
    out.pixels = vec4(offset.x, offset.y - (head - reached) * spans * pixels_per_span, radius, 1.0) * clip.w;
    out.color = comet_color(texel(address + 3u), extras.x, 0.0, age);
    out.look = vec3(age, look.w, extras.y);
#ifdef DISTANCE_FOG
    out.world_position = mix(start, end, along - below);
#endif
    return out;
}

fn shade(in: Varyings) -> vec4<f32> {
    let pixels = in.pixels.xyz / max(in.pixels.w, 1.0e-9);
    let cover = saturate(max(pixels.z, 0.5) + 0.5 - length(vec2(pixels.x, max(pixels.y, 0.0)))) * saturate(2.0 * pixels.z);
    let color = vec4(in.color.rgb * glow(in.look.y, saturate(in.look.x)), saturate(in.color.a) * cover);
#ifdef DISTANCE_FOG
    return finish_blended(color, round(in.look.z), in.position, in.world_position);
#else
    return finish_blended(color, round(in.look.z), in.position, vec3(0.0));
#endif
}
