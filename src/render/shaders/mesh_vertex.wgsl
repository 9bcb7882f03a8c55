// The vertex stage of every effect on a game's 3D mesh: morph targets, then skin or transform.
//
// Its outputs up to location 7 are Bevy's own, so that an `ExtendedMaterial` can replace either
// stage with a shader written for `StandardMaterial`. OWN_VERTEX says that this stage was kept.

#define_import_path bevy_shaderworks::mesh_vertex

#import bevy_pbr::{forward_io::Vertex, mesh_bindings::mesh, mesh_functions, morph, skinning}
#import bevy_shaderworks::{table::tagged_address, view::clip_position}

#ifdef OWN_RECORD
#import bevy_shaderworks::overlay::record_of
#endif

// A mesh may be compressed, and `Vertex` then has other members for its position, normal, tangent and UVs.
#ifdef BEVY_0_20
#import bevy_pbr::forward_io::decompress_vertex
#endif

// `Fragment` in canvas.wgsl reads some of these by location.
struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) world_position: vec4<f32>,
    @location(1) world_normal: vec3<f32>,
#ifdef VERTEX_UVS_A
    @location(2) uv: vec2<f32>,
#endif
#ifdef VERTEX_UVS_B
    @location(3) uv_b: vec2<f32>,
#endif
#ifdef VERTEX_TANGENTS
    @location(4) world_tangent: vec4<f32>,
#endif
#ifdef VERTEX_COLORS
    @location(5) color: vec4<f32>,
#endif
    @location(6) @interpolate(flat) instance_index: u32,
#ifdef VISIBILITY_RANGE_DITHER
    @location(7) @interpolate(flat) visibility_range_dither: i32,
#endif
#ifdef OWN_RECORD
    // The same as below, and then the record of its overlay.
    @location(8) @interpolate(flat) texels_and_flags: vec3<u32>,
#else ifdef OWN_VERTEX
    // Saves each fragment looking its mesh up. Read it with `texels_of` and `mesh_flags_of`.
    @location(8) @interpolate(flat) texels_and_flags: vec2<u32>,
#endif
#ifdef REST_POSE
    // Undeformed, with any stretch kept and the overall scale taken out.
    @location(9) rest_position: vec3<f32>,
    @location(10) rest_normal: vec3<f32>,
    @location(11) rest_scale: f32,
#else ifdef STYLE_VARYINGS
    // For a style's own vertex stage to fill.
    @location(9) style_a: vec4<f32>,
    @location(10) style_b: vec4<f32>,
    @location(11) style_c: vec4<f32>,
#ifdef DOUBLE_SIDED
    @location(12) style_d: vec4<f32>,
    @location(13) style_e: vec4<f32>,
#endif
#endif
#ifdef SURFACE_POSE
    // `rest_position`, with its scale in `w`, for paint and fades. A style may have its own use for the places above.
    @location(14) surface_pose: vec4<f32>,
#endif
}

// Mesa 22 reads zero from a buffer just outside a triangle, which would spoil the derivatives
// along its edges. So a zero takes the value of its neighbours.
fn filled_in(value: f32) -> f32 {
    let in_row = select(value, abs(dpdxFine(value)), value == 0.0);
    return select(in_row, abs(dpdyFine(in_row)), in_row == 0.0);
}

// The address of the entity's texels in the table, or 0.
fn texels_of(in: Varyings) -> u32 {
#ifdef OWN_VERTEX
    return in.texels_and_flags.x;
#else
    return u32(filled_in(f32(tagged_address(mesh[in.instance_index].tag))));
#endif
}

// The top byte, which has all but the level of detail.
fn mesh_flags_of(in: Varyings) -> u32 {
#ifdef OWN_VERTEX
    return in.texels_and_flags.y;
#else
    return u32(filled_in(f32(mesh[in.instance_index].flags >> 24u))) << 24u;
#endif
}

fn mean_scale_of(in: Varyings) -> f32 {
    let axes = mesh_functions::get_world_from_local(in.instance_index);
    return (length(axes[0].xyz) + length(axes[1].xyz) + length(axes[2].xyz)) / 3.0;
}

// The members of `Vertex` that morph targets move.
struct Pose {
    position: vec3<f32>,
    normal: vec3<f32>,
    tangent: vec4<f32>,
}

fn rest_position_of(in: Vertex) -> vec3<f32> {
#ifdef BEVY_0_20
    return decompress_vertex(in, in.instance_index).position;
#else
    return in.position;
#endif
}

fn morphed(in: Vertex, rest: Pose) -> Pose {
    var pose = rest;
#ifdef MORPH_TARGETS
#ifdef BEVY_0_20
    let targets = mesh[in.instance_index].morph_descriptor_index;
#else
    let targets = in.instance_index;
#endif
    let index = in.index - mesh[in.instance_index].first_vertex_index;
    for (var layer = 0u; layer < morph::layer_count(targets); layer++) {
        let weight = morph::weight_at(layer, targets);
        if weight != 0.0 {
            pose.position += weight * morph::morph_position(index, layer, targets);
#ifdef VERTEX_NORMALS
            pose.normal += weight * morph::morph_normal(index, layer, targets);
#endif
#ifdef VERTEX_TANGENTS
            pose.tangent += vec4(weight * morph::morph_tangent(index, layer, targets), 0.0);
#endif
        }
    }
#endif
    return pose;
}

fn rest_scales(in: Vertex, world_from_local: mat4x4<f32>) -> vec3<f32> {
#ifdef SKINNED
    // A blend of joints shrinks as they bend, and one joint may be squashed: take only its size.
    let joint = skinning::skin_model(in.joint_indices, vec4(1.0, 0.0, 0.0, 0.0), in.instance_index);
    return vec3(length(joint[0].xyz));
#else
    return vec3(length(world_from_local[0].xyz), length(world_from_local[1].xyz), length(world_from_local[2].xyz));
#endif
}

fn largest(scales: vec3<f32>) -> f32 {
    return max(max(scales.x, scales.y), max(scales.z, 1.0e-12));
}

fn place_vertex(in: Vertex) -> Varyings {
    let instance = in.instance_index;
#ifdef BEVY_0_20
    let rest = decompress_vertex(in, instance);
#else
    let rest = in;
#endif
    var pose = Pose(rest.position, vec3(0.0), vec4(0.0));
#ifdef VERTEX_NORMALS
    pose.normal = rest.normal;
#endif
#ifdef VERTEX_TANGENTS
    pose.tangent = rest.tangent;
#endif
    pose = morphed(in, pose);
#ifdef SKINNED
    let world_from_local = skinning::skin_model(rest.joint_indices, rest.joint_weights, instance);
#else
    let world_from_local = mesh_functions::get_world_from_local(instance);
#endif

    var out: Varyings;
    out.world_position = vec4((world_from_local * vec4(pose.position, 1.0)).xyz, 1.0);
    out.position = clip_position(out.world_position.xyz);
    out.instance_index = instance;
#ifdef OWN_VERTEX
    out.texels_and_flags.x = tagged_address(mesh[instance].tag);
    out.texels_and_flags.y = mesh[instance].flags;
#endif
#ifdef OWN_RECORD
    out.texels_and_flags.z = record_of(0u);
#endif
#ifdef VERTEX_NORMALS
#ifdef SKINNED
    out.world_normal = skinning::skin_normals(world_from_local, pose.normal);
#else
    out.world_normal = mesh_functions::mesh_normal_local_to_world(pose.normal, instance);
#endif
#endif
#ifdef VERTEX_UVS_A
    out.uv = rest.uv;
#endif
#ifdef VERTEX_UVS_B
    out.uv_b = rest.uv_b;
#endif
#ifdef VERTEX_TANGENTS
    out.world_tangent = mesh_functions::mesh_tangent_local_to_world(world_from_local, pose.tangent, instance);
#endif
#ifdef VERTEX_COLORS
    out.color = rest.color;
#endif
#ifdef VISIBILITY_RANGE_DITHER
    let origin = mesh_functions::get_world_from_local(instance)[3];
    out.visibility_range_dither = mesh_functions::get_visibility_range_dither_level(instance, origin);
#endif

#ifdef SURFACE_POSE
#ifdef SKINNED
    // As in spliced_vertex.wgsl, which draws its shadow.
    let stretch = vec3(length(skinning::skin_model(vec4(0u), vec4(1.0, 0.0, 0.0, 0.0), instance)[0].xyz));
#else
    let stretch = rest_scales(in, world_from_local);
#endif
    out.surface_pose = vec4(rest.position * (stretch / largest(stretch)), largest(stretch));
#endif
#ifdef REST_POSE
    let scale = rest_scales(in, world_from_local);
    let size = largest(scale);
    out.rest_position = rest.position * (scale / size);
    out.rest_scale = size;
#ifdef VERTEX_NORMALS
    out.rest_normal = rest.normal / max(scale / size, vec3(1.0e-4));
#endif
#endif
    return out;
}

// Perpendicular to the rest pose's surface; not of unit length.
fn rest_facing(given: vec3<f32>, rest_position: vec3<f32>) -> vec3<f32> {
#ifdef VERTEX_NORMALS
    return given;
#else
    return cross(dpdy(rest_position), dpdx(rest_position));
#endif
}
