// Moves dye, and pictures, along the flow.

#import bevy_shaderworks::fluid_cells::{Texel, arrival, cover, extra_at, rounded, source, source_at, tick, travel}

// Mirrors splash.rs.
const MAX_DYE: f32 = 8.0;

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Texel {
    return cover(corner);
}

// Catmull-Rom along each axis, from five filtered reads. A bilinear read would blur the dye a little
// in every step. The slight overshoot at an edge is kept, since clipping it loses dye.
fn sharp_source(uv: vec2<f32>) -> vec4<f32> {
    let size = vec2<f32>(textureDimensions(source));
    let before = floor(uv * size - 0.5) + 0.5;
    let t = uv * size - before;
    let first = -0.5 * t * (1.0 - t) * (1.0 - t);
    let last = -0.5 * t * t * (1.0 - t);
    let middle = (before + t * (0.5 + t * (2.0 - 1.5 * t)) / (1.0 - first - last)) / size;
    let low = (before - 1.0) / size;
    let high = (before + 2.0) / size;

    let own = source_at(middle);
    let left = source_at(vec2(low.x, middle.y));
    let right = source_at(vec2(high.x, middle.y));
    let top = source_at(vec2(middle.x, low.y));
    let bottom = source_at(vec2(middle.x, high.y));
    return own + first.x * (left - own) + last.x * (right - own) + first.y * (top - own) + last.y * (bottom - own);
}

// `extra` is the mask.
fn remaining(dye: vec4<f32>, uv: vec2<f32>) -> vec4<f32> {
    let held = clamp(dye * (MAX_DYE / max(dye.a, MAX_DYE)), vec4(-MAX_DYE), vec4(MAX_DYE));
    return held * tick.dye_kept * (1.0 - extra_at(uv).r);
}

@fragment
fn move_dye(in: Texel) -> @location(0) vec4<f32> {
    return rounded(remaining(sharp_source(in.uv - arrival(in.uv)), in.uv));
}

@fragment
fn show_dye(in: Texel) -> @location(0) vec4<f32> {
    let dye = max(remaining(source_at(in.uv - travel(in.uv)), in.uv), vec4(0.0));
    return min(dye, dye.aaaa);
}

fn tent(uv: vec2<f32>, texels: f32) -> vec4<f32> {
    let reach = texels / vec2<f32>(textureDimensions(source));
    let mirrored = vec2(reach.x, -reach.y);
    return 0.25 * (source_at(uv - reach) + source_at(uv + reach) + source_at(uv - mirrored) + source_at(uv + mirrored));
}

// In `xy`, how far what is here has come. In `zw`, how far what belongs here has gone.
@fragment
fn carry(in: Texel) -> @location(0) vec4<f32> {
    let come = tick.grip * arrival(in.uv);
    let gone = source_at(in.uv).zw;
    let going = travel(in.uv + gone + 0.5 * travel(in.uv + gone));
    // Blurred as it goes, or an eddy would wind the picture finer than a pixel.
    let before = tent(in.uv - come, 7.0 * sqrt(tick.seconds)).xy;
    return rounded(tick.carry_kept * vec4(before + come, gone + tick.grip * going));
}

// A little blurred, so that each mipmap is smooth when it is enlarged.
@fragment
fn resample(in: Texel) -> @location(0) vec4<f32> {
    return tent(in.uv, 0.75);
}
