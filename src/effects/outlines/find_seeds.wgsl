// Puts a seed in each pixel on the edge of an outlined hierarchy.

#import bevy_shaderworks::highlights::{Seed, own_depth, owner_at, pack_seed}

// Another hierarchy that is in front does not end this one.
fn is_inside(pixel: vec2<i32>, owner: vec2<u32>, depth: f32) -> bool {
    let other = owner_at(pixel);
    return all(other == owner) || (other.x != 0u && own_depth(pixel) > depth);
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec2<u32> {
    let pixel = vec2<i32>(position.xy);
    let owner = owner_at(pixel);
    if owner.x == 0u {
        return vec2(0u);
    }
    let depth = own_depth(pixel);
    let in_row = is_inside(pixel - vec2(1, 0), owner, depth) && is_inside(pixel + vec2(1, 0), owner, depth);
    if in_row && is_inside(pixel - vec2(0, 1), owner, depth) && is_inside(pixel + vec2(0, 1), owner, depth) {
        return vec2(0u);
    }

    // The mask is a flight of stairs. The edge is where a blur of it is half full.
    var share = 0.0;
    var inward = vec2(0.0);
    for (var tap = 0; tap < 25; tap++) {
        let away = vec2(tap % 5, tap / 5) - 2;
        let weights = (3.0 - abs(vec2<f32>(away))) / 9.0;
        let weight = weights.x * weights.y * f32(is_inside(pixel + away, owner, depth));
        share += weight;
        inward += weight * vec2<f32>(away);
    }
    let outward = -inward / max(length(inward), 0.1);
    return pack_seed(Seed(outward * clamp(3.0 * (share - 0.5), 0.0, 1.0), owner, depth));
}
