//! Watches shader compilation, which Bevy does in the background while a mesh stays undrawn.
//!
//! The main world asks about entities here. `needs.rs` finds their pipelines and answers, and the other
//! files keep what is on screen drawn meanwhile. The rest of the game's pipelines never count.

mod meshes;
mod needs;
#[cfg(feature = "ui")]
mod nodes;
mod passes;
mod waiting;

use std::sync::{Arc, Mutex};

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        system::SystemParam,
    },
    prelude::*,
    render::{RenderApp, RenderPlugin},
};

#[cfg(feature = "2d")]
pub(super) use meshes::watch_2d;
#[cfg(feature = "ui")]
pub(crate) use nodes::watch_nodes;
pub(crate) use passes::{PassCompiler, PassPipelines};

use super::{
    Warming,
    helper::Helper,
    tag::{ReadsOverlay, ReadsProgress, ReadsTint},
};
use crate::{
    base::{EffectSteps, Frames, Step, Warnings},
    settings::Playback,
};

pub(super) fn plugin(app: &mut App) {
    let is_synchronous = cfg!(any(target_arch = "wasm32", target_os = "macos"))
        || app
            .get_added_plugins::<RenderPlugin>()
            .iter()
            .any(|plugin| plugin.synchronous_pipeline_compilation);
    let compilation = Compilation { is_in_background: !is_synchronous, ..default() };
    app.sub_app_mut(RenderApp).insert_resource(compilation.clone());
    app.insert_resource(compilation)
        .init_resource::<Answers>()
        .add_systems(EffectSteps, read_answers.in_set(Step::Load))
        .add_systems(Last, note_changed_meshes)
        .add_plugins((needs::plugin, meshes::plugin, passes::plugin, waiting::plugin));
}

/// One frame's questions to the renderer.
#[derive(Resource, Clone, Default)]
pub(crate) struct Compilation {
    pub(super) is_in_background: bool,
    /// Entities on screen that may need another shader, and must not blink meanwhile.
    pub(crate) edited: Vec<Entity>,
    /// Meshes to report on.
    pub(super) watched: Vec<Entity>,
    /// Meshes to report on as if they had this material, while they are drawn with the one that they have.
    pub(super) trials: Vec<(Entity, bevy::asset::UntypedAssetId)>,
    /// Entities that need other pipelines than those of meshes, which are not ready. Their owner keeps this up.
    pub(crate) unready: Vec<Entity>,
    has_nodes: bool,
    reply: Arc<Mutex<Reply>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shaders {
    /// No camera has asked for any.
    Unasked,
    Compiling,
    /// Or else they never will be.
    Ready,
}

/// As of the last frame that the renderer finished, which may be two frames ago.
#[derive(Default)]
pub(super) struct Verdicts {
    pub(super) shaders: EntityHashMap<Shaders>,
    compiling: Vec<Entity>,
    /// The meshes whose trial is over.
    pub(super) passed: EntityHashSet,
}

#[derive(Default)]
struct Reply {
    verdicts: Arc<Verdicts>,
    /// The meshes that were drawn with an earlier pipeline.
    outdated: EntityHashSet,
    are_passes_outdated: bool,
    problems: Vec<String>,
}

#[derive(Resource, Default)]
pub(super) struct Answers {
    pub(super) verdicts: Arc<Verdicts>,
    /// The entities with a mesh or a helper, on or beneath them, that cannot be drawn yet.
    unseen: EntityHashSet,
    /// The same for a mesh that is on trial.
    pub(super) changing: EntityHashSet,
    /// Whether one of our passes lacks its pipeline.
    pub(super) are_passes_late: bool,
}

/// Tells a clock whether its effect can be seen yet.
#[derive(SystemParam)]
pub(crate) struct Readiness<'w>(Option<Res<'w, Answers>>);

impl Readiness<'_> {
    pub(crate) fn is_compiling(&self, entity: Entity) -> bool {
        self.0.as_ref().is_some_and(|answers| answers.unseen.contains(&entity))
    }

    pub(crate) fn is_any_compiling(&self) -> bool {
        self.0.as_ref().is_some_and(|answers| !answers.unseen.is_empty())
    }

    /// Whether a mesh on or beneath the entity is still drawn as it was before its latest stand-in.
    pub(crate) fn is_changing(&self, entity: Entity) -> bool {
        self.0.as_ref().is_some_and(|answers| answers.changing.contains(&entity))
    }

    /// Whether the entity's effect plays once, and would be under way before anyone saw it.
    pub(crate) fn holds_back(&self, entity: Entity, playback: &Playback) -> bool {
        playback.is_starting_its_one_run() && self.is_compiling(entity)
    }
}

fn read_answers(
    mut compilation: ResMut<Compilation>,
    mut answers: ResMut<Answers>,
    mut meshes: Query<AnyOf<(&mut Mesh3d, &mut Mesh2d)>>,
    (helpers, parents): (Query<&Helper>, Query<&ChildOf>),
    (frames, mut warnings): (Res<Frames>, ResMut<Warnings>),
) {
    let Compilation { edited, watched, trials, has_nodes, reply, .. } = &mut *compilation;
    let Ok(mut reply) = reply.lock() else { return };
    let owners =
        reply.verdicts.compiling.iter().map(|mesh| helpers.get(*mesh).map_or(*mesh, |helper| helper.owner));
    answers.unseen = owners.flat_map(|owner| parents.iter_ancestors(owner).chain([owner])).collect();
    answers.verdicts = reply.verdicts.clone();
    (*edited, *watched, *trials, *has_nodes) =
        (reply.outdated.drain().collect(), default(), default(), false);
    // Only a mesh that has changed is given another pipeline.
    for mesh in &*edited {
        if let Ok((in_3d, in_2d)) = meshes.get_mut(*mesh) {
            in_3d.into_iter().for_each(|mut mesh| mesh.set_changed());
            in_2d.into_iter().for_each(|mut mesh| mesh.set_changed());
        }
    }
    answers.are_passes_late = core::mem::take(&mut reply.are_passes_outdated);
    if answers.are_passes_late || !answers.unseen.is_empty() || !edited.is_empty() {
        frames.request_another();
    }
    reply.problems.drain(..).for_each(|problem| warnings.once(problem));
}

/// Bevy marks a 3D mesh as changed whenever its material is, whatever the material's type.
fn note_changed_meshes(
    meshes: Query<
        (Entity, Ref<ViewVisibility>),
        (
            Or<(Changed<Mesh3d>, Changed<Mesh2d>, Changed<ViewVisibility>)>,
            Or<(With<ReadsTint>, With<ReadsProgress>, With<Helper>, With<ReadsOverlay>)>,
            Without<Warming>,
        ),
    >,
    mut compilation: ResMut<Compilation>,
) {
    for (entity, seen) in meshes.iter().filter(|(_, seen)| seen.get()) {
        if seen.is_changed() { &mut compilation.watched } else { &mut compilation.edited }.push(entity);
    }
}
