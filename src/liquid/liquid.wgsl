// Liquid: fractal noise whose input is warped by more noise, twice over.
//
// The technique is Inigo Quilez's "domain warping". Colours are mixed sRGB-encoded, as in the
// original painting.

#import noisy_bevy::simplex_noise_2d
#import bevy_shaderworks::{
    canvas::{Fragment, canvas_uv, live_values, present},
    ramp::{Ramp, decode_srgb, encode_srgb, ramp_color},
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
    vein_gain: f32,
    stir: f32,
    padding: vec3<f32>,
    live: u32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> liquid: Liquid;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var flow: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var flow_sampler: sampler;

// Half a radian anticlockwise, doubled.
const NEXT_OCTAVE: mat2x2<f32> = mat2x2(1.7551651, 0.9588511, -0.9588511, 1.7551651);

// From 0 to 255 at a cell's corners: the top byte of the PCG hash (Jarzynski and Olano, 2020) of
// x + 256 y. Its first step is linear, so the corners share it; its last leaves that byte alone.
fn corner_values(cell: vec2<i32>) -> vec4<f32> {
    let sides = vec4<u32>((cell.xxyy + vec4(0, 1, 0, 1)) & vec4(255));
    let across = sides.xy * 747796405u + 2891336453u;
    let upward = sides.zw * 2457318656u;
    let state = across.xyxy + upward.xxyy;
    let word = ((state >> ((state >> vec4(28u)) + 4u)) ^ state) * 277803737u;
    return vec4<f32>(vec4<i32>(word >> vec4(24u)));
}

fn noise(point: vec2<f32>) -> f32 {
    let cell = floor(point);
    let within = point - cell;
    let fade = within * within * (3.0 - 2.0 * within);
    let corners = corner_values(vec2<i32>(cell));
    let sides = mix(corners.xy, corners.zw, fade.y);
    return mix(sides.x, sides.y, fade.x);
}

// `sum` picks this sum's digit of OCTAVES. Of the ten octaves, those left out count as their
// mean, which keeps the composition in place.
fn fbm(start: vec2<f32>, sum: u32) -> f32 {
    let octaves = (#{OCTAVES}u >> (4u * sum)) & 15u;
    var point = start;
    var weight = 1.0;
    var total = 0.0;
    for (var octave = 0u; octave < octaves; octave++) {
        weight *= 0.5;
        total += weight / 255.0 * noise(point);
        point = NEXT_OCTAVE * point + 100.0;
    }
    return total + 0.5 * (weight - 1.0 / 1024.0);
}

// `live` holds the progress, the pointer and the press. The result is sRGB-encoded.
fn paint(uv: vec2<f32>, live: vec4<f32>) -> vec3<f32> {
    let time = 10.0 * live.x;
    let p = uv * liquid.scale + liquid.offset;
    let eddy = simplex_noise_2d(p);
    let gap = liquid.manipulate - eddy;
    // Bounded where the divisor crosses zero, and so that lattice cells stay within 32 bits.
    let q = clamp(vec2(
        fbm(p + 0.05 * time, 0u) * eddy * liquid.turbulence,
        fbm(p + 3.0, 1u) * liquid.vein_gain * live.w / select(gap, 1.0e-5, abs(gap) < 1.0e-5),
    ), vec2(-1.0e5), vec2(1.0e5));
    let grain = fbm(p + 0.1 * time * q, 2u);
    var r = vec2(grain - sin(live.y) + 600.0, 0.0);
    if live.z != 0.0 {
        r.y = -live.z * fbm(p + 0.5 * time * q, 3u);
    }
    let f = fbm(p + r, 4u);

    // How much there is of the low colour and of the high. No factor is clamped to 1.
    var shares = mix(vec2(0.0, 2.0), vec2(1.0, 0.0), 3.0 * f);
    shares = mix(shares, vec2(1.0, 0.0), min(length(q), 2.0));
    shares = mix(shares, vec2(0.0, 1.0), min(abs(r.y), 3.0));
    let squared = f * f;
    let light = (0.9 * squared * squared + 0.5) * f;
#if RAMP_STOPS > 0
    // The shares run far past a ramp's ends, so a ramp follows the warped noise that drives them.
    let place = 0.5 + 1.1 * (grain - 0.5) + 0.8 * (f - 0.5) + 0.2 * r.y;
    return encode_srgb(ramp_color(liquid.colors, #{RAMP_STOPS}u, place, 0.0).rgb);
#else
    return saturate(light * (shares.x * liquid.low + shares.y * liquid.high));
#endif
}

fn paint_by_uv(in: Fragment, live: vec4<f32>) -> vec3<f32> {
    var uv = canvas_uv(in);
#ifdef STIR
    uv -= liquid.stir * textureSampleLevel(flow, flow_sampler, uv, 0.0).xy;
#endif
    return paint(vec2(uv.x, 1.0 - uv.y), live);
}

fn paint_fragment(in: Fragment, live: vec4<f32>) -> vec3<f32> {
#ifdef TARGET_MESH_3D
#ifdef REST_POSE
    let point = in.rest_position.xyz;
    let facing = abs(rest_facing(in.rest_normal, point));
    // Zero over most of the surface for two of the three axes, which are then skipped.
    let weights = smoothstep(vec3(0.7), vec3(1.0), facing / max(max(facing.x, facing.y), max(facing.z, 1.0e-30)));
    var planes = array(point.zy, point.xz, point.xy);
    var sum = vec3(0.0);
    for (var axis = 0u; axis < 3u; axis++) {
        if weights[axis] > 0.0 {
            sum += weights[axis] * paint(planes[axis] + 0.5, live);
        }
    }
    return sum / max(weights.x + weights.y + weights.z, 1.0e-6);
#else
    return paint_by_uv(in, live);
#endif
#else
    return paint_by_uv(in, live);
#endif
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    // Interleaved gradient noise (Jimenez, 2014), one 8-bit step deep, against banding.
    let dither = fract(52.982918 * fract(dot(in.position.xy, vec2(0.06711056, 0.00583715)))) - 0.5;
    let color = decode_srgb(paint_fragment(in, live_values(in, liquid.live))) * liquid.emissive_strength;
    let step = max(1.8 / 255.0 * sqrt(color), vec3(1.0 / 12.92 / 255.0));
    return present(in, vec4(color + dither * step, liquid.opacity));
}
