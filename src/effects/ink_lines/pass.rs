//! The two passes: one marks edges in the depth buffer, and one draws a line along the marks.

use bevy::{
    camera::{MainPassResolutionOverride, RenderTarget, Viewport},
    core_pipeline::{Core3d, FullscreenShader, tonemapping::Tonemapping},
    ecs::query::QueryFilter,
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderStartup, RenderSystems,
        camera::ExtractedCamera,
        render_resource::{binding_types::*, *},
        renderer::{RenderAdapterInfo, RenderContext, RenderDevice, RenderQueue, ViewQuery},
        sync_world::RenderEntity,
        texture::{CachedTexture, TextureCache},
        view::{ViewTarget, ViewUniformOffset},
    },
};

use super::{InkLines, uniform::PenUniform};
use crate::{
    base::{Warnings, load_shader, shader},
    render::{
        AfterOpaque,
        compilation::PassPipelines,
        depth,
        table::{ViewValues, pixel_ratio},
        view_bindings::{UNFILTERED, ViewBinder, scratch_texture, tonemapping_defs, view_layout},
    },
    version::{ViewDepth, depth_texture, depth_view, number_def},
};

const MARK_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .init_resource::<Warnings>()
        .add_systems(RenderStartup, init_pipelines)
        .add_systems(
            Render,
            (
                make_depth_readable.in_set(RenderSystems::PrepareViews),
                prepare.in_set(RenderSystems::PrepareResources),
                forget.in_set(RenderSystems::Cleanup),
            )
                .distributive_run_if(any_with_component::<PenUniform>),
        )
        .add_systems(Core3d, draw.run_if(any_with_component::<PenUniform>).in_set(AfterOpaque::Lines));
}

pub(super) fn extract_from<C: Component, F: QueryFilter + 'static>(
    render_app: &mut SubApp,
    lines: fn(&C) -> Option<&InkLines>,
) {
    let extract = move |mut commands: Commands,
                        cameras: Extract<
        Query<(RenderEntity, &C, &Camera, &RenderTarget, Option<&DistanceFog>), F>,
    >| {
        for (view, settings, camera, target, fog) in &cameras {
            if let Some(lines) = lines(settings) {
                commands.entity(view).try_insert(PenUniform::new(lines, pixel_ratio(camera, target), fog));
            }
        }
    };
    let any_camera = |cameras: Extract<Query<(), With<C>>>| !cameras.is_empty();
    render_app.add_systems(ExtractSchedule, extract.run_if(any_camera));
}

fn forget(mut commands: Commands, views: Query<Entity, With<PenUniform>>) {
    for view in &views {
        commands.entity(view).remove::<(PenUniform, PreparedLines)>();
    }
}

fn make_depth_readable(
    mut commands: Commands,
    mut views: Query<(Entity, &mut Camera3d, &Msaa), With<PenUniform>>,
    (device, adapter): (Res<RenderDevice>, Res<RenderAdapterInfo>),
    mut warnings: ResMut<Warnings>,
) {
    for (view, mut camera, msaa) in &mut views {
        if *msaa != Msaa::Off && !depth::reads_multisampled(&device, &adapter) {
            warnings.once(
                "`InkLines` are not drawn, because WebGL2 cannot read multisampled depth. Put `Msaa::Off` on the camera"
                    .into(),
            );
            commands.entity(view).remove::<PenUniform>();
        } else {
            depth::make_readable(&mut camera);
        }
    }
}

#[derive(Resource)]
struct LinePipelines {
    vertex: VertexState,
    find_edges: Handle<Shader>,
    draw_lines: Handle<Shader>,
    /// The view with its picture, or with the marks' inks.
    view_layout: BindGroupLayoutDescriptor,
    /// The pen with a depth buffer, or with the marks.
    pen_layout: BindGroupLayoutDescriptor,
    multisampled_pen_layout: BindGroupLayoutDescriptor,
    nearest: Sampler,
}

fn init_pipelines(
    mut commands: Commands,
    assets: Res<AssetServer>,
    fullscreen: Res<FullscreenShader>,
    device: Res<RenderDevice>,
) {
    let pen_layout = |texture| {
        let entries = (uniform_buffer::<PenUniform>(false), texture, depth::sampler_binding());
        BindGroupLayoutDescriptor::new(
            "ink_lines_pen",
            &BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries),
        )
    };
    commands.insert_resource(SpecializedRenderPipelines::<LinePipelines>::default());
    commands.insert_resource(LinePipelines {
        vertex: fullscreen.to_vertex_state(),
        find_edges: load_shader(&assets, shader("effects/ink_lines/find_edges.wgsl")),
        draw_lines: load_shader(&assets, shader("effects/ink_lines/draw_lines.wgsl")),
        view_layout: view_layout(texture_2d(UNFILTERED)),
        pen_layout: pen_layout(depth::binding(false)),
        multisampled_pen_layout: pen_layout(depth::binding(true)),
        nearest: depth::nearest_sampler(&device),
    });
}

impl LinePipelines {
    fn depth_layout(&self, samples: u32) -> &BindGroupLayoutDescriptor {
        if samples > 1 { &self.multisampled_pen_layout } else { &self.pen_layout }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum LineKey {
    FindEdges { format: TextureFormat, samples: u32, tonemapping: Option<Tonemapping> },
    DrawLines { format: TextureFormat, samples: u32 },
}

impl SpecializedRenderPipeline for LinePipelines {
    type Key = LineKey;

    fn specialize(&self, key: LineKey) -> RenderPipelineDescriptor {
        let (label, pen_layout, count, fragment) = match key {
            LineKey::FindEdges { format, samples, tonemapping } => {
                let mut shader_defs: Vec<_> = tonemapping.into_iter().flat_map(tonemapping_defs).collect();
                shader_defs.extend((samples > 1).then(|| "MULTISAMPLED".into()));
                shader_defs.push(number_def("SAMPLES", samples));
                let targets = vec![Some(MARK_FORMAT.into()), Some(format.into())];
                let shader = self.find_edges.clone();
                let fragment = FragmentState { shader, shader_defs, targets, ..default() };
                ("find_edges", self.depth_layout(samples), 1, fragment)
            }
            LineKey::DrawLines { format, samples } => {
                let blend = Some(BlendState::ALPHA_BLENDING);
                let targets = vec![Some(ColorTargetState { blend, ..format.into() })];
                let fragment = FragmentState { shader: self.draw_lines.clone(), targets, ..default() };
                ("draw_lines", &self.pen_layout, samples, fragment)
            }
        };
        RenderPipelineDescriptor {
            label: Some(label.into()),
            layout: vec![self.view_layout.clone(), pen_layout.clone()],
            vertex: self.vertex.clone(),
            fragment: Some(fragment),
            multisample: MultisampleState { count, ..default() },
            ..default()
        }
    }
}

#[derive(Component)]
struct PreparedLines {
    find_edges: CachedRenderPipelineId,
    draw_lines: CachedRenderPipelineId,
    pen: UniformBuffer<PenUniform>,
    marks: CachedTexture,
    inks: CachedTexture,
}

fn prepare(
    mut commands: Commands,
    views: Query<
        (
            Entity,
            &PenUniform,
            &ExtractedCamera,
            &ViewTarget,
            &Msaa,
            Option<&Tonemapping>,
            Option<&ViewValues>,
        ),
        With<Camera3d>,
    >,
    (layouts, cache): (Res<LinePipelines>, Res<PipelineCache>),
    mut pipelines: ResMut<SpecializedRenderPipelines<LinePipelines>>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut textures: ResMut<TextureCache>,
    mut passes: ResMut<PassPipelines>,
) {
    for (view, pen, camera, target, msaa, tonemapping, values) in &views {
        let (format, samples) = (target.main_texture_format(), msaa.samples());
        let exact = values.is_some_and(|values| values.exact_colors);
        let tonemapping = tonemapping.copied().filter(|_| !camera.hdr && !exact);
        let mut pipeline = |pass, key| {
            let id = pipelines.specialize(&cache, &layouts, key);
            passes.want(view, pass, id);
            id
        };
        let mut texture = |label, format| {
            let size = target.main_texture().size();
            textures.get(&device, scratch_texture(label, size, format, TextureUsages::RENDER_ATTACHMENT))
        };
        let mut pen = UniformBuffer::from(pen.clone());
        pen.write_buffer(&device, &queue);
        commands.entity(view).insert(PreparedLines {
            find_edges: pipeline("find_edges", LineKey::FindEdges { format, samples, tonemapping }),
            draw_lines: pipeline("draw_lines", LineKey::DrawLines { format, samples }),
            pen,
            marks: texture("line_marks", MARK_FORMAT),
            inks: texture("line_inks", format),
        });
    }
}

fn draw(
    view: ViewQuery<(
        &PreparedLines,
        &ExtractedCamera,
        &ViewTarget,
        &ViewDepth,
        &ViewUniformOffset,
        Option<&Tonemapping>,
        Option<&MainPassResolutionOverride>,
    )>,
    layouts: Res<LinePipelines>,
    cache: Res<PipelineCache>,
    binder: ViewBinder,
    mut context: RenderContext,
) {
    let (lines, camera, target, depth, offset, tonemapping, resolution) = view.into_inner();
    let viewport = Viewport::from_viewport_and_override(camera.viewport.as_ref(), resolution);
    let mut run = |pipeline, picture, pen_layout, texture: &TextureView, attachments: &[_]| {
        let pipeline = cache.get_render_pipeline(pipeline)?;
        let view_group = binder.bind(&layouts.view_layout, Some(picture), tonemapping)?;
        let pen_group = context.render_device().create_bind_group(
            "ink_lines_pen",
            &cache.get_bind_group_layout(pen_layout),
            &BindGroupEntries::sequential((lines.pen.binding()?, texture, &layouts.nearest)),
        );
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("ink_lines"),
            color_attachments: attachments,
            ..default()
        });
        if let Some(viewport) = &viewport {
            pass.set_camera_viewport(viewport);
        }
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(0, &view_group, &[offset.offset]);
        pass.set_bind_group(1, &pen_group, &[]);
        pass.draw(0..3, 0..1);
        Some(())
    };

    let cleared = [&lines.marks, &lines.inks].map(|texture| {
        let view = &texture.default_view;
        Some(RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: default() })
    });
    let depth_layout = layouts.depth_layout(depth_texture(depth).sample_count());
    if run(lines.find_edges, target.main_texture_view(), depth_layout, depth_view(depth), &cleared).is_some()
    {
        let scene = [Some(target.get_color_attachment())];
        run(
            lines.draw_lines,
            &lines.inks.default_view,
            &layouts.pen_layout,
            &lines.marks.default_view,
            &scene,
        );
    }
}
