//! A ring that plays once at a point.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::RingDirection;
use crate::{
    base::{EffectSteps, Private, Step, brightened, check_plugin, ever_spawned, needs_plugin, rgb},
    render::{Readiness, Warming},
    settings::{Blending, Clocks, Insertion, Playback, Preset, Progress, Ramp, Repeat, playback, preset},
};

pub(super) fn plugin(app: &mut App) {
    preset::add_component::<RingPulse>(app);
    playback::keep_time::<RingPulse>(app, Insertion::Restarts, |pulse| Some(&mut pulse.playback));
    app.add_systems(EffectSteps, advance.run_if(ever_spawned::<RingPulse>).in_set(Step::Simulate));
}

/// A ring that spreads from this entity, fades, and despawns it: a shockwave or a click marker.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// # fn explode(mut commands: Commands, hit: Vec3) {
/// commands.spawn((RingPulse::once(4.0), Transform::from_translation(hit)));
/// # }
/// ```
///
/// It can lie exactly on a floor, or on hills with [`OnGround`](crate::OnGround). All pulses share one
/// draw call, whatever their settings. The entity keeps its own mesh or sprite: to keep the entity too,
/// turn `despawn` off. A [`Progress`] on it holds the pulse at that point of its life.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[require(Transform, Visibility)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::patterns::pulse"]
pub struct RingPulse {
    /// How far it goes, in the entity's units. In 2D, a radius that would be under 5 pixels counts as
    /// metres, of which the view is 12 high.
    #[reflect(@0.1..=20.0_f32)]
    pub radius: f32,
    /// A ring's width, as a share of `radius`.
    #[reflect(@0.005..=0.6_f32)]
    pub width: f32,
    /// From 0 to 1: how much of the width is slope.
    #[reflect(@0.0..=1.0_f32)]
    pub softness: f32,
    /// From 0 to 1: turns an even ring into a hot, ragged front that trails tongues of flame in deeper shades of its colour.
    #[reflect(@0.0..=1.0_f32)]
    pub flames: f32,
    /// How many rings follow one another, up to 256.
    #[reflect(@1.0..=12.0_f32)]
    pub count: u32,
    /// The distance from one to the next, as a share of `radius`.
    #[reflect(@0.02..=0.6_f32)]
    pub spacing: f32,
    /// Which way they go.
    pub direction: RingDirection,
    /// Its colour from start to end, by time before easing.
    pub life: Ramp,
    /// Blended or added.
    pub blending: Blending,
    /// Where it lies, and which cameras draw it.
    pub plane: PulsePlane,
    /// Despawns the entity at the end, if `playback` plays once.
    pub despawn: bool,
    /// Its timing.
    #[serde(deserialize_with = "playback::deserialize::<RingPulse, _>")]
    pub playback: Playback,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

needs_plugin!(RingPulse, "PatternsPlugin");

/// Triggered on a [`RingPulse`] that plays once, when it ends and before it is despawned.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct RingPulseEnded {
    /// The pulse's entity.
    pub entity: Entity,
}

/// Where a [`RingPulse`] lies.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::patterns::pulse"]
pub enum PulsePlane {
    /// In the entity's XZ plane, for 3D cameras. Under a 2D one it is `World2d`.
    #[default]
    Floor,
    /// In the entity's XY plane, for 2D cameras. It needs the feature `2d`.
    World2d,
}

impl Default for RingPulse {
    fn default() -> Self {
        Self::once(1.0)
    }
}

impl RingPulse {
    /// One pale blue ring that reaches `radius` in 0.9 seconds.
    pub fn once(radius: f32) -> Self {
        Self {
            radius,
            width: 0.12,
            softness: 0.8,
            flames: 0.0,
            count: 1,
            spacing: 0.25,
            direction: default(),
            life: Ramp::new([
                (0.0, Color::WHITE),
                (0.3, rgb(0x7fdcff).with_alpha(0.8)),
                (1.0, rgb(0x3080ff).with_alpha(0.0)),
            ]),
            blending: default(),
            plane: default(),
            despawn: true,
            playback: Playback { easing: EaseFunction::CubicOut, ..Playback::once(0.9) },
            _private: default(),
        }
    }

    /// A broad wave of fire, bright enough to bloom.
    pub fn shockwave(radius: f32) -> Self {
        let life = Ramp::new([
            (0.0, brightened(rgb(0xffe090), 4.0)),
            (0.25, brightened(rgb(0xffb430), 3.0)),
            (0.6, brightened(rgb(0xff9020), 1.8).with_alpha(0.7)),
            (1.0, rgb(0xa01810).with_alpha(0.0)),
        ]);
        Self {
            width: 0.5,
            softness: 1.0,
            flames: 1.0,
            life,
            blending: Blending::Additive,
            ..Self::once(radius)
        }
    }

    /// Three fine, slow rings, as from a drop on water.
    pub fn ripple(radius: f32) -> Self {
        let playback = Playback { easing: EaseFunction::SineOut, ..Playback::once(2.0) };
        Self {
            width: 0.05,
            count: 3,
            spacing: 0.16,
            life: Ramp::fade_out(rgb(0xd8f2ff)),
            playback,
            ..Self::once(radius)
        }
    }
}

impl Preset for RingPulse {
    const KIND: &str = "pulse";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![("plain", default()), ("shockwave", Self::shockwave(1.0)), ("ripple", Self::ripple(1.0))]
    }

    fn apply_preset(&mut self, look: Self) {
        let current = core::mem::replace(self, look);
        self.despawn = self.playback.continue_to_its_end(
            self.despawn,
            (&current.playback, current.despawn),
            (Repeat::Once, true),
        );
    }
}

fn advance(
    mut commands: Commands,
    clocks: Clocks,
    readiness: Readiness,
    mut pulses: Query<(Entity, &mut RingPulse, Has<Progress>), Without<Warming>>,
) {
    for (entity, mut pulse, held) in &mut pulses {
        if readiness.holds_back(entity, &pulse.playback) {
            continue;
        }
        pulse.bypass_change_detection().playback.tick(&clocks);
        if !held && pulse.playback.is_moving(&clocks) {
            clocks.frames.request_another();
        }
        let is_over = !held && pulse.playback.is_finished();
        if pulse.bypass_change_detection().playback.has_just_ended(is_over) {
            commands.trigger(RingPulseEnded { entity });
        }
        if pulse.despawn && is_over {
            commands.entity(entity).try_despawn();
        }
    }
}
