//! Starts and times morphs, transitions and scattering.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{ParticleFigure, PictureParticles};
use crate::{
    base::{AppExt, EffectSteps, Step, ever_spawned, sanitize},
    render::Readiness,
    settings::Clocks,
};

pub(super) fn plugin(app: &mut App) {
    let advance = advance.with_input(app.draws()).run_if(ever_spawned::<PictureParticles>);
    app.add_systems(EffectSteps, advance.in_set(Step::Simulate));
}

/// Triggered on [`PictureParticles`] when a morph ends, unless another has interrupted it.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ParticlesMorphed {
    /// The entity with the particles.
    pub entity: Entity,
}

/// Which pictures are on their way in and out. It is no setting, so comparisons ignore it. Scenes keep it, by
/// these names.
#[derive(Reflect, Clone, Debug, Default, Serialize, Deserialize)]
#[reflect(opaque, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[type_path = "bevy_shaderworks::particles"]
pub struct Staging {
    /// 0 when the picture is whole, 1 when it has scattered to nothing.
    pub(super) scatter: f32,
    pub(super) leaving: bool,
    /// How far a morph has got. One that was saved shows its goal at once, and still ends on time.
    pub(super) morph: Option<f32>,
    #[serde(skip)]
    pub(super) request: Option<Request>,
    /// Counts the calls of `morph_to`.
    #[serde(skip)]
    pub(super) requests: u32,
    /// The figure before a transition, and its scatter.
    #[serde(skip)]
    pub(super) outgoing: Option<(ParticleFigure, f32)>,
    /// Holds a transition back until its picture is there to see.
    #[serde(skip)]
    pub(super) loading: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Request {
    /// What was last at rest.
    pub(super) origin: ParticleFigure,
    pub(super) goal: ParticleFigure,
    /// Whether it takes the particles from where another morph has left them.
    pub(super) interrupts: bool,
    pub(super) is_paired: bool,
}

impl PartialEq for Staging {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Staging {
    pub(super) fn scatter_away(&mut self, previous: ParticleFigure, next: &ParticleFigure) {
        // Of two pictures in flight, the one more in sight stays to be scattered.
        if (self.outgoing.as_ref())
            .is_none_or(|(outgoing, scatter)| *scatter > self.scatter || outgoing.is_like(next))
        {
            self.outgoing = Some((previous, self.scatter));
        }
        self.gather();
    }

    fn gather(&mut self) {
        if !self.leaving {
            self.scatter = 1.0;
        }
        self.leaving = false;
    }
}

impl PictureParticles {
    /// Sends each particle from where it is to its place in this figure, whose colour it takes on. Neighbours stay
    /// neighbours. It may interrupt another morph, and [`ParticlesMorphed`] says when it ends.
    ///
    /// The particles hold still until the figure has loaded and they are paired, which is done in the background. Up to
    /// a million can morph. A picture that cannot be read on the CPU, such as a render target or a compressed
    /// texture, gets the scattering of [`Self::transition_to`] instead.
    pub fn morph_to(&mut self, figure: impl Into<ParticleFigure>) {
        let (previous, goal) = (self.subject(), figure.into());
        if goal != previous {
            self.show(goal.clone());
            let staging = &mut self.staging;
            let (origin, interrupts) = match staging.request.take() {
                Some(earlier) => (earlier.origin, earlier.is_paired || earlier.interrupts),
                None => (previous, false),
            };
            staging.request = Some(Request { origin, goal, interrupts, is_paired: false });
            (staging.morph, staging.requests) = (Some(0.0), staging.requests.wrapping_add(1));
        }
    }

    /// Scatters the present picture as this one gathers, once it has loaded.
    pub fn transition_to(&mut self, picture: Handle<Image>) {
        if picture != self.picture || self.figure.is_some() {
            let previous = self.subject();
            (self.picture, self.figure) = (picture, None);
            (self.staging.morph, self.staging.request) = (None, None);
            let next = self.subject();
            self.staging.scatter_away(previous, &next);
        }
    }

    /// Gathers the picture out of nothing.
    pub fn scatter_in(&mut self) {
        self.staging.gather();
    }

    /// Scatters the picture until nothing is drawn. [`Self::scatter_in`] brings it back.
    pub fn scatter_out(&mut self) {
        self.staging.leaving = true;
    }

    /// Whether a morph, a transition, or scattering in or out, is under way.
    pub fn is_transitioning(&self) -> bool {
        let staging = &self.staging;
        staging.morph.is_some() || staging.outgoing.is_some() || staging.scatter != f32::from(staging.leaving)
    }

    /// Whether they wait for their figure to load, or to be paired for a morph.
    pub fn is_preparing(&self) -> bool {
        self.staging.loading || self.staging.request.as_ref().is_some_and(|request| !request.is_paired)
    }
}

fn advance(
    InMut(&mut draws): InMut<bool>,
    mut commands: Commands,
    (clocks, readiness): (Clocks, Readiness),
    mut effects: Query<(Entity, &mut PictureParticles)>,
) {
    for (entity, mut particles) in &mut effects {
        let particles = particles.bypass_change_detection();
        let seconds = particles.playback.tick(&clocks).abs() as f32;
        let step = seconds / sanitize::within(particles.transition_time, 1.0e-3, sanitize::FARTHEST);
        if (particles.drift != 0.0 || particles.is_transitioning()) && particles.playback.is_running(&clocks)
        {
            clocks.frames.request_another();
        }
        if draws && particles.is_preparing() || readiness.is_compiling(entity) {
            continue;
        }
        let staging = &mut particles.staging;
        staging.scatter = sanitize::fraction(staging.scatter + if staging.leaving { step } else { -step });
        staging.outgoing.iter_mut().for_each(|(_, scatter)| *scatter += step);
        staging.outgoing.take_if(|(_, scatter)| *scatter >= 1.0);
        staging.morph = staging.morph.map(|progress| sanitize::fraction(progress + step));
        if staging.morph.take_if(|progress| *progress >= 1.0).is_some() {
            staging.request = None;
            commands.trigger(ParticlesMorphed { entity });
        }
    }
}
