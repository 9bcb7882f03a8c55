// Ring: travelling rings over a background, both from one ramp.

#import bevy_shaderworks::{
    canvas::{Fragment, present, read_canvas},
    canvas_bindings::own_settings,
    ramp::{Ramp, ramp_color},
    profiles::{nearest_ring, unpack_rings},
}

// Mirrors `RingUniform` in ring.rs.
struct Ring {
    colors: Ramp,
    life: Ramp,
    shape: vec4<f32>,
    inward: u32,
}

#ifdef BINDLESS
@group(#{MATERIAL_BIND_GROUP}) @binding(10) var<storage> all_settings: array<Ring>;
#else
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> all_settings: array<Ring, 1>;
#endif

#ifdef SEVERAL_RINGS
const ARE_SEVERAL: bool = true;
#else
const ARE_SEVERAL: bool = false;
#endif

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let canvas = read_canvas(in);
    let ring = all_settings[own_settings()];
    let found = nearest_ring(canvas.point, unpack_rings(ring.shape), canvas.progress, ring.inward == 1u, ARE_SEVERAL);
    let life = ramp_color(ring.life, #{LIFE_STOPS}u, found.travelled, 0.0);
    let strength = found.strength * life.a;
    let color = ramp_color(ring.colors, #{RAMP_STOPS}u, strength, min(fwidth(strength), 0.25));
    // An opaque background keeps its own colour.
    let tinted = saturate(strength + 1.0 - ring.colors.colors[0].a);
    return present(in, vec4(color.rgb * mix(vec3(1.0), life.rgb, tinted), color.a));
}
