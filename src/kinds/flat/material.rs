//! Makes a [`FlatEffect`] a material of each of Bevy's kinds.
//!
//! Rust's orphan rule lets only the effect's own crate implement Bevy's traits, so a macro does it
//! there. Each of its methods calls a function here.

use bevy::{
    pbr::MeshPipelineKey,
    prelude::*,
    render::render_resource::{RenderPipelineDescriptor, ShaderType},
    shader::ShaderRef,
};

use super::{
    FlatEffect,
    bindings::{FlatBindings, PlainBindings},
};
use crate::{
    base::{keep_handles, shader},
    kinds::view_pass::ViewEffect,
    render::{
        Drawable, PipelineKey, ShaderDefs,
        material::{On2d, VERTEX_3D},
    },
    settings::{Blending, Playback, Preset},
};

#[cfg(not(feature = "ui"))]
use bevy::pbr::Material as OnUi;
#[cfg(feature = "ui")]
use bevy::prelude::UiMaterial as OnUi;

/// A [`FlatEffect`] that [`flat_material!`](crate::authoring::flat_material) has been called on.
#[diagnostic::on_unimplemented(
    message = "`flat_material!({Self});` is missing",
    note = "implement `FlatEffect`, and call that macro beside it"
)]
pub trait FlatMaterial: FlatEffect + Preset + Material<Data = PipelineKey> + On2d + OnUi {}
#[diagnostic::do_not_recommend]
impl<E: FlatEffect + Preset + Material<Data = PipelineKey> + On2d + OnUi> FlatMaterial for E {}

impl<E: FlatEffect> Drawable for E {
    type Bindings = FlatBindings<E, PlainBindings<E::Uniform>>;

    fn bindings(&self) -> Self::Bindings {
        FlatBindings::new(self, default(), |plain| plain)
    }

    fn key(&self) -> PipelineKey {
        let blending = self.blending();
        let defs = self.defs(ShaderDefs::default()).flag("ADDITIVE", blending == Some(Blending::Additive));
        PipelineKey {
            decal: !E::SOLID,
            casts_no_shadow: blending.is_some(),
            ..defs.flag("OPAQUE", blending.is_none()).key()
        }
    }

    fn uniform_size() -> u64 {
        E::Uniform::min_size().get()
    }

    fn warning(&self) -> Option<String> {
        self.problem()
    }
}

impl<E: FlatMaterial> ViewEffect for E {
    fn fragment_shader() -> ShaderRef {
        E::shader()
    }
}

/// The body of `Preset::apply_preset`.
pub fn apply_preset<E: FlatEffect>(effect: &mut E, look: E) {
    let current = core::mem::replace(effect, look);
    keep_handles(effect, &current);
    effect.keep_from(&current);
    if let (Some(playback), Some(earlier)) = (Playback::find_mut(effect), Playback::find(&current)) {
        playback.continue_from(earlier);
    }
}

/// The body of `Material::vertex_shader`.
pub fn vertex_3d() -> ShaderRef {
    shader(VERTEX_3D)
}

/// The body of `Material::prepass_fragment_shader`.
pub fn prepass_fragment() -> ShaderRef {
    shader("render/shaders/plain_prepass.wgsl")
}

/// The body of `Material::alpha_mode`.
pub fn alpha_mode(effect: &impl FlatEffect) -> AlphaMode {
    effect.blending().map_or(AlphaMode::Opaque, Blending::alpha_mode)
}

/// The body of `Material::specialize`.
pub fn specialize_3d(key: PipelineKey, descriptor: &mut RenderPipelineDescriptor, mesh_key: MeshPipelineKey) {
    key.apply_3d(descriptor, mesh_key, vertex_3d());
}

/// The body of `Material2d::vertex_shader`.
#[cfg(feature = "2d")]
pub fn vertex_2d() -> ShaderRef {
    shader("kinds/flat/vertex_2d.wgsl")
}

/// The body of `Material2d::specialize`.
#[cfg(feature = "2d")]
pub fn specialize_2d(key: PipelineKey, descriptor: &mut RenderPipelineDescriptor) {
    key.apply_2d(descriptor, ShaderDefs::default().flag("TARGET_MESH_2D", true));
}

/// The body of `UiMaterial::specialize`.
#[cfg(feature = "ui")]
pub fn specialize_ui(key: PipelineKey, descriptor: &mut RenderPipelineDescriptor) {
    key.apply_2d(descriptor, ShaderDefs::default().flag("TARGET_UI", true).number("MATERIAL_BIND_GROUP", 1));
}

/// Implements Bevy's material traits and [`Preset`](crate::Preset) for a
/// [`FlatEffect`](crate::authoring::FlatEffect). Rust's orphan rule keeps a library from doing it.
#[doc(hidden)]
#[macro_export]
macro_rules! __flat_material {
    ($effect:ty) => {
        $crate::__bind_drawable!(for $effect);
        const _: () = {
            use $crate::authoring::{
                FlatEffect,
                expansion::{
                    self as flat,
                    bevy::{self, render::render_resource as gpu, shader::ShaderRef},
                },
            };

            impl $crate::Preset for $effect {
                const KIND: &str = <Self as FlatEffect>::PRESET_KIND;

                fn presets() -> Vec<(&'static str, Self)> {
                    <Self as FlatEffect>::named_presets()
                }

                fn apply_preset(&mut self, look: Self) {
                    flat::apply_preset(self, look);
                }
            }

            impl bevy::pbr::Material for $effect {
                fn vertex_shader() -> ShaderRef {
                    flat::vertex_3d()
                }

                fn fragment_shader() -> ShaderRef {
                    <Self as FlatEffect>::shader()
                }

                fn prepass_fragment_shader() -> ShaderRef {
                    flat::prepass_fragment()
                }

                fn alpha_mode(&self) -> bevy::prelude::AlphaMode {
                    flat::alpha_mode(self)
                }

                fn enable_prepass() -> bool {
                    <Self as FlatEffect>::SOLID
                }

                fn enable_shadows() -> bool {
                    <Self as FlatEffect>::SOLID
                }

                fn specialize(
                    _: &bevy::pbr::MaterialPipeline,
                    descriptor: &mut gpu::RenderPipelineDescriptor,
                    _: &bevy::mesh::MeshVertexBufferLayoutRef,
                    key: bevy::pbr::MaterialPipelineKey<Self>,
                ) -> ::core::result::Result<(), gpu::SpecializedMeshPipelineError> {
                    flat::specialize_3d(key.bind_group_data, descriptor, key.mesh_key);
                    Ok(())
                }
            }

            $crate::__if_2d! {
                impl bevy::sprite_render::Material2d for $effect {
                    fn vertex_shader() -> ShaderRef {
                        flat::vertex_2d()
                    }

                    fn fragment_shader() -> ShaderRef {
                        <Self as FlatEffect>::shader()
                    }

                    fn alpha_mode(&self) -> bevy::sprite_render::AlphaMode2d {
                        match FlatEffect::blending(self) {
                            None => bevy::sprite_render::AlphaMode2d::Opaque,
                            Some(_) => bevy::sprite_render::AlphaMode2d::Blend,
                        }
                    }

                    $crate::__specialize_2d!(flat::specialize_2d);
                }
            }

            $crate::__if_ui! {
                impl bevy::prelude::UiMaterial for $effect {
                    fn fragment_shader() -> ShaderRef {
                        <Self as FlatEffect>::shader()
                    }

                    fn specialize(descriptor: &mut gpu::RenderPipelineDescriptor, key: bevy::prelude::UiMaterialKey<Self>) {
                        flat::specialize_ui(key.bind_group_data, descriptor);
                    }
                }
            }
        };
    };
}

// A `cfg` inside an exported macro would test the game's features, not ours.
#[cfg(feature = "2d")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_2d {
    ($item:item) => {
        $item
    };
}
#[cfg(not(feature = "2d"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_2d {
    ($item:item) => {};
}
#[cfg(feature = "ui")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_ui {
    ($item:item) => {
        $item
    };
}
#[cfg(not(feature = "ui"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_ui {
    ($item:item) => {};
}
