// Where a line's comet is, and what colour. Places run from 0 to 1 along the path.

#define_import_path bevy_shaderworks::comet

#import bevy_shaderworks::{instance::shader_time, table::{sampled, stored_ramp, texel}}

// These mirror look.rs. A mode is a `Repeat`, or one of the other two.
const HEADER: u32 = 5u;
const EASING_STEPS: f32 = 256.0;
const HELD: f32 = -1.0;
const LOOP: f32 = 0.0;
const PING_PONG: f32 = 1.0;
const ONCE: f32 = 2.0;
const HIDDEN: f32 = 3.0;

// A distance past the end of the tail.
const FAR_BEHIND: f32 = 8.0;
// In flights: more than the rounding of a clock that is at 0.
const NOT_YET: f32 = -1.0e-3;

// A line's settings, as `settings` in look.rs wrote them.
struct Line {
    // Where its points begin, or its formula. A point is a position, and its place in `w`.
    first_point: u32,
    points: u32,
    tail: f32,
    // The address of its easing, or 0 for none.
    easing: f32,
    path_opacity: f32,
    width: vec2<f32>,
    taper: f32,
    head_glow: f32,
    color: vec4<f32>,
    ramp_address: f32,
    // 1 for added light, and 0 for paint.
    added: f32,
    // How many there are along the path, or 0.
    dashes: f32,
    is_formula: bool,
}

fn read_line(address: u32) -> Line {
    let timing = texel(address + 1u);
    let width = texel(address + 2u);
    let rest = texel(address + 4u);
    return Line(
        address + HEADER, u32(timing.x), timing.y, timing.z, timing.w,
        width.xy, width.z, width.w,
        texel(address + 3u),
        rest.x, rest.y, rest.z, rest.w != 0.0,
    );
}

struct Flight {
    // The head's place. On the way back it counts on from 1 to 2.
    head: f32,
    // How far the head goes before the tail comes round again.
    period: f32,
    // 1 if the path is also flown back.
    returns: f32,
    tail: f32,
}

fn pack_flight(flight: Flight) -> vec4<f32> {
    return vec4(flight.head, flight.period, flight.returns, flight.tail);
}

fn unpack_flight(packed: vec4<f32>) -> Flight {
    return Flight(packed.x, packed.y, packed.z, packed.w);
}

fn eased(address: f32, fraction: f32) -> f32 {
    if address == 0.0 {
        return fraction;
    }
    return sampled(u32(address), EASING_STEPS, fraction).x;
}

// Written by `keep_time` in packing.rs.
struct Anchor {
    cycles: f32,
    rate: f32,
    since: f32,
    mode: f32,
}

fn read_flight(address: u32, line: Line) -> Flight {
    let packed = texel(address);
    let anchor = Anchor(packed.x, packed.y, packed.z, packed.w);
    let cycles = anchor.cycles + anchor.rate * (shader_time() - anchor.since);
    return flight_at(cycles, cycles < 1.0 && anchor.rate >= 0.0, anchor.mode, line);
}

// No tail comes before the first flight.
fn flight_at(cycles: f32, is_first: bool, mode: f32, line: Line) -> Flight {
    let returning = mode == PING_PONG && fract(0.5 * cycles) >= 0.5;
    let fraction = select(select(fract(cycles), 1.0 - fract(cycles), returning), saturate(cycles), mode == ONCE);

    var head = eased(line.easing, fraction);
    head = select(head, 2.0 - head, returning);
    // After a single flight the tail follows the head in.
    head = select(head, min(cycles, line.tail + 2.0), mode == HELD || (mode == ONCE && cycles > 1.0));
    head = select(head, -1.0, mode == HIDDEN || (mode == ONCE && cycles < NOT_YET));
    let period = select(line.tail + 2.0 * FAR_BEHIND, mode + 1.0, !is_first && (mode == LOOP || mode == PING_PONG));
    return Flight(head, period, f32(mode == PING_PONG && !is_first), line.tail);
}

// How far behind the head `place` is; negative up to `margin` ahead of it.
fn behind(flight: Flight, place: f32, margin: f32) -> f32 {
    let gaps = flight.head - vec2(place, 2.0 - place) + margin;
    let wrapped = gaps - flight.period * floor(gaps / flight.period) - margin;
    return min(wrapped.x, select(flight.tail + FAR_BEHIND, wrapped.y, flight.returns > 0.5));
}

fn glow(head_glow: f32, age: f32) -> f32 {
    let nearness = saturate(1.0 - 5.0 * age);
    return 1.0 + head_glow * nearness * nearness * nearness;
}

// `age` runs from 0 at the head to 1 at the end of the tail. Where a colour cannot be brighter and stay itself,
// the head's glow makes it solid instead.
fn comet_color(color: vec4<f32>, ramp: f32, head_glow: f32, age: f32, stays_true: bool) -> vec4<f32> {
    let shade = stored_ramp(u32(ramp), age);
    let gain = glow(head_glow, age);
    return color * select(vec4(shade.rgb * gain, shade.a), vec4(shade.rgb, saturate(shade.a * gain)), stays_true);
}
