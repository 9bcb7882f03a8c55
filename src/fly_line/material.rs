//! The materials that all lines share: one for each technique.

use bevy::{prelude::*, render::render_resource::AsBindGroup};

use super::geometry::Technique;
use crate::{
    table::TABLE_IMAGE,
    target::{Defs, Drawable, PipelineKey, bind_drawable},
};

const SHADER: &str = "fly_line/fly_line.wgsl";

#[derive(Asset, TypePath, Clone)]
pub struct LineMaterial(pub(super) Technique);

#[derive(AsBindGroup)]
pub struct LineBindings {
    #[texture(1, sample_type = "float", filterable = false)]
    table: Handle<Image>,
}

impl Drawable for LineMaterial {
    type Bindings = LineBindings;

    fn bindings(&self) -> LineBindings {
        LineBindings { table: TABLE_IMAGE }
    }

    fn key(&self) -> PipelineKey {
        Defs::default()
            .flag("POINTS", self.0 == Technique::Points)
            .flag("THREAD", self.0 == Technique::Thread)
            .key()
    }
}

bind_drawable!(for LineMaterial);

impl Material for LineMaterial {
    crate::target::see_through_material!(SHADER, SHADER);

    /// Premultiplied colour can both cover and add, so blending need not split the batch.
    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }
}
