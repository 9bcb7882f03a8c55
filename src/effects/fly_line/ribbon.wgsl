// A fly line as a ribbon, or as dashes.

#define_import_path bevy_shaderworks::line_ribbon

#import bevy_shaderworks::{
    comet::{behind, comet_color, pack_flight, true_comet_color, unpack_flight},
    course::{is_sampled, on_formula, place_of, position_of, segment_count},
    finish::finish_blended,
    instance::{Vertex, mesh_matrix, mesh_tag},
    line_piece::read_piece,
    stroke::{Run, bowed, is_long, is_past_a_joint, nearest_point, place_segment, seen_part, straightened, stroke_cover},
    table::scale_factor,
    view::NOWHERE,
}

// How far ahead of the head, along the path, its round end may reach.
const CAP_REACH: f32 = 0.04;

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
    // The opacity and the half-width of the line that shows the whole path.
    @location(9) @interpolate(flat) path: vec2<f32>,
    @location(10) @interpolate(flat) bow: vec2<f32>,
    @location(11) @interpolate(flat) dashes: f32,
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

fn place_corner(in: Vertex) -> Varyings {
    var out: Varyings;
    out.position = NOWHERE;
    let piece = read_piece(mesh_tag(in.instance), u32(in.numbers.x));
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

    let world_from_local = mesh_matrix(in.instance);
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
    let is_bowed = !is_sampled(piece.course) && is_long(run);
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
    return Varyings(
        segment.position,
        segment.world_position,
        segment.ends,
        segment.bisectors,
        mix(places.xx, places.yy, segment.stretch),
        segment.half_widths,
        pack_flight(flight),
        line.color,
        vec4(line.taper, line.head_glow, line.ramp_address, line.added),
        segment.foreshortening,
        vec2(line.path_opacity, 0.5 * scale_factor()),
        segment.bow,
        line.dashes,
    );
}

fn shade(in: Varyings) -> vec4<f32> {
    if is_past_a_joint(in.position.xy, in.ends, in.bisectors) {
        discard;
    }
    let nearest = nearest_point(straightened(in.position.xy, in.ends, in.bow), in.ends, in.half_widths, in.foreshortening);
    let place = mix(in.places[0], in.places[1], nearest.along);
    let pixels_per_place = nearest.pixels_along / max(in.places[1] - in.places[0], 1.0e-12);

    let flight = unpack_flight(in.flight);
    let brush = unpack_brush(in.brush);
    let gap = behind(flight, place, CAP_REACH);
    var age = max(gap, 0.0) / flight.tail;
    // In pixels, along the path.
    var outside = min(gap, 0.0) * pixels_per_place;
    var tail_end = saturate((flight.tail - gap) * max(pixels_per_place, 16.0));
    if in.dashes > 0.0 {
        // Each dash is a small comet. Its round ends lie within its length.
        let head = select(flight.head, 2.0 - flight.head, flight.head > 1.0 && flight.returns > 0.5);
        let from_middle = fract((head - place) * in.dashes - 0.5 * flight.tail + 0.5) - 0.5;
        let pixels_per_dash = pixels_per_place / in.dashes;
        let straight = max(0.5 * flight.tail * pixels_per_dash - nearest.radius, 0.0);
        age = saturate(from_middle / flight.tail + 0.5);
        outside = max(abs(from_middle) * pixels_per_dash - straight, 0.0);
        tail_end = f32(flight.head != -1.0);
    }
    var color = comet_color(in.color, brush.ramp_address, brush.head_glow, age);
#ifdef ENDS_AT_WHITE
    color = select(true_comet_color(in.color, brush.ramp_address, brush.head_glow, age), color, brush.added > 0.0);
#endif
    let alpha = color.a * tail_end * stroke_cover(nearest.radius * (1.0 - brush.taper * age), length(vec2(nearest.off_path, outside)));

    let under = in.color.a * in.path.x * stroke_cover(in.path.y, nearest.off_path) * (1.0 - alpha);
    let both = vec4((color.rgb * alpha + in.color.rgb * under) / max(alpha + under, 1.0e-6), alpha + under);
    return finish_blended(both, brush.added, in.position, in.world_position);
}
