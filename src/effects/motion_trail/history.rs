//! Where an entity has been.

use bevy::{math::FloatOrd, prelude::*};

use super::strides::{Stride, Strides, Verdict};
use crate::base::sanitize;

/// Where it goes straight, a trail remembers about this many places, however high the frame rate.
const USUAL_PLACES: f64 = 40.0;
/// Where it bends, up to this many.
const MAX_PLACES: usize = 1000;
/// In radians: a place at which it turns this much is remembered.
const BEND: f32 = 0.2;

/// And so is one where it turns this much after going straight, together with the place before.
const KINK: f32 = 0.03;

/// A blade's base and tip in the world, or a ribbon's point twice.
pub(super) type Edge = [Vec3; 2];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Place {
    pub(super) edge: Edge,
    pub(super) time: f64,
}

/// The longer of the moves of its two points.
fn way(from: Edge, to: Edge) -> Vec3 {
    let [base, tip] = [to[0] - from[0], to[1] - from[1]];
    if base.length_squared() > tip.length_squared() { base } else { tip }
}

fn turn(before: Edge, at: Edge, after: Edge) -> f32 {
    way(before, at)
        .try_normalize()
        .zip(way(at, after).try_normalize())
        .map_or(0.0, |(a, b)| a.angle_between(b))
}

/// A trail's settings, in the units of its world.
pub(super) struct Rules {
    pub(super) lifetime: f64,
    pub(super) min_spacing: f32,
    pub(super) teleport_distance: f32,
}

#[derive(Default)]
pub(super) struct History {
    /// Unbroken runs, oldest first. The last place of the open one moves with the entity.
    pub(super) strokes: Vec<Vec<Place>>,
    is_open: bool,
    pub(super) now: f64,
    strides: Strides,
    /// Where and when each move that is in doubt began.
    in_doubt: Vec<Place>,
    /// The place before the last, if it was not kept.
    passed: Option<Place>,
}

impl History {
    /// `edge` is `None` while nothing is being laid.
    pub(super) fn advance(&mut self, seconds: f64, edge: Option<Edge>, rules: &Rules) {
        let before = self.now;
        self.now += seconds;
        let is_usable = |point: &Vec3| point.abs().max_element() < sanitize::FARTHEST && point.is_finite();
        match edge.filter(|edge| edge.iter().all(is_usable)) {
            Some(edge) => self.extend(Place { edge, time: self.now }, before, rules),
            None => self.is_open = false,
        }
        self.forget_the_old(rules);
    }

    /// Time passes, and the entity is out of sight.
    pub(super) fn wait(&mut self, seconds: f64, rules: &Rules) {
        self.now += seconds;
        self.forget_the_old(rules);
    }

    /// [`Self::advance`], for the whole way that the entity has come while it was out of sight.
    pub(super) fn rejoin(&mut self, seconds: f64, edge: Edge, rules: &Rules) {
        let unseen = self.head().map_or(0.0, |head| self.now - head.time);
        self.now -= unseen;
        self.advance(seconds + unseen, Some(edge), &Rules { teleport_distance: f32::INFINITY, ..*rules });
    }

    /// Whether an entity that was out of sight is where it was, or has gone on as it was going.
    pub(super) fn leads_to(&self, edge: Edge, time: f64) -> bool {
        let expected = self.strides.carried_on(time);
        let moved = self.head().map_or(Vec3::ZERO, |head| way(head.edge, edge));
        moved == Vec3::ZERO || moved.distance(expected) < 0.5 * expected.length()
    }

    pub(super) fn edit_points(&mut self, edit: impl Fn(Vec3) -> Vec3) {
        self.strokes
            .iter_mut()
            .flatten()
            .chain(&mut self.in_doubt)
            .chain(&mut self.passed)
            .for_each(|place| place.edge = place.edge.map(&edit));
    }

    /// Whether nothing is left to draw.
    pub(super) fn is_empty(&self) -> bool {
        self.strokes.iter().all(|stroke| stroke.len() < 2)
    }

    fn head(&self) -> Option<Place> {
        self.strokes.last().filter(|_| self.is_open)?.last().copied()
    }

    fn forget_the_old(&mut self, rules: &Rules) {
        // One place beyond the end stays, for the end to slide towards.
        for stroke in &mut self.strokes {
            // Few are, so a binary search would only fetch more memory.
            let gone = stroke.iter().take_while(|place| self.now - place.time >= rules.lifetime).count();
            stroke.drain(..gone.saturating_sub(1));
        }
        // The stroke before a move in doubt may yet go on.
        let closed =
            self.strokes.len().saturating_sub(usize::from(self.is_open) + self.in_doubt.len().min(1));
        let mut index = 0..;
        self.strokes.retain(|stroke| index.next() >= Some(closed) || stroke.len() > 1);
    }

    fn extend(&mut self, place: Place, frame_before: f64, rules: &Rules) {
        let Some(head) = self.head() else {
            self.strokes.push([place].into());
            (self.is_open, self.strides, self.in_doubt) = (true, default(), default());
            return;
        };
        let stride = Stride { way: way(head.edge, place.edge), start: frame_before, end: place.time };
        if stride.way.try_normalize().is_none() {
            return;
        }
        let set_off = Place { time: frame_before, ..head };
        match self.strides.judge(stride, rules.teleport_distance) {
            Verdict::Doubtful => {
                if !self.in_doubt.is_empty() {
                    self.strokes.pop();
                }
                self.in_doubt.push(set_off);
                self.in_doubt.drain(..self.in_doubt.len().saturating_sub(3));
                self.strokes.push([place].into());
            }
            Verdict::Flight(earlier) => {
                let doubted = core::mem::take(&mut self.in_doubt);
                let flown = &doubted[doubted.len().saturating_sub(earlier)..];
                if let Some(first) = flown.first() {
                    self.strokes.pop();
                    if self
                        .strokes
                        .last()
                        .and_then(|stroke| stroke.last())
                        .is_none_or(|last| last.edge != first.edge)
                    {
                        self.strokes.push([*first].into());
                    }
                    for pair in [flown, &[head]].concat().windows(2) {
                        self.lay(pair[1], pair[0].time, rules);
                    }
                }
                self.lay(place, frame_before, rules);
            }
        }
    }

    /// Adds a place to the last stroke, for which the entity set off at `frame_before`.
    fn lay(&mut self, place: Place, frame_before: f64, rules: &Rules) {
        let Some(stroke) = self.strokes.last_mut() else { return };
        let interval = rules.lifetime / USUAL_PLACES;
        let passed = self.passed.take();
        match stroke[..] {
            // It has rested.
            [.., head] if frame_before - head.time > interval.min(0.1) => {
                stroke.push(Place { time: frame_before, ..head })
            }
            [.., earlier, head] => {
                let bend = || turn(passed.unwrap_or(earlier).edge, head.edge, place.edge);
                let straight_end =
                    passed.filter(|passed| bend() > KINK + 8.0 * turn(earlier.edge, passed.edge, head.edge));
                // The place after a corner holds the straight that follows it.
                let follows_corner = || matches!(stroke[..], [.., first, _, _] if turn(first.edge, earlier.edge, head.edge) > BEND + 2.0 * bend());
                let is_telling = || {
                    straight_end.is_some()
                        || follows_corner()
                        || turn(earlier.edge, head.edge, place.edge) > BEND
                };
                if way(earlier.edge, head.edge).length() < rules.min_spacing {
                    stroke.pop();
                } else if head.time - earlier.time < interval && !is_telling() {
                    self.passed = stroke.pop();
                } else if let Some(passed) = straight_end {
                    stroke.insert(stroke.len() - 1, passed);
                }
            }
            _ => {}
        }
        stroke.push(place);
        while stroke.len() > MAX_PLACES {
            let area = |index: &usize| {
                let [before, at, after] = [index - 1, *index, index + 1].map(|index| stroke[index].edge);
                FloatOrd(way(before, at).cross(way(at, after)).length_squared())
            };
            (1..stroke.len() - 2).min_by_key(area).into_iter().for_each(|least| _ = stroke.remove(least));
        }
    }
}
