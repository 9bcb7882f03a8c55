// Prints the solid meshes in the mask.

#import bevy_shaderworks::{dot_screen::place_in_view, press::{orders_at, press, pressed}}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let orders = orders_at(vec2<i32>(position.xy));
    if !orders.needs_ink && orders.too_bright <= 0.0 {
        discard;
    }
    return pressed(position, place_in_view(position.xy, press.pixel_ratio), orders);
}
