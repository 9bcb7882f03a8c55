// Shows a tally: the sum of many meshes' premultiplied colours, with their count in alpha.

#import bevy_shaderworks::color::{encode_srgb, luminance}
#ifdef OKLAB_OUTPUT
#import bevy_render::color_operations::linear_rgb_to_oklab
#endif

#ifdef MATERIAL_OIT_ENABLED
#import bevy_core_pipeline::oit::oit_draw

@group(1) @binding(0) var tally: texture_2d<f32>;
@group(1) @binding(1) var meter: texture_2d<f32>;
@group(1) @binding(2) var nearest: texture_2d<f32>;
#else
@group(0) @binding(0) var tally: texture_2d<f32>;
#ifndef METER
@group(0) @binding(1) var meter: texture_2d<f32>;
#endif
#endif

// These mirror mod.rs and pipelines.rs.
const DIMMED_OPACITY: f32 = 0.1;
const METER_SIDE: i32 = 16;

// As seen, strength then goes as a little less than the root of the count.
const RESPONSE: f32 = 0.9;
// Where the count is this many times that of full strength, the colour is as pale as it gets.
const HUB: f32 = 10.0;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    // The count that has full strength.
    @location(0) @interpolate(flat) full: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    var out: Varyings;
    out.position = vec4(4.0 * f32(index & 1u) - 1.0, 2.0 * f32(index & 2u) - 1.0, 0.0, 1.0);
#ifndef METER
    var sums = vec2(0.0);
    for (var tile = 0; tile < METER_SIDE * METER_SIDE; tile += 1) {
        let roots = textureLoad(meter, vec2(tile % METER_SIDE, tile / METER_SIDE), 0).xy;
        sums += roots * roots;
    }
    // A mean in which each line has a vote, and so empty space has none. One hub sways it little.
    let root = sums.y / max(sums.x, 1.0e-6);
    out.full = max(2.5 * (root * root - 1.0), 1.0);
#endif
    return out;
}

#ifdef METER
// The roots of one tile's means of the count, and of that to the power 1.5. Roots stay within half floats.
@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let tile = vec2<f32>(textureDimensions(tally)) / f32(METER_SIDE);
    var sums = vec2(0.0);
    for (var tap = 0.0; tap < 233.0; tap += 1.0) {
        // A lattice in which no two taps share a row or a column.
        let within = fract((vec2(tap, 144.0 * tap) + 0.5) / 233.0);
        let count = textureLoad(tally, vec2<i32>((floor(in.position.xy) + within) * tile), 0).a;
        sums += count * vec2(1.0, sqrt(count));
    }
    return vec4(sqrt(sums / 233.0), 0.0, 0.0);
}
#else
@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let sum = min(textureLoad(tally, vec2<i32>(in.position.xy), 0), vec4(6.0e4));
    if sum.a <= 0.0 {
        discard;
    }
    var color = sum.rgb / sum.a;
    let share = max(sum.a, 1.0) / in.full;
    var strength = min(pow(share, RESPONSE), 1.0);

    // Dark lines are ink on a pale map. There a little cover shows less, and hubs go black.
    let is_light = smoothstep(0.07, 0.13, luminance(color) + 0.1 * color.b);
    strength = mix(1.0 - pow(1.0 - sqrt(strength), 1.5), strength, is_light);
    // Lines that merely cross keep their colours.
    let hub = saturate(log2(share) / log2(HUB)) * smoothstep(1.0, 4.0, in.full);
    color = mix(color, max(color, vec3(1.0)) * round(is_light), 0.9 * pow(hub, 1.5) * abs(2.0 * is_light - 1.0));

    var alpha = min(sum.a, 1.0) * strength;
#ifdef DIMMED
    alpha *= DIMMED_OPACITY;
#endif
#ifdef SRGB_OUTPUT
    color = encode_srgb(color);
#else ifdef OKLAB_OUTPUT
    color = linear_rgb_to_oklab(color);
#endif
    var shown = vec4(color * alpha, alpha);
#ifdef ADDITIVE
    shown.a = 0.0;
#endif
#ifdef MATERIAL_OIT_ENABLED
    oit_draw(vec4(in.position.xy, textureLoad(nearest, vec2<i32>(in.position.xy), 0).r, 1.0), shown);
    shown = vec4(0.0);
#endif
    return shown;
}
#endif
