//! A step of the fluid's velocity, against the textbook scheme. Neither side draws a picture.

use bevy::{
    prelude::*,
    render::renderer::{RenderDevice, RenderQueue},
};
use bevy_shaderworks::prelude::*;

use crate::side::{LeadIn, MainCamera, Scene};

/// The default quality's grid on a square plane. Mirrors textbook_fluid.wgsl.
const SIDE: u32 = 176;
/// No count leaves as little divergence in this flow as ours does. Past this one it hardly falls.
const JACOBI_STEPS: usize = 80;

fn stop_camera(world: &mut World) {
    let camera = world.resource::<MainCamera>().0;
    world.entity_mut(camera).insert(Camera { is_active: false, ..default() });
    world.insert_resource(LeadIn(30));
}

pub const OURS: Scene = Scene {
    plugins: |app| _ = app.add_plugins(ShaderworksPlugins).add_systems(Update, push),
    spawn: |world, _| {
        stop_camera(world);
        world.spawn((PointerPlane::default(), Fluid { dye: 0.0, ..default() }));
    },
};

fn push(mut fluid: Single<&mut Fluid>) {
    fluid.splash(Splash { velocity: Vec2::X, ..Splash::at(Vec2::new(0.2, 0.5)) });
}

pub const TEXTBOOK: Scene = Scene {
    plugins: |app| _ = app.add_systems(Update, step.run_if(resource_exists::<Passes>)),
    spawn: |world, _| {
        stop_camera(world);
        let passes = Passes::new(world.resource::<RenderDevice>().wgpu_device());
        world.insert_resource(passes);
    },
};

/// Each pass's pipeline, inputs and target, all made once.
#[derive(Resource)]
struct Passes(Vec<(wgpu::RenderPipeline, wgpu::BindGroup, wgpu::TextureView)>);

impl Passes {
    fn new(device: &wgpu::Device) -> Self {
        use bevy::render::render_resource::{BindGroupEntries, BindGroupLayoutEntries, binding_types::*};
        use wgpu::{TextureFormat::*, *};

        let sheet = |format| {
            let texture = device.create_texture(&TextureDescriptor {
                label: None,
                size: Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            texture.create_view(&default())
        };
        let [velocity, moved, swirled] = [Rg16Float; 3].map(sheet);
        let [curl, divergence, pressure, guess] = [R16Float; 4].map(sheet);

        let texture = || texture_2d(TextureSampleType::Float { filterable: true });
        let entries = (sampler(SamplerBindingType::Filtering), texture(), texture());
        let entries = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries);
        let inputs =
            device.create_bind_group_layout(&BindGroupLayoutDescriptor { label: None, entries: &entries });
        let layout = device.create_pipeline_layout(&PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&inputs)],
            ..default()
        });
        let linear = device.create_sampler(&SamplerDescriptor {
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            ..default()
        });
        let module = &device.create_shader_module(include_wgsl!("textbook_fluid.wgsl"));

        let mut pipelines = std::collections::HashMap::new();
        let pass =
            |(entry, source, other, target): (&'static str, &TextureView, &TextureView, &TextureView)| {
                let pipeline = pipelines.entry(entry).or_insert_with(|| {
                    device.create_render_pipeline(&RenderPipelineDescriptor {
                        label: Some(entry),
                        layout: Some(&layout),
                        vertex: VertexState {
                            module,
                            entry_point: None,
                            compilation_options: default(),
                            buffers: &[],
                        },
                        fragment: Some(FragmentState {
                            module,
                            entry_point: Some(entry),
                            compilation_options: default(),
                            targets: &[Some(target.texture().format().into())],
                        }),
                        primitive: default(),
                        depth_stencil: None,
                        multisample: default(),
                        multiview_mask: None,
                        cache: None,
                    })
                });
                let entries = BindGroupEntries::sequential((
                    BindingResource::Sampler(&linear),
                    BindingResource::TextureView(source),
                    BindingResource::TextureView(other),
                ));
                let group = device.create_bind_group(&BindGroupDescriptor {
                    label: None,
                    layout: &inputs,
                    entries: &entries,
                });
                (pipeline.clone(), group, target.clone())
            };
        let before = [
            ("advect", &velocity, &velocity, &moved),
            ("curl", &moved, &moved, &curl),
            ("confine", &moved, &curl, &swirled),
            ("diverge", &swirled, &swirled, &divergence),
        ];
        let jacobi = [("jacobi", &pressure, &divergence, &guess), ("jacobi", &guess, &divergence, &pressure)];
        let all = before.into_iter().chain(jacobi.into_iter().cycle().take(JACOBI_STEPS));
        Self(all.chain([("project", &swirled, &pressure, &velocity)]).map(pass).collect())
    }
}

fn step(passes: Res<Passes>, device: Res<RenderDevice>, queue: Res<RenderQueue>) {
    let mut encoder = device.create_command_encoder(&default());
    for (pipeline, group, view) in &passes.0 {
        let target =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: default() };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(target)],
            ..default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, &[]);
        pass.draw(0..3, 0..1);
    }
    queue.submit([encoder.finish()]);
}
