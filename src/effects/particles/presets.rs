//! The named looks of picture particles.

use bevy::prelude::*;

use super::{ParticleColoring, ParticleShape, PictureParticles};
use crate::{
    base::rgb,
    kinds::shape::Space,
    settings::{Blending, Playback, Preset},
};

impl Default for PictureParticles {
    fn default() -> Self {
        Self {
            picture: default(),
            atlas: None,
            figure: None,
            size: 10.0,
            density: 129,
            per_texel: false,
            particle_size: 1.2107,
            size_by_brightness: 1.0,
            shape: default(),
            coloring: default(),
            tint: Color::WHITE,
            dark_on_light: false,
            blending: default(),
            lift: 3.0,
            spread: 0.2,
            push: 0.0,
            drift: 0.0,
            transition_time: 2.0,
            stagger: 0.5,
            swirl: 0.6,
            playback: Playback::looping(12.0),
            staging: default(),
        }
    }
}

impl PictureParticles {
    /// Discs in the picture's own colours, swept along by the pointer.
    pub fn confetti() -> Self {
        Self {
            coloring: ParticleColoring::Picture,
            particle_size: 1.25,
            size_by_brightness: 0.35,
            spread: 0.5,
            push: 1.5,
            ..default()
        }
    }

    /// Fine discs in a figure's own colours, for words, logos and models.
    pub fn title() -> Self {
        Self { density: 200, particle_size: 1.0, size_by_brightness: 0.0, ..Self::confetti() }
    }

    /// One square for each pixel, which at rest is the picture itself.
    pub fn pixel_art() -> Self {
        Self { per_texel: true, shape: ParticleShape::Square, density: 64, ..Self::title() }
    }

    /// Large square tiles.
    pub fn mosaic() -> Self {
        Self {
            shape: ParticleShape::Square,
            density: 56,
            particle_size: 0.88,
            size_by_brightness: 0.0,
            push: 0.0,
            ..Self::confetti()
        }
    }

    /// Fine, drifting specks of blue light.
    pub fn hologram() -> Self {
        Self {
            density: 220,
            particle_size: 1.1,
            tint: rgb(0x5fd8ff),
            blending: Blending::Additive,
            drift: 0.035,
            spread: 0.6,
            push: 1.0,
            ..default()
        }
    }

    /// Dots of ink, for a light background.
    pub fn stipple() -> Self {
        Self {
            coloring: ParticleColoring::Tint,
            tint: rgb(0x1b1b2a),
            dark_on_light: true,
            particle_size: 1.35,
            ..default()
        }
    }
}

impl PictureParticles {
    /// With its lengths in the entity's units.
    pub(super) fn fitted_to(&self, space: Space) -> Self {
        let looks = [Self::default(), Self::confetti(), Self::hologram()];
        let fit = |space: Space, length: fn(&Self) -> f32| {
            space.length(length(self), &looks.each_ref().map(length))
        };
        let size = fit(space, |look| look.size);
        // The rest keep their share of the picture.
        let picture = Space { metre: if space.metre > 1.0 { size / looks[0].size } else { 1.0 }, ..space };
        let [lift, push, drift] =
            [|look: &Self| look.lift, |look: &Self| look.push, |look: &Self| look.drift]
                .map(|length| fit(picture, length));
        Self { size, lift, push, drift, ..self.clone() }
    }
}

impl Preset for PictureParticles {
    const KIND: &str = "particles";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![
            ("classic", default()),
            ("confetti", Self::confetti()),
            ("mosaic", Self::mosaic()),
            ("hologram", Self::hologram()),
            ("stipple", Self::stipple()),
            ("title", Self::title()),
            ("pixel_art", Self::pixel_art()),
        ]
    }

    fn apply_preset(&mut self, look: Self) {
        let current = core::mem::replace(self, look);
        (self.picture, self.atlas, self.figure) = (current.picture, current.atlas, current.figure);
        self.playback.continue_from(&current.playback);
        self.staging = current.staging;
    }
}
