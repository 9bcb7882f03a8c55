// Finds where depth jumps or folds.
//
// Across a plane, depth changes by the same amount from each pixel to the next, at any angle and
// under either projection. So only a change in that slope can be an edge. Larger depth is nearer.

#define_import_path bevy_shaderworks::depth_edges

#import bevy_shaderworks::{
    line_marks::{Mark, WIDEST, lines},
    survey::{depth_at, sample_depth, sample_identity, sample_place},
    thickness::breadth_of,
    view::{depth_per_pixel, is_orthographic, pixels_per_unit, view, view_position, viewport},
}

// Jumps in depth, in widths of a logical pixel: the least that is inked, and one that is fully a silhouette.
const LEAST_JUMP: f32 = 1.5;
const FULL_JUMP: f32 = 24.0;
// Within a character the least is this many metres, which spares a nose and a decal, kept between these widths.
const FIGURE_JUMP: f32 = 0.025;
const FIGURE_JUMPS: vec2<f32> = vec2(2.5, 16.0);
// How much a crease counts towards a crowd.
const CREASE_BUSTLE: f32 = 0.3;

struct Edge {
    // Its width is the most that the thing can bear.
    mark: Mark,
    // From 0 for a crease to 1 for a silhouette.
    boldness: f32,
    // From 0 to 1. Edges fade in, so that none flickers at a threshold.
    certainty: f32,
    depth: f32,
    // The pen of the surface that it belongs to, and a pixel well on that.
    pen: u32,
    inside: vec2<i32>,
    is_border: bool,
    // From 0 to 1: whether it is on the outside of a mass.
    openness: f32,
}

// The gentler of the slopes on either side of a pixel: the other may cross an edge.
fn slope_at(pixel: vec2<i32>, depth: f32, step: vec2<i32>) -> f32 {
    let before = depth - depth_at(pixel - step);
    let after = depth_at(pixel + step) - depth;
    return select(before, after, abs(after) < abs(before));
}

// Whether the pixels all round, two away, lie in one plane, with no groove in it. Then what stands here is a speck,
// such as the foot of a rope. `middles` are three measures of the depth here.
fn is_speck_on_plane(pixel: vec2<i32>, middles: vec3<f32>) -> bool {
    let falling = depth_at(pixel - 2) + depth_at(pixel + 2);
    let rising = vec2(depth_at(pixel + vec2(-2, 2)), depth_at(pixel + vec2(2, -2)));
    let level = vec2(depth_at(pixel - vec2(2, 0)), depth_at(pixel + vec2(2, 0)));
    let strays = abs(vec2(rising.x + rising.y, level.x + level.y) - falling);
    let slack = 0.1 * depth_per_pixel(middles.x);
    return max(strays.x, strays.y) < slack && all(middles > vec3(0.5 * falling - slack));
}

// Five depths in a row, and the way that they run.
struct Row {
    pixel: vec2<i32>,
    along: vec2<i32>,
    here: f32,
    ahead: f32,
    // From each depth to the next: two behind this pixel, then two ahead.
    slopes: vec4<f32>,
}

fn row_at(pixel: vec2<i32>, along: vec2<i32>, behind: f32, here: f32, ahead: f32) -> Row {
    let slopes = vec4(behind - depth_at(pixel - 2 * along), here - behind, ahead - here, depth_at(pixel + 2 * along) - ahead);
    return Row(pixel, along, here, ahead, slopes);
}

// The jump between this pixel and the next, in widths of a logical pixel. At a fold the slope
// between them lies within those on either side, so only what is outside them counts.
fn jump_ahead(row: Row) -> f32 {
    var before = row.slopes.y;
    let between = row.slopes.z;
    var after = row.slopes.w;
    // A face that is nearly edge-on splits a jump in two, here and there. The larger part stands for both.
    let parts = vec2(before, after) / select(between, 1.0, between == 0.0);
    if parts.x > 0.2 && parts.x < 1.0 {
        before = row.slopes.x;
    } else if parts.y > 0.2 && parts.y <= 1.0 {
        after = depth_at(row.pixel + 3 * row.along) - row.ahead - after;
    }
    var jump = max(between - max(before, after), min(before, after) - between);
    // A crack under a pixel wide would come and go, so it must show one pixel further on too.
    jump = min(jump, abs(between + select(before - 2.0 * after, after - 2.0 * before, between < 0.0)));
    // On ground that grazes the view, a pixel spans so much depth that a small jump hides nothing.
    let grazing = 0.4 * min(abs(before), abs(after));
    let nearer = max(row.here, row.ahead);
    let meets_sky = nearer > 0.0 && min(row.here, row.ahead) == 0.0 && max(row.here - before, row.ahead + after) > 0.0;
    let pixels = jump / (depth_per_pixel(nearer) * lines.pixel_ratio + grazing);
    return select(pixels, FULL_JUMP, meets_sky && (jump > 0.0 || min(row.here - before, row.ahead + after) == 0.0));
}

// The share of a pixel that lies on the first of two surfaces. `divide` is the plane halfway
// between them, as slopes and a depth; `sign` is 1 if the first is nearer.
fn first_share(pixel: vec2<i32>, offset: vec2<i32>, divide: vec3<f32>, sign: f32) -> f32 {
    var share = 0.0;
    for (var sample = 0; sample < i32(#{SAMPLES}u); sample++) {
        let place = vec2<f32>(offset) + sample_place(sample) - sample_place(0);
        share += f32(sign * (sample_depth(pixel + offset, sample) - dot(divide, vec3(place, 1.0))) > 0.0);
    }
    return share / f32(#{SAMPLES}u);
}

// Where the jump lies along a parallel row, from the centre of its first pixel. The outer two
// pixels count only if the edge has reached them, so that another edge there is ignored.
fn crossing(row: Row, aside: i32, divide: vec3<f32>, sign: f32) -> f32 {
    let start = aside * row.along.yx;
    let here = first_share(row.pixel, start, divide, sign);
    let ahead = first_share(row.pixel, start + row.along, divide, sign);
    let behind = first_share(row.pixel, start - row.along, divide, sign);
    let beyond = first_share(row.pixel, start + 2 * row.along, divide, sign);
    return here + ahead - 0.5 - (1.0 - here) * (1.0 - behind) + ahead * beyond;
}

fn least_figure_jump(pixel: vec2<i32>, depth: f32) -> f32 {
    let distance = select(-view_position(vec2<f32>(pixel), depth).z, 1.0, is_orthographic());
    return clamp(FIGURE_JUMP * pixels_per_unit(distance) / lines.pixel_ratio, FIGURE_JUMPS.x, FIGURE_JUMPS.y);
}

fn silhouette(row: Row, jump: f32) -> Edge {
    let along = vec2<f32>(row.along);
    let across = slope_at(row.pixel, row.here, row.along.yx) + slope_at(row.pixel + row.along, row.ahead, row.along.yx);
    // Each surface's slope is taken from its own side, where that is not another jump.
    let between = abs(row.slopes.z);
    let own = select(vec2(0.0), row.slopes.yw, abs(row.slopes.yw) < vec2(0.5 * between));
    let divide = vec3(0.5 * (along * (own.x + own.y) + along.yx * across), 0.5 * (row.here + row.ahead - own.y));
    let sign = select(-1.0, 1.0, row.here > divide.z);

    var rows = vec3(crossing(row, -1, divide, sign), crossing(row, 0, divide, sign), crossing(row, 1, divide, sign));
    var lean = 0.5 * (rows.z - rows.x);
#ifdef MULTISAMPLED
    let place = dot(rows, vec3(0.25, 0.5, 0.25));
#else
    // With one sample to a pixel, a nearly upright edge is a long flight of stairs, which only a
    // longer run of rows can smooth.
    var sum = 5.0 * rows.y + 4.0 * (rows.x + rows.z);
    var weights = 13.0;
    if abs(lean) < 0.75 {
        var rise = 0.0;
        for (var aside = 2; aside <= 4; aside++) {
            let pair = vec2(crossing(row, -aside, divide, sign), crossing(row, aside, divide, sign));
            let weight = f32(6 - aside);
            sum += weight * clamp(pair.x + pair.y, 2.0 * rows.y - 1.0, 2.0 * rows.y + 1.0);
            weights += 2.0 * weight;
            rise += (pair.y - pair.x) / f32(2 * aside);
        }
        lean = 0.25 * (lean + rise);
    }
    let place = sum / weights;
#endif
    let normal = normalize(along - lean * along.yx);

    var edge: Edge;
    // Near a corner the other rows are on another edge, and must not drag this one away.
    edge.mark.normal = normal;
    edge.mark.offset = clamp(place, rows.y - 0.5, rows.y + 0.5) * dot(normal, along);
    edge.depth = max(row.here, row.ahead);

    let inward = -i32(sign) * row.along;
    let near = row.pixel + max(inward, vec2(0));
    edge.inside = near + 2 * inward;
    edge.pen = sample_identity(near, 0).pen;
    let far_pen = sample_identity(near - inward, 0).pen;
    let pen = lines.pens[edge.pen];
    let least = mix(LEAST_JUMP, least_figure_jump(near, edge.depth), pen.figure * lines.pens[far_pen].figure);
    let is_outermost = edge.pen != 0u && far_pen == 0u;
    edge.boldness = select(smoothstep(2.0 * least, 2.0 * least + FULL_JUMP - 2.0 * LEAST_JUMP, jump), 1.0, is_outermost);
    edge.certainty = select(smoothstep(least, 2.0 * least, jump), 1.0, is_outermost);

    let breadth = breadth_of(near, inward, -sign * normal, pen);
    edge.mark.width = breadth.heaviest_line;
    edge.mark.bustle = max(breadth.fineness, 0.5 * breadth.doubt) * smoothstep(LEAST_JUMP, 2.0 * LEAST_JUMP, jump);
    edge.mark.shyness = max(breadth.doubt, (1.0 - edge.boldness) * (1.0 - pen.figure));
    edge.openness = breadth.openness;
    return edge;
}

// The normal of the plane with these slopes in x and y that passes through a pixel at this depth.
fn plane_normal(pixel: vec2<i32>, depth: f32, slopes: vec2<f32>) -> vec3<f32> {
    let ndc = ((vec2<f32>(pixel) + 0.5 - viewport().xy) / viewport().zw - 0.5) * vec2(2.0, -2.0);
    let per_ndc = slopes * viewport().zw * vec2(0.5, -0.5);
    let normal = (vec4(per_ndc, -1.0, depth - dot(per_ndc, ndc)) * view.clip_from_view).xyz;
    return normalize(normal / max(max(abs(normal.x), abs(normal.y)), max(abs(normal.z), 1.0e-30)) + vec3(0.0, 0.0, 1.0e-9));
}

// A fold between two pixels shares its change of slope between them, each by how near it is.
fn crease(row: Row) -> Edge {
    var edge: Edge;
    let turns = row.slopes.yzw - row.slopes.xyz;
    let size = abs(turns);
    if size.y <= size.x || size.y < size.z {
        return edge;
    }
    let along = vec2<f32>(row.along);
    let first = row.pixel - 2 * row.along;
    let last = row.pixel + 2 * row.along;
    let first_depth = row.here - row.slopes.x - row.slopes.y;
    let last_depth = row.ahead + row.slopes.w;
    if min(first_depth, last_depth) <= 0.0 {
        return edge;
    }
    let first_slopes = along * row.slopes.x + along.yx * slope_at(first, first_depth, row.along.yx);
    let last_slopes = along * row.slopes.w + along.yx * slope_at(last, last_depth, row.along.yx);
    let agreement = dot(plane_normal(first, first_depth, first_slopes), plane_normal(last, last_depth, last_slopes));

    // A tight curve turns as much in all three pixels, and is no fold.
    let sides = max(turns.xz * sign(turns.y), vec2(0.0));
    let even = min(sides.x, sides.y);
    let sharpness = 1.0 - 3.0 * even / (size.y + sides.x + sides.y);
    let angle = acos(clamp(agreement, -1.0, 1.0)) * mix(0.5, 1.0, saturate(1.5 * sharpness));

    let change = (last_slopes - first_slopes) / depth_per_pixel(row.here);
    let lean = clamp(dot(change, along.yx) * dot(change, along) / max(dot(change, along) * dot(change, along), 1.0e-12), -1.2, 1.2);
    let normal = normalize(along + lean * along.yx);
    let place = along * (sides.y - sides.x) / (size.y + sides.x + sides.y) + sample_place(0);
    // Where a mesh with a pen of its own meets another, the line is its own.
    edge.pen = max(sample_identity(row.pixel - row.along, 0).pen, sample_identity(row.pixel + row.along, 0).pen);
    edge.certainty = smoothstep(0.92, 1.08, angle / lines.pens[edge.pen].crease_angle);
    edge.mark = Mark(normal, dot(place, normal), WIDEST, CREASE_BUSTLE * edge.certainty, 1.0 - 0.5 * lines.pens[edge.pen].figure, false);
    edge.inside = row.pixel;
    edge.depth = row.here;
    return edge;
}

fn depth_edge(pixel: vec2<i32>, behind: vec2<f32>, here: f32, ahead: vec2<f32>) -> Edge {
    let turns = abs((ahead - here) - (here - behind));
    var edge: Edge;
    let level = row_at(pixel, vec2(1, 0), behind.x, here, ahead.x);
    let upright = row_at(pixel, vec2(0, 1), behind.y, here, ahead.y);

    // A row must cross an edge squarely to place it well.
    let jumps = vec2(jump_ahead(level), jump_ahead(upright));
    var use_level = turns.x > turns.y;
    if min(jumps.x, jumps.y) > LEAST_JUMP {
        let rising = depth_at(pixel + vec2(1, -1)) - depth_at(pixel + vec2(-1, 1));
        let falling = depth_at(pixel + 1) - depth_at(pixel - 1);
        let change = vec2(falling + rising, falling - rising) + 2.0 * vec2(level.slopes.y + level.slopes.z, upright.slopes.y + upright.slopes.z);
        use_level = abs(change.x) > abs(change.y);
    } else if max(jumps.x, jumps.y) > LEAST_JUMP {
        use_level = jumps.x > jumps.y;
    }
    var row = upright;
    if use_level {
        row = level;
    }
    let jump = select(jumps.y, jumps.x, use_level);
    if jump > LEAST_JUMP {
        edge = silhouette(row, jump);
    }
    if edge.certainty < 1.0 {
        let fold = crease(row);
        if fold.certainty > edge.certainty {
            edge = fold;
        }
    }
    if edge.certainty > 0.0 && edge.boldness < 0.5 && is_speck_on_plane(pixel, vec3(here, 0.5 * (behind + ahead))) {
        edge.certainty = 0.0;
    }
    return edge;
}
