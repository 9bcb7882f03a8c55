// What the passes of press.rs share.

#define_import_path bevy_shaderworks::press

#import bevy_shaderworks::{
    dot_screen::{DotPlace, DotScreen, cell_pixels, inked_evenly},
    dots::ROUND,
    finish::tonemapped,
    inks::{Inks, Proofs, aglow, print},
}

// Mirrors `PressUniform` in press.rs.
struct Press {
    inks: Inks,
    dots: DotScreen,
    pixel_ratio: f32,
    unused: f32,
    spare: vec2<f32>,
}

@group(1) @binding(0) var<uniform> press: Press;
@group(1) @binding(3) var picture: texture_2d<f32>;
@group(1) @binding(4) var mask: texture_2d<f32>;

// White paint under Bevy's default sun is nearly this bright, and is no glow.
const SUNLIT: f32 = 4.0;

struct Orders {
    needs_ink: bool,
    // The share of the pixel that was not tonemapped.
    too_bright: f32,
    keeps_color: bool,
}

fn orders_at(pixel: vec2<i32>) -> Orders {
    let size = vec2<i32>(textureDimensions(mask));
    let given = (1.0 - textureLoad(mask, min(pixel, size - 1), 0).rgb) * f32(size.x > 1);
    return Orders(given.x > 0.01, given.y, given.z > 0.01);
}

fn peak_of(color: vec3<f32>) -> f32 {
    return max(max(color.r, color.g), color.b);
}

fn proofs_of(color: vec3<f32>) -> Proofs {
    return Proofs(color, color, color, color);
}

// Paper comes back in dots of its own, between those of the key ink. Returns their share of this pixel.
fn bared(place: DotPlace, share: f32) -> f32 {
    let key = press.inks.screen;
    var between = place;
    between.at += 0.5 * cell_pixels(key, place.pixel_ratio) * vec2(key.turn.x - key.turn.y, key.turn.x + key.turn.y);
    return inked_evenly(between, key, ROUND, share);
}

// The picture, with its orders carried out.
fn pressed(position: vec4<f32>, place: DotPlace, orders: Orders) -> vec4<f32> {
    let source = textureLoad(picture, vec2<i32>(position.xy), 0);
    var color = clamp(source.rgb, vec3(0.0), vec3(1.0e4));
    var glow = 1.0;
#ifdef HDR
    if orders.too_bright > 0.0 {
        glow = max(peak_of(color) / SUNLIT, 1.0);
        // At an edge, the rest of the pixel is no brighter than paper.
        color = mix(min(color, vec3(1.0)), tonemapped(color, position), orders.too_bright);
    }
#endif
#ifdef INKS
    if orders.needs_ink {
        let cover = clamp(source.a, 1.0e-3, 1.0);
        color = print(press.inks, place, position.xy, proofs_of(color / cover)) * cover;
    }
#endif
    return vec4(aglow(color, glow), source.a);
}
