// The effect of examples/custom_effect.rs.

#import bevy_shaderworks::{
    canvas::{Fragment, present, read_canvas},
    ramp::{Ramp, ramp_color},
}
#import noisy_bevy::simplex_noise_3d

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> colors: Ramp;

// Ridges of noise, wound into a spiral. Whole turns make the loop seamless.
fn streaks(point: vec2<f32>, turns: f32, fineness: f32) -> f32 {
    let depth = log(max(length(point), 0.01));
    let angle = atan2(point.y, point.x) + 2.6 * depth + 6.2831853 * turns;
    return 1.0 - abs(simplex_noise_3d(fineness * vec3(cos(angle), sin(angle), 0.7 * depth)));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let canvas = read_canvas(in);
    let radius = length(canvas.point);
    let swirl = 0.6 * streaks(canvas.point, canvas.progress, 0.9) + 0.4 * streaks(canvas.point, 2.0 * canvas.progress, 2.3);
    let heat = swirl * swirl * (0.1 + 0.8 * radius) + 0.55 * pow(radius, 9.0);
    let color = ramp_color(colors, colors.stops, heat, 0.0).rgb * (1.0 + 2.0 * heat * heat);
    return present(in, vec4(color, 1.0 - smoothstep(0.94, 1.0, radius)));
}
