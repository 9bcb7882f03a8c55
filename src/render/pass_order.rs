//! Where our passes go among a camera's others.

use bevy::{
    core_pipeline::{
        Core2d, Core2dSystems, Core3d, Core3dSystems,
        core_3d::{main_opaque_pass_3d, main_transparent_pass_3d},
        oit::resolve::node::oit_resolve,
    },
    ecs::schedule::{InternedSystemSet, NodeId, ScheduleGraph, ScheduleLabel, graph::Direction},
    pbr::main_transmissive_pass_3d,
    prelude::*,
    render::{RenderApp, RenderStartup},
};

/// Among a 3D camera's main passes, in the order that they are drawn.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    /// After the opaque meshes.
    Background,
    Sky,
    /// Prints the solid meshes that did not print themselves.
    Press,
    Survey,
    Lines,
    /// After glass.
    Ground,
    /// Takes the picture away, so that the blended meshes are drawn alone.
    Lift,
    /// After the blended meshes.
    Outlines,
    /// Prints all that over the picture.
    Overprint,
    SpotOutlines,
}

/// After every pass of Bevy's `PostProcess` set, and before all that follows that, such as the UI.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct AfterPostProcess;

/// One filter, by the order in which they were added.
#[derive(SystemSet, Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Filter(u32);

/// Adds a pass over the finished picture of 2D and 3D cameras, after those added before it.
pub(crate) fn add_filter<S: IntoSystem<(), (), Marker>, Marker>(
    render_app: &mut SubApp,
    pass: impl Fn() -> S,
) {
    let before = *render_app.world_mut().get_resource_or_init::<Filter>();
    let own = Filter(before.0 + 1);
    render_app.insert_resource(own);
    for schedule in [Core3d.intern(), Core2d.intern()] {
        render_app.add_systems(
            schedule,
            IntoSystem::into_system(pass()).in_set(AfterPostProcess).in_set(own).after(before),
        );
    }
}

pub(super) struct PassOrderPlugin;

impl Plugin for PassOrderPlugin {
    fn build(&self, app: &mut App) {
        app.sub_app_mut(RenderApp).add_systems(RenderStartup, place_filters.run_if(run_once)).configure_sets(
            Core3d,
            (
                (Stage::Background, Stage::Sky, Stage::Press, Stage::Survey, Stage::Lines)
                    .chain()
                    .after(main_opaque_pass_3d)
                    .before(main_transmissive_pass_3d),
                (Stage::Ground, Stage::Lift)
                    .chain()
                    .after(main_transmissive_pass_3d)
                    .before(main_transparent_pass_3d),
                (Stage::Outlines, Stage::Overprint, Stage::SpotOutlines)
                    .chain()
                    .after(main_transparent_pass_3d)
                    .after(oit_resolve),
            )
                .chain()
                .in_set(Core3dSystems::MainPass),
        );
    }

    /// Bevy adds the atmosphere's pass as its own plugin finishes.
    fn finish(&self, app: &mut App) {
        app.sub_app_mut(RenderApp).edit_schedule(Core3d, |schedule| {
            for atmosphere in atmosphere_passes(schedule.graph()) {
                schedule.configure_sets(Stage::Background.after(atmosphere));
            }
        });
    }
}

/// By now every plugin has added its passes. The UI's cannot be named without the feature `ui`, and
/// another crate's not at all, so they are known by their place. The test below holds this.
fn place_filters(mut schedules: ResMut<Schedules>) {
    let pipelines = [
        (Core3d.intern(), Core3dSystems::PostProcess.intern()),
        (Core2d.intern(), Core2dSystems::PostProcess.intern()),
    ];
    for (label, post_process) in pipelines {
        let schedule = schedules.entry(label);
        for later in passes_after(schedule.graph(), post_process) {
            schedule.configure_sets(AfterPostProcess.before(later));
        }
        schedule.configure_sets(AfterPostProcess.after(post_process));
        #[cfg(feature = "egui")]
        schedule.configure_sets(AfterPostProcess.before(bevy_egui::render::egui_pass));
    }
}

fn passes_after(graph: &ScheduleGraph, set: InternedSystemSet) -> Vec<InternedSystemSet> {
    let node = |set: InternedSystemSet| graph.system_sets.get_key(set).map(NodeId::Set);
    let follows = |system| node(set).is_some_and(|set| graph.dependency().graph().contains_edge(set, system));
    // Bevy refuses an order against a function that was added twice.
    let is_single = |own: &InternedSystemSet| {
        node(*own).is_some_and(|own| {
            graph.hierarchy().graph().neighbors_directed(own, Direction::Outgoing).count() == 1
        })
    };
    (graph.systems.iter())
        .filter(|(key, ..)| follows(NodeId::System(*key)))
        .flat_map(|(_, system, _)| system.default_system_sets())
        .filter(is_single)
        .collect()
}

/// The atmosphere's system is private and in no set, so it is known only by its place: directly
/// after the opaque pass, directly before the transparent one, and in no other relation. Bevy gives
/// systems no names in a release build. The test below fails if this ever misses it.
fn atmosphere_passes(graph: &ScheduleGraph) -> Vec<InternedSystemSet> {
    let node = |set: InternedSystemSet| graph.system_sets.get_key(set).map(NodeId::Set);
    let opaque = node(main_opaque_pass_3d.into_system_set().intern());
    let transparent = node(main_transparent_pass_3d.into_system_set().intern());
    let is_atmosphere = |system: NodeId| {
        let (order, sets) = (graph.dependency().graph(), graph.hierarchy().graph());
        order.neighbors_directed(system, Direction::Incoming).eq(opaque)
            && order.neighbors_directed(system, Direction::Outgoing).eq(transparent)
            && sets.neighbors_directed(system, Direction::Incoming).count() == 1
    };
    (graph.systems.iter())
        .filter(|(key, ..)| is_atmosphere(NodeId::System(*key)))
        .flat_map(|(_, system, _)| system.default_system_sets())
        .collect()
}

#[cfg(test)]
mod tests {
    use bevy::{window::ExitCondition, winit::WinitPlugin};

    use super::*;

    #[test]
    fn the_atmosphere_and_the_ui_are_found_in_bevys_own_schedule() {
        let window =
            WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        let mut app = App::new();
        app.add_plugins(
            DefaultPlugins.set(window).disable::<WinitPlugin>().disable::<bevy::log::LogPlugin>(),
        );
        app.finish();
        let graph = app.sub_app(RenderApp).get_schedule(Core3d).unwrap().graph();
        assert_eq!(atmosphere_passes(graph).len(), 1);
        let ui = bevy::ui_render::ui_pass.into_system_set().intern();
        assert!(passes_after(graph, Core3dSystems::PostProcess.intern()).contains(&ui));
    }
}
