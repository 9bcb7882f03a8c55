//! The variant of a flat effect that [`OnGround`] draws.

use bevy::{
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{RenderPipelineDescriptor, SpecializedMeshPipelineError},
    shader::ShaderRef,
};

use super::{
    FlatEffect,
    material::{FlatBindings, FlatMaterial, alpha_mode},
};
use crate::{
    base::shader,
    draw::{self, Drawable, PipelineKey, material::bind_drawable, stand_in},
    ground::{self, OnGround, SCENE_DEPTH, SceneDepth},
};

pub(super) fn add<E: FlatMaterial>(app: &mut App) {
    draw::add_material::<Grounded<E>>(app);
    ground::follow_resizes::<Grounded<E>>(app);
    stand_in::add::<E, OnGround, _>(app, |effect, world| Grounded {
        effect: effect.clone(),
        max_samples: world.resource::<SceneDepth>().max_samples,
    });
}

#[derive(Asset, TypePath, Clone)]
#[type_path = "bevy_shaderworks::flat::grounded"]
pub struct Grounded<E: FlatEffect> {
    effect: E,
    max_samples: u32,
}

impl<E: FlatEffect> Drawable for Grounded<E> {
    type Bindings = FlatBindings<E::Uniform>;

    fn bindings(&self) -> Self::Bindings {
        FlatBindings { ground: Some(SCENE_DEPTH), ..self.effect.bindings() }
    }

    fn key(&self) -> PipelineKey {
        PipelineKey { ground: Some(self.max_samples), ..self.effect.key() }
    }
}

bind_drawable!(<E: FlatEffect> for Grounded<E>);

impl<E: FlatEffect> Material for Grounded<E> {
    fn vertex_shader() -> ShaderRef {
        shader("flat/vertex_ground.wgsl")
    }

    fn fragment_shader() -> ShaderRef {
        E::shader()
    }

    fn alpha_mode(&self) -> AlphaMode {
        self.effect.blending().map_or(AlphaMode::Blend, |_| alpha_mode(&self.effect))
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        key.bind_group_data.apply_3d(descriptor, key.mesh_key, Self::vertex_shader());
        Ok(())
    }
}
