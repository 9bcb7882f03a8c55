// The 2D half of instance.wgsl.

#define_import_path bevy_shaderworks::instance_2d

#import bevy_render::maths::affine3_to_square
#import bevy_sprite::{mesh2d_functions, mesh2d_types::Mesh2d, mesh2d_view_bindings::globals}

#ifdef MESH_2D_BATCH_SIZE
@group(1) @binding(0) var<uniform> batch: array<Mesh2d, #{MESH_2D_BATCH_SIZE}u>;
#endif

fn get_tag(instance: u32) -> u32 {
#ifdef MESH_2D_BATCH_SIZE
    return batch[instance].tag;
#else
    return mesh2d_functions::get_tag(instance);
#endif
}

fn get_world_from_local(instance: u32) -> mat4x4<f32> {
#ifdef MESH_2D_BATCH_SIZE
    return affine3_to_square(batch[instance].world_from_local);
#else
    return mesh2d_functions::get_world_from_local(instance);
#endif
}

fn get_time() -> f32 {
    return globals.time;
}
