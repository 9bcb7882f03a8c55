//! Gradients, sectors, rings and one-shot pulses.

mod gradient;
mod pulse;
mod pulse_packing;
mod ring;
mod sector;

use bevy::prelude::*;

pub use gradient::{GradientField, GradientForm, GradientMaterial};
pub use pulse::{PulsePlane, RingPulse, RingPulseEnded};
pub use ring::{RingDirection, RingMaterial};
pub use sector::SectorMaterial;

use crate::{authoring::FlatEffectPlugin, base::AppExt, version::embed_shaders};

/// Adds [`GradientMaterial`], [`SectorMaterial`], [`RingMaterial`] and [`RingPulse`].
///
/// Each material fills a mesh's UV square. It works as a `MeshMaterial3d`, as a `MeshMaterial2d`
/// with the feature `2d`, and as a `MaterialNode` with the feature `ui`. It is unlit and
/// double-sided, casts no shadow, and can lie exactly on a floor without z-fighting. On a mesh
/// without UVs it is laid over the viewport.
pub struct PatternsPlugin;

impl Plugin for PatternsPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((
            FlatEffectPlugin::<GradientMaterial>::default(),
            FlatEffectPlugin::<SectorMaterial>::default(),
            FlatEffectPlugin::<RingMaterial>::default(),
            pulse::plugin,
        ));
        if app.draws() {
            app.add_plugins(pulse_packing::plugin);
            embed_shaders!(app, "gradient.wgsl", "pulse.wgsl", "ring.wgsl", "sector.wgsl");
        }
    }
}
