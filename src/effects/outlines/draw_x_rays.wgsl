// Fills the mask, at a depth a little before its own. The pipeline keeps only what the scene hides.

#import bevy_shaderworks::{
    dots::{LINE, ROUND, screen_cover},
    highlights::{Drawn, highlights, own_depth, owner_at},
    view::{depth_before, depth_per_pixel, pixel_in_viewport},
}

// These mirror `XRayForm`.
const FLAT: f32 = 0.0;
const DOTS: f32 = 1.0;

// What is between dots or strokes has this much of the colour.
const WASH: f32 = 0.12;

// Of the 3 × 3 pixels here, the weighted share that is this owner's.
fn share_owned(pixel: vec2<i32>, owner: vec2<u32>) -> f32 {
    var share = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let away = vec2(tap % 3, tap / 3) - 1;
        let weights = 2.0 - abs(vec2<f32>(away));
        share += weights.x * weights.y * f32(all(owner_at(pixel + away) == owner)) / 16.0;
    }
    return share;
}

// From 0 to 1: whether the pixel is within this many of the hierarchy's edge.
fn on_edge(pixel: vec2<f32>, owner: vec2<u32>, width: f32) -> f32 {
    var outside = 0.0;
    var arm = vec2(width + 0.7, 0.0);
    for (var tap = 0; tap < 16; tap++) {
        outside += f32(any(owner_at(vec2<i32>(pixel + arm)) != owner));
        arm = vec2(0.9239 * arm.x - 0.3827 * arm.y, 0.3827 * arm.x + 0.9239 * arm.y);
    }
    return saturate(outside / 4.0) * min(width, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> Drawn {
    // The scene has samples all over the pixel, so the nearest depth around it is the one to compare.
    let pixel = vec2<i32>(position.xy);
    var foremost = pixel;
    var depth = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let other = pixel + vec2(tap % 3, tap / 3) - 1;
        let found = own_depth(other);
        foremost = select(foremost, other, found > depth);
        depth = max(depth, found);
    }
    let owner = owner_at(foremost);
    let look = highlights.looks[owner.x];
    var cover = 0.0;
    if owner.x != 0u {
        cover = smoothstep(0.15, 0.85, share_owned(pixel, owner));
        // Where it meets another that is behind it, that one fills the rest.
        cover = max(cover, f32(owner_at(pixel).x != 0u && any(owner_at(pixel) != owner)));
        if look.shape.x != FLAT {
            let at = pixel_in_viewport(position.xy);
            let spacing = look.shape.y * highlights.pixel_ratio;
            let turn = vec2(sqrt(0.5));
            let marks = select(screen_cover(at, spacing, turn, LINE, 0.35), screen_cover(at, spacing, turn, ROUND, 0.4), look.shape.x == DOTS);
            cover *= max(mix(WASH, 1.0, marks), on_edge(position.xy, owner, look.shape.z * highlights.pixel_ratio));
        }
        depth = depth_before(position.xy, depth + 2.0 * depth_per_pixel(depth), look.shape.w);
    }
    if cover <= 0.0 {
        discard;
    }
    return Drawn(vec4(look.color.rgb, look.color.a * cover), depth);
}
