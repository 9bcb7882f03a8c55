// Finds the segment that one quad of a ribbon's mesh stands for.

#define_import_path bevy_shaderworks::line_piece

#import bevy_shaderworks::{
    comet::{Flight, HELD, Line, flight_at, read_flight, read_line},
    course::{Course, is_sampled, read_course, sampled_course, segment_count},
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
const RECORD_SEGMENTS: u32 = 32u;
const RECORD_TEXELS: u32 = 5u;

// The tag is a chunk's address.
fn read_piece(tag: u32, quad: u32) -> Piece {
    var out: Piece;
    let chunk = vec2<u32>(texel(tag).xy);
    if quad / RECORD_SEGMENTS >= chunk.y {
        return out;
    }
    let record = tag + 1u + quad / RECORD_SEGMENTS * RECORD_TEXELS;
    out.course = read_course(record);
    out.index = quad % RECORD_SEGMENTS + select(0u, u32(out.course.start.z), is_sampled(out.course));
    out.exists = out.index < segment_count(out.course);

    out.line = read_line(chunk.x);
    let color = texel(record + 3u);
    // Cycles at the epoch, cycles a second, width and dashes.
    let own = texel(record + 4u);
    out.line.color = select(out.line.color, color, color.a >= 0.0);
    out.line.width = select(out.line.width, max(vec2(own.z, -own.z), vec2(0.0)), own.z != 0.0);
    out.line.dashes = own.w;

    // Seconds since the epoch, their rate, nothing, and the mode.
    let clock = texel(chunk.x);
    let cycles = select(own.x + own.y * clock.x, clock.x, clock.w == HELD);
    out.flight = flight_at(cycles, floor(cycles) == 0.0 && clock.y >= 0.0, clock.w, out.line);
    return out;
}
#else
fn read_piece(tag: u32, quad: u32) -> Piece {
    let address = tagged_address(tag);
    let line = read_line(address);
    var course = sampled_course(line.first_point, line.points);
    if line.is_formula {
        course = read_course(line.first_point);
    }
    return Piece(quad + 1u < line.points, line, read_flight(address, line), course, quad);
}
#endif
