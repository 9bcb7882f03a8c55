// The end of every fragment shader: fog, tonemapping and blending, as each target expects.
//
// In: linear RGB, straight alpha.

#define_import_path bevy_shaderworks::finish

#import bevy_shaderworks::{
    color::{decode_srgb, encode_srgb},
    cover::{Cover, covered},
    view::color_grading,
}

#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping::{tone_mapping, screen_space_dither}
#endif
#ifdef OVERLAID
#import bevy_shaderworks::{
    overlay::{Laid, SMOOTHED, Spot, lay, read_overlay, record_of},
    view::{clip_from_pixel, world_from_ndc},
}
#endif
#ifdef BARE_COLOR
#import bevy_shaderworks::bare::bare
#endif
#ifdef EXACT_ON_REQUEST
#import bevy_shaderworks::table::view_wants_exact_colors
#endif
#ifdef OKLAB_OUTPUT
#import bevy_render::color_operations::{linear_rgb_to_oklab, oklab_to_linear_rgb}
#endif
#ifdef OIT_ENABLED
#import bevy_core_pipeline::oit::oit_draw
#endif
#ifdef DISTANCE_FOG
#import bevy_pbr::{mesh_view_bindings, pbr_functions::apply_fog}
#endif

// Well inside half-float range: bloom turns infinity into NaN.
const BRIGHTEST: f32 = 1.0e4;

// Fog turns a colour into `colour × clear + haze`.
struct Fog {
    clear: vec3<f32>,
    haze: vec3<f32>,
}

fn fog_at(frag_coord: vec4<f32>, world_position: vec3<f32>) -> Fog {
    var out = Fog(vec3(1.0), vec3(0.0));
#ifdef DISTANCE_FOG
#ifndef NO_FOG
    let eye = mesh_view_bindings::view.world_position;
    out.haze = apply_fog(mesh_view_bindings::fog, vec4(0.0), world_position, eye, frag_coord.xy).rgb;
    // Black fog only dims, and needs no light scattered.
    var black = mesh_view_bindings::fog;
    black.base_color = vec4(0.0, 0.0, 0.0, black.base_color.a);
    black.directional_light_color = vec4(0.0);
    out.clear = apply_fog(black, vec4(1.0), world_position, eye, frag_coord.xy).rgb;
#endif
#endif
    return out;
}

// A 2D camera may blend in another space than linear light.
fn to_compositing_space(color: vec3<f32>) -> vec3<f32> {
#ifdef SRGB_OUTPUT
    return encode_srgb(color);
#else ifdef OKLAB_OUTPUT
    return linear_rgb_to_oklab(color);
#else
    return color;
#endif
}

fn from_compositing_space(color: vec3<f32>) -> vec3<f32> {
#ifdef SRGB_OUTPUT
    return decode_srgb(color);
#else ifdef OKLAB_OUTPUT
    return oklab_to_linear_rgb(color);
#else
    return color;
#endif
}

fn tonemapped(color: vec3<f32>, frag_coord: vec4<f32>) -> vec3<f32> {
    var rgb = color;
#ifdef TONEMAP_IN_SHADER
#ifdef EXACT_ON_REQUEST
    if view_wants_exact_colors() {
        return color;
    }
#endif
    rgb = tone_mapping(vec4(rgb, 1.0), color_grading()).rgb;
#ifdef DEBAND_DITHER
    // A square root is near enough to sRGB to size the noise.
    rgb = max(rgb + 2.0 * sqrt(max(rgb, vec3(0.0))) * screen_space_dither(frag_coord.xy), vec3(0.0));
#endif
#endif
    return rgb;
}

#ifdef OIT_ENABLED
// Hands the colour to order-independent transparency, which has room for only so many.
fn store_layer(frag_coord: vec4<f32>, color: vec4<f32>) {
    if any(color > vec4(0.0)) {
        oit_draw(frag_coord, color);
    }
    if color.a >= 0.0 {
        discard;
    }
}
#endif

fn under_cover(color: vec3<f32>, given: Cover, air: Fog) -> vec3<f32> {
    var cover = given;
    cover.color.a *= air.clear.g;
#ifdef TONEMAP_IN_SHADER
    cover.is_tonemapped_later = false;
#else ifdef EXACT_ON_REQUEST
    cover.is_tonemapped_later = cover.is_tonemapped_later && !view_wants_exact_colors();
#endif
    return covered(color, cover);
}

// `added` is 1 for light that adds to what is behind and 0 for paint that covers it. `cover` is not tonemapped.
fn finish_with(color: vec4<f32>, cover: Cover, added: f32, air: Fog, frag_coord: vec4<f32>) -> vec4<f32> {
#ifdef COUNTS_LIGHT
    return bare(color);
#else ifdef WHOLE
    return bare(color);
#else ifdef BARE_COLOR
    return bare(vec4(color.rgb, color.a * (1.0 - added)));
#else
    // What is behind has its haze already, so added light only dims.
    let haze = select(air.haze, vec3(0.0), added > 0.0);
    var rgb = tonemapped(clamp(color.rgb, vec3(0.0), vec3(BRIGHTEST)) * air.clear + haze, frag_coord);
    rgb = under_cover(rgb, cover, air);
#ifdef TALLYING
#ifdef TALLYING_DEPTH
    if color.a < 1.0 / 255.0 {
        discard;
    }
#endif
    return vec4(rgb * color.a, color.a);
#else
    rgb = to_compositing_space(rgb);

#ifdef TARGET_MESH_3D
#ifdef PREMULTIPLY_ALPHA
#ifdef ALREADY_PREMULTIPLIED
    let share = 1.0;
#else
    let share = color.a;
#endif
#else
    let share = 1.0;
#endif
#else
    let share = color.a;
#endif
    let blended = vec4(rgb * share, color.a * (1.0 - added));

#ifdef BEVY_0_20
#ifdef MATERIAL_OIT_ENABLED
#ifdef PREMULTIPLY_ALPHA
    store_layer(frag_coord, blended);
#else
    store_layer(frag_coord, vec4(rgb * color.a, blended.a));
#endif
#endif
#else ifdef OIT_ENABLED
    store_layer(frag_coord, vec4(rgb / max(1.0 - added, 1.0e-3), blended.a));
#endif
    return blended;
#endif
#endif
}

#ifdef OVERLAID
// The colour with the tint and the holes of an overlay.
fn under_overlay(color: vec4<f32>, laid: Laid) -> vec4<f32> {
    if laid.opacity <= 0.0 {
        discard;
    }
    return vec4(color.rgb * laid.tint, color.a * laid.opacity);
}
#endif

// Discards a shape's fragment, and gives what to multiply its alpha by. An overlay takes derivatives later, which
// a discard would leave undefined.
fn leave_out(is_unwanted: bool) -> f32 {
#ifndef OVERLAID
    if is_unwanted {
        discard;
    }
#endif
    return f32(!is_unwanted);
}

// For a shape.
fn finish_blended(color: vec4<f32>, added: f32, frag_coord: vec4<f32>, world_position: vec3<f32>) -> vec4<f32> {
    let air = fog_at(frag_coord, world_position);
#ifdef OVERLAID
    // Some shapes know their place in the world only in fog.
    let place = world_from_ndc(clip_from_pixel(frag_coord.xy, frag_coord.z).xyz);
    let spot = Spot(place, vec3(frag_coord.xy, 1.0), vec4(0.0), vec3(0.0));
    let laid = lay(read_overlay(record_of(0u), spot), SMOOTHED);
    return finish_with(under_overlay(color, laid), laid.cover, added, air, frag_coord);
#else
    return finish_with(color, Cover(vec4(0.0), false), added, air, frag_coord);
#endif
}

// The `added` that the material's blending has.
#ifdef ADDITIVE
const ADDED: f32 = 1.0;
#else
const ADDED: f32 = 0.0;
#endif
