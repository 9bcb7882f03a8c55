// What the passes share. A mark is a piece of edge, one pixel long, placed to a fraction of a pixel.

#define_import_path bevy_shaderworks::line_marks

#import bevy_shaderworks::view::{is_orthographic, view, view_position, viewport}

// These mirror uniform.rs. Lengths in the view are in physical pixels.
const WIDEST: f32 = 32.0;
const TILE: i32 = 8;
const CELL: i32 = 32;

struct PenFog {
    start: f32,
    per_unit: f32,
    density: f32,
    squared_density: f32,
}

struct Pen {
    silhouette_color: vec4<f32>,
    crease_color: vec4<f32>,
    silhouette_width: f32,
    crease_width: f32,
    border_width: f32,
    crease_angle: f32,
    full_width_distance: f32,
    tint: f32,
    // 1 on a character.
    figure: f32,
    unused: f32,
}

struct Lines {
    color_on_black: vec4<f32>,
    fog: PenFog,
    fog_opacity: f32,
    wobble: f32,
    pixel_ratio: f32,
    // Among all of the pens.
    least_crease_angle: f32,
    widest: f32,
    // 0 where the depth has fewer samples than the picture, and would miss parts of a thin thing.
    inks_slivers: f32,
    unused: vec2<f32>,
    pens: array<Pen, 128>,
}

@group(1) @binding(0) var<uniform> lines: Lines;

// Finding an edge reads this far, so there are no marks nearer than this to the viewport's sides.
const MARGIN: f32 = 2.0;

// The pixels in the unit by which things are fine or crowded. That is a logical pixel, or more in a tall view, where
// the same grass is larger.
fn fineness_unit() -> f32 {
    return max(lines.pixel_ratio, viewport().w / 720.0);
}

struct Mark {
    // Of unit length, across the edge.
    normal: vec2<f32>,
    // From the pixel's centre to the edge, along the normal.
    offset: f32,
    // 0 where there is no line.
    width: f32,
    // From 0 to 1: how much it adds to a crowd of lines, and how much of it a crowd takes away.
    bustle: f32,
    shyness: f32,
    // It inks its own pixel, by its width.
    is_sliver: bool,
}

// A square root gives thin lines the finer steps.
fn pack_mark(mark: Mark) -> vec4<f32> {
    let side = select(-1.0, 1.0, mark.normal.y >= 0.0);
    let turn = side * mark.normal.x / max(abs(mark.normal.x) + abs(mark.normal.y), 1.0e-6);
    let traits = 16.0 * round(15.0 * mark.shyness) + 2.0 * round(7.0 * mark.bustle) + f32(mark.is_sliver);
    return vec4(vec3(127.0 + 127.0 * turn, 127.0 + 63.0 * side * mark.offset, traits) / 255.0, sqrt(mark.width / WIDEST));
}

fn unpack_mark(texel: vec4<f32>) -> Mark {
    let turn = texel.x * 255.0 / 127.0 - 1.0;
    let traits = u32(255.0 * texel.z + 0.5);
    let normal = normalize(vec2(turn, 1.0 - abs(turn)));
    let offset = (255.0 * texel.y - 127.0) / 63.0;
    return Mark(normal, offset, texel.w * texel.w * WIDEST, f32((traits >> 1u) & 7u) / 7.0, f32(traits >> 4u) / 15.0, (traits & 1u) == 1u);
}

// How many pixels from its mark a line this wide may show.
fn reach_of(width: f32) -> i32 {
    return max(i32(ceil(0.5 * width + 0.4)), 2);
}

// A tile holds a measure of crowding, the first and last of its columns and rows that matter, and the width
// of its widest mark, which is 0 if none matters.
struct Tile {
    crowding: f32,
    first: vec2<i32>,
    last: vec2<i32>,
    widest: f32,
}

fn pack_tile(tile: Tile) -> vec4<f32> {
    let spans = clamp(tile.first, vec2(0), vec2(TILE - 1)) + 16 * clamp(tile.last, vec2(0), vec2(TILE - 1));
    return vec4(tile.crowding, vec2<f32>(spans) / 255.0, ceil(tile.widest * 7.0 - 0.01) / 255.0);
}

fn unpack_tile(texel: vec4<f32>) -> Tile {
    let spans = vec2<i32>(255.0 * texel.yz + 0.5);
    return Tile(texel.x, spans & vec2(15), spans >> vec2(4u), round(texel.w * 255.0) / 7.0);
}

fn within_margin(pixel: vec2<f32>) -> vec2<f32> {
    return clamp(pixel, viewport().xy + MARGIN + 0.5, viewport().xy + viewport().zw - MARGIN - 0.5);
}

// Three smooth noises from -1 to 1. They follow the direction of sight in the world, so a line
// keeps its shape as the camera turns.
fn tremor(pixel: vec2<f32>) -> vec3<f32> {
    let place = view_position(pixel, 1.0);
    let sight = select(vec4(normalize(place), 0.0), vec4(place, 1.0), is_orthographic());
    let logical_pixels = (view.world_from_view * sight).xyz * (0.5 * viewport().w * view.clip_from_view[1].y / lines.pixel_ratio);
    let turned = mat3x3(0.61, 0.73, -0.31, -0.67, 0.26, -0.69, 0.42, -0.63, -0.65) * logical_pixels;
    let slow = sin(0.085 * turned + 1.7 * sin(0.047 * logical_pixels.yzx));
    return 0.7 * slow + 0.3 * sin(0.23 * turned.zxy + 2.0 * slow.yzx);
}
