// Liquid on a flat target, and lit by Bevy on a 3D mesh.

#import bevy_shaderworks::{
    canvas::{Fragment, canvas_aspect, canvas_normal, present, read_canvas},
    color::decode_srgb,
    liquid_paint::{Paint, paint_by_position, paint_by_uv},
}

#ifdef TARGET_MESH_3D
#ifdef REST_POSE
#import bevy_shaderworks::mesh_vertex::rest_facing
#endif
#ifdef WORLD_NORMAL
#import bevy_pbr::{mesh_bindings::mesh, pbr_functions::apply_pbr_lighting, pbr_types::pbr_input_new}
#import bevy_shaderworks::view::{is_orthographic, ssao_texel, toward_camera}
#ifdef SCREEN_SPACE_AMBIENT_OCCLUSION
#import bevy_pbr::mesh_view_bindings::screen_space_ambient_occlusion_texture
#endif
#endif
#endif

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> liquid: Paint;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var flow: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var flow_sampler: sampler;

fn stirred(uv: vec2<f32>) -> vec2<f32> {
#ifdef PAINT_STIRRED
    return uv - liquid.stir * textureSampleLevel(flow, flow_sampler, uv, 0.0).xy;
#else
    return uv;
#endif
}

// The result is sRGB-encoded.
fn paint_fragment(in: Fragment) -> vec3<f32> {
    let canvas = read_canvas(in);
    let live = vec4(canvas.progress, canvas.live);
#ifdef TARGET_MESH_3D
#ifdef REST_POSE
    return paint_by_position(liquid, in.rest_position, rest_facing(in.rest_normal, in.rest_position), live, #{PAINT_OPTIONS}u);
#else
    return paint_by_uv(liquid, stirred(canvas.uv), canvas_aspect(in), live, #{PAINT_OPTIONS}u);
#endif
#else
    return paint_by_uv(liquid, stirred(canvas.uv), canvas_aspect(in), live, #{PAINT_OPTIONS}u);
#endif
}

fn shaded(in: Fragment, color: vec3<f32>) -> vec3<f32> {
    var light = color * liquid.emissive_strength;
#ifdef TARGET_MESH_3D
#ifdef WORLD_NORMAL
    var surface = pbr_input_new();
    surface.material.base_color = vec4(saturate(color), 1.0);
    surface.material.emissive = vec4(light * liquid.unlit_share, 0.0);
    surface.material.perceptual_roughness = liquid.roughness;
    surface.frag_coord = in.position;
    surface.world_position = in.world_position;
    surface.is_orthographic = is_orthographic();
    surface.V = toward_camera(in.world_position.xyz);
#ifdef OWN_VERTEX
    surface.flags = in.texels_and_flags.y;
#else
    surface.flags = mesh[in.instance_index].flags;
#endif
    surface.N = canvas_normal(in);
    surface.world_normal = surface.N;
#ifdef SCREEN_SPACE_AMBIENT_OCCLUSION
    surface.diffuse_occlusion = textureLoad(screen_space_ambient_occlusion_texture, ssao_texel(in.position.xy), 0).rrr;
#endif
    light = max(apply_pbr_lighting(surface).rgb, vec3(0.0));
#endif
#endif
    return light;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    // Interleaved gradient noise (Jimenez, 2014), one 8-bit step deep, against banding.
    let dither = fract(52.982918 * fract(dot(in.position.xy, vec2(0.06711056, 0.00583715)))) - 0.5;
    let color = shaded(in, decode_srgb(paint_fragment(in)));
    let step = max(1.8 / 255.0 * sqrt(color), vec3(1.0 / 12.92 / 255.0));
#ifdef TARGET_VIEW
    let opacity = 1.0;
#else
    let opacity = liquid.opacity;
#endif
    return present(in, vec4(color + dither * step, opacity));
}
