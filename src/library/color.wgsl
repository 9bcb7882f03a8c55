// Conversions of colour.

#define_import_path bevy_shaderworks::color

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

fn premultiplied(color: vec4<f32>) -> vec4<f32> {
    return vec4(color.rgb * color.a, color.a);
}

fn straight(color: vec4<f32>) -> vec4<f32> {
    return vec4(color.rgb / max(color.a, 1.0e-6), color.a);
}
