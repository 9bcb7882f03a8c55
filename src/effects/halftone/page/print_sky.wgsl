// Prints whatever the opaque scene left bare.

#import bevy_shaderworks::{
    dot_screen::place_in_view,
    inks::{Inks, Proofs, print},
    page_sky::{dotted_sky, smooth_sky},
    table::scale_factor,
}

@group(0) @binding(1) var picture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> settings: Inks;

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let source = textureLoad(picture, vec2<i32>(position.xy), 0);
    let light = clamp(source.rgb, vec3(0.0), vec3(1.0e4));
#ifdef INKS
    let color = smooth_sky(light, position.xy);
    let printed = print(settings, place_in_view(position.xy, scale_factor()), position.xy, Proofs(color, color, color, color));
#else
    let printed = dotted_sky(light, position.xy);
#endif
    // A see-through clear colour is no sky.
    return vec4(mix(source.rgb, printed, saturate(source.a)), source.a);
}
