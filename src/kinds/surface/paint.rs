//! A colour that an effect's own WGSL works out at each fragment of a lit surface, so that no detail is
//! lost to a texture.
//!
//! The effect gives the module `surface_paint`, with the function `painted_color`. Only that reads the values.

use bevy::{prelude::*, render::render_resource::ShaderType};

use super::Surface;
use crate::{render::ShaderDefs, settings::RampUniform};

/// Mirrors the last members of `Lit` in surface_bindings.wgsl.
#[derive(ShaderType, Clone, Default)]
pub(crate) struct PaintUniform {
    pub(crate) ramp: RampUniform,
    pub(crate) values: [Vec4; 5],
}

#[derive(Clone)]
pub(crate) struct Paint {
    pub(crate) uniform: PaintUniform,
    /// The def `PAINT_OPTIONS`.
    pub(crate) options: u32,
    /// Whether it needs the position in the mesh's rest pose.
    pub(crate) by_position: bool,
    /// Bound in place of the base colour's texture.
    pub(crate) texture: Option<Handle<Image>>,
}

impl Paint {
    pub(super) fn defs(&self, defs: ShaderDefs) -> ShaderDefs {
        defs.flag("PAINTED", true)
            .number("PAINT_OPTIONS", self.options)
            .flag("PAINT_POSE", self.by_position)
            .flag("SURFACE_POSE", self.by_position)
    }
}

/// A material that a [`Restyle`](super::Restyle) draws as a painted surface.
pub(crate) trait Paintable: Material {
    /// `None` while it is to be left as it is.
    fn as_surface(&self) -> Option<(Surface, Paint)>;
}
