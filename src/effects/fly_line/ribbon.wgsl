// A fly line as a ribbon, or as dashes.

#define_import_path bevy_shaderworks::line_ribbon

#import bevy_shaderworks::{
    comet::{behind, comet_color, pack_flight, unpack_flight},
    course::{on_formula, place_of, position_of, segment_count},
    finish::{finish_blended, leave_out},
    instance::{Vertex, mesh_matrix, mesh_tag},
    line_piece::read_piece,
    stroke::{Run, bowed, is_past_a_joint, nearest_point, place_segment, seen_part, straightened, stroke_cover},
    table::scale_factor,
    view::NOWHERE,
}

// How far ahead of the head, along the path, its round end may reach.
const CAP_REACH: f32 = 0.04;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    // Each of these holds the start's values, then the end's.
    @location(0) ends: vec4<f32>,
    @location(1) bisectors: vec4<f32>,
    @location(2) places_and_half_widths: vec4<f32>,
    @location(3) flight: vec4<f32>,
    @location(4) color: vec4<f32>,
    @location(5) brush: vec4<f32>,
    // The start's clip w over the end's, the count of dashes, and the opacity and half-width of the line that shows the whole path.
    @location(6) rest: vec4<f32>,
    @location(7) bow: vec2<f32>,
#ifdef DISTANCE_FOG
    @location(8) world_position: vec3<f32>,
#endif
}

// The parts of a `Line` that the fragment stage needs.
struct Brush {
    taper: f32,
    head_glow: f32,
    ramp_address: f32,
    added: f32,
}

fn unpack_brush(packed: vec4<f32>) -> Brush {
    return Brush(packed.x, packed.y, round(packed.z), round(packed.w));
}

fn place_corner(in: Vertex) -> Varyings {
    var out: Varyings;
    out.position = NOWHERE;
    let world_from_local = mesh_matrix(in.instance);
    let piece = read_piece(mesh_tag(in.instance), u32(in.numbers.x), world_from_local);
    if !piece.exists {
        return out;
    }
    let line = piece.line;
    let flight = piece.flight;
    let index = piece.index;
    let start = place_of(piece.course, index);
    let end = place_of(piece.course, index + 1u);
    let half_span = 0.5 * (end - start);
    // How far behind the head its nearer end is.
    let gap = behind(flight, start + half_span, half_span + CAP_REACH) - half_span;
    if gap > flight.tail && line.path_opacity == 0.0 && line.dashes == 0.0 {
        return out;
    }

    var run = Run(
        (world_from_local * vec4(position_of(piece.course, index - u32(index > 0u)), 1.0)).xyz,
        (world_from_local * vec4(position_of(piece.course, index), 1.0)).xyz,
        (world_from_local * vec4(position_of(piece.course, index + 1u), 1.0)).xyz,
        (world_from_local * vec4(position_of(piece.course, min(index + 2u, segment_count(piece.course))), 1.0)).xyz,
    );
    var places = vec2(start, end);
    if all(run.start == run.end) {
        // A stop on the way, where the head waits.
        if flight.head < start {
            return out;
        }
        places = vec2(min(flight.head, end));
    }

    // From close up, a segment of an arc is bowed to pass through the arc's own middle.
    let is_bowed = piece.course.is_coarse;
    var middle = run.start;
    if is_bowed {
        let part = seen_part(run);
        if part.x >= part.z {
            return out;
        }
        let at = f32(index) + part;
        middle = (world_from_local * vec4(on_formula(piece.course, at.y), 1.0)).xyz;
        if part.x > 0.0 {
            run.start = (world_from_local * vec4(on_formula(piece.course, at.x), 1.0)).xyz;
            run.before = run.start;
        }
        if part.z < 1.0 {
            run.end = (world_from_local * vec4(on_formula(piece.course, at.z), 1.0)).xyz;
            run.after = run.end;
        }
        places = mix(vec2(start), vec2(end), part.xz);
    }
    // The quad narrows with the tail.
    let room = select(1.0 - line.taper * saturate(gap / flight.tail), 1.0, line.dashes > 0.0);
    var segment = place_segment(run, line.width, room, 1.0, u32(in.numbers.y));
    if is_bowed && segment.is_seen {
        segment = bowed(segment, run, middle, u32(in.numbers.y));
    }
    out.position = segment.position;
    out.ends = segment.ends;
    out.bisectors = segment.bisectors;
    out.places_and_half_widths = vec4(mix(places.xx, places.yy, segment.stretch), segment.half_widths);
    out.flight = pack_flight(flight);
    out.color = line.color;
    out.brush = vec4(line.taper, line.head_glow, line.ramp_address, line.added);
    out.rest = vec4(segment.foreshortening, line.dashes, line.path_opacity, 0.5 * scale_factor());
    out.bow = segment.bow;
#ifdef DISTANCE_FOG
    out.world_position = segment.world_position;
#endif
    return out;
}

fn shade(in: Varyings) -> vec4<f32> {
    var pixel = in.position.xy;
    if any(in.bow != vec2(0.0)) {
        pixel = straightened(pixel, in.ends, in.bow);
    }
    let places = in.places_and_half_widths.xy;
    let dashes = in.rest.y;
    let nearest = nearest_point(pixel, in.ends, in.places_and_half_widths.zw, in.rest.x);
    let place = mix(places.x, places.y, nearest.along);
    let pixels_per_place = nearest.pixels_along / max(places.y - places.x, 1.0e-12);

    let flight = unpack_flight(in.flight);
    let brush = unpack_brush(in.brush);
    let gap = behind(flight, place, CAP_REACH);
    var age = max(gap, 0.0) / flight.tail;
    // In pixels, along the path.
    var outside = min(gap, 0.0) * pixels_per_place;
    var tail_end = saturate((flight.tail - gap) * max(pixels_per_place, 16.0));
    if dashes > 0.0 {
        // Each dash is a small comet. Its round ends lie within its length.
        let head = select(flight.head, 2.0 - flight.head, flight.head > 1.0 && flight.returns > 0.5);
        let from_middle = fract((head - place) * dashes - 0.5 * flight.tail + 0.5) - 0.5;
        let pixels_per_dash = pixels_per_place / dashes;
        let straight = max(0.5 * flight.tail * pixels_per_dash - nearest.radius, 0.0);
        age = saturate(from_middle / flight.tail + 0.5);
        outside = max(abs(from_middle) * pixels_per_dash - straight, 0.0);
        tail_end = f32(abs(flight.head + 1.0) > 1.0e-5);
    }
    let cover = tail_end * stroke_cover(nearest.radius * (1.0 - brush.taper * age), length(vec2(nearest.off_path, outside)));
    let path = in.rest.z * stroke_cover(in.rest.w, nearest.off_path);
    let kept = leave_out(cover + path <= 0.0 || is_past_a_joint(in.position.xy, in.ends, in.bisectors));

#ifdef ENDS_AT_WHITE
    let color = comet_color(in.color, brush.ramp_address, brush.head_glow, age, brush.added == 0.0);
#else
    let color = comet_color(in.color, brush.ramp_address, brush.head_glow, age, false);
#endif
    let alpha = color.a * cover;
    let under = in.color.a * path * (1.0 - alpha);
    let both = vec4((color.rgb * alpha + in.color.rgb * under) / max(alpha + under, 1.0e-6), (alpha + under) * kept);
    var world_position = vec3(0.0);
#ifdef DISTANCE_FOG
    world_position = in.world_position;
#endif
    return finish_blended(both, brush.added, in.position, world_position);
}
