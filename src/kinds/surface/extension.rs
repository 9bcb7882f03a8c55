//! Restyles a game's `ExtendedMaterial<StandardMaterial, E>`.

use core::{hash::Hash, marker::PhantomData};

use bevy::{
    ecs::system::SystemParamItem,
    mesh::MeshVertexBufferLayoutRef,
    pbr::{ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline},
    prelude::*,
    render::{
        render_resource::{self as gpu, *},
        renderer::RenderDevice,
    },
    shader::ShaderRef,
};

use super::{
    LitMaterial, Style, SurfacePlugin, followed_lights,
    material::HoldsLit,
    restyle::twins::{self, Original},
    shade_variants,
};
use crate::{base::AppExt, render::overlay};

/// Lets a `Restyle<S>` convert the game's `ExtendedMaterial<StandardMaterial, E>`: wind in
/// foliage, or waves on water.
///
/// ```
/// # use bevy::{pbr::*, prelude::*, render::render_resource::AsBindGroup};
/// # use bevy_shaderworks::{authoring::*, prelude::*};
/// # #[derive(Asset, AsBindGroup, Reflect, Clone)]
/// # struct Wind {}
/// # impl MaterialExtension for Wind {}
/// fn plugin(app: &mut App) {
///     app.add_plugins((
///         MaterialPlugin::<ExtendedMaterial<StandardMaterial, Wind>>::default(),
///         RestyleExtensionPlugin::<Halftone, Wind>::default(),
///     ));
/// }
/// ```
///
/// The extension's vertex shaders, bindings and alpha mode are kept, and need no change. Its
/// fragment shaders give way to the style's. Add the plugin once for each style. It also does the work of an
/// [`OverlayMaterialPlugin`](crate::OverlayMaterialPlugin).
pub struct RestyleExtensionPlugin<S, E>(PhantomData<fn() -> (S, E)>);

impl<S, E> Default for RestyleExtensionPlugin<S, E> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<S: Style, E: MaterialExtension<Data: Copy + Eq + Hash>> Plugin for RestyleExtensionPlugin<S, E> {
    fn build(&self, app: &mut App) {
        app.add_once(SurfacePlugin).register_type::<RestyledExtension<E>>();
        if app.draws() {
            app.add_plugins(MaterialPlugin::<Twin<S, E>>::default());
            followed_lights::add_material::<S, Twin<S, E>>(app);
            shade_variants::add_material::<S, Twin<S, E>>(app);
            overlay::foreign::add::<Twin<S, E>>(app);
            overlay::foreign::add::<ExtendedMaterial<StandardMaterial, E>>(app);
            twins::add::<S, ExtendedMaterial<StandardMaterial, E>>(app);
        }
    }
}

type Twin<S, E> = ExtendedMaterial<LitMaterial<S>, VertexOnly<E>>;

impl<S: Style, E: MaterialExtension> HoldsLit<S> for ExtendedMaterial<LitMaterial<S>, E> {
    fn lit(&self) -> &LitMaterial<S> {
        &self.base
    }

    fn lit_mut(&mut self) -> &mut LitMaterial<S> {
        &mut self.base
    }
}

/// What [`Restyled`](super::Restyled) is to a `StandardMaterial`.
#[derive(Component, Reflect, Clone)]
#[reflect(Component, Clone)]
#[type_path = "bevy_shaderworks::surface::extension"]
pub(crate) struct RestyledExtension<E: MaterialExtension>(Handle<ExtendedMaterial<StandardMaterial, E>>);

impl<E: MaterialExtension> Original for ExtendedMaterial<StandardMaterial, E> {
    type Record = RestyledExtension<E>;
    type Twin<S: Style> = Twin<S, E>;

    fn record(original: Handle<Self>) -> Self::Record {
        RestyledExtension(original)
    }

    fn recorded(record: &Self::Record) -> &Handle<Self> {
        &record.0
    }

    fn twin<S: Style>(&self, style: S) -> Twin<S, E> {
        ExtendedMaterial {
            base: LitMaterial::new(&self.base, style),
            extension: VertexOnly(self.extension.clone()),
        }
    }
}

/// An extension without its fragment shaders, which would read `StandardMaterial`'s bindings.
#[derive(Asset, TypePath, Clone)]
#[type_path = "bevy_shaderworks::surface::extension"]
pub(crate) struct VertexOnly<E: MaterialExtension>(E);

impl<E: MaterialExtension> AsBindGroup for VertexOnly<E> {
    type Data = E::Data;
    type Param = E::Param;

    fn label() -> &'static str {
        E::label()
    }

    fn bind_group_data(&self) -> E::Data {
        self.0.bind_group_data()
    }

    crate::__bind_through!(|extension, device, param, _plain| (&extension.0, param, true));

    fn bind_group_layout_entries(device: &RenderDevice, _: bool) -> Vec<BindGroupLayoutEntry> {
        E::bind_group_layout_entries(device, true)
    }
}

impl<E: MaterialExtension> MaterialExtension for VertexOnly<E> {
    fn vertex_shader() -> ShaderRef {
        E::vertex_shader()
    }

    fn prepass_vertex_shader() -> ShaderRef {
        E::prepass_vertex_shader()
    }

    fn alpha_mode() -> Option<AlphaMode> {
        E::alpha_mode()
    }

    fn enable_prepass() -> bool {
        E::enable_prepass()
    }

    fn enable_shadows() -> bool {
        E::enable_shadows()
    }

    crate::version::same_choice_of_oit!(E);

    fn specialize(
        pipeline: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let key = MaterialExtensionKey { mesh_key: key.mesh_key, bind_group_data: key.bind_group_data };
        E::specialize(pipeline, descriptor, layout, key)
    }
}
