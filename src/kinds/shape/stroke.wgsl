// A segment of a line that faces the camera: a quad in the view, from which the fragment stage cuts
// everything near enough to the segment.
//
// Neighbours divide their overlap along the bisector of their joint. So joints are round at any
// angle, and no pixel is blended twice unless a curve bends more tightly than the line is wide.

#define_import_path bevy_shaderworks::stroke

#import bevy_shaderworks::{
    table::scale_factor,
    view::{NOWHERE, camera_back, clip_from_pixel, clip_position, clip_step, is_orthographic, pixel_from_clip, pixels_per_unit, viewport},
}

// Segments are cut this far beyond the viewport, in its half-sizes, to keep pixels precise.
const GUARD: f32 = 3.0;
// In a line's half-widths. It clears a floor that is seen from 16° above it.
const LIFT: f32 = 3.5;

// In pixels: how far a curve's segments may stray from it.
const SMOOTH: f32 = 0.25;

// In the world. At a free end, the neighbour is that end itself.
struct Run {
    before: vec3<f32>,
    start: vec3<f32>,
    end: vec3<f32>,
    after: vec3<f32>,
}

struct Segment {
    is_seen: bool,
    // Of this corner.
    position: vec4<f32>,
    world_position: vec3<f32>,
    // These four hold the start's values, then the end's. Lengths are in pixels.
    ends: vec4<f32>,
    bisectors: vec4<f32>,
    half_widths: vec2<f32>,
    // The part of the run that is drawn, within 0..1.
    stretch: vec2<f32>,
    // The start's clip w over the end's.
    foreshortening: f32,
    // From the middle of its chord to the middle of its curve.
    bow: vec2<f32>,
}

// In physical pixels. `width` is as `LineWidth::packed` gives it.
fn half_width(width: vec2<f32>, clip_w: f32) -> f32 {
    return 0.5 * (width.x * scale_factor() + width.y * pixels_per_unit(clip_w));
}

// The depth at which a flat line of this radius in pixels clears a surface that it lies on.
fn lifted_depth(clip: vec4<f32>, radius: f32) -> f32 {
#ifdef TARGET_MESH_2D
    return saturate(clip.z / clip.w);
#else
    var lift = LIFT * radius / pixels_per_unit(clip.w);
    if !is_orthographic() {
        lift = min(lift, 0.2 * clip.w);
    }
    let lifted = clip + clip_step(lift * camera_back());
    return saturate(lifted.z / lifted.w);
#endif
}

// The way in the view from `start` towards `end`. It holds even when `end` is behind the camera.
fn heading(start: vec4<f32>, end: vec4<f32>) -> vec2<f32> {
    let way = (end.xy * start.w - start.xy * end.w) * viewport().zw * vec2(1.0, -1.0);
    return way * inverseSqrt(max(dot(way, way), 1.0e-30));
}

// The stretch of a segment, within 0..1, that is before the near plane and near the viewport.
fn visible_stretch(start: vec4<f32>, end: vec4<f32>) -> vec2<f32> {
    let near = vec2(start.w - start.z, end.w - end.z);
    let first = GUARD * start.w + vec4(start.xy, -start.xy);
    let last = GUARD * end.w + vec4(end.xy, -end.xy);
    if all(near < vec2(0.0)) || any(max(first, last) < vec4(0.0)) {
        return vec2(1.0, 0.0);
    }
    let crossings = first / (first - last);
    let enter = select(vec4(0.0), crossings, first < vec4(0.0));
    let leave = select(vec4(1.0), crossings, last < vec4(0.0));
    let past_near = select(vec2(0.0, 1.0), vec2(near.x / (near.x - near.y)), near < vec2(0.0));
    return vec2(
        max(max(max(enter.x, enter.y), max(enter.z, enter.w)), past_near.x),
        min(min(min(leave.x, leave.y), min(leave.z, leave.w)), past_near.y),
    );
}

// Zero where there is no neighbour to share with.
fn bisector(before: vec2<f32>, after: vec2<f32>, is_joint: bool) -> vec2<f32> {
    let sum = before + after;
    return select(vec2(0.0), sum, is_joint && dot(sum, sum) > 0.01 && dot(before, before) * dot(after, after) > 0.5);
}

// Corner 0 to 3 of a run's quad. `room` multiplies the width for the quad's size, and `body` for
// the part that must clear a floor.
fn place_segment(run: Run, width: vec2<f32>, room: f32, body: f32, corner: u32) -> Segment {
    var out: Segment;
    out.position = NOWHERE;
    let whole_start = clip_position(run.start);
    let whole_end = clip_position(run.end);
    let stretch = visible_stretch(whole_start, whole_end);
    if stretch.x >= stretch.y {
        return out;
    }
    // An uncut end must be the very same number for both segments that meet there.
    let clip_start = select(mix(whole_start, whole_end, stretch.x), whole_start, stretch.x == 0.0);
    let clip_end = select(mix(whole_start, whole_end, stretch.y), whole_end, stretch.y == 1.0);
    let has_before = any(run.before != run.start) && stretch.x == 0.0;
    let has_after = any(run.after != run.end) && stretch.y == 1.0;
    let way = heading(whole_start, whole_end);

    out.is_seen = true;
    out.stretch = stretch;
    out.ends = vec4(pixel_from_clip(clip_start), pixel_from_clip(clip_end));
    out.bisectors = vec4(
        bisector(heading(clip_position(run.before), whole_start), way, has_before),
        bisector(way, heading(whole_end, clip_position(run.after)), has_after),
    );
    // A line of world width would fill the screen as the camera passes through it.
    out.half_widths = min(vec2(half_width(width, clip_start.w), half_width(width, clip_end.w)), vec2(0.25 * viewport().w));
    out.foreshortening = clip_start.w / clip_end.w;

    let at_end = (corner & 1u) == 1u;
    let along = select(vec2(1.0, 0.0), way, dot(way, way) > 0.5);
    let across = vec2(-along.y, along.x);
    let radius = select(out.half_widths.x, out.half_widths.y, at_end);
    let reach = max(room * radius, max(0.5 * scale_factor(), 0.5)) + 1.0;
    let joint = select(out.bisectors.xy, out.bisectors.zw, at_end);
    let slope = select(1.0, abs(dot(joint, across) / dot(joint, along)), dot(joint, along) > 0.0);
    let overhang = min(reach * slope + 0.75, reach);
    let pixel = select(out.ends.xy - overhang * along, out.ends.zw + overhang * along, at_end) + select(-reach, reach, corner > 1u) * across;
    out.position = clip_from_pixel(pixel, lifted_depth(select(clip_start, clip_end, at_end), body * radius + 1.0));
    out.world_position = mix(run.start, run.end, select(stretch.x, stretch.y, at_end));
    return out;
}

// The most pixels that a world unit covers within this distance of a point, whose clip w is given.
fn pixels_within(clip_w: f32, reach: f32) -> f32 {
    return pixels_per_unit(max(clip_w - reach * f32(!is_orthographic()), 1.0e-9));
}

// Within 0..1: where the part of a run that is drawn starts, where its middle is on screen, and where it ends.
fn seen_part(run: Run) -> vec3<f32> {
    let start = clip_position(run.start);
    let end = clip_position(run.end);
    let stretch = visible_stretch(start, end);
    let depths = mix(vec2(start.w), vec2(end.w), stretch);
    return vec3(stretch.x, mix(stretch.x, stretch.y, depths.x / (depths.x + depths.y)), stretch.y);
}

// Bends a segment into a parabola through `middle`. Its quad grows on that side, and comes as near as that point.
fn bowed(straight: Segment, run: Run, middle: vec3<f32>, corner: u32) -> Segment {
    var out = straight;
    let clip = clip_position(middle);
    let chord = out.ends.zw - out.ends.xy;
    let span = length(chord);
    if clip.w <= 0.0 || span < 1.0 {
        return out;
    }
    let across = vec2(-chord.y, chord.x) / span;
    let offset = (pixel_from_clip(clip) - 0.5 * (out.ends.xy + out.ends.zw)) / span;
    // Within these limits it never doubles back along its chord.
    let lean = clamp(dot(offset, chord) / span, -0.24, 0.24);
    let height = clamp(dot(offset, across), -0.25, 0.25) * span;
    out.bow = lean * chord + height * across;

    let first = clip_position(mix(run.start, run.end, out.stretch.x));
    let last = clip_position(mix(run.start, run.end, out.stretch.y));
    let nearer = max(clip.z / clip.w - mix(first.z / first.w, last.z / last.w, 0.5 + lean), 0.0);
    let growth = select(min(height, 0.0), max(height, 0.0), corner > 1u) * across;
    out.position = clip_from_pixel(pixel_from_clip(out.position) + growth, saturate(out.position.z + nearer));
    return out;
}

// Where a pixel would be if its segment were not bowed.
fn straightened(pixel: vec2<f32>, ends: vec4<f32>, bow: vec2<f32>) -> vec2<f32> {
    let run = ends.zw - ends.xy;
    let onto_run = run / max(dot(run, run), 1.0e-8);
    let projected = saturate(dot(pixel - ends.xy, onto_run));
    let lean = 4.0 * dot(bow, onto_run);
    // The root of `along + lean × along × (1 − along) = projected`.
    let along = 2.0 * projected / (1.0 + lean + sqrt(max((1.0 + lean) * (1.0 + lean) - 4.0 * lean * projected, 0.0)));
    return pixel - 4.0 * along * (1.0 - along) * bow;
}

// Whether a pixel is a neighbour's to draw. It is nudged off the joints of level and upright lines, where the two
// might round differently.
fn is_past_a_joint(pixel: vec2<f32>, ends: vec4<f32>, bisectors: vec4<f32>) -> bool {
    let nudged = pixel + vec2(0.013, 0.0071);
    return dot(nudged - ends.xy, bisectors.xy) < 0.0 || dot(nudged - ends.zw, bisectors.zw) > 0.0;
}

// The point of a segment that is nearest to a pixel. Lengths are in pixels.
struct Nearest {
    off_path: f32,
    radius: f32,
    // From 0 to 1, in the world, and the pixels that it would take to go all that way here.
    along: f32,
    pixels_along: f32,
}

fn nearest_point(pixel: vec2<f32>, ends: vec4<f32>, half_widths: vec2<f32>, foreshortening: f32) -> Nearest {
    let run = ends.zw - ends.xy;
    let projected = saturate(dot(pixel - ends.xy, run) / max(dot(run, run), 1.0e-8));
    // Perspective bunches the far part of a segment together.
    let depth_ratio = mix(1.0, foreshortening, projected);
    return Nearest(
        distance(pixel, ends.xy + projected * run),
        mix(half_widths.x, half_widths.y, projected),
        projected * foreshortening / depth_ratio,
        length(run) * depth_ratio * depth_ratio / foreshortening,
    );
}

// A line thinner than a pixel is drawn that wide, and fainter.
fn stroke_cover(radius: f32, distance: f32) -> f32 {
    return saturate(max(radius, 0.5) + 0.5 - distance) * saturate(2.0 * radius);
}
