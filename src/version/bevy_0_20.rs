//! For Bevy 0.20. Each name is explained in bevy_0_19.rs.

use core::hash::BuildHasher;

use std::borrow::Cow;

use bevy::{
    asset::uuid::Uuid,
    camera::{
        CompositingSpace,
        primitives::{Aabb, MeshAabb},
    },
    core_pipeline::{core_2d::AlphaMask2dBinKey, tonemapping::Tonemapping},
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    math::{I16Vec4, U16Vec2},
    mesh::VertexAttributeValues,
    pbr::MeshPipelineKey,
    platform::hash::FixedHasher,
    prelude::*,
    render::{
        material_bind_groups::FallbackBuffer, render_asset::RenderAssets, render_phase::DrawFunctionId,
        render_resource::*, renderer::RenderDevice, storage::GpuShaderBuffer,
    },
    shader::{ShaderDefVal, ShaderRef},
};

use super::{SHADER_IDS, wesl};

pub(crate) use bevy::{
    curve::CurveExt,
    picking::pointer::PointerPressState as PointerButtons,
    render::{
        material_bind_groups::{MaterialBindGroupAllocators, RenderMaterialBindings},
        view::{ResolvedCompositingSpace as Compositing, ViewDepthStencilTexture as ViewDepth},
    },
    shape::{Aabb3d, RayCast3d},
};

pub(crate) type OnAdd<'w, 't, C = ()> = On<'w, 't, Add<C>>;
pub(crate) type OnInsert<'w, 't, C> = On<'w, 't, Insert<C>>;
pub(crate) type OnRemove<'w, 't, C = ()> = On<'w, 't, Remove<C>>;
#[cfg(feature = "ui")]
#[expect(deprecated, reason = "games still have it on their buttons")]
pub(crate) type WithInteraction = With<Interaction>;

/// Not a path: a `MaterialPlugin` loads its shaders as it is added, which may be before they are embedded.
fn shader_handle(path: &str) -> Handle<Shader> {
    Uuid::from_u64_pair(SHADER_IDS, FixedHasher.hash_one(path)).into()
}

pub(crate) fn shader(path: &str) -> ShaderRef {
    shader_handle(path).into()
}

pub(crate) fn is_embedded(shader: &Handle<Shader>) -> bool {
    super::has_our_id(shader) || shader.path().is_some_and(|path| path.source().as_str() == Some("embedded"))
}

pub(crate) const DEFAULT_SHADERS: [&str; 2] =
    ["embedded://bevy_pbr/render/mesh.wesl", "embedded://bevy_pbr/prepass/prepass.wesl"];

pub(crate) fn shader_from(text: String, stem: String) -> Shader {
    Shader::from_wesl(text, stem + ".wesl")
}

macro_rules! embed_shaders {
    ($app:expr, $($file:literal),+ $(,)?) => {
        $($crate::version::embed_translated($app, module_path!(), $file, include_str!($file));)+
    };
}
pub(crate) use embed_shaders;
#[cfg(feature = "2d")]
pub(crate) use embed_translated as embed_for_2d;

/// `folder` is the Rust module that the file lies in.
pub(crate) fn embed_translated(app: &mut App, folder: &str, file: &str, wgsl: &str) {
    let wesl = match wesl::translate(wgsl) {
        Ok(wesl) => wesl,
        Err(refusal) => return error!("{file}: {refusal}"),
    };
    let path = format!("{}/{file}", folder.replace("::", "/"));
    // WESL names a module by its path.
    let named = wesl.module.map_or(path.clone(), |module| module.replace("::", "/") + ".wesl");
    let shader = Shader::from_wesl(wesl.source, format!("embedded://{named}"));
    let handle = shader_handle(path.trim_start_matches("bevy_shaderworks/"));
    app.world_mut()
        .resource_mut::<Assets<Shader>>()
        .insert(&handle, shader)
        .expect("a fixed id is always valid");
}

pub(crate) fn number_def(name: &str, value: u32) -> ShaderDefVal {
    ShaderDefVal::UInt(name.to_owned().into(), value)
}

macro_rules! extract_by_cloning {
    ($resource:ty) => {
        impl bevy::render::extract_resource::ExtractResource<bevy::render::RenderApp> for $resource {
            type Source = Self;

            fn extract_resource(source: &Self) -> Self {
                source.clone()
            }
        }
    };
}
pub(crate) use extract_by_cloning;

#[doc(hidden)]
#[macro_export]
macro_rules! __bind_through {
    (|$material:ident, $device:ident, $param:ident, $plain:ident| $parts:expr) => {
        fn build_bind_group(
            &self,
            layout: &gpu::BindGroupLayout,
            $device: &RenderDevice,
            $param: &mut SystemParamItem<'_, '_, Self::Param>,
            $plain: bool,
            group: &mut gpu::BindGroupBuilder,
        ) -> ::core::result::Result<(), gpu::AsBindGroupError> {
            let $material = self;
            let (bindings, param, plain) = $parts;
            gpu::AsBindGroup::build_bind_group(bindings, layout, $device, param, plain, group)
        }

        fn as_bind_group(
            &self,
            layout: &gpu::BindGroupLayoutDescriptor,
            $device: &RenderDevice,
            cache: &gpu::PipelineCache,
            fallback: &$crate::authoring::expansion::bevy::render::material_bind_groups::FallbackBuffer,
            buffers: &$crate::authoring::expansion::bevy::render::render_asset::RenderAssets<
                $crate::authoring::expansion::bevy::render::storage::GpuShaderBuffer,
            >,
            $param: &mut SystemParamItem<'_, '_, Self::Param>,
        ) -> ::core::result::Result<gpu::PreparedBindGroup, gpu::AsBindGroupError> {
            let ($material, $plain) = (self, true);
            let (bindings, param, _) = $parts;
            gpu::AsBindGroup::as_bind_group(bindings, layout, $device, cache, fallback, buffers, param)
        }
    };
}

macro_rules! bind_with_data {
    () => {
        fn build_bind_group(
            &self,
            layout: &BindGroupLayout,
            device: &RenderDevice,
            param: &mut SystemParamItem<'_, '_, Self::Param>,
            plain: bool,
            group: &mut BindGroupBuilder,
        ) -> Result<(), AsBindGroupError> {
            let (plain, (index, bytes)) = (plain || !Self::bindless_supported(device), self.data());
            self.1.build_bind_group(layout, device, param, plain, group)?;
            let start = group.data_buffer.len() as u32;
            group.data_buffer.extend(bytes);
            let data = UnpreparedBindingResource::Data(start..group.data_buffer.len() as u32);
            group.binding_resources.push((index, data));
            Ok(())
        }
    };
}
pub(crate) use bind_with_data;

macro_rules! bind_shared_or_plain {
    () => {
        fn build_bind_group(
            &self,
            layout: &BindGroupLayout,
            device: &RenderDevice,
            (first, second): &mut SystemParamItem<'_, '_, Self::Param>,
            plain: bool,
            group: &mut BindGroupBuilder,
        ) -> Result<(), AsBindGroupError> {
            match self.shared.as_ref().filter(|_| !plain && Self::bindless_supported(device)) {
                Some(shared) => shared.build_bind_group(layout, device, second, false, group),
                None => self.plain.build_bind_group(layout, device, first, true, group),
            }
        }

        fn as_bind_group(
            &self,
            layout: &BindGroupLayoutDescriptor,
            device: &RenderDevice,
            cache: &PipelineCache,
            fallback: &bevy::render::material_bind_groups::FallbackBuffer,
            buffers: &bevy::render::render_asset::RenderAssets<bevy::render::storage::GpuShaderBuffer>,
            (first, _): &mut SystemParamItem<'_, '_, Self::Param>,
        ) -> Result<PreparedBindGroup, AsBindGroupError> {
            self.plain.as_bind_group(layout, device, cache, fallback, buffers, first)
        }
    };
}
pub(crate) use bind_shared_or_plain;

macro_rules! bind_both {
    () => {
        fn build_bind_group(
            &self,
            layout: &BindGroupLayout,
            device: &RenderDevice,
            (first, second): &mut SystemParamItem<'_, '_, Self::Param>,
            _: bool,
            group: &mut BindGroupBuilder,
        ) -> Result<(), AsBindGroupError> {
            self.0.build_bind_group(layout, device, first, true, group)?;
            self.1.build_bind_group(layout, device, second, true, group)
        }
    };
}
pub(crate) use bind_both;

pub(crate) type BindingParam = (SRes<FallbackBuffer>, SRes<RenderAssets<GpuShaderBuffer>>);

pub(crate) fn alpha_mask_2d_key(
    pipeline: CachedRenderPipelineId,
    draw_function: DrawFunctionId,
) -> AlphaMask2dBinKey {
    let asset_id = AssetId::<Mesh>::default().untyped();
    AlphaMask2dBinKey { pipeline, draw_function, asset_id, material_bind_group_index: None }
}

pub(crate) fn bind_group<M: AsBindGroup>(
    material: &M,
    layout: &BindGroupLayoutDescriptor,
    (device, cache): (&RenderDevice, &PipelineCache),
    ((fallback, buffers), param): &mut SystemParamItem<(BindingParam, M::Param)>,
) -> Result<PreparedBindGroup, AsBindGroupError> {
    material.as_bind_group(layout, device, cache, fallback, buffers, param)
}

#[doc(hidden)]
#[macro_export]
macro_rules! __specialize_2d {
    ($apply:expr) => {
        fn specialize(
            _: &bevy::sprite_render::Material2dPipeline,
            descriptor: &mut bevy::render::render_resource::RenderPipelineDescriptor,
            _: &bevy::mesh::MeshVertexBufferLayoutRef,
            key: bevy::sprite_render::Material2dKey<Self>,
        ) -> ::core::result::Result<(), bevy::render::render_resource::SpecializedMeshPipelineError> {
            $apply(key.bind_group_data, descriptor);
            Ok(())
        }
    };
}

#[cfg(feature = "2d")]
macro_rules! if_2d_is_erased {
    ($statement:expr, else $otherwise:block) => {
        $statement
    };
}
#[cfg(feature = "2d")]
pub(crate) use if_2d_is_erased;

#[cfg(feature = "2d")]
macro_rules! pipelines_2d {
    ($material:ty) => {
        bevy::sprite_render::SpecializedMaterial2dPipelineCache
    };
}
#[cfg(feature = "2d")]
pub(crate) use pipelines_2d;

#[cfg(feature = "2d")]
macro_rules! extracted_2d {
    ($material:ty) => {
        bevy::render::erased_render_asset::ExtractedAssets<MeshMaterial2d<$material>>
    };
}
#[cfg(feature = "2d")]
pub(crate) use extracted_2d;

macro_rules! same_choice_of_oit {
    ($extension:ty) => {
        fn enable_oit() -> bool {
            <$extension>::enable_oit()
        }
    };
}
pub(crate) use same_choice_of_oit;

pub(crate) fn depth_texture(depth: &ViewDepth) -> &Texture {
    depth.texture()
}

/// A camera's depth has no stencil, so its one view can also be read.
pub(crate) fn depth_view(depth: &ViewDepth) -> &TextureView {
    depth.attachment.depth_stencil_views().attachment_view()
}

pub(crate) fn compositing_space(view: Option<&Compositing>) -> Option<CompositingSpace> {
    Compositing::space(view)
}

pub(crate) const NO_TONE_CURVE: (Tonemapping, &str) = (Tonemapping::Linear, "LINEAR");

pub(crate) fn has_transmission(key: MeshPipelineKey) -> bool {
    key.contains(MeshPipelineKey::VIEW_TRANSMISSION_TEXTURE)
}

pub(crate) const WRITES_BACK_TO_VIEWPORTS: bool = false;

pub(crate) fn mesh_bounds(mesh: &Mesh) -> Option<Aabb> {
    mesh.get_aabb()
}

/// A compressed mesh has them as shares of its bounds.
pub(crate) fn positions(mesh: &Mesh) -> Option<Cow<'_, [Vec3]>> {
    match mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()? {
        VertexAttributeValues::Snorm16x4(shares) => {
            let bounds = mesh.get_aabb()?;
            let step = Vec3::from(bounds.half_extents) / f32::from(i16::MAX);
            let place = |share| Vec3::from(bounds.center) + step * I16Vec4::from(share).xyz().as_vec3();
            Some(shares.iter().copied().map(place).collect())
        }
        plain => Some(bytemuck::cast_slice(plain.as_float3()?).into()),
    }
}

pub(crate) fn uvs(mesh: &Mesh) -> Option<Vec<Vec2>> {
    match mesh.try_attribute(Mesh::ATTRIBUTE_UV_0).ok()? {
        VertexAttributeValues::Float32x2(uvs) => Some(uvs.iter().copied().map(Vec2::from).collect()),
        VertexAttributeValues::Unorm16x2(shares) => {
            let range = mesh.final_uv_ranges[0]?;
            let step = (range.max - range.min) / f32::from(u16::MAX);
            Some(shares.iter().map(|share| range.min + step * U16Vec2::from(*share).as_vec2()).collect())
        }
        _ => None,
    }
}

#[cfg(any(feature = "2d", feature = "ui"))]
pub(crate) type SpriteParts = Has<MeshMaterial2d<bevy::sprite_render::SpriteMeshMaterial>>;

#[cfg(any(feature = "2d", feature = "ui"))]
pub(crate) fn is_plain_sprite(sprite: &Sprite, has_bevys_material: bool) -> bool {
    has_bevys_material && sprite.alpha_mode == bevy::sprite::SpriteAlphaMode::Blend
}

#[cfg(feature = "ui")]
pub(crate) fn clip_bounds(clip: &CalculatedClip) -> Rect {
    let CalculatedClip::Rects(rects) = clip else { return Rect::default() };
    rects.iter().fold(Rect::from_center_half_size(Vec2::ZERO, Vec2::splat(1.0e9)), |all, clip| {
        let place = clip.world_to_clip_local.inverse();
        let half_size = place.matrix2.abs() * clip.rect.half_size();
        all.intersect(Rect::from_center_half_size(place.transform_point2(clip.rect.center()), half_size))
    })
}

#[cfg(feature = "ui")]
pub(crate) fn node_borders<M: UiMaterial>(
    nodes: &mut bevy::ui_render::ExtractedUiMaterialNodes<M>,
) -> impl Iterator<Item = (Entity, &mut BorderRect)> {
    (nodes.uinodes.iter_mut())
        .flat_map(|(node, (_, parts))| parts.values_mut().map(move |part| (node.id(), &mut part.border)))
}

#[cfg(feature = "ui")]
pub(crate) const REM: bevy::text::RemSize = bevy::text::RemSize(20.0);

#[cfg(feature = "ui")]
pub(crate) fn text_span<'a>(
    text: &'a str,
    font: &'a TextFont,
) -> (Entity, usize, bevy::text::TextElement<'a>) {
    let (color, line_height, letter_spacing) = (Color::WHITE, default(), default());
    (Entity::PLACEHOLDER, 0, bevy::text::TextElement::Text { text, font, color, line_height, letter_spacing })
}
