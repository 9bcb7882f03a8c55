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
    render::{
        self, Drawable, OnGround, PipelineKey, bind_drawable,
        ground::{self, SCENE_DEPTH},
        rebind_when,
        stand_in::{self, Changeover},
        variants::variant,
    },
};

pub(super) fn add<E: FlatMaterial>(app: &mut App) {
    #[derive(PartialEq)]
    struct Lying;
    render::add_material::<Grounded<E>>(app);
    rebind_when::<Grounded<E>, _>(app, ground::was_replaced);
    stand_in::add::<E, OnGround>(app, Changeover::AtOnce, |world, mesh, original| {
        world.get::<OnGround>(mesh)?;
        let original = original.typed::<E>();
        let make = move |_: &Lying, world: &World| {
            Some(Grounded { effect: world.resource::<Assets<E>>().get(original)?.clone() })
        };
        variant(world, original, Lying, make).map(Into::into)
    });
}

#[derive(Asset, TypePath, Clone)]
#[type_path = "bevy_shaderworks::flat::grounded"]
pub struct Grounded<E: FlatEffect> {
    effect: E,
}

impl<E: FlatEffect> Drawable for Grounded<E> {
    type Bindings = FlatBindings<E::Uniform>;

    fn bindings(&self) -> Self::Bindings {
        FlatBindings { ground: Some(SCENE_DEPTH), ..self.effect.bindings() }
    }

    fn uniform_size() -> u64 {
        E::uniform_size()
    }

    fn key(&self) -> PipelineKey {
        PipelineKey { ground: true, ..self.effect.key() }
    }
}

bind_drawable!(<E: FlatEffect> for Grounded<E>);

impl<E: FlatEffect> Material for Grounded<E> {
    fn vertex_shader() -> ShaderRef {
        shader("kinds/flat/vertex_ground.wgsl")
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
