// A `VisibilityRange` for see-through shapes, which fade where a solid mesh dithers.

#define_import_path bevy_shaderworks::range_fade

#import bevy_pbr::mesh_functions

// Multiplies alpha. For the vertex stage.
fn range_opacity(instance: u32) -> f32 {
#ifdef VISIBILITY_RANGE_DITHER
    let origin = mesh_functions::get_world_from_local(instance)[3];
    return 1.0 - f32(abs(mesh_functions::get_visibility_range_dither_level(instance, origin))) / 16.0;
#else
    return 1.0;
#endif
}
