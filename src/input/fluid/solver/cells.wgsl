// What the solver's passes share.
//
// Velocity is on a staggered grid (Harlow and Welch, 1965): a cell holds what flows through its
// right face and its bottom face. Lengths are in the plane's shorter sides, and y points down.

#define_import_path bevy_shaderworks::fluid_cells

// Mirrors `StepUniform`.
struct Tick {
    grid: vec2<f32>,
    sides: vec2<f32>,
    seconds: f32,
    top_speed: f32,
    motion_kept: f32,
    dye_kept: f32,
    swirl: f32,
    buoyancy: f32,
    // From 0 to 1: how firmly the flow holds what it carries.
    grip: f32,
    carry_kept: f32,
}

@group(0) @binding(0) var<uniform> tick: Tick;
@group(0) @binding(1) var bilinear: sampler;
// What the pass makes a new version of.
@group(0) @binding(2) var source: texture_2d<f32>;
// The velocity at each cell's centre, and then the curl.
@group(0) @binding(3) var flow: texture_2d<f32>;
// The dye, the mask or the open faces, as each pass says.
@group(0) @binding(4) var extra: texture_2d<f32>;
// These cannot be filtered.
@group(0) @binding(5) var fine: texture_2d<f32>;
@group(0) @binding(6) var coarse: texture_2d<f32>;
@group(0) @binding(7) var integers: texture_2d<u32>;

struct Texel {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) weights: vec2<f32>,
}

fn clip_from_uv(uv: vec2<f32>) -> vec4<f32> {
    return vec4(uv * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0);
}

// One corner of a triangle over the whole target.
fn cover(corner: u32) -> Texel {
    let uv = 2.0 * vec2(f32(corner >> 1u), f32(corner & 1u));
    return Texel(clip_from_uv(uv), uv, vec2(0.0));
}

fn source_at(uv: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(source, bilinear, uv, 0.0);
}

fn flow_at(uv: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(flow, bilinear, uv, 0.0);
}

fn extra_at(uv: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(extra, bilinear, uv, 0.0);
}

// How far the flow at `uv` goes in this step, in UV. It is nothing across a wall.
fn travel(uv: vec2<f32>) -> vec2<f32> {
    let off_wall = saturate(2.0 * min(uv, 1.0 - uv) * tick.grid);
    return flow_at(uv).xy * off_wall * (tick.seconds / tick.sides);
}

// How far what arrives at `uv` has come, by the midpoint rule.
fn arrival(uv: vec2<f32>) -> vec2<f32> {
    return travel(uv - 0.5 * travel(uv));
}

// To the nearest half-float. A GPU may round toward zero, which would add up to a fade.
fn rounded(value: vec4<f32>) -> vec4<f32> {
    return bitcast<vec4<f32>>((bitcast<vec4<u32>>(value) + 0x1000u) & vec4(0xffffe000u));
}
