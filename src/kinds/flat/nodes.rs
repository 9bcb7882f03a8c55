//! Shows flat effects on UI nodes, each with its own [`Progress`].
//!
//! A node has no tag, and its vertices have no room to spare. So the progress is added to the widths of its border, in
//! the renderer's copy, and nodes with one material still share a draw call.

use bevy::{
    prelude::*,
    render::{Extract, RenderApp, RenderStartup, render_asset::ExtractedAssets, renderer::RenderDevice},
    ui_render::{
        ExtractedUiMaterialNodes, PreparedUiMaterial, UiMaterialPipeline, extract_ui_material_nodes,
        init_ui_material_pipeline,
    },
};

use super::material::FlatMaterial;
use crate::{
    base::sanitize,
    render::{bindless::plain_layout, on_demand::prepare_on_demand},
    settings::Progress,
    version::node_borders,
};

/// Mirrors canvas.wgsl. No border is this wide.
const BYTE: f32 = 2048.0;

pub(super) fn add<E: FlatMaterial>(app: &mut App) {
    let any_node = |nodes: Extract<Query<(), With<MaterialNode<E>>>>| !nodes.is_empty();
    let carry = carry_progress::<E>.run_if(any_node).after(extract_ui_material_nodes::<E>);
    let make_plain = |mut pipeline: ResMut<UiMaterialPipeline<E>>, device: Res<RenderDevice>| {
        pipeline.ui_layout = plain_layout::<E>(&device);
    };
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, make_plain.after(init_ui_material_pipeline::<E>))
        .add_systems(ExtractSchedule, carry);
    prepare_on_demand::<MaterialNode<E>, ExtractedAssets<PreparedUiMaterial<E>>>(app, |queue| {
        &mut queue.extracted
    });
}

fn carry_progress<E: FlatMaterial>(
    nodes: Extract<Query<(&ComputedNode, Option<&Progress>)>>,
    mut extracted: ResMut<ExtractedUiMaterialNodes<E>>,
) {
    for (node, border) in node_borders(&mut extracted) {
        let Ok((node, progress)) = nodes.get(node) else { continue };
        let steps = progress.map(|progress| (65535.0 * sanitize::fraction(progress.0)).round() as u16);
        let [high, low] = steps.unwrap_or(0).to_be_bytes().map(f32::from);
        let widths = |own: Vec2| own.map(|width| sanitize::within(width, 0.0, BYTE - 2.0));
        border.min_inset = widths(node.border.min_inset) + BYTE * Vec2::new(high, low);
        border.max_inset = widths(node.border.max_inset) + BYTE * Vec2::X * f32::from(steps.is_some());
    }
}
