// The holes of a `Fade`. They depend only on the pixel and on where the fading entity is in the
// view, so they go through all of its parts, and every pass cuts the same ones.

#define_import_path bevy_shaderworks::fade

#import bevy_shaderworks::{
    dots::{ROUND, threshold},
    holes::hole_alpha,
    separation::paper_grain,
    table::{scale_factor, texel},
    view::{clip_position, pixel_from_clip, pixels_per_unit},
}

// These mirror `FadeForm`.
const DOTS: f32 = 0.0;
const BURN: f32 = 1.0;

struct Fading {
    amount: f32,
    form: f32,
    // The entity's place in the view, and the size of a dot or a patch, in pixels.
    origin: vec2<f32>,
    size: f32,
    edge_width: f32,
    edge_color: vec4<f32>,
}

// `overlay` is the address of the mesh's texels, as mod.rs wrote them.
fn read_fade(overlay: u32) -> Fading {
    let address = u32(texel(overlay).w);
    let shape = texel(address);
    var clip = clip_position(texel(address + 1u).xyz);
    clip.w = max(abs(clip.w), 0.5);
    let size = shape.z * select(scale_factor(), pixels_per_unit(clip.w), shape.y == BURN);
    return Fading(shape.x, shape.y, pixel_from_clip(clip), max(size, 1.0e-3), shape.w, texel(address + 2u));
}

// The amount at which a pixel goes, above 0 and at most 1. They are spread about evenly.
fn lifespan(fading: Fading, pixel: vec2<f32>) -> f32 {
    let at = (pixel - fading.origin) / fading.size;
    var span: f32;
    if fading.form == DOTS {
        let cell = vec2(at.x + at.y, at.x - at.y) * sqrt(0.5);
        span = 1.0 - threshold(cell - round(cell), ROUND);
    } else if fading.form == BURN {
        let turned = vec2(0.8 * at.x + 0.6 * at.y, 0.8 * at.y - 0.6 * at.x);
        let noise = 0.56 * paper_grain(1.4 * turned).x + 0.29 * paper_grain(3.3 * at).y + 0.15 * paper_grain(8.0 * turned.yx).z;
        span = 0.5 + 0.5 * tanh(5.6 * (noise - 0.5));
    } else {
        // Bayer's 4 × 4 matrix.
        let place = vec2<u32>(pixel + 4.0);
        let crossed = place.x ^ place.y;
        span = (f32(((crossed & 1u) << 3u) | ((place.y & 1u) << 2u) | (crossed & 2u) | ((place.y & 2u) >> 1u)) + 0.5) / 16.0;
    }
    return clamp(span, 1.0e-3, 1.0);
}

fn is_hole(fading: Fading, pixel: vec2<f32>) -> bool {
#ifdef WHOLE
    // An outline would fill the holes.
    return fading.amount > 0.5;
#else
    return lifespan(fading, pixel) <= fading.amount;
#endif
}

// The colour of a burning edge, and in `a` how much of it there is.
fn ember(fading: Fading, pixel: vec2<f32>) -> vec4<f32> {
    let width = fading.edge_width * saturate(8.0 * fading.amount);
    let heat = f32(fading.form == BURN) * saturate(1.0 - (lifespan(fading, pixel) - fading.amount) / max(width, 1.0e-6));
    // Charred, then glowing, then nearly white.
    let peak = max(max(fading.edge_color.r, fading.edge_color.g), fading.edge_color.b);
    let color = fading.edge_color.rgb * heat * heat + 0.2 * peak * smoothstep(0.7, 1.0, heat);
    return vec4(color, fading.edge_color.a * smoothstep(0.0, 0.3, heat));
}

// Tells ink lines not to outline the holes. They know a dither by themselves.
fn alpha_beside_holes(fading: Fading, pixel: vec2<f32>) -> f32 {
    let in_row = is_hole(fading, pixel - vec2(1.0, 0.0)) || is_hole(fading, pixel + vec2(1.0, 0.0));
    let in_column = is_hole(fading, pixel - vec2(0.0, 1.0)) || is_hole(fading, pixel + vec2(0.0, 1.0));
    return hole_alpha((in_row || in_column) && fading.form <= BURN);
}
