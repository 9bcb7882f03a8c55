// What a flat effect binds beside its settings. Mirrors bindings.rs.

#define_import_path bevy_shaderworks::canvas_bindings

#ifdef BINDLESS
#import bevy_shaderworks::table::table_index
#ifdef ON_GROUND
#import bevy_shaderworks::ground::scene_depth
#endif
#ifdef MASKED
#import bevy_shaderworks::overlay::{fade_mask, fade_mask_sampler}
#endif

// For each material, where each of its bindings is in the arrays.
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<storage> places: array<array<u32, 6>>;
@group(#{MATERIAL_BIND_GROUP}) @binding(11) var<storage> live_addresses: array<vec4<u32>>;

// `choose_canvas` fills these in.
var<private> settings_index: u32;
var<private> live_address: vec4<u32>;
#else
// In `x`, the address of the texel that `FlatEffect::animate` fills.
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var<uniform> live_address: vec4<u32>;
#endif

// A stage calls this before it reads any binding, with the mesh's slot among the materials.
fn choose_canvas(slot: u32) {
#ifdef BINDLESS
    let own = &places[slot & 0xffffu];
    settings_index = (*own)[0];
    table_index = (*own)[1];
    live_address = live_addresses[(*own)[2]];
#ifdef ON_GROUND
    scene_depth = (*own)[3];
#endif
#ifdef MASKED
    fade_mask = (*own)[4];
    fade_mask_sampler = (*own)[5];
#endif
#endif
}

// Where a material's settings are in their array, which has only them unless it is bindless.
fn own_settings() -> u32 {
#ifdef BINDLESS
    return settings_index;
#else
    return 0u;
#endif
}
