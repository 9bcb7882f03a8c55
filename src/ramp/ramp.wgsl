// Colour ramps and sRGB. Colours are straight-alpha.

#define_import_path bevy_shaderworks::ramp

// Mirrors `RampUniform` in mod.rs.
struct Ramp {
    colors: array<vec4<f32>, 8>,
    places: array<vec4<f32>, 8>,
    form: vec4<u32>,
}

fn decode_srgb(color: vec3<f32>) -> vec3<f32> {
    let curved = pow((max(color, vec3(0.0)) + 0.055) / 1.055, vec3(2.4));
    return select(curved, color / 12.92, color <= vec3(0.04045));
}

fn encode_srgb(color: vec3<f32>) -> vec3<f32> {
    let curved = 1.055 * pow(max(color, vec3(1.0e-6)), vec3(1.0 / 2.4)) - 0.055;
    return select(curved, color * 12.92, color <= vec3(0.0031308));
}

fn luminance(color: vec3<f32>) -> f32 {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// The linear colour at `at`. `stops` is a constant, so that the loop unrolls. No step between
// stops is narrower than `blur`, which anti-aliases hard edges.
fn ramp_color(ramp: Ramp, stops: u32, at: f32, blur: f32) -> vec4<f32> {
    var copy = ramp;
    var color = ramp.colors[0];
    for (var stop = 1u; stop < stops; stop++) {
        let before = copy.places[stop - 1u].x;
        let after = copy.places[stop].x;
        let width = max(after - before, max(blur, 1.0e-5));
        color = mix(color, copy.colors[stop], saturate((at - 0.5 * (before + after)) / width + 0.5));
    }
    if ramp.form.y == 1u {
        return vec4(decode_srgb(color.rgb), color.a);
    }
    return color;
}

fn premultiplied(color: vec4<f32>) -> vec4<f32> {
    return vec4(color.rgb * color.a, color.a);
}

fn straight(color: vec4<f32>) -> vec4<f32> {
    return vec4(color.rgb / max(color.a, 1.0e-6), color.a);
}
