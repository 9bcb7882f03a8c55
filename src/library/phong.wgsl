// The terms of Blinn-Phong shading. Directions are of unit length, and point away from the surface.

#define_import_path bevy_shaderworks::phong

fn lambert(normal: vec3<f32>, toward_light: vec3<f32>) -> f32 {
    return max(dot(normal, toward_light), 0.0);
}

// `pow` is undefined at 0.
fn sharpened(alignment: f32, shininess: f32) -> f32 {
    return pow(clamp(alignment, 1.0e-9, 1.0), shininess);
}

// James Blinn, 1977, "Models of Light Reflection for Computer Synthesized Pictures".
fn blinn_highlight(normal: vec3<f32>, toward_light: vec3<f32>, toward_eye: vec3<f32>, shininess: f32) -> f32 {
    let sum = toward_light + toward_eye;
    let halfway = sum * inverseSqrt(max(dot(sum, sum), 1.0e-30));
    return select(0.0, sharpened(dot(normal, halfway), shininess), dot(normal, toward_light) > 0.0);
}

// Bui Tuong Phong, 1975, "Illumination for Computer Generated Pictures".
fn phong_highlight(normal: vec3<f32>, toward_light: vec3<f32>, toward_eye: vec3<f32>, shininess: f32) -> f32 {
    return sharpened(dot(reflect(-toward_eye, normal), toward_light), shininess);
}

// The share of light that a surface mirrors beyond what it does head on (Schlick, 1994).
fn schlick(normal: vec3<f32>, toward_eye: vec3<f32>) -> f32 {
    let slant = 1.0 - saturate(dot(normal, toward_eye));
    return slant * slant * slant * slant * slant;
}

struct LampReach {
    toward: vec3<f32>,
    share: f32,
}

// The way to a lamp at this offset, and the share of its light that arrives: an inverse square,
// eased to zero at its range (Karis, 2013), as in Bevy.
fn lamp_reach(offset: vec3<f32>, inverse_range_squared: f32) -> LampReach {
    let nearness = inverseSqrt(max(dot(offset, offset), 1.0e-4));
    let reach = dot(offset, offset) * inverse_range_squared;
    let window = saturate(1.0 - reach * reach) * nearness;
    return LampReach(offset * nearness, window * window);
}
