// What the two passes share. A mark is a piece of edge, one pixel long, placed to a fraction of
// a pixel.

#define_import_path bevy_shaderworks::line_marks

#import bevy_shaderworks::view::{is_orthographic, view, viewport}

// These mirror uniform.rs. Lengths in the view are in physical pixels.
const WIDEST: f32 = 32.0;

struct PenFog {
    start: f32,
    per_unit: f32,
    density: f32,
    squared_density: f32,
}

struct Pen {
    silhouette_color: vec4<f32>,
    crease_color: vec4<f32>,
    color_on_black: vec4<f32>,
    silhouette_width: f32,
    crease_width: f32,
    crease_angle: f32,
    full_width_distance: f32,
    wobble: f32,
    pixel_ratio: f32,
    search_radius: i32,
    fog_opacity: f32,
    fog: PenFog,
}

@group(1) @binding(0) var<uniform> pen: Pen;

// Finding an edge reads this far, so there are no marks nearer than this to the viewport's sides.
const MARGIN: f32 = 2.0;

struct Mark {
    // Of unit length, across the edge.
    normal: vec2<f32>,
    // From the pixel's centre to the edge, along the normal.
    offset: f32,
    // 0 where there is no edge.
    width: f32,
}

// A square root gives thin lines the finer steps.
fn pack_mark(mark: Mark) -> vec4<f32> {
    return vec4(mark.normal * 0.5 + 0.5, mark.offset * 0.25 + 0.5, sqrt(mark.width / WIDEST));
}

fn unpack_mark(texel: vec4<f32>) -> Mark {
    return Mark(texel.xy * 2.0 - 1.0, texel.z * 4.0 - 2.0, texel.w * texel.w * WIDEST);
}

fn within_margin(pixel: vec2<f32>) -> vec2<f32> {
    return clamp(pixel, viewport().xy + MARGIN + 0.5, viewport().xy + viewport().zw - MARGIN - 0.5);
}

fn view_position(pixel: vec2<f32>, depth: f32) -> vec3<f32> {
    let ndc = ((pixel - viewport().xy) / viewport().zw - 0.5) * vec2(2.0, -2.0);
    let position = view.view_from_clip * vec4(ndc, depth, 1.0);
    return position.xyz / position.w;
}

// Three smooth noises from -1 to 1. They follow the direction of sight in the world, so a line
// keeps its shape as the camera turns.
fn tremor(pixel: vec2<f32>) -> vec3<f32> {
    let place = view_position(pixel, 1.0);
    let sight = select(vec4(normalize(place), 0.0), vec4(place, 1.0), is_orthographic());
    let logical_pixels = (view.world_from_view * sight).xyz * (0.5 * viewport().w * view.clip_from_view[1].y / pen.pixel_ratio);
    let turned = mat3x3(0.61, 0.73, -0.31, -0.67, 0.26, -0.69, 0.42, -0.63, -0.65) * logical_pixels;
    let slow = sin(0.085 * turned + 1.7 * sin(0.047 * logical_pixels.yzx));
    return 0.7 * slow + 0.3 * sin(0.23 * turned.zxy + 2.0 * slow.yzx);
}
