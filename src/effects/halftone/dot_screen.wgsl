// Lays a `DotScreen` on the viewport, on the sky, or on a mesh.

#define_import_path bevy_shaderworks::dot_screen

#import bevy_shaderworks::{
    dots::{grid_cover, splitting_cover, turned, without_moire},
    table::scale_factor,
    view::{camera_back, clip_from_pixel, clip_position, is_orthographic, pixel_from_clip, pixel_in_viewport, pixels_per_unit, sight_through, viewport},
}

// Mirrors `DotScreenUniform` in dot_screen.rs. One of the two sizes is zero.
struct DotScreen {
    turn: vec2<f32>,
    share_of_height: f32,
    logical_pixels: f32,
}

// Where a fragment is among the dots: in about pixels, or in the mesh's units.
struct DotPlace {
    at: vec2<f32>,
    // The mesh's units in a pixel, for choosing a level: smooth across triangles. 0 off a mesh.
    units_per_pixel: f32,
    // What a pixel spans of `at`, for anti-aliasing.
    footprint: f32,
    pixel_ratio: f32,
}

// A cell that is a whole number of pixels wide would be sampled symmetrically about its centre,
// which halves the tones that it can show. This shift breaks the symmetry.
const OFF_CENTER: f32 = 0.25;

// The sine of the height at which the sky's band of dots meets its cap.
const CAP: f32 = 0.62;

fn place_on_screen(frag_coord: vec2<f32>, pixel_ratio: f32) -> DotPlace {
    return DotPlace(pixel_in_viewport(frag_coord) + OFF_CENTER, 0.0, 1.0, pixel_ratio);
}

fn place_in_viewport(frag_coord: vec2<f32>) -> DotPlace {
#ifdef LOGICAL_PIXELS
    return place_on_screen(frag_coord, scale_factor());
#else
    return DotPlace(pixel_in_viewport(frag_coord), 0.0, 1.0, 1.0);
#endif
}

// Mercator's projection round the horizon, and a stereographic one overhead: both keep dots round. An
// orthographic camera has no sky, and its dots keep to the world as it pans.
fn place_on_sky(frag_coord: vec2<f32>, pixel_ratio: f32) -> DotPlace {
    if is_orthographic() {
        return DotPlace((frag_coord - pixel_from_clip(clip_position(vec3(0.0)))) * vec2(1.0, -1.0) + OFF_CENTER, 0.0, 1.0, pixel_ratio);
    }
    let way = sight_through(clip_from_pixel(frag_coord, 0.0).xy);
    let height = clamp(way.y, -CAP, CAP);
    let in_band = vec3(atan2(way.x, -way.z), 0.5 * log((1.0 + height) / (1.0 - height)), inverseSqrt(1.0 - height * height));
    let in_cap = vec3(way.xz, 1.0) * (sqrt((1.0 + CAP) / (1.0 - CAP)) / (1.0 + abs(way.y)));
    let mapped = select(in_cap, in_band, abs(way.y) < CAP);
    // Away from the middle of the view, a pixel spans less of the sky.
    return DotPlace(mapped.xy * pixels_per_unit(1.0) + OFF_CENTER, 0.0, mapped.z * -dot(way, camera_back()), pixel_ratio);
}

// For a page's own passes.
fn place_in_view(frag_coord: vec2<f32>, pixel_ratio: f32) -> DotPlace {
#ifdef ANCHORED
    return place_on_sky(frag_coord, pixel_ratio);
#else
    return place_on_screen(frag_coord, pixel_ratio);
#endif
}

// 1 for the first of these that is above 0, and 0 for the rest. A loop that takes screens so has one copy of the
// dots' code, and runs only as often as a pixel has ink from them.
fn first_inked(tones: vec4<f32>) -> vec4<f32> {
    let is_inked = tones > vec4(0.0);
    return vec4<f32>(vec4(is_inked.x, is_inked.y && !is_inked.x, is_inked.z && !any(is_inked.xy), !any(is_inked.xyz)));
}

fn cell_pixels(screen: DotScreen, pixel_ratio: f32) -> f32 {
    return screen.share_of_height * viewport().w + screen.logical_pixels * pixel_ratio;
}

// `inked`, for a place that is off a mesh.
fn inked_evenly(place: DotPlace, screen: DotScreen, shape: u32, tone: f32) -> f32 {
    let per_cell = 1.0 / cell_pixels(screen, place.pixel_ratio);
    let pixel = place.footprint * per_cell;
    return without_moire(grid_cover(turned(place.at, screen.turn) * per_cell - 0.5, tone, pixel, shape), tone, pixel);
}

// The share of this pixel that is inked. `shape` is a constant.
fn inked(place: DotPlace, screen: DotScreen, shape: u32, tone: f32) -> f32 {
#ifdef DOTS_ON_MESH
#ifdef DISTANCE_FOG
    if place.units_per_pixel == 0.0 {
        return inked_evenly(place, screen, shape, tone);
    }
#endif
    let level = log2(cell_pixels(screen, place.pixel_ratio) * place.units_per_pixel);
    let cell_units = exp2(ceil(level));
    let split = smoothstep(0.3, 0.85, ceil(level) - level);
    let pixel = max(place.footprint / cell_units, 1.0e-6);
    let cover = splitting_cover(turned(place.at, screen.turn) / cell_units, tone, pixel, shape, split);
    return without_moire(cover, tone, pixel * (1.0 + split));
#else
    return inked_evenly(place, screen, shape, tone);
#endif
}
