//! The last resort for what is on screen and has no old pipeline that would do: the frame waits.
//!
//! It does so only if the compiler can start at once, since Bevy queues it behind the game's own jobs.

use core::time::Duration;

use bevy::{
    ecs::system::SystemParam,
    platform::time::Instant,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_resource::{CachedRenderPipelineId, PipelineCache},
    },
    tasks::{AsyncComputeTaskPool, Task},
};

use super::Compilation;

/// Time enough for an idle thread to wake.
const PATIENCE: Duration = Duration::from_millis(20);

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .init_resource::<Queue>()
        .add_systems(Render, wait.in_set(RenderSystems::PrepareBindGroups));
}

#[derive(Resource, Default)]
struct Queue {
    is_started: bool,
    /// An empty job just ahead of the compiler's, and when it was queued.
    probe: Option<(Task<()>, Instant)>,
    urgent: Vec<CachedRenderPipelineId>,
}

#[derive(SystemParam)]
pub(super) struct Compiler<'w> {
    pub(super) cache: ResMut<'w, PipelineCache>,
    queue: ResMut<'w, Queue>,
    compilation: Res<'w, Compilation>,
}

impl Compiler<'_> {
    /// Starts on this frame's new pipelines if it is one of them. From then on the cache describes it.
    pub(super) fn is_ready(&mut self, pipeline: CachedRenderPipelineId) -> bool {
        let is_new = || self.cache.pipelines().nth(pipeline.id()).is_none();
        if self.cache.get_render_pipeline(pipeline).is_none() && is_new() {
            self.start();
        }
        self.cache.get_render_pipeline(pipeline).is_some()
    }

    /// Has the frame wait for a pipeline, unless that would be to wait for the game's jobs.
    pub(super) fn insist_on(&mut self, pipeline: CachedRenderPipelineId) {
        self.queue.urgent.push(pipeline);
    }

    fn start(&mut self) {
        let is_first = !core::mem::replace(&mut self.queue.is_started, true);
        if is_first
            && self.compilation.is_in_background
            && self.queue.probe.as_ref().is_none_or(|(job, _)| job.is_finished())
        {
            self.queue.probe = Some((AsyncComputeTaskPool::get().spawn(async {}), Instant::now()));
        }
        self.cache.process_queue();
    }
}

fn wait(mut queue: ResMut<Queue>, mut cache: ResMut<PipelineCache>) {
    let (is_started, urgent) = (core::mem::take(&mut queue.is_started), core::mem::take(&mut queue.urgent));
    let Some((job, since)) = queue.probe.as_ref().filter(|_| is_started && !urgent.is_empty()) else {
        return;
    };
    while !job.is_finished() && since.elapsed() < PATIENCE {
        std::thread::sleep(PATIENCE / 100);
    }
    if job.is_finished() {
        urgent.into_iter().for_each(|pipeline| cache.block_on_render_pipeline(pipeline));
    }
}
