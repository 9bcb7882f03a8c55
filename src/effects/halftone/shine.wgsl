// How an illustrator shows what a surface is made of: rim light, metal, glints, glass and glow.

#define_import_path bevy_shaderworks::shine

#import bevy_pbr::mesh_view_bindings::view
#import bevy_shaderworks::{lights::Point, color::luminance, view::{safe_normalize, viewport}}

// Ground that curves more gently than a ball of this radius, in world units, is terrain.
const SMALLEST_HILL: f32 = 2.5;
// The farthest that a rim of width 1 reaches from its outline, as a share of the view's height.
const WIDEST_RIM: f32 = 0.03;

// How far a curved surface runs before its outline, in pixels. The square of N·V falls evenly
// to zero there.
fn pixels_to_outline(point: Point) -> f32 {
    let facing = dot(point.mesh_normal, point.toward_eye);
    return abs(facing) / max(2.0 * length(vec2(dpdx(facing), dpdy(facing))), 1.0e-6);
}

// From 0 to 1: whether a surface curves enough to have an outline or a glint. A floor also
// grazes the view, and mirrors the sun.
fn roundness(point: Point) -> f32 {
    let turn = length(fwidth(point.mesh_normal));
    let curvature = turn / max(length(fwidth(point.position)), 1.0e-9);
    let terrain = smoothstep(0.6, 0.85, point.mesh_normal.y) * (1.0 - smoothstep(0.6, 1.2, curvature * SMALLEST_HILL));
    return smoothstep(0.5, 2.0, turn / max(length(fwidth(point.toward_eye)), 1.0e-4)) * (1.0 - terrain);
}

fn rim_share(point: Point, width: f32) -> f32 {
    let facing = dot(point.mesh_normal, point.toward_eye);
    let inside = saturate((width - facing) / max(fwidth(facing), 1.0e-4) + 0.5);
    return inside * saturate(max(WIDEST_RIM * viewport().w, 8.0) * width - pixels_to_outline(point) + 0.5) * roundness(point);
}

// Multiplies a metal's colour: bright sky, a dark horizon, then ground. Roughness blurs them away.
fn metal_bands(point: Point, roughness: f32) -> f32 {
    let upward = reflect(-point.toward_eye, point.normal).y;
    let blur = fwidth(upward) + 0.5 * pow(roughness, 4.0) + 1.0e-4;
    let sky = mix(1.35, 0.85, smoothstep(0.3, 0.9, upward));
    let ground = mix(0.62, 0.16, smoothstep(-blur, blur, upward + 0.42));
    return mix(mix(ground, sky, smoothstep(-blur, blur, upward - 0.05)), 0.7, smoothstep(0.45, 1.0, roughness));
}

// From 0 to 1: a hard spot of light, which only a smooth surface has.
fn glint_share(specular: vec3<f32>, roughness: f32) -> f32 {
    return smoothstep(0.35, 0.6, luminance(specular)) * (1.0 - smoothstep(0.35, 0.48, roughness));
}

// From 0 to 1: a drawn highlight, with a hard edge. Roughness shrinks it away.
fn spot_share(point: Point, specular: vec3<f32>, roughness: f32) -> f32 {
    let level = min(luminance(specular), 1.5) - mix(0.45, 0.8, roughness);
    return saturate(level / max(fwidth(level), 1.0e-4) + 0.5) * roundness(point) * (1.0 - smoothstep(0.55, 0.9, roughness));
}

// Two slanting streaks, fixed to the world, that tell a flat pane from a hole.
fn pane_streaks(point: Point) -> f32 {
    let across = dot(point.position - 0.6 * point.toward_eye, vec3(0.45, 0.55, 0.4));
    let edge = fwidth(across) + 1.0e-5;
    let at = fract(across);
    let streaks = saturate((0.05 - abs(at - 0.3)) / edge + 0.5) + saturate((0.015 - abs(at - 0.42)) / edge + 0.5);
    return streaks * (1.0 - smoothstep(0.02, 0.06, edge));
}

// Two curved glints near the outline of round glass, a long one above and a short one below.
fn crescents(point: Point) -> f32 {
    let facing = dot(point.mesh_normal, point.toward_eye);
    let around = dot(safe_normalize((view.view_from_world * vec4(point.mesh_normal - facing * point.toward_eye, 0.0)).xyz).xy, vec2(-0.6, 0.8));
    let half_width = max(0.5 * (around - 0.75), 0.6 * (-around - 0.9));
    return saturate((half_width - abs(facing - 0.6)) / max(fwidth(facing), 1.0e-4) + 0.5) * saturate(50.0 * half_width);
}

// Keeps the hue of light that is brighter than white, and pales it towards the middle of its
// shape, as a lamp's glass does.
fn glowing(point: Point, emissive: vec3<f32>) -> vec3<f32> {
    let peak = max(max(emissive.r, emissive.g), max(emissive.b, 1.0));
    let core = smoothstep(0.55, 1.0, dot(point.mesh_normal, point.toward_eye)) * roundness(point);
    return mix(emissive / peak, vec3(1.0), mix(0.1, 1.15, core * core) * (1.0 - 1.0 / peak));
}
