//! The clock that every moving effect shares.

mod clocks;
mod continuity;
mod playhead;
#[cfg(test)]
pub(crate) mod tests;

use bevy::prelude::*;
use playhead::Ending;
use serde::{Deserialize, Deserializer, Serialize};

pub(crate) use clocks::{Clocks, Stopwatch};
pub(crate) use continuity::{Insertion, Memory, keep_time};
pub(crate) use playhead::Playhead;

use crate::base::sanitize;

/// Shorter cycles would mean unbounded numbers of events in a frame.
const SHORTEST_CYCLE: f32 = 1.0e-3;
const FASTEST: f32 = 1.0e3;

/// How an effect moves through time. It starts when the effect is spawned or its material added.
///
/// Changing `speed`, `paused`, `duration` or `clock` never makes the effect jump. One that repeats also
/// runs on under new settings with the same timing: to start it again, [`seek`](Self::seek) to 0. A component does not play
/// while its entity is `Disabled`, and a scene keeps its place in time. One that plays once waits until
/// its shaders have compiled.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// let mut playback = Playback { delay: 1.0, ..Playback::ping_pong(2.0) };
/// playback.seek(4.5);
/// assert_eq!(playback.progress(), 0.25);
/// ```
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_shaderworks::playback"]
pub struct Playback {
    /// Seconds from the start of the motion to its end, at speed 1. At least a millisecond.
    #[reflect(@0.1..=40.0_f32)]
    pub duration: f32,
    /// How fast time passes. Negative plays backwards.
    #[reflect(@-4.0..=4.0_f32)]
    pub speed: f32,
    /// Holds the effect still.
    pub paused: bool,
    /// What happens at the end.
    pub repeat: Repeat,
    /// Seconds to wait before the first start.
    #[reflect(@0.0..=10.0_f32)]
    pub delay: f32,
    /// How far in it starts, as a share of `duration`. Puts copies out of step.
    #[reflect(@0.0..=1.0_f32)]
    pub phase: f32,
    /// Shapes the motion from start to end.
    pub easing: EaseFunction,
    /// Which of Bevy's clocks it follows.
    pub clock: Clock,
    #[doc(hidden)]
    #[serde(skip)]
    pub playhead: Playhead,
}

/// What a [`Playback`] does when it reaches its end.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::playback"]
pub enum Repeat {
    /// Starts again.
    #[default]
    Loop,
    /// Runs back to the start, and so on.
    PingPong,
    /// Stays at the end.
    Once,
}

/// The time that an effect follows.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::playback"]
pub enum Clock {
    /// `Time<Virtual>`: stops and slows with the game.
    #[default]
    Virtual,
    /// `Time<Real>`: keeps going, as in a pause menu.
    Real,
}

/// Sets how far along this entity's effect is, from 0 to 1, in place of its [`Playback`].
///
/// It is a sector's fill, a ring's or pulse's radius, a fly line's head or a liquid's time.
/// Changing it every frame writes no material, and meshes and UI nodes that share a material each
/// keep their own value.
///
/// On a mesh it borrows the entity's `MeshTag`, and gives it back when removed.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_shaderworks::playback"]
pub struct Progress(#[reflect(@0.0..=1.0_f32)] pub f32);

impl Default for Playback {
    fn default() -> Self {
        Self::looping(1.0)
    }
}

impl Playback {
    /// Repeats every `duration` seconds.
    pub fn looping(duration: f32) -> Self {
        Self {
            duration,
            speed: 1.0,
            paused: false,
            repeat: Repeat::Loop,
            delay: 0.0,
            phase: 0.0,
            easing: EaseFunction::Linear,
            clock: Clock::Virtual,
            playhead: default(),
        }
    }

    /// Goes back and forth, taking `duration` seconds each way.
    pub fn ping_pong(duration: f32) -> Self {
        Self { repeat: Repeat::PingPong, ..Self::looping(duration) }
    }

    /// Plays for `duration` seconds and stays at the end.
    pub fn once(duration: f32) -> Self {
        Self { repeat: Repeat::Once, ..Self::looping(duration) }
    }

    /// Jumps to `seconds` after the start, the delay included. Sends no event for what it skips.
    pub fn seek(&mut self, seconds: f64) {
        self.playhead.elapsed = if seconds.is_finite() { seconds } else { 0.0 };
        (self.playhead.period, self.playhead.was_sought) = (None, true);
    }

    /// Seconds played so far, the delay included.
    pub fn elapsed(&self) -> f64 {
        self.playhead.elapsed
    }

    /// Where the motion is, after easing: 0 at its start and 1 at its end.
    pub fn progress(&self) -> f32 {
        sanitize::finite(self.easing.sample_clamped(self.fraction()))
    }

    /// Whether it plays [`Repeat::Once`] and has reached the end.
    pub fn is_finished(&self) -> bool {
        self.repeat == Repeat::Once && self.cycles() >= 1.0
    }

    /// The field of this type in a struct of settings.
    pub(crate) fn find(settings: &dyn PartialReflect) -> Option<&Self> {
        let fields = settings.reflect_ref().as_struct().ok()?;
        (0..fields.field_len()).rev().find_map(|index| fields.field_at(index)?.try_downcast_ref())
    }

    pub(crate) fn find_mut(settings: &mut dyn PartialReflect) -> Option<&mut Self> {
        let fields = settings.reflect_mut().as_struct().ok()?;
        let is_playback =
            |index: &usize| fields.field_at(*index).is_some_and(|field| field.represents::<Self>());
        let index = (0..fields.field_len()).rev().find(is_playback)?;
        fields.field_at_mut(index)?.try_downcast_mut()
    }

    /// [`Self::progress`] before easing.
    pub(crate) fn fraction(&self) -> f32 {
        let cycles = self.cycles();
        (match self.repeat {
            Repeat::Loop => cycles.rem_euclid(1.0),
            Repeat::PingPong => 1.0 - (cycles.rem_euclid(2.0) - 1.0).abs(),
            Repeat::Once => cycles.clamp(0.0, 1.0),
        }) as f32
    }

    /// Whole and part runs from end to end so far. It keeps counting after a single run ends.
    pub(crate) fn cycles(&self) -> f64 {
        self.played() / self.period() + f64::from(sanitize::finite(self.phase))
    }

    /// Seconds since the delay ended.
    pub(crate) fn played(&self) -> f64 {
        if self.is_waiting() { 0.0 } else { self.elapsed() - self.wait() }
    }

    pub(crate) fn cycles_per_second(&self) -> f64 {
        self.rate() / self.period()
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.wait() > 0.0 && self.elapsed() < self.wait()
    }

    /// Whether time is passing for it, even if a single run is over.
    pub(crate) fn is_running(&self, clocks: &Clocks) -> bool {
        let rewound = self.repeat == Repeat::Once && self.rate() < 0.0 && self.elapsed() <= 0.0;
        self.rate() != 0.0 && !rewound && clocks.is_running(self.clock)
    }

    /// Whether it is running, and has somewhere to go.
    pub(crate) fn is_moving(&self, clocks: &Clocks) -> bool {
        self.is_running(clocks) && !(self.is_finished() && self.rate() > 0.0)
    }

    /// Catches up with the clock, and returns the seconds of playback that passed.
    pub(crate) fn tick(&mut self, clocks: &Clocks) -> f64 {
        self.set_period(self.duration);
        self.advance(clocks)
    }

    /// Changes the length of a cycle and keeps the place in it.
    pub(crate) fn set_period(&mut self, seconds: f32) {
        let (new, wait, waiting) = (cycle_length(seconds), self.wait(), self.is_waiting());
        let head = &mut self.playhead;
        if let Some(old) = head.period.replace(new)
            && old != new
            && !waiting
        {
            head.elapsed = wait + (head.elapsed - wait) * new / old;
        }
    }

    pub(crate) fn advance(&mut self, clocks: &Clocks) -> f64 {
        let step = self.playhead.stopwatch.lap(self.clock, clocks) * self.rate();
        let head = &mut self.playhead;
        head.elapsed += step;
        head.frames = head.frames.saturating_add(1);
        if self.repeat == Repeat::Once {
            head.elapsed = head.elapsed.max(0.0);
        }
        step
    }

    /// True once each time that its effect comes to its end, for sending an event.
    pub(crate) fn has_just_ended(&mut self, is_over: bool) -> bool {
        !core::mem::replace(&mut self.playhead.was_over, is_over) && is_over
    }

    /// Takes the place in time of the playback that this one replaces.
    pub(crate) fn continue_from(&mut self, earlier: &Self) {
        self.playhead = earlier.playhead.clone();
    }

    /// Takes the place in time of settings that were assigned over, unless it has been given its own.
    pub(crate) fn take_over(&mut self, earlier: &Playhead) {
        if self.is_new() {
            self.playhead = earlier.clone();
        }
    }

    fn is_new(&self) -> bool {
        self.playhead.frames == 0 && !self.playhead.was_sought
    }

    /// Whether it is running, with no start or end that a game could be asking for.
    fn is_endless(&self) -> bool {
        self.repeat != Repeat::Once && !self.paused
    }

    /// The renderer's word on a new effect comes up to two frames late.
    pub(crate) fn is_starting_its_one_run(&self) -> bool {
        self.repeat == Repeat::Once && self.playhead.frames <= 3
    }

    /// [`Self::continue_from`], for an effect that can despawn its entity. Where the game chose another
    /// ending than the `usual` one, or than the last preset's, that stays. Returns `despawn`.
    pub(crate) fn continue_to_its_end(
        &mut self,
        despawn: bool,
        earlier: (&Self, bool),
        usual: Ending,
    ) -> bool {
        let (earlier, earlier_despawn) = earlier;
        self.continue_from(earlier);
        if (earlier.repeat, earlier_despawn) == self.playhead.presets_ending.unwrap_or(usual) {
            self.playhead.presets_ending = Some((self.repeat, despawn));
            return despawn;
        }
        (self.repeat, self.phase) = (earlier.repeat, earlier.phase);
        earlier_despawn
    }

    fn period(&self) -> f64 {
        self.playhead.period.unwrap_or_else(|| cycle_length(self.duration))
    }

    fn wait(&self) -> f64 {
        sanitize::length(self.delay).into()
    }

    /// Seconds of playback in a second of its clock.
    pub(crate) fn rate(&self) -> f64 {
        if self.paused { 0.0 } else { sanitize::within(self.speed, -FASTEST, FASTEST).into() }
    }
}

pub(crate) fn cycle_length(seconds: f32) -> f64 {
    sanitize::within(seconds, SHORTEST_CYCLE, sanitize::FARTHEST).into()
}

/// Reads a playback whose missing fields take the defaults of the effect `E`, not of `Playback`.
pub(crate) fn deserialize<'de, E: PartialReflect + Default, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Playback, D::Error> {
    macro_rules! read_over_default {
        ($($field:ident: $kind:ty),*) => {{
            #[derive(Deserialize)]
            #[serde(rename = "Playback", deny_unknown_fields)]
            struct Given {
                $($field: Option<$kind>),*
            }
            let given = Given::deserialize(deserializer)?;
            let mut playback = Playback::find(&E::default()).cloned().unwrap_or_default();
            $(playback.$field = given.$field.unwrap_or(playback.$field);)*
            Ok(playback)
        }};
    }
    read_over_default!(duration: f32, speed: f32, paused: bool, repeat: Repeat, delay: f32, phase: f32, easing: EaseFunction, clock: Clock)
}
