// The bindings that lit materials share, and their base colour, which shadows need too.

#define_import_path bevy_shaderworks::surface_bindings

#import bevy_pbr::mesh_view_bindings::view
#import bevy_shaderworks::table::texel

#ifdef BINDLESS
#import bevy_pbr::mesh_bindings::mesh
#import bevy_render::bindless::{bindless_samplers_filtering, bindless_textures_2d}
#import bevy_shaderworks::{ramp::Ramp, table::table_index}
#else ifdef PAINTED
#import bevy_shaderworks::ramp::Ramp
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

// These mirror `RigUniform` in lighting.rs.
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

// Mirrors `ShadeUniform` in shade/mod.rs.
struct ShadeSettings {
    color: vec4<f32>,
    shift: f32,
    form_share: f32,
    followed: u32,
    padding: f32,
}

// Mirrors `LitUniform` in bindings.rs.
struct Lit {
    surface: SurfaceSettings,
    rig: Rig,
    shade: ShadeSettings,
    values_address: u32,
    roughness_channels: u32,
#ifdef BINDLESS
    paint_ramp: Ramp,
    paint_values: array<vec4<f32>, 5>,
#else ifdef PAINTED
    paint_ramp: Ramp,
    paint_values: array<vec4<f32>, 5>,
#endif
}

#ifdef BINDLESS
// For each material, where each of its bindings is in the arrays.
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<storage> places: array<array<u32, 13>>;
@group(#{MATERIAL_BIND_GROUP}) @binding(11) var<storage> all_lit: array<Lit>;

// `choose_material` fills these in. A texture or a sampler is its index.
var<private> lit: Lit;
var<private> style_index: u32;
var<private> base_color_texture: u32;
var<private> base_color_sampler: u32;
var<private> emissive_texture: u32;
var<private> emissive_sampler: u32;
var<private> normal_texture: u32;
var<private> normal_sampler: u32;
var<private> style_texture: u32;
var<private> style_sampler: u32;
var<private> roughness_texture: u32;
var<private> roughness_sampler: u32;
#else
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var<uniform> lit: Lit;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var base_color_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var base_color_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var emissive_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var emissive_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(7) var normal_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(8) var normal_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(11) var roughness_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(12) var roughness_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(9) var style_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(10) var style_sampler: sampler;
#endif

// A stage calls this before it reads any binding.
fn choose_material(instance: u32) {
#ifdef BINDLESS
    let own = &places[mesh[instance].material_and_lightmap_bind_group_slot & 0xffffu];
    style_index = (*own)[0];
    table_index = (*own)[1];
    lit = all_lit[(*own)[2]];
    base_color_texture = (*own)[3];
    base_color_sampler = (*own)[4];
    emissive_texture = (*own)[5];
    emissive_sampler = (*own)[6];
    normal_texture = (*own)[7];
    normal_sampler = (*own)[8];
    style_texture = (*own)[9];
    style_sampler = (*own)[10];
    roughness_texture = (*own)[11];
    roughness_sampler = (*own)[12];
#endif
}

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

fn map_uv(uvs: vec4<f32>, second: bool) -> vec2<f32> {
    let uv = select(uvs.xy, uvs.zw, second);
    return lit.surface.uv_matrix.xy * uv.x + lit.surface.uv_matrix.zw * uv.y + lit.surface.uv_offset;
}

// `uvs` holds both channels. White if the mesh lacks the one asked for.
#ifdef BINDLESS
fn sample_map(map: u32, map_sampler: u32, uvs: vec4<f32>, second: bool) -> vec4<f32> {
    let value = textureSampleBias(bindless_textures_2d[map], bindless_samplers_filtering[map_sampler], map_uv(uvs, second), view.mip_bias);
    return select(vec4(1.0), value, has_channel(second));
}
#else
fn sample_map(map: texture_2d<f32>, map_sampler: sampler, uvs: vec4<f32>, second: bool) -> vec4<f32> {
    return select(vec4(1.0), textureSampleBias(map, map_sampler, map_uv(uvs, second), view.mip_bias), has_channel(second));
}
#endif

// A painted surface has its paint's texture in the base colour's place.
fn paint_texel(uv: vec2<f32>) -> vec2<f32> {
#ifdef BINDLESS
    return textureSampleLevel(bindless_textures_2d[base_color_texture], bindless_samplers_filtering[base_color_sampler], uv, 0.0).xy;
#else
    return textureSampleLevel(base_color_texture, base_color_sampler, uv, 0.0).xy;
#endif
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

// `Style::texture`, whether the material is bindless or not.
fn sample_style_texture(uv: vec2<f32>) -> vec4<f32> {
#ifdef STYLE_PLACE_LENT
    return vec4(1.0);
#else ifdef BINDLESS
    return textureSampleBias(bindless_textures_2d[style_texture], bindless_samplers_filtering[style_sampler], uv, view.mip_bias);
#else
    return textureSampleBias(style_texture, style_sampler, uv, view.mip_bias);
#endif
}

// A map that is bound in another's place, which is a constant from lodging.rs.
fn lodged_map(place: u32, uvs: vec4<f32>, second: bool, if_left_out: f32) -> vec4<f32> {
    var value = vec4(if_left_out);
    if place == 0u {
        value = sample_map(roughness_texture, roughness_sampler, uvs, second);
    } else if place == 1u {
        value = sample_map(emissive_texture, emissive_sampler, uvs, second);
    } else if place == 2u {
        value = sample_map(normal_texture, normal_sampler, uvs, second);
    } else if place == 3u {
        value = sample_map(style_texture, style_sampler, uvs, second);
    }
    return select(vec4(if_left_out), value, has_channel(second));
}

fn occlusion_map(uvs: vec4<f32>, second: bool) -> f32 {
    return lodged_map(#{OCCLUSION_AT}u, uvs, second, 1.0).r;
}

fn shade_map(uvs: vec4<f32>) -> vec3<f32> {
    return lodged_map(#{SHADE_TEXTURE_AT}u, uvs, BASE_COLOR_SECOND, 1.0).rgb;
}

fn shift_map(uvs: vec4<f32>) -> f32 {
    return 2.0 * lodged_map(#{SHIFT_MAP_AT}u, uvs, BASE_COLOR_SECOND, 0.5).r - 1.0;
}
