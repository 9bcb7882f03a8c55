// A trail: a quad for each piece between two of its points.

#import bevy_shaderworks::{
    finish::{finish_blended, leave_out},
    instance::{Vertex, mesh_matrix, mesh_tag, range_opacity},
    stroke::{Run, SMOOTH, is_past_a_joint, nearest_point, pixels_within, place_segment, stroke_cover},
    table::{stored_ramp, tagged_address, texel},
    view::{NOWHERE, clip_position},
}

// These mirror packing.rs.
const HEADER: u32 = 4u;
const LIFETIMES: f32 = 4.0;
const STARTS_STROKE: f32 = 1.5;

const LONGEST_STRIDE: f32 = 6.0;

struct Trail {
    ring: u32,
    room: u32,
    // The numbers of its newest and oldest points.
    head: i32,
    end: i32,
    // Where its helper was when the points were written, and the time now.
    origin: vec3<f32>,
    now: f32,
    world_from_local: mat4x4<f32>,
}

struct Point {
    position: vec3<f32>,
    age: f32,
    starts_stroke: bool,
}

// `side` is 1 for a blade's tip.
fn point_at(trail: Trail, number: i32, side: u32) -> Point {
    var place = u32(clamp(number, trail.end, trail.head)) & (trail.room - 1u);
#ifdef BLADE
    place = 2u * place + side;
#endif
    let stored = texel(trail.ring + place);
    let age = saturate(LIFETIMES * (fract(trail.now - stored.w + 0.25) - 0.25));
    return Point((trail.world_from_local * vec4(stored.xyz - trail.origin, 1.0)).xyz, age, stored.w > STARTS_STROKE);
}

struct Varyings {
    @builtin(position) position: vec4<f32>,
    // Its taper, its softness, its ramp's address, and 1 for added light.
    @location(0) look: vec4<f32>,
    @location(1) opacity: f32,
#ifdef BLADE
    @location(2) age: f32,
    // From 0 at the base to 1 at the tip.
    @location(3) outward: f32,
#else
    @location(2) ends: vec4<f32>,
    @location(3) bisectors: vec4<f32>,
    @location(4) half_widths_and_ages: vec4<f32>,
    @location(5) foreshortening: f32,
#endif
#ifdef DISTANCE_FOG
    @location(6) world_position: vec3<f32>,
#endif
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    var out: Varyings;
    out.position = NOWHERE;
    let address = tagged_address(mesh_tag(in.instance));
    // The count of its points, the head's number, and the end of `look`.
    let counts = texel(address + 1u);
    if in.numbers.x + 1.0 >= counts.x {
        return out;
    }
    // The ring's size, the streak's roughness, and how far it reaches from its helper.
    let sizes = texel(address + 3u);
    let world_from_local = mesh_matrix(in.instance);
#ifdef BLADE
    let stride = 1;
#else
    // Points that are too close on screen to shape it are passed over.
    let roughness = min(sizes.y, 1.0e9) * pixels_within(clip_position(world_from_local[3].xyz).w, sizes.z);
    let stride = i32(clamp(sqrt(SMOOTH / max(roughness, 1.0e-9)), 1.0, LONGEST_STRIDE));
#endif
    let head = i32(counts.y);
    let end = head + 1 - i32(counts.x);
    // The same ones in each frame, so that nothing crawls.
    let number = (head + stride - 1) / stride * stride - stride * i32(in.numbers.x);
    if number <= end {
        return out;
    }
    let clock = texel(address + 2u);
    let trail = Trail(address + HEADER, u32(sizes.x), head, end, clock.xyz, clock.w, world_from_local);
    let young = point_at(trail, number, 0u);
    if young.starts_stroke {
        return out;
    }
    let shape = texel(address);
    let corner = u32(in.numbers.y);
    out.look = vec4(shape.zw, counts.zw);
    out.opacity = range_opacity(in.instance);

#ifdef BLADE
    let point = point_at(trail, number - i32(corner & 1u), corner >> 1u);
    let world_position = point.position;
    out.position = clip_position(world_position);
    out.age = point.age;
    out.outward = f32(corner >> 1u);
#else
    let before = point_at(trail, number + stride, 0u);
    let old = point_at(trail, number - stride, 0u);
    let after = point_at(trail, number - 2 * stride, 0u);
    let run = Run(
        select(before.position, young.position, before.starts_stroke),
        young.position,
        old.position,
        select(after.position, old.position, old.starts_stroke),
    );
    // The quad narrows with the trail.
    let segment = place_segment(run, shape.xy, 1.0 - shape.z * young.age, 1.0, corner);
    let world_position = segment.world_position;
    out.position = segment.position;
    out.ends = segment.ends;
    out.bisectors = segment.bisectors;
    out.half_widths_and_ages = vec4(segment.half_widths, mix(vec2(young.age), vec2(old.age), segment.stretch));
    out.foreshortening = segment.foreshortening;
#endif
#ifdef DISTANCE_FOG
    out.world_position = world_position;
#endif
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let taper = in.look.x;
    let softness = in.look.y;
#ifdef BLADE
    let age = saturate(in.age);
    // From 0 on its inner side, which closes on the tip with age, to 1 at the tip.
    let inner = 0.999 * taper * age;
    let across = (in.outward - inner) / (1.0 - inner);
    let pixel = max(fwidth(across), 1.0e-6);
    let rising = saturate(across / max(softness, pixel));
    let cover = rising * rising * saturate((1.0 - across) / pixel);
    // The tip's own path stays the brightest, and a soft arc is streaked as if by speed.
    let streaks = (0.5 + 0.5 * sin(37.0 * in.outward) * sin(23.0 * in.outward)) * saturate(1.5 - 12.0 * fwidth(in.outward));
    let tone = mix(age, 1.0, softness * (0.4 + 0.5 * streaks) * sqrt(saturate(1.0 - across)));
#else
    let nearest = nearest_point(in.position.xy, in.ends, in.half_widths_and_ages.xy, in.foreshortening);
    let age = mix(in.half_widths_and_ages.z, in.half_widths_and_ages.w, nearest.along);
    let radius = nearest.radius * (1.0 - taper * age);
    let inward = saturate(1.0 - nearest.off_path / (radius + 1.0));
    var cover = stroke_cover(radius, nearest.off_path) * smoothstep(0.0, 1.0, inward / max(softness, 1.0e-6));
    cover *= leave_out(cover <= 0.0 || is_past_a_joint(in.position.xy, in.ends, in.bisectors));
    // A soft trail cools towards its sides, as it does towards its end.
    let tone = mix(age, 1.0, 0.5 * softness * (1.0 - inward) * (1.0 - inward));
#endif
    let color = stored_ramp(u32(in.look.z + 0.5), tone);
    var world_position = vec3(0.0);
#ifdef DISTANCE_FOG
    world_position = in.world_position;
#endif
    return finish_blended(vec4(color.rgb, color.a * cover * in.opacity), round(in.look.w), in.position, world_position);
}
