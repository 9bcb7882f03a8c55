// Depth, normals and motion for lit materials, with holes where alpha cuts the surface.

#import bevy_pbr::{mesh_view_bindings::view, prepass_io}

#ifdef MOTION_VECTOR_PREPASS
#import bevy_pbr::prepass_bindings::previous_view_uniforms
#endif
#ifdef MAY_DISCARD
#import bevy_shaderworks::surface_bindings::{base_color_map, lit}
#endif
#ifdef VISIBILITY_RANGE_DITHER
#import bevy_pbr::pbr_functions
#endif

fn cut_holes(in: prepass_io::VertexOutput) {
#ifdef MAY_DISCARD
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
#ifdef VISIBILITY_RANGE_DITHER
    pbr_functions::visibility_range_dither(in.position, in.visibility_range_dither);
#endif
}

#ifdef PREPASS_FRAGMENT
@fragment
fn fragment(in: prepass_io::VertexOutput, @builtin(front_facing) is_front: bool) -> prepass_io::FragmentOutput {
    var out: prepass_io::FragmentOutput;
#ifdef NORMAL_PREPASS
#ifdef VERTEX_NORMALS
    let normal = select(-1.0, 1.0, is_front) * in.world_normal;
#else
    let normal = cross(dpdy(in.world_position.xyz), dpdx(in.world_position.xyz));
#endif
    out.normal = vec4(normal * inverseSqrt(max(dot(normal, normal), 1.0e-30)) * 0.5 + 0.5, 1.0);
#endif
#ifdef MOTION_VECTOR_PREPASS
    let now = view.unjittered_clip_from_world * in.world_position;
    let before = previous_view_uniforms.clip_from_world * in.previous_world_position;
    out.motion_vector = (now.xy / now.w - before.xy / before.w) * vec2(0.5, -0.5);
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.frag_depth = in.unclipped_depth;
#endif
    cut_holes(in);
    return out;
}
#else
@fragment
fn fragment(in: prepass_io::VertexOutput) {
    cut_holes(in);
}
#endif
