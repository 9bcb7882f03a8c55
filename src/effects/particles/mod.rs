//! A picture drawn as a grid of particles that the pointer lifts.

mod material;
mod presets;
mod sheets;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    base::{AppExt, EffectSteps, Step, check_plugin, ever_spawned, hex, loan, needs_plugin, sanitize},
    input::{
        fluid::FlowPlugin,
        pointer::{PointerPlane, TrailMap},
    },
    render::Readiness,
    settings::{Blending, Clocks, Insertion, Playback, playback, preset},
    version::{OnAdd, embed_shaders},
};

/// Adds [`PictureParticles`].
pub struct ParticlesPlugin;

impl Plugin for ParticlesPlugin {
    fn build(&self, app: &mut App) {
        app.add_once(FlowPlugin).add_systems(
            EffectSteps,
            advance.run_if(ever_spawned::<PictureParticles>).in_set(Step::Simulate),
        );
        preset::add_component::<PictureParticles>(app);
        playback::keep_time::<PictureParticles>(app, Insertion::Restarts, |particles| {
            Some(&mut particles.playback)
        });
        // What an earlier effect was lent is now required, and must not keep that effect's shape.
        app.add_observer(|added: OnAdd<PictureParticles>, mut commands: Commands| {
            commands
                .entity(added.entity)
                .queue_silenced(loan::end::<TrailMap>)
                .queue_silenced(loan::end::<PointerPlane>);
        });
        if app.draws() {
            embed_shaders!(app, "particles.wgsl");
            app.add_plugins(sheets::plugin);
        }
    }
}

/// Shows a picture as a grid of camera-facing particles in the entity's XY plane. They lift and
/// scatter along the pointer's trail, and settle again.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn(PictureParticles { coloring: ParticleColoring::Picture, ..PictureParticles::new(assets.load("portrait.png")) });
/// }
/// ```
///
/// # Usage notes
///
/// - The entity's [`TrailMap`] sets the brush, and its [`PointerPlane`](crate::PointerPlane) is
///   kept the size of the picture.
/// - A [`Fluid`](crate::Fluid) on the entity carries the particles within their plane, in place of
///   the trail.
/// - All motion is in the vertex shader: no particle has a buffer or any CPU time of its own.
/// - Entities with the same settings and image are batched while nothing touches them, so
///   take many icons from one `atlas`.
/// - Particles are unlit and cast no shadow. Under a `Camera2d` they are 2D, with the feature `2d`. A
///   named look's own `size` is fitted to the view there, and its other lengths to `size`.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[require(TrailMap)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::particles"]
pub struct PictureParticles {
    /// Any 2D image, a camera's render target included. Transparent pixels draw nothing. Setting
    /// another shows it as soon as it has loaded; [`Self::transition_to`] takes its time.
    #[serde(skip)]
    pub picture: Handle<Image>,
    /// Shows one frame of `picture`, as on a `Sprite`. Animating frames of one size writes no material.
    #[serde(skip)]
    pub atlas: Option<TextureAtlas>,
    /// The length of the picture's longer side, in the entity's units.
    #[reflect(@1.0..=20.0_f32)]
    pub size: f32,
    /// Particles along the longer side, from 2 to 4,096: at most 16.7 million in all.
    #[reflect(@2.0..=1000.0_f32)]
    pub density: u32,
    /// The width of a particle at full brightness, in grid steps.
    #[reflect(@0.1..=3.0_f32)]
    pub particle_size: f32,
    /// From 0 to 1: how far a particle's size follows the picture's brightness.
    #[reflect(@0.0..=1.0_f32)]
    pub size_by_brightness: f32,
    /// The particles' outline.
    pub shape: ParticleShape,
    /// Where their colour comes from.
    pub coloring: ParticleColoring,
    /// Multiplies their colour. Values above 1 bloom on an HDR camera.
    #[serde(with = "hex")]
    pub tint: Color,
    /// Makes the dark parts of the picture the large particles, for a light background.
    pub dark_on_light: bool,
    /// Opaque or added.
    pub blending: Blending,
    /// How far the trail moves the most eager particle, in the entity's units.
    #[reflect(@-6.0..=6.0_f32)]
    pub lift: f32,
    /// How far they stray sideways for each unit that they rise.
    #[reflect(@0.0..=2.0_f32)]
    pub spread: f32,
    /// How far they are carried along the stroke, in the entity's units.
    #[reflect(@0.0..=4.0_f32)]
    pub push: f32,
    /// How far they wander when left alone, in the entity's units.
    #[reflect(@0.0..=0.5_f32)]
    pub drift: f32,
    /// Seconds that a transition takes, or scattering in or out.
    #[reflect(@0.1..=6.0_f32)]
    pub transition_time: f32,
    /// One cycle of the drift. Its speed, pause and clock also apply to transitions.
    #[serde(deserialize_with = "playback::deserialize::<PictureParticles, _>")]
    pub playback: Playback,
    #[doc(hidden)]
    #[serde(skip)]
    pub staging: Staging,
}

needs_plugin!(PictureParticles, "ParticlesPlugin");

/// The outline of each of the [`PictureParticles`].
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::particles"]
pub enum ParticleShape {
    /// A circle.
    #[default]
    Disc,
    /// A square, upright on the screen.
    Square,
}

/// The colour of each of the [`PictureParticles`], before their tint.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::particles"]
pub enum ParticleColoring {
    /// The picture's brightness.
    #[default]
    Grey,
    /// None: every particle is the tint.
    Tint,
    /// The picture's own colours.
    Picture,
}

/// Which pictures are on their way in and out. It is no setting, so comparisons ignore it. Scenes keep it, by
/// these names.
#[derive(Reflect, Clone, Debug, Default, Serialize, Deserialize)]
#[reflect(opaque, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[type_path = "bevy_shaderworks::particles"]
pub struct Staging {
    /// 0 when the picture is whole, 1 when it has scattered to nothing.
    scatter: f32,
    leaving: bool,
    /// The picture before a transition, and its scatter.
    #[serde(skip)]
    outgoing: Option<(Handle<Image>, f32)>,
    /// Holds a transition back until its picture is there to see.
    #[serde(skip)]
    loading: bool,
}

impl PartialEq for Staging {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl PictureParticles {
    /// The classic look for this picture.
    pub fn new(picture: Handle<Image>) -> Self {
        Self { picture, ..default() }
    }

    /// Scatters the present picture as this one gathers, once it has loaded.
    pub fn transition_to(&mut self, picture: Handle<Image>) {
        if picture != self.picture {
            let staging = &mut self.staging;
            let previous = core::mem::replace(&mut self.picture, picture);
            // Of two pictures in flight, the one more in sight stays to be scattered.
            if staging
                .outgoing
                .as_ref()
                .is_none_or(|(outgoing, scatter)| *scatter > staging.scatter || *outgoing == self.picture)
            {
                staging.outgoing = Some((previous, staging.scatter));
            }
            self.scatter_in();
        }
    }

    /// Gathers the picture out of nothing.
    pub fn scatter_in(&mut self) {
        let staging = &mut self.staging;
        if !staging.leaving {
            staging.scatter = 1.0;
        }
        staging.leaving = false;
    }

    /// Scatters the picture until nothing is drawn. [`Self::scatter_in`] brings it back.
    pub fn scatter_out(&mut self) {
        self.staging.leaving = true;
    }

    /// Whether a transition, or scattering in or out, is under way.
    pub fn is_transitioning(&self) -> bool {
        let staging = &self.staging;
        staging.outgoing.is_some() || staging.scatter != f32::from(staging.leaving)
    }
}

fn advance(clocks: Clocks, readiness: Readiness, mut effects: Query<(Entity, &mut PictureParticles)>) {
    for (entity, mut particles) in &mut effects {
        let particles = particles.bypass_change_detection();
        let seconds = particles.playback.tick(&clocks).abs() as f32;
        let step = seconds / sanitize::within(particles.transition_time, 1.0e-3, sanitize::FARTHEST);
        if (particles.drift != 0.0 || particles.is_transitioning()) && particles.playback.is_running(&clocks)
        {
            clocks.frames.request_another();
        }
        let staging = &mut particles.staging;
        if !staging.loading && !readiness.is_compiling(entity) {
            staging.scatter =
                sanitize::fraction(staging.scatter + if staging.leaving { step } else { -step });
            staging.outgoing = staging
                .outgoing
                .take()
                .map(|(picture, scatter)| (picture, scatter + step))
                .filter(|(_, scatter)| *scatter < 1.0);
        }
    }
}
