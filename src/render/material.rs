//! Makes a Bevy material of an effect's settings.
//!
//! Every material binds its own uniform at 0 and a table at 1.

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        erased_render_asset::{ErasedRenderAsset, prepare_erased_assets},
        render_asset::prepare_assets,
        render_resource::{AsBindGroup, AsBindGroupError},
        renderer::RenderDevice,
        texture::GpuImage,
    },
};

use super::{DrawPlugin, PipelineKey, table::FitTextures};
use crate::base::{AppExt, EffectSteps, Step, Warnings, refresh_on_waking};

#[cfg(not(feature = "2d"))]
pub(crate) use bevy::pbr::Material as On2d;
#[cfg(feature = "2d")]
pub(crate) use bevy::sprite_render::Material2d as On2d;

/// The vertex stage of every effect on a game's own 3D mesh.
pub(crate) const VERTEX_3D: &str = "render/shaders/vertex_3d.wgsl";

/// Settings that a struct of bindings is derived from.
pub trait Drawable: Clone + Send + Sync + 'static {
    /// What the shader binds.
    type Bindings: AsBindGroup;

    /// The bindings, with every number made safe.
    fn bindings(&self) -> Self::Bindings;
    /// What the pipeline depends on.
    fn key(&self) -> PipelineKey;
    /// The bytes of the uniform that a game has written, if any.
    fn uniform_size() -> u64 {
        0
    }

    /// What is wrong with the settings, if the user should hear of it.
    fn warning(&self) -> Option<String> {
        None
    }
}

/// Keeps a material from being bound if the device would refuse its uniform, which ends the app.
pub fn fits<M: Drawable>(device: &RenderDevice) -> Result<(), AsBindGroupError> {
    (M::uniform_size() <= device.limits().max_uniform_buffer_binding_size)
        .then_some(())
        .ok_or(AsBindGroupError::RetryNextUpdate)
}

/// Implements `AsBindGroup` for a [`Drawable`]. Bevy's derive would make every binding a public
/// field of the settings.
#[doc(hidden)]
#[macro_export]
macro_rules! __bind_drawable {
    ($(<$parameter:ident: $bound:path>)? for $material:ty) => {
        const _: () = {
            use $crate::authoring::expansion::{
                Drawable, PipelineKey, fits,
                bevy::{ecs::system::SystemParamItem, reflect::TypePath, render::{render_resource as gpu, renderer::RenderDevice}},
            };

            impl$(<$parameter: $bound>)? gpu::AsBindGroup for $material {
                type Data = PipelineKey;
                type Param = <<Self as Drawable>::Bindings as gpu::AsBindGroup>::Param;

                fn label() -> &'static str {
                    <Self as TypePath>::short_type_path()
                }

                fn bind_group_data(&self) -> PipelineKey {
                    Drawable::key(self)
                }

                fn bindless_slot_count() -> Option<gpu::BindlessSlabResourceLimit> {
                    <<Self as Drawable>::Bindings as gpu::AsBindGroup>::bindless_slot_count()
                }

                fn bindless_supported(device: &RenderDevice) -> bool {
                    <<Self as Drawable>::Bindings as gpu::AsBindGroup>::bindless_supported(device)
                }

                fn bindless_descriptor() -> Option<gpu::BindlessDescriptor> {
                    <<Self as Drawable>::Bindings as gpu::AsBindGroup>::bindless_descriptor()
                }

                $crate::__bind_through!(|material, device, param, plain| {
                    fits::<Self>(device)?;
                    (&Drawable::bindings(material), param, plain)
                });

                fn bind_group_layout_entries(device: &RenderDevice, force_no_bindless: bool) -> Vec<gpu::BindGroupLayoutEntry> {
                    <<Self as Drawable>::Bindings as gpu::AsBindGroup>::bind_group_layout_entries(device, force_no_bindless)
                }
            }
        };
    };
}
pub(crate) use crate::__bind_drawable as bind_drawable;

/// Adds a material for 3D meshes. Without a renderer it is only an asset.
pub(crate) fn add_material<M: Drawable + Material<Data = PipelineKey>>(app: &mut App) {
    app.add_once(DrawPlugin);
    if app.draws() {
        app.add_plugins(MaterialPlugin::<M>::default());
        watch::<M>(app);
        refresh_on_waking::<MeshMaterial3d<M>>(app);
        prepare_after_images::<MeshMaterial3d<M>>(app);
    } else if app.world().contains_resource::<AssetServer>() {
        app.init_asset::<M>();
    }
}

/// Bevy leaves this order open, and a material prepared first would keep a replaced texture.
pub(super) fn prepare_after_images<A: ErasedRenderAsset>(app: &mut App) {
    app.sub_app_mut(RenderApp).add_systems(
        Render,
        (|| {})
            .run_if(|| false)
            .in_set(RenderSystems::PrepareAssets)
            .after(prepare_assets::<GpuImage>)
            .before(prepare_erased_assets::<A>),
    );
}

/// Adds a material for 2D meshes, if the app draws any.
#[cfg(feature = "2d")]
pub(crate) fn add_material_2d<M>(app: &mut App)
where
    M: bevy::sprite_render::Material2d + AsBindGroup<Data = PipelineKey>,
{
    if app.draws_2d() {
        app.add_plugins(bevy::sprite_render::Material2dPlugin::<M>::default());
        refresh_on_waking::<MeshMaterial2d<M>>(app);
        super::compilation::watch_2d::<M>(app);
        crate::version::if_2d_is_erased! {
            prepare_after_images::<MeshMaterial2d<M>>(app),
            else {
                use bevy::sprite_render::{Material2dPipeline, init_material_2d_pipeline};
                let make_plain = |mut pipeline: ResMut<Material2dPipeline<M>>, device: Res<RenderDevice>| {
                    pipeline.material2d_layout = super::bindless::plain_layout::<M>(&device);
                };
                let make_plain = make_plain.after(init_material_2d_pipeline::<M>);
                app.sub_app_mut(RenderApp).add_systems(bevy::render::RenderStartup, make_plain);
            }
        };
    }
}

/// Binds every material `M` anew in a frame when `replaced` says that a texture was: a bind group
/// holds on to the one that it was made with.
pub(crate) fn rebind_when<M: Asset, Marker>(app: &mut App, replaced: impl SystemCondition<Marker>) {
    let rebind = |mut materials: ResMut<Assets<M>>| materials.iter_mut().for_each(drop);
    app.add_systems(EffectSteps, rebind.run_if(replaced).in_set(Step::Upload).after(FitTextures));
}

/// Logs the [`Drawable::warning`] of each material `M`.
pub(crate) fn watch<M: Drawable + Asset>(app: &mut App) {
    app.add_systems(
        EffectSteps,
        report_problems::<M>.run_if(on_message::<AssetEvent<M>>).in_set(Step::Report),
    );
}

fn report_problems<M: Drawable + Asset>(
    mut events: MessageReader<AssetEvent<M>>,
    materials: Res<Assets<M>>,
    device: Res<RenderDevice>,
    mut warnings: ResMut<Warnings>,
) {
    if fits::<M>(&device).is_err() {
        warnings.once(format!(
            "`{}` is not drawn: its `Uniform` is {} bytes, and this device takes at most {}. Put large data in its texture",
            M::short_type_path(),
            M::uniform_size(),
            device.limits().max_uniform_buffer_binding_size
        ));
    }
    for event in events.read() {
        if let AssetEvent::Added { id } | AssetEvent::Modified { id } = event
            && let Some(problem) = materials.get(*id).and_then(M::warning)
        {
            warnings.once(problem);
        }
    }
}
