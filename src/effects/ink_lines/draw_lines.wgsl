// Draws a line of each mark's width along it.

#import bevy_shaderworks::{
    color::luminance,
    line_marks::{CELL, TILE, lines, reach_of, tremor, unpack_mark, unpack_tile, within_margin},
    view::{NOWHERE, clip_from_pixel, within_viewport},
}

@group(1) @binding(2) var blending: sampler;
@group(1) @binding(3) var marks: texture_2d<f32>;
@group(1) @binding(4) var inks: texture_2d<f32>;
@group(1) @binding(5) var tiles: texture_2d<f32>;

// Half a pixel's diagonal, so that the marks of a slanting edge meet.
const HALF_LENGTH: f32 = 0.71;
// In logical pixels. A bevel under a pixel wide is found only here and there, so lines this fine
// are averaged along their length: they turn faint where they would otherwise crawl as dashes.
const FINE: f32 = 1.3;
const BLUR: f32 = 2.2;

// A quad for each cell of the picture, unless no line reaches it.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    let columns = (textureDimensions(marks).x + u32(CELL) - 1u) / u32(CELL);
    let corner = vec2<f32>(vec2(index / 6u % columns, index / 6u / columns)) * f32(CELL);
    let first = vec2<i32>(within_margin(corner - lines.wobble)) / TILE;
    let last = vec2<i32>(within_margin(corner + f32(CELL) - 0.5 + lines.wobble)) / TILE;
    var widest = 0.0;
    for (var y = first.y; y <= last.y && widest == 0.0; y++) {
        for (var x = first.x; x <= last.x; x++) {
            widest = max(widest, unpack_tile(textureLoad(tiles, vec2(x, y), 0)).widest);
        }
    }
    // The bits are the x and the y of its six vertices.
    let place = (vec2(0x32u, 0x2cu) >> vec2(index % 6u)) & vec2(1u);
    return select(NOWHERE, clip_from_pixel(corner + f32(CELL) * vec2<f32>(place), 0.0), widest > 0.0);
}

// A line under a pixel wide is drawn fainter instead.
fn line_cover(width: f32, distance: f32) -> f32 {
    return saturate(0.5 * max(width, 1.0) + 0.5 - distance) * min(width, 1.0);
}

fn stroke(at: vec2<f32>, widest: f32) -> vec4<f32> {
    let center = vec2<i32>(at);
    let crowding = textureSampleLevel(tiles, blending, at / (vec2<f32>(textureDimensions(tiles)) * f32(TILE)), 0.0).x;
    let first = within_viewport(center - reach_of(widest));
    let last = within_viewport(center + reach_of(widest));
    var sliver = 0.0;
    var bold = 0.0;
    var bold_marks = 0.0;
    var fine = 0.0;
    var strongest = 0.0;
    var nearest = vec2(0);
    var nearest_share = 0.0;
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            let texel = textureLoad(marks, vec2(x, y), 0);
            if texel.w == 0.0 {
                continue;
            }
            var mark = unpack_mark(texel);
            // Slivers sparkle as they move, so less of a crowd takes them.
            mark.width *= 1.0 - select(crowding, saturate(3.0 * crowding), mark.is_sliver) * mark.shyness;
            let own = mark.width * f32(mark.is_sliver && all(center == vec2(x, y)));
            mark.width *= f32(!mark.is_sliver);
            let away = at - vec2(f32(x), f32(y)) - 0.5;
            let across = abs(dot(away, mark.normal) - mark.offset);
            let along = abs(dot(away, vec2(-mark.normal.y, mark.normal.x)));
            let is_bold = saturate(2.0 * (mark.width / lines.pixel_ratio - FINE));
            let as_stroke = is_bold * line_cover(mark.width, length(vec2(across, max(along - HALF_LENGTH, 0.0))));
            // Marks are further apart along a slanting edge.
            let weight = saturate(1.0 - along / BLUR) / (BLUR * max(abs(mark.normal.x), abs(mark.normal.y)));
            let beside = line_cover(mark.width, across) * f32(weight > 0.0);
            bold = max(bold, as_stroke);
            bold_marks += is_bold;
            sliver += own;
            fine += (1.0 - is_bold) * weight * beside;
            strongest = max(strongest, beside);
            let share = max(as_stroke + own, weight * beside);
            nearest = select(nearest, vec2(x, y), share > nearest_share);
            nearest_share = max(nearest_share, share);
        }
    }
    // In a crowd, a bold mark or two alone are a blot and no line.
    bold *= mix(1.0, smoothstep(1.5, 4.5, bold_marks), saturate(2.0 * crowding));
    let cover = max(sliver, min(bold + fine, max(bold, strongest)));
    let ink = textureLoad(inks, nearest, 0);
    // Blending is in linear light, where a dark line's soft edge would look thin and ropey.
    let evened = mix(cover * (2.0 - cover), cover, sqrt(saturate(luminance(ink.rgb))));
    return vec4(ink.rgb, ink.a * evened);
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    var at = position.xy;
    if lines.wobble > 0.0 {
        at += lines.wobble * tremor(at).xy;
    }
    at = within_margin(at);

    let pixel = vec2<u32>(at);
    let tile = unpack_tile(textureLoad(tiles, pixel / u32(TILE), 0));
    let place = vec2<i32>(pixel % u32(TILE));
    var color = vec4(0.0);
    if tile.widest > 0.0 && all(place >= tile.first) && all(place <= tile.last) {
        color = stroke(at, tile.widest);
    }
    if color.a <= 0.0 {
        discard;
    }
    return color;
}
