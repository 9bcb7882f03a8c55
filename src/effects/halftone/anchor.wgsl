// Where a mesh's fragment is among its dots, as `DotAnchor` says.

#define_import_path bevy_shaderworks::dot_anchor

#import bevy_pbr::{mesh_functions::get_world_from_local, mesh_view_bindings::view}
#import bevy_shaderworks::{
    dot_screen::{DotPlace, place_in_viewport},
    lights::Point,
    mesh_vertex::{Varyings, rest_facing},
    view::{camera_back, clip_position, is_orthographic, pixels_per_unit, safe_normalize},
}

// Where N·V is less than this, dots that lay on the surface would be drawn out into streaks.
const GRAZING: f32 = 0.55;
// In world units: how far from its origin a mesh has one sheet, and how tall a character may be.
const PROP_SIZE: f32 = 3.0;
const TALLEST: f32 = 1.8;
// Beyond that, a sheet is about this share of its distance wide.
const PATCH: f32 = 0.4;
// Dots that are splitting look coarser than they are.
const FINER: f32 = 0.92;

// Drops the axis that the surface faces most.
fn flattened(vector: vec3<f32>, facing: vec3<f32>) -> vec2<f32> {
    return select(select(vector.xy, vector.xz, facing.y > facing.z), vector.zy, facing.x > max(facing.y, facing.z));
}

// A sheet of dots that faces the eye, and moves and shrinks with a point `rise` above `origin` (after Breslav
// et al., 2007, "Dynamic 2D Patterns for Shading 3D Scenes"). Its projection is stereographic, which keeps dots round.
fn on_sheet(point: Point, origin: vec3<f32>, rise: f32, pixel_ratio: f32) -> DotPlace {
    let offset = origin + vec3(0.0, rise, 0.0) - view.world_position;
    let camera_right = view.world_from_view[0].xyz;
    if is_orthographic() {
        let per_pixel = 1.0 / pixels_per_unit(1.0);
        let away = point.position - origin;
        return DotPlace(vec2(dot(away, camera_right), dot(away, view.world_from_view[1].xyz)), per_pixel, per_pixel, pixel_ratio);
    }
    let distance = max(length(offset), 1.0e-3);
    let ahead = offset / distance;
    // Seen from overhead, it has no level way of its own.
    let right = safe_normalize(vec3(-ahead.z, 0.0, ahead.x) + 2.0 * smoothstep(0.8, 0.95, abs(ahead.y)) * camera_right);
    let up = safe_normalize(cross(right, ahead));
    let way = -point.toward_eye;
    let scale = 2.0 * distance / max(1.0 + dot(way, ahead), 0.1);
    let at = scale * vec2(dot(way, cross(ahead, up)), dot(way, up)) + vec2(0.0, rise);
    let per_pixel = scale * dot(point.toward_eye, camera_back()) / pixels_per_unit(1.0);
    return DotPlace(at, FINER * per_pixel, per_pixel, pixel_ratio);
}

// Marks on a slanting surface are made larger, so that foreshortening leaves them legible. `steps` is how `at`
// changes over a pixel.
fn on_surface(point: Point, at: vec3<f32>, steps: mat2x3<f32>, normal: vec3<f32>, scale: f32, slant: f32, pixel_ratio: f32) -> DotPlace {
    // Unequal weights keep a face at exactly 45° from flickering between two axes.
    let facing = abs(normal) * vec3(1.0, 1.013, 1.029);
    let footprint = max(length(flattened(steps[0], facing)), length(flattened(steps[1], facing)));
    let pixels = pixels_per_unit(clip_position(point.position).w) * scale * slant;
    return DotPlace(flattened(at, facing), 1.0 / pixels, footprint, pixel_ratio);
}

// Dots lie on what is broad and flat, where that holds them best. All else carries sheets, which keep them round.
fn in_scene(point: Point, steps: mat2x3<f32>, origin: vec3<f32>, pixel_ratio: f32) -> DotPlace {
#ifdef SKINNED
    // A character's origin is at its feet, and a close look is at its face.
    return on_sheet(point, origin, clamp(view.world_position.y - origin.y, 0.0, TALLEST), pixel_ratio);
#else
    let within = point.position - origin;
    // Not the mesh's own normal, which on grass and leaves may point anywhere.
    let normal = safe_normalize(cross(safe_normalize(steps[1]), safe_normalize(steps[0])));
    let squareness = abs(dot(normal, point.toward_eye));
    let distance = length(point.position - view.world_position);
    let is_prop = length(within) < max(PROP_SIZE, 0.5 * PATCH * distance);
    let axes = abs(normal);
    let is_broad = select(max(max(axes.x, axes.y), axes.z), axes.y, is_prop) > 0.995 && abs(dot(normal, point.mesh_normal)) > 0.99;
    if is_broad && squareness > GRAZING && !is_orthographic() {
        let lying = on_surface(point, point.position, steps, normal, 1.0, clamp(1.1 * squareness, GRAZING, 1.0), pixel_ratio);
        return DotPlace(lying.at - flattened(origin, axes), lying.units_per_pixel, lying.footprint, pixel_ratio);
    }
    let side = exp2(round(log2(PATCH * distance)));
    let has_patches = !is_prop && !is_orthographic();
    return on_sheet(point, origin + f32(has_patches) * side * round(within / side), 0.0, pixel_ratio);
#endif
}

// It means nothing unless it `is_needed`.
fn dot_place(in: Varyings, point: Point, is_needed: bool) -> DotPlace {
#ifdef REST_POSE
    let steps = mat2x3(dpdx(in.rest_position), dpdy(in.rest_position));
    let normal = rest_facing(in.rest_normal, in.rest_position);
#else
    // Not the plain derivatives, which a compiler would keep from before the lights, in six registers.
    let steps = mat2x3(dpdxFine(point.position), dpdyFine(point.position));
#endif
    var place: DotPlace;
    if is_needed {
        place = place_in_viewport(in.position.xy);
#ifdef REST_POSE
        let slant = clamp(1.4 * abs(dot(point.mesh_normal, point.toward_eye)), 0.25, 1.0);
        place = on_surface(point, in.rest_position, steps, normal, in.rest_scale, slant, place.pixel_ratio);
#else ifdef DOTS_ON_MESH
        place = in_scene(point, steps, get_world_from_local(in.instance_index)[3].xyz, place.pixel_ratio);
#endif
    }
    return place;
}
