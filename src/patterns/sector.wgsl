// Sector: a slice of the unit disc. Each edge is the overlap of a pixel with an interval, so a
// thin slice fades instead of breaking up, and an empty one is empty.

#import bevy_render::maths::{PI, PI_2}
#import bevy_shaderworks::{
    canvas::{Fragment, centered, live_values, present},
    ramp::{Ramp, premultiplied, ramp_color, straight},
}

// Mirrors `SectorUniform` in sector.rs.
struct Sector {
    colors: Ramp,
    track: vec4<f32>,
    angles: vec4<f32>,
    // The inner radius and the softness.
    edges: vec3<f32>,
    live: u32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> sector: Sector;

// The share of a window `width` wide about each of `at` that lies between `low` and `high`.
fn overlap(at: vec2<f32>, width: f32, low: f32, high: f32) -> vec2<f32> {
    return max(min(at + 0.5 * width, vec2(high)) - max(at - 0.5 * width, vec2(low)), vec2(0.0)) / width;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let point = centered(in);
    let radius = max(length(point), 1.0e-6);
    let outward = select(vec2(0.0, 1.0), point / radius, radius > 1.0e-6);
    let along = vec2(outward.y, -outward.x);
    let radial_pixel = length(vec2(dot(dpdx(point), outward), dot(dpdy(point), outward)));
    let round_pixel = length(vec2(dot(dpdx(point), along), dot(dpdy(point), along)));

    let softness = sector.edges.y;
    // Without a hole, the disc carries on through its centre.
    let inner = select(-2.0, sector.edges.x + 0.5 * softness, sector.edges.x > 0.0);
    let band = overlap(vec2(radius), max(radial_pixel + softness, 1.0e-6), inner, 1.0 - 0.5 * softness).x;

    // The fill, and the rotation so far.
    let live = live_values(in, sector.live);
    let arc = sector.angles.y;
    let turned = (atan2(outward.x, outward.y) - sector.angles.x - live.y) * sector.angles.z;
    let angle = turned - PI_2 * floor(turned / PI_2);
    let width = clamp((round_pixel + softness) / radius, 1.0e-4, PI_2);
    // A pixel on the seam also sees the far side of it.
    let angles = vec2(angle, angle + select(PI_2, -PI_2, angle > PI));
    let filled = overlap(angles, width, 0.0, arc * live.x);
    let unfilled = overlap(angles, width, arc * live.x, arc);

    let places = saturate(angles / max(arc, 1.0e-6));
    let blur = round_pixel / (radius * max(arc, 1.0e-6));
    var color = filled.x * premultiplied(ramp_color(sector.colors, #{RAMP_STOPS}u, places.x, blur));
    if filled.y > 0.0 {
        color += filled.y * premultiplied(ramp_color(sector.colors, #{RAMP_STOPS}u, places.y, 0.0));
    }
    color += (unfilled.x + unfilled.y) * premultiplied(sector.track);
    return present(in, straight(color * band));
}
