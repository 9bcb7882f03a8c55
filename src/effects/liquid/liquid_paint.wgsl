// The liquid's field, coloured and laid on a canvas or a mesh. Lit styles can take it as their colour.

#define_import_path bevy_shaderworks::liquid_paint

#import bevy_shaderworks::{
    color::encode_srgb,
    liquid_field::{LiquidField, LiquidFlow, liquid_height, liquid_two_tone, moving_field},
    ramp::{Ramp, ramp_color},
}

// Mirrors `LiquidUniform`.
struct Paint {
    colors: Ramp,
    low: vec3<f32>,
    emissive_strength: f32,
    high: vec3<f32>,
    opacity: f32,
    scale: vec2<f32>,
    offset: vec2<f32>,
    manipulate: f32,
    turbulence: f32,
    veins: f32,
    stir: f32,
    unlit_share: f32,
    roughness: f32,
    live_address: u32,
    keeps_proportions: u32,
}

// `live` is the time, the pointer and the press. `options` is a constant, packed by `LiquidMaterial`.
fn field_at(paint: Paint, point: vec2<f32>, live: vec4<f32>, options: u32) -> LiquidField {
    let motion = LiquidFlow(paint.manipulate, paint.turbulence, paint.veins, live.w, live.yz, live.x);
    return moving_field(point * paint.scale + paint.offset, motion, options, (options >> 24u) != 0u);
}

// The result is sRGB-encoded.
fn colored(paint: Paint, field: LiquidField, options: u32) -> vec3<f32> {
    let stops = (options >> 20u) & 15u;
    if stops == 0u {
        return liquid_two_tone(field, paint.low, paint.high);
    }
    return encode_srgb(ramp_color(paint.colors, stops, liquid_height(field), 0.0).rgb);
}

// `aspect` is the canvas's width over its height.
fn paint_by_uv(paint: Paint, uv: vec2<f32>, aspect: f32, live: vec4<f32>, options: u32) -> vec3<f32> {
    var point = vec2(uv.x, 1.0 - uv.y);
    if paint.keeps_proportions != 0u {
        point = (point - 0.5) * max(vec2(aspect, 1.0 / aspect), vec2(1.0)) + 0.5;
    }
    return colored(paint, field_at(paint, point, live, options), options);
}

fn paint_by_position(paint: Paint, point: vec3<f32>, normal: vec3<f32>, live: vec4<f32>, options: u32) -> vec3<f32> {
    let facing = abs(normal);
    // Zero over most of the surface for two of the three axes, which are then skipped.
    let weights = smoothstep(vec3(0.7), vec3(1.0), facing / max(max(facing.x, facing.y), max(facing.z, 1.0e-30)));
    var planes = array(point.zy, point.xz, point.xy);
    var sum = vec4(0.0);
    for (var axis = 0u; axis < 3u; axis++) {
        if weights[axis] > 0.0 {
            // Each of the six sides has its own part of the painting. With one, neighbours would mirror each other.
            let side = vec2(f32(2u - axis), f32(normal[axis] < 0.0));
            let field = field_at(paint, planes[axis] + 0.5 + side * vec2(3.7, 5.3) + side.yx * vec2(1.9, 2.3), live, options);
            sum += weights[axis] * vec4(field.grain, field.body, min(field.warp, 2.0), field.swirl);
        }
    }
    // Fields are blended, and not colours, so veins run into each other and leave no ghosts.
    let mean = sum / max(weights.x + weights.y + weights.z, 1.0e-6);
    return colored(paint, LiquidField(mean.x, mean.y, mean.z, mean.w), options);
}
