// Depth, normals and motion for solid flat effects. Bevy's own would ignore a `VisibilityRange`.

#import bevy_pbr::prepass_io
#import bevy_shaderworks::prepass_output

#ifdef PREPASS_FRAGMENT
@fragment
fn fragment(in: prepass_io::VertexOutput, @builtin(front_facing) is_front: bool) -> prepass_io::FragmentOutput {
    let out = prepass_output::normal_and_motion(in, is_front);
    prepass_output::cut_crossfade(in);
    return out;
}
#else
@fragment
fn fragment(in: prepass_io::VertexOutput) {
    prepass_output::cut_crossfade(in);
}
#endif
