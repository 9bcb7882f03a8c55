// Copies a camera's depth to a texture that materials can read.

#ifdef MULTISAMPLED
@group(0) @binding(0) var depths: texture_depth_multisampled_2d;
#else
@group(0) @binding(0) var depths: texture_2d<f32>;
@group(0) @binding(1) var nearest: sampler;
#endif

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
#ifdef MULTISAMPLED
    return vec4(textureLoad(depths, vec2<i32>(position.xy), 0));
#else
    return textureSampleLevel(depths, nearest, position.xy / vec2<f32>(textureDimensions(depths)), 0.0);
#endif
}
