// Steps light into flat bands.

#define_import_path bevy_shaderworks::bands

#import bevy_shaderworks::color::luminance

// A flat face has one level all over, and would change band all at once as the sun moves. So it passes from
// one to the next over this share of a band.
const FLAT_BLEND: f32 = 0.45;

fn rounded(level: f32, width: f32) -> f32 {
    return floor(level) + saturate((fract(level) - 0.5) / clamp(width, 1.0e-4, 1.0) + 0.5);
}

// Rounds to a whole number, with an edge one pixel wide. `from_lamps` is the part of `level` that
// lamps give: some drivers read no lamps just outside a triangle, so a change as large as that
// part is the triangle's edge, and not the light's.
fn stepped(level: f32, from_lamps: f32) -> f32 {
    let change = abs(vec2(dpdx(level), dpdy(level)));
    let lamp_change = abs(vec2(dpdx(from_lamps), dpdy(from_lamps)));
    let sound = select(change, vec2(0.0), lamp_change > vec2(0.8 * from_lamps));
    return rounded(level, sound.x + sound.y);
}

// For the light of sun and sky. The second value is from 0 to 1: how far a flat face is between two bands.
fn eased_steps(level: f32) -> vec2<f32> {
    let change = fwidth(level);
    let flatness = 1.0 - smoothstep(1.0e-5, 1.0e-4, change);
    let eased = rounded(level, max(change, FLAT_BLEND * flatness));
    return vec2(eased, flatness * 4.0 * fract(eased) * (1.0 - fract(eased)));
}

// Light above the last band still shows, in bands of the same size.
fn banded(light: vec3<f32>, lamps: vec3<f32>, bands: f32) -> vec3<f32> {
    let brightness = max(luminance(light), 1.0e-6);
    // Steps of the square root look even.
    let level = stepped(sqrt(brightness) * bands, luminance(lamps)) / bands;
    return light * (level * level / brightness);
}
