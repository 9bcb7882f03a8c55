// Pulse: rings whose settings are in the table. The mesh is a band that hugs them, so the empty
// middle costs nothing.

#import bevy_render::maths::{PI, PI_2}
#import bevy_shaderworks::{
    finish::{finish_blended, leave_out},
    instance::{Vertex, mesh_matrix, mesh_tag, range_opacity},
    liquid_field::repeating_fbm,
    profiles::{lead, ring_at, ring_reach, unpack_rings},
    table::{tagged_address, texel},
    view::{clip_position, pixels_per_unit, safe_normalize, toward_camera},
}
#ifdef ON_GROUND
#import bevy_shaderworks::ground::{Frame, frame_of, ground_at, over_box, unpack_reach}
#endif

// Mirrors pulse_packing.rs.
const SEGMENTS: f32 = 15.0;

// Written by `pack` in pulse_packing.rs.
struct Motion {
    radius: f32,
    progress: f32,
    inward: bool,
    flames: f32,
    added: f32,
}

fn unpack_motion(packed: vec4<f32>) -> Motion {
    return Motion(packed.x, packed.y, packed.z > 1.5, saturate(packed.z - 2.0 * step(1.5, packed.z)), round(packed.w));
}

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) point: vec2<f32>,
    @location(1) motion: vec4<f32>,
    @location(2) shape: vec4<f32>,
    @location(3) color: vec4<f32>,
#ifdef DISTANCE_FOG
    @location(4) world_position: vec3<f32>,
#endif
#ifdef ON_GROUND
    @location(5) ground_across: vec4<f32>,
    @location(6) ground_up: vec4<f32>,
    @location(7) ground_height: vec4<f32>,
    @location(8) ground_reach: vec4<f32>,
#endif
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let axes = mesh_matrix(in.instance);
#ifdef TARGET_MESH_2D
    let plane = mat3x3(axes[0].xyz, axes[1].xyz, axes[3].xyz);
#else
    let plane = mat3x3(axes[0].xyz, axes[2].xyz, axes[3].xyz);
#endif
    var out: Varyings;
    let address = tagged_address(mesh_tag(in.instance));
    out.motion = texel(address);
    out.shape = texel(address + 1u);
    out.color = texel(address + 2u);
    out.color.a *= range_opacity(in.instance);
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

#ifdef ON_GROUND
    // The band is a disc here, over the part of the view where the rings may show.
    let extent = radii.y + ring_reach(rings, 0.05);
    let marking = mat3x3(extent * right, extent * up, center);
    let frame = frame_of(marking, axes[1].xyz);
    out.point = vec2(extent);
    out.ground_across = frame.across;
    out.ground_up = frame.up;
    out.ground_height = frame.height;
    out.ground_reach = texel(address + 3u);
    out.position = over_box(1.5 * in.numbers.y * outward, marking, frame.height.xyz, unpack_reach(out.ground_reach));
#else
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
#endif
    return out;
}

// The heat of a ring of fire, from 0 to about 1. `across` runs from -1 at the back of its width to 1 at the front.
fn heat_at(point: vec2<f32>, across: f32, progress: f32) -> f32 {
    // The noise repeats every 8 cells, so whole multiples of that leave no seam.
    let turn = atan2(point.y, point.x) / PI_2;
    let billows = repeating_fbm(vec2(1.3 * across + 2.5 * progress + 3.0, 16.0 * turn), 3u) - 0.5;
    let licks = repeating_fbm(vec2(2.6 * across + 7.0 * progress + 2.0 * billows, 40.0 * turn + 5.0 * billows), 3u) - 0.5;
    let behind = 0.58 + 0.45 * billows + 0.45 * licks - across;
    let tongue = saturate(1.0 - behind / (1.2 + 1.7 * licks + 0.9 * billows));
    let body = smoothstep(0.0, 0.12, behind) * tongue * (0.85 + 1.7 * licks);
    return saturate(body) * (1.0 - smoothstep(0.8, 1.0, abs(across)));
}

// As it cools, a colour dims and deepens: white to yellow, and orange to red.
fn glowing(color: vec4<f32>, heat: f32) -> vec4<f32> {
    let peak = max(max(color.r, color.g), max(color.b, 1.0e-6));
    let hue = pow(max(color.rgb / peak, vec3(1.0e-4)), vec3(mix(2.4, 0.8, heat)));
    return vec4(hue * peak * (0.2 + 1.5 * heat * heat), color.a * smoothstep(0.0, 0.45, heat));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    var point = in.point;
    var color = in.color;
    var world_position = vec3(0.0);
    var frag_coord = in.position;
#ifdef ON_GROUND
    let beneath = ground_at(in.position.xy, Frame(in.ground_across, in.ground_up, in.ground_height), unpack_reach(in.ground_reach));
    point *= beneath.point;
    color.a *= beneath.opacity;
    world_position = beneath.position;
    frag_coord = beneath.frag_coord;
#else ifdef DISTANCE_FOG
    world_position = in.world_position;
#endif
    let motion = unpack_motion(in.motion);
    var rings = unpack_rings(in.shape);
    rings.count = round(rings.count);
    let ring = ring_at(point, rings, motion.progress, motion.inward);
    var strength = ring.strength;
    if motion.flames > 1.0e-4 && strength > 0.0 {
        // A young ring is no wider than the way that it has come.
        let width = max(min(rings.half_width, 0.25 * rings.half_width + 0.7 * ring.travelled), 1.0e-6);
        let across = (select(length(point), 1.0 - length(point), motion.inward) - ring.travelled) / width;
        let burning = glowing(color, heat_at(point, across, motion.progress));
        color = mix(vec4(color.rgb, color.a * strength), burning, motion.flames);
        strength = 1.0;
    }
    color.a *= strength * leave_out(color.a * strength <= 0.0);
    return finish_blended(color, motion.added, frag_coord, world_position);
}
