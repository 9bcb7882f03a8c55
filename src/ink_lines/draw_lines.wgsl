// Draws a line of each mark's width along it.

#import bevy_shaderworks::{line_marks::{pen, tremor, unpack_mark, within_margin}, ramp::luminance, view::viewport}

@group(0) @binding(1) var inks: texture_2d<f32>;
@group(1) @binding(1) var marks: texture_2d<f32>;

// Half a pixel's diagonal, so that the marks of a slanting edge meet.
const HALF_LENGTH: f32 = 0.71;

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    var at = position.xy;
    if pen.wobble > 0.0 {
        at += pen.wobble * tremor(at).xy;
    }
    at = within_margin(at);

    let radius = pen.search_radius;
    let center = vec2<i32>(at);
    let first = max(center - radius, vec2<i32>(viewport().xy));
    let last = min(center + radius, vec2<i32>(viewport().xy + viewport().zw) - 1);
    var cover = 0.0;
    var nearest = vec2(0);
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            let texel = textureLoad(marks, vec2(x, y), 0);
            if texel.w == 0.0 {
                continue;
            }
            let mark = unpack_mark(texel);
            let away = at - vec2(f32(x), f32(y)) - 0.5;
            let across = dot(away, mark.normal) - mark.offset;
            let past_end = max(abs(dot(away, vec2(-mark.normal.y, mark.normal.x))) - HALF_LENGTH, 0.0);
            // A line under a pixel wide is drawn fainter instead.
            let share = saturate(0.5 * max(mark.width, 1.0) + 0.5 - length(vec2(across, past_end))) * min(mark.width, 1.0);
            nearest = select(nearest, vec2(x, y), share > cover);
            cover = max(cover, share);
        }
    }
    if cover <= 0.0 {
        discard;
    }
    let ink = textureLoad(inks, nearest, 0);
    // Blending is in linear light, where a dark line's soft edge would look thin and ropey.
    let evened = mix(cover * (2.0 - cover), cover, sqrt(saturate(luminance(ink.rgb))));
    return vec4(ink.rgb, ink.a * evened);
}
