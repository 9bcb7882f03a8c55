//! Keeps a UI node drawn as it was while its next shader compiles, by treating it as a pass.

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_phase::{DrawFunctions, ViewSortedRenderPhases},
    },
    ui_render::{DrawUiMaterial, TransparentUi},
};

use super::{Compilation, PassPipelines, passes};

/// Looks after the nodes that have the material `M`.
pub(crate) fn watch_nodes<M: UiMaterial>(app: &mut App) {
    let note = |mut compilation: ResMut<Compilation>| compilation.has_nodes = true;
    app.add_systems(Last, note.run_if(any_with_component::<MaterialNode<M>>));
    let systems = (exchange::<M, false>.before(passes::choose), exchange::<M, true>.after(passes::choose));
    let any_node = |compilation: Res<Compilation>| compilation.has_nodes;
    app.sub_app_mut(RenderApp).add_systems(Render, systems.run_if(any_node).in_set(RenderSystems::PhaseSort));
}

/// Says which pipeline each node wants, or gives it the one that was chosen.
fn exchange<M: UiMaterial, const IS_CHOSEN: bool>(
    mut phases: ResMut<ViewSortedRenderPhases<TransparentUi>>,
    functions: Res<DrawFunctions<TransparentUi>>,
    mut passes: ResMut<PassPipelines>,
) {
    let own = functions.read().get_id::<DrawUiMaterial<M>>();
    let items = phases.values_mut().flat_map(|phase| phase.items.values_mut());
    for item in items.filter(|item| Some(item.draw_function) == own) {
        let node = item.entity.1.id();
        match IS_CHOSEN {
            false => passes.want(node, M::label(), item.pipeline),
            true => item.pipeline = passes.chosen(node, M::label()).unwrap_or(item.pipeline),
        }
    }
}
