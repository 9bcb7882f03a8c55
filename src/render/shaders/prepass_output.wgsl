// What every solid effect writes in a prepass.

#define_import_path bevy_shaderworks::prepass_output

#import bevy_pbr::{mesh_view_bindings::view, prepass_io}

#ifdef MOTION_VECTOR_PREPASS
#import bevy_pbr::prepass_bindings::previous_view_uniforms
#endif
#ifdef VISIBILITY_RANGE_DITHER
#import bevy_pbr::pbr_functions
#endif

#ifdef SURFACE_POSE
#import bevy_shaderworks::overlay::{SOLID, Spot, lay, read_overlay}
#endif

// A fragment's inputs beside Bevy's.
struct Pose {
    @builtin(front_facing) is_front: bool,
#ifdef SURFACE_POSE
#ifdef FADES
    @location(14) rest: vec4<f32>,
#ifdef OWN_RECORD
    @location(13) @interpolate(flat) record: vec3<u32>,
#endif
#endif
#endif
}

#ifdef SURFACE_POSE
#ifdef FADES
fn cut_fade(in: prepass_io::VertexOutput, tagged: u32, pose: Pose) {
    var spot = Spot(in.world_position.xyz, vec3(in.position.xy, 1.0), vec4(pose.rest.xyz * pose.rest.w, 1.0), vec3(0.0));
#ifdef VERTEX_UVS_A
    spot.uv = vec3(in.uv, 1.0);
#endif
#ifdef OWN_RECORD
    let record = pose.record.z;
#else
    let record = tagged;
#endif
    if lay(read_overlay(record, spot), SOLID).opacity <= 0.0 {
        discard;
    }
}
#endif
#endif

// Leaves the same holes as the main pass does while a `VisibilityRange` fades.
fn cut_crossfade(in: prepass_io::VertexOutput) {
#ifdef VISIBILITY_RANGE_DITHER
    pbr_functions::visibility_range_dither(in.position, in.visibility_range_dither);
#endif
}

#ifdef PREPASS_FRAGMENT
fn normal_and_motion(in: prepass_io::VertexOutput, is_front: bool) -> prepass_io::FragmentOutput {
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
#ifdef BEVY_0_20
    let before = previous_view_uniforms.unjittered_clip_from_world * in.previous_world_position;
#else
    let before = previous_view_uniforms.clip_from_world * in.previous_world_position;
#endif
    out.motion_vector = (now.xy / now.w - before.xy / before.w) * vec2(0.5, -0.5);
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.frag_depth = in.unclipped_depth;
#endif
    return out;
}
#endif
