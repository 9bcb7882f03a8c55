// What render/splice adds to another's vertex stage. For another's fragment stage it reads the overlay, since
// that one may have no room for the table. For ours it gives only the place at rest, and the record.

#define_import_path bevy_shaderworks::spliced_vertex

#import bevy_pbr::{mesh_functions, skinning}

#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_io as io
#else
#import bevy_pbr::forward_io as io
#endif
#import bevy_shaderworks::{
    overlay::{Spot, pack_pair, read_overlay, record_of},
    table::tagged_address,
    view::scaled_pixel,
}

// Bevy's `VertexOutput`, and then `Carried` of overlay.wgsl or `surface_pose` of mesh_vertex.wgsl.
struct Output {
    @builtin(position) position: vec4<f32>,
#ifdef PREPASS_PIPELINE
#ifdef VERTEX_UVS_A
    @location(0) uv: vec2<f32>,
#endif
#ifdef VERTEX_UVS_B
    @location(1) uv_b: vec2<f32>,
#endif
#ifdef NORMAL_PREPASS_OR_DEFERRED_PREPASS
    @location(2) world_normal: vec3<f32>,
#ifdef VERTEX_TANGENTS
    @location(3) world_tangent: vec4<f32>,
#endif
#endif
    @location(4) world_position: vec4<f32>,
#ifdef MOTION_VECTOR_PREPASS
    @location(5) previous_world_position: vec4<f32>,
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    @location(6) unclipped_depth: f32,
#endif
    @location(7) @interpolate(flat) instance_index: u32,
#ifdef VERTEX_COLORS
    @location(8) color: vec4<f32>,
#endif
#ifdef VISIBILITY_RANGE_DITHER
    @location(9) @interpolate(flat) visibility_range_dither: i32,
#endif
#else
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
#ifdef DISTANCE_FOG
    @location(9) place_in_fog: vec3<f32>,
#endif
#endif
#ifdef SPLICED
    @location(10) @interpolate(flat) colors: vec4<u32>,
#ifdef FADES
    @location(11) @interpolate(flat) fade: vec4<u32>,
    @location(12) at: vec4<f32>,
#endif
#ifdef SHINES
    @location(13) @interpolate(flat) shine: vec4<f32>,
    @location(14) band: f32,
#endif
#else
    @location(14) surface_pose: vec4<f32>,
#ifdef OWN_RECORD
#ifdef PREPASS_PIPELINE
    @location(13) @interpolate(flat) record: vec3<u32>,
#else
    @location(8) @interpolate(flat) record: vec3<u32>,
#endif
#endif
#endif
}

var<private> instance: u32;
var<private> rest: vec3<f32>;

fn begin_at(instance_index: u32, position: vec3<f32>) {
    instance = instance_index;
#ifdef SKINNED
    let joint = skinning::skin_model(vec4(0u), vec4(1.0, 0.0, 0.0, 0.0), instance_index);
    rest = position * length(joint[0].xyz);
#else
    let axes = mesh_functions::get_world_from_local(instance_index);
    rest = position * vec3(length(axes[0].xyz), length(axes[1].xyz), length(axes[2].xyz));
#endif
}

fn begin(vertex: io::Vertex) {
#ifdef BEVY_0_20
    begin_at(vertex.instance_index, io::decompress_vertex(vertex, vertex.instance_index).position);
#else
    begin_at(vertex.instance_index, vertex.position);
#endif
}

fn extended(own: io::VertexOutput) -> Output {
    var out: Output;
    var uv = vec3(0.0);
    out.position = own.position;
    out.world_position = own.world_position;
    out.instance_index = own.instance_index;
#ifdef VERTEX_UVS_A
    out.uv = own.uv;
    uv = vec3(own.uv, 1.0);
#endif
#ifdef VERTEX_UVS_B
    out.uv_b = own.uv_b;
#endif
#ifdef VERTEX_COLORS
    out.color = own.color;
#endif
#ifdef VISIBILITY_RANGE_DITHER
    out.visibility_range_dither = own.visibility_range_dither;
#endif
#ifdef PREPASS_PIPELINE
#ifdef NORMAL_PREPASS_OR_DEFERRED_PREPASS
    out.world_normal = own.world_normal;
#ifdef VERTEX_TANGENTS
    out.world_tangent = own.world_tangent;
#endif
#endif
#ifdef MOTION_VECTOR_PREPASS
    out.previous_world_position = own.previous_world_position;
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.unclipped_depth = own.unclipped_depth;
#endif
#else
    out.world_normal = own.world_normal;
#ifdef VERTEX_TANGENTS
    out.world_tangent = own.world_tangent;
#endif
#ifdef DISTANCE_FOG
    out.place_in_fog = own.world_position.xyz;
#endif
#endif

#ifdef SPLICED
    let record = record_of(tagged_address(mesh_functions::get_tag(instance)));
    let overlay = read_overlay(record, Spot(own.world_position.xyz, scaled_pixel(own.position), vec4(rest, 1.0), uv));
    out.colors = pack_pair(overlay.tint, overlay.cover);
#ifdef FADES
    out.fade = pack_pair(overlay.fade, overlay.edge);
    out.at = overlay.at;
#endif
#ifdef SHINES
    out.shine = overlay.shine;
    out.band = overlay.band;
#endif
#else
    out.surface_pose = vec4(rest, 1.0);
#ifdef OWN_RECORD
    out.record.z = record_of(0u);
#endif
#endif
    return out;
}
