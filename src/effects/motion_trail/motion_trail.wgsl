// A trail: a quad for each piece between two of its points.

#import bevy_shaderworks::{
    finish::finish_blended,
    instance::{Vertex, mesh_matrix, mesh_tag, range_opacity},
    stroke::{Run, is_past_a_joint, nearest_point, place_segment, stroke_cover},
    table::{stored_ramp, tagged_address, texel},
    view::{NOWHERE, clip_position},
}

// Mirrors packing.rs. Each point has its age in `w`, and a negative one breaks the trail.
const HEADER: u32 = 2u;

struct Trail {
    first_point: u32,
    points: u32,
    width: vec2<f32>,
    look: vec4<f32>,
}

// What the fragment stage needs.
struct Look {
    taper: f32,
    softness: f32,
    ramp_address: u32,
    added: f32,
}

fn read_trail(instance: u32) -> Trail {
    let address = tagged_address(mesh_tag(instance));
    let shape = texel(address);
    let rest = texel(address + 1u);
    return Trail(address + HEADER, u32(rest.x), shape.xy, vec4(shape.zw, rest.yz));
}

fn unpack_look(packed: vec4<f32>) -> Look {
    return Look(packed.x, packed.y, u32(packed.z), packed.w);
}

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) world_position: vec3<f32>,
    @location(1) @interpolate(flat) look: vec4<f32>,
    @location(2) @interpolate(flat) opacity: f32,
#ifdef BLADE
    @location(3) age: f32,
    // From 0 at the base to 1 at the tip.
    @location(4) outward: f32,
#else
    @location(3) @interpolate(flat) ends: vec4<f32>,
    @location(4) @interpolate(flat) bisectors: vec4<f32>,
    @location(5) @interpolate(flat) half_widths: vec2<f32>,
    @location(6) @interpolate(flat) ages: vec2<f32>,
    @location(7) @interpolate(flat) foreshortening: f32,
#endif
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    var out: Varyings;
    out.position = NOWHERE;
    let trail = read_trail(in.instance);
    let index = u32(in.numbers.x);
    let corner = u32(in.numbers.y);
#ifdef BLADE
    let first = trail.first_point + 2u * index;
    let start = texel(first);
    let end = texel(first + 2u);
#else
    let first = trail.first_point + index;
    let start = texel(first);
    let end = texel(first + 1u);
#endif
    if index + 1u >= trail.points || min(start.w, end.w) < 0.0 {
        return out;
    }
    let world_from_local = mesh_matrix(in.instance);
    out.look = trail.look;
    out.opacity = range_opacity(in.instance);

#ifdef BLADE
    let point = texel(first + 2u * (corner & 1u) + (corner >> 1u));
    out.world_position = (world_from_local * vec4(point.xyz, 1.0)).xyz;
    out.position = clip_position(out.world_position);
    out.age = point.w;
    out.outward = f32(corner >> 1u);
#else
    let before = select(start, texel(first - 1u), index > 0u);
    let after = select(end, texel(first + 2u), index + 2u < trail.points);
    let run = Run(
        (world_from_local * vec4(select(before.xyz, start.xyz, before.w < 0.0), 1.0)).xyz,
        (world_from_local * vec4(start.xyz, 1.0)).xyz,
        (world_from_local * vec4(end.xyz, 1.0)).xyz,
        (world_from_local * vec4(select(after.xyz, end.xyz, after.w < 0.0), 1.0)).xyz,
    );
    // The quad narrows with the trail.
    let room = 1.0 - unpack_look(trail.look).taper * saturate(min(start.w, end.w));
    let segment = place_segment(run, trail.width, room, 1.0, corner);
    out.position = segment.position;
    out.world_position = segment.world_position;
    out.ends = segment.ends;
    out.bisectors = segment.bisectors;
    out.half_widths = segment.half_widths;
    out.ages = mix(vec2(start.w), vec2(end.w), segment.stretch);
    out.foreshortening = segment.foreshortening;
#endif
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let look = unpack_look(in.look);
#ifdef BLADE
    let age = saturate(in.age);
    // From 0 on its inner side, which closes on the tip with age, to 1 at the tip.
    let inner = 0.999 * look.taper * age;
    let across = (in.outward - inner) / (1.0 - inner);
    let pixel = max(fwidth(across), 1.0e-6);
    let rising = saturate(across / max(look.softness, pixel));
    let cover = rising * rising * saturate((1.0 - across) / pixel);
    // The tip's own path stays the brightest, and a soft arc is streaked as if by speed.
    let streaks = (0.5 + 0.5 * sin(37.0 * in.outward) * sin(23.0 * in.outward)) * saturate(1.5 - 12.0 * fwidth(in.outward));
    let tone = mix(age, 1.0, look.softness * (0.4 + 0.5 * streaks) * sqrt(saturate(1.0 - across)));
#else
    if is_past_a_joint(in.position.xy, in.ends, in.bisectors) {
        discard;
    }
    let nearest = nearest_point(in.position.xy, in.ends, in.half_widths, in.foreshortening);
    let age = mix(in.ages[0], in.ages[1], nearest.along);
    let radius = nearest.radius * (1.0 - look.taper * age);
    let inward = saturate(1.0 - nearest.off_path / (radius + 1.0));
    let cover = stroke_cover(radius, nearest.off_path) * smoothstep(0.0, 1.0, inward / max(look.softness, 1.0e-6));
    // A soft trail cools towards its sides, as it does towards its end.
    let tone = mix(age, 1.0, 0.5 * look.softness * (1.0 - inward) * (1.0 - inward));
#endif
    let color = stored_ramp(look.ramp_address, tone);
    return finish_blended(vec4(color.rgb, color.a * cover * in.opacity), look.added, in.position, in.world_position);
}
