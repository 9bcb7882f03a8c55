//! Where an effect is drawn: 3D meshes, 2D meshes, UI nodes or the whole screen.
//!
//! Every material binds its own uniform at 0 and the table at 1.

pub(crate) mod flat;
mod key;
mod pass_order;
pub(crate) mod screen;
pub(crate) mod view_bindings;

use bevy::{
    asset::{AssetPath, RenderAssetUsages, embedded_asset},
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        erased_render_asset::prepare_erased_assets,
        render_asset::prepare_assets,
        render_resource::{Extent3d, TextureDimension, TextureFormat},
        texture::GpuImage,
    },
    shader::{ShaderRef, load_shader_library},
};
use serde::{Deserialize, Serialize};

pub(crate) use key::{Defs, PipelineKey};
pub(crate) use pass_order::AfterOpaque;

use crate::{
    dormant,
    sanitize::Warnings,
    shared::{AppExt, EffectSteps, SharedPlugin, Step},
    table,
};

pub(crate) fn plugin(app: &mut App) {
    load_shader_library!(app, "../ramp/ramp.wgsl");
    load_shader_library!(app, "canvas.wgsl");
    load_shader_library!(app, "finish.wgsl");
    load_shader_library!(app, "mesh_vertex.wgsl");
    load_shader_library!(app, "vertex_3d.wgsl");
    load_shader_library!(app, "view.wgsl");
    embedded_asset!(app, "vertex_2d.wgsl");
    app.add_plugins((flat::plugin, pass_order::PassOrderPlugin));
}

/// How an effect combines with what is behind it.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Blending {
    /// Covers it, by the colour's alpha.
    #[default]
    Normal,
    /// Adds light to it.
    Additive,
}

impl Blending {
    pub(crate) fn alpha_mode(self) -> AlphaMode {
        match self {
            Self::Normal => AlphaMode::Blend,
            Self::Additive => AlphaMode::Add,
        }
    }
}

/// An embedded shader, by its path below `src`.
pub(crate) fn shader_path(path: &str) -> AssetPath<'static> {
    format!("embedded://bevy_shaderworks/{path}").into()
}

pub(crate) fn shader(path: &str) -> ShaderRef {
    shader_path(path).into()
}

/// Settings that a private struct of bindings is derived from.
pub trait Drawable: Asset + Clone {
    type Bindings: bevy::render::render_resource::AsBindGroup;

    fn bindings(&self) -> Self::Bindings;
    fn key(&self) -> PipelineKey;
    /// What is wrong with the settings, if the user should hear of it.
    fn problem(&self) -> Option<String> {
        None
    }
}

/// Implements `AsBindGroup` for a [`Drawable`]. Bevy's derive would make every binding a public
/// field of the settings.
macro_rules! bind_drawable {
    ($(<$parameter:ident: $bound:path>)? for $material:ty) => {
        const _: () = {
            use bevy::{ecs::system::SystemParamItem, render::{render_resource::*, renderer::RenderDevice}};
            use $crate::target::{Drawable, PipelineKey};

            impl$(<$parameter: $bound>)? AsBindGroup for $material {
                type Data = PipelineKey;
                type Param = <<Self as Drawable>::Bindings as AsBindGroup>::Param;

                fn label() -> &'static str {
                    <Self as bevy::reflect::TypePath>::short_type_path()
                }

                fn bind_group_data(&self) -> PipelineKey {
                    self.key()
                }

                fn unprepared_bind_group(
                    &self,
                    layout: &BindGroupLayout,
                    device: &RenderDevice,
                    param: &mut SystemParamItem<'_, '_, Self::Param>,
                    force_no_bindless: bool,
                ) -> Result<UnpreparedBindGroup, AsBindGroupError> {
                    self.bindings().unprepared_bind_group(layout, device, param, force_no_bindless)
                }

                fn bind_group_layout_entries(device: &RenderDevice, force_no_bindless: bool) -> Vec<BindGroupLayoutEntry> {
                    <Self as Drawable>::Bindings::bind_group_layout_entries(device, force_no_bindless)
                }
            }
        };
    };
}
pub(crate) use bind_drawable;

/// The body of `Material::specialize`, for a material whose key is a [`PipelineKey`].
macro_rules! specialize_by_key {
    () => {
        fn specialize(
            _: &bevy::pbr::MaterialPipeline,
            descriptor: &mut bevy::render::render_resource::RenderPipelineDescriptor,
            _: &bevy::mesh::MeshVertexBufferLayoutRef,
            key: bevy::pbr::MaterialPipelineKey<Self>,
        ) -> Result<(), bevy::render::render_resource::SpecializedMeshPipelineError> {
            key.bind_group_data.apply_3d(descriptor, key.mesh_key);
            Ok(())
        }
    };
}
pub(crate) use specialize_by_key;

/// The parts of `Material` for an effect that blends, and so has no shadow and no prepass.
macro_rules! see_through_material {
    ($vertex:expr, $fragment:expr) => {
        fn vertex_shader() -> bevy::shader::ShaderRef {
            $crate::target::shader($vertex)
        }

        fn fragment_shader() -> bevy::shader::ShaderRef {
            $crate::target::shader($fragment)
        }

        fn enable_prepass() -> bool {
            false
        }

        fn enable_shadows() -> bool {
            false
        }

        $crate::target::specialize_by_key!();
    };
}
pub(crate) use see_through_material;

/// Adds a material for 3D meshes. Without a renderer it is only an asset.
pub(crate) fn add_material<M: Drawable + Material<Data = PipelineKey>>(app: &mut App) {
    app.add_once(SharedPlugin);
    if app.draws() {
        dormant::until_stored::<M>(app, |app| maintain::<M>(app.add_plugins(MaterialPlugin::<M>::default())));
        // Bevy leaves this order open, and a material prepared first would keep a replaced texture.
        app.sub_app_mut(RenderApp).add_systems(
            Render,
            (|| {})
                .run_if(|| false)
                .in_set(RenderSystems::PrepareAssets)
                .after(prepare_assets::<GpuImage>)
                .before(prepare_erased_assets::<MeshMaterial3d<M>>),
        );
    } else if app.world().contains_resource::<AssetServer>() {
        app.init_asset::<M>();
    }
}

fn maintain<M: Drawable>(app: &mut App) {
    app.add_systems(EffectSteps, (table::rebind::<M>, report_problems::<M>).in_set(Step::Rebind));
}

fn report_problems<M: Drawable>(
    mut events: MessageReader<AssetEvent<M>>,
    materials: Res<Assets<M>>,
    mut warnings: ResMut<Warnings>,
) {
    for event in events.read() {
        if let AssetEvent::Added { id } | AssetEvent::Modified { id } = event
            && let Some(problem) = materials.get(*id).and_then(M::problem)
        {
            warnings.once(problem);
        }
    }
}

/// A 2D texture that can be written in place. Without `data` it starts as zeroes.
pub(crate) fn texture(size: UVec2, format: TextureFormat, data: Option<Vec<u8>>) -> Image {
    let size = Extent3d { width: size.x, height: size.y, ..default() };
    Image { data, ..Image::new_uninit(size, TextureDimension::D2, format, default()) }
}

/// `count` copies of one small shape, for a vertex shader to place. Each vertex's UV is its copy's
/// number and its corner's. Triangles may reach into the next copy, which makes a strip. There are
/// no positions, so ray casts and picking pass through.
pub(crate) fn numbered_shapes(count: u32, corners: u32, triangles: &[u32]) -> Mesh {
    let vertices =
        (0..count * corners).map(|vertex| UVec2::new(vertex / corners, vertex % corners).as_vec2());
    let joined = u32::from(triangles.iter().any(|corner| *corner >= corners));
    let indices =
        (0..count - joined).flat_map(|shape| triangles.iter().map(move |corner| shape * corners + corner));
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, vertices.collect::<Vec<_>>());
    if triangles == [0, 1, 2] { mesh } else { mesh.with_inserted_indices(Indices::U32(indices.collect())) }
}

/// The triangles of a quad whose corner `n` is at `(n & 1, n >> 1)`.
pub(crate) const QUAD: [u32; 6] = [0, 1, 2, 2, 1, 3];

/// A component that puts a material on a target.
pub(crate) trait Holder: Component {
    type Material: Asset;

    fn material(&self) -> AssetId<Self::Material>;
}

impl<M: Material> Holder for MeshMaterial3d<M> {
    type Material = M;

    fn material(&self) -> AssetId<M> {
        self.id()
    }
}

#[cfg(feature = "2d")]
impl<M: bevy::sprite_render::Material2d> Holder for MeshMaterial2d<M> {
    type Material = M;

    fn material(&self) -> AssetId<M> {
        self.id()
    }
}

#[cfg(feature = "ui")]
impl<M: UiMaterial> Holder for MaterialNode<M> {
    type Material = M;

    fn material(&self) -> AssetId<M> {
        self.id()
    }
}
