// The 2D half of instance.wgsl.

#define_import_path bevy_shaderworks::instance_2d

#import bevy_sprite::{mesh2d_functions, mesh2d_view_bindings::globals}

fn get_tag(instance: u32) -> u32 {
    return mesh2d_functions::get_tag(instance);
}

fn get_world_from_local(instance: u32) -> mat4x4<f32> {
    return mesh2d_functions::get_world_from_local(instance);
}

fn get_time() -> f32 {
    return globals.time;
}
