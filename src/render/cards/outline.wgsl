// Finds how much of an outline a pixel has, by looking for the picture round it.

#define_import_path bevy_shaderworks::card_outline

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

// An outline of up to this many texels tries every one.
const MOST_TEXELS: i32 = 4;
const GLOW_TAPS: f32 = 56.0;
const GOLDEN_ANGLE: f32 = 2.39996;
const TAU: f32 = 6.28319;

// The texels of pixel art. Without it, all is zero.
struct Grid {
    is_used: bool,
    // From texels to pixels.
    pixels: mat2x2<f32>,
    to_center: vec2<f32>,
}

struct Tracing {
    uv: vec2<f32>,
    uv_from_pixels: mat2x2<f32>,
    // Outside this, the picture counts as clear: it is another frame's.
    frame: vec4<f32>,
    grid: Grid,
}

// What is half clear counts as whole.
fn body_at(tracing: Tracing, away: vec2<f32>) -> f32 {
    let uv = tracing.uv + tracing.uv_from_pixels * (away + tracing.grid.to_center);
    let half_texel = 0.5 / vec2<f32>(textureDimensions(picture));
    let alpha = textureSampleLevel(picture, picture_sampler, clamp(uv, tracing.frame.xy + half_texel, tracing.frame.zw - half_texel), 0.0).a;
    let pixel = abs(tracing.uv_from_pixels[0]) + abs(tracing.uv_from_pixels[1]);
    let within = saturate(min(uv - tracing.frame.xy, tracing.frame.zw - uv) / max(pixel, vec2(1.0e-9)) + 0.5);
    return select(saturate(2.0 * alpha) * within.x * within.y, f32(alpha > 0.1 && all(within > vec2(0.5))), tracing.grid.is_used);
}

fn turn(angle: f32) -> vec2<f32> {
    return vec2(cos(angle), sin(angle));
}

// An outline of one texel leaves out the corners, as a pixel artist's does.
fn among_texels(tracing: Tracing, count: i32) -> f32 {
    var found = 0.0;
    for (var y = -count; y <= count; y++) {
        for (var x = -count; x <= count; x++) {
            if x * x + y * y < count * count + count {
                found = max(found, body_at(tracing, tracing.grid.pixels * vec2(f32(x), f32(y))));
            }
        }
    }
    return found;
}

// The rings within find what is thinner than the outline.
fn on_rings(tracing: Tracing, width: f32) -> f32 {
    let rings = clamp(ceil(width / 2.0), 1.0, 6.0);
    var found = 0.0;
    for (var ring = rings; ring > 0.0 && found < 1.0; ring -= 1.0) {
        let radius = width * ring / rings;
        let taps = 4.0 * clamp(ceil(1.2 * radius), 2.0, 12.0);
        for (var tap = 0.0; tap < taps; tap += 1.0) {
            found = max(found, body_at(tracing, radius * turn(TAU * tap / taps)));
        }
    }
    return found;
}

// A blur, by a spiral that each pixel turns differently (Jimenez, 2014).
fn glow_at(tracing: Tracing, reach: f32, pixel: vec2<f32>) -> f32 {
    let start = TAU * fract(52.9829 * fract(dot(pixel, vec2(0.06711, 0.00584)))) * f32(!tracing.grid.is_used);
    var sum = vec2(0.0);
    for (var tap = 0.5; tap < GLOW_TAPS; tap += 1.0) {
        let share = sqrt(tap / GLOW_TAPS);
        sum += vec2(body_at(tracing, reach * share * turn(start + GOLDEN_ANGLE * tap)), 1.0) * (1.0 - share);
    }
    return 0.6 * saturate(2.4 * sum.x / sum.y);
}

// `sizes` are its width and its glow, in pixels.
fn outline_at(tracing: Tracing, sizes: vec2<f32>, pixel: vec2<f32>) -> f32 {
    var inside = body_at(tracing, vec2(0.0));
    if !tracing.grid.is_used {
        // It laps under the soft edge, so that no background shows between them.
        let across = min(body_at(tracing, vec2(-1.0, 0.0)), body_at(tracing, vec2(1.0, 0.0)));
        inside = min(inside, min(across, min(body_at(tracing, vec2(0.0, -1.0)), body_at(tracing, vec2(0.0, 1.0)))));
    }
    if inside >= 1.0 {
        return 0.0;
    }
    let texel = min(length(tracing.grid.pixels[0]), length(tracing.grid.pixels[1]));
    let count = i32(round(sizes.x / max(texel, 0.01)));
    var cover = 0.0;
    if tracing.grid.is_used && count <= MOST_TEXELS {
        cover = among_texels(tracing, count);
    } else if sizes.x > 0.0 {
        cover = on_rings(tracing, sizes.x) * min(2.0 * sizes.x, 1.0);
    }
    if cover < 1.0 && sizes.y > 0.0 {
        cover = max(cover, glow_at(tracing, sizes.x + sizes.y, pixel) * min(sizes.y, 1.0));
    }
    return cover * (1.0 - inside);
}
