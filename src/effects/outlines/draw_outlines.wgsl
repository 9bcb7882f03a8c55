// Draws each pixel by its distance from its seed, at about the seed's depth, so that walls hide it.

#import bevy_shaderworks::{
    highlights::{Drawn, highlights, own_depth, owner_at, sizes_of, unpack_seed},
    view::{depth_per_pixel, viewport},
}

@group(1) @binding(5) var seeds: texture_2d<u32>;

// It leans towards the camera by this many pixels for each pixel outwards, which keeps it above the floor
// before a character's feet, but by no more than this share of the view's height.
const LEAN: f32 = 4.0;
const MOST_LEAN: f32 = 0.05;

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> Drawn {
    let pixel = vec2<i32>(position.xy);
    let texel = textureLoad(seeds, pixel, 0).xy;
    let seed = unpack_seed(texel);
    var cover = 0.0;
    var depth = seed.depth;
    if texel.x != 0u {
        let sizes = sizes_of(seed.owner.x);
        let is_own = all(owner_at(pixel) == seed.owner);
        let distance = select(length(seed.away), 0.0, is_own);
        let light = 1.0 - saturate((distance - sizes.x) / max(sizes.y, 1.0e-3));
        cover = max(saturate(sizes.x - distance + 0.5) * min(2.0 * sizes.x, 1.0), 0.55 * light * light * light * min(sizes.y, 1.0));
        // It laps a little over the mesh's own soft edge, so that no background shows between them.
        cover *= select(1.0, saturate(1.1 - 1.7 * length(seed.away)), is_own);
        depth = select(depth, max(depth, own_depth(pixel)), is_own);
        depth += depth_per_pixel(depth) * min(LEAN * (distance + 2.0), MOST_LEAN * viewport().w);
    }
    if cover <= 0.0 {
        discard;
    }
    let color = highlights.looks[seed.owner.x].color;
    return Drawn(vec4(color.rgb, color.a * cover), saturate(depth));
}
