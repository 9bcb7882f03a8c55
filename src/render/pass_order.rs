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
    /// After the opaque meshes. The atmosphere is drawn between these two.
    BeforeAtmosphere,
    AfterAtmosphere,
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
    /// Volumetric fog is drawn between these two.
    BeforeFog,
    AfterFog,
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
                (Stage::BeforeAtmosphere, Stage::AfterAtmosphere).chain().after(main_opaque_pass_3d),
                (Stage::Background, Stage::Sky, Stage::Press, Stage::Survey, Stage::Lines)
                    .chain()
                    .before(main_transmissive_pass_3d),
                (Stage::Ground, Stage::Lift)
                    .chain()
                    .after(main_transmissive_pass_3d)
                    .before(main_transparent_pass_3d),
                (Stage::Outlines, Stage::Overprint, Stage::SpotOutlines, Stage::BeforeFog)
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
            let (atmosphere, fog) = (atmosphere_passes(schedule.graph()), fog_passes(schedule.graph()));
            for pass in atmosphere {
                schedule.configure_sets((
                    Stage::BeforeAtmosphere.before(pass),
                    Stage::AfterAtmosphere.after(pass),
                ));
            }
            for pass in fog.into_iter().chain([Core3dSystems::MainPass.intern()]) {
                schedule.configure_sets(Stage::AfterFog.after(pass));
            }
            schedule.configure_sets(Stage::AfterFog.before(Core3dSystems::EarlyPostProcess));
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

fn atmosphere_passes(graph: &ScheduleGraph) -> Vec<InternedSystemSet> {
    let (opaque, transparent) =
        (main_opaque_pass_3d.into_system_set(), main_transparent_pass_3d.into_system_set());
    passes_between(graph, opaque.intern(), transparent.intern())
}

fn fog_passes(graph: &ScheduleGraph) -> Vec<InternedSystemSet> {
    passes_between(graph, Core3dSystems::MainPass.intern(), Core3dSystems::EarlyPostProcess.intern())
}

/// The systems of the atmosphere and of volumetric fog are private and in no set, so each is known only by its place:
/// directly between these two, and in no other relation. Bevy gives systems no names in a release build. The test
/// below fails if this ever misses one.
fn passes_between(
    graph: &ScheduleGraph,
    first: InternedSystemSet,
    last: InternedSystemSet,
) -> Vec<InternedSystemSet> {
    let node = |set: InternedSystemSet| graph.system_sets.get_key(set).map(NodeId::Set);
    let is_between = |system: NodeId| {
        let (order, sets) = (graph.dependency().graph(), graph.hierarchy().graph());
        order.neighbors_directed(system, Direction::Incoming).eq(node(first))
            && order.neighbors_directed(system, Direction::Outgoing).eq(node(last))
            && sets.neighbors_directed(system, Direction::Incoming).count() == 1
    };
    (graph.systems.iter())
        .filter(|(key, ..)| is_between(NodeId::System(*key)))
        .flat_map(|(_, system, _)| system.default_system_sets())
        .collect()
}

#[cfg(test)]
mod tests {
    use bevy::{window::ExitCondition, winit::WinitPlugin};

    use super::*;

    #[test]
    fn the_atmosphere_the_fog_and_the_ui_are_found_in_bevys_own_schedule() {
        let window =
            WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        let mut app = App::new();
        app.add_plugins(
            DefaultPlugins.set(window).disable::<WinitPlugin>().disable::<bevy::log::LogPlugin>(),
        );
        app.finish();
        let graph = app.sub_app(RenderApp).get_schedule(Core3d).unwrap().graph();
        assert_eq!([atmosphere_passes(graph).len(), fog_passes(graph).len()], [1, 1]);
        let ui = bevy::ui_render::ui_pass.into_system_set().intern();
        assert!(passes_after(graph, Core3dSystems::PostProcess.intern()).contains(&ui));
    }
}
