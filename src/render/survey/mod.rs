//! What each pixel of a view is: its depth, which marked mesh it shows, and its colour before any light.
//!
//! The depth is the camera's own, and only marked meshes are drawn again. Every solid mesh is where that
//! depth cannot be read, while a veil is in view, and for colours.

mod figures;

use bevy::{
    ecs::entity::EntityHashMap,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        camera::ExtractedCamera,
        render_resource::TextureUsages,
        renderer::{RenderAdapterInfo, RenderDevice},
        settings::Backends,
        sync_world::{MainEntity, MainEntityHashMap},
        texture::CachedTexture,
    },
};

pub(crate) use figures::{IsFigure, track_figures};

use super::{
    ShaderDefs, Stage,
    plan::{PlanPlugin, Planner},
    redraw::{AskForRedraws, COLOR_FORMAT, Job, Layer, Opacity, Output, Redraws, SeenMeshes, VALUE_FORMAT},
};
use crate::{base::AppExt, version::embed_shaders};

pub(crate) struct SurveyPlugin;

impl Plugin for SurveyPlugin {
    fn build(&self, app: &mut App) {
        embed_shaders!(app, "survey.wgsl");
        app.add_once(PlanPlugin).add_plugins(figures::plugin);
        let forget = |mut surveys: ResMut<Surveys>| *surveys = default();
        let is_used =
            |surveys: Res<Surveys>| surveys.views.len() + surveys.identities.len() + surveys.veils.len() > 0;
        app.sub_app_mut(RenderApp).init_resource::<Surveys>().add_systems(
            Render,
            (
                make_depth_readable.in_set(RenderSystems::PrepareViews),
                ask.in_set(AskForRedraws),
                plan.in_set(RenderSystems::PrepareBindGroups).in_set(PlanSurveys),
                forget.in_set(RenderSystems::Cleanup),
            )
                .distributive_run_if(is_used),
        );
    }
}

/// Where each [`Survey::findings`] is set.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PlanSurveys;

/// Filled in each frame's extraction.
#[derive(Resource, Default)]
pub(crate) struct Surveys {
    pub(crate) views: EntityHashMap<Survey>,
    pub(crate) identities: MainEntityHashMap<Identity>,
    /// Meshes that look see-through by being full of holes, with the share of what is behind that they hide.
    pub(crate) veils: MainEntityHashMap<f32>,
}

/// Mirrors `Identity` in survey.wgsl.
#[derive(Clone, Copy, Default)]
pub(crate) struct Identity {
    /// 0 is the camera's.
    pub(crate) pen: u8,
    pub(crate) is_not_ground: bool,
}

#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) sees_through_veils: bool,
    pub(crate) wants_colors: bool,
    /// Gives each mesh's colour an alpha of its own.
    pub(crate) tells_meshes_apart: bool,
    can_read_depth: bool,
    samples: u32,
    pub(crate) findings: Option<Findings>,
}

/// Textures for survey.wgsl.
pub(crate) struct Findings {
    /// The camera's own, if it can be read. Glass joins it later.
    pub(crate) live_depth: Option<CachedTexture>,
    /// Of the solid meshes.
    pub(crate) depth: CachedTexture,
    /// One empty texel where no mesh is marked.
    pub(crate) identities: CachedTexture,
    pub(crate) colors: Option<CachedTexture>,
}

impl Findings {
    pub(crate) fn samples(&self) -> u32 {
        self.depth.texture.sample_count()
    }

    pub(crate) fn defs(&self) -> ShaderDefs {
        ShaderDefs::default().flag("MULTISAMPLED", self.samples() > 1).number("SAMPLES", self.samples())
    }
}

/// WebGL2 can read no multisampled texture, and panics if one is so much as made bindable. Bevy gives the
/// usages of each camera's depth to all that share its target.
fn make_depth_readable(
    mut surveys: ResMut<Surveys>,
    mut cameras: Query<(&mut Camera3d, &ExtractedCamera, &Msaa)>,
    (device, adapter): (Res<RenderDevice>, Res<RenderAdapterInfo>),
) {
    let reads_samples = Backends::from(adapter.backend) != Backends::GL
        && device.limits().max_storage_buffers_per_shader_stage > 0;
    surveys.views.retain(|view, survey| {
        let Ok((_, own, msaa)) = cameras.get(*view) else { return false };
        survey.samples = if reads_samples { msaa.samples() } else { 1 };
        survey.can_read_depth = reads_samples
            || cameras.iter().all(|(_, other, msaa)| other.target != own.target || *msaa == Msaa::Off);
        // This is the renderer's copy of the camera, which the next frame replaces.
        if let Some((mut camera, ..)) = cameras.get_mut(*view).ok().filter(|_| survey.can_read_depth) {
            camera.depth_texture_usages.0 |= TextureUsages::TEXTURE_BINDING.bits();
        }
        true
    });
}

fn ask(surveys: Res<Surveys>, seen: SeenMeshes, mut redraws: ResMut<Redraws>) {
    let is_solid = |mesh: &MainEntity| seen.opacity(*mesh) == Some(Opacity::Solid);
    for (&view, survey) in &surveys.views {
        let is_veil = |mesh: &MainEntity| survey.sees_through_veils && surveys.veils.contains_key(mesh);
        let is_surveyed = |mesh: &MainEntity| is_solid(mesh) && !is_veil(mesh);
        let job = |layer, output: &'static [Output]| (layer, output, survey.samples);

        let veils = seen.among(view, &surveys.veils).filter(|(mesh, _)| is_veil(mesh) && is_solid(mesh));
        let veils = veils.map(|(mesh, hidden)| (mesh, [0, 0, 0, (255.0 * hidden) as u8]));
        redraws.ask(view, job(Layer::Veils, &[Output::Alpha]), veils);
        if !survey.can_read_depth || redraws.jobs(view, Layer::Veils).count() > 0 {
            let solids = seen.of(view).filter(is_surveyed).map(|mesh| (mesh, [0; 4]));
            redraws.ask(view, job(Layer::Scene, &[Output::Depth]), solids);
        }

        let marked = seen.among(view, &surveys.identities).filter(|(mesh, _)| is_surveyed(mesh));
        let marked = marked.map(|(mesh, is)| (mesh, [is.pen, u8::from(is.is_not_ground), 0, 0]));
        redraws.ask(view, job(Layer::Identities, &[Output::Value]), marked);

        if survey.wants_colors {
            // A draw call for each alpha, so they are few. Neighbours were mostly spawned in a row.
            let alpha =
                |mesh: MainEntity| 4 * (mesh.index_u32() % 61) as u8 * u8::from(survey.tells_meshes_apart);
            let solids = seen.of(view).filter(is_surveyed).map(|mesh| (mesh, [255, 255, 255, alpha(mesh)]));
            redraws.ask(view, job(Layer::Colors, &[Output::Color]), solids);
        }
    }
}

fn plan(mut surveys: ResMut<Surveys>, redraws: Res<Redraws>, mut planner: Planner) {
    for (&view, survey) in &mut surveys.views {
        let Some(mut plan) = planner.plan(view, Stage::Survey) else { continue };
        let (size, samples) = (plan.size, survey.samples);
        let live_depth = survey.can_read_depth.then(|| plan.scene_depth.clone());
        // With no solid mesh but veils, the depth that is wanted is empty.
        let has_veils = redraws.jobs(view, Layer::Veils).count() > 0;
        let depth = match live_depth.clone().filter(|_| !has_veils) {
            Some(live) => live,
            None => plan.depth(Job { layer: Layer::Scene, output: Output::Depth, samples }),
        };

        let jobs: Vec<_> =
            redraws.jobs(view, Layer::Identities).chain(redraws.jobs(view, Layer::Veils)).collect();
        let identities = match jobs.is_empty() {
            true => plan.texture("no_identities", UVec2::ONE, VALUE_FORMAT, samples),
            false => plan.texture("identities", size, VALUE_FORMAT, samples),
        };
        jobs.into_iter().for_each(|job| plan.meshes(job, &depth, &identities));

        let colors = survey.wants_colors.then(|| {
            plan.resolved_meshes(
                Job { layer: Layer::Colors, output: Output::Color, samples },
                &depth,
                COLOR_FORMAT,
            )
        });
        survey.findings = Some(Findings { live_depth, depth, identities, colors });
    }
}
