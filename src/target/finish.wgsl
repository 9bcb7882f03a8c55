// The end of every fragment shader: fog, tonemapping and blending, as each target expects.
//
// In: linear RGB, straight alpha.

#define_import_path bevy_shaderworks::finish

#import bevy_shaderworks::{
    ramp::{decode_srgb, encode_srgb},
    view::color_grading,
}

#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping::{tone_mapping, screen_space_dither}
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

fn fogged(color: vec3<f32>, frag_coord: vec4<f32>, world_position: vec3<f32>) -> vec3<f32> {
#ifdef DISTANCE_FOG
#ifndef NO_FOG
    let eye = mesh_view_bindings::view.world_position;
    return apply_fog(mesh_view_bindings::fog, vec4(color, 1.0), world_position, eye, frag_coord.xy).rgb;
#else
    return color;
#endif
#else
    return color;
#endif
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

// `added` is 1 for light that adds to what is behind and 0 for paint that covers it.
fn finish_blended(color: vec4<f32>, added: f32, frag_coord: vec4<f32>, world_position: vec3<f32>) -> vec4<f32> {
    var rgb = fogged(clamp(color.rgb, vec3(0.0), vec3(BRIGHTEST)), frag_coord, world_position);
#ifdef DISTANCE_FOG
    // What is behind has its fog already, so added light only dims.
    if added > 0.0 {
        rgb = max(rgb - fogged(vec3(0.0), frag_coord, world_position), vec3(0.0));
    }
#endif

#ifdef TONEMAP_IN_SHADER
    // With no method, an HDR camera skips colour grading too.
#ifndef TONEMAP_METHOD_NONE
    rgb = tone_mapping(vec4(rgb, 1.0), color_grading()).rgb;
#endif
#ifdef DEBAND_DITHER
    // A square root is near enough to sRGB to size the noise.
    rgb = max(rgb + 2.0 * sqrt(max(rgb, vec3(0.0))) * screen_space_dither(frag_coord.xy), vec3(0.0));
#endif
#endif
    rgb = to_compositing_space(rgb);

#ifdef OIT_ENABLED
    oit_draw(frag_coord, vec4(rgb, color.a));
    if color.a >= 0.0 {
        discard;
    }
#endif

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
    return vec4(rgb * share, color.a * (1.0 - added));
}

fn finish(color: vec4<f32>, frag_coord: vec4<f32>, world_position: vec3<f32>) -> vec4<f32> {
#ifdef ADDITIVE
    return finish_blended(color, 1.0, frag_coord, world_position);
#else
    return finish_blended(color, 0.0, frag_coord, world_position);
#endif
}
