// Prints what haze or fog has done to the picture: dots of paper where it lightened, and of ink where it darkened.

#import bevy_shaderworks::{
    color::luminance,
    dot_screen::place_in_view,
    inks::print_tones,
    press::{bared, orders_at, picture, press},
    separation::separate_cmyk,
}

@group(1) @binding(5) var clear_picture: texture_2d<f32>;

// Thin air leaves no specks.
fn noticed(share: vec4<f32>) -> vec4<f32> {
    return saturate((share - 0.03) / 0.97);
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = vec2<i32>(position.xy);
    // That is printed later, haze and all.
    if orders_at(pixel).needs_ink {
        discard;
    }
    let before = textureLoad(clear_picture, pixel, 0);
    let paper = press.inks.paper.rgb;
    let was = clamp(before.rgb, vec3(0.0), paper);
    let is = clamp(textureLoad(picture, pixel, 0).rgb, vec3(0.0), paper);

    let place = place_in_view(position.xy, press.pixel_ratio);
    let lightened = saturate(luminance(is - was) / max(luminance(paper - was), 0.02));
    let under = mix(before.rgb, paper, bared(place, noticed(vec4(lightened)).x));
    let expected = mix(was, paper, lightened);
#ifdef CMYK
    let tones = separate_cmyk(saturate((expected - is) / max(expected, vec3(0.02))), press.inks.black_generation);
#else
    let tones = vec4(luminance(expected - is) / max(luminance(expected - press.inks.colors[3].rgb), 0.02));
#endif
    return vec4(print_tones(press.inks, place, position.xy, noticed(tones), under), before.a);
}
