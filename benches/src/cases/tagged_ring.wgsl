// `RingPulse::once` on a quad, which finds its phase in its tag.

#import benches::finish::finished
#import bevy_pbr::{forward_io::VertexOutput, mesh_functions::get_tag, mesh_view_bindings::globals}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> life: array<vec4<f32>, 3>;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let age = fract(globals.time / 0.9 + bitcast<f32>(get_tag(in.instance_index)));
    let left = 1.0 - age;
    let off = (2.12 * length(in.uv - 0.5) - 1.0 + left * left * left) / 0.06;
    let strength = saturate(1.04 * (1.0 - off * off));
    if strength == 0.0 {
        discard;
    }
    let color = mix(mix(life[0], life[1], saturate(age / 0.3)), life[2], saturate((age - 0.3) / 0.7));
    return finished(vec4(color.rgb, color.a * strength), in.position.xy);
}
