//! The pipeline of cards, their buffer, and the command that draws a batch.

use core::ops::Range;

use bevy::{
    camera::CompositingSpace,
    core_pipeline::{core_2d::CORE_2D_DEPTH_FORMAT, tonemapping::Tonemapping},
    ecs::{
        entity::EntityHashMap,
        query::ROQueryItem,
        system::{
            SystemParam, SystemParamItem,
            lifetimeless::{Read, SRes},
        },
    },
    platform::collections::HashMap,
    prelude::*,
    render::{
        Render, RenderApp, RenderStartup, RenderSystems,
        render_asset::RenderAssets,
        render_phase::*,
        render_resource::{binding_types::*, *},
        renderer::{RenderDevice, RenderQueue},
        texture::{CachedTexture, FallbackImage, GpuImage},
        view::ViewUniformOffset,
    },
};

use super::{
    arrange::{Batch, Picture},
    card::Card,
};
use crate::{
    base::{load_shader, shader},
    render::{
        MaterialTable, ShaderDefs,
        compilation::PassCompiler,
        view_bindings::{UNFILTERED, ViewBinder, tonemapping_defs, view_layout},
    },
};

pub(super) fn plugin(app: &mut App) {
    let any_card = || |cards: Res<Cards>| !cards.batches.is_empty();
    let forget = |mut cards: ResMut<Cards>| {
        cards.instances.clear();
        (cards.batches, cards.views) = default();
    };
    app.sub_app_mut(RenderApp).add_systems(RenderStartup, start_afresh).add_systems(
        Render,
        (
            bind.run_if(any_card()).in_set(RenderSystems::PrepareBindGroups),
            forget.run_if(any_card()).in_set(RenderSystems::Cleanup),
        ),
    );
}

/// All that the pipeline of one view's cards depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Look {
    pub(super) format: TextureFormat,
    pub(super) samples: u32,
    pub(super) has_depth: bool,
    pub(super) tonemapping: Option<Tonemapping>,
    pub(super) is_tonemapped_later: bool,
    pub(super) compositing: Option<CompositingSpace>,
    /// Whether any card fades, shines or is an outline. Few choices keep the shaders few.
    pub(super) is_shaped: bool,
    pub(super) outlines: bool,
}

#[derive(Resource)]
struct Kit {
    layouts: [BindGroupLayoutDescriptor; 2],
    smooth: Sampler,
    pipelines: HashMap<Look, CachedRenderPipelineId>,
}

enum Source {
    Image(AssetId<Image>),
    Sheet(TextureView),
}

/// This frame's, of every view.
#[derive(Resource)]
pub(super) struct Cards {
    pub(super) instances: RawBufferVec<[Vec4; 8]>,
    batches: Vec<(Source, Option<AssetId<Image>>, Range<u32>, Option<BindGroup>)>,
    views: EntityHashMap<(Option<Tonemapping>, Option<BindGroup>)>,
}

impl Cards {
    /// Returns the number that the first of these batches gets.
    pub(super) fn add(
        &mut self,
        view: Entity,
        tonemapping: Option<Tonemapping>,
        batches: &[Batch],
        sheets: &[CachedTexture],
    ) -> u32 {
        let first = self.batches.len() as u32;
        self.views.extend(batches.first().map(|_| (view, (tonemapping, None))));
        self.batches.extend(batches.iter().map(|batch| {
            let source = match batch.picture {
                Picture::Image(image) => Source::Image(image),
                Picture::Sheet(number) => Source::Sheet(sheets[number].default_view.clone()),
            };
            (source, batch.mask, batch.cards.clone(), None)
        }));
        first
    }
}

/// Pipelines and buffers go with a lost device.
fn start_afresh(mut commands: Commands, device: Res<RenderDevice>) {
    let mut view = view_layout(texture_2d(UNFILTERED));
    view.entries[0].visibility = ShaderStages::VERTEX_FRAGMENT;
    let (picture, smooth) =
        (texture_2d(TextureSampleType::Float { filterable: true }), sampler(SamplerBindingType::Filtering));
    let table = texture_2d(UNFILTERED).visibility(ShaderStages::VERTEX);
    let entries = ((0, picture), (1, smooth), (900, table), (902, picture), (903, smooth));
    let own = BindGroupLayoutDescriptor::new(
        "cards",
        &BindGroupLayoutEntries::with_indices(ShaderStages::FRAGMENT, entries),
    );
    let linear =
        SamplerDescriptor { mag_filter: FilterMode::Linear, min_filter: FilterMode::Linear, ..default() };
    commands.insert_resource(Kit {
        layouts: [view, own],
        smooth: device.create_sampler(&linear),
        pipelines: default(),
    });
    commands.insert_resource(Cards {
        instances: RawBufferVec::new(BufferUsages::VERTEX),
        batches: default(),
        views: default(),
    });
}

#[derive(SystemParam)]
pub(super) struct Painter<'w> {
    kit: ResMut<'w, Kit>,
    compiler: PassCompiler<'w>,
    assets: Res<'w, AssetServer>,
}

impl Painter<'_> {
    /// `None` until one has compiled that can draw for this view.
    pub(super) fn pipeline(&mut self, camera: Entity, look: Look) -> Option<CachedRenderPipelineId> {
        let Kit { layouts, pipelines, .. } = &mut *self.kit;
        let pipeline = *pipelines.entry(look).or_insert_with(|| {
            let shader = load_shader(&self.assets, shader("render/cards/card.wgsl"));
            self.compiler.cache().queue_render_pipeline(describe(look, layouts, shader))
        });
        self.compiler.expect(pipeline, true);
        let pipeline =
            self.compiler.choose(camera, if look.has_depth { "cards" } else { "ui_cards" }, pipeline);
        self.compiler.cache().get_render_pipeline(pipeline).map(|_| pipeline)
    }
}

fn describe(
    look: Look,
    layouts: &[BindGroupLayoutDescriptor],
    shader: Handle<Shader>,
) -> RenderPipelineDescriptor {
    let defs = (ShaderDefs::default().number("MATERIAL_BIND_GROUP", 1).flag("OVERLAY_TABLE", true))
        .flag("FADES", look.is_shaped)
        .flag("MASKED", look.is_shaped)
        .flag("SHINES", look.is_shaped)
        .flag("OUTLINES", look.outlines)
        .flag("TONEMAPPED_LATER", look.is_tonemapped_later)
        .flag("SRGB_OUTPUT", look.compositing == Some(CompositingSpace::Srgb))
        .flag("OKLAB_OUTPUT", look.compositing == Some(CompositingSpace::Oklab));
    let shader_defs: Vec<_> = defs
        .key()
        .defs()
        .iter()
        .cloned()
        .chain(look.tonemapping.into_iter().flat_map(tonemapping_defs))
        .collect();
    let target =
        ColorTargetState { blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..look.format.into() };
    RenderPipelineDescriptor {
        label: Some("cards".into()),
        layout: layouts.to_vec(),
        vertex: VertexState {
            shader: shader.clone(),
            shader_defs: shader_defs.clone(),
            buffers: vec![Card::layout()],
            ..default()
        },
        fragment: Some(FragmentState { shader, shader_defs, targets: vec![Some(target)], ..default() }),
        primitive: PrimitiveState { topology: PrimitiveTopology::TriangleStrip, ..default() },
        depth_stencil: look.has_depth.then(|| DepthStencilState {
            format: CORE_2D_DEPTH_FORMAT,
            depth_write_enabled: Some(false),
            depth_compare: Some(CompareFunction::GreaterEqual),
            stencil: default(),
            bias: default(),
        }),
        multisample: MultisampleState { count: look.samples, ..default() },
        ..default()
    }
}

fn bind(
    mut cards: ResMut<Cards>,
    (kit, binder, cache): (Res<Kit>, ViewBinder, Res<PipelineCache>),
    (images, fallback): (Res<RenderAssets<GpuImage>>, Res<FallbackImage>),
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
) {
    cards.instances.write_buffer(&device, &queue);
    for (tonemapping, group) in cards.views.values_mut() {
        *group = binder.bind(&kit.layouts[0], None, tonemapping.as_ref());
    }
    let Some(table) = images.get(&MaterialTable::IMAGE) else { return };
    let (layout, mut known) = (cache.get_bind_group_layout(&kit.layouts[1]), HashMap::new());
    for (source, mask, _, group) in &mut cards.batches {
        let picture = match source {
            Source::Image(image) => images.get(*image).map(|image| (&image.texture_view, &image.sampler)),
            Source::Sheet(sheet) => Some((&*sheet, &kit.smooth)),
        };
        let Some((picture, sampler)) = picture else { continue };
        let own = known.entry((picture.id(), *mask)).or_insert_with(|| {
            let mask = mask.and_then(|mask| images.get(mask)).unwrap_or(&fallback.d2);
            let entries = (
                (0, picture),
                (1, sampler),
                (900, &table.texture_view),
                (902, &mask.texture_view),
                (903, &mask.sampler),
            );
            device.create_bind_group("cards", &layout, &BindGroupEntries::with_indices(entries))
        });
        *group = Some(own.clone());
    }
}

pub(super) type DrawCards = (SetItemPipeline, DrawBatch);

/// An item's range holds the number of its batch.
pub(super) struct DrawBatch;

impl<P: PhaseItem> RenderCommand<P> for DrawBatch {
    type Param = SRes<Cards>;
    type ViewQuery = (Entity, Read<ViewUniformOffset>);
    type ItemQuery = ();

    fn render<'w>(
        item: &P,
        (view, offset): ROQueryItem<'w, '_, Self::ViewQuery>,
        _: Option<()>,
        cards: SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let cards = cards.into_inner();
        let mut draw = || {
            let (_, _, range, group) = cards.batches.get(item.batch_range().start as usize)?;
            pass.set_bind_group(0, cards.views.get(&view)?.1.as_ref()?, &[offset.offset]);
            pass.set_bind_group(1, group.as_ref()?, &[]);
            pass.set_vertex_buffer(0, cards.instances.buffer()?.slice(..));
            pass.draw(0..4, range.clone());
            Some(RenderCommandResult::Success)
        };
        draw().unwrap_or(RenderCommandResult::Skip)
    }
}
