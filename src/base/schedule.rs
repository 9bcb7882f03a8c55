//! When our systems run.

use bevy::{
    app::AnimationSystems,
    asset::AssetEventSystems,
    camera::{CameraUpdateSystems, visibility::VisibilitySystems},
    ecs::{
        entity_disabling::Disabled,
        schedule::{ScheduleLabel, SingleThreadedExecutor},
    },
    picking::PickingSystems,
    prelude::*,
};

use super::sanitize::Warnings;

/// The sets that this crate's systems run in.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ShaderworksSystems {
    /// In `PreUpdate`, after Bevy's picking: fills in [`PlaneHits`](crate::PlaneHits).
    Pointers,
    /// In `PostUpdate`, before transforms and visibility propagate: advances clocks, sends
    /// events and hands settings to the renderer. Edits made before it show in the same frame.
    Effects,
    /// In bevy_egui's `EguiPrimaryContextPass`: draws the tuning panel, under the feature `egui`.
    Panel,
}

/// What [`ShaderworksSystems::Effects`] runs. Most of its systems are skipped in any one game, and
/// on one thread a skipped system, or the wait between two steps, costs next to nothing.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct EffectSteps;

/// The parts of [`EffectSteps`], in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    /// Brings what a scene file has loaded up to date.
    Load,
    /// Applies preset files.
    Presets,
    /// Reads the surroundings: what pointers found, which cameras see a shape, and where clocks were.
    Input,
    /// Advances clocks, sends events, and says what a hierarchy should inherit.
    Simulate,
    /// Hands inherited components down.
    Inherit,
    /// Takes away what an effect that has gone, or changed its kind, had put on its entity.
    Clear,
    /// Makes materials and geometry, and the helpers that draw them.
    Build,
    /// Despawns the helpers that are no longer wanted.
    Dismiss,
    /// Gives materials the images that they show.
    Bind,
    /// Advances the clocks of materials.
    Animate,
    /// Chooses the variants that stand in for meshes' materials.
    StandIn,
    /// Writes the values that meshes and variants have in the tables.
    Write,
    /// Points meshes at their texels.
    Tag,
    /// Takes back the components that are no longer lent.
    TakeBack,
    /// Fits textures to what they must hold, and binds those that were replaced.
    Upload,
    /// Logs what is wrong with the game's materials.
    Report,
}

pub(crate) struct SchedulePlugin;

impl Plugin for SchedulePlugin {
    fn build(&self, app: &mut App) {
        use Step::*;
        app.init_resource::<Warnings>()
            .add_plugins(super::frames::plugin)
            .configure_sets(PreUpdate, ShaderworksSystems::Pointers.after(PickingSystems::Hover))
            .edit_schedule(EffectSteps, |steps| {
                steps.set_executor(SingleThreadedExecutor::new());
                steps.configure_sets(
                    (
                        (Load, Presets, Input, Simulate, Inherit, Clear, Build, Dismiss).chain(),
                        (Bind, Animate, StandIn, Write, Tag, TakeBack, Upload, Report).chain(),
                    )
                        .chain(),
                );
            })
            .configure_sets(
                PostUpdate,
                ShaderworksSystems::Effects
                    .after(AnimationSystems)
                    .after(CameraUpdateSystems)
                    .before(AssetEventSystems)
                    .before(TransformSystems::Propagate)
                    .before(VisibilitySystems::CalculateBounds)
                    .before(VisibilitySystems::VisibilityPropagate),
            )
            .add_systems(PostUpdate, run_steps.in_set(ShaderworksSystems::Effects));
    }
}

fn run_steps(world: &mut World) {
    world.run_schedule(EffectSteps);
}

/// A run condition, so that an effect that a game never uses costs it no system runs. It stays
/// true once met, which lets systems tidy up after the last entity.
pub(crate) fn ever_spawned<C: Component>(
    mut met: Local<bool>,
    entities: Query<(), (With<C>, Allow<Disabled>)>,
) -> bool {
    *met = *met || !entities.is_empty();
    *met
}

/// The same as [`ever_spawned`], for an asset.
pub(crate) fn ever_stored<A: Asset>(mut met: Local<bool>, assets: Res<Assets<A>>) -> bool {
    *met = *met || !assets.is_empty();
    *met
}

/// Removes the private `State` from an entity that no longer has the `C` that it was derived from.
pub(crate) fn clear_after<C: Component, State: Component>(app: &mut App) {
    let clear = |mut commands: Commands, ended: Query<Entity, (With<State>, Without<C>, Allow<Disabled>)>| {
        ended.iter().for_each(|entity| _ = commands.entity(entity).try_remove::<State>());
    };
    app.add_systems(EffectSteps, clear.run_if(ever_spawned::<C>).in_set(Step::Clear));
}
