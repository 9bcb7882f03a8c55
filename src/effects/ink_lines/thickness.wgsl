// Measures the thing that an edge belongs to, so that no line is heavier than it, and fine things in a
// crowd are left as a mass.

#define_import_path bevy_shaderworks::thickness

#import bevy_shaderworks::{
    line_marks::{Pen, WIDEST, fineness_unit, lines},
    survey::{depth_at, sample_depth},
    view::{depth_per_pixel, within_viewport},
}

// The most that the line on one side takes, as a share of the thing's thickness.
const HEAVIEST: f32 = 0.34;
// A thing thinner than this many pixels has no room for two lines, and is inked itself.
const SLIVER: f32 = 1.9;
// By `fineness_unit`: things up to the first are fine, and from the second are broad.
const FINE: vec2<f32> = vec2(8.0, 16.0);
const FINE_ON_FIGURE: vec2<f32> = vec2(2.0, 5.0);
// The smooth background, in logical pixels, that makes an edge the outside of a mass.
const OPEN: f32 = 12.0;
// From one place where an edge's breadth is checked to the next.
const STRETCH: f32 = 4.0;
const LONGEST_RUN: f32 = 48.0;
// Jumps in depth, in widths of a logical pixel: one that ends a surface, and one that sets a sliver apart.
const BREAK: f32 = 3.0;
const APART: f32 = 8.0;
const FAR_BEHIND: f32 = 40.0;

struct Run {
    // In steps, up to the first that is off the surface.
    length: f32,
    // The depth halfway down the drop that ends it. Negative if it goes on.
    brink: f32,
}

// Follows a surface until it drops away. A slope is no drop, however steep, if the slope before or after it is alike.
fn run(start: vec2<i32>, way: vec2<i32>, limit: f32, unit: f32, ends_if_hidden: bool) -> Run {
    var depth = depth_at(start + way);
    var change = depth - depth_at(start);
    var before = 0.0;
    for (var steps = 1; f32(steps) < limit; steps++) {
        let next = depth_at(start + (steps + 1) * way);
        let after = next - depth;
        before = select(before, after, steps == 1);
        let drop = select(min(before, after) - change, f32(ends_if_hidden) * (change - max(before, after)), change > 0.0);
        if drop > BREAK * unit + min(abs(before), abs(after)) {
            return Run(f32(steps), depth - 0.5 * change);
        }
        before = change;
        change = after;
        depth = next;
    }
    return Run(limit, -1.0);
}

// In steps, square to a way.
fn width_at(pixel: vec2<i32>, way: vec2<i32>, limit: f32, unit: f32) -> f32 {
    var width = -1.0;
    for (var side = -1; side <= 1 && width < limit; side += 2) {
        width += run(pixel, side * vec2(-way.y, way.x), limit - width, unit, false).length;
    }
    return width;
}

fn share_before(pixel: vec2<i32>, depth: f32) -> f32 {
    var share = 0.0;
    for (var sample = 0; sample < i32(#{SAMPLES}u); sample++) {
        share += f32(sample_depth(pixel, sample) > depth);
    }
    return share / f32(#{SAMPLES}u);
}

// The nearest of the eight ways to a pixel's neighbours.
fn way_towards(direction: vec2<f32>) -> vec2<i32> {
    return vec2<i32>(round(1.3 * direction));
}

// From 0 to 1: whether a thing has clear space this way, as the outside of a mass has. It is 1 before bare
// ground or sky, and less before other things that are far behind.
fn openness(pixel: vec2<i32>, depth: f32, way: vec2<f32>) -> f32 {
    let ahead = vec2<i32>(round(OPEN / 3.0 * lines.pixel_ratio * way));
    let aside = vec2(-ahead.y, ahead.x);
    let middle = depth_at(pixel + 2 * ahead);
    let around = vec4(depth_at(pixel + ahead), depth_at(pixel + 3 * ahead), depth_at(pixel + 2 * ahead + aside), depth_at(pixel + 2 * ahead - aside));
    let unit = depth_per_pixel(depth) * lines.pixel_ratio;
    let gap = (depth - max(max(max(around.x, around.y), max(around.z, around.w)), middle)) / unit;
    let bends = abs(around.xz + around.yw - 2.0 * middle) / unit;
    var is_bare = max(bends.x, bends.y) < 1.0 && gap > APART;
    // The next post of a railing may stand between those.
    for (var half = 3; half <= 7 && is_bare; half += 2) {
        is_bare = depth_at(pixel + half * ahead / 2) - mix(around.x, around.y, 0.25 * f32(half - 2)) < APART * unit;
    }
    return select(0.6 * smoothstep(FAR_BEHIND, 2.0 * FAR_BEHIND, gap), 1.0, is_bare);
}

struct Breadth {
    heaviest_line: f32,
    // These are from 0 to 1.
    fineness: f32,
    // Whether it may be fine after all.
    doubt: f32,
    openness: f32,
}

// `near` is the last pixel on the thing. `inward` is a step into it along a row, and `normal` points into it.
fn breadth_of(near: vec2<i32>, inward: vec2<i32>, normal: vec2<f32>, pen: Pen) -> Breadth {
    let depth = depth_at(near);
    let unit = depth_per_pixel(depth) * lines.pixel_ratio;
    let fine = mix(FINE * fineness_unit(), FINE_ON_FIGURE * lines.pixel_ratio, pen.figure);
    let needed = min(max(fine.y, pen.silhouette_width / HEAVIEST + 1.0), LONGEST_RUN);
    let squareness = dot(vec2<f32>(inward), normal);

    let across = run(near, inward, needed / squareness, unit, false);
    var thickness = across.length;
    if across.brink >= 0.0 {
        let past = near + i32(across.length) * inward;
        let brink = min(across.brink, 0.5 * (depth + depth_at(near - inward)));
        let ends = vec4(share_before(near - inward, brink), share_before(near, brink), share_before(past - inward, across.brink), share_before(past, across.brink));
        thickness += dot(ends, vec4(1.0)) - select(2.0, 1.0 + ends.z, across.length == 1.0);
    }
    // At a tip, a row runs along the thing.
    thickness = min(thickness * squareness, width_at(near + i32(0.5 * across.length) * inward, inward, needed, unit));

    let aside = vec2(-normal.y, normal.x);
    // At a corner a row soon leaves the thing. Then it is as thick as it is some way in, to either side.
    for (var side = -1.0; side <= 1.0 && thickness < needed - 0.5; side += 2.0) {
        let way = way_towards((normal + side * aside) * sqrt(0.5));
        let steps = ceil(0.8 * needed / length(vec2<f32>(way)));
        if run(near, way, steps + 1.0, unit, false).length > steps {
            let width = width_at(near + i32(steps) * way, way, 2.0 * steps + 1.0, unit);
            thickness = max(thickness, (width - 1.0) * abs(dot(vec2<f32>(way), aside)));
        }
    }

    // Where blades cross or meet the ground, a short stretch seems broad. A broad thing is so a little way along too.
    var least = thickness;
    for (var side = -1.5; side <= 1.5 && least > fine.x && pen.figure == 0.0; side += 1.0) {
        let start = near + vec2<i32>(round((side * STRETCH * aside + 3.0 * normal) * fineness_unit()));
        let is_on_it = abs(depth_at(start) - depth) < 0.5 * (depth - depth_at(near - inward)) && all(within_viewport(start + 8 * inward) == start + 8 * inward);
        least = min(least, f32(is_on_it) * (run(start, inward, (fine.y - 2.0) / squareness, unit, true).length * squareness + 2.0));
    }

    var out = Breadth(0.0, 1.0 - smoothstep(fine.x, fine.y, thickness), 1.0 - smoothstep(fine.x, fine.y, least), 0.0);
    if out.doubt > 0.0 {
        out.openness = openness(near, depth, -normal);
        // Too many blades stand before others that are far behind, so only the nearest count.
        out.openness *= select(smoothstep(2.0, 4.0, thickness / lines.pixel_ratio), 1.0, out.openness == 1.0);
    }
    out.heaviest_line = select(HEAVIEST * thickness, WIDEST, thickness >= needed - 0.5) * f32(thickness >= SLIVER);
    // One sample knows a thickness only to a whole pixel, which would string a smooth wire with beads.
    out.heaviest_line *= max(lines.inks_slivers, smoothstep(SLIVER, 2.4 * SLIVER, thickness));
    return out;
}

struct Sliver {
    // The share of the pixel to ink.
    cover: f32,
    depth: f32,
    sample: i32,
}

// The nearest of a pixel's samples.
fn foremost(pixel: vec2<i32>, first_depth: f32) -> Sliver {
    var found = Sliver(0.0, first_depth, 0);
    for (var sample = 1; sample < i32(#{SAMPLES}u); sample++) {
        let depth = sample_depth(pixel, sample);
        found.sample = select(found.sample, sample, depth > found.depth);
        found.depth = max(found.depth, depth);
    }
    return found;
}

fn stands_out(depth: f32, background: f32) -> bool {
    return depth - background > APART * depth_per_pixel(depth) * lines.pixel_ratio;
}

// A rope or a wire gets about as much ink as its two lines would have had, just where it covers the pixel.
fn sliver_cover(pixel: vec2<i32>, depth: f32) -> f32 {
    let sides = vec2(max(depth_at(pixel - vec2(3, 0)), depth_at(pixel + vec2(3, 0))), max(depth_at(pixel - vec2(0, 3)), depth_at(pixel + vec2(0, 3))));
    let is_clear = vec2(stands_out(depth, sides.x), stands_out(depth, sides.y));
    if !any(is_clear) {
        return 0.0;
    }
    let way = select(vec2(0, 1), vec2(1, 0), is_clear.x);
    let brink = 0.5 * (depth + select(sides.y, sides.x, is_clear.x));
    var across = 0.0;
    for (var step = -2; step <= 2; step++) {
        across += share_before(pixel + step * way, brink);
    }
    let thickness = across * select(0.95, 0.75, all(is_clear));
    let share = share_before(pixel, brink) * (1.0 - smoothstep(SLIVER - 0.1, SLIVER + 0.3, thickness));
    // Undoes the evening of dark lines, which would make it heavier than the thing.
    return 1.0 - sqrt(1.0 - 0.93 * share);
}

// Whether a sliver is on the outside of its mass.
fn is_on_fringe(pixel: vec2<i32>, depth: f32) -> bool {
    var way = vec2(1.0, 0.0);
    var found = false;
    for (var turn = 0; turn < 4 && !found; turn++) {
        found = openness(pixel, depth, way) == 1.0;
        way = vec2(-way.y, way.x);
    }
    return found;
}

// In Bayer's matrix, each edge has a lone hole or a lone pixel on one side.
fn is_speck(pixel: vec2<i32>) -> bool {
    let depth = depth_at(pixel);
    let around = vec4(depth_at(pixel - vec2(1, 0)), depth_at(pixel + vec2(1, 0)), depth_at(pixel - vec2(0, 1)), depth_at(pixel + vec2(0, 1)));
    let nearest = max(max(around.x, around.y), max(around.z, around.w));
    let farthest = min(min(around.x, around.y), min(around.z, around.w));
    let least = BREAK * depth_per_pixel(max(depth, nearest));
    if depth - nearest <= least {
        return farthest - depth > least;
    }
    // A slanting wire has lone pixels too, but none at the matrix's period.
    let again = vec4(depth_at(pixel - vec2(4, 0)), depth_at(pixel + vec2(4, 0)), depth_at(pixel - vec2(0, 4)), depth_at(pixel + vec2(0, 4)));
    return any(again > vec4(0.5 * (depth + nearest)));
}

fn is_in_dither(pixel: vec2<i32>) -> bool {
    var way = vec2(1, 0);
    var found = is_speck(pixel);
    for (var turn = 0; turn < 4 && !found; turn++) {
        found = is_speck(pixel + way);
        way = vec2(-way.y, way.x);
    }
    return found;
}
