//! Lays routes out as records, each of up to 16 segments, with no gaps between them.

use bevy::{
    camera::primitives::Aabb,
    platform::{collections::HashMap, hash::FixedHasher},
    prelude::*,
};
use indexmap::IndexSet;

use super::{
    Emphasis,
    book::{Entry, RouteBook},
    clock::split,
};
use crate::{
    base::{Warnings, sanitize},
    effects::fly_line::{FlyLine, look},
    kinds::shape::{Bounds, Space},
    render::{ShapeTable, Slot},
};

// These mirror piece.wgsl and course.wgsl.
pub(super) const RECORD_SEGMENTS: usize = 16;
pub(super) const RECORD_TEXELS: usize = 6;
const SAMPLED: f32 = -2.0;
const LOOKS_COLOR: Vec4 = Vec4::NEG_ONE;

/// A count of cycles past this is written as a smaller one, at the same place in a flight.
const MOST_CYCLES: f64 = 16.0;

/// Those of the routes with one emphasis.
#[derive(Default)]
pub(super) struct Records {
    emphasis: Emphasis,
    /// Each record's route, and which run of that route's segments it draws.
    runs: IndexSet<(u64, u16), FixedHasher>,
    /// The points of the routes that have no formula.
    sampled: HashMap<u64, Slot>,
    /// The corners of a box around every route so far, and the greatest of their own widths.
    corners: Option<(Vec3, Vec3)>,
    widest: Vec2,
    space: Space,
}

impl Records {
    pub(super) fn new(emphasis: Emphasis, space: Space) -> Self {
        Self { emphasis, space, ..default() }
    }

    pub(super) fn len(&self) -> usize {
        self.runs.len()
    }

    /// One box for them all, so that they are sorted at one place.
    pub(super) fn bounds(all: [&Self; 3], look: &FlyLine) -> Bounds {
        let corners = all.iter().filter_map(|records| records.corners);
        let (low, high) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let widest = all.iter().fold(look.width.packed(), |widest, records| widest.max(records.widest));
        Bounds { core: Aabb::from_min_max(low, high), margin: 0.75 * widest }
    }

    /// Gives a route the records that it needs now, and adds those that must be written to `stale`.
    pub(super) fn follow(
        &mut self,
        key: u64,
        book: &mut RouteBook,
        stale: &mut Vec<u32>,
        table: &mut ShapeTable,
        warnings: &mut Warnings,
    ) {
        self.sampled.remove(&key);
        let mut needed = 0;
        if let Some(Entry { route, .. }) = book.get(key).filter(|entry| entry.route.emphasis == self.emphasis)
        {
            let path = route.path.laid_in(self.space);
            if path.follows() {
                warnings.once("a `FlyRoute` cannot follow an entity; use a `FlyLine` for that".into());
            } else if let Some(fault) = path.fault() {
                // Data often holds a trip from a place to itself.
                if path.spot().is_none() {
                    warnings.once(format!("`FlyRoute::path` cannot be drawn: {fault}"));
                }
            } else if !route.has_sound_times() {
                warnings.once("`FlyRoute::times` must be finite, and not end before they start".into());
            } else {
                needed = path.segments().div_ceil(RECORD_SEGMENTS) as u16;
                let (center, radius) = path.ball();
                let (low, high) = self.corners.unwrap_or((center, center));
                self.corners = Some((low.min(center - radius), high.max(center + radius)));
                self.widest = self.widest.max(route.width.map_or(Vec2::ZERO, |width| width.packed()));
            }
            if needed > 0 && path.formula().is_none() {
                match table.store(&path.points()) {
                    Some(slot) => _ = self.sampled.insert(key, slot),
                    None => {
                        needed = 0;
                        book.note(key);
                    }
                }
            }
        }
        stale.extend((0..needed).map(|run| self.runs.insert_full((key, run)).0 as u32));
        // The last record moves into each gap.
        stale.extend((needed..).map_while(|run| Some(self.runs.swap_remove_full(&(key, run))?.0 as u32)));
        if 4 * self.runs.len() < self.runs.capacity() {
            self.runs.shrink_to(2 * self.runs.len());
        }
    }

    /// As `read_piece` in piece.wgsl takes them. Time is counted from `epoch` on the shared clock.
    pub(super) fn texels(
        &self,
        index: usize,
        book: &RouteBook,
        look: &FlyLine,
        epoch: f64,
    ) -> Option<[Vec4; RECORD_TEXELS]> {
        let &(key, run) = self.runs.get_index(index)?;
        let entry = book.get(key)?;
        let (route, path) = (&entry.route, entry.route.path.laid_in(self.space));
        let [start, goal, pacing] = match path.formula() {
            Some(formula) => formula.texels(),
            None => {
                let (slot, first) = (self.sampled.get(&key)?, usize::from(run) * RECORD_SEGMENTS);
                [
                    Vec4::new(slot.address() as f32, slot.len() as f32, first as f32, 0.0),
                    Vec4::W * SAMPLED,
                    Vec4::ZERO,
                ]
            }
        };
        let now = look.playback.played();
        let mut cycles = entry.cycles(now, look);
        if cycles.abs() > MOST_CYCLES && !look.flies_once() {
            cycles = MOST_CYCLES.copysign(cycles) + cycles.rem_euclid(2.0);
        }
        cycles -= (now - epoch) / entry.period();
        // Pixels are positive, world units negative, and 0 is the look's.
        let width = route.width.map(|width| width.packed().dot(Vec2::new(1.0, -1.0)));
        let color =
            if width == Some(0.0) { Vec4::ZERO } else { route.color.map_or(LOOKS_COLOR, sanitize::linear) };
        let dashes = look::dashes(look, path.length(), self.space);
        let departure = route.times.as_ref().map(|times| split(times.start).extend(1.0).extend(0.0));
        let (cycles, period) = entry.timed_period().map_or((cycles, entry.period()), |period| (0.0, period));
        let timing = Vec4::new(cycles as f32, period.recip() as f32, width.unwrap_or(0.0), dashes);
        Some([start, goal, pacing, color, timing, departure.unwrap_or_default()])
    }
}
