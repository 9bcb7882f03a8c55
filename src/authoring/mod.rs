//! For writing effects and styles of your own. The built-in ones are written on the same traits.
//!
//! | To make | Implement | Add |
//! |---|---|---|
//! | A flat effect, for meshes, UI nodes and backgrounds | [`FlatEffect`], and call [`flat_material!`] | [`FlatEffectPlugin`] |
//! | A pass over a camera's finished picture | The same | [`ViewFilterPlugin`] |
//! | A lit style, for [`Restyle`](crate::Restyle) and [`LitMaterial`](crate::LitMaterial) | [`Style`] | [`StylePlugin`] |
//! | Your `ExtendedMaterial<StandardMaterial, E>` work under `Restyle` | | [`RestyleExtensionPlugin`] |
//!
//! ```
//! use bevy::{prelude::*, shader::ShaderRef};
//! use bevy_shaderworks::{authoring::*, prelude::*};
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Asset, Reflect, Clone, Default, Serialize, Deserialize)]
//! #[serde(default)]
//! struct Wipe {
//!     #[serde(with = "hex_color")]
//!     color: Color,
//!     playback: Playback,
//! }
//!
//! impl FlatEffect for Wipe {
//!     type Uniform = Vec4;
//!     const PRESET_KIND: &str = "wipe";
//!
//!     fn shader() -> ShaderRef {
//!         "wipe.wgsl".into()
//!     }
//!
//!     fn uniform(&self) -> Vec4 {
//!         self.color.to_linear().to_vec4()
//!     }
//! }
//!
//! flat_material!(Wipe);
//!
//! fn plugin(app: &mut App) {
//!     app.add_plugins(FlatEffectPlugin::<Wipe>::default());
//! }
//! ```
//!
//! ```wgsl
//! #import bevy_shaderworks::canvas::{Fragment, present, read_canvas}
//!
//! @group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> color: vec4<f32>;
//!
//! @fragment
//! fn fragment(in: Fragment) -> @location(0) vec4<f32> {
//!     let canvas = read_canvas(in);
//!     return present(in, vec4(color.rgb, step(canvas.uv.x, canvas.progress)));
//! }
//! ```
//!
//! The repository's docs/extending.md has a style, the rules for `ExtendedMaterial`, and the WGSL
//! library.

#[doc(inline)]
pub use crate::__flat_material as flat_material;
pub use crate::{
    kinds::{
        flat::{
            Background, Canvases, FlatEffect, FlatEffectPlugin, ViewFilter, ViewFilterPlugin,
            material::FlatMaterial,
        },
        surface::{RestyleExtensionPlugin, Style, StylePlugin, StyleValues},
    },
    render::ShaderDefs,
    settings::RampUniform,
};

/// For `#[serde(with = "hex_color")]` on a `Color`, which files then hold as `"#ff794d"`.
pub mod hex_color {
    pub use crate::base::hex::{deserialize, serialize};
}

/// What our macros expand to. It is not part of the API.
#[doc(hidden)]
pub mod expansion {
    pub use bevy;

    #[cfg(feature = "ui")]
    pub use crate::kinds::flat::material::specialize_ui;
    #[cfg(feature = "2d")]
    pub use crate::kinds::flat::material::{specialize_2d, vertex_2d};
    pub use crate::{
        kinds::flat::material::{alpha_mode, apply_preset, prepass_fragment, specialize_3d, vertex_3d},
        render::{
            PipelineKey,
            material::{Drawable, fits},
        },
    };
}
