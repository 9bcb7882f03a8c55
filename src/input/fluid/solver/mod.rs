//! Runs the steps of every fluid on the GPU, before any camera draws.

mod field;
mod passes;

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use bevy::{
    core_pipeline::schedule::camera_driver,
    ecs::entity::EntityHashMap,
    prelude::*,
    render::{
        RenderApp, RenderStartup,
        extract_resource::ExtractResourcePlugin,
        render_asset::RenderAssets,
        render_resource::{DynamicUniformBuffer, PipelineCache, ShaderType},
        renderer::{RenderContext, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue},
        texture::{FallbackImageZero, GpuImage},
    },
};

use super::splash::Splat;
use crate::version::{embed_shaders, extract_by_cloning};
use field::Field;
use passes::{BindGroups, Painter, Passes};

pub(super) fn plugin(app: &mut App) {
    embed_shaders!(
        app,
        "cells.wgsl",
        "dye.wgsl",
        "motion.wgsl",
        "obstacles.wgsl",
        "pressure.wgsl",
        "splat.wgsl"
    );
    app.init_resource::<Jobs>().add_plugins(ExtractResourcePlugin::<Jobs>::default());
    app.sub_app_mut(RenderApp)
        .init_resource::<Jobs>()
        .add_systems(RenderStartup, |mut commands: Commands| commands.insert_resource(Solver::default()))
        .add_systems(RenderGraph, solve.in_set(RenderGraphSystems::Render).before(camera_driver));
}

/// Mirrors `Tick` in cells.wgsl.
#[derive(ShaderType, Clone, Default)]
pub(super) struct StepUniform {
    pub(super) grid: Vec2,
    pub(super) sides: Vec2,
    pub(super) seconds: f32,
    pub(super) top_speed: f32,
    pub(super) motion_kept: f32,
    pub(super) dye_kept: f32,
    pub(super) swirl: f32,
    pub(super) buoyancy: f32,
    pub(super) grip: f32,
    pub(super) carry_kept: f32,
}

/// Every fluid in this frame. The textures of one that is not listed are freed.
#[derive(Resource, Clone, Default)]
pub(super) struct Jobs {
    pub(super) list: Vec<Job>,
    is_solver_ready: Arc<AtomicBool>,
}

extract_by_cloning!(Jobs);

impl Jobs {
    pub(super) fn is_solver_ready(&self) -> bool {
        self.is_solver_ready.load(Relaxed)
    }
}

#[derive(Clone)]
pub(super) struct Job {
    pub(super) fluid: Entity,
    /// `None` while it sleeps.
    pub(super) work: Option<Work>,
}

#[derive(Clone)]
pub(super) struct Work {
    pub(super) grid: UVec2,
    pub(super) steps: Vec<(StepUniform, Vec<Splat>)>,
    /// From the last step to now. The images are moved on by it, so they are smooth at any frame rate.
    pub(super) lead: StepUniform,
    pub(super) obstacles: Option<AssetId<Image>>,
    pub(super) velocity: AssetId<Image>,
    pub(super) dye: Option<AssetId<Image>>,
    pub(super) carry: Option<AssetId<Image>>,
}

#[derive(Resource, Default)]
struct Solver {
    /// Compiled when the first fluid appears.
    passes: Option<Passes>,
    fields: EntityHashMap<Field>,
    groups: BindGroups,
    uniforms: DynamicUniformBuffer<StepUniform>,
}

fn solve(
    jobs: Res<Jobs>,
    mut solver: ResMut<Solver>,
    (assets, cache): (Res<AssetServer>, Res<PipelineCache>),
    (images, blank): (Res<RenderAssets<GpuImage>>, Res<FallbackImageZero>),
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut context: RenderContext,
) {
    let Solver { passes, fields, groups, uniforms } = &mut *solver;
    groups.drop_idle();
    fields.retain(|fluid, _| jobs.list.iter().any(|job| job.fluid == *fluid));
    if jobs.list.is_empty() {
        return;
    }
    let passes = passes.get_or_insert_with(|| Passes::queue(&assets, &cache, &device));
    jobs.is_solver_ready.store(passes.are_ready(&cache), Relaxed);
    if !jobs.is_solver_ready() {
        return;
    }

    uniforms.clear();
    let busy: Vec<_> = (jobs.list.iter().filter_map(|job| Some((job.fluid, job.work.as_ref()?))))
        .map(|(fluid, work)| {
            let steps: Vec<_> = work.steps.iter().map(|(step, _)| uniforms.push(step)).collect();
            (fluid, work, steps, uniforms.push(&work.lead))
        })
        .collect();
    if busy.is_empty() {
        return;
    }
    uniforms.write_buffer(&device, &queue);
    let Some(uniforms) = uniforms.buffer().map(|buffer| buffer.id()).zip(uniforms.binding()) else { return };

    let encoder = context.command_encoder();
    let mut painter = Painter {
        passes,
        cache: &cache,
        device: &device,
        encoder,
        groups,
        uniforms,
        blank: &blank.texture_view,
        tick: 0,
    };
    for (fluid, work, steps, lead) in busy {
        let image = |id: Option<AssetId<Image>>| images.get(id?);
        let (dye, carry) = (image(work.dye), image(work.carry));
        let field = fields.entry(fluid).or_insert_with(|| Field::new(work.grid, &mut painter));
        field.fit(work.grid, dye.map(GpuImage::size_2d), carry.map(GpuImage::size_2d), &mut painter);
        painter.tick = lead;
        field.place_obstacles(image(work.obstacles), &mut painter);
        for (tick, (_, splats)) in steps.into_iter().zip(&work.steps) {
            painter.tick = tick;
            field.step(splats, &mut painter);
        }
        painter.tick = lead;
        field.show(images.get(work.velocity), dye, carry, &mut painter);
    }
}
