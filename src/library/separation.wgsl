// Separates a colour into printing inks.

#define_import_path bevy_shaderworks::separation

#import bevy_shaderworks::color::encode_srgb

// The ink, from 0 to 1, that takes paper down to each channel of a linear colour. The other three
// mean what the fields of `Inks` do, and 0, 1 and 0 change nothing.
fn ink_amounts(color: vec3<f32>, black_point: f32, white_point: f32, dot_gain: f32) -> vec3<f32> {
    let brightness = saturate((encode_srgb(color) - black_point) / (white_point - black_point));
    return 1.0 - mix(brightness, brightness * brightness, dot_gain);
}

// Cyan, magenta, yellow and key. `black_generation` is the share of their common grey that key prints.
fn separate_cmyk(amounts: vec3<f32>, black_generation: f32) -> vec4<f32> {
    let key = min(amounts.x, min(amounts.y, amounts.z)) * black_generation;
    return saturate(vec4((amounts - key) / max(1.0 - key, 1.0e-4), key));
}

// Rounds each tone to one of `count` flat tints. Tints darker than about a half would clog, so the
// last goes straight to solid.
fn flat_tints(tones: vec4<f32>, count: f32) -> vec4<f32> {
    return eased_tints(tones, count, 0.0);
}

// The same, with steps that are from 0 to 1 of the way to a slope.
fn eased_tints(tones: vec4<f32>, count: f32, ease: f32) -> vec4<f32> {
    let steps = tones * count;
    let stepped = floor(steps) + saturate((fract(steps) - 0.5) / max(ease, 0.015) + 0.5);
    // The last specks of paper show most, so they go slowly.
    let open = 1.0 - saturate(stepped - count + 1.0);
    return mix(vec4(1.0), 0.45 * stepped / count, open * open);
}

// Transparent ink over a colour.
fn overprint(under: vec3<f32>, ink: vec3<f32>, cover: f32) -> vec3<f32> {
    return under * mix(vec3(1.0), ink, cover);
}

// Four unrelated values from 0 to 1 for each point of a lattice.
fn scatter(corner: vec2<f32>) -> vec4<f32> {
    let point = bitcast<vec2<u32>>(vec2<i32>(corner));
    var bits = point.x * 0x9e3779b1u + point.y * 0x85ebca77u;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return vec4<f32>((vec4(bits ^ (bits >> 16u)) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)) / 255.0;
}

// Smooth noise for each plate.
fn paper_grain(logical_pixel: vec2<f32>) -> vec4<f32> {
    let at = logical_pixel / 1.6;
    let corner = floor(at);
    let blend = at - corner;
    let lower = mix(scatter(corner), scatter(corner + vec2(1.0, 0.0)), blend.x);
    return mix(lower, mix(scatter(corner + vec2(0.0, 1.0)), scatter(corner + 1.0), blend.x), blend.y);
}
