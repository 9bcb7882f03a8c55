// The classic liquid written out. OCTAVES has a hexadecimal digit for each of its five sums.

#import benches::finish::finished
#import bevy_pbr::forward_io::VertexOutput
#import noisy_bevy::simplex_noise_2d

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> input: vec4<f32>;

fn lattice(at: vec2<i32>) -> f32 {
    let state = 747796405u * u32((at.x & 255) + 256 * (at.y & 255)) + 2891336453u;
    let word = 277803737u * ((state >> ((state >> 28u) + 4u)) ^ state);
    return f32(((word >> 22u) ^ word) >> 24u) / 255.0;
}

fn noise(p: vec2<f32>) -> f32 {
    let cell = vec2<i32>(floor(p));
    let t = smoothstep(vec2(0.0), vec2(1.0), fract(p));
    return mix(mix(lattice(cell), lattice(cell + vec2(1, 0)), t.x), mix(lattice(cell + vec2(0, 1)), lattice(cell + 1), t.x), t.y);
}

fn fbm(start: vec2<f32>, digit: u32) -> f32 {
    var p = start;
    var weight = 0.5;
    var sum = 0.0;
    for (var octave = 0u; octave < ((#{OCTAVES}u >> (4u * digit)) & 15u); octave++) {
        sum += weight * noise(p);
        p = mat2x2(cos(0.5), sin(0.5), -sin(0.5), cos(0.5)) * p * 2.0 + 100.0;
        weight *= 0.5;
    }
    // The mean of the octaves that are left out.
    return sum + weight;
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let low = vec3(77.0, 115.0, 241.0) / 255.0;
    let high = vec3(225.0, 109.0, 68.0) / 255.0;
    let p = vec2(in.uv.x, 1.0 - in.uv.y) * 2.09 + vec2(0.06, 0.11);
    let n = simplex_noise_2d(p);
    let q = vec2(fbm(p + 0.05 * input.z, 0u) * n, fbm(p + 3.0, 1u) / (1.0 - n) * 45.0 * input.w / 20.0);
    let r = vec2(fbm(p + 0.1 * input.z * q, 2u) - sin(input.x) + 600.0, -input.y * fbm(p + 0.5 * input.z * q, 3u));
    let f = fbm(p + r, 4u);
    let color = mix(mix(mix(2.0 * high, low, 3.0 * f), low, min(length(q), 2.0)), high, min(abs(r.y), 3.0));
    return finished(vec4(pow(saturate((0.9 * pow(f, 5.0) + 0.5 * f) * color), vec3(2.2)), 1.0), in.position.xy);
}
