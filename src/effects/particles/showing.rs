//! Works out which pictures and clouds an entity's particles show, and has the clouds made.

use bevy::{ecs::entity_disabling::Disabled, platform::collections::HashSet, prelude::*};

use super::{
    ParticleFigure, PictureParticles,
    cloud::{Cloud, Course, Job, Source},
    material::{Content, Movers, UNTOUCHED},
    picture::MAX_DENSITY,
    sheets::{Owner, SheetStores, Sheets, Showing},
    sources::{Absent, Letterings, Sources, UsualFilter},
};
use crate::{
    base::{EffectSteps, Frames, Step, clear_after, ever_spawned, modified, sanitize, usual_filter},
    input::{
        fluid::FluidImages,
        pointer::{LiesIn2d, PointerPlane, SeldomPainted, TrailImages},
    },
    kinds::shape::{In2d, Space},
};

pub(super) fn plugin(app: &mut App) {
    clear_after::<PictureParticles, Shown>(app);
    clear_after::<PictureParticles, LiesIn2d>(app);
    clear_after::<PictureParticles, SeldomPainted>(app);
    app.insert_resource(UsualFilter(usual_filter(app)))
        .register_required_components::<PictureParticles, Shown>()
        .register_required_components::<PictureParticles, SeldomPainted>()
        .add_systems(EffectSteps, show.in_set(Step::Build).run_if(ever_spawned::<PictureParticles>));
    #[cfg(feature = "ui")]
    app.add_plugins(super::lettering::plugin);
}

#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
struct Shown {
    sheets: Sheets,
    letterings: Letterings,
    models: Vec<Model>,
    morph: Option<Morph>,
    /// With the number of its request.
    pairing: Option<(u32, Job)>,
}

/// A mesh at rest.
struct Model {
    figure: ParticleFigure,
    /// That of the latest job. `None` once its assets have been edited.
    density: Option<u32>,
    /// Stays until the next is ready.
    cloud: Option<Cloud>,
    job: Option<Job>,
}

struct Morph {
    request: u32,
    goal: ParticleFigure,
    density: u32,
    cloud: Cloud,
    /// As it was last drawn.
    progress: f32,
}

impl Shown {
    fn follow_morph(&mut self, particles: &mut PictureParticles, sources: &mut Sources) {
        let (subject, staging) = (particles.subject(), &mut particles.staging);
        if staging.request.take_if(|request| !request.goal.is_like(&subject)).is_some() {
            staging.morph = None;
        }
        let (number, request) = (staging.requests, staging.request.clone());
        let is_over = |morph: &mut Morph| {
            request.as_ref().is_none_or(|request| morph.request != number && !request.interrupts)
        };
        if let Some(Morph { goal: figure @ ParticleFigure::Mesh { .. }, density, cloud, .. }) =
            self.morph.take_if(is_over)
        {
            self.models.retain(|model| model.figure != figure);
            self.models.push(Model { figure, density: Some(density), cloud: Some(cloud), job: None });
        }
        self.pairing.take_if(|(wanted, _)| *wanted != number || request.is_none());
        let Some(request) = request else { return };

        if self.morph.as_ref().is_none_or(|morph| morph.request != number) {
            match self.pair(number, [&request.origin, &request.goal], particles, sources) {
                Ok(cloud) => {
                    let (goal, density) = (request.goal, particles.density);
                    self.morph = Some(Morph { request: number, goal, density, cloud, progress: 0.0 });
                }
                Err(Absent::Loading) => return,
                Err(Absent::Nothing) => {
                    let previous = self.morph.take().map_or(request.origin, |morph| morph.goal);
                    particles.staging.request = None;
                    return particles.staging.scatter_away(previous, &subject);
                }
            }
        }
        if let Some((morph, request)) = self.morph.as_mut().zip(particles.staging.request.as_mut()) {
            (morph.progress, request.is_paired) = (particles.staging.morph.unwrap_or(1.0), true);
        }
    }

    fn pair(
        &mut self,
        number: u32,
        [origin, goal]: [&ParticleFigure; 2],
        settings: &PictureParticles,
        sources: &mut Sources,
    ) -> Result<Cloud, Absent> {
        let (_, job) = match &mut self.pairing {
            Some(pairing) => pairing,
            idle @ None => {
                let [origin, goal] = match &self.morph {
                    Some(morph) => {
                        let [goal] = sources.copies([goal], settings, &mut self.letterings)?;
                        let origin = Source::in_flight(
                            &morph.cloud,
                            &sources.images,
                            Course::of(settings),
                            morph.progress,
                        );
                        [origin, goal]
                    }
                    None => sources.copies([origin, goal], settings, &mut self.letterings)?,
                };
                idle.insert((number, Job::morph(origin, goal)))
            }
        };
        let made = job.poll().ok_or(Absent::Loading)?;
        self.pairing = None;
        let made = made.map_err(|cause| sources.refuse("ParticleFigure", &cause));
        Ok(made?.ok_or(Absent::Nothing)?.store(&mut sources.images))
    }

    fn at_rest(
        &mut self,
        figure: &ParticleFigure,
        settings: &PictureParticles,
        sources: &mut Sources,
    ) -> Result<Content, Absent> {
        if !matches!(figure, ParticleFigure::Mesh { .. }) {
            return sources.picture(figure, settings, &mut self.letterings);
        }
        let known = self.models.iter().position(|model| model.figure == *figure).unwrap_or_else(|| {
            self.models.push(Model { figure: figure.clone(), density: None, cloud: None, job: None });
            self.models.len() - 1
        });
        let model = &mut self.models[known];
        if model.job.is_none() && model.density != Some(settings.density) {
            let [source] = sources.copies([figure], settings, &mut self.letterings)?;
            (model.job, model.density) = (Some(Job::at_rest(source)), Some(settings.density));
        }
        if let Some(made) = model.job.as_mut().and_then(Job::poll) {
            let made = made.inspect_err(|cause| _ = sources.refuse("ParticleFigure", cause));
            (model.job, model.cloud) =
                (None, made.ok().flatten().map(|made| made.store(&mut sources.images)));
        }
        let absent = if model.job.is_some() { Absent::Loading } else { Absent::Nothing };
        model.cloud.clone().map(Content::Cloud).ok_or(absent)
    }

    /// What is drawn, with the newest last.
    fn contents(&mut self, particles: &mut PictureParticles, sources: &mut Sources) -> Vec<Showing> {
        self.follow_morph(particles, sources);
        let staging = &particles.staging;
        let origin = staging.request.as_ref().map(|request| request.origin.clone());
        let (subject, outgoing) = (particles.subject(), staging.outgoing.as_ref().map(|(figure, _)| figure));
        let is_used =
            |figure: &ParticleFigure| [Some(&subject), origin.as_ref(), outgoing].contains(&Some(figure));
        self.letterings.retain(|(figure, ..)| is_used(figure));
        self.models.retain(|model| is_used(&model.figure));

        let current = match &self.morph {
            Some(morph) => Ok((Content::Cloud(morph.cloud.clone()), morph.progress)),
            None => self
                .at_rest(origin.as_ref().unwrap_or(&subject), particles, sources)
                .map(|content| (content, 1.0)),
        };
        let leaving = staging.outgoing.as_ref().and_then(|(figure, scatter)| {
            let content = self.at_rest(figure, particles, sources).ok()?;
            Some(Showing { content, scatter: *scatter, is_gathering: false, progress: 1.0 })
        });
        let (scatter, is_gathering) = (staging.scatter, !staging.leaving);
        particles.staging.loading = matches!(current, Err(Absent::Loading));
        let current = current.map(|(content, progress)| Showing { content, scatter, is_gathering, progress });
        leaving.into_iter().chain(current).collect()
    }

    fn is_busy(&self) -> bool {
        self.pairing.is_some() || self.models.iter().any(|model| model.job.is_some())
    }

    fn note_edits(
        &mut self,
        meshes: &HashSet<AssetId<Mesh>>,
        materials: &HashSet<AssetId<StandardMaterial>>,
    ) {
        for model in &mut self.models {
            if let ParticleFigure::Mesh { mesh, material } = &model.figure
                && (meshes.contains(&mesh.id())
                    || material.iter().any(|material| materials.contains(&material.id())))
            {
                model.density = None;
            }
        }
    }
}

/// Disabled entities are kept up too, or they would miss an edit to their picture.
fn show(
    mut effects: Query<
        (
            Entity,
            &mut PictureParticles,
            &mut Shown,
            &mut PointerPlane,
            (&TrailImages, Option<&FluidImages>),
            (Option<&In2d<PictureParticles>>, Has<LiesIn2d>),
        ),
        Allow<Disabled>,
    >,
    (mut sources, mut stores, frames): (Sources, SheetStores, Res<Frames>),
    mut mesh_events: MessageReader<AssetEvent<Mesh>>,
    material_events: Option<MessageReader<AssetEvent<StandardMaterial>>>,
) {
    let edited_meshes = modified(&mut mesh_events);
    let edited_materials = material_events.map(|mut events| modified(&mut events)).unwrap_or_default();
    for (entity, mut particles, mut shown, mut plane, (trail, fluid), (in_2d, lies_in_2d)) in &mut effects {
        let space @ Space { is_2d, .. } = Space::of(in_2d);
        match (is_2d, lies_in_2d) {
            (true, false) => _ = stores.commands.entity(entity).try_insert(LiesIn2d),
            (false, true) => _ = stores.commands.entity(entity).try_remove::<LiesIn2d>(),
            _ => {}
        }
        if !(2..=MAX_DENSITY).contains(&particles.density) {
            sources.warnings.once(format!(
                "`PictureParticles::density` must be from 2 to {MAX_DENSITY}; nothing is drawn until it is"
            ));
            shown.sheets = default();
            continue;
        }
        let is_edited = particles.is_changed();
        let particles = particles.bypass_change_detection();
        shown.note_edits(&edited_meshes, &edited_materials);
        let mut contents = shown.contents(particles, &mut sources);
        if shown.is_busy() {
            frames.request_another();
        }

        let fitted = is_2d.then(|| particles.fitted_to(space));
        let settings = fitted.as_ref().unwrap_or(particles);
        if let Some(newest) = contents.last().filter(|_| !settings.staging.loading) {
            let size = newest.content.shape() * sanitize::length(settings.size);
            plane.reborrow().map_unchanged(|plane| &mut plane.size).set_if_neq(size);
        }
        let [strength, flow] = trail.painted().unwrap_or([&UNTOUCHED; 2]).map(Handle::clone);
        let flow = fluid.map_or(flow, |fluid| fluid.carry().clone());
        let movers = Movers { trail: strength, flow, is_carried: fluid.is_some(), is_staged: false };
        contents.retain(|showing| showing.scatter < 1.0);
        let owner = Owner { entity, settings, is_edited, stands_in: false, is_2d, plane: plane.size, movers };
        shown.sheets.show(contents, &owner, &mut stores);
    }
}
