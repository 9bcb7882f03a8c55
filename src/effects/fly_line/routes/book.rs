//! Routes by key, with when each set off and which have been edited.

use core::{
    ops::Range,
    sync::atomic::{AtomicU64, Ordering},
};
use std::sync::{Arc, OnceLock};

use bevy::{platform::hash::FixedHasher, prelude::*};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Emphasis, FlyRoute, RouteClock, outline::Outline};
use crate::{
    base::{Runtime, sanitize},
    effects::fly_line::{FlyLine, FlyPath, LineForm, LinePace},
    kinds::shape::Space,
    settings::{
        LineWidth,
        playback::{Playhead, cycle_length},
    },
};

#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<SavedRoute>", into = "Vec<SavedRoute>")]
#[type_path = "bevy_shaderworks::fly_line"]
pub struct RouteBook {
    /// Shared by clones, since the panel makes one in every frame.
    entries: Arc<IndexMap<u64, Entry, FixedHasher>>,
    state: Runtime<State>,
}

#[derive(Clone, Default)]
struct State {
    /// The pace and duration that the flight times were worked out from.
    timed_for: Option<(LinePace, f32)>,
    space: Space,
    /// Where the shared clock last was, for a look that replaces the one that held it.
    clock: Option<Playhead>,
    /// By this time on the shared clock, every single flight is over. `None` if all have `times`.
    last_end: Option<f64>,
    /// Found again when it is asked for, after a route that may have set it has changed.
    span: OnceLock<Option<Range<f64>>>,
    edits: Edits,
}

/// The keys edited since the reading with this stamp. `None` stands for all of them, as in a clone.
#[derive(Default)]
struct Edits(Option<(Stamp, Vec<u64>)>);

impl Clone for Edits {
    fn clone(&self) -> Self {
        Self(None)
    }
}

/// Tells a reader whether a book is the one that it last read, and unread by others since.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Stamp(u64);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry {
    pub(super) route: FlyRoute,
    flight: Runtime<Flight>,
    pub(super) outline: Runtime<Outline>,
}

/// In seconds of the shared clock.
#[derive(Clone, Copy, Default)]
struct Flight {
    start: f64,
    /// 0 until it has been timed.
    period: f64,
}

impl Entry {
    pub(super) fn period(&self) -> f64 {
        self.flight.period
    }

    /// As `Playback::cycles`, when the shared clock has played this many seconds.
    pub(super) fn cycles(&self, played: f64, look: &FlyLine) -> f64 {
        let phase = sanitize::finite(self.route.phase + look.playback.phase);
        (played - self.flight.start) / self.period() + f64::from(phase)
    }

    /// How far through its `times` it is, and the share of those that its tail spans.
    pub(super) fn timed_place(&self, time: f64, clock: &RouteClock, look: &FlyLine) -> Option<(f64, f64)> {
        let (times, period) = (self.route.times.as_ref()?, self.timed_period()?);
        let tail = clock.tail_time().filter(|_| look.form != LineForm::Dashes);
        Some((
            (time - times.start) / period,
            tail.map_or(look.tail_share().into(), |tail| f64::from(tail) / period),
        ))
    }

    pub(super) fn timed_period(&self) -> Option<f64> {
        self.route.times.as_ref().map(|times| (times.end - times.start).max(1.0e-6))
    }

    fn sound_times(&self) -> Option<Range<f64>> {
        self.route.times.clone().filter(|_| self.route.has_sound_times())
    }

    /// Changes its flight time and keeps its place. Returns when a single flight would be over, unless it has `times`.
    fn retime(&mut self, look: &FlyLine, space: Space) -> Option<f64> {
        let period =
            cycle_length(self.route.duration.unwrap_or_else(|| look.flight_time(&self.route.path, space)));
        let (now, flight) = (look.playback.played(), &mut self.flight.0);
        if flight.period != 0.0 {
            flight.start = now - (now - flight.start) * period / flight.period;
        }
        flight.period = period;
        // No tail is longer than the path.
        self.route.times.is_none().then(|| now + (2.0 - self.cycles(now, look)) * period)
    }
}

impl RouteBook {
    pub(super) fn get(&self, key: u64) -> Option<&Entry> {
        self.entries.get(&key)
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (u64, &Entry)> {
        self.entries.iter().map(|(key, entry)| (*key, entry))
    }

    pub(super) fn insert(&mut self, key: u64, route: FlyRoute, look: &FlyLine) -> Option<FlyRoute> {
        let flight = Runtime(Flight { start: look.playback.played(), period: 0.0 });
        let replaced =
            Arc::make_mut(&mut self.entries).insert(key, Entry { route, flight, outline: default() });
        self.follow_times(replaced.as_ref().and_then(Entry::sound_times), self.entries[&key].sound_times());
        self.edit(key, |_| {}, look);
        replaced.map(|entry| entry.route)
    }

    pub(super) fn edit<T>(
        &mut self,
        key: u64,
        edit: impl FnOnce(&mut FlyRoute) -> T,
        look: &FlyLine,
    ) -> Option<T> {
        let entry = Arc::make_mut(&mut self.entries).get_mut(&key)?;
        let before = entry.sound_times();
        let result = edit(&mut entry.route);
        let after = entry.sound_times();
        *entry.outline = Outline::of(&entry.route.path);
        self.state.last_end =
            self.state.last_end.into_iter().chain(entry.retime(look, self.state.space)).reduce(f64::max);
        if before != after {
            self.follow_times(before, after);
        }
        self.note(key);
        Some(result)
    }

    pub(super) fn emphasize(&mut self, mut choose: impl FnMut(u64, &FlyRoute) -> Emphasis) {
        for index in 0..self.entries.len() {
            if let Some((&key, Entry { route, .. })) = Arc::make_mut(&mut self.entries).get_index_mut(index) {
                let emphasis = choose(key, route);
                if core::mem::replace(&mut route.emphasis, emphasis) != emphasis {
                    self.note(key);
                }
            }
        }
    }

    pub(super) fn span(&self) -> Option<Range<f64>> {
        self.state
            .span
            .get_or_init(|| self.entries.values().filter_map(Entry::sound_times).reduce(join))
            .clone()
    }

    fn follow_times(&mut self, gone: Option<Range<f64>>, new: Option<Range<f64>>) {
        if let Some(span) = self.state.span.take()
            && gone
                .zip(span.as_ref())
                .is_none_or(|(gone, span)| span.start < gone.start && gone.end < span.end)
        {
            self.state.span = span.into_iter().chain(new).reduce(join).into();
        }
    }

    pub(super) fn is_2d(&self) -> bool {
        self.state.space.is_2d
    }

    pub(super) fn remove(&mut self, key: u64) -> Option<FlyRoute> {
        let entry = Arc::make_mut(&mut self.entries).swap_remove(&key)?;
        self.follow_times(entry.sound_times(), None);
        if 4 * self.entries.len() < self.entries.capacity() {
            let entries = Arc::make_mut(&mut self.entries);
            entries.shrink_to(2 * entries.len());
        }
        self.note(key);
        Some(entry.route)
    }

    /// Works out every flight time again, if the look's pace has changed.
    pub(super) fn follow_pace(&mut self, look: &FlyLine, space: Space) {
        let (state, timed_for) =
            (&mut self.state.0, Some((look.pace_in(space), sanitize::length(look.playback.duration))));
        if (state.timed_for, state.space) != (timed_for, space) {
            state.last_end = Arc::make_mut(&mut self.entries)
                .values_mut()
                .filter_map(|entry| entry.retime(look, space))
                .reduce(f64::max);
            (state.timed_for, state.space, state.edits) = (timed_for, space, Edits(None));
        }
    }

    /// Sets a new look's clock to where the last one's was.
    pub(super) fn lend_clock(&self, look: &mut FlyLine) {
        self.state.clock.iter().for_each(|clock| look.playback.take_over(clock));
    }

    pub(super) fn note_clock(&mut self, look: &FlyLine) {
        self.state.clock = Some(look.playback.playhead.clone());
    }

    pub(super) fn last_end(&self) -> Option<f64> {
        self.state.last_end
    }

    /// Marks a key as edited. A list longer than the book is given up, since nobody may be reading.
    pub(super) fn note(&mut self, key: u64) {
        let edits = &mut self.state.edits.0;
        edits.take_if(|(_, keys)| {
            keys.push(key);
            keys.len() > self.entries.len() + 1024
        });
    }

    /// The keys edited since `stamp` was given, or `None` if anything may have changed.
    pub(super) fn take_edits(&mut self, stamp: &mut Stamp) -> Option<Vec<u64>> {
        static READINGS: AtomicU64 = AtomicU64::new(1);
        let last = core::mem::replace(stamp, Stamp(READINGS.fetch_add(1, Ordering::Relaxed)));
        let (read_at, keys) = self.state.edits.0.replace((*stamp, Vec::new()))?;
        (read_at == last).then_some(keys)
    }
}

fn join(first: Range<f64>, second: Range<f64>) -> Range<f64> {
    first.start.min(second.start)..first.end.max(second.end)
}

/// A route as a scene file holds it. These names are permanent.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct SavedRoute {
    key: u64,
    path: FlyPath,
    /// Linear RGB and alpha.
    color: Option<[f32; 4]>,
    width: Option<LineWidth>,
    duration: Option<f32>,
    phase: f32,
    /// On the shared clock: when it set off, and how long a flight then took.
    start: f64,
    period: f64,
    times: Option<(f64, f64)>,
    emphasis: Emphasis,
}

impl From<RouteBook> for Vec<SavedRoute> {
    fn from(book: RouteBook) -> Self {
        let save = |(key, Entry { route, flight, .. }): (u64, Entry)| {
            let FlyRoute { path, color, width, duration, phase, times, emphasis, _private } = route;
            SavedRoute {
                key,
                path,
                color: color.map(|color| color.to_linear().to_f32_array()),
                width,
                duration,
                phase,
                start: flight.start,
                period: flight.period,
                times: times.map(|times| (times.start, times.end)),
                emphasis,
            }
        };
        Arc::unwrap_or_clone(book.entries).into_iter().map(save).collect()
    }
}

impl From<Vec<SavedRoute>> for RouteBook {
    fn from(saved: Vec<SavedRoute>) -> Self {
        let load =
            |SavedRoute { key, path, color, width, duration, phase, start, period, times, emphasis }| {
                let route = FlyRoute {
                    path,
                    color: color.map(|color| LinearRgba::from_f32_array(color).into()),
                    width,
                    duration,
                    phase,
                    times: times.map(|(departure, arrival)| departure..arrival),
                    emphasis,
                    ..default()
                };
                let flight =
                    Some(Flight { start, period }).filter(|_| start.is_finite() && period.is_normal());
                let outline = Runtime(Outline::of(&route.path));
                (key, Entry { route, flight: Runtime(flight.unwrap_or_default()), outline })
            };
        Self { entries: Arc::new(saved.into_iter().map(load).collect()), state: default() }
    }
}
