// The liquid painting's field: fractal noise whose input is warped by more noise, twice over.
//
// The technique is Inigo Quilez's "domain warping".

#define_import_path bevy_shaderworks::liquid_field

#import noisy_bevy::simplex_noise_2d

// The first four mean what `LiquidMaterial`'s fields do.
struct LiquidFlow {
    manipulate: f32,
    turbulence: f32,
    veins: f32,
    press: f32,
    pointer: vec2<f32>,
    // From 0, calm, to 1, tightly wound.
    progress: f32,
}

struct LiquidField {
    // The noise after the first warp, and after the second. Each is from 0 to 1.
    grain: f32,
    body: f32,
    // The length of the first warp, and the part of the second that the pointer gives.
    warp: f32,
    swirl: f32,
}

// One hexadecimal digit for each of the five sums of `liquid_field`, with the first lowest.
const HIGH_QUALITY: u32 = 0x64564u;

const LOOP_CELLS: i32 = 8;

// Half a radian anticlockwise, doubled.
const NEXT_OCTAVE: mat2x2<f32> = mat2x2(1.7551651, 0.9588511, -0.9588511, 1.7551651);

// From 0 to 255 at a cell's corners: the top byte of the PCG hash (Jarzynski and Olano, 2020) of
// x + 256 y. The hash's first step is linear, so it is done for x and y apart and summed. Its last
// step does not change the top byte, so it is left out.
fn corner_values(cell: vec2<i32>, last_row: i32) -> vec4<f32> {
    let sides = vec4<u32>((cell.xxyy + vec4(0, 1, 0, 1)) & vec4(255, 255, last_row, last_row));
    let across = sides.xy * 747796405u + 2891336453u;
    let upward = sides.zw * 2457318656u;
    let state = across.xyxy + upward.xxyy;
    let word = ((state >> ((state >> vec4(28u)) + 4u)) ^ state) * 277803737u;
    return vec4<f32>(vec4<i32>(word >> vec4(24u)));
}

// It repeats upward after `last_row`, which is one less than a power of two.
fn noise(point: vec2<f32>, last_row: i32) -> f32 {
    let cell = floor(point);
    let within = point - cell;
    let fade = within * within * (3.0 - 2.0 * within);
    let corners = corner_values(vec2<i32>(cell), last_row);
    let sides = mix(corners.xy, corners.zw, fade.y);
    return mix(sides.x, sides.y, fade.x);
}

// Of the ten octaves, those left out count as their mean, which keeps the composition in place.
fn fbm(start: vec2<f32>, octaves: u32) -> f32 {
    var point = start;
    var weight = 1.0;
    var total = 0.0;
    for (var octave = 0u; octave < octaves; octave++) {
        weight *= 0.5;
        total += weight / 255.0 * noise(point, 255);
        point = NEXT_OCTAVE * point + 100.0;
    }
    return total + 0.5 * (weight - 1.0 / 1024.0);
}

// The same, repeating upward every LOOP_CELLS. For that its octaves cannot be turned.
fn repeating_fbm(start: vec2<f32>, octaves: u32) -> f32 {
    var point = start;
    var weight = 1.0;
    var total = 0.0;
    for (var octave = 0u; octave < octaves; octave++) {
        weight *= 0.5;
        total += weight / 255.0 * noise(point, min(LOOP_CELLS << octave, 256) - 1);
        point = 2.0 * point + vec2(17.31, 5.63);
    }
    return total + 0.5 * (weight - 1.0 / 1024.0);
}

// `point` is in noise cells. `octaves` is a constant, such as HIGH_QUALITY.
fn liquid_field(point: vec2<f32>, flow: LiquidFlow, octaves: u32) -> LiquidField {
    return moving_field(point, flow, octaves, false);
}

// If it `streams`, it stays half wound, and `progress` is one loop of the noise through its veins.
fn moving_field(point: vec2<f32>, flow: LiquidFlow, octaves: u32, streams: bool) -> LiquidField {
    let time = 10.0 * select(flow.progress, 0.5, streams);
    let eddy = simplex_noise_2d(point);
    let gap = flow.manipulate - eddy;
    let vein_gain = 45.0 * flow.turbulence / flow.veins;
    // Bounded where the divisor crosses zero, and so that lattice cells stay within 32 bits.
    let warp = clamp(vec2(
        fbm(point + 0.05 * time, octaves & 15u) * eddy * flow.turbulence,
        fbm(point + 3.0, (octaves >> 4u) & 15u) * vein_gain * flow.press / select(gap, 1.0e-5, abs(gap) < 1.0e-5),
    ), vec2(-1.0e5), vec2(1.0e5));
    var grain: f32;
    if streams {
        let travelled = vec2(0.0, f32(LOOP_CELLS) * flow.progress);
        grain = repeating_fbm(point + 0.1 * time * warp + travelled, (octaves >> 8u) & 15u);
    } else {
        grain = fbm(point + 0.1 * time * warp, (octaves >> 8u) & 15u);
    }
    var swirl = 0.0;
    if flow.pointer.y != 0.0 {
        swirl = -flow.pointer.y * fbm(point + 0.5 * time * warp, (octaves >> 12u) & 15u);
    }
    let body = fbm(point + vec2(grain - sin(flow.pointer.x) + 600.0, swirl), (octaves >> 16u) & 15u);
    return LiquidField(grain, body, length(warp), swirl);
}

// The painting in two colours. They and the result are sRGB-encoded, as in the original.
fn liquid_two_tone(field: LiquidField, low: vec3<f32>, high: vec3<f32>) -> vec3<f32> {
    // How much there is of the low colour and of the high. No factor is clamped to 1.
    var shares = mix(vec2(0.0, 2.0), vec2(1.0, 0.0), 3.0 * field.body);
    shares = mix(shares, vec2(1.0, 0.0), min(field.warp, 2.0));
    shares = mix(shares, vec2(0.0, 1.0), min(abs(field.swirl), 3.0));
    let squared = field.body * field.body;
    let light = (0.9 * squared * squared + 0.5) * field.body;
    return saturate(light * (shares.x * low + shares.y * high));
}

// A place on a ramp, from about 0 in the depths to 1 in the swirls.
fn liquid_height(field: LiquidField) -> f32 {
    return 0.5 + 1.1 * (field.grain - 0.5) + 0.8 * (field.body - 0.5) + 0.2 * field.swirl;
}
