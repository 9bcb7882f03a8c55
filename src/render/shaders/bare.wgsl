// The end of a fragment shader whose mesh is being drawn again, by render/redraw.

#define_import_path bevy_shaderworks::bare

// A see-through mesh has a hole below this alpha.
const FAINTEST: f32 = 0.08;

fn bare(color: vec4<f32>) -> vec4<f32> {
    if color.a < FAINTEST {
        discard;
    }
#ifdef ONLY_HOLES
    return vec4(1.0);
#else
    return vec4(color.rgb, 1.0);
#endif
}
