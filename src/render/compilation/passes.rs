//! Keeps a pass over a view drawn as it was while its next shader compiles.

use bevy::{
    ecs::system::SystemParam,
    platform::collections::HashMap,
    prelude::*,
    render::{
        Render, RenderApp, RenderStartup, RenderSystems,
        render_resource::{CachedRenderPipelineId, PipelineCache, RenderPipelineDescriptor},
    },
};

use super::{
    needs::{Needs, can_stand_for, has_failed},
    waiting::Compiler,
};

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .init_resource::<PassPipelines>()
        // Pipelines go with a lost device.
        .add_systems(RenderStartup, |mut passes: ResMut<PassPipelines>| *passes = default())
        .add_systems(Render, choose.in_set(RenderSystems::PhaseSort));
}

type Pass = (Entity, &'static str);

/// The pipeline of each of our passes over a view.
#[derive(Resource, Default)]
pub(crate) struct PassPipelines {
    wanted: HashMap<Pass, CachedRenderPipelineId>,
    chosen: HashMap<Pass, CachedRenderPipelineId>,
}

impl PassPipelines {
    /// To be called in each frame, in the set `Queue` at the latest.
    pub(crate) fn want(&mut self, view: Entity, pass: &'static str, pipeline: CachedRenderPipelineId) {
        self.wanted.insert((view, pass), pipeline);
    }

    /// The one that is wanted, or until that is ready the one before.
    pub(crate) fn chosen(&self, view: Entity, pass: &'static str) -> Option<CachedRenderPipelineId> {
        self.chosen.get(&(view, pass)).copied()
    }
}

pub(super) fn choose(mut compiler: PassCompiler) {
    let mut chosen = core::mem::take(&mut compiler.passes.wanted);
    chosen.iter_mut().for_each(|(pass, new)| *new = compiler.usable(*pass, *new));
    compiler.passes.chosen = chosen;
}

/// For the passes that learn late in a frame which pipelines they need.
#[derive(SystemParam)]
pub(crate) struct PassCompiler<'w> {
    passes: ResMut<'w, PassPipelines>,
    compiler: Compiler<'w>,
    needs: ResMut<'w, Needs>,
}

impl PassCompiler<'_> {
    pub(crate) fn cache(&self) -> &PipelineCache {
        &self.compiler.cache
    }

    /// Works on a pipeline of this very frame too.
    pub(crate) fn describe(&mut self, pipeline: CachedRenderPipelineId) -> &RenderPipelineDescriptor {
        self.compiler.start(pipeline);
        self.cache().get_render_pipeline_descriptor(pipeline)
    }

    /// Asks for further frames until it is ready. If `is_urgent` this one waits, unless the compiler is busy.
    pub(crate) fn expect(&mut self, pipeline: CachedRenderPipelineId, is_urgent: bool) {
        if self.cache().get_render_pipeline(pipeline).is_none() {
            self.compiler.start(pipeline);
            let is_ready = is_urgent && self.compiler.try_to_finish(pipeline);
            self.needs.are_passes_outdated |= !is_ready && !has_failed(pipeline, &self.compiler.cache);
        }
    }

    /// [`PassPipelines::want`] and [`PassPipelines::chosen`] in one.
    pub(crate) fn choose(
        &mut self,
        view: Entity,
        pass: &'static str,
        pipeline: CachedRenderPipelineId,
    ) -> CachedRenderPipelineId {
        let usable = self.usable((view, pass), pipeline);
        self.passes.want(view, pass, usable);
        self.expect(usable, false);
        usable
    }

    fn usable(&mut self, pass: Pass, new: CachedRenderPipelineId) -> CachedRenderPipelineId {
        let Some(&old) = self.passes.chosen.get(&pass).filter(|old| **old != new) else { return new };
        let stays = !self.compiler.try_to_finish(new) && can_stand_for(old, new, &self.compiler.cache);
        self.needs.are_passes_outdated |= stays;
        if stays { old } else { new }
    }
}
