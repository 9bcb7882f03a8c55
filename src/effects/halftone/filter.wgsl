// Prints a camera's finished picture.

#import bevy_shaderworks::{
    dot_screen::place_in_viewport,
    finish::{from_compositing_space, to_compositing_space},
    inks::{CYAN_SLIP, Inks, MAGENTA_SLIP, Proofs, YELLOW_SLIP, print},
    view::view,
}

@group(0) @binding(1) var picture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> settings: Inks;

fn inside_viewport(pixel: vec2<f32>) -> vec2<f32> {
    return clamp(pixel, view.viewport.xy + 0.5, view.viewport.xy + view.viewport.zw - 0.5);
}

// The picture is premultiplied. What exceeds its alpha is added light, which covers nothing.
fn paint_in(source: vec4<f32>) -> vec3<f32> {
    return min(source.rgb, vec3(saturate(source.a)));
}

fn color_at(pixel: vec2<f32>) -> vec3<f32> {
    let source = textureLoad(picture, vec2<i32>(inside_viewport(pixel)), 0);
    let cover = saturate(source.a);
    // Where nothing is drawn, a plate that has slipped finds bare paper.
    return select(vec3(1.0), saturate(from_compositing_space(paint_in(source) / max(cover, 1.0e-4))), cover > 1.0e-4);
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = position.xy;
    let source = textureLoad(picture, vec2<i32>(pixel), 0);
    if distance(inside_viewport(pixel), pixel) > 0.5 {
        return source;
    }
    let place = place_in_viewport(pixel);
    let slip = settings.misregistration * place.pixel_ratio;
    let proofs = Proofs(
        color_at(pixel + slip * CYAN_SLIP),
        color_at(pixel + slip * MAGENTA_SLIP),
        color_at(pixel + slip * YELLOW_SLIP),
        color_at(pixel),
    );
    let light = min(source.rgb, vec3(1.0)) - paint_in(source);
    return vec4(to_compositing_space(print(settings, place, pixel, proofs)) * saturate(source.a) + light, source.a);
}
