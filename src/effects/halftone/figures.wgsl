// How a toned look flatters a character, which it knows by its skinning.

#define_import_path bevy_shaderworks::figures

#import bevy_shaderworks::{lights::Point, surface::SurfaceSample, view::safe_normalize}

// Multiplies bare skin in shade by day. It is warm, and light enough for one ink to leave pale skin as paper.
const SKIN_SHADE: vec3<f32> = vec3(0.88, 0.66, 0.7);
// How much further round it is lit, as N·L.
const SHIFT: f32 = 0.2;
// What is this near casts no shadow on it, in metres: a nose, or a fringe.
const CLEARANCE: f32 = 0.12;

// From 0 to 1: whether this may be a face, which takes no layers of dots. Skin, dark or pale, is between red and
// orange, and neither grey nor pure. Leather that passes for it loses nothing but those dots.
fn skin_share(surface: SurfaceSample) -> f32 {
#ifdef SMOOTH_FORM
    return 1.0;
#else ifdef SKINNED
    let color = surface.color.rgb / max(surface.tint, vec3(1.0e-3));
    let shares = color.gb / max(color.r, 1.0e-3);
    let is_warm = (1.0 - smoothstep(0.82, 0.92, shares.y)) * (1.0 - smoothstep(0.85, 0.95, shares.x)) * smoothstep(-0.2, -0.1, shares.x - shares.y);
    return is_warm * smoothstep(0.1, 0.2, shares.x) * smoothstep(0.02, 0.06, shares.y);
#else
    return 0.0;
#endif
}

fn flatter(point: ptr<function, Point>, skin: f32) {
#ifdef SKINNED
#ifndef SMOOTH_FORM
    // Light from above would put a beard on a chin, and a shadow beside each bump.
    let upright = (*point).normal * vec3(1.0, 0.4, 1.0) + 0.5 * (*point).toward_eye + vec3(0.0, 0.15, 0.0);
    (*point).normal = safe_normalize(mix((*point).normal, upright, 0.3 + 0.5 * skin));
    // A shift that an artist has made all shade stays so.
    (*point).shift += SHIFT * saturate(1.0 + (*point).shift);
    (*point).clearance = CLEARANCE;
#endif
#endif
}
