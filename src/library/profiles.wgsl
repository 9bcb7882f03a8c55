// Anti-aliased rings and sectors on the unit disc. They take derivatives, so they are for fragment shaders.

#define_import_path bevy_shaderworks::profiles

#import bevy_render::maths::{PI, PI_2}

// A train of rings. Lengths are shares of the radius.
struct Rings {
    half_width: f32,
    softness: f32,
    count: f32,
    spacing: f32,
}

fn unpack_rings(packed: vec4<f32>) -> Rings {
    return Rings(packed.x, packed.y, packed.z, packed.w);
}

struct NearestRing {
    strength: f32,
    // How far along its way it is, from 0 to 1.
    travelled: f32,
}

// How far the first ring has gone. It runs past 1 until the last has gone the whole way.
fn lead(rings: Rings, progress: f32) -> f32 {
    return progress * (1.0 + (rings.count - 1.0) * rings.spacing);
}

// A pixel's width along the radius.
fn radial_pixel(point: vec2<f32>) -> f32 {
    let outward = point / max(length(point), 1.0e-6);
    return max(length(vec2(dot(dpdx(point), outward), dot(dpdy(point), outward))), 1.0e-5);
}

// One ring, `off` from its crest. No slope is narrower than a pixel, and a ring that must be
// widened is dimmed to match.
fn ring_strength(off: f32, rings: Rings, pixel: f32) -> f32 {
    let slope = 0.5 * rings.half_width * rings.softness;
    let middle = max(rings.half_width - slope, 0.5 * pixel);
    let foot = middle + max(slope, 0.5 * pixel);
    let crest = max(middle - max(slope, 0.5 * pixel), 0.0);
    return saturate((foot * foot - off * off) / (foot * foot - crest * crest)) * min(1.5 * (rings.half_width - slope) / pixel, 1.0);
}

// How far from its crest a ring can show.
fn ring_reach(rings: Rings, pixel: f32) -> f32 {
    let slope = 0.5 * rings.half_width * rings.softness;
    let foot = max(rings.half_width - slope, 0.5 * pixel) + max(slope, 0.5 * pixel);
    return max(foot, select(0.0, min(0.5 * rings.spacing, 1.7 * pixel), rings.count > 1.0));
}

// The ring nearest to `point`.
fn ring_at(point: vec2<f32>, rings: Rings, progress: f32, inward: bool) -> NearestRing {
    return nearest_ring(point, rings, progress, inward, rings.count > 1.0);
}

// The same, for a shader that knows whether there are several.
fn nearest_ring(point: vec2<f32>, rings: Rings, progress: f32, inward: bool, are_several: bool) -> NearestRing {
    let pixel = radial_pixel(point);
    let way = select(length(point), 1.0 - length(point), inward);
    if !are_several {
        return NearestRing(rings.count * ring_strength(way - progress, rings, pixel), progress);
    }
    let first = lead(rings, progress);
    // Only rings that have started and not finished.
    let oldest = max(ceil((first - 1.0001) / rings.spacing), 0.0);
    let newest = min(floor(max(first, 0.0) / rings.spacing), rings.count - 1.0);
    let place = first - rings.spacing * clamp(round((first - way) / rings.spacing), min(oldest, newest), newest);

    // Rings closer than three pixels blur to their mean.
    let mean = step(abs(way - place), 0.5 * rings.spacing) * min(rings.half_width * (2.0 - rings.softness) / rings.spacing, 1.0);
    let strength = mix(ring_strength(way - place, rings, pixel), mean, smoothstep(0.3, 0.6, pixel / rings.spacing));
    return NearestRing(select(0.0, strength, oldest <= newest), place);
}

// Angles are in radians, clockwise from straight up. A negative arc goes the other way.
struct Sector {
    start_angle: f32,
    arc: f32,
    // The share of the arc that is filled.
    fill: f32,
    inner_radius: f32,
    softness: f32,
}

// A pixel where a full circle meets itself sees both ends of the arc, so these come in pairs: its
// own side, then the other.
struct SectorCover {
    filled: vec2<f32>,
    // From 0 at the start of the arc to 1 at its end.
    along: vec2<f32>,
    // The share of the pixel that is on the arc and past the fill.
    unfilled: f32,
    // The change of `along` across the pixel.
    blur: f32,
}

// The share of a window `width` wide about each of `at` that lies between `low` and `high`.
fn overlap(at: vec2<f32>, width: f32, low: f32, high: f32) -> vec2<f32> {
    return max(min(at + 0.5 * width, vec2(high)) - max(at - 0.5 * width, vec2(low)), vec2(0.0)) / width;
}

// Each edge is the overlap of a pixel with an interval, so a thin slice fades instead of breaking
// up, and an empty one is empty.
fn sector_at(point: vec2<f32>, sector: Sector) -> SectorCover {
    let radius = max(length(point), 1.0e-6);
    let outward = select(vec2(0.0, 1.0), point / radius, radius > 1.0e-6);
    let around = vec2(outward.y, -outward.x);
    let outward_pixel = length(vec2(dot(dpdx(point), outward), dot(dpdy(point), outward)));
    let round_pixel = length(vec2(dot(dpdx(point), around), dot(dpdy(point), around)));

    // Without a hole, the disc carries on through its centre.
    let inner = select(-2.0, sector.inner_radius + 0.5 * sector.softness, sector.inner_radius > 0.0);
    let band = overlap(vec2(radius), max(outward_pixel + sector.softness, 1.0e-6), inner, 1.0 - 0.5 * sector.softness).x;

    let arc = abs(sector.arc);
    let turned = (atan2(outward.x, outward.y) - sector.start_angle) * select(1.0, -1.0, sector.arc < 0.0);
    let angle = turned - PI_2 * floor(turned / PI_2);
    let width = clamp((round_pixel + sector.softness) / radius, 1.0e-4, PI_2);
    let angles = vec2(angle, angle + select(PI_2, -PI_2, angle > PI));
    let unfilled = overlap(angles, width, arc * sector.fill, arc);
    return SectorCover(
        band * overlap(angles, width, 0.0, arc * sector.fill),
        saturate(angles / max(arc, 1.0e-6)),
        band * (unfilled.x + unfilled.y),
        round_pixel / (radius * max(arc, 1.0e-6)),
    );
}
