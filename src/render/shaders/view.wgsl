// The camera, for targets that do not use Bevy's 3D bindings, and sizes on its screen.

#define_import_path bevy_shaderworks::view

#import bevy_render::view::{ColorGrading, View}

#ifdef TARGET_MESH_3D
#import bevy_pbr::mesh_view_bindings::view
#else ifdef SPLICED
#import bevy_pbr::mesh_view_bindings::view
#else
@group(0) @binding(0) var<uniform> view: View;
#endif

fn clip_position(world_position: vec3<f32>) -> vec4<f32> {
    return view.clip_from_world * vec4(world_position, 1.0);
}

// The change in a clip position for one world unit along `way`.
fn clip_step(way: vec3<f32>) -> vec4<f32> {
    return view.clip_from_world * vec4(way, 0.0);
}

fn world_from_ndc(ndc: vec3<f32>) -> vec3<f32> {
    let unprojected = view.world_from_clip * vec4(ndc, 1.0);
    return unprojected.xyz / unprojected.w;
}

// A normal in the world, of any length, to the plane that has these coefficients in clip space.
fn normal_from_clip(plane: vec4<f32>) -> vec3<f32> {
    return (plane * view.clip_from_world).xyz;
}

// The way opposite to where the camera looks.
fn camera_back() -> vec3<f32> {
    return view.world_from_view[2].xyz;
}

// Origin and size, in physical pixels.
fn viewport() -> vec4<f32> {
    return view.main_pass_viewport;
}

fn within_viewport(pixel: vec2<i32>) -> vec2<i32> {
    return clamp(pixel, vec2<i32>(viewport().xy), vec2<i32>(viewport().xy + viewport().zw) - 1);
}

fn is_orthographic() -> bool {
    return view.clip_from_view[3].w == 1.0;
}

fn toward_camera(world_position: vec3<f32>) -> vec3<f32> {
#ifdef ON_GROUND
    // With a branch, Mesa 22 compiles a marker again for every draw. Without one, inks take more registers.
    return select(safe_normalize(view.world_position - world_position), camera_back(), is_orthographic());
#else
    if is_orthographic() {
        return camera_back();
    }
    return safe_normalize(view.world_position - world_position);
#endif
}

// The direction in the world that a perspective camera sees at this point of its view.
fn sight_through(ndc: vec2<f32>) -> vec3<f32> {
    return normalize((view.world_from_view * vec4((view.view_from_clip * vec4(ndc, 1.0, 1.0)).xyz, 0.0)).xyz);
}

// Pixels that one world unit covers, at the depth whose clip-space w is given.
fn pixels_per_unit(clip_w: f32) -> f32 {
    return 0.5 * viewport().w * abs(view.clip_from_view[1].y) / clip_w;
}

// From the top-left of the render target, as `@builtin(position)` counts.
fn pixel_from_clip(clip: vec4<f32>) -> vec2<f32> {
    return viewport().xy + (clip.xy / clip.w * vec2(0.5, -0.5) + 0.5) * viewport().zw;
}

// That times `clip.w`, which is also in `z`: it can be interpolated.
fn scaled_pixel(clip: vec4<f32>) -> vec3<f32> {
    return vec3(viewport().xy * clip.w + (clip.xy * vec2(0.5, -0.5) + 0.5 * clip.w) * viewport().zw, clip.w);
}

// How far an offset in the world goes to the camera's right, and up.
fn across_view(offset: vec3<f32>) -> vec2<f32> {
    return vec2(dot(offset, safe_normalize(view.world_from_view[0].xyz)), dot(offset, safe_normalize(view.world_from_view[1].xyz)));
}

fn clip_from_pixel(pixel: vec2<f32>, depth: f32) -> vec4<f32> {
    return vec4(((pixel - viewport().xy) / viewport().zw - 0.5) * vec2(2.0, -2.0), depth, 1.0);
}

// In the camera's own space.
fn view_position(pixel: vec2<f32>, depth: f32) -> vec3<f32> {
    let position = view.view_from_clip * clip_from_pixel(pixel, depth);
    return position.xyz / position.w;
}

// The change in depth over a step towards the camera that is as long as a pixel is wide there.
fn depth_per_pixel(depth: f32) -> f32 {
    let scale = select(depth, abs(view.clip_from_view[2].z), is_orthographic());
    return max(scale, 1.0e-20) / (0.5 * viewport().w * abs(view.clip_from_view[1].y));
}

// The depth of what is this many world units nearer the camera.
fn depth_before(pixel: vec2<f32>, depth: f32, units: f32) -> f32 {
    let clip = view.clip_from_view * vec4(view_position(pixel, max(depth, 1.0e-12)) + vec3(0.0, 0.0, units), 1.0);
    return saturate(clip.z / max(clip.w, 1.0e-9));
}

// From the viewport's bottom-left corner.
fn pixel_in_viewport(frag_coord: vec2<f32>) -> vec2<f32> {
    return vec2(frag_coord.x - viewport().x, viewport().y + viewport().w - frag_coord.y);
}

// Where Bevy keeps this fragment's ambient occlusion.
fn ssao_texel(frag_coord: vec2<f32>) -> vec2<i32> {
#ifdef BEVY_0_20
    return vec2<i32>(frag_coord - view.viewport.xy);
#else
    return vec2<i32>(frag_coord);
#endif
}

fn color_grading() -> ColorGrading {
    return view.color_grading;
}

// Zero for zero, where `normalize` gives NaN.
fn safe_normalize(vector: vec3<f32>) -> vec3<f32> {
    return vector * inverseSqrt(max(dot(vector, vector), 1.0e-30));
}

// Where unwanted vertices go, leaving triangles of no area. It is in view, which saves clipping them.
const NOWHERE: vec4<f32> = vec4(0.0, 0.0, 0.5, 1.0);
