// The style of examples/custom_style.rs.

#import bevy_shaderworks::{
    color::luminance,
    dots::line_cover,
    mesh_vertex::Varyings,
    surface::{finish_surface, receive_light, sample_surface},
    table::scale_factor,
    view::pixel_in_viewport,
}

struct Hatching {
    ink: vec4<f32>,
    spacing: f32,
    wash: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> style: Hatching;

const PAPER: vec3<f32> = vec3(0.96, 0.9, 0.77);

// One set of wavering strokes, which swell from nothing as the light falls below `start`.
fn strokes(pixel: vec2<f32>, across: vec2<f32>, light: f32, start: f32) -> f32 {
    let step = 1.0 / (style.spacing * scale_factor());
    let at = step * vec2(dot(pixel, across), dot(pixel, vec2(-across.y, across.x)));
    let pressure = 0.24 + 0.07 * sin(0.9 * at.y + 2.4 * round(at.x));
    let waver = 0.1 * sin(0.5 * at.y + 1.7 * round(at.x));
    return line_cover(at.x + waver, pressure * saturate((start - light) / 0.22), step);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let surface = sample_surface(in, is_front);
    let received = receive_light(surface.point, 48.0);
    let light = luminance(received.ambient + received.diffuse) + luminance(surface.emissive);
    let pixel = pixel_in_viewport(in.position.xy);
    let ink = max(strokes(pixel, vec2(0.8, -0.6), light, 0.72), strokes(pixel, vec2(0.45, 0.89), light, 0.36));

    let glint = smoothstep(0.7, 0.75, luminance(received.specular));
    let color = saturate(surface.color.rgb + surface.emissive);
    let washed = PAPER * mix(vec3(1.0), color, style.wash * (1.0 - 0.6 * glint));
    return finish_surface(in, surface, mix(washed * (0.75 + 0.25 * saturate(light)), style.ink.rgb, ink));
}
