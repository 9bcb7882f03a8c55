// A train of rings on the unit disc, shared by the ring material and by pulses.
//
// `shape` holds a ring's half-width, its softness, the number of rings and their spacing.

#define_import_path bevy_shaderworks::ring_profile

// How far the first ring has gone. It runs past 1 until the last has gone the whole way.
fn lead(shape: vec4<f32>, progress: f32) -> f32 {
    return progress * (1.0 + (shape.z - 1.0) * shape.w);
}

// A pixel's width along the radius.
fn radial_pixel(point: vec2<f32>) -> f32 {
    let outward = point / max(length(point), 1.0e-6);
    return max(length(vec2(dot(dpdx(point), outward), dot(dpdy(point), outward))), 1.0e-5);
}

// One ring, `off` from its crest. No slope is narrower than a pixel, and a ring that must be
// widened is dimmed to match.
fn ring_strength(off: f32, shape: vec4<f32>, pixel: f32) -> f32 {
    let slope = 0.5 * shape.x * shape.y;
    let middle = max(shape.x - slope, 0.5 * pixel);
    let foot = middle + max(slope, 0.5 * pixel);
    let crest = max(middle - max(slope, 0.5 * pixel), 0.0);
    return saturate((foot * foot - off * off) / (foot * foot - crest * crest)) * min(1.5 * (shape.x - slope) / pixel, 1.0);
}

// How far from its crest a ring can show.
fn ring_reach(shape: vec4<f32>, pixel: f32) -> f32 {
    let slope = 0.5 * shape.x * shape.y;
    let foot = max(shape.x - slope, 0.5 * pixel) + max(slope, 0.5 * pixel);
    return max(foot, select(0.0, min(0.5 * shape.w, 1.7 * pixel), shape.z > 1.0));
}

// The nearest ring's strength at `point`, and how far along its way that ring is.
fn ring_at(point: vec2<f32>, shape: vec4<f32>, progress: f32, inward: bool) -> vec2<f32> {
    let pixel = radial_pixel(point);
    let way = select(length(point), 1.0 - length(point), inward);
    if shape.z <= 1.0 {
        return vec2(shape.z * ring_strength(way - progress, shape, pixel), progress);
    }
    let first = lead(shape, progress);
    // Only rings that have started and not finished.
    let oldest = max(ceil((first - 1.0001) / shape.w), 0.0);
    let newest = min(floor(max(first, 0.0) / shape.w), shape.z - 1.0);
    let place = first - shape.w * clamp(round((first - way) / shape.w), min(oldest, newest), newest);

    // Rings closer than three pixels blur to their mean.
    let mean = step(abs(way - place), 0.5 * shape.w) * min(shape.x * (2.0 - shape.y) / shape.w, 1.0);
    let strength = mix(ring_strength(way - place, shape, pixel), mean, smoothstep(0.3, 0.6, pixel / shape.w));
    return vec2(select(0.0, strength, oldest <= newest), place);
}
