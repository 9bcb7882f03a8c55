// Tells each tile which of its pixels a line may reach, and how crowded its surroundings are.

#import bevy_shaderworks::{
    line_marks::{TILE, Tile, fineness_unit, lines, pack_tile, reach_of, unpack_tile},
    view::viewport,
}

@group(1) @binding(2) var blending: sampler;
@group(1) @binding(3) var counts: texture_2d<f32>;

// Fine edges in each `fineness_unit`: as many as still have their lines, and as many as have none.
const CROWDS: vec2<f32> = vec2(0.08, 0.16);
// From one tap to the next, in that unit.
const STRIDE: f32 = 13.0;

fn crowding_at(middle: vec2<f32>, size: vec2<f32>) -> f32 {
    var density = 0.0;
    for (var tap = 0; tap < 16; tap++) {
        let away = vec2<f32>(vec2(tap & 3, tap >> 2u)) - 1.5;
        let pixel = middle + away * STRIDE * fineness_unit();
        let within = min(max(pixel, viewport().xy + f32(TILE)), viewport().xy + viewport().zw - f32(TILE));
        let weights = (2.5 - abs(away)) / 6.0;
        density += weights.x * weights.y * textureSampleLevel(counts, blending, within / (size * f32(TILE)), 0.0).x;
    }
    return smoothstep(CROWDS.x, CROWDS.y, density * fineness_unit());
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let size = vec2<f32>(textureDimensions(counts));
    var tile = Tile(0.0, vec2(TILE), vec2(-1), 0.0);
    let radius = (reach_of(lines.widest) + TILE - 1) / TILE;
    for (var y = -radius; y <= radius; y++) {
        for (var x = -radius; x <= radius; x++) {
            let other = unpack_tile(textureLoad(counts, clamp(vec2<i32>(position.xy) + vec2(x, y), vec2(0), vec2<i32>(size) - 1), 0));
            let first = vec2(x, y) * TILE + other.first - reach_of(other.widest);
            let last = vec2(x, y) * TILE + other.last + reach_of(other.widest);
            if other.widest > 0.0 && all(first < vec2(TILE)) && all(last >= vec2(0)) {
                tile = Tile(tile.crowding, min(tile.first, first), max(tile.last, last), max(tile.widest, other.widest));
            }
        }
    }
    tile.crowding = crowding_at(position.xy * f32(TILE), size);
    return pack_tile(tile);
}
