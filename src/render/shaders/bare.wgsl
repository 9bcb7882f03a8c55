// For a fragment shader whose mesh is being drawn again, by render/redraw.

#define_import_path bevy_shaderworks::bare

// A see-through mesh has a hole below this alpha.
#ifdef COUNTS_LIGHT
const FAINTEST: f32 = 0.01;
#else
const FAINTEST: f32 = 0.08;
#endif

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

// The level of a `VisibilityRange`'s dither. An outline would fill its holes, so under WHOLE a mesh is all
// there or all gone.
fn dither_level(level: i32) -> i32 {
#ifdef WHOLE
    return select(0, 16, abs(level) > 8);
#else
    return level;
#endif
}
