//! Where our passes go between a 3D camera's opaque meshes and its see-through ones.

use bevy::{
    core_pipeline::{
        Core3d, Core3dSystems,
        core_3d::{main_opaque_pass_3d, main_transparent_pass_3d},
    },
    ecs::schedule::{InternedSystemSet, NodeId, ScheduleGraph, graph::Direction},
    pbr::main_transmissive_pass_3d,
    prelude::*,
    render::RenderApp,
};

/// In the order that they are drawn.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AfterOpaque {
    Background,
    Sky,
    Lines,
}

pub(super) struct PassOrderPlugin;

impl Plugin for PassOrderPlugin {
    fn build(&self, app: &mut App) {
        app.sub_app_mut(RenderApp).configure_sets(
            Core3d,
            (AfterOpaque::Background, AfterOpaque::Sky, AfterOpaque::Lines)
                .chain()
                .in_set(Core3dSystems::MainPass)
                .after(main_opaque_pass_3d)
                .before(main_transmissive_pass_3d)
                .before(main_transparent_pass_3d),
        );
    }

    /// Bevy adds the atmosphere's pass as its own plugin finishes.
    fn finish(&self, app: &mut App) {
        app.sub_app_mut(RenderApp).edit_schedule(Core3d, |schedule| {
            for atmosphere in atmosphere_passes(schedule.graph()) {
                schedule.configure_sets(AfterOpaque::Background.after(atmosphere));
            }
        });
    }
}

/// The atmosphere's system is private and in no set, so it is known only by its place: directly
/// after the opaque pass, directly before the transparent one, and in no other relation.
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
