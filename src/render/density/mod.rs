//! Shows how thickly see-through meshes overlap, where blending them would give one blot.
//!
//! They are added up on a texture of their own, and one triangle shows the sum in their turn among the view's sorted
//! items. A target of 8 bits could not hold the faint share of one mesh among hundreds.

mod draw;
mod pipelines;
mod textures;

use bevy::{
    core_pipeline::{
        Core2d, Core2dSystems, Core3d, Core3dSystems,
        core_2d::{Transparent2d, main_opaque_pass_2d, main_transparent_pass_2d},
        core_3d::Transparent3d,
    },
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderStartup, RenderSystems,
        render_phase::*,
        render_resource::*,
        renderer::RenderDevice,
        sync_world::{MainEntity, MainEntityHashSet},
        texture::TextureCache,
        view::{ExtractedView, RetainedViewEntity},
    },
};

use super::{Stage, compilation::PassCompiler};
use crate::version::{ViewDepth, depth_texture, embed_shaders};
use draw::{DrawLayer, DrawTally, add_up};
use pipelines::{Derived, Pipelines};
use textures::Textures;

/// What the def `DIMMED` leaves of a tally.
pub(crate) const DIMMED_OPACITY: f32 = 0.1;

/// On a mesh that ends in `finish.wgsl`. Those of a view that have one pipeline are added up together, so
/// a mesh without this must not have the same.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Tallied;

pub(crate) struct DensityPlugin;

impl Plugin for DensityPlugin {
    fn build(&self, app: &mut App) {
        embed_shaders!(app, "density.wgsl");
        let render_app = app.sub_app_mut(RenderApp);
        render_app
            .init_resource::<TalliedMeshes>()
            // Pipelines go with a lost device.
            .add_systems(RenderStartup, |mut commands: Commands| commands.insert_resource(Derived::default()))
            .add_systems(ExtractSchedule, extract)
            .add_systems(
                Core3d,
                (add_up::<Transparent3d>.run_if(any_tally::<Transparent3d>).in_set(Core3dSystems::MainPass))
                    .after(Stage::Ground)
                    .before(Stage::Lift),
            )
            .add_systems(
                Core2d,
                (add_up::<Transparent2d>.run_if(any_tally::<Transparent2d>).in_set(Core2dSystems::MainPass))
                    .after(main_opaque_pass_2d)
                    .before(main_transparent_pass_2d),
            );
        add_phase::<Transparent3d>(render_app);
        add_phase::<Transparent2d>(render_app);
    }
}

fn add_phase<P: Phase>(render_app: &mut SubApp) {
    let any_mesh = |meshes: Res<TalliedMeshes>| !meshes.0.is_empty();
    render_app.add_render_command::<P, DrawTally>().add_render_command::<P, DrawLayer>();
    render_app.insert_resource(Tallies::<P>(Vec::new())).add_systems(
        Render,
        (
            take_over::<P>.run_if(any_mesh).in_set(RenderSystems::PrepareBindGroups),
            give_back::<P>.run_if(any_tally::<P>).in_set(RenderSystems::Cleanup),
        ),
    );
}

#[derive(Resource, Default)]
struct TalliedMeshes(MainEntityHashSet);

fn extract(meshes: Extract<Query<Entity, With<Tallied>>>, mut tallied: ResMut<TalliedMeshes>) {
    tallied.0 = meshes.iter().map(MainEntity::from).collect();
}

trait Phase: SortedPhaseItem + CachedRenderPipelinePhaseItem {
    fn drawn_by(&self, pipeline: CachedRenderPipelineId, draw_function: DrawFunctionId) -> Self;
}

macro_rules! phase {
    ($($item:ty),*) => {$(
        impl Phase for $item {
            fn drawn_by(&self, pipeline: CachedRenderPipelineId, draw_function: DrawFunctionId) -> Self {
                let (batch_range, extra_index) = (self.batch_range.clone(), self.extra_index.clone());
                Self { pipeline, draw_function, batch_range, extra_index, ..*self }
            }
        }
    )*};
}
phase!(Transparent2d, Transparent3d);

/// This frame's, of every view.
#[derive(Resource)]
struct Tallies<P: Phase>(Vec<Tally<P>>);

struct Tally<P> {
    view: (Entity, RetainedViewEntity),
    source: CachedRenderPipelineId,
    pipelines: Pipelines,
    /// The first item of each batch, as it was, and its key in the phase.
    batches: Vec<((Entity, MainEntity), P)>,
    textures: Textures,
}

fn any_tally<P: Phase>(tallies: Res<Tallies<P>>) -> bool {
    !tallies.0.is_empty()
}

/// Until their pipelines have compiled, the meshes are blended as any others.
fn take_over<P: Phase>(
    (meshes, functions): (Res<TalliedMeshes>, Res<DrawFunctions<P>>),
    views: Query<(Entity, &ExtractedView, &ViewDepth)>,
    (mut phases, mut tallies): (ResMut<ViewSortedRenderPhases<P>>, ResMut<Tallies<P>>),
    (mut derived, mut compiler, assets): (ResMut<Derived>, PassCompiler, Res<AssetServer>),
    (mut cache, device): (ResMut<TextureCache>, Res<RenderDevice>),
) {
    let functions = functions.read();
    for (entity, view, depth) in &views {
        let Some(phase) = phases.get_mut(&view.retained_view_entity) else { continue };
        let (depth, mut index) = (depth_texture(depth), 0);
        while let Some((&key, item)) = phase.items.get_index_mut(index) {
            index += item.batch_range().len().max(1);
            let source = item.cached_pipeline();
            if item.batch_range().is_empty() || !meshes.0.contains(&item.main_entity()) {
                continue;
            }
            let Some(pipelines) = derived.ready(source, &mut compiler, &assets) else { continue };
            let draw = pipelines.nearest.map_or(functions.id::<DrawTally>(), |_| functions.id::<DrawLayer>());
            let batch = (key, core::mem::replace(item, item.drawn_by(pipelines.show, draw)));
            if let Some(tally) =
                tallies.0.iter_mut().find(|tally| (tally.view.0, tally.source) == (entity, source))
            {
                tally.batches.push(batch);
                continue;
            }

            let textures =
                Textures::new(depth, pipelines.nearest.is_some(), &mut cache, compiler.cache(), &device);
            let view = (entity, view.retained_view_entity);
            tallies.0.push(Tally { view, source, pipelines, batches: vec![batch], textures });
        }
    }
}

/// Bevy keeps items from frame to frame.
fn give_back<P: Phase>(mut tallies: ResMut<Tallies<P>>, mut phases: ResMut<ViewSortedRenderPhases<P>>) {
    for tally in tallies.0.drain(..) {
        let Some(phase) = phases.get_mut(&tally.view.1) else { continue };
        for (key, original) in tally.batches {
            phase.items.entry(key).and_modify(|item| *item = original);
        }
    }
}
