#import bevy_pbr::forward_io::VertexOutput

struct Ring {
    color: vec4<f32>,
    radius: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> ring: Ring;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let off = (2.12 * length(in.uv - 0.5) - ring.radius) / 0.06;
    return vec4(ring.color.rgb, ring.color.a * saturate(1.04 * (1.0 - off * off)));
}
