//! A picture, a string or a mesh drawn as particles, which the pointer lifts and which morph into the next.

mod cloud;
mod figure;
#[cfg(feature = "ui")]
mod lettering;
mod material;
mod picture;
mod presets;
#[cfg(feature = "2d")]
mod shatter;
mod sheets;
mod showing;
mod sources;
mod staging;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub use figure::ParticleFigure;
#[cfg(feature = "2d")]
pub use shatter::{Shatter, ShatterEnded};
pub use staging::{ParticlesMorphed, Staging};

use crate::{
    base::{AppExt, check_plugin, hex, loan, needs_plugin},
    input::{
        fluid::FlowPlugin,
        pointer::{PointerPlane, TrailMap},
    },
    settings::{Blending, Insertion, Playback, playback, preset},
    version::{OnAdd, embed_shaders},
};

/// Adds [`PictureParticles`], and with the feature `2d` `Shatter`.
pub struct ParticlesPlugin;

impl Plugin for ParticlesPlugin {
    fn build(&self, app: &mut App) {
        app.add_once(FlowPlugin).add_plugins(staging::plugin);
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
            embed_shaders!(app, "particles.wgsl", "places.wgsl");
            app.add_plugins((sheets::plugin, showing::plugin));
        }
        #[cfg(feature = "2d")]
        app.add_plugins(shatter::plugin);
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
///
/// fn next(mut particles: Single<&mut PictureParticles>, assets: Res<AssetServer>) {
///     particles.morph_to(assets.load("logo.png"));
/// }
/// ```
///
/// # Usage notes
///
/// - The entity's [`TrailMap`] sets the brush, and its [`PointerPlane`](crate::PointerPlane) is
///   kept the size of the picture.
/// - They can also show a string or a mesh: see [`ParticleFigure`].
/// - A [`Fluid`](crate::Fluid) on the entity carries the particles within their plane, in place of
///   the trail.
/// - All motion is in the vertex shader: no particle has any CPU time of its own. Only a morph or a mesh stores
///   them, at 48 bytes each.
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
    /// another shows it as soon as it has loaded; [`Self::morph_to`] and [`Self::transition_to`] take their time.
    #[serde(skip)]
    pub picture: Handle<Image>,
    /// Shows one frame of `picture`, as on a `Sprite`. Animating frames of one size writes no material.
    #[serde(skip)]
    pub atlas: Option<TextureAtlas>,
    /// Is shown in place of `picture`.
    #[serde(skip)]
    pub figure: Option<ParticleFigure>,
    /// The length of the picture's longer side, in the entity's units.
    #[reflect(@1.0..=20.0_f32)]
    pub size: f32,
    /// Particles along the longer side, from 2 to 4,096: at most 16.7 million in all.
    #[reflect(@2.0..=1000.0_f32)]
    pub density: u32,
    /// Puts one particle on each pixel of a picture, whatever `density` is, as for pixel art. So does a `density`
    /// that equals the picture's longer side. Squares of full size then show it exactly.
    pub per_texel: bool,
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
    /// Seconds that a morph or a transition takes, or scattering in or out.
    #[reflect(@0.1..=6.0_f32)]
    pub transition_time: f32,
    /// From 0 to 1: how far the particles of a morph set off one after another, in a ragged wave.
    #[reflect(@0.0..=1.0_f32)]
    pub stagger: f32,
    /// From -2 to 2: how far they swing aside on the way, and which way round. With 0 they go straight.
    #[reflect(@-2.0..=2.0_f32)]
    pub swirl: f32,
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

impl PictureParticles {
    /// The classic look for this picture.
    pub fn new(picture: Handle<Image>) -> Self {
        Self { picture, ..default() }
    }

    /// A picture, a string or a mesh, in the look [`Self::title`].
    pub fn of(figure: impl Into<ParticleFigure>) -> Self {
        let mut particles = Self::title();
        particles.show(figure.into());
        particles
    }

    /// What is shown once it is at rest.
    fn subject(&self) -> ParticleFigure {
        let picture = || ParticleFigure::Picture { image: self.picture.clone(), atlas: self.atlas.clone() };
        self.figure.clone().unwrap_or_else(picture)
    }

    fn show(&mut self, figure: ParticleFigure) {
        match figure {
            ParticleFigure::Picture { image, atlas } => {
                (self.picture, self.atlas, self.figure) = (image, atlas, None)
            }
            other => self.figure = Some(other),
        }
    }
}
