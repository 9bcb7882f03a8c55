// What the passes share: the highlighted meshes' own depth and mask, and the seeds of outlines.

#define_import_path bevy_shaderworks::highlights

#import bevy_shaderworks::view::within_viewport

// These mirror pass.rs.
struct Look {
    color: vec4<f32>,
    shape: vec4<f32>,
}

struct Highlights {
    pixel_ratio: f32,
    stride: i32,
    unused: vec2<f32>,
    looks: array<Look, 256>,
}

@group(1) @binding(0) var<uniform> highlights: Highlights;
@group(1) @binding(1) var nearest: sampler;
@group(1) @binding(3) var depths: texture_2d<f32>;
@group(1) @binding(4) var mask: texture_2d<f32>;

// In pixels. A seed's place has room for a little more.
const FARTHEST: f32 = 120.0;

fn own_depth(pixel: vec2<i32>) -> f32 {
    return textureSampleLevel(depths, nearest, (vec2<f32>(within_viewport(pixel)) + 0.5) / vec2<f32>(textureDimensions(depths)), 0.0).x;
}

// The numbers of a pixel's look and hierarchy. Both are 0 where there is none.
fn owner_at(pixel: vec2<i32>) -> vec2<u32> {
    return vec2<u32>(255.5 - 255.0 * textureLoad(mask, within_viewport(pixel), 0).xy);
}

// An outline's width and glow, in pixels.
fn sizes_of(look: u32) -> vec2<f32> {
    let sizes = highlights.looks[look].shape.xy * highlights.pixel_ratio;
    return sizes * min(1.0, FARTHEST / max(sizes.x + sizes.y, 1.0));
}

// A point on the edge of a hierarchy.
struct Seed {
    // From the centre of the pixel that knows of it.
    away: vec2<f32>,
    owner: vec2<u32>,
    depth: f32,
}

// Sixteenths of a pixel, and a depth without the two top bits that are never set.
fn pack_seed(seed: Seed) -> vec2<u32> {
    let away = vec2<u32>(clamp(round(16.0 * seed.away) + 2048.0, vec2(0.0), vec2(4095.0)));
    return vec2((away.x << 20u) | (away.y << 8u), (bitcast<u32>(seed.depth) << 2u) & 0xffffff00u) | seed.owner;
}

fn unpack_seed(texel: vec2<u32>) -> Seed {
    let away = (vec2<f32>(vec2(texel.x >> 20u, (texel.x >> 8u) & 4095u)) - 2048.0) / 16.0;
    return Seed(away, texel & vec2(255u), bitcast<f32>((texel.y & 0xffffff00u) >> 2u));
}

struct Drawn {
    @location(0) color: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}
