// Marks the pixels that hold an edge, each with its pen's width and ink.

#import bevy_shaderworks::{
    color::luminance,
    depth_edges::{Edge, depth_edge},
    finish::tonemapped,
    flat_edges::contact,
    holes::is_hole_alpha,
    line_marks::{lines, pack_mark, tremor, within_margin},
    survey::{depth_at, has_identities, sample_identity},
    thickness::{foremost, is_in_dither, is_on_fringe, sliver_cover, stands_out},
    view::{depth_per_pixel, is_orthographic, view_position},
}
#ifdef BORDERS
#import bevy_shaderworks::flat_edges::border
#endif

@group(0) @binding(1) var picture: texture_2d<f32>;

// The share of its width that the farthest line keeps.
const THINNEST: f32 = 0.33;
// The most that the outside of a mass keeps of its line, in logical pixels.
const ACCENT: f32 = 0.85;

fn picture_at(pixel: vec2<f32>) -> vec4<f32> {
    return textureLoad(picture, vec2<i32>(within_margin(pixel)), 0);
}

// Whether a fading mesh has a hole at this pixel or beside it.
fn is_beside_hole(pixel: vec2<f32>) -> bool {
    var way = vec2(1.0, 0.0);
    var found = is_hole_alpha(picture_at(pixel).a);
    for (var turn = 0; turn < 4; turn++) {
        found = found || is_hole_alpha(picture_at(pixel + way).a);
        way = vec2(-way.y, way.x);
    }
    return found;
}

fn find_edge(pixel: vec2<i32>) -> Edge {
    let here = depth_at(pixel);
    let behind = vec2(depth_at(pixel - vec2(1, 0)), depth_at(pixel - vec2(0, 1)));
    let ahead = vec2(depth_at(pixel + vec2(1, 0)), depth_at(pixel + vec2(0, 1)));
    let turns = abs((ahead - here) - (here - behind));
    let is_bent = max(turns.x, turns.y) > 0.25 * lines.least_crease_angle * depth_per_pixel(here);
    let front = foremost(pixel, here);
    let most = max(max(behind, ahead), vec2(here));

    var edge: Edge;
    if is_bent || stands_out(front.depth, max(most.x, most.y)) {
        if is_beside_hole(vec2<f32>(pixel) + 0.5) {
            return edge;
        }
        if is_in_dither(pixel) {
            edge.mark.bustle = 1.0;
            return edge;
        }
        if is_bent {
            edge = depth_edge(pixel, behind, here, ahead);
        }
        var cover = 0.0;
        if edge.mark.width * edge.certainty * edge.boldness <= 0.0 {
            cover = sliver_cover(pixel, front.depth);
        }
        if cover > 0.0 {
            edge = Edge(edge.mark, 1.0, 1.0, front.depth, sample_identity(pixel, front.sample).pen, pixel, false, 0.4 * f32(is_on_fringe(pixel, front.depth)));
            edge.mark.width = cover * lines.inks_slivers;
            edge.mark.bustle = cover;
            edge.mark.shyness = 1.0;
            edge.mark.is_sliver = true;
            return edge;
        }
    }
    if has_identities() && edge.certainty * edge.boldness <= 0.0 && edge.mark.bustle < 0.5 {
        let touch = contact(pixel, here);
        if touch.certainty > 0.0 && !is_beside_hole(vec2<f32>(pixel) + 0.5) {
            return touch;
        }
    }
#ifdef BORDERS
    if edge.certainty < 1.0 {
        let meeting = border(pixel, here);
        if meeting.certainty > edge.certainty && !is_beside_hole(vec2<f32>(pixel) + 0.5) {
            return meeting;
        }
    }
#endif
    return edge;
}

fn clear_share(distance: f32) -> f32 {
    let linear = 1.0 - saturate((distance - lines.fog.start) * lines.fog.per_unit);
    return mix(1.0, linear * exp(-distance * (lines.fog.density + distance * lines.fog.squared_density)), lines.fog_opacity);
}

// Taps go all round, so that dots and hatching are evened out.
fn color_around(pixel: vec2<f32>, radius: f32) -> vec3<f32> {
    var sum = vec3(0.0);
    var arm = vec2(radius * lines.pixel_ratio, 0.0);
    for (var tap = 0; tap < 8; tap++) {
        sum += picture_at(pixel + arm).rgb;
        arm = vec2(arm.x - arm.y, arm.x + arm.y) * sqrt(0.5);
    }
    return sum / 8.0;
}

// Darker than the surface, and richer.
fn shade_of(surface: vec3<f32>) -> vec3<f32> {
    let peak = max(max(surface.r, surface.g), max(surface.b, 1.0e-4));
    return 0.2 * min(peak, 1.0) * pow(max(surface / peak, vec3(1.0e-6)), vec3(1.6));
}

struct Found {
    @location(0) mark: vec4<f32>,
    @location(1) ink: vec4<f32>,
}

fn inked(edge: Edge, position: vec4<f32>) -> Found {
    let pixel = position.xy;
    var mark = edge.mark;
    var ink = vec4(0.0);
    if edge.certainty * mark.width > 0.0 {
        let pen = lines.pens[edge.pen];
        let distance = length(view_position(pixel, edge.depth));
        var width = mix(select(pen.crease_width, pen.border_width, edge.is_border), pen.silhouette_width, edge.boldness);
        if pen.full_width_distance > 0.0 && !is_orthographic() {
            width *= clamp(pow(pen.full_width_distance / distance, 0.75), THINNEST, 1.0);
        }
        width = select(min(width, mark.width), min(width, 1.0) * mark.width, mark.is_sliver) * edge.certainty;
        if lines.wobble > 0.0 {
            width *= 1.0 - min(0.3 * lines.wobble / lines.pixel_ratio, 0.3) * (1.0 + tremor(pixel).z);
        }

        // Ink is never grey, so fog thins a line before it fades it.
        let clear = clear_share(distance);
        width *= mix(0.3, 1.0, clear);

        ink = mix(pen.crease_color, pen.silhouette_color, saturate(4.0 * edge.boldness));
        if lines.color_on_black.a > 0.0 {
            let is_lost = 1.0 - smoothstep(0.025, 0.06, luminance(color_around(pixel, 3.0)) - luminance(ink.rgb));
            // A pen with a colour of its own keeps it.
            let reversed = lines.color_on_black.a * is_lost * f32(all(pen.silhouette_color == lines.pens[0].silhouette_color));
            ink = vec4(mix(ink.rgb, lines.color_on_black.rgb, reversed), ink.a);
            // Light on dark looks wider than it is.
            width *= 1.0 - 0.6 * reversed;
        }
        var color = tonemapped(ink.rgb, position);
        if pen.tint > 0.0 {
            color = mix(color, shade_of(color_around(vec2<f32>(edge.inside) + 0.5, 1.0)), pen.tint);
        }
        ink = vec4(color, ink.a * saturate(2.0 * clear) * (1.0 - sample_identity(vec2<i32>(pixel), 0).veiled));
        mark.width = width;
        mark.shyness *= 1.0 - edge.openness * min(ACCENT * lines.pixel_ratio / max(width, 1.0e-3), 0.8);
    } else {
        mark.width = 0.0;
    }
    return Found(pack_mark(mark), ink);
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> Found {
    let pixel = position.xy;
    let edge = find_edge(vec2<i32>(pixel));
    var found: Found;
    if edge.certainty + edge.mark.bustle > 0.0 && all(within_margin(pixel) == pixel) {
        found = inked(edge, position);
    }
    if all(found.mark == vec4(0.0)) {
        discard;
    }
    return found;
}
