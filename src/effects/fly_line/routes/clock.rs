//! The time of routes that have their own.

use core::ops::Range;

use bevy::prelude::*;

use crate::base::{Private, sanitize};

/// Plays, pauses, scrubs and reverses the [`FlyRoutes`](super::FlyRoutes) that have `times`, with no work for each.
///
/// Its unit is that of the data, such as Unix seconds. The look's `playback` drives it, so it stops with that.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[reflect(Default, Clone)]
#[type_path = "bevy_shaderworks::fly_line::routes"]
pub struct RouteClock {
    /// The time that is shown. Set it to scrub, which triggers no arrivals. `None` becomes the first departure.
    pub time: Option<f64>,
    /// How much of that time passes in a second. Negative plays backwards.
    #[reflect(@-3600.0..=3600.0_f32)]
    pub speed: f32,
    /// Holds the time still.
    pub paused: bool,
    /// Goes back to the first departure after the last arrival.
    pub looping: bool,
    /// How much time a tail spans. With `None` it is the look's share of each route's own.
    #[reflect(@1.0..=7200.0_f32)]
    pub tail: Option<f32>,
    #[doc(hidden)]
    #[reflect(ignore)]
    pub _private: Private,
}

impl Default for RouteClock {
    fn default() -> Self {
        Self { time: None, speed: 1.0, paused: false, looping: false, tail: None, _private: default() }
    }
}

impl RouteClock {
    pub(super) fn rate(&self) -> f64 {
        if self.paused { 0.0 } else { sanitize::within(self.speed, f32::MIN, f32::MAX).into() }
    }

    /// The time that is drawn, for data of this span.
    pub(super) fn now(&self, span: Option<Range<f64>>) -> Option<f64> {
        self.time.filter(|time| time.is_finite()).or(span.map(|span| span.start))
    }

    pub(super) fn tail_time(&self) -> Option<f32> {
        self.tail.map(|tail| sanitize::within(tail, f32::MIN_POSITIVE, f32::MAX))
    }

    /// Returns the stretches of time that were played, from and to. There are two if it looped.
    pub(super) fn advance(&mut self, seconds: f64, span: Range<f64>) -> Vec<[f64; 2]> {
        let before = self.now(Some(span.clone())).unwrap_or(span.start);
        let after = before + seconds * self.rate();
        let is_past = if after > before { after > span.end } else { after < span.start };
        if !(self.looping && is_past && after != before && !span.is_empty()) {
            self.time = Some(after);
            return vec![[before, after]];
        }
        let wrapped = span.start + (after - span.start).rem_euclid(span.end - span.start);
        self.time = Some(wrapped);
        vec![[before, after], [if after > before { span.start } else { span.end }, wrapped]]
    }
}

/// Two numbers whose sum is this one. The shader subtracts like from like, which keeps microseconds at a billion.
pub(super) fn split(time: f64) -> Vec2 {
    Vec2::new(time as f32, (time - f64::from(time as f32)) as f32)
}
