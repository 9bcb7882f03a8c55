// The sky of a `PrintPage`. Materials print their fog with it too, so that the two match.

#define_import_path bevy_shaderworks::page_sky

#import bevy_shaderworks::{
    dot_screen::{DotPlace, DotScreen, inked_evenly, place_on_screen, place_on_sky},
    dots::ROUND,
    color::luminance,
    table::{scale_factor, view_setting},
    view::{is_orthographic, sight_through, viewport},
}

// The difference between a sky's flat steps, in the square root of luminance.
const STEP: f32 = 0.17;

// Written by `extract` in mod.rs.
struct PageSky {
    glow: f32,
    sine_of_reach: f32,
    clear_luminance: f32,
    is_smooth: bool,
    screen: DotScreen,
    is_anchored: bool,
    has_inks: bool,
}

fn page_sky() -> PageSky {
    let horizon = view_setting(0u);
    let size = view_setting(1u);
    return PageSky(horizon.x, horizon.y, horizon.z, horizon.w != 0.0, DotScreen(vec2(sqrt(0.5)), size.x, size.y), size.z != 0.0, size.w != 0.0);
}

// Light too bright for one channel spills into the others, so it pales and keeps its hue.
fn spilled(color: vec3<f32>) -> vec3<f32> {
    let peak = max(max(color.r, color.g), max(color.b, 1.0));
    return mix(vec3(1.0), color / peak, inverseSqrt(peak));
}

// The square root of the sky's luminance, once the horizon has paled it.
fn sky_level(sky: PageSky, color: vec3<f32>, frag_coord: vec2<f32>) -> f32 {
    let ndc = ((frag_coord - viewport().xy) / viewport().zw - 0.5) * vec2(2.0, -2.0);
    // An orthographic camera has no horizon, so it is put along the foot of the page.
    let rise = select(abs(sight_through(ndc).y), 0.25 * (ndc.y + 1.0), is_orthographic());
    let nearness = saturate(1.0 - rise / max(sky.sine_of_reach, 1.0e-4));
    let level = sqrt(luminance(color));
    // A night sky has little glow.
    return level + sky.glow * nearness * nearness * mix(0.25, 1.0, saturate(2.0 * level));
}

fn at_level(color: vec3<f32>, level: f32) -> vec3<f32> {
    let was = luminance(color) + 1.0e-4;
    let scaled = spilled((color + 1.0e-4) * (level * level / was));
    // A bright sky pales towards white; a dark one would only turn grey.
    let whitened = mix(color, vec3(1.0), saturate((level * level - was) / max(1.0 - was, 1.0e-4)));
    return mix(scaled, whitened, smoothstep(0.05, 0.3, was) * f32(level * level > was));
}

fn place_of_sky(frag_coord: vec2<f32>) -> DotPlace {
    if page_sky().is_anchored {
        return place_on_sky(frag_coord, scale_factor());
    }
    return place_on_screen(frag_coord, scale_factor());
}

// For inks to print.
fn smooth_sky(light: vec3<f32>, frag_coord: vec2<f32>) -> vec3<f32> {
    let color = spilled(light);
    return at_level(color, sky_level(page_sky(), color, frag_coord));
}

// Flat steps joined by dots. One step lies on the clear colour, which so stays as it is.
fn dotted_sky(light: vec3<f32>, frag_coord: vec2<f32>) -> vec3<f32> {
    let sky = page_sky();
    let color = spilled(light);
    let base = sqrt(sky.clear_luminance);
    let steps = (sky_level(sky, color, frag_coord) - base) / STEP;
    var dots = fract(steps);
    if !sky.is_smooth {
        // The margin keeps rounding errors from speckling a flat step.
        dots = saturate(dots * 1.08 - 0.04);
        if fract(dots) > 0.0 {
            dots = inked_evenly(place_of_sky(frag_coord), sky.screen, ROUND, dots);
        }
    }
    return at_level(color, max(base + STEP * (floor(steps) + dots), 0.0));
}
