//! The variant of a flat effect that lies [`OnGround`], shows an overlay, or both.

use bevy::{
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{RenderPipelineDescriptor, SpecializedMeshPipelineError},
    shader::ShaderRef,
};

use super::{
    FlatEffect,
    bindings::{FlatBindings, PlainBindings},
    material::{FlatMaterial, alpha_mode, prepass_fragment},
};
use crate::{
    base::shader,
    render::{
        self, Drawable, OnGround, PipelineKey, bind_drawable,
        ground::{self, SCENE_DEPTH},
        overlay::{self, Both, MaskBindings, Needs},
        rebind_when,
        stand_in::{self, Changeover},
        variants::variant,
    },
};

pub(super) fn add<E: FlatMaterial>(app: &mut App) {
    render::add_material::<FlatVariant<E>>(app);
    overlay::add_material::<E>(app, |world, mesh, original| {
        overlay::variant(world, (mesh, original), false, |effect: &E, needs, _| FlatVariant {
            effect: effect.clone(),
            is_grounded: false,
            overlay: Some(needs.clone()),
        })
    });
    if !E::SOLID {
        add_grounded::<E>(app);
    }
}

fn add_grounded<E: FlatMaterial>(app: &mut App) {
    #[derive(PartialEq)]
    struct Lying;
    rebind_when::<FlatVariant<E>, _>(app, ground::was_replaced);
    stand_in::add::<E, OnGround>(app, Changeover::AtOnce, |world, mesh, original| {
        world.get::<OnGround>(mesh)?;
        let make = move |_: &Lying, world: &World| {
            let effect = world.resource::<Assets<E>>().get(original.typed::<E>())?.clone();
            Some(FlatVariant { effect, is_grounded: true, overlay: None })
        };
        variant(world, original, Lying, make).map(Into::into)
    });
    overlay::add_material::<FlatVariant<E>>(app, |world, mesh, original| {
        overlay::variant(world, (mesh, original), false, |grounded: &FlatVariant<E>, needs, _| FlatVariant {
            overlay: Some(needs.clone()),
            ..grounded.clone()
        })
    });
}

#[derive(Asset, TypePath, Clone)]
#[type_path = "bevy_shaderworks::flat::grounded"]
#[type_name = "Grounded"]
pub struct FlatVariant<E: FlatEffect> {
    effect: E,
    is_grounded: bool,
    overlay: Option<Needs>,
}

impl<E: FlatEffect> Drawable for FlatVariant<E> {
    type Bindings = FlatBindings<E, Both<PlainBindings<E::Uniform>, MaskBindings>>;

    fn bindings(&self) -> Self::Bindings {
        let needs = self.overlay.as_ref();
        let textures = [self.is_grounded.then_some(SCENE_DEPTH), needs.and_then(|needs| needs.mask.clone())];
        FlatBindings::new(&self.effect, textures, |plain| Both(plain, MaskBindings::new(needs)))
    }

    fn uniform_size() -> u64 {
        E::uniform_size()
    }

    fn key(&self) -> PipelineKey {
        let key = PipelineKey { ground: self.is_grounded, ..self.effect.key() };
        self.overlay.iter().fold(key, |key, needs| key.with(needs.mesh_defs(default())))
    }
}

bind_drawable!(<E: FlatEffect> for FlatVariant<E>);

impl<E: FlatEffect> Material for FlatVariant<E> {
    fn vertex_shader() -> ShaderRef {
        shader("kinds/flat/vertex_variant.wgsl")
    }

    fn prepass_fragment_shader() -> ShaderRef {
        prepass_fragment()
    }

    fn fragment_shader() -> ShaderRef {
        E::shader()
    }

    fn alpha_mode(&self) -> AlphaMode {
        match alpha_mode(&self.effect) {
            AlphaMode::Opaque if self.is_grounded => AlphaMode::Blend,
            own => self.overlay.iter().fold(own, |own, needs| needs.alpha_mode(own)),
        }
    }

    fn enable_prepass() -> bool {
        E::SOLID
    }

    fn enable_shadows() -> bool {
        E::SOLID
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
