// Lays a flash or a burning edge over a colour.

#define_import_path bevy_shaderworks::cover

#import bevy_shaderworks::color::luminance

// A tone curve shows this many times white as nearly white.
const WHITE_HEAT: f32 = 20.0;

// Laid over a finished colour by its alpha.
struct Cover {
    color: vec4<f32>,
    is_tonemapped_later: bool,
}

// How much a tone curve dims a colour. It is least for a pure hue, which would pale if it were made brighter.
fn paleness(color: vec3<f32>) -> f32 {
    return (1.0 - 1.0 / WHITE_HEAT) * 0.5 * (min(min(color.r, color.g), color.b) + luminance(color));
}

// Before a tone curve, they are mixed as Reinhard's would show them, so that white is white and half is half.
fn covered(color: vec3<f32>, cover: Cover) -> vec3<f32> {
    if cover.is_tonemapped_later && cover.color.a > 0.0 {
        let excess = max(max(max(cover.color.r, cover.color.g), cover.color.b), 1.0);
        let shown = mix(color / (1.0 + paleness(color)), cover.color.rgb / excess, cover.color.a);
        return shown / max(1.0 - paleness(shown), 1.0 / WHITE_HEAT) * mix(1.0, excess, cover.color.a);
    }
    return mix(color, cover.color.rgb, cover.color.a);
}

// The same for a premultiplied colour, whose excess over its alpha is added light.
fn covered_premultiplied(color: vec4<f32>, cover: Cover) -> vec4<f32> {
    let body = saturate(max(color.a, max(max(color.r, color.g), color.b)));
    return vec4(covered(color.rgb / max(body, 1.0e-6), cover) * body, color.a);
}
