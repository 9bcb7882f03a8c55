// A halftone material's own settings.

#define_import_path bevy_shaderworks::halftone_style

#import bevy_shaderworks::{dot_screen::DotScreen, inks::Inks, toning::Toning}
#ifdef BINDLESS
#import bevy_shaderworks::surface_bindings::style_index
#endif

// Mirrors `LayerUniform` in layer.rs.
struct Layer {
    color: vec4<f32>,
    screen: DotScreen,
    weights: vec4<f32>,
}

// Mirrors `HalftoneUniform` in mod.rs.
struct Halftone {
    layers: array<Layer, 4>,
    press: Inks,
    tones: Toning,
    highlight: vec4<f32>,
    rim: vec3<f32>,
    rim_width: f32,
    bands: f32,
    flatten: f32,
    sheen: f32,
    shininess: f32,
}

// Each setting is read where it is used. A copy made at the start would take up registers through the lights' loops.
#ifdef BINDLESS
@group(#{MATERIAL_BIND_GROUP}) @binding(10) var<storage> styles: array<Halftone>;
#else
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> styles: array<Halftone, 1>;
#endif

fn own() -> u32 {
#ifdef BINDLESS
    return style_index;
#else
    return 0u;
#endif
}
