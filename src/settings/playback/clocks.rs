//! Reads Bevy's clocks.

use core::time::Duration;

use bevy::{ecs::system::SystemParam, prelude::*};

use super::Clock;
use crate::base::Frames;

#[derive(SystemParam)]
pub struct Clocks<'w> {
    virtual_time: Res<'w, Time<Virtual>>,
    real_time: Res<'w, Time<Real>>,
    pub(crate) frames: Res<'w, Frames>,
}

impl Clocks<'_> {
    pub(crate) fn is_running(&self, clock: Clock) -> bool {
        clock == Clock::Real || !self.virtual_time.is_paused() && self.virtual_time.relative_speed() != 0.0
    }
}

/// Measures from one frame's reading to the next frame's. Unlike `Time::delta`, it also sees a
/// clock that a game set directly. It reads zero at first and after any frame that it missed, so
/// time spent disabled or stored is not played.
#[derive(Clone, Default)]
pub(crate) struct Stopwatch(Option<(u64, [Duration; 2])>);

impl Stopwatch {
    pub(crate) fn was_read_last_frame(&self, clocks: &Clocks) -> bool {
        self.0.is_some_and(|(frame, _)| clocks.frames.count().wrapping_sub(frame) <= 1)
    }

    pub(crate) fn lap(&mut self, clock: Clock, clocks: &Clocks) -> f64 {
        let now = [clocks.virtual_time.elapsed(), clocks.real_time.elapsed()];
        let before = self.0.filter(|_| self.was_read_last_frame(clocks)).map_or(now, |(_, before)| before);
        self.0 = Some((clocks.frames.count(), now));
        now[clock as usize].saturating_sub(before[clock as usize]).as_secs_f64()
    }
}
