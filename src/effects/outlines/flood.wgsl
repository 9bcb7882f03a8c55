// One step of the flood: each pixel takes the best seed that it, or one of eight others a stride away, knows of.

#import bevy_shaderworks::{
    highlights::{Seed, highlights, own_depth, owner_at, pack_seed, sizes_of, unpack_seed},
    view::within_viewport,
}

@group(1) @binding(5) var seeds: texture_2d<u32>;

// Added to the distance of a seed whose outline cannot show here. It is still passed on if there is no other.
const UNSEEN: f32 = 1000.0;

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec2<u32> {
    let pixel = vec2<i32>(position.xy);
    var best: Seed;
    var least = 2.0 * UNSEEN;
    for (var tap = 0; tap < 9; tap++) {
        let other = within_viewport(pixel + highlights.stride * (vec2(tap % 3, tap / 3) - 1));
        let texel = textureLoad(seeds, other, 0).xy;
        if texel.x != 0u {
            var seed = unpack_seed(texel);
            seed.away += vec2<f32>(other - pixel);
            let sizes = sizes_of(seed.owner.x);
            let distance = length(seed.away);
            let is_hidden = select(own_depth(pixel) > seed.depth, distance > 1.5, all(owner_at(pixel) == seed.owner));
            // A line wins over another's glow.
            let score = distance - sizes.x + UNSEEN * f32(is_hidden);
            if score < least && distance < sizes.x + sizes.y + 2.0 {
                best = seed;
                least = score;
            }
        }
    }
    return select(vec2(0u), pack_seed(best), best.owner.x != 0u);
}
