// Times the blend constant, this is the mesh's value.

@fragment
fn fragment() -> @location(0) vec4<f32> {
    return vec4(1.0);
}
