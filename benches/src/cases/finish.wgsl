// Under a camera without HDR, a material must tonemap and dither, or it is not the same picture.

#define_import_path benches::finish

#import bevy_pbr::mesh_view_bindings::view
#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping::{screen_space_dither, tone_mapping}
#endif

fn finished(color: vec4<f32>, pixel: vec2<f32>) -> vec4<f32> {
    var rgb = color.rgb;
#ifdef TONEMAP_IN_SHADER
    rgb = tone_mapping(color, view.color_grading).rgb;
#ifdef DEBAND_DITHER
    rgb += 2.0 * sqrt(max(rgb, vec3(0.0))) * screen_space_dither(pixel);
#endif
#endif
    return vec4(rgb, color.a);
}
