// What shows through a surface: Bevy's copy of the opaque scene, bent and blurred.

#define_import_path bevy_shaderworks::glass

#import bevy_pbr::mesh_view_bindings::{view_transmission_sampler, view_transmission_texture}
#import bevy_shaderworks::{lights::Point, view::{clip_position, pixel_from_clip, viewport}}

const TAPS: u32 = 8u;
// Turning by the golden angle spreads taps evenly over a disc.
const GOLDEN_TURN: mat2x2<f32> = mat2x2(-0.737369, 0.675490, -0.675490, -0.737369);
// The blur of the roughest glass, as a share of the view's height.
const FROSTING: f32 = 0.04;

// The colour is as the render target holds it: already fogged, and perhaps tonemapped.
fn seen_through(point: Point, thickness: f32, ior: f32, roughness: f32) -> vec3<f32> {
    let exit = clip_position(point.position + thickness * refract(-point.toward_eye, point.normal, 1.0 / ior));
    let center = pixel_from_clip(vec4(exit.xyz, max(exit.w, 1.0e-4)));
    let texel_size = 1.0 / vec2<f32>(textureDimensions(view_transmission_texture));
    var arm = vec2(FROSTING * roughness * roughness * viewport().w, 0.0);
    var sum = vec3(0.0);
    for (var tap = 0u; tap < TAPS; tap++) {
        let reach = sqrt((f32(tap) + 0.5) / f32(TAPS));
        let pixel = clamp(center + arm * reach, viewport().xy + 0.5, viewport().xy + viewport().zw - 0.5);
        sum += textureSampleLevel(view_transmission_texture, view_transmission_sampler, pixel * texel_size, 0.0).rgb;
        arm = GOLDEN_TURN * arm;
    }
    return sum / f32(TAPS);
}
