// A `StandardMaterial`'s colour before any light, with its holes.

#import bevy_pbr::{forward_io::VertexOutput, pbr_fragment::pbr_input_from_standard_material, pbr_functions}
#import bevy_shaderworks::bare::{bare, dither_level}

#ifdef SPLICED
#import bevy_shaderworks::spliced_fragment
#endif

fn bare_color(in: VertexOutput, is_front: bool) -> vec4<f32> {
    let material = pbr_input_from_standard_material(in, is_front).material;
#ifdef VISIBILITY_RANGE_DITHER
    pbr_functions::visibility_range_dither(in.position, dither_level(in.visibility_range_dither));
#endif
#ifdef BEVY_0_20
    let color = pbr_functions::alpha_discard(material.flags, material.alpha_cutoff, material.base_color);
#else
    let color = pbr_functions::alpha_discard(material, material.base_color);
#endif
    return color;
}

#ifdef SPLICED
@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool, more: spliced_fragment::Inputs) -> @location(0) vec4<f32> {
    spliced_fragment::begin(more);
    let color = spliced_fragment::tinted(bare_color(in, is_front));
    spliced_fragment::cut_hole();
    return bare(color);
}
#else
@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    return bare(bare_color(in, is_front));
}
#endif
