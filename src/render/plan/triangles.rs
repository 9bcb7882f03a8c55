//! The pipelines and bind groups of the passes that draw no meshes.

use bevy::{
    core_pipeline::{FullscreenShader, core_3d::CORE_3D_DEPTH_FORMAT, tonemapping::Tonemapping},
    platform::collections::HashMap,
    prelude::*,
    render::{
        render_resource::{binding_types::*, *},
        renderer::RenderDevice,
    },
};

use super::{Onto, Pass};
use crate::{
    base::{load_shader, shader},
    render::{
        ShaderDefs,
        view_bindings::{UNFILTERED, tonemapping_defs, view_layout},
    },
};

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Key {
    shader: &'static str,
    defs: ShaderDefs,
    has_own_vertices: bool,
    layout: BindGroupLayoutDescriptor,
    targets: Vec<ColorTargetState>,
    samples: u32,
    depth: Option<CompareFunction>,
    tonemapping: Option<Tonemapping>,
}

impl Key {
    /// The format and samples are those of the view's picture.
    pub(super) fn new(
        pass: &Pass,
        format: TextureFormat,
        samples: u32,
        tonemapping: Option<Tonemapping>,
    ) -> Self {
        let has_own_vertices = matches!(pass.onto, Onto::Cells(_));
        let stages = if has_own_vertices { ShaderStages::VERTEX_FRAGMENT } else { ShaderStages::FRAGMENT };
        let fixed = [
            uniform_buffer_sized(false, None),
            sampler(SamplerBindingType::NonFiltering),
            sampler(SamplerBindingType::Filtering),
        ];
        let kinds = fixed.into_iter().chain(pass.textures.iter().map(|input| binding_of(&input.texture)));
        let kinds: Vec<_> = kinds.zip(0..).map(|(kind, index)| kind.build(index, stages)).collect();

        let blended = ColorTargetState { blend: Some(BlendState::ALPHA_BLENDING), ..format.into() };
        let (targets, samples, depth) = match &pass.onto {
            Onto::Picture(depth) => (vec![blended], samples, Some(*depth)),
            Onto::Cells(_) => (vec![blended], samples, None),
            Onto::Replacing => (vec![format.into()], samples, None),
            own => (own.textures().iter().map(|target| target.texture.format().into()).collect(), 1, None),
        };
        let layout = BindGroupLayoutDescriptor::new("pass_inputs", &kinds);
        let (shader, defs) = (pass.shader, pass.defs.clone());
        Self { shader, defs, has_own_vertices, layout, targets, samples, depth, tonemapping }
    }
}

fn binding_of(texture: &Texture) -> BindGroupLayoutEntryBuilder {
    match (texture.format().sample_type(None, None), texture.sample_count() > 1) {
        (Some(TextureSampleType::Depth), true) => texture_depth_2d_multisampled(),
        (_, true) => texture_2d_multisampled(UNFILTERED),
        // WebGL2 can read depth only as a plain float texture.
        (Some(TextureSampleType::Depth) | None, false) => texture_2d(UNFILTERED),
        (Some(kind), false) => texture_2d(kind),
    }
}

#[derive(Resource)]
pub(super) struct Kit {
    vertex: VertexState,
    pub(super) view_layout: BindGroupLayoutDescriptor,
    /// WebGL2 reads zeros from depth that is loaded without a sampler: a texture's own filter is linear
    /// there, which depth cannot take.
    nearest: Sampler,
    smooth: Sampler,
    pipelines: HashMap<Key, CachedRenderPipelineId>,
}

pub(super) fn init_kit(mut commands: Commands, fullscreen: Res<FullscreenShader>, device: Res<RenderDevice>) {
    let linear =
        SamplerDescriptor { mag_filter: FilterMode::Linear, min_filter: FilterMode::Linear, ..default() };
    commands.insert_resource(Kit {
        vertex: fullscreen.to_vertex_state(),
        view_layout: view_layout(texture_2d(UNFILTERED)),
        nearest: device.create_sampler(&default()),
        smooth: device.create_sampler(&linear),
        pipelines: default(),
    });
}

impl Kit {
    pub(super) fn bind(
        &self,
        pass: &Pass,
        key: &Key,
        device: &RenderDevice,
        cache: &PipelineCache,
    ) -> BindGroup {
        let fixed =
            [pass.uniform.as_entire_binding(), self.nearest.into_binding(), self.smooth.into_binding()];
        let resources =
            fixed.into_iter().chain(pass.textures.iter().map(|input| (&input.default_view).into_binding()));
        let entries: Vec<_> =
            resources.zip(0..).map(|(resource, binding)| BindGroupEntry { binding, resource }).collect();
        device.create_bind_group("pass_inputs", &cache.get_bind_group_layout(&key.layout), &entries)
    }

    pub(super) fn pipeline(
        &mut self,
        key: Key,
        cache: &PipelineCache,
        assets: &AssetServer,
    ) -> CachedRenderPipelineId {
        *self.pipelines.entry(key).or_insert_with_key(|key| {
            let shader = load_shader(assets, shader(key.shader));
            let tonemapping = key.tonemapping.into_iter().flat_map(tonemapping_defs);
            let shader_defs: Vec<_> =
                key.defs.clone().key().defs().iter().cloned().chain(tonemapping).collect();
            cache.queue_render_pipeline(RenderPipelineDescriptor {
                label: Some(key.shader.into()),
                layout: vec![self.view_layout.clone(), key.layout.clone()],
                vertex: match key.has_own_vertices {
                    true => {
                        VertexState { shader: shader.clone(), shader_defs: shader_defs.clone(), ..default() }
                    }
                    false => self.vertex.clone(),
                },
                fragment: Some(FragmentState {
                    shader,
                    shader_defs,
                    targets: key.targets.iter().cloned().map(Some).collect(),
                    ..default()
                }),
                depth_stencil: key.depth.map(|compare| DepthStencilState {
                    format: CORE_3D_DEPTH_FORMAT,
                    depth_write_enabled: Some(false),
                    depth_compare: Some(compare),
                    stencil: default(),
                    bias: default(),
                }),
                multisample: MultisampleState { count: key.samples, ..default() },
                ..default()
            })
        })
    }
}
