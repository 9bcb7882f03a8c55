//! Inks over a camera's whole view.

use bevy::{prelude::*, render::render_resource::AsBindGroup};

use super::{Inks, inks::InksUniform};
use crate::{
    base::{check_plugin, needs_plugin, shader},
    kinds::view_pass::ViewEffect,
    render::{Drawable, MaterialTable, PipelineKey, ShaderDefs, bind_drawable},
};
use bevy::shader::ShaderRef;

/// Prints everything that this 2D or 3D camera draws, inside its viewport.
///
/// It comes after all post-processing, anti-aliasing included, and before the UI, which stays as it
/// is. On a transparent target it prints only what is drawn, and added light is left alone.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// # fn spawn(mut commands: Commands) {
/// commands.spawn((Camera3d::default(), PrintFilter(Inks::newsprint())));
/// # }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, Deref, DerefMut)]
#[reflect(Component, Default, Clone)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::halftone::filter"]
pub struct PrintFilter(pub Inks);

needs_plugin!(PrintFilter, "HalftonePlugin");

#[derive(Asset, TypePath, Clone)]
#[type_path = "bevy_shaderworks::halftone::filter"]
pub struct FilterMaterial(Inks);

impl FilterMaterial {
    pub(super) fn new(filter: &PrintFilter) -> Self {
        Self(filter.0.clone())
    }
}

#[derive(AsBindGroup)]
pub struct InkBindings {
    #[uniform(0)]
    inks: InksUniform,
    #[texture(1, sample_type = "float", filterable = false)]
    table: Handle<Image>,
}

impl InkBindings {
    pub(super) fn new(inks: Option<&Inks>) -> Self {
        Self { inks: inks.map(Inks::uniform).unwrap_or_default(), table: MaterialTable::IMAGE }
    }
}

impl Drawable for FilterMaterial {
    type Bindings = InkBindings;

    fn bindings(&self) -> InkBindings {
        InkBindings::new(Some(&self.0))
    }

    fn key(&self) -> PipelineKey {
        Inks::defs(Some(&self.0), ShaderDefs::default().flag("LOGICAL_PIXELS", true)).key()
    }
}

bind_drawable!(for FilterMaterial);

impl ViewEffect for FilterMaterial {
    fn fragment_shader() -> ShaderRef {
        shader("effects/halftone/filter.wgsl")
    }
}
