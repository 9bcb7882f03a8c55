// A `StandardMaterial`'s colour before any light, with its holes.

#import bevy_pbr::{forward_io::VertexOutput, pbr_fragment::pbr_input_from_standard_material, pbr_functions}
#import bevy_shaderworks::bare::{bare, dither_level}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let material = pbr_input_from_standard_material(in, is_front).material;
#ifdef VISIBILITY_RANGE_DITHER
    pbr_functions::visibility_range_dither(in.position, dither_level(in.visibility_range_dither));
#endif
#ifdef BEVY_0_20
    let color = pbr_functions::alpha_discard(material.flags, material.alpha_cutoff, material.base_color);
#else
    let color = pbr_functions::alpha_discard(material, material.base_color);
#endif
    return bare(color);
}
