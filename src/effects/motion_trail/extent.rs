//! The extent of a run of points that grows at one end and shrinks at the other, without a look at each in every frame.

use core::ops::Range;

use bevy::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extent {
    pub(super) min: Vec3,
    pub(super) max: Vec3,
    /// The longest time from one point to the next, and the greatest change of velocity.
    pub(super) most: Vec2,
}

impl Default for Extent {
    fn default() -> Self {
        Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY, most: Vec2::ZERO }
    }
}

impl Extent {
    pub(super) fn with(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max), most: self.most.max(other.most) }
    }
}

#[derive(Default)]
pub(super) struct SlidingExtent {
    numbers: Range<usize>,
    /// For each of the older points, the oldest last: the extent of it and the older points that follow it.
    older: Vec<Extent>,
    newer: Extent,
}

impl SlidingExtent {
    /// The points that were among the last call's `numbers` too must be as they were.
    pub(super) fn over(&mut self, numbers: Range<usize>, extent_of: impl Fn(usize) -> Extent) -> Extent {
        let before = core::mem::replace(&mut self.numbers, numbers.clone());
        let has_slid = numbers.start >= before.start && numbers.end >= before.end;
        match (self.older.len() + before.start).checked_sub(numbers.start).filter(|_| has_slid) {
            Some(left) => {
                self.older.truncate(left);
                self.newer = (before.end..numbers.end).map(extent_of).fold(self.newer, Extent::with);
            }
            None => {
                self.older.clear();
                self.newer = default();
                for own in numbers.rev().map(extent_of) {
                    self.older.push(own.with(self.older.last().copied().unwrap_or_default()));
                }
            }
        }
        self.newer.with(self.older.last().copied().unwrap_or_default())
    }
}
