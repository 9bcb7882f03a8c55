// Finds the edges that have no step in depth: round a mesh with a pen of its own, and between flat colours.

#define_import_path bevy_shaderworks::flat_edges

#import bevy_shaderworks::{
    depth_edges::{Edge, least_figure_jump},
    line_marks::{Mark, WIDEST, lines},
    survey::{depth_at, sample_identity, sample_place},
    view::{depth_per_pixel, within_viewport},
}

// The most that depth may bend across such an edge, in widths of a logical pixel. More is a silhouette.
const LEVEL: f32 = 6.0;

fn is_level(pixel: vec2<i32>, way: vec2<i32>, here: f32) -> bool {
    let ends = vec2(depth_at(pixel - 2 * way), depth_at(pixel + 2 * way));
    let level = max(LEVEL, 2.0 * lines.pens[sample_identity(pixel, 0).pen].figure * least_figure_jump(pixel, max(here, 1.0e-12)));
    let allowed = level * depth_per_pixel(here) * lines.pixel_ratio + 0.25 * min(abs(ends.x - here), abs(ends.y - here));
    return here > 0.0 && abs(ends.x + ends.y - 2.0 * here) < allowed;
}

// `rows` is where the edge crosses the row before this one, this, and the next, from the pixel's centre.
fn mark_across(along: vec2<i32>, rows: vec3<f32>) -> Mark {
    let way = vec2<f32>(along);
    let normal = normalize(way - clamp(0.5 * (rows.z - rows.x), -1.2, 1.2) * way.yx);
    let place = clamp(dot(rows, vec3(0.25, 0.5, 0.25)), rows.y - 0.5, rows.y + 0.5);
    return Mark(normal, place * dot(normal, way), WIDEST, 0.0, 0.0, false);
}

fn has_pen(pixel: vec2<i32>, sample: i32) -> bool {
    return sample_identity(pixel, sample).pen != 0u;
}

// Closes the outline of a character or a `Pen` where it touches the rest of the scene.
fn contact(pixel: vec2<i32>, depth: f32) -> Edge {
    var edge: Edge;
    let is_marked = has_pen(pixel, 0);
    let differs = vec2(has_pen(pixel + vec2(1, 0), 0), has_pen(pixel + vec2(0, 1), 0)) != vec2(is_marked);
    if !any(differs) {
        return edge;
    }
    let is_steep = has_pen(pixel + vec2(1, -1), 0) != is_marked || !differs.y;
    let along = select(vec2(0, 1), vec2(1, 0), differs.x && is_steep);
    // The nearer side owns a silhouette, and that may be a blade of grass.
    let beyond = depth_at(pixel + along);
    if !is_level(pixel, along, depth) || abs(beyond - depth) > LEVEL * depth_per_pixel(depth) * lines.pixel_ratio {
        return edge;
    }
    var rows = vec3(-1.5);
    for (var step = -1; step <= 2; step++) {
        for (var sample = 0; sample < i32(#{SAMPLES}u); sample++) {
            let at = pixel + step * along;
            let found = vec3(has_pen(at - along.yx, sample), has_pen(at, sample), has_pen(at + along.yx, sample));
            rows += vec3<f32>(found == vec3(is_marked)) / f32(#{SAMPLES}u);
        }
    }
    let inside = select(pixel + along, pixel, is_marked);
    edge = Edge(mark_across(along, rows), 0.6, 1.0, depth, sample_identity(inside, 0).pen, inside, false, 0.0);
    edge.mark.shyness = 1.0;
    return edge;
}

#ifdef BORDERS
@group(1) @binding(5) var colors: texture_2d<f32>;

// Differences in colour, about as the eye sees them: one that has no line, and one that has it in full.
const CONTRASTS: vec2<f32> = vec2(0.11, 0.17);
// Makes the least difference between two meshes' alphas a full one.
const ALPHA_WEIGHT: f32 = 16.0;
const BORDER_BUSTLE: f32 = 0.7;

fn color_at(pixel: vec2<i32>) -> vec4<f32> {
    return textureLoad(colors, within_viewport(pixel), 0) * vec4(1.0, 1.0, 1.0, ALPHA_WEIGHT);
}

fn contrast(first: vec4<f32>, second: vec4<f32>) -> f32 {
    return length(vec4(sqrt(first.rgb) - sqrt(second.rgb), first.a - second.a));
}

// From 0 to 1: whether two colours have one hue, as skin and a blush do.
fn kinship(first: vec3<f32>, second: vec3<f32>) -> f32 {
    let opponents = mat3x2(1.0, 0.5, -1.0, 0.5, 0.0, -1.0);
    let hues = mat2x2(opponents * sqrt(first), opponents * sqrt(second));
    let chromas = vec2(length(hues[0]), length(hues[1]));
    return smoothstep(0.85, 0.92, dot(hues[0], hues[1]) / max(chromas.x * chromas.y, 1.0e-6)) * smoothstep(0.04, 0.08, min(chromas.x, chromas.y));
}

fn border(pixel: vec2<i32>, depth: f32) -> Edge {
    var edge: Edge;
    let changes = vec2(contrast(color_at(pixel - vec2(1, 0)), color_at(pixel + vec2(1, 0))), contrast(color_at(pixel - vec2(0, 1)), color_at(pixel + vec2(0, 1))));
    if max(changes.x, changes.y) < 0.5 * CONTRASTS.x {
        return edge;
    }
    let along = select(vec2(0, 1), vec2(1, 0), changes.x > changes.y);
    let first = color_at(pixel - 2 * along);
    let last = color_at(pixel + 2 * along);
    let between = contrast(first, last);
    if between <= CONTRASTS.x || !is_level(pixel, along, depth) {
        return edge;
    }

    // Each pixel is a mix of the two colours, by how much of it is on each side.
    let axis = (first - last) / dot(first - last, first - last);
    var rows = vec3(-2.5);
    for (var step = -2; step <= 2; step++) {
        let at = pixel + step * along;
        rows += saturate(vec3(dot(color_at(at - along.yx) - last, axis), dot(color_at(at) - last, axis), dot(color_at(at + along.yx) - last, axis)));
    }
    // A gradient or a busy texture goes on changing.
    let far = i32(2.0 + ceil(2.0 * lines.pixel_ratio));
    let unrest = max(contrast(color_at(pixel - far * along), first), contrast(color_at(pixel + far * along), last));
    var certainty = smoothstep(CONTRASTS.x, CONTRASTS.y, between) * (1.0 - smoothstep(0.15, 0.4, unrest / between));
    let pen = max(sample_identity(pixel - along, 0).pen, sample_identity(pixel + along, 0).pen);
    certainty *= 1.0 - lines.pens[pen].figure * kinship(first.rgb, last.rgb);
    edge = Edge(mark_across(along, rows), 0.0, certainty * f32(abs(rows.y) <= 0.55), depth, pen, pixel, true, 0.0);
    edge.mark.bustle = BORDER_BUSTLE * f32(abs(rows.y) <= 0.55) * (1.0 - lines.pens[pen].figure);
    edge.mark.shyness = 1.0 - 0.7 * lines.pens[pen].figure;
    return edge;
}
#endif
