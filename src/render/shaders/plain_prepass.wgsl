// Depth, normals and motion for a material that has no holes of its own. Bevy's would ignore a `VisibilityRange`
// and a `Fade`.

#import bevy_pbr::prepass_io
#import bevy_shaderworks::prepass_output

#ifdef SURFACE_POSE
#import bevy_pbr::mesh_bindings::mesh
#import bevy_shaderworks::table::{tagged_address, texel}
#endif

fn cut_holes(in: prepass_io::VertexOutput, pose: prepass_output::Pose) {
#ifdef SURFACE_POSE
    // The mesh's texel is that of a flat effect.
    prepass_output::cut_fade(in, u32(texel(tagged_address(mesh[in.instance_index].tag)).z), pose);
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
