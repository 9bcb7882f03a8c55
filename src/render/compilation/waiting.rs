//! Has a frame wait for the shader of something that is on screen, but never for the game's own jobs,
//! behind which Bevy queues its compiler.

use core::time::Duration;

use bevy::{
    ecs::system::SystemParam,
    platform::time::Instant,
    prelude::*,
    render::{
        RenderApp,
        render_resource::{CachedRenderPipelineId, PipelineCache},
    },
    tasks::{AsyncComputeTaskPool, Task},
};

use super::Compilation;

/// Time enough for an idle thread to wake.
const PATIENCE: Duration = Duration::from_millis(20);

pub(super) fn plugin(app: &mut App) {
    let begin_frame = |mut probe: ResMut<Probe>| probe.is_of_this_frame = false;
    app.sub_app_mut(RenderApp).init_resource::<Probe>().add_systems(ExtractSchedule, begin_frame);
}

/// An empty job just ahead of the compiler's.
#[derive(Resource, Default)]
struct Probe {
    /// With when it was queued.
    job: Option<(Task<()>, Instant)>,
    is_of_this_frame: bool,
}

impl Probe {
    /// One that is still in the queue says as much as a new one would.
    fn send(&mut self) {
        if !self.is_of_this_frame && self.job.as_ref().is_none_or(|(job, _)| job.is_finished()) {
            self.job = Some((AsyncComputeTaskPool::get().spawn(async {}), Instant::now()));
            self.is_of_this_frame = true;
        }
    }

    fn has_had_its_turn(&self) -> bool {
        let Some((job, since)) = self.job.as_ref().filter(|_| self.is_of_this_frame) else { return false };
        while !job.is_finished() && since.elapsed() < PATIENCE {
            std::thread::sleep(PATIENCE / 100);
        }
        job.is_finished()
    }
}

#[derive(SystemParam)]
pub(super) struct Compiler<'w> {
    pub(super) cache: ResMut<'w, PipelineCache>,
    probe: ResMut<'w, Probe>,
    compilation: Res<'w, Compilation>,
}

impl Compiler<'_> {
    /// Starts on this frame's new pipelines, if this is one. From then on the cache describes it.
    pub(super) fn start(&mut self, pipeline: CachedRenderPipelineId) {
        if self.cache.pipelines().nth(pipeline.id()).is_none() {
            if self.compilation.is_in_background {
                self.probe.send();
            }
            self.cache.process_queue();
        }
    }

    /// Waits for it, if the compiler could start at once. Returns whether it is ready.
    pub(super) fn try_to_finish(&mut self, pipeline: CachedRenderPipelineId) -> bool {
        self.start(pipeline);
        if self.cache.get_render_pipeline(pipeline).is_none() && self.probe.has_had_its_turn() {
            self.cache.block_on_render_pipeline(pipeline);
        }
        self.cache.get_render_pipeline(pipeline).is_some()
    }
}
