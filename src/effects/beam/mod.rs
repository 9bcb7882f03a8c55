//! A straight ray of energy between two points.

mod packing;
mod presets;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    base::{AppExt, EffectSteps, Private, Step, check_plugin, ever_spawned, hex, needs_plugin},
    kinds::shape,
    render::{DrawPlugin, Readiness},
    settings::{BeamEnd, Blending, Clocks, Insertion, LineWidth, Playback, playback, preset},
    version::embed_shaders,
};

/// Adds [`Beam`].
pub struct BeamPlugin;

impl Plugin for BeamPlugin {
    fn build(&self, app: &mut App) {
        app.add_once(DrawPlugin)
            .add_systems(EffectSteps, advance.run_if(ever_spawned::<Beam>).in_set(Step::Simulate));
        preset::add_component::<Beam>(app);
        playback::keep_time::<Beam>(app, Insertion::Restarts, |beam| Some(&mut beam.playback));
        if app.draws() {
            embed_shaders!(app, "beam.wgsl");
            shape::add::<Beam>(app);
        }
    }
}

/// A bright core in a glow, between two points or entities: a laser, lightning or a tether.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn zap(mut commands: Commands, staff: Entity, goblin: Entity) {
///     commands.spawn(Beam::new(staff, Vec3::ZERO));
///     commands.spawn(Beam::lightning(staff, goblin));
/// }
/// ```
///
/// # Usage notes
///
/// - The entity keeps its own mesh or sprite. All beams share one draw call.
/// - A [`Progress`](crate::Progress) on the entity is how far it reaches from `from`.
/// - Its pattern is sized by its width, so it looks alike at any scale. Under a `Camera2d` it
///   is 2D, with the feature `2d`, and sorted halfway between its ends.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[require(Transform, Visibility)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::beam"]
pub struct Beam {
    /// Where it starts.
    #[serde(skip)]
    #[entities]
    pub from: BeamEnd,
    /// Where it ends.
    #[serde(skip)]
    #[entities]
    pub to: BeamEnd,
    /// The width of its glow.
    pub width: LineWidth,
    /// The colour of its glow.
    #[serde(with = "hex")]
    pub color: Color,
    /// From 0 to 1: the share of the width that is core.
    #[reflect(@0.0..=1.0_f32)]
    pub core: f32,
    /// The colour of its core. Values above 1 bloom on an HDR camera.
    #[serde(with = "hex")]
    pub core_color: Color,
    /// From 0 to 1: how much it swells in the surges that scroll along it.
    #[reflect(@0.0..=1.0_f32)]
    pub surge: f32,
    /// How far it zigzags, in widths.
    #[reflect(@0.0..=3.0_f32)]
    pub jitter: f32,
    /// How far it winds, in widths.
    #[reflect(@0.0..=3.0_f32)]
    pub wave: f32,
    /// From 1 to 4: how many strands zigzag or wind together.
    #[reflect(@1.0..=4.0_f32)]
    pub strands: u32,
    /// Blended or added.
    pub blending: Blending,
    /// In one cycle, surges and waves scroll on by one, and the zigzag takes eight shapes.
    #[serde(deserialize_with = "playback::deserialize::<Beam, _>")]
    pub playback: Playback,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

needs_plugin!(Beam, "BeamPlugin");

fn advance(clocks: Clocks, readiness: Readiness, mut beams: Query<(Entity, &mut Beam)>) {
    for (_, mut beam) in
        beams.iter_mut().filter(|(entity, beam)| !readiness.holds_back(*entity, &beam.playback))
    {
        let beam = beam.bypass_change_detection();
        beam.playback.tick(&clocks);
        if [beam.surge, beam.jitter, beam.wave] != [0.0; 3] && beam.playback.is_moving(&clocks) {
            clocks.frames.request_another();
        }
    }
}
