// Reads a table of per-entity and per-frame values. The constants mirror mod.rs and tag.rs.

#define_import_path bevy_shaderworks::table

#ifdef BINDLESS
#import bevy_render::bindless::bindless_textures_2d

// Set by `choose_material` or `choose_canvas`.
var<private> table_index: u32;
#else
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var table_texture: texture_2d<f32>;
#endif

const WIDTH: u32 = 2048u;
const TAG_MARK: u32 = 0xb6u;
// All that a lit material usually needs of its view is in this one texel, since each read of a bindless table is dear.
const VIEW_ADDRESS: u32 = 1u;

fn texel(address: u32) -> vec4<f32> {
    let place = vec2(address % WIDTH, address / WIDTH);
#ifdef BINDLESS
    return textureLoad(bindless_textures_2d[table_index], place, 0);
#else
    return textureLoad(table_texture, place, 0);
#endif
}

// Interpolates `steps + 1` texels that sample a function evenly over 0..1.
fn sampled(address: u32, steps: f32, at: f32) -> vec4<f32> {
    let place = saturate(at) * steps;
    let below = min(floor(place), steps - 1.0);
    let first = address + u32(below);
    return mix(texel(first), texel(first + 1u), place - below);
}

// A ramp that `SharedRamps` stored.
fn stored_ramp(address: u32, at: f32) -> vec4<f32> {
    return sampled(address, 32.0, at);
}

// Physical pixels in a logical one.
fn scale_factor() -> f32 {
    return texel(VIEW_ADDRESS).x;
}

// These read the `ViewValues` of the camera being drawn, or zeroes if it has none.
fn view_wants_exact_colors() -> bool {
    return texel(VIEW_ADDRESS).y != 0.0;
}

fn view_surroundings() -> vec2<f32> {
    return texel(VIEW_ADDRESS).zw;
}

fn view_setting(index: u32) -> vec4<f32> {
    return texel(VIEW_ADDRESS + 1u + index);
}

// The address in a mesh's tag, or 0 if the tag is the game's own.
fn tagged_address(tag: u32) -> u32 {
    return select(0u, tag & 0xffffffu, tag >> 24u == TAG_MARK);
}
