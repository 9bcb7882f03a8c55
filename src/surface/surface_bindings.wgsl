// The bindings that lit materials share, and their base colour, which shadows need too.

#define_import_path bevy_shaderworks::surface_bindings

#import bevy_pbr::mesh_view_bindings::view
#import bevy_shaderworks::table::texel

#ifdef PAINTED
#import bevy_shaderworks::liquid_paint::Paint
#endif

// Mirrors `SurfaceUniform` in inputs.rs.
struct SurfaceSettings {
    base_color: vec4<f32>,
    emissive: vec4<f32>,
    uv_matrix: vec4<f32>,
    uv_offset: vec2<f32>,
    alpha_cutoff: f32,
    normal_y_sign: f32,
    metallic: f32,
    roughness: f32,
    reflectance: f32,
    lightmap_exposure: f32,
    transmission: f32,
    thickness: f32,
    ior: f32,
}

// These mirror `RigUniform` in rig.rs.
struct RigLight {
    place: vec3<f32>,
    followed: u32,
    color: vec4<f32>,
    // The constant, linear and quadratic terms.
    divisor: vec3<f32>,
    decay: f32,
}

struct Rig {
    ambient: vec4<f32>,
    lights: array<RigLight, 4>,
}

struct Lit {
    surface: SurfaceSettings,
    rig: Rig,
    values_address: u32,
#ifdef PAINTED
    paint: Paint,
#endif
}

@group(#{MATERIAL_BIND_GROUP}) @binding(2) var<uniform> lit: Lit;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var base_color_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var base_color_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var emissive_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var emissive_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(7) var normal_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(8) var normal_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(11) var roughness_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(12) var roughness_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(13) var occlusion_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(14) var occlusion_sampler: sampler;

// One of the style's `StyleValues`.
fn style_value(index: u32) -> vec4<f32> {
    return texel(lit.values_address + index);
}

fn has_channel(second: bool) -> bool {
    var present = false;
#ifdef VERTEX_UVS_A
    present = !second;
#endif
#ifdef VERTEX_UVS_B
    present = present || second;
#endif
    return present;
}

// `uvs` holds both channels. White if the mesh lacks the one asked for.
fn sample_map(map: texture_2d<f32>, map_sampler: sampler, uvs: vec4<f32>, second: bool) -> vec4<f32> {
    let uv = select(uvs.xy, uvs.zw, second);
    let moved = lit.surface.uv_matrix.xy * uv.x + lit.surface.uv_matrix.zw * uv.y + lit.surface.uv_offset;
    return select(vec4(1.0), textureSampleBias(map, map_sampler, moved, view.mip_bias), has_channel(second));
}

#ifdef BASE_COLOR_UV_B
const BASE_COLOR_SECOND: bool = true;
#else
const BASE_COLOR_SECOND: bool = false;
#endif

fn base_color_map(uvs: vec4<f32>) -> vec4<f32> {
#ifdef BASE_COLOR_TEXTURE
    return sample_map(base_color_texture, base_color_sampler, uvs, BASE_COLOR_SECOND);
#else
    return vec4(1.0);
#endif
}
