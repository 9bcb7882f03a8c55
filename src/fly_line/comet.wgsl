// Where a line's comet is, and what colour. Places run from 0 to 1 along the path.

#define_import_path bevy_shaderworks::comet

#import bevy_pbr::mesh_view_bindings::globals
#import bevy_shaderworks::{table::{sampled, scale_factor, texel}, view::{pixels_per_unit, viewport}}

// These mirror packing.rs. A mode is a `Repeat`, or one of the other two.
const HEADER: u32 = 5u;
const RAMP_STEPS: f32 = 32.0;
const EASING_STEPS: f32 = 256.0;
const HELD: f32 = -1.0;
const LOOP: f32 = 0.0;
const PING_PONG: f32 = 1.0;
const ONCE: f32 = 2.0;
const HIDDEN: f32 = 3.0;

// A distance behind the head that no tail reaches.
const FAR_BEHIND: f32 = 8.0;

struct Vertex {
    @builtin(instance_index) instance: u32,
    // The quad's number, and the corner's.
    @location(2) numbers: vec2<f32>,
}

struct Comet {
    // The head's place; the period after which the tail comes round again; 1 if the path is also
    // flown back; and the tail's length. On the way back the head counts on from 1 to 2.
    flight: vec4<f32>,
    points: u32,
    path_opacity: f32,
}

fn eased(address: f32, fraction: f32) -> f32 {
    if address == 0.0 {
        return fraction;
    }
    return sampled(u32(address), EASING_STEPS, fraction).x;
}

fn read_comet(address: u32) -> Comet {
    let anchor = texel(address);
    let settings = texel(address + 1u);
    let mode = anchor.w;
    let cycles = anchor.x + anchor.y * (globals.time - anchor.z);
    let is_first = cycles < 1.0 && anchor.y >= 0.0;
    let returning = mode == PING_PONG && fract(0.5 * cycles) >= 0.5;
    let fraction = select(select(fract(cycles), 1.0 - fract(cycles), returning), saturate(cycles), mode == ONCE);

    var head = eased(settings.z, fraction);
    head = select(head, 2.0 - head, returning);
    // After a single flight the tail follows the head in.
    head = select(head, cycles, mode == HELD || (mode == ONCE && cycles > 1.0));
    head = select(head, -1.0, mode == HIDDEN);
    let period = select(2.0 * FAR_BEHIND, mode + 1.0, !is_first && (mode == LOOP || mode == PING_PONG));
    let folded = f32(mode == PING_PONG && !is_first);
    return Comet(vec4(head, period, folded, settings.y), u32(settings.x), settings.w);
}

// How far behind the head `place` is; negative up to `margin` ahead of it.
fn behind(flight: vec4<f32>, place: f32, margin: f32) -> f32 {
    let gaps = flight.x - vec2(place, 2.0 - place) + margin;
    let wrapped = gaps - flight.y * floor(gaps / flight.y) - margin;
    return min(wrapped.x, select(FAR_BEHIND, wrapped.y, flight.z > 0.5));
}

// In physical pixels. `look` is the line's third texel.
fn half_width(look: vec4<f32>, clip_w: f32) -> f32 {
    return 0.5 * (look.x * scale_factor() + look.y * pixels_per_unit(clip_w));
}

// The way on screen from `start` towards `end`. It holds even when `end` is behind the camera.
fn heading(start: vec4<f32>, end: vec4<f32>) -> vec2<f32> {
    let way = (end.xy * start.w - start.xy * end.w) * viewport().zw * vec2(1.0, -1.0);
    return way * inverseSqrt(max(dot(way, way), 1.0e-30));
}

fn glow(head_glow: f32, age: f32) -> f32 {
    let nearness = saturate(1.0 - 5.0 * age);
    return 1.0 + head_glow * nearness * nearness * nearness;
}

// `age` runs from 0 at the head to 1 at the end of the tail.
fn comet_color(color: vec4<f32>, ramp: f32, head_glow: f32, age: f32) -> vec4<f32> {
    let shade = color * sampled(u32(ramp), RAMP_STEPS, age);
    return vec4(shade.rgb * glow(head_glow, age), shade.a);
}
