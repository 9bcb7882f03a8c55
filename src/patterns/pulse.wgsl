// Pulse: rings whose settings are in the table. The mesh is a band that hugs them, so the empty
// middle costs nothing.

#define_import_path bevy_shaderworks::pulse

#import bevy_render::maths::{PI, PI_2}
#import bevy_shaderworks::{
    finish::finish_blended,
    profiles::{lead, ring_at, ring_reach, unpack_rings},
    table::{tagged_address, texel},
    view::{clip_position, pixels_per_unit, safe_normalize, toward_camera},
}

// Mirrors pulse.rs.
const SEGMENTS: f32 = 15.0;

struct Vertex {
    @builtin(instance_index) instance: u32,
    // The spoke's number, and 1 for its outer end.
    @location(2) numbers: vec2<f32>,
}

// Written by `write` in pulse.rs.
struct Motion {
    radius: f32,
    progress: f32,
    inward: bool,
    added: f32,
}

fn unpack_motion(packed: vec4<f32>) -> Motion {
    return Motion(packed.x, packed.y, packed.z > 0.5, packed.w);
}

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) point: vec2<f32>,
    @location(1) @interpolate(flat) motion: vec4<f32>,
    @location(2) @interpolate(flat) shape: vec4<f32>,
    @location(3) @interpolate(flat) color: vec4<f32>,
#ifdef DISTANCE_FOG
    @location(4) world_position: vec3<f32>,
#endif
}

// `plane` holds the two axes that the pulse lies along, and its centre.
fn place_corner(in: Vertex, tag: u32, plane: mat3x3<f32>) -> Varyings {
    var out: Varyings;
    let address = tagged_address(tag);
    out.motion = texel(address);
    out.shape = texel(address + 1u);
    out.color = texel(address + 2u);
    let motion = unpack_motion(out.motion);
    let rings = unpack_rings(out.shape);
    let spoke_number = in.numbers.x;
    let is_outer = in.numbers.y == 1.0;

    let right = plane[0] * motion.radius;
    let up = plane[1] * motion.radius;
    let center = plane[2];

    let first = lead(rings, motion.progress);
    let ways = vec2(first - (rings.count - 1.0) * rings.spacing, first);
    let radii = clamp(select(ways, 1.0 - ways.yx, motion.inward), vec2(0.0), vec2(1.4));
    let angle = select(spoke_number, 0.0, spoke_number >= SEGMENTS) * PI_2 / SEGMENTS;
    let outward = vec2(cos(angle), sin(angle));

    // Anti-aliasing depends on a pixel, which covers more of the plane at a slant.
    let spoke = outward.x * right + outward.y * up;
    let rim = center + radii.y * spoke;
    let slant = max(abs(dot(safe_normalize(cross(right, up)), toward_camera(rim))), 0.05);
    let pixels = length(spoke) * pixels_per_unit(max(clip_position(rim).w, 1.0e-4)) * slant;
    let margin = ring_reach(rings, min(1.1 / max(pixels, 1.0e-6), 1.0));

    let radius = select(max(radii.x - margin, 0.0), (radii.y + margin) / cos(PI / SEGMENTS), is_outer);
    out.point = radius * outward;
    out.position = clip_position(center + radius * spoke);
#ifdef DISTANCE_FOG
    out.world_position = center + radius * spoke;
#endif
    return out;
}

fn shade(in: Varyings) -> vec4<f32> {
    let motion = unpack_motion(in.motion);
    let strength = ring_at(in.point, unpack_rings(in.shape), motion.progress, motion.inward).strength;
    let color = vec4(in.color.rgb, in.color.a * strength);
#ifdef DISTANCE_FOG
    return finish_blended(color, motion.added, in.position, in.world_position);
#else
    return finish_blended(color, motion.added, in.position, vec3(0.0));
#endif
}
