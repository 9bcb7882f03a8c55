// Gradient: a ramp read at the value of a field.

#import bevy_shaderworks::{canvas::{Fragment, present, read_canvas}, canvas_bindings::own_settings, ramp::{Ramp, ramp_color}}

// Mirrors `GradientUniform` in gradient.rs.
struct Gradient {
    colors: Ramp,
    scale: vec2<f32>,
}

#ifdef BINDLESS
@group(#{MATERIAL_BIND_GROUP}) @binding(10) var<storage> all_settings: array<Gradient>;
#else
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> all_settings: array<Gradient, 1>;
#endif

// Four points at once.
fn values(x: vec4<f32>, y: vec4<f32>) -> vec4<f32> {
#ifdef FIELD_Y
    let v = y;
#else ifdef FIELD_SUM
    let v = x + y;
#else ifdef FIELD_PRODUCT
    let v = x * y;
#else ifdef FIELD_DISTANCE
    let v = sqrt(x * x + y * y);
#else
    let v = x;
#endif
#ifdef FORM_DOUBLE
    return saturate(2.0 * v);
#else ifdef FORM_SQUARE
    return saturate(v * v);
#else ifdef FORM_ONE_MINUS_SQUARE
    return saturate(1.0 - v * v);
#else
    return saturate(v);
#endif
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let canvas = read_canvas(in);
    let gradient = all_settings[own_settings()];
    let point = canvas.point * gradient.scale;
    // A rotated grid of samples in the pixel keeps a star's thin arms smooth.
    let right = vec4(-0.375, -0.125, 0.125, 0.375);
    let down = vec4(0.125, -0.375, 0.375, -0.125);
    let samples = values(
        point.x + right * dpdx(point.x) + down * dpdy(point.x),
        point.y + right * dpdx(point.y) + down * dpdy(point.y),
    );
    let blur = 1.33 * max(abs(samples.x - samples.w), abs(samples.y - samples.z));
    return present(in, ramp_color(gradient.colors, #{RAMP_STOPS}u, dot(samples, vec4(0.25)), blur));
}
