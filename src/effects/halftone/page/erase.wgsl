// Leaves nothing in the viewport. Other cameras share the rest of the texture.

@fragment
fn fragment() -> @location(0) vec4<f32> {
    return vec4(0.0);
}
