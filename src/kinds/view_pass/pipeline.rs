//! The bindings and pipelines of an effect over a view.

use core::marker::PhantomData;

use bevy::{
    camera::CompositingSpace,
    core_pipeline::{FullscreenShader, core_3d::CORE_3D_DEPTH_FORMAT, tonemapping::Tonemapping},
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    prelude::*,
    render::{
        camera::ExtractedCamera,
        render_asset::{PrepareAssetError, RenderAsset, RenderAssets},
        render_resource::{binding_types::texture_2d, *},
        renderer::RenderDevice,
        view::ExtractedView,
    },
};

use super::{Placement, ViewDraw, ViewEffect};
use crate::{
    base::load_shader,
    render::{
        PipelineKey,
        bindless::plain_layout,
        compilation::PassPipelines,
        view_bindings::{UNFILTERED, tonemapping_defs, view_layout},
    },
    version::{BindingParam, Compositing, bind_group, compositing_space, number_def},
};

pub(super) struct Prepared<M> {
    pub(super) bind_group: BindGroup,
    key: PipelineKey,
    material: PhantomData<M>,
}

impl<M: ViewEffect> RenderAsset for Prepared<M> {
    type SourceAsset = M;
    type Param = (SRes<RenderDevice>, SRes<PipelineCache>, SRes<ViewPipeline<M>>, (BindingParam, M::Param));

    fn prepare_asset(
        material: M,
        _: AssetId<M>,
        (device, cache, pipeline, param): &mut SystemParamItem<Self::Param>,
        _: Option<&Self>,
    ) -> Result<Self, PrepareAssetError<M>> {
        match bind_group(&material, &pipeline.material_layout, (device, cache), param) {
            Ok(prepared) => {
                Ok(Self { bind_group: prepared.bind_group, key: material.key(), material: PhantomData })
            }
            Err(AsBindGroupError::RetryNextUpdate) => Err(PrepareAssetError::RetryNextUpdate(material)),
            Err(other) => Err(PrepareAssetError::AsBindGroupError(other)),
        }
    }
}

#[derive(Resource)]
pub(super) struct ViewPipeline<M: ViewEffect> {
    pub(super) placement: Placement,
    pub(super) view_layout: BindGroupLayoutDescriptor,
    material_layout: BindGroupLayoutDescriptor,
    vertex: VertexState,
    fragment: Handle<Shader>,
    material: PhantomData<M>,
}

pub(super) fn init_pipeline<M: ViewEffect>(
    InMut(&mut placement): InMut<Placement>,
    mut commands: Commands,
    device: Res<RenderDevice>,
    assets: Res<AssetServer>,
    fullscreen: Res<FullscreenShader>,
) {
    commands.insert_resource(SpecializedRenderPipelines::<ViewPipeline<M>>::default());
    commands.insert_resource(ViewPipeline::<M> {
        placement,
        view_layout: view_layout(texture_2d(UNFILTERED)),
        material_layout: plain_layout::<M>(&device),
        vertex: fullscreen.to_vertex_state(),
        fragment: load_shader(&assets, M::fragment_shader()),
        material: PhantomData,
    });
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ViewKey {
    material: PipelineKey,
    format: TextureFormat,
    samples: u32,
    tonemapping: Option<Tonemapping>,
    compositing: Option<CompositingSpace>,
}

impl<M: ViewEffect> SpecializedRenderPipeline for ViewPipeline<M> {
    type Key = ViewKey;

    fn specialize(&self, key: ViewKey) -> RenderPipelineDescriptor {
        let mut shader_defs = key.material.defs().to_vec();
        shader_defs.extend(["TARGET_VIEW".into(), number_def("MATERIAL_BIND_GROUP", 1)]);
        shader_defs.extend(key.tonemapping.into_iter().flat_map(tonemapping_defs));
        shader_defs.extend((self.placement == Placement::Filter).then(|| "VIEW_FILTER".into()));
        match key.compositing {
            Some(CompositingSpace::Srgb) => shader_defs.push("SRGB_OUTPUT".into()),
            Some(CompositingSpace::Oklab) => shader_defs.push("OKLAB_OUTPUT".into()),
            _ => {}
        }
        let blends = self.placement == Placement::Background && !key.material.has_def("OPAQUE");
        let blend = blends.then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        RenderPipelineDescriptor {
            label: Some(M::label().into()),
            layout: vec![self.view_layout.clone(), self.material_layout.clone()],
            vertex: self.vertex.clone(),
            fragment: Some(FragmentState {
                shader: self.fragment.clone(),
                shader_defs,
                targets: vec![Some(ColorTargetState { blend, ..key.format.into() })],
                ..default()
            }),
            // The triangle lies on the far plane, so pixels that the scene covers are never shaded.
            depth_stencil: (self.placement != Placement::Filter).then(|| DepthStencilState {
                format: CORE_3D_DEPTH_FORMAT,
                depth_write_enabled: Some(false),
                depth_compare: Some(CompareFunction::GreaterEqual),
                stencil: default(),
                bias: default(),
            }),
            multisample: MultisampleState { count: key.samples, ..default() },
            ..default()
        }
    }
}

pub(super) fn specialize<M: ViewEffect>(
    views: Query<(
        Entity,
        &ViewDraw<M>,
        &ExtractedCamera,
        &ExtractedView,
        &Msaa,
        Option<&Tonemapping>,
        Option<&Compositing>,
    )>,
    materials: Res<RenderAssets<Prepared<M>>>,
    pipeline: Res<ViewPipeline<M>>,
    mut pipelines: ResMut<SpecializedRenderPipelines<ViewPipeline<M>>>,
    cache: Res<PipelineCache>,
    mut passes: ResMut<PassPipelines>,
) {
    let background = pipeline.placement == Placement::Background;
    for (entity, effect, camera, view, msaa, tonemapping, compositing) in &views {
        if let Some(material) = materials.get(effect.material) {
            let key = ViewKey {
                material: material.key,
                format: view.target_format,
                samples: if pipeline.placement == Placement::Filter { 1 } else { msaa.samples() },
                tonemapping: tonemapping.copied().filter(|_| background && !camera.hdr),
                compositing: compositing_space(compositing),
            };
            passes.want(entity, M::label(), pipelines.specialize(&cache, &pipeline, key));
        }
    }
}
