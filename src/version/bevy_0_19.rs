//! For Bevy 0.19.

use std::borrow::Cow;

use bevy::{
    camera::{
        CompositingSpace,
        primitives::{Aabb, MeshAabb},
    },
    core_pipeline::{core_2d::AlphaMask2dBinKey, tonemapping::Tonemapping},
    ecs::system::SystemParamItem,
    mesh::VertexAttributeValues,
    pbr::MeshPipelineKey,
    prelude::*,
    render::{
        camera::ExtractedCamera, render_phase::DrawFunctionId, render_resource::*, renderer::RenderDevice,
    },
    shader::{ShaderDefVal, ShaderRef},
};

pub(crate) use bevy::{
    math::{
        bounding::{Aabb3d, RayCast3d},
        curve::CurveExt,
    },
    pbr::{MaterialBindGroupAllocators, RenderMaterialBindings},
    picking::pointer::PointerPress as PointerButtons,
    render::view::ViewDepthTexture as ViewDepth,
};

pub(crate) type OnAdd<'w, 't, C = ()> = On<'w, 't, Add, C>;
pub(crate) type OnInsert<'w, 't, C> = On<'w, 't, Insert, C>;
pub(crate) type OnRemove<'w, 't, C = ()> = On<'w, 't, Remove, C>;
#[cfg(feature = "ui")]
pub(crate) type WithInteraction = With<Interaction>;

/// An embedded shader of ours, by its path below `src`.
pub(crate) fn shader(path: &str) -> ShaderRef {
    ShaderRef::Path(format!("embedded://bevy_shaderworks/{path}").into())
}

/// Whether a shader is part of the program, and so cannot be missing.
pub(crate) fn is_embedded(shader: &Handle<Shader>) -> bool {
    super::has_our_id(shader) || shader.path().is_some_and(|path| path.source().as_str() == Some("embedded"))
}

/// The vertex stages of a material that names none, in the main pass and in prepasses.
pub(crate) const DEFAULT_SHADERS: [&str; 2] =
    ["embedded://bevy_pbr/render/mesh.wgsl", "embedded://bevy_pbr/prepass/prepass.wgsl"];

/// From text in this version's own language.
pub(crate) fn shader_from(text: String, stem: String) -> Shader {
    Shader::from_wgsl(text, stem + ".wgsl")
}

/// Embeds shaders that lie beside the calling file, and loads them at once, so that no first frame
/// waits for one. Every shader of ours goes through this or `embed_for_2d`.
macro_rules! embed_shaders {
    ($app:expr, $($file:literal),+ $(,)?) => {
        $(bevy::shader::load_shader_library!($app, $file);)+
    };
}
pub(crate) use embed_shaders;

/// Embeds a library that reads 2D meshes. On WebGL2 they come in batches, whose size Bevy gives in a
/// def that any 3D import overwrites with its own. So the library gets it as `MESH_2D_BATCH_SIZE`.
#[cfg(feature = "2d")]
pub(crate) fn embed_for_2d(app: &mut App, folder: &str, file: &str, wgsl: &'static str) {
    let path = format!("{}/{file}", folder.replace("::", "/"));
    app.add_systems(PreStartup, move |device: Res<RenderDevice>, mut shaders: ResMut<Assets<Shader>>| {
        let size = GpuArrayBuffer::<bevy::sprite_render::Mesh2dUniform>::batch_size(&device.limits());
        let defs = size.map(|size| number_def("MESH_2D_BATCH_SIZE", size)).into_iter().collect();
        // Imports find it by name, so no handle would keep it.
        core::mem::forget(shaders.add(Shader::from_wgsl_with_defs(wgsl, path.clone(), defs)));
    });
}

pub(crate) fn number_def(name: &str, value: u32) -> ShaderDefVal {
    ShaderDefVal::UInt(name.to_owned(), value)
}

/// Lets `ExtractResourcePlugin` copy a resource.
macro_rules! extract_by_cloning {
    ($resource:ty) => {
        impl bevy::render::extract_resource::ExtractResource for $resource {
            type Source = Self;

            fn extract_resource(source: &Self) -> Self {
                source.clone()
            }
        }
    };
}
pub(crate) use extract_by_cloning;

/// The methods of `AsBindGroup` that bind, for a type whose bindings another gives.
///
/// `parts` returns those bindings, their parameter, and whether they must not be bindless.
#[doc(hidden)]
#[macro_export]
macro_rules! __bind_through {
    (|$material:ident, $device:ident, $param:ident, $plain:ident| $parts:expr) => {
        fn unprepared_bind_group(
            &self,
            layout: &gpu::BindGroupLayout,
            $device: &RenderDevice,
            $param: &mut SystemParamItem<'_, '_, Self::Param>,
            $plain: bool,
        ) -> ::core::result::Result<gpu::UnpreparedBindGroup, gpu::AsBindGroupError> {
            let $material = self;
            let (bindings, param, plain) = $parts;
            gpu::AsBindGroup::unprepared_bind_group(bindings, layout, $device, param, plain)
        }

        fn as_bind_group(
            &self,
            layout: &gpu::BindGroupLayoutDescriptor,
            $device: &RenderDevice,
            cache: &gpu::PipelineCache,
            $param: &mut SystemParamItem<'_, '_, Self::Param>,
        ) -> ::core::result::Result<gpu::PreparedBindGroup, gpu::AsBindGroupError> {
            let ($material, $plain) = (self, true);
            let (bindings, param, _) = $parts;
            gpu::AsBindGroup::as_bind_group(bindings, layout, $device, cache, param)
        }
    };
}

/// The same for a pair of a uniform, whose index and bytes `data` gives, and other bindings.
macro_rules! bind_with_data {
    () => {
        fn unprepared_bind_group(
            &self,
            layout: &BindGroupLayout,
            device: &RenderDevice,
            param: &mut SystemParamItem<'_, '_, Self::Param>,
            plain: bool,
        ) -> Result<UnpreparedBindGroup, AsBindGroupError> {
            let (plain, (index, bytes)) = (plain || !Self::bindless_supported(device), self.data());
            let mut group = self.1.unprepared_bind_group(layout, device, param, plain)?;
            group.bindings.push((index, OwnedBindingResource::Data(OwnedData(bytes))));
            Ok(group)
        }
    };
}
pub(crate) use bind_with_data;

/// The same for `plain` bindings and optional `shared` ones. A group that is asked for at once is never bindless.
macro_rules! bind_shared_or_plain {
    () => {
        fn unprepared_bind_group(
            &self,
            layout: &BindGroupLayout,
            device: &RenderDevice,
            (first, second): &mut SystemParamItem<'_, '_, Self::Param>,
            plain: bool,
        ) -> Result<UnpreparedBindGroup, AsBindGroupError> {
            match self.shared.as_ref().filter(|_| !plain && Self::bindless_supported(device)) {
                Some(shared) => shared.unprepared_bind_group(layout, device, second, false),
                None => self.plain.unprepared_bind_group(layout, device, first, true),
            }
        }

        fn as_bind_group(
            &self,
            layout: &BindGroupLayoutDescriptor,
            device: &RenderDevice,
            cache: &PipelineCache,
            (first, _): &mut SystemParamItem<'_, '_, Self::Param>,
        ) -> Result<PreparedBindGroup, AsBindGroupError> {
            self.plain.as_bind_group(layout, device, cache, first)
        }
    };
}
pub(crate) use bind_shared_or_plain;

/// The same for a pair of types, whose bindings are joined. Neither is bindless.
macro_rules! bind_both {
    () => {
        fn unprepared_bind_group(
            &self,
            layout: &BindGroupLayout,
            device: &RenderDevice,
            (first, second): &mut SystemParamItem<'_, '_, Self::Param>,
            _: bool,
        ) -> Result<UnpreparedBindGroup, AsBindGroupError> {
            let mut group = self.0.unprepared_bind_group(layout, device, first, true)?;
            group.bindings.extend(self.1.unprepared_bind_group(layout, device, second, true)?.bindings.0);
            Ok(group)
        }
    };
}
pub(crate) use bind_both;

/// What [`bind_group`] needs besides the material's own parameter.
pub(crate) type BindingParam = ();

/// For an `AlphaMask2d` item that is no mesh.
pub(crate) fn alpha_mask_2d_key(
    pipeline: CachedRenderPipelineId,
    draw_function: DrawFunctionId,
) -> AlphaMask2dBinKey {
    let asset_id = AssetId::<Mesh>::default().untyped();
    AlphaMask2dBinKey { pipeline, draw_function, asset_id, material_bind_group_id: None }
}

pub(crate) fn bind_group<M: AsBindGroup>(
    material: &M,
    layout: &BindGroupLayoutDescriptor,
    (device, cache): (&RenderDevice, &PipelineCache),
    (_, param): &mut SystemParamItem<(BindingParam, M::Param)>,
) -> Result<PreparedBindGroup, AsBindGroupError> {
    material.as_bind_group(layout, device, cache, param)
}

/// `Material2d::specialize`, which calls `apply` with the pipeline's key and descriptor.
#[doc(hidden)]
#[macro_export]
macro_rules! __specialize_2d {
    ($apply:expr) => {
        fn specialize(
            descriptor: &mut bevy::render::render_resource::RenderPipelineDescriptor,
            _: &bevy::mesh::MeshVertexBufferLayoutRef,
            key: bevy::sprite_render::Material2dKey<Self>,
        ) -> ::core::result::Result<(), bevy::render::render_resource::SpecializedMeshPipelineError> {
            $apply(key.bind_group_data, descriptor);
            Ok(())
        }
    };
}

/// Expands to the statement where 2D materials are prepared as 3D ones are, and to the block where they are not.
#[cfg(feature = "2d")]
macro_rules! if_2d_is_erased {
    ($statement:expr, else $otherwise:block) => {
        $otherwise
    };
}
#[cfg(feature = "2d")]
pub(crate) use if_2d_is_erased;

/// The resource that has the pipelines of a 2D material.
#[cfg(feature = "2d")]
macro_rules! pipelines_2d {
    ($material:ty) => {
        bevy::sprite_render::SpecializedMaterial2dPipelineCache<$material>
    };
}
#[cfg(feature = "2d")]
pub(crate) use pipelines_2d;

/// The resource that has the 2D materials which are about to be prepared.
#[cfg(feature = "2d")]
macro_rules! extracted_2d {
    ($material:ty) => {
        bevy::render::render_asset::ExtractedAssets<bevy::sprite_render::PreparedMaterial2d<$material>>
    };
}
#[cfg(feature = "2d")]
pub(crate) use extracted_2d;

/// `MaterialExtension::enable_oit` where there is one, as another extension has it.
macro_rules! same_choice_of_oit {
    ($extension:ty) => {};
}
pub(crate) use same_choice_of_oit;

pub(crate) fn depth_texture(depth: &ViewDepth) -> &Texture {
    &depth.texture
}

pub(crate) fn depth_view(depth: &ViewDepth) -> &TextureView {
    depth.view()
}

/// The component of a view that says in which space it blends.
pub(crate) type Compositing = ExtractedCamera;

pub(crate) fn compositing_space(view: Option<&Compositing>) -> Option<CompositingSpace> {
    view?.compositing_space
}

/// The method of a camera that grades and dithers, but has no tone curve, and its name in shaders.
pub(crate) const NO_TONE_CURVE: (Tonemapping, &str) = (Tonemapping::None, "NONE");

/// Whether the camera keeps a copy of the opaque scene, for glass to show.
pub(crate) fn has_transmission(_: MeshPipelineKey) -> bool {
    true
}

/// Whether, under MSAA, a camera with a viewport gets the earlier cameras' picture in place of its clear colour.
pub(crate) const WRITES_BACK_TO_VIEWPORTS: bool = true;

pub(crate) fn mesh_bounds(mesh: &Mesh) -> Option<Aabb> {
    mesh.compute_aabb()
}

pub(crate) fn positions(mesh: &Mesh) -> Option<Cow<'_, [Vec3]>> {
    Some(bytemuck::cast_slice(mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.as_float3()?).into())
}

pub(crate) fn uvs(mesh: &Mesh) -> Option<Vec<Vec2>> {
    match mesh.try_attribute(Mesh::ATTRIBUTE_UV_0).ok()? {
        VertexAttributeValues::Float32x2(uvs) => Some(uvs.iter().copied().map(Vec2::from).collect()),
        _ => None,
    }
}

#[cfg(any(feature = "2d", feature = "ui"))]
pub(crate) type SpriteParts = Has<Mesh2d>;

/// Whether it is drawn alone, by Bevy's own shader, and in order among the blended things.
#[cfg(any(feature = "2d", feature = "ui"))]
pub(crate) fn is_plain_sprite(_: &Sprite, has_mesh: bool) -> bool {
    !has_mesh
}

/// Holds all that a node may show.
#[cfg(feature = "ui")]
pub(crate) fn clip_bounds(clip: &CalculatedClip) -> Rect {
    clip.clip
}

/// Each node of a material that is to be drawn, with the widths of its border.
#[cfg(feature = "ui")]
pub(crate) fn node_borders<M: UiMaterial>(
    nodes: &mut bevy::ui_render::ExtractedUiMaterialNodes<M>,
) -> impl Iterator<Item = (Entity, &mut BorderRect)> {
    nodes.uinodes.iter_mut().map(|node| (node.main_entity.id(), &mut node.border))
}

/// The size of a `Rem`, for text that is in no UI.
#[cfg(feature = "ui")]
pub(crate) const REM: f32 = 20.0;

/// A lone string, as the `TextPipeline` takes one.
#[cfg(feature = "ui")]
pub(crate) fn text_span<'a>(
    text: &'a str,
    font: &'a TextFont,
) -> (Entity, usize, &'a str, &'a TextFont, Color, bevy::text::LineHeight, bevy::text::LetterSpacing) {
    (Entity::PLACEHOLDER, 0, text, font, Color::WHITE, default(), default())
}
