// Lays a `DotScreen` on the viewport, or on a mesh's rest pose.

#define_import_path bevy_shaderworks::dot_screen

#import bevy_shaderworks::{
    dots::{screen_cover, splitting_cover, turned, without_moire},
    table::scale_factor,
    view::{pixel_in_viewport, viewport},
}

// Mirrors `DotScreenUniform` in dot_screen.rs. One of the two sizes is zero.
struct DotScreen {
    turn: vec2<f32>,
    share_of_height: f32,
    logical_pixels: f32,
}

// Where a fragment is among the dots: in pixels, or in the mesh's units under REST_POSE.
struct DotPlace {
    at: vec2<f32>,
    // The units in a pixel, for choosing a level: smooth across triangles.
    units_per_pixel: f32,
    // The same as measured, for anti-aliasing.
    footprint: f32,
    pixel_ratio: f32,
}

// A cell that is a whole number of pixels wide would be sampled symmetrically about its centre,
// which halves the tones that it can show. This shift breaks the symmetry.
const OFF_CENTER: f32 = 0.25;

fn place_in_viewport(frag_coord: vec2<f32>) -> DotPlace {
#ifdef LOGICAL_PIXELS
    return DotPlace(pixel_in_viewport(frag_coord) + OFF_CENTER, 1.0, 1.0, scale_factor());
#else
    return DotPlace(pixel_in_viewport(frag_coord), 1.0, 1.0, 1.0);
#endif
}

fn cell_pixels(screen: DotScreen, pixel_ratio: f32) -> f32 {
    return screen.share_of_height * viewport().w + screen.logical_pixels * pixel_ratio;
}

// `inked` for dots that stay on the viewport, whatever the material's anchor.
fn inked_in_viewport(frag_coord: vec2<f32>, screen: DotScreen, shape: u32, tone: f32) -> f32 {
    return screen_cover(pixel_in_viewport(frag_coord) + OFF_CENTER, cell_pixels(screen, scale_factor()), screen.turn, shape, tone);
}

// The share of this pixel that is inked. `shape` is a constant.
fn inked(place: DotPlace, screen: DotScreen, shape: u32, tone: f32) -> f32 {
#ifdef REST_POSE
    let level = log2(cell_pixels(screen, place.pixel_ratio) * place.units_per_pixel);
    let cell_units = exp2(ceil(level));
    let split = smoothstep(0.3, 0.9, ceil(level) - level);
    let pixel = max(place.footprint / cell_units, 1.0e-6);
    let cover = splitting_cover(turned(place.at, screen.turn) / cell_units, tone, pixel, shape, split);
    return without_moire(cover, tone, pixel * (1.0 + split));
#else
    return screen_cover(place.at, cell_pixels(screen, place.pixel_ratio), screen.turn, shape, tone);
#endif
}
