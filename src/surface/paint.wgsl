// The colour of a surface that is PAINTED. Its mesh's texel holds a progress and an aspect, not a tint.

#define_import_path bevy_shaderworks::surface_paint

#import bevy_pbr::mesh_functions::get_world_from_local
#import bevy_shaderworks::{
    color::decode_srgb,
    liquid_paint::{paint_by_position, paint_by_uv},
    mesh_vertex::{Varyings, rest_facing, texels_of},
    surface_bindings::{lit, paint_flow},
    table::texel,
    view::viewport,
}

#ifdef PAINTED
fn painted_color(in: Varyings) -> vec3<f32> {
    let own = select(vec4(-1.0, 1.0, 0.0, 0.0), texel(texels_of(in)), texels_of(in) != 0u);
    var live = texel(lit.paint.live_address);
    live.x = select(live.x, own.x, own.x >= 0.0);
#ifdef PAINT_POSE
    let axes = get_world_from_local(in.instance_index);
    let normal = in.world_normal * mat3x3(normalize(axes[0].xyz), normalize(axes[1].xyz), normalize(axes[2].xyz));
    return decode_srgb(paint_by_position(lit.paint, in.paint_position, rest_facing(normal, in.paint_position), live, #{PAINT_OPTIONS}u));
#else
#ifdef VERTEX_UVS_A
    let uv = in.uv;
    let aspect = own.y;
#else
    let uv = (in.position.xy - viewport().xy) / viewport().zw;
    let aspect = viewport().z / viewport().w;
#endif
    let stirred = uv - lit.paint.stir * paint_flow(uv);
    return decode_srgb(paint_by_uv(lit.paint, stirred, aspect, live, #{PAINT_OPTIONS}u));
#endif
}
#endif
