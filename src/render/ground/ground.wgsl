// Finds where the scene lies in a marking's box, from the depth of what was drawn before it.

#define_import_path bevy_shaderworks::ground

#import bevy_shaderworks::view::{NOWHERE, clip_position, clip_step, normal_from_clip, safe_normalize, toward_camera, viewport, world_from_ndc}

#ifdef BINDLESS
#import bevy_render::bindless::bindless_textures_2d

// Its index, from `choose_canvas`.
var<private> scene_depth: u32;
#else
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var scene_depth: texture_2d<f32>;
#endif

// Mirrors `OnGround::texel`.
struct Reach {
    above: f32,
    below: f32,
    // The cosines of the slopes at which it is gone, and at which it begins to fade.
    steepest: f32,
    steep: f32,
}

fn unpack_reach(packed: vec4<f32>) -> Reach {
    return Reach(packed.x, packed.y, packed.z, packed.w);
}

// Each takes a world position to one of the marking's own: across and up it, from -1 to 1, and
// the height above it in world units.
struct Frame {
    across: vec4<f32>,
    up: vec4<f32>,
    height: vec4<f32>,
}

// `plane` holds the marking's two half-axes and its centre. `outward` is on the side that it faces.
fn frame_of(plane: mat3x3<f32>, outward: vec3<f32>) -> Frame {
    let area = cross(plane[0], plane[1]);
    let squared = max(dot(area, area), 1.0e-30);
    let across = cross(plane[1], area) / squared;
    let up = cross(area, plane[0]) / squared;
    let normal = safe_normalize(faceForward(area, -outward, area));
    return Frame(vec4(across, -dot(across, plane[2])), vec4(up, -dot(up, plane[2])), vec4(normal, -dot(normal, plane[2])));
}

// The least w of a clip position that is before the camera.
const NEAREST: f32 = 1.0e-3;

// A clip position in the rectangle of the view that holds the whole box. `place` is from -1 to 1
// across that, and may go beyond.
fn over_box(place: vec2<f32>, plane: mat3x3<f32>, normal: vec3<f32>, reach: Reach) -> vec4<f32> {
    let first = clip_position(plane * vec3(-1.0, -1.0, 1.0) - reach.below * normal).xyw;
    let sides = mat3x3(clip_step(2.0 * plane[0]).xyw, clip_step(2.0 * plane[1]).xyw, clip_step((reach.above + reach.below) * normal).xyw);
    var low = vec2(1.0e9);
    var high = vec2(-1.0e9);
    // Each of the twelve edges, cut where it passes behind the camera.
    for (var edge = 0u; edge < 12u; edge++) {
        let side = edge / 4u;
        let start = first + f32(edge & 1u) * sides[(side + 1u) % 3u] + f32((edge >> 1u) & 1u) * sides[(side + 2u) % 3u];
        let end = start + sides[side];
        if max(start.z, end.z) > NEAREST {
            let cut = mix(start, end, saturate((NEAREST - start.z) / select(end.z - start.z, 1.0, end.z == start.z))).xy / NEAREST;
            let from_point = select(cut, start.xy / max(start.z, NEAREST), start.z > NEAREST);
            let to_point = select(cut, end.xy / max(end.z, NEAREST), end.z > NEAREST);
            low = min(low, min(from_point, to_point));
            high = max(high, max(from_point, to_point));
        }
    }
    low = max(low, vec2(-1.0));
    high = min(high, vec2(1.0));
    return select(NOWHERE, vec4(mix(low, high, 0.5 + 0.5 * place), 0.5, 1.0), all(low < high));
}

// A few steps of the 24 bits that Bevy keeps of a layer's depth.
const LIFT: f32 = 3.0e-7;

struct Ground {
    // From -1 to 1 over the marking.
    point: vec2<f32>,
    position: vec3<f32>,
    // 0 outside the box, and on faces that are too steep.
    opacity: f32,
    // The pixel, at a depth just before the ground's: order-independent transparency sorts by it.
    frag_coord: vec4<f32>,
}

// Negative on what is not ground.
fn signed_depth_at(pixel: vec2<f32>) -> f32 {
    let within = vec2<i32>(clamp(pixel, viewport().xy, viewport().xy + viewport().zw - 1.0));
#ifdef BINDLESS
    return textureLoad(bindless_textures_2d[scene_depth], within, 0).x;
#else
    return textureLoad(scene_depth, within, 0).x;
#endif
}

fn depth_at(pixel: vec2<f32>) -> f32 {
    return abs(signed_depth_at(pixel));
}

// The slope on the side that runs on straighter: the other may cross an edge or a fold.
fn slope_at(pixel: vec2<f32>, depth: f32, step: vec2<f32>) -> f32 {
    let before = depth - depth_at(pixel - step);
    let after = depth_at(pixel + step) - depth;
    let bends = abs(vec2(depth_at(pixel - step) - depth_at(pixel - 2.0 * step) - before, depth_at(pixel + 2.0 * step) - depth_at(pixel + step) - after));
    return select(before, after, bends.y < bends.x);
}

fn ndc_of(pixel: vec2<f32>) -> vec2<f32> {
    return ((pixel - viewport().xy) / viewport().zw - 0.5) * vec2(2.0, -2.0);
}

// The scene's depth at a pixel, and its slopes from there.
fn surface_at(pixel: vec2<f32>) -> vec3<f32> {
    let depth = depth_at(pixel);
    return vec3(slope_at(pixel, depth, vec2(1.0, 0.0)), slope_at(pixel, depth, vec2(0.0, 1.0)), depth);
}

fn position_at(pixel: vec2<f32>, depth: f32) -> vec4<f32> {
    return vec4(world_from_ndc(vec3(ndc_of(pixel), max(depth, 1.0e-7))), 1.0);
}

fn ground_at(pixel: vec2<f32>, frame: Frame, reach: Reach) -> Ground {
    let surface = surface_at(pixel);
    let position = position_at(pixel, surface.z);
    // Depth is a plane in clip space wherever the surface is one in the world.
    let slopes = surface.xy * viewport().zw * vec2(0.5, -0.5);
    let tilt = normal_from_clip(vec4(slopes, -1.0, surface.z - dot(slopes, ndc_of(pixel))));
    let normal = safe_normalize(faceForward(tilt, -toward_camera(position.xyz), tilt));
    let height = dot(frame.height, position);
    let within = saturate(4.0 - 4.0 * max(height / reach.above, -height / reach.below));
    let level = smoothstep(reach.steepest, reach.steep, dot(normal, frame.height.xyz));
    let is_inside = signed_depth_at(pixel) > 0.0 && max(abs(dot(frame.across, position)), abs(dot(frame.up, position))) <= 1.25;

    // Effects anti-alias by derivatives, which are taken within blocks of 2 × 2 pixels. A block
    // shares one plane, or one that spans an edge would blur the whole effect into a line.
    let corner = 2.0 * floor(0.5 * pixel) + 0.5;
    let on_plane = position_at(pixel, dot(surface_at(corner), vec3(pixel - corner, 1.0)));
    let point = vec2(dot(frame.across, on_plane), dot(frame.up, on_plane));
    let sides = saturate((1.0 - abs(point)) / max(fwidth(point), vec2(1.0e-6)) + 0.5);
    let opacity = select(0.0, within * level * sides.x * sides.y, is_inside);
    return Ground(clamp(point, vec2(-2.0), vec2(2.0)), position.xyz, opacity, vec4(pixel, surface.z + LIFT, 1.0));
}
