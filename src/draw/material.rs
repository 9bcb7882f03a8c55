//! Makes a Bevy material of an effect's settings.
//!
//! Every material binds its own uniform at 0 and a table at 1.

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        erased_render_asset::{ErasedRenderAsset, prepare_erased_assets},
        render_asset::prepare_assets,
        render_resource::AsBindGroup,
        texture::GpuImage,
    },
};

use super::{DrawPlugin, PipelineKey};
use crate::base::{AppExt, EffectSteps, Step, sanitize::Warnings};

#[cfg(not(feature = "2d"))]
pub(crate) use bevy::pbr::Material as On2d;
#[cfg(feature = "2d")]
pub(crate) use bevy::sprite_render::Material2d as On2d;

/// The vertex stage of every effect on a game's own 3D mesh.
pub(crate) const VERTEX_3D: &str = "draw/vertex_3d.wgsl";

/// Settings that a struct of bindings is derived from.
pub trait Drawable: Asset + Clone {
    /// What the shader binds.
    type Bindings: AsBindGroup;

    /// The bindings, with every number made safe.
    fn bindings(&self) -> Self::Bindings;
    /// What the pipeline depends on.
    fn key(&self) -> PipelineKey;
    /// What is wrong with the settings, if the user should hear of it.
    fn warning(&self) -> Option<String> {
        None
    }
}

/// Implements `AsBindGroup` for a [`Drawable`]. Bevy's derive would make every binding a public
/// field of the settings.
#[doc(hidden)]
#[macro_export]
macro_rules! __bind_drawable {
    ($(<$parameter:ident: $bound:path>)? for $material:ty) => {
        const _: () = {
            use $crate::authoring::expansion::{
                Drawable, PipelineKey,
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

                $crate::__bind_through!(|material, device, param, plain| (&Drawable::bindings(material), param, plain, None));

                fn bind_group_layout_entries(device: &RenderDevice, force_no_bindless: bool) -> Vec<gpu::BindGroupLayoutEntry> {
                    <<Self as Drawable>::Bindings as gpu::AsBindGroup>::bind_group_layout_entries(device, force_no_bindless)
                }
            }
        };
    };
}
pub(crate) use crate::__bind_drawable as bind_drawable;

/// Implements `Material` and `Material2d` for an effect that makes its own geometry, in one shader file. Its
/// colour is premultiplied, which can both cover and add, and it has no shadow or prepass.
macro_rules! see_through_material {
    ($material:ty, $shader:expr) => {
        $crate::draw::material::bind_drawable!(for $material);

        impl Material for $material {
            fn vertex_shader() -> bevy::shader::ShaderRef {
                $crate::base::shader($shader)
            }

            fn fragment_shader() -> bevy::shader::ShaderRef {
                $crate::base::shader($shader)
            }

            fn alpha_mode(&self) -> AlphaMode {
                AlphaMode::Premultiplied
            }

            fn enable_prepass() -> bool {
                false
            }

            fn enable_shadows() -> bool {
                false
            }

            fn specialize(
                _: &bevy::pbr::MaterialPipeline,
                descriptor: &mut bevy::render::render_resource::RenderPipelineDescriptor,
                _: &bevy::mesh::MeshVertexBufferLayoutRef,
                key: bevy::pbr::MaterialPipelineKey<Self>,
            ) -> Result<(), bevy::render::render_resource::SpecializedMeshPipelineError> {
                key.bind_group_data.apply_3d(descriptor, key.mesh_key, $crate::base::shader($shader));
                Ok(())
            }
        }

        #[cfg(feature = "2d")]
        impl bevy::sprite_render::Material2d for $material {
            fn vertex_shader() -> bevy::shader::ShaderRef {
                $crate::base::shader($shader)
            }

            fn fragment_shader() -> bevy::shader::ShaderRef {
                $crate::base::shader($shader)
            }

            fn alpha_mode(&self) -> bevy::sprite_render::AlphaMode2d {
                bevy::sprite_render::AlphaMode2d::Blend
            }

            $crate::__specialize_2d!(|key: $crate::draw::PipelineKey, descriptor| {
                key.apply_2d(descriptor, $crate::draw::ShaderDefs::default().flag("TARGET_MESH_2D", true))
            });
        }
    };
}
pub(crate) use see_through_material;

/// What [`see_through_material!`] makes.
pub(crate) trait ShapeMaterial: Drawable + Material<Data = PipelineKey> + On2d {}
impl<M: Drawable + Material<Data = PipelineKey> + On2d> ShapeMaterial for M {}

/// Adds the private material of a shape, in 3D and 2D.
pub(crate) fn add_shape_material<M: ShapeMaterial>(app: &mut App) {
    add_material::<M>(app);
    #[cfg(feature = "2d")]
    add_material_2d::<M>(app);
    crate::table::follow_resizes::<M>(app);
}

/// Adds a material for 3D meshes. Without a renderer it is only an asset.
pub(crate) fn add_material<M: Drawable + Material<Data = PipelineKey>>(app: &mut App) {
    app.add_once(DrawPlugin);
    if app.draws() {
        app.add_plugins(MaterialPlugin::<M>::default());
        watch::<M>(app);
        prepare_after_images::<MeshMaterial3d<M>>(app);
    } else if app.world().contains_resource::<AssetServer>() {
        app.init_asset::<M>();
    }
}

/// Bevy leaves this order open, and a material prepared first would keep a replaced texture.
fn prepare_after_images<A: ErasedRenderAsset>(app: &mut App) {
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
        super::compilation::watch_2d::<M>(app);
        crate::version::if_2d_is_erased!(prepare_after_images::<MeshMaterial2d<M>>(app));
    }
}

pub(super) fn watch<M: Drawable>(app: &mut App) {
    app.add_systems(
        EffectSteps,
        report_problems::<M>.run_if(on_message::<AssetEvent<M>>).in_set(Step::Rebind),
    );
}

fn report_problems<M: Drawable>(
    mut events: MessageReader<AssetEvent<M>>,
    materials: Res<Assets<M>>,
    mut warnings: ResMut<Warnings>,
) {
    for event in events.read() {
        if let AssetEvent::Added { id } | AssetEvent::Modified { id } = event
            && let Some(problem) = materials.get(*id).and_then(M::warning)
        {
            warnings.once(problem);
        }
    }
}
