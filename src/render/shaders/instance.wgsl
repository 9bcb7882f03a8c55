// What a shape's vertex stage knows of its entity, in 3D and in 2D.

#define_import_path bevy_shaderworks::instance

#ifdef TARGET_MESH_2D
#import bevy_shaderworks::instance_2d as bevy
#else
#import bevy_pbr::{mesh_functions as bevy, mesh_view_bindings::globals}
#endif

// A vertex of a `ShapeMesh`.
struct Vertex {
    @builtin(instance_index) instance: u32,
    // The number of its copy of the shape, and of its corner.
    @location(2) numbers: vec2<f32>,
}

fn mesh_tag(instance: u32) -> u32 {
    return bevy::get_tag(instance);
}

fn mesh_matrix(instance: u32) -> mat4x4<f32> {
    return bevy::get_world_from_local(instance);
}

// Seconds, wrapping each hour.
fn shader_time() -> f32 {
#ifdef TARGET_MESH_2D
    return bevy::get_time();
#else
    return globals.time;
#endif
}

// Multiplies alpha: a see-through shape fades over a `VisibilityRange`, where a solid mesh dithers.
fn range_opacity(instance: u32) -> f32 {
#ifdef VISIBILITY_RANGE_DITHER
    return 1.0 - f32(abs(bevy::get_visibility_range_dither_level(instance, mesh_matrix(instance)[3]))) / 16.0;
#else
    return 1.0;
#endif
}
