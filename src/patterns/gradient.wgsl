// Gradient: a ramp read at the value of a field.

#import bevy_shaderworks::{canvas::{Fragment, centered, present}, ramp::{Ramp, ramp_color}}

// Mirrors `GradientUniform` in gradient.rs.
struct Gradient {
    colors: Ramp,
    scale: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> gradient: Gradient;

// Four points at once.
fn values(x: vec4<f32>, y: vec4<f32>) -> vec4<f32> {
#if FIELD == 0
    let v = x;
#else if FIELD == 1
    let v = y;
#else if FIELD == 2
    let v = x + y;
#else if FIELD == 3
    let v = x * y;
#else
    let v = sqrt(x * x + y * y);
#endif
#if FORM == 0
    return saturate(v);
#else if FORM == 1
    return saturate(2.0 * v);
#else if FORM == 2
    return saturate(v * v);
#else
    return saturate(1.0 - v * v);
#endif
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let point = centered(in) * gradient.scale.xy;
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
