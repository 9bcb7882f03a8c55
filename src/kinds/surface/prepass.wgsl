// Depth, normals and motion for lit materials, with holes where alpha cuts the surface.

#import bevy_pbr::prepass_io
#import bevy_shaderworks::prepass_output

#ifdef MAY_DISCARD
#import bevy_shaderworks::surface_bindings::{base_color_map, choose_material, lit}
#endif

#ifdef FADES
#import bevy_pbr::mesh_bindings::mesh
#import bevy_shaderworks::table::{tagged_address, texel}
#endif

fn cut_holes(in: prepass_io::VertexOutput, pose: prepass_output::Pose) {
#ifdef MAY_DISCARD
    choose_material(in.instance_index);
    var uvs = vec4(0.0);
#ifdef VERTEX_UVS_A
    uvs = vec4(in.uv, uvs.zw);
#endif
#ifdef VERTEX_UVS_B
    uvs = vec4(uvs.xy, in.uv_b);
#endif
    var alpha = lit.surface.base_color.a * base_color_map(uvs).a;
#ifdef VERTEX_COLORS
    alpha *= in.color.a;
#endif
#ifdef SHADOW_BY_ALPHA
    // An ordered dither, which the shadow filter smooths into a lighter shadow.
    let cell = vec2<u32>(in.position.xy) & vec2(1u);
    let cutoff = (f32(2u * (cell.x ^ cell.y) + cell.y) + 0.5) / 4.0;
#else
    let cutoff = lit.surface.alpha_cutoff;
#endif
    if alpha < cutoff {
        discard;
    }
#endif
#ifdef FADES
    var record = tagged_address(mesh[in.instance_index].tag);
#ifdef PAINTED
    record = u32(texel(record).z);
#endif
    prepass_output::cut_fade(in, record, pose);
#endif
    prepass_output::cut_crossfade(in);
}

#ifdef PREPASS_FRAGMENT
@fragment
fn fragment(in: prepass_io::VertexOutput, pose: prepass_output::Pose) -> prepass_io::FragmentOutput {
    let out = prepass_output::normal_and_motion(in, pose.is_front);
    cut_holes(in, pose);
    return out;
}
#else
@fragment
fn fragment(in: prepass_io::VertexOutput, pose: prepass_output::Pose) {
    cut_holes(in, pose);
}
#endif
