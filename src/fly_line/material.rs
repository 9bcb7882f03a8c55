//! The materials that all lines share: one for each technique.

use bevy::prelude::*;

use super::geometry::Technique;
use crate::draw::{Drawable, PipelineKey, ShaderDefs, ShapeBindings, see_through_material};

#[derive(Asset, TypePath, Clone)]
#[type_path = "bevy_shaderworks::fly_line::material"]
pub struct LineMaterial(pub(super) Technique);

impl Drawable for LineMaterial {
    type Bindings = ShapeBindings;

    fn bindings(&self) -> ShapeBindings {
        default()
    }

    fn key(&self) -> PipelineKey {
        ShaderDefs::default().flag("POINTS", self.0 == Technique::Points).key()
    }
}

see_through_material!(LineMaterial, "fly_line/fly_line.wgsl");
