// Puts the picture back, and prints over it all that was blended while it was away.

#import bevy_shaderworks::{
    dot_screen::{DotPlace, cell_pixels, inked_evenly, place_in_view},
    dots::ROUND,
    finish::tonemapped,
    inks::{aglow, kept_as_tone, print_tones, tones_of},
    press::{SUNLIT, bared, orders_at, peak_of, press, pressed, proofs_of},
    view::within_viewport,
}

// Premultiplied. What exceeds its alpha is added light.
@group(1) @binding(5) var layer: texture_2d<f32>;

// Without inks, cover has this many flat steps, joined by dots.
const STEPS: f32 = 2.0;
// With them, a line of this many logical pixels is drawn where cover, or heat, falls to these.
const CONTOUR_WIDTH: f32 = 1.3;
const CONTOURS: vec2<f32> = vec2(0.35, 0.65);
// And here, if it falls sharply, as at the side of a marker or a pane.
const FAINT: f32 = 0.1;

fn layer_at(pixel: vec2<i32>) -> vec4<f32> {
    return clamp(textureLoad(layer, within_viewport(pixel), 0), vec4(0.0), vec4(vec3(1.0e4), 1.0));
}

fn cover_of(texel: vec4<f32>) -> f32 {
    return saturate(max(texel.a, peak_of(texel.rgb)));
}

fn in_dots(under: vec3<f32>, over: vec4<f32>, cover: f32, place: DotPlace) -> vec3<f32> {
#ifdef SMOOTH
    let kept = 1.0;
#else
    let level = STEPS * cover;
    let kept = (floor(level) + inked_evenly(place, press.dots, ROUND, fract(level))) / level;
#endif
    return under * (1.0 - saturate(over.a * kept)) + over.rgb * kept;
}

// Its cover, and how near it is to white heat.
fn heights_of(texel: vec4<f32>) -> vec2<f32> {
    return vec2(cover_of(texel), min(min(texel.r, texel.g), 1.0));
}

// These are what show white fire on white paper, and a beam's core in its glow.
fn contours(pixel: vec2<i32>, heights: vec2<f32>) -> f32 {
    let width = CONTOUR_WIDTH * press.pixel_ratio;
    let arm = i32(ceil(width - 0.4));
    let across = heights_of(layer_at(pixel + vec2(arm, 0))) - heights_of(layer_at(pixel - vec2(arm, 0)));
    let down = heights_of(layer_at(pixel + vec2(0, arm))) - heights_of(layer_at(pixel - vec2(0, arm)));
    let slopes = sqrt(across * across + down * down) / f32(2 * arm);
    let lines = saturate(0.5 * width + 0.5 - abs(heights - CONTOURS) / max(slopes, vec2(1.0e-4)));
    // An even veil has no edge to draw, whatever its cover.
    let drawn = lines * smoothstep(vec2(0.003), vec2(0.008), slopes * press.pixel_ratio);
    let sharp_edge = saturate(0.5 * width + 0.5 - abs(heights.x - FAINT) / max(slopes.x, 1.0e-4)) * smoothstep(0.04, 0.07, slopes.x);
    return max(max(drawn.x, drawn.y), sharp_edge);
}

// From 0 to 1: whether it is part of a stroke that is narrower than this, in pixels.
fn thinness(pixel: vec2<i32>, width: f32) -> f32 {
    var least = 1.0;
    var arm = vec2(width, 0.0);
    for (var turn = 0; turn < 4; turn++) {
        let away = vec2<i32>(round(arm));
        least = min(least, max(cover_of(layer_at(pixel + away)), cover_of(layer_at(pixel - away))));
        arm = vec2(arm.x - arm.y, arm.x + arm.y) * sqrt(0.5);
    }
    return 1.0 - smoothstep(0.1, 0.3, least);
}

fn in_inks(under: vec3<f32>, over: vec4<f32>, cover: f32, place: DotPlace, position: vec2<f32>) -> vec3<f32> {
    let inks = press.inks;
    let added = 1.0 - over.a / cover;
    let color = over.rgb / cover;
    var tones = tones_of(inks, proofs_of(kept_as_tone(inks, color, color, 1.0 - added)), 1.0 - smoothstep(0.9, 1.0, over.a)) * cover;
#ifndef CMYK
    // Light is bare paper, in a halo of dots.
    let halo = 0.3 * smoothstep(0.0, 0.6, cover) * (1.0 - smoothstep(0.3, CONTOURS.y, heights_of(over).y));
    tones = mix(tones, vec4(halo), added);
#endif

    let cell = cell_pixels(inks.screen, place.pixel_ratio);
    // A stroke that has no room for a row of dots is solid, or it would be lost.
    if cover > CONTOURS.x {
        let strongest = max(max(tones.x, tones.y), max(tones.z, tones.w));
        tones *= mix(1.0, 1.0 / max(strongest, 0.01), smoothstep(0.04, 0.1, strongest) * thinness(vec2<i32>(position), cell));
    }

    let bare = bared(place, mix(cover * cover * (3.0 - 2.0 * cover), smoothstep(0.05, 0.5, cover), added));
    let printed = print_tones(inks, place, position, tones, mix(under, inks.paper.rgb, bare));
    return mix(printed, inks.colors[3].rgb, contours(vec2<i32>(position), heights_of(over)));
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = vec2<i32>(position.xy);
    let orders = orders_at(pixel);
    var over = layer_at(pixel);
    let cover = cover_of(over);
    var place: DotPlace;
    if cover > 0.0 || orders.needs_ink {
        place = place_in_view(position.xy, press.pixel_ratio);
    }
    let under = pressed(position, place, orders);
    if cover <= 0.0 {
        return under;
    }

    var glow = 1.0;
#ifdef HDR
    glow = max(peak_of(over.rgb) / mix(1.0, SUNLIT, over.a), 1.0);
    over = vec4(tonemapped(over.rgb / cover, position) * cover, over.a);
#endif
    var color = in_dots(under.rgb, over, cover, place);
#ifdef INKS
    if !orders.keeps_color {
        // On a target that is see-through itself, only what is drawn has paper.
        let body = max(mix(under.a, 1.0, cover), 1.0e-3);
        let printed = in_inks(under.rgb + press.inks.paper.rgb * (1.0 - under.a), over, cover, place, position.xy);
        return vec4(aglow(printed, glow) * body, body);
    }
#endif
    // Nothing is brighter than paper unless it glows.
    return vec4(aglow(min(color, max(under.rgb, vec3(1.0))), glow), mix(under.a, 1.0, over.a));
}
