// Sums up the marks in each tile.

#import bevy_shaderworks::line_marks::{TILE, Tile, pack_tile, unpack_mark}

@group(1) @binding(3) var marks: texture_2d<f32>;

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let corner = vec2<i32>(position.xy) * TILE;
    let last = vec2<i32>(textureDimensions(marks)) - 1;
    var tile = Tile(0.0, vec2(TILE), vec2(-1), 0.0);
    for (var y = 0; y < TILE; y++) {
        for (var x = 0; x < TILE; x++) {
            let texel = textureLoad(marks, min(corner + vec2(x, y), last), 0);
            if any(texel != vec4(0.0)) {
                let mark = unpack_mark(texel);
                tile.crowding += mark.bustle / f32(TILE * TILE);
                tile.first = select(tile.first, min(tile.first, vec2(x, y)), mark.width > 0.0);
                tile.last = select(tile.last, max(tile.last, vec2(x, y)), mark.width > 0.0);
                tile.widest = max(tile.widest, mark.width);
            }
        }
    }
    return pack_tile(tile);
}
