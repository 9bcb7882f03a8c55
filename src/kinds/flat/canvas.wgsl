// Gives a flat effect the same input and output on 3D meshes, 2D meshes, UI nodes and backgrounds.

#define_import_path bevy_shaderworks::canvas

#import bevy_shaderworks::{
    canvas_bindings::{choose_canvas, live_address},
    color::straight,
    cover::Cover,
    finish::{ADDED, finish_with, fog_at, from_compositing_space},
    table::{tagged_address, texel},
    view::{safe_normalize, toward_camera, viewport},
}

#ifdef VISIBILITY_RANGE_DITHER
#import bevy_pbr::pbr_functions::visibility_range_dither
#import bevy_shaderworks::bare::dither_level
#endif

#ifdef TARGET_MESH_3D
#import bevy_pbr::mesh_bindings::mesh
#endif
#ifdef OVERLAID
#import bevy_shaderworks::{
    finish::under_overlay,
    holes::hole_alpha,
    overlay::{Laid, SMOOTHED, SOLID, Spot, lay, read_overlay},
}
#endif
#ifdef ON_GROUND
#import bevy_shaderworks::ground::{Frame, Ground, ground_at, unpack_reach}
#endif

#ifdef VIEW_FILTER
@group(0) @binding(1) var finished_picture: texture_2d<f32>;
#endif

struct Canvas {
    // From 0 at the top-left corner to 1.
    uv: vec2<f32>,
    // From -1 to 1 about the centre, y up.
    point: vec2<f32>,
    // The entity's `Progress` if it has one, and otherwise the playback's.
    progress: f32,
    // The rest of what `FlatEffect::animate` returned.
    live: vec3<f32>,
}

// Each target's vertex stage writes these locations.
struct Fragment {
    @builtin(position) position: vec4<f32>,
#ifdef TARGET_MESH_3D
    @location(0) world_position: vec4<f32>,
#ifndef ON_GROUND
    @location(1) world_normal: vec3<f32>,
#endif
#ifdef VERTEX_UVS_A
    @location(2) uv: vec2<f32>,
#endif
    @location(6) @interpolate(flat) instance_index: u32,
#ifdef VISIBILITY_RANGE_DITHER
    @location(7) @interpolate(flat) crossfade: i32,
#endif
#ifdef OWN_RECORD
    @location(8) @interpolate(flat) texels_and_flags: vec3<u32>,
#else ifdef OWN_VERTEX
    @location(8) @interpolate(flat) texels_and_flags: vec2<u32>,
#endif
#ifdef REST_POSE
    @location(9) rest_position: vec3<f32>,
    @location(10) rest_normal: vec3<f32>,
#endif
#ifdef SURFACE_POSE
    @location(14) surface_pose: vec4<f32>,
#endif
#ifdef ON_GROUND
    @location(3) @interpolate(flat) ground_across: vec4<f32>,
    @location(4) @interpolate(flat) ground_up: vec4<f32>,
    @location(5) @interpolate(flat) ground_height: vec4<f32>,
    @location(1) @interpolate(flat) ground_reach: vec4<f32>,
#endif
#else
    @location(0) uv: vec2<f32>,
#ifdef TARGET_MESH_2D
    // The address of its texels, and its slot among bindless materials.
    @location(1) @interpolate(flat) texels_and_slot: vec2<u32>,
#endif
#ifdef TARGET_UI
    @location(1) border_widths: vec4<f32>,
    @location(2) border_radius: vec4<f32>,
#ifdef BEVY_0_20
    @location(3) border_radius_y: vec4<f32>,
    @location(4) @interpolate(flat) size: vec2<f32>,
#else
    @location(3) @interpolate(flat) size: vec2<f32>,
#endif
#endif
#endif
}

#ifdef ON_GROUND
fn ground_under(in: Fragment) -> Ground {
    return ground_at(in.position.xy, Frame(in.ground_across, in.ground_up, in.ground_height), unpack_reach(in.ground_reach));
}
#endif

// On a mesh without UVs, the effect is laid over the viewport instead.
fn canvas_uv(in: Fragment) -> vec2<f32> {
    var uv = (in.position.xy - viewport().xy) / viewport().zw;
#ifdef ON_GROUND
    uv = ground_under(in).point * vec2(0.5, -0.5) + 0.5;
#else ifdef TARGET_MESH_3D
#ifdef VERTEX_UVS_A
    uv = in.uv;
#endif
#else ifdef TARGET_MESH_2D
#ifdef VERTEX_UVS
    uv = in.uv;
#endif
#else
#ifndef VIEW_FILTER
    uv = in.uv;
#endif
#endif
    return uv;
}

fn own_texels(in: Fragment) -> u32 {
#ifdef OWN_VERTEX
    return in.texels_and_flags.x;
#else ifdef TARGET_MESH_3D
    return tagged_address(mesh[in.instance_index].tag);
#else ifdef TARGET_MESH_2D
    return in.texels_and_slot.x;
#else
    return 0u;
#endif
}

// Width over height. For a mesh it is 1, unless the effect `reads_aspect`.
fn canvas_aspect(in: Fragment) -> f32 {
    var aspect = viewport().z / viewport().w;
    let own = own_texels(in);
#ifdef TARGET_UI
    aspect = in.size.x / in.size.y;
#else ifdef VERTEX_UVS
    aspect = select(1.0, texel(own).y, own != 0u);
#endif
    return aspect;
}

// In the world, as are the next. On 2D meshes, nodes and cameras both are +Z.
fn canvas_toward_eye(in: Fragment) -> vec3<f32> {
#ifdef ON_GROUND
    return toward_camera(ground_under(in).position);
#else ifdef TARGET_MESH_3D
    return toward_camera(in.world_position.xyz);
#else
    return vec3(0.0, 0.0, 1.0);
#endif
}

// Both sides of a mesh are drawn, so it is turned to the one that is seen.
fn canvas_normal(in: Fragment) -> vec3<f32> {
#ifdef ON_GROUND
    return safe_normalize(in.ground_height.xyz);
#else ifdef TARGET_MESH_3D
    let face = cross(safe_normalize(dpdy(in.world_position.xyz)), safe_normalize(dpdx(in.world_position.xyz)));
    var seen = faceForward(face, -canvas_toward_eye(in), face);
#ifdef VERTEX_NORMALS
    seen = faceForward(in.world_normal, -seen, in.world_normal);
#endif
    return safe_normalize(seen);
#else
    return vec3(0.0, 0.0, 1.0);
#endif
}

// The finished picture under a `ViewFilter`, in linear light with straight alpha. Elsewhere it is clear.
fn scene_color(uv: vec2<f32>) -> vec4<f32> {
#ifdef VIEW_FILTER
    let pixel = viewport().xy + clamp(uv * viewport().zw, vec2(0.5), viewport().zw - 0.5);
    let stored = straight(textureLoad(finished_picture, vec2<i32>(pixel), 0));
    return vec4(from_compositing_space(stored.rgb), stored.a);
#else
    return vec4(0.0);
#endif
}

#ifdef TARGET_UI
// A node's `Progress` comes as two bytes, in multiples of this beside its border's widths. Mirrors nodes.rs.
const BYTE: f32 = 2048.0;

fn border_bytes(in: Fragment) -> vec4<f32> {
    return floor((in.border_widths + 1.0) / BYTE);
}
#endif

fn read_canvas(in: Fragment) -> Canvas {
#ifdef BINDLESS
#ifdef TARGET_MESH_3D
    choose_canvas(mesh[in.instance_index].material_and_lightmap_bind_group_slot);
#else
    choose_canvas(in.texels_and_slot.y);
#endif
#endif
    let uv = canvas_uv(in);
    let animated = texel(live_address.x);
    var canvas = Canvas(uv, (uv - 0.5) * vec2(2.0, -2.0), animated.x, animated.yzw);
    let own = own_texels(in);
    // A negative one stands for none.
    if own != 0u && texel(own).x >= 0.0 {
        canvas.progress = texel(own).x;
    }
#ifdef TARGET_UI
    let bytes = border_bytes(in);
    canvas.progress = select(canvas.progress, (256.0 * bytes.x + bytes.y) / 65535.0, bytes.z > 0.0);
#endif
    return canvas;
}

#ifdef OVERLAID
fn overlay_on(in: Fragment, place: vec3<f32>) -> Laid {
    var spot = Spot(place, vec3(in.position.xy, 1.0), vec4(0.0), vec3(0.0));
#ifdef VERTEX_UVS_A
    spot.uv = vec3(canvas_uv(in), 1.0);
#endif
#ifdef SURFACE_POSE
    // A marker on the ground has none.
    spot.rest = vec4(in.surface_pose.xyz * in.surface_pose.w, in.surface_pose.w);
#endif
#ifdef OWN_RECORD
    let overlay = read_overlay(in.texels_and_flags.z, spot);
#else
    let overlay = read_overlay(u32(texel(own_texels(in)).z), spot);
#endif
#ifdef OPAQUE
    return lay(overlay, SOLID);
#else
    return lay(overlay, SMOOTHED);
#endif
}
#endif

#ifdef TARGET_UI
// Radii run clockwise from the top-left corner.
fn corner_radius(radii: vec4<f32>, point: vec2<f32>) -> f32 {
    let side = select(radii.xw, radii.yz, point.x > 0.0);
    return select(side.x, side.y, point.y > 0.0);
}

// As a node's background does, it leaves the border's place free.
fn within_border(in: Fragment) -> f32 {
    // Left, top, right and bottom.
    let border = round(8.0 * (in.border_widths - BYTE * border_bytes(in))) / 8.0;
    let size = in.size - border.xy - border.zw;
    let point = in.uv * in.size - border.xy - 0.5 * size;
    let beside = select(border.xy, border.zw, point > vec2(0.0));
#ifdef BEVY_0_20
    var radii = vec2(corner_radius(in.border_radius, point), corner_radius(in.border_radius_y, point)) - beside;
#else
    var radii = vec2(corner_radius(in.border_radius, point) - max(beside.x, beside.y));
#endif
    radii = clamp(radii, vec2(0.0), max(0.5 * size, vec2(0.0)));
    let sides = select(vec2(1.0), saturate(0.5 + 0.5 * size - abs(point)), beside > vec2(0.0));
    // The distance to an ellipse is near its implicit function over that function's slope.
    let past = max(abs(point) - 0.5 * size + radii, vec2(1.0e-3)) / max(radii, vec2(0.5));
    let outside = length(past) * (length(past) - 1.0) / length(past / max(radii, vec2(0.5)));
    return min(min(sides.x, sides.y), select(1.0, saturate(0.5 - outside), all(radii > vec2(0.5))));
}
#endif

// `added` is the share of its alpha that hides nothing behind it, which needs `Blending::Additive`,
// or an alpha of 1 and the def `COVERS_AND_ADDS`.
fn present_with(in: Fragment, painted: vec4<f32>, added: f32, is_exact: bool) -> vec4<f32> {
    var color = painted;
#ifdef OPAQUE
    color.a = 1.0;
#endif
    var frag_coord = in.position;
    var place = vec3(0.0);
#ifdef ON_GROUND
    let beneath = ground_under(in);
    color.a *= beneath.opacity;
    frag_coord = beneath.frag_coord;
    place = beneath.position;
#else ifdef TARGET_MESH_3D
    place = in.world_position.xyz;
#endif
    var cover = Cover(vec4(0.0), false);
#ifdef OVERLAID
    let laid = overlay_on(in, place);
    color = under_overlay(color, laid);
    color.a *= hole_alpha(laid.is_beside_hole);
    cover = laid.cover;
#endif
    // Discards come after every derivative has been taken.
#ifdef VISIBILITY_RANGE_DITHER
    visibility_range_dither(in.position, dither_level(in.crossfade));
#endif
#ifdef TONEMAP_IN_SHADER
    cover.color = select(cover.color, vec4(mix(color.rgb, cover.color.rgb, cover.color.a), 1.0), is_exact);
#endif
    let finished = finish_with(color, cover, added, fog_at(frag_coord, place), frag_coord);
#ifdef TARGET_UI
    return finished * within_border(in);
#else ifdef VIEW_FILTER
    // Cameras share the picture, so what lies outside this one's viewport is copied.
    let uv = (in.position.xy - viewport().xy) / viewport().zw;
    return select(textureLoad(finished_picture, vec2<i32>(in.position.xy), 0), finished, all(uv == saturate(uv)));
#else
    return finished;
#endif
}

// Takes a linear colour with straight alpha, and applies the target's fog, tonemapping and blending.
fn present(in: Fragment, painted: vec4<f32>) -> vec4<f32> {
    return present_with(in, painted, ADDED, false);
}

// `present`, without the tonemapping that a shader does for a camera that is not HDR: white stays white.
fn present_exact(in: Fragment, painted: vec4<f32>) -> vec4<f32> {
    return present_with(in, painted, ADDED, true);
}
