// Finds the segment that one quad of a ribbon's mesh stands for.

#define_import_path bevy_shaderworks::line_piece

#import bevy_shaderworks::{
    comet::{Flight, HEADER, HELD, HIDDEN, Line, NOT_YET, ONCE, flight_at, read_flight, read_line},
    course::{Course, fitted_to_view, is_sampled, read_course, sampled_course, segment_count},
    table::{tagged_address, texel},
}

struct Piece {
    exists: bool,
    line: Line,
    flight: Flight,
    course: Course,
    index: u32,
}

#ifdef ROUTES
// These mirror routes/records.rs.
const RECORD_SEGMENTS: u32 = 16u;
const RECORD_TEXELS: u32 = 6u;

// The tag is a chunk's address.
fn read_piece(tag: u32, quad: u32, world_from_local: mat4x4<f32>) -> Piece {
    var out: Piece;
    // The address of the look, the count of records, their opacity, and 1 if they may add light.
    let layer = texel(tag);
    let chunk = vec2<u32>(layer.xy);
    if quad / RECORD_SEGMENTS >= chunk.y {
        return out;
    }
    let record = tag + 1u + quad / RECORD_SEGMENTS * RECORD_TEXELS;
    out.course = fitted_to_view(read_course(record), world_from_local);
    out.index = quad % RECORD_SEGMENTS + select(0u, u32(out.course.start.z), is_sampled(out.course));
    out.exists = out.index < segment_count(out.course);
    if !out.exists {
        return out;
    }

    out.line = read_line(chunk.x);
    let color = texel(record + 3u);
    // Cycles at the epoch, cycles a second, width and dashes.
    let own = texel(record + 4u);
    out.line.color = select(out.line.color, color, color.a >= 0.0);
    out.line.color.a *= layer.z;
    out.line.added *= layer.w;
    out.line.width = select(out.line.width, max(vec2(own.z, -own.z), vec2(0.0)), own.z != 0.0);
    out.line.dashes = own.w;

    // Seconds since the epoch, their rate, nothing, and the mode.
    let clock = texel(chunk.x);
    var cycles = select(own.x + own.y * clock.x, clock.x, clock.w == HELD);
    var mode = clock.w;
    // Its departure as the sum of two numbers, and 1 if it has one.
    let departure = texel(record + 5u);
    if departure.z != 0.0 && mode != HELD {
        // The data's time, likewise, and the seconds of a tail, or 0.
        let now = texel(chunk.x + HEADER);
        cycles = ((now.x - departure.x) + (now.y - departure.y)) * own.y;
        out.line.tail = select(out.line.tail, clamp(now.z * own.y, 1.0e-6, 1.0e6), now.z > 0.0 && own.w == 0.0);
        out.line.easing = 0.0;
        out.exists = out.exists && mode != HIDDEN && cycles >= 0.0 && cycles < 1.0 + out.line.tail;
        mode = ONCE;
    }
    out.exists = out.exists && !(mode == ONCE && cycles < NOT_YET);
    out.flight = flight_at(cycles, floor(cycles) == 0.0 && clock.y >= 0.0, mode, out.line);
    return out;
}
#else
fn read_piece(tag: u32, quad: u32, world_from_local: mat4x4<f32>) -> Piece {
    var out: Piece;
    let address = tagged_address(tag);
    out.line = read_line(address);
    out.course = sampled_course(out.line.first_point, out.line.points);
    if out.line.is_formula {
        out.course = fitted_to_view(read_course(out.line.first_point), world_from_local);
    }
    out.index = quad;
    out.exists = quad < segment_count(out.course);
    if out.exists {
        out.flight = read_flight(address, out.line);
    }
    return out;
}
#endif
