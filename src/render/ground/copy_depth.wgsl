// Copies a camera's depth to a texture that materials can read, with that of water. What is not ground is negative.

#import bevy_shaderworks::survey::{depth_at, nearest, sample_identity}

@group(1) @binding(5) var water_depths: texture_2d<f32>;

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = vec2<i32>(position.xy);
    let solid = depth_at(pixel);
    let water = textureSampleLevel(water_depths, nearest, position.xy / vec2<f32>(textureDimensions(water_depths)), 0.0).x;
    return vec4(select(select(-solid, solid, sample_identity(pixel, 0).is_ground), water, water > solid));
}
