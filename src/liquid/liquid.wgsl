// Liquid: the library's field, coloured and laid on a canvas or a mesh's rest pose.

#import bevy_shaderworks::{
    canvas::{Canvas, Fragment, present, read_canvas},
    color::{decode_srgb, encode_srgb},
    liquid_field::{LiquidFlow, liquid_field, liquid_height, liquid_two_tone},
    ramp::{Ramp, ramp_color},
}

#ifdef TARGET_MESH_3D
#ifdef REST_POSE
#import bevy_shaderworks::mesh_vertex::rest_facing
#endif
#endif

// Mirrors `LiquidUniform` in material.rs.
struct Liquid {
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
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> liquid: Liquid;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var flow: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var flow_sampler: sampler;

// The result is sRGB-encoded.
fn paint(uv: vec2<f32>, canvas: Canvas) -> vec3<f32> {
    let pointer = canvas.live.xy;
    let press = canvas.live.z;
    let motion = LiquidFlow(liquid.manipulate, liquid.turbulence, liquid.veins, press, pointer, canvas.progress);
    let field = liquid_field(uv * liquid.scale + liquid.offset, motion, #{OCTAVES}u);
#ifdef RAMP
    return encode_srgb(ramp_color(liquid.colors, #{RAMP_STOPS}u, liquid_height(field), 0.0).rgb);
#else
    return liquid_two_tone(field, liquid.low, liquid.high);
#endif
}

fn paint_by_uv(canvas: Canvas) -> vec3<f32> {
    var uv = canvas.uv;
#ifdef STIR
    uv -= liquid.stir * textureSampleLevel(flow, flow_sampler, uv, 0.0).xy;
#endif
    return paint(vec2(uv.x, 1.0 - uv.y), canvas);
}

fn paint_fragment(in: Fragment, canvas: Canvas) -> vec3<f32> {
#ifdef TARGET_MESH_3D
#ifdef REST_POSE
    let point = in.rest_position;
    let facing = abs(rest_facing(in.rest_normal, point));
    // Zero over most of the surface for two of the three axes, which are then skipped.
    let weights = smoothstep(vec3(0.7), vec3(1.0), facing / max(max(facing.x, facing.y), max(facing.z, 1.0e-30)));
    var planes = array(point.zy, point.xz, point.xy);
    var sum = vec3(0.0);
    for (var axis = 0u; axis < 3u; axis++) {
        if weights[axis] > 0.0 {
            sum += weights[axis] * paint(planes[axis] + 0.5, canvas);
        }
    }
    return sum / max(weights.x + weights.y + weights.z, 1.0e-6);
#else
    return paint_by_uv(canvas);
#endif
#else
    return paint_by_uv(canvas);
#endif
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    // Interleaved gradient noise (Jimenez, 2014), one 8-bit step deep, against banding.
    let dither = fract(52.982918 * fract(dot(in.position.xy, vec2(0.06711056, 0.00583715)))) - 0.5;
    let color = decode_srgb(paint_fragment(in, read_canvas(in))) * liquid.emissive_strength;
    let step = max(1.8 / 255.0 * sqrt(color), vec3(1.0 / 12.92 / 255.0));
#ifdef TARGET_VIEW
    let opacity = 1.0;
#else
    let opacity = liquid.opacity;
#endif
    return present(in, vec4(color + dither * step, opacity));
}
