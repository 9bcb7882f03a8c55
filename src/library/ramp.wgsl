// Colour ramps. Colours are straight-alpha.

#define_import_path bevy_shaderworks::ramp

#import bevy_shaderworks::color::decode_srgb

// Mirrors `RampUniform`.
struct Ramp {
    colors: array<vec4<f32>, 8>,
    places: array<vec4<f32>, 8>,
    stops: u32,
    is_srgb: u32,
    padding: vec2<u32>,
}

// The linear colour at `at`. `stops` is `ramp.stops`, or the same as a constant, which unrolls the
// loop. No step between stops is narrower than `blur`, which anti-aliases hard edges.
fn ramp_color(ramp: Ramp, stops: u32, at: f32, blur: f32) -> vec4<f32> {
    var copy = ramp;
    var color = ramp.colors[0];
    for (var stop = 1u; stop < stops; stop++) {
        let before = copy.places[stop - 1u].x;
        let after = copy.places[stop].x;
        let width = max(after - before, max(blur, 1.0e-5));
        color = mix(color, copy.colors[stop], saturate((at - 0.5 * (before + after)) / width + 0.5));
    }
    if ramp.is_srgb == 1u {
        return vec4(decode_srgb(color.rgb), color.a);
    }
    return color;
}
