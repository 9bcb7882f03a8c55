// Liquid as the colour of a lit surface. Its mesh's texel is that of a flat effect.

#define_import_path bevy_shaderworks::surface_paint

#import bevy_pbr::mesh_functions::get_world_from_local
#import bevy_shaderworks::{
    color::decode_srgb,
    liquid_paint::{Paint, paint_by_position, paint_by_uv},
    mesh_vertex::{Varyings, rest_facing, texels_of},
    surface_bindings::{lit, paint_texel},
    table::texel,
    view::viewport,
}

#ifdef PAINTED
fn read_paint() -> Paint {
    let v = lit.paint_values;
    return Paint(
        lit.paint_ramp, v[0].xyz, v[0].w, v[1].xyz, v[1].w, v[2].xy, v[2].zw,
        v[3].x, v[3].y, v[3].z, v[3].w, v[4].x, v[4].y, u32(v[4].z), u32(v[4].w),
    );
}

fn painted_color(in: Varyings) -> vec3<f32> {
    let paint = read_paint();
    let own = select(vec4(-1.0, 1.0, 0.0, 0.0), texel(texels_of(in)), texels_of(in) != 0u);
    var live = texel(paint.live_address);
    live.x = select(live.x, own.x, own.x >= 0.0);
#ifdef PAINT_POSE
    let axes = get_world_from_local(in.instance_index);
    let normal = in.world_normal * mat3x3(normalize(axes[0].xyz), normalize(axes[1].xyz), normalize(axes[2].xyz));
    return decode_srgb(paint_by_position(paint, in.surface_pose.xyz, rest_facing(normal, in.surface_pose.xyz), live, #{PAINT_OPTIONS}u));
#else
#ifdef VERTEX_UVS_A
    let uv = in.uv;
    let aspect = own.y;
#else
    let uv = (in.position.xy - viewport().xy) / viewport().zw;
    let aspect = viewport().z / viewport().w;
#endif
    let stirred = uv - paint.stir * paint_texel(uv);
    return decode_srgb(paint_by_uv(paint, stirred, aspect, live, #{PAINT_OPTIONS}u));
#endif
}
#endif
