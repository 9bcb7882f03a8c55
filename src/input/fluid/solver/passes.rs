//! The solver's pipelines, and how one is drawn.

use bevy::{
    mesh::VertexBufferLayout,
    platform::collections::HashMap,
    prelude::*,
    render::{
        render_resource::{binding_types::*, *},
        renderer::RenderDevice,
    },
};

use super::StepUniform;
use crate::{
    base::{load_shader, shader},
    input::fluid::{images::FORMAT, splash::Splat},
};

/// Pressure is a small difference of large numbers, which half-floats would turn into noise.
pub(super) const EQUATIONS: TextureFormat = TextureFormat::Rgba32Float;
pub(super) const MASK: TextureFormat = TextureFormat::R8Unorm;

macro_rules! passes {
    ($($pass:ident: $file:literal $entry:literal $format:ident,)*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub(super) enum Pass { $($pass),* }

        const PASSES: &[(Pass, &str, &str, TextureFormat)] = &[$((Pass::$pass, $file, $entry, $format)),*];
    };
}

passes! {
    ReadMask: "obstacles" "read_mask" MASK,
    ReadIntegerMask: "obstacles" "read_integer_mask" MASK,
    OpenFaces: "obstacles" "open_faces" FORMAT,
    Accelerate: "motion" "accelerate" FORMAT,
    Push: "splat" "add_push" FORMAT,
    Diverge: "pressure" "diverge" EQUATIONS,
    Coarsen: "pressure" "coarsen" EQUATIONS,
    Relax: "pressure" "relax" EQUATIONS,
    Refine: "pressure" "refine" EQUATIONS,
    RelaxTwice: "pressure" "relax_twice" EQUATIONS,
    RefineAndRelax: "pressure" "refine_and_relax" EQUATIONS,
    Project: "pressure" "project" FORMAT,
    Center: "motion" "center" FORMAT,
    ShowVelocity: "motion" "show_velocity" FORMAT,
    MoveDye: "dye" "move_dye" FORMAT,
    Dye: "splat" "add_dye" FORMAT,
    ShowDye: "dye" "show_dye" FORMAT,
    Carry: "dye" "carry" FORMAT,
    Resample: "dye" "resample" FORMAT,
}

pub(super) struct Passes {
    layout: BindGroupLayoutDescriptor,
    pipelines: Vec<CachedRenderPipelineId>,
    sampler: Sampler,
    no_integers: TextureView,
}

/// A texture that passes draw into and read.
pub(super) struct Sheet {
    pub(super) texture: Texture,
    pub(super) view: TextureView,
}

impl Sheet {
    pub(super) fn new(size: UVec2, format: TextureFormat, device: &RenderDevice) -> Self {
        let texture = device.create_texture(&TextureDescriptor {
            label: Some("fluid"),
            size: Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::TEXTURE_BINDING
                | TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        Self { view: texture.create_view(&default()), texture }
    }

    pub(super) fn size(&self) -> UVec2 {
        UVec2::new(self.texture.width(), self.texture.height())
    }
}

impl Passes {
    pub(super) fn queue(assets: &AssetServer, cache: &PipelineCache, device: &RenderDevice) -> Self {
        let float = |filterable| texture_2d(TextureSampleType::Float { filterable });
        let entries = BindGroupLayoutEntries::sequential(
            ShaderStages::VERTEX_FRAGMENT,
            (
                uniform_buffer::<StepUniform>(true),
                sampler(SamplerBindingType::Filtering),
                float(true),
                float(true),
                float(true),
                float(false),
                float(false),
                texture_2d(TextureSampleType::Uint),
            ),
        );
        let layout = BindGroupLayoutDescriptor::new("fluid", &entries);
        let queue = |&(_, file, entry, format): &(Pass, &str, &'static str, TextureFormat)| {
            let shader = load_shader(assets, shader(&format!("input/fluid/solver/{file}.wgsl")));
            let is_splat = file == "splat";
            let splats = VertexBufferLayout::from_vertex_formats(
                VertexStepMode::Instance,
                [VertexFormat::Float32x4; 3],
            );
            let sum = BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::REPLACE };
            let blend = is_splat.then_some(BlendState { color: sum, alpha: sum });
            cache.queue_render_pipeline(RenderPipelineDescriptor {
                label: Some(format!("fluid_{entry}").into()),
                layout: vec![layout.clone()],
                vertex: VertexState {
                    shader: shader.clone(),
                    buffers: is_splat.then_some(splats).into_iter().collect(),
                    ..default()
                },
                fragment: Some(FragmentState {
                    shader,
                    entry_point: Some(entry.into()),
                    targets: vec![Some(ColorTargetState { blend, ..format.into() })],
                    ..default()
                }),
                ..default()
            })
        };
        let linear =
            SamplerDescriptor { mag_filter: FilterMode::Linear, min_filter: FilterMode::Linear, ..default() };
        Self {
            pipelines: PASSES.iter().map(queue).collect(),
            layout,
            sampler: device.create_sampler(&linear),
            no_integers: Sheet::new(UVec2::ONE, TextureFormat::R16Uint, device).view,
        }
    }

    pub(super) fn are_ready(&self, cache: &PipelineCache) -> bool {
        self.pipelines.iter().all(|pipeline| cache.get_render_pipeline(*pipeline).is_some())
    }
}

/// What a pass reads, by the names in cells.wgsl.
#[derive(Default)]
pub(super) struct Inputs<'a> {
    pub(super) source: Option<&'a TextureView>,
    pub(super) flow: Option<&'a TextureView>,
    pub(super) extra: Option<&'a TextureView>,
    pub(super) fine: Option<&'a TextureView>,
    pub(super) coarse: Option<&'a TextureView>,
    pub(super) integers: Option<&'a TextureView>,
    /// Reaches the shader as its instance index.
    pub(super) number: u32,
    /// Added to the result by a second pass.
    pub(super) splats: Option<(Pass, &'a Splats)>,
}

pub(super) struct Splats {
    buffer: Buffer,
    count: u32,
}

impl Splats {
    pub(super) fn upload(splats: &[Splat], device: &RenderDevice) -> Option<Self> {
        let contents = bytemuck::cast_slice(splats);
        let buffer =
            BufferInitDescriptor { label: Some("fluid_splats"), contents, usage: BufferUsages::VERTEX };
        (!splats.is_empty())
            .then(|| Self { buffer: device.create_buffer_with_data(&buffer), count: splats.len() as u32 })
    }
}

/// Passes read the same few textures step after step. Each bind group is kept with its idle frames.
#[derive(Default)]
pub(super) struct BindGroups(HashMap<(BufferId, [TextureViewId; 6]), (BindGroup, u32)>);

impl BindGroups {
    /// Longer than the wait between two steps, at any frame rate.
    const IDLE_FRAMES: u32 = 30;

    /// Call it once a frame: a bind group keeps its textures alive.
    pub(super) fn drop_idle(&mut self) {
        self.0.retain(|_, (_, idle)| {
            *idle += 1;
            *idle <= Self::IDLE_FRAMES
        });
    }
}

pub(super) struct Painter<'a> {
    pub(super) passes: &'a Passes,
    pub(super) cache: &'a PipelineCache,
    pub(super) device: &'a RenderDevice,
    pub(super) encoder: &'a mut CommandEncoder,
    pub(super) groups: &'a mut BindGroups,
    pub(super) uniforms: (BufferId, BindingResource<'a>),
    pub(super) blank: &'a TextureView,
    /// The offset of the present step's uniform.
    pub(super) tick: u32,
}

impl Painter<'_> {
    pub(super) fn draw(&mut self, pass: Pass, onto: &TextureView, inputs: Inputs) {
        let [source, flow, extra, fine, coarse] =
            [inputs.source, inputs.flow, inputs.extra, inputs.fine, inputs.coarse]
                .map(|input| input.unwrap_or(self.blank));
        let integers = inputs.integers.unwrap_or(&self.passes.no_integers);
        let (buffer, uniforms) = self.uniforms.clone();
        let key = (buffer, [source, flow, extra, fine, coarse, integers].map(TextureView::id));
        let (group, idle) = self.groups.0.entry(key).or_insert_with(|| {
            let resources = (uniforms, &self.passes.sampler, source, flow, extra, fine, coarse, integers);
            let layout = self.cache.get_bind_group_layout(&self.passes.layout);
            (self.device.create_bind_group("fluid", &layout, &BindGroupEntries::sequential(resources)), 0)
        });
        *idle = 0;
        let pipeline = |pass: Pass| self.cache.get_render_pipeline(self.passes.pipelines[pass as usize]);

        let target =
            RenderPassColorAttachment { view: onto, depth_slice: None, resolve_target: None, ops: default() };
        let mut drawing = self.encoder.begin_render_pass(&RenderPassDescriptor {
            label: Some("fluid"),
            color_attachments: &[Some(target)],
            ..default()
        });
        drawing.set_bind_group(0, &**group, &[self.tick]);
        if let Some(pipeline) = pipeline(pass) {
            drawing.set_pipeline(pipeline);
            drawing.draw(0..3, inputs.number..inputs.number + 1);
        }
        if let Some((pass, splats)) = inputs.splats
            && let Some(pipeline) = pipeline(pass)
        {
            drawing.set_pipeline(pipeline);
            drawing.set_vertex_buffer(0, *splats.buffer.slice(..));
            drawing.draw(0..6, 0..splats.count);
        }
    }
}
