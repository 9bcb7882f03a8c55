// Stable fluids (Stam, 1999) with vorticity confinement, on one grid, in cells a second.

@group(0) @binding(0) var linear: sampler;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var other: texture_2d<f32>;

const SIDE: f32 = 176.0;
const STEP: f32 = 1.0 / 60.0;

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(4.0 * f32(corner & 1u) - 1.0, 4.0 * f32(corner >> 1u) - 1.0, 0.0, 1.0);
}

fn load(cells: texture_2d<f32>, at: vec4<f32>, x: i32, y: i32) -> vec2<f32> {
    return textureLoad(cells, clamp(vec2<i32>(at.xy) + vec2(x, y), vec2(0), vec2(i32(SIDE) - 1)), 0).xy;
}

@fragment
fn advect(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    let moved = textureSampleLevel(source, linear, (at.xy - STEP * load(source, at, 0, 0)) / SIDE, 0.0).xy;
    let off = (at.xy / SIDE - vec2(0.2, 0.5)) / 0.045;
    return vec4(0.99 * moved + vec2(SIDE, 0.0) * exp(-dot(off, off)), 0.0, 0.0);
}

@fragment
fn curl(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    return vec4(0.5 * (load(source, at, 1, 0).y - load(source, at, -1, 0).y - load(source, at, 0, 1).x + load(source, at, 0, -1).x));
}

// `other` is the curl.
@fragment
fn confine(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    let slope = vec2(
        abs(load(other, at, 0, 1).x) - abs(load(other, at, 0, -1).x),
        abs(load(other, at, -1, 0).x) - abs(load(other, at, 1, 0).x),
    );
    return vec4(load(source, at, 0, 0) + 12.0 * STEP * load(other, at, 0, 0).x * slope / (length(slope) + 1.0e-4), 0.0, 0.0);
}

@fragment
fn diverge(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    return vec4(0.5 * (load(source, at, 1, 0).x - load(source, at, -1, 0).x + load(source, at, 0, 1).y - load(source, at, 0, -1).y));
}

// `source` is the pressure, and `other` the divergence.
@fragment
fn jacobi(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    let around = load(source, at, 1, 0).x + load(source, at, -1, 0).x + load(source, at, 0, 1).x + load(source, at, 0, -1).x;
    return vec4(0.25 * (around - load(other, at, 0, 0).x));
}

// `other` is the pressure.
@fragment
fn project(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    let slope = vec2(load(other, at, 1, 0).x - load(other, at, -1, 0).x, load(other, at, 0, 1).x - load(other, at, 0, -1).x);
    return vec4(load(source, at, 0, 0) - 0.5 * slope, 0.0, 0.0);
}
