//! What a lit style is.

use bevy::{
    prelude::*,
    reflect::Reflectable,
    render::render_resource::{ShaderType, encase::internal::WriteInto},
    shader::ShaderRef,
};
use serde::{Serialize, de::DeserializeOwned};

use super::Lighting;
use crate::{
    base::{keep_handles, shader},
    render::{ShaderDefs, material::VERTEX_3D},
    settings::Preset,
};

/// A way of shading a [`Surface`](super::Surface), such as [`Halftone`](crate::Halftone) or
/// [`BlinnPhong`](crate::BlinnPhong).
///
/// To write your own, implement this and add a [`StylePlugin`](crate::authoring::StylePlugin). It
/// then works in a [`Restyle`](super::Restyle) and a [`LitMaterial`](super::LitMaterial), with [`Tint`](crate::prelude::Tint), skins, shadows
/// and the scene's lights. The `custom_style` example is a whole one.
pub trait Style:
    Reflectable + FromReflect + Clone + Default + PartialEq + Serialize + DeserializeOwned
{
    /// Bound at `@binding(0)`. For WebGL2, its size must be a multiple of 16 bytes.
    type Uniform: ShaderType + WriteInto;
    /// The `effect` line of its preset files.
    const PRESET_KIND: &str;
    /// The `effect` line of files that hold a whole [`LitMaterial`](super::LitMaterial) in this style.
    const MATERIAL_KIND: &str = "lit_material";
    /// The base colour of `LitMaterial::default()`.
    const DEFAULT_COLOR: Color = Color::WHITE;
    /// How many [`StyleValues`](crate::authoring::StyleValues) it has.
    const VALUES: usize = 0;
    /// Whether its shaders also work under the def `BINDLESS`, as docs/extending.md shows. Meshes with
    /// different materials then share draw calls, on devices with bindless textures and `FLOAT32_FILTERABLE`.
    const BINDLESS: bool = false;

    /// The file with its `fragment` function.
    fn shader() -> ShaderRef;

    /// The settings as the shader takes them. This is the place to make bad numbers safe.
    fn uniform(&self) -> Self::Uniform;

    /// A file with a `vertex` function that builds on `place_vertex`.
    fn vertex_shader() -> ShaderRef {
        shader(VERTEX_3D)
    }

    /// The lights that `receive_light` sums.
    fn lighting(&self) -> &Lighting {
        &Lighting::Scene
    }

    /// Whether the shader is given the surface's metalness and its roughness map.
    fn metal_and_roughness(&self) -> bool {
        false
    }

    /// Adds the options that the shader is compiled with.
    fn defs(&self, defs: ShaderDefs) -> ShaderDefs {
        defs
    }

    /// The shader reads it with `sample_style_texture`.
    fn texture(&self) -> Option<Handle<Image>> {
        None
    }

    /// Whether these settings need the style's [`StyleValues`](crate::authoring::StyleValues).
    fn reads_values(&self) -> bool {
        Self::VALUES > 0
    }

    /// What is wrong with the settings, to be logged once.
    fn problem(&self) -> Option<String> {
        None
    }

    /// What [`Preset::presets`] gives, with the default first.
    fn named_presets() -> Vec<(&'static str, Self)> {
        vec![("default", Self::default())]
    }

    /// Copies what a preset file does not hold from the settings being replaced. Handles are kept already.
    fn keep_from(&mut self, _current: &Self) {}
}

impl<S: Style> Preset for S {
    const KIND: &str = S::PRESET_KIND;

    fn presets() -> Vec<(&'static str, Self)> {
        S::named_presets()
    }

    fn apply_preset(&mut self, mut look: Self) {
        keep_handles(&mut look, self);
        look.keep_from(self);
        *self = look;
    }
}
