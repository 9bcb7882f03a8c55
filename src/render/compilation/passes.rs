//! Keeps a pass over a view drawn as it was while its next shader compiles.

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    render::{Render, RenderApp, RenderSystems, render_resource::CachedRenderPipelineId},
};

use super::{
    needs::{Needs, can_stand_for},
    waiting::Compiler,
};

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .init_resource::<PassPipelines>()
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

pub(super) fn choose(mut passes: ResMut<PassPipelines>, mut compiler: Compiler, mut needs: ResMut<Needs>) {
    let mut chosen = core::mem::take(&mut passes.wanted);
    for (pass, new) in &mut chosen {
        let Some(&old) = passes.chosen.get(pass).filter(|old| *old != new) else { continue };
        if !compiler.try_to_finish(*new) && can_stand_for(old, *new, &compiler.cache) {
            (*new, needs.are_passes_outdated) = (old, true);
        }
    }
    passes.chosen = chosen;
}
