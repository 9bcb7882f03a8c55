// Adds strokes and splashes, each on a quad of its own.

#import bevy_shaderworks::fluid_cells::{clip_from_uv, extra_at, tick}

// In radii. A Gaussian is a ten-thousandth there.
const REACH: f32 = 3.0;

// Mirrors `Splat` in splash.rs.
struct Splat {
    @location(0) ends: vec4<f32>,
    @location(1) push_and_radius: vec4<f32>,
    @location(2) dye: vec4<f32>,
}

struct Spot {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) start_and_way: vec4<f32>,
    @location(2) push_radius_length: vec4<f32>,
    @location(3) dye: vec4<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, splat: Splat) -> Spot {
    let start = splat.ends.xy * tick.sides;
    let path = (splat.ends.zw - splat.ends.xy) * tick.sides;
    let span = length(path);
    let way = select(vec2(1.0, 0.0), path / span, span > 0.0);
    let corner = vec2(f32((0x32u >> index) & 1u), f32((0x2cu >> index) & 1u));
    let reach = REACH * splat.push_and_radius.z * (2.0 * corner - 1.0);
    let uv = (start + way * (corner.x * span + reach.x) + vec2(-way.y, way.x) * reach.y) / tick.sides;
    return Spot(clip_from_uv(uv), uv, vec4(start, way), vec4(splat.push_and_radius.xyz, span), splat.dye);
}

// Close to the error function.
fn sigmoid(x: f32) -> f32 {
    let near = clamp(x, -REACH, REACH);
    return tanh(near * (1.128 + 0.1 * near * near));
}

// A splash is a Gaussian. A stroke is that summed along its path, so strokes that meet end to end
// add up to exactly one long one, with no bead at the joint.
fn strength(in: Spot, uv: vec2<f32>) -> f32 {
    let radius = in.push_radius_length.z;
    let span = in.push_radius_length.w / radius;
    let offset = (uv * tick.sides - in.start_and_way.xy) / radius;
    let along = dot(offset, in.start_and_way.zw);
    let aside = dot(offset, vec2(-in.start_and_way.w, in.start_and_way.z));
    let passed = select(exp(-along * along), 0.5 * (sigmoid(along) - sigmoid(along - span)), span > 0.0);
    return max(passed, 0.0) * exp(-aside * aside);
}

@fragment
fn add_push(in: Spot) -> @location(0) vec4<f32> {
    let reach = 0.5 / tick.grid;
    let on_faces = vec2(strength(in, in.uv + vec2(reach.x, 0.0)), strength(in, in.uv + vec2(0.0, reach.y)));
    return vec4(in.push_radius_length.xy * on_faces, 0.0, 0.0);
}

// `extra` is the mask.
@fragment
fn add_dye(in: Spot) -> @location(0) vec4<f32> {
    return in.dye * strength(in, in.uv) * (1.0 - extra_at(in.uv).r);
}
