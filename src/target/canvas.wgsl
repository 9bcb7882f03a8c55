// One face for four targets, so that a flat effect is written once.

#define_import_path bevy_shaderworks::canvas

#import bevy_shaderworks::{finish::finish, table::texel, view::viewport}

#ifdef VISIBILITY_RANGE_DITHER
#import bevy_pbr::pbr_functions::visibility_range_dither
#endif

// Each target's vertex stage writes these locations.
struct Fragment {
    @builtin(position) position: vec4<f32>,
#ifdef TARGET_MESH_3D
    @location(0) world_position: vec3<f32>,
#ifdef VERTEX_UVS_A
    @location(2) uv: vec2<f32>,
#endif
    @location(6) @interpolate(flat) entity: vec2<u32>,
#ifdef VISIBILITY_RANGE_DITHER
    @location(7) @interpolate(flat) crossfade: i32,
#endif
#ifdef REST_POSE
    @location(8) rest_position: vec4<f32>,
    @location(9) rest_normal: vec3<f32>,
#endif
#else
    @location(0) uv: vec2<f32>,
#ifdef TARGET_MESH_2D
    @location(1) @interpolate(flat) entity: vec2<u32>,
#endif
#ifdef TARGET_UI
    @location(1) border_widths: vec4<f32>,
    @location(2) border_radius: vec4<f32>,
    @location(3) @interpolate(flat) size: vec2<f32>,
#endif
#endif
}

// From the top-left. A mesh without UVs shows the effect as a window onto the whole view.
fn canvas_uv(in: Fragment) -> vec2<f32> {
    var uv = (in.position.xy - viewport().xy) / viewport().zw;
#ifdef TARGET_MESH_3D
#ifdef VERTEX_UVS_A
    uv = in.uv;
#endif
#else ifdef TARGET_MESH_2D
#ifdef VERTEX_UVS
    uv = in.uv;
#endif
#else
    uv = in.uv;
#endif
    return uv;
}

// From -1 to 1 about the centre, y up.
fn centered(in: Fragment) -> vec2<f32> {
    return (canvas_uv(in) - 0.5) * vec2(2.0, -2.0);
}

// The material's live texel, with the entity's own progress in x if it has one.
fn live_values(in: Fragment, address: u32) -> vec4<f32> {
    var values = texel(address);
    var own = 0u;
#ifdef TARGET_MESH_3D
    own = in.entity.x;
#else ifdef TARGET_MESH_2D
    own = in.entity.x;
#endif
    if own != 0u {
        values.x = texel(own).x;
    }
    return values;
}

#ifdef TARGET_UI
// Radii run clockwise from the top-left corner.
fn inside_rounded_corners(in: Fragment) -> f32 {
    let point = (in.uv - 0.5) * in.size;
    let side = select(in.border_radius.xw, in.border_radius.yz, point.x > 0.0);
    let radius = select(side.x, side.y, point.y > 0.0);
    let past = max(abs(point) - 0.5 * in.size + radius, vec2(0.0));
    return select(1.0, saturate(radius - length(past) + 0.5), radius > 0.5);
}
#endif

fn present(in: Fragment, color: vec4<f32>) -> vec4<f32> {
#ifdef VISIBILITY_RANGE_DITHER
    visibility_range_dither(in.position, in.crossfade);
#endif
#ifdef TARGET_MESH_3D
    return finish(color, in.position, in.world_position);
#else ifdef TARGET_UI
    return finish(color, in.position, vec3(0.0)) * inside_rounded_corners(in);
#else
    return finish(color, in.position, vec3(0.0));
#endif
}
