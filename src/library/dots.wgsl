// Turns a tone into dots or lines that cover exactly that share of the place.
//
// Each point of a cell has a threshold: the area of the dot whose edge passes through it. So
// thresholds are spread evenly over 0..1, and inking those below a tone inks that share.

#define_import_path bevy_shaderworks::dots

#import bevy_render::maths::PI

// These mirror `DotShape`.
const ROUND: u32 = 0u;
const ELLIPSE: u32 = 1u;
const SQUARE: u32 = 2u;
const DIAMOND: u32 = 3u;
const LINE: u32 = 4u;
const CROSS_HATCH: u32 = 5u;
// A round dot that is known never to outgrow its cell, and needs no merging.
const SMALL_ROUND: u32 = 6u;

// The square root of an ellipse's width over its height.
const ELLIPSE_STRETCH: f32 = 1.17;

// The area of a circle that lies beyond a line at this distance from its centre.
fn segment_area(radius_squared: f32, distance: f32) -> f32 {
    let half_chord = sqrt(max(radius_squared - distance * distance, 0.0));
    return radius_squared * atan(half_chord / distance) - distance * half_chord;
}

// `point` is from the cell's centre, in cells.
fn threshold(point: vec2<f32>, shape: u32) -> f32 {
    if shape == SQUARE {
        let side = 2.0 * max(abs(point.x), abs(point.y));
        return side * side;
    }
    if shape == DIAMOND {
        let reach = abs(point.x) + abs(point.y);
        return select(1.0 - 2.0 * (1.0 - reach) * (1.0 - reach), 2.0 * reach * reach, reach < 0.5);
    }
    if shape == ELLIPSE {
        let unstretch = vec2(1.0 / ELLIPSE_STRETCH, ELLIPSE_STRETCH);
        let squared = dot(point * unstretch, point * unstretch);
        return PI * squared - 2.0 * (segment_area(squared, 0.5 * unstretch.x) + segment_area(squared, 0.5 * unstretch.y));
    }
    let squared = dot(point, point);
    if shape == SMALL_ROUND {
        return PI * squared;
    }
    // The circle's area less its four segments, fitted to within 0.001 to save an arctangent.
    let gap = 1.0 - 2.0 * sqrt(max(squared - 0.25, 0.0));
    return select(1.0 - gap * gap * (0.5 - gap * (0.1416 + 0.1438 * gap)), PI * squared, squared < 0.25);
}

// Inks thresholds below `tone`, with an edge `width` wide. Ink that the edge would spill past 0
// or 1 is folded back, so the mean stays exact for the smallest dots and holes.
fn below(limit: f32, tone: f32, width: f32) -> f32 {
    let edges = saturate(vec3(tone - limit, -tone - limit, limit + tone - 2.0) * (1.0 / width) + 0.5);
    return edges.x - edges.y + edges.z;
}

// `pixel` is a pixel's width in cells.
fn dot_cover(limit: f32, tone: f32, pixel: f32, shape: u32) -> f32 {
    // A pixel's step in threshold is the outline's length times the pixel's width.
    var outline = 3.6 * sqrt(select(min(tone, 3.65 * (1.0 - tone)), tone, shape == SQUARE || shape == SMALL_ROUND));
    if shape == DIAMOND {
        outline = 4.0 * sqrt(min(tone, 1.0 - tone));
    }
    return below(limit, tone, min(pixel * max(outline, 4.0 * pixel), 2.0));
}

fn line_cover(across: f32, tone: f32, pixel: f32) -> f32 {
    return below(2.0 * abs(across - round(across)), tone, min(2.0 * pixel, 2.0));
}

// The tones of a hatch's two sets of lines, which together cover `tone`.
fn hatch_tones(tone: f32, shape: u32) -> vec2<f32> {
    if shape == LINE {
        return vec2(tone, 0.0);
    }
    let second = (1.0 - sqrt(1.0 - tone)) * smoothstep(0.35, 0.9, tone);
    return vec2(1.0 - (1.0 - tone) / max(1.0 - second, 1.0e-6), second);
}

// Dots sit on whole numbers of `cell`.
fn grid_cover(cell: vec2<f32>, tone: f32, pixel: f32, shape: u32) -> f32 {
    if shape == LINE || shape == CROSS_HATCH {
        let tones = hatch_tones(tone, shape);
        return mix(line_cover(cell.y, tones.x, pixel), 1.0, line_cover(cell.x, tones.y, pixel));
    }
    return dot_cover(threshold(cell - round(cell), shape), tone, pixel, shape);
}

fn splitting_lines(across: f32, tone: f32, pixel: f32, split: f32) -> f32 {
    return line_cover(across, tone * (1.0 - 0.5 * split), pixel) + line_cover(across + 0.5, 0.5 * tone * split, pixel);
}

// A grid on its way to one twice as fine: old marks shrink as new ones grow between them.
fn splitting_cover(cell: vec2<f32>, tone: f32, pixel: f32, shape: u32, split: f32) -> f32 {
    if shape == LINE || shape == CROSS_HATCH {
        let tones = hatch_tones(tone, shape);
        return mix(splitting_lines(cell.y, tones.x, pixel, split), 1.0, splitting_lines(cell.x, tones.y, pixel, split));
    }
    let nearest = round(2.0 * cell);
    let coarse = threshold(cell - round(cell), shape);
    let fine = threshold(2.0 * cell - nearest, shape);
    let is_new = any(fract(0.5 * nearest) > vec2(0.25));
    // In the darks, old and new dots would overlap and lose tone, so there they cross-fade.
    let fading = smoothstep(0.4, 0.55, tone);
    let sizes = mix(vec2(1.0 - 0.75 * split, split), vec2(1.0), fading);
    let weights = vec2(1.0 - split * fading, split * fading);
    let tones = sizes * (tone / (dot(sizes, weights) + 0.75 * (1.0 - fading) * sizes.y));
    return weights.x * dot_cover(coarse, tones.x, pixel, shape)
        + (weights.y + select(0.0, 1.0 - fading, is_new)) * dot_cover(fine, tones.y, 2.0 * pixel, shape);
}

// Cells of two pixels are all moiré, so they fade to flat tone.
fn without_moire(cover: f32, tone: f32, pixel: f32) -> f32 {
    return mix(saturate(cover), tone, saturate(6.0 * pixel - 1.75));
}

// `turn` is the cosine and sine of an angle.
fn turned(at: vec2<f32>, turn: vec2<f32>) -> vec2<f32> {
    return vec2(dot(at, turn), dot(at, vec2(-turn.y, turn.x)));
}

// The share of the pixel at `at` that a dot screen inks. `at` and `cell_size` are in pixels.
fn screen_cover(at: vec2<f32>, cell_size: f32, turn: vec2<f32>, shape: u32, tone: f32) -> f32 {
    let pixel = 1.0 / cell_size;
    return without_moire(grid_cover(turned(at, turn) * pixel - 0.5, tone, pixel, shape), tone, pixel);
}
