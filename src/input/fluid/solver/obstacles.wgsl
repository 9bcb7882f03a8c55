// Turns a game's image into a mask, and the mask into the share of each face that is open.

#import bevy_shaderworks::fluid_cells::{Texel, cover, extra_at, fine, integers, tick}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Texel {
    return cover(corner);
}

// Filtered here because not every format can be.
struct Taps {
    near: vec2<i32>,
    far: vec2<i32>,
    blend: vec2<f32>,
}

fn taps_at(uv: vec2<f32>, size: vec2<u32>) -> Taps {
    let place = clamp(uv * vec2<f32>(size) - 0.5, vec2(0.0), vec2<f32>(size - 1u));
    return Taps(vec2<i32>(place), vec2<i32>(ceil(place)), fract(place));
}

fn solidity(corners: vec4<f32>, blend: vec2<f32>) -> vec4<f32> {
    let sides = mix(corners.xz, corners.yw, blend.x);
    return vec4(smoothstep(0.3, 0.5, mix(sides.x, sides.y, blend.y)));
}

fn white(x: i32, y: i32) -> f32 {
    let color = saturate(textureLoad(fine, vec2(x, y), 0));
    return color.r * color.a;
}

fn integer_white(x: i32, y: i32) -> f32 {
    return saturate(f32(textureLoad(integers, vec2(x, y), 0).r) / 255.0);
}

@fragment
fn read_mask(in: Texel) -> @location(0) vec4<f32> {
    let at = taps_at(in.uv, textureDimensions(fine));
    let upper = vec2(white(at.near.x, at.near.y), white(at.far.x, at.near.y));
    return solidity(vec4(upper, white(at.near.x, at.far.y), white(at.far.x, at.far.y)), at.blend);
}

@fragment
fn read_integer_mask(in: Texel) -> @location(0) vec4<f32> {
    let at = taps_at(in.uv, textureDimensions(integers));
    let upper = vec2(integer_white(at.near.x, at.near.y), integer_white(at.far.x, at.near.y));
    return solidity(vec4(upper, integer_white(at.near.x, at.far.y), integer_white(at.far.x, at.far.y)), at.blend);
}

// Follows three lines from this cell to the next, so that a wall thinner than a cell still holds.
fn openness(uv: vec2<f32>, through: vec2<f32>, along: vec2<f32>) -> f32 {
    var open = 0.0;
    for (var line = -1.0; line <= 1.0; line += 1.0) {
        var solid = 0.0;
        for (var share = 0.0; share <= 1.0; share += 0.25) {
            solid = max(solid, extra_at(uv + along * line / 3.0 + through * share).r);
        }
        open += step(solid, 0.4) / 3.0;
    }
    return open;
}

// `extra` is the mask.
@fragment
fn open_faces(in: Texel) -> @location(0) vec4<f32> {
    let across = vec2(1.0 / tick.grid.x, 0.0);
    let down = vec2(0.0, 1.0 / tick.grid.y);
    let open = vec2(openness(in.uv, across, down), openness(in.uv, down, across));
    return vec4(select(vec2(0.0), open, in.position.xy < tick.grid - 1.0), 0.0, 0.0);
}
