//! The points that a trail is drawn through. They are kept from frame to frame, since only its ends change.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::{
    curve,
    extent::{Extent, SlidingExtent},
    history::{History, Place},
};

/// Past this many points the oldest are left out. One stroke is given fewer.
pub(super) const MOST_POINTS: usize = 2048;
/// How far back from the head a stroke is searched for the places that were fitted last.
const RECENT: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub(super) place: Place,
    pub(super) starts_stroke: bool,
    /// The velocity on the way here, and how much that differs from the one before.
    velocity: Vec3,
    swerve: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Measures {
    /// The corners of its box in the world.
    pub(super) min: Vec3,
    pub(super) max: Vec3,
    /// In world units. Through only every `n`th point, it would be off by at most `n²` times this.
    pub(super) roughness: f32,
}

#[derive(Default)]
pub(super) struct Streak {
    /// Oldest first.
    pub(super) points: VecDeque<Point>,
    /// How many have expired. A point's number is that and its index.
    pub(super) expired: usize,
    /// The newest places, each with the number of its point.
    recent: Vec<(Place, usize)>,
    lifetime: f64,
    /// Of the points between its ends.
    settled: SlidingExtent,
}

fn extent_at(points: &VecDeque<Point>, index: usize) -> Extent {
    let Point { place: Place { edge: [base, tip], time }, swerve, .. } = points[index];
    let since = |before: usize| Vec2::new((time - points[before].place.time) as f32, swerve);
    Extent { min: base.min(tip), max: base.max(tip), most: index.checked_sub(1).map_or(Vec2::ZERO, since) }
}

impl Streak {
    /// Returns the number of the first point that may have changed. The oldest has moved too.
    pub(super) fn follow(&mut self, history: &History, lifetime: f64) -> usize {
        let mut strokes = history.strokes.iter().filter(|stroke| stroke.len() > 1);
        let can_go_on =
            core::mem::replace(&mut self.lifetime, lifetime) == lifetime && self.points.len() < MOST_POINTS;
        let newest = strokes.clone().next_back().filter(|_| can_go_on);
        let fresh = match newest.and_then(|stroke| Some((stroke, self.go_back(stroke)?))) {
            Some((stroke, settled)) => {
                let fresh = self.next_number() - 1;
                self.extend(stroke, settled);
                fresh
            }
            None => {
                (self.expired, self.recent) = (0, Vec::new());
                self.points.clear();
                for stroke in &mut strokes {
                    self.push(stroke[0], true);
                    self.extend(stroke, 0);
                }
                0
            }
        };
        self.cut_at(history.now - lifetime);
        fresh.max(self.expired)
    }

    /// To be called after each [`Self::follow`], with its result.
    pub(super) fn measure(&mut self, first_new: usize) -> Option<Measures> {
        let extent_of = |number: usize| extent_at(&self.points, number - self.expired);
        let settled = self.expired + 1..first_new.max(self.expired + 1);
        let ends = (settled.end..self.next_number()).chain([self.expired]).map(extent_of);
        let middle = self.settled.over(settled, extent_of);
        let Extent { min, max, most } = (!self.points.is_empty()).then(|| ends.fold(middle, Extent::with))?;
        Some(Measures { min, max, roughness: (most.element_product() / 8.0).min(f32::MAX) })
    }

    fn next_number(&self) -> usize {
        self.expired + self.points.len()
    }

    /// Drops the points after the last place whose span is as it was, and returns that place's index.
    fn go_back(&mut self, stroke: &[Place]) -> Option<usize> {
        let (known, settled) = (1..self.recent.len().saturating_sub(1)).rev().find_map(|known| {
            let is_same = |index: &usize| {
                (0..3).all(|step| stroke[index + step - 1] == self.recent[known + step - 1].0)
            };
            Some((known, (1..stroke.len() - 1).rev().take(RECENT).find(is_same)?))
        })?;
        let index = self.recent[known].1.checked_sub(self.expired).filter(|index| *index > 0)?;
        self.points.truncate(index + 1);
        self.recent.truncate(known + 1);
        Some(settled)
    }

    fn extend(&mut self, stroke: &[Place], settled: usize) {
        for end in settled + 1..stroke.len() {
            match self.points.back_mut().filter(|_| stroke[end].edge == stroke[end - 1].edge) {
                // It rested here, and this is when it set off.
                Some(rest) => rest.place.time = stroke[end].time,
                None => curve::resample(stroke, end, |place| self.push(place, false)),
            }
            if end + RECENT >= stroke.len() {
                self.recent.push((stroke[end], self.next_number() - 1));
            }
        }
        self.recent.drain(..self.recent.len().saturating_sub(RECENT));
    }

    fn push(&mut self, place: Place, starts_stroke: bool) {
        let mut point = Point { place, starts_stroke, velocity: Vec3::ZERO, swerve: f32::MAX };
        if let Some(last) = self.points.back().filter(|_| !starts_stroke) {
            point.velocity = (place.edge[0] - last.place.edge[0]) / (place.time - last.place.time) as f32;
            let before = if last.starts_stroke { point.velocity } else { last.velocity };
            point.swerve = point.velocity.distance(before).min(f32::MAX);
        }
        self.points.push_back(point);
    }

    fn cut_at(&mut self, time: f64) {
        let is_over = |next: &Point| next.starts_stroke || next.place.time <= time;
        while !self.points.is_empty()
            && (self.points.get(1).is_none_or(is_over) || self.points.len() > MOST_POINTS)
        {
            self.points.pop_front();
            self.expired += 1;
        }
        if let Some(next) = self.points.get(1).map(|next| next.place) {
            let last = &mut self.points[0].place;
            if last.time < time {
                let share = ((time - last.time) / (next.time - last.time)) as f32;
                *last = Place { edge: [0, 1].map(|side| last.edge[side].lerp(next.edge[side], share)), time };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{super::history::Rules, curve::SMOOTH_TURN, *};

    /// From the head back, with their ages.
    fn points_of(history: &History, lifetime: f64) -> Vec<(Vec3, f32)> {
        let mut streak = Streak::default();
        streak.follow(history, lifetime);
        let places = streak.points.iter().rev().map(|point| point.place);
        places.map(|place| (place.edge[0], ((history.now - place.time) / lifetime) as f32)).collect()
    }

    proptest! {
        #![proptest_config(crate::version::seeded())]

        #[test]
        fn places_on_a_circle_give_that_circle_from_the_head_to_the_end_of_its_life(
            turns in prop::collection::vec(0.1_f32..1.0, 3..12), radius in 0.1_f32..100.0, share in 0.2_f64..0.99,
        ) {
            let angles = turns.iter().scan(0.0, |angle, turn| { *angle += turn; Some(*angle) });
            let place = |(angle, frame)| Place { edge: [radius * Vec2::from_angle(angle).extend(0.0); 2], time: f64::from(frame) };
            let stroke: Vec<_> = angles.zip(0_u8..).map(place).collect();
            let now = stroke[stroke.len() - 1].time;
            // As `History` leaves it: with one place beyond the end.
            let lifetime = now - 1.0 + share;
            let mut history = History::default();
            (history.strokes, history.now) = (vec![stroke.clone()], now);
            let points = points_of(&history, lifetime);

            prop_assert_eq!(points[0], (stroke[stroke.len() - 1].edge[0], 0.0));
            prop_assert!((points[points.len() - 1].1 - 1.0).abs() < 1.0e-5);
            prop_assert!(points.iter().all(|(point, _)| (point.length() / radius - 1.0).abs() < 1.0e-3));
            prop_assert!(points.windows(2).all(|pair| pair[0].1 < pair[1].1 && pair[0].0.angle_between(pair[1].0) < 1.1 * SMOOTH_TURN));
        }

        #[test]
        fn a_trail_of_any_lifetime_keeps_to_a_square_at_any_frame_rate(
            lifetime in 1.0_f64..60.0, rate in 30_u16..240, side_seconds in 0.15_f64..1.5,
        ) {
            let corners = [vec3(-1.0, -1.0, 0.0), vec3(1.0, -1.0, 0.0), vec3(1.0, 1.0, 0.0), vec3(-1.0, 1.0, 0.0)];
            let (mut history, rules) = (History::default(), Rules { lifetime, min_spacing: 0.02, teleport_distance: 3.0 });
            let frame = f64::from(rate).recip();
            for sides in (0..6 * rate).map(|index| f64::from(index) * frame / side_seconds) {
                let point = corners[sides as usize % 4].lerp(corners[(sides as usize + 1) % 4], sides.fract() as f32);
                history.advance(frame, Some([point; 2]), &rules);
            }
            let [stroke] = &history.strokes[..] else { panic!("it is broken") };
            let strays = points_of(&history, lifetime).into_iter().map(|(point, _)| (point.abs().max_element() - 1.0).abs());
            let furthest = strays.fold(0.0, f32::max);
            // A corner that falls between two frames is cut.
            prop_assert!(f64::from(furthest) < 0.02 + frame / side_seconds, "{furthest}");
            prop_assert!(stroke.len() < 300);
        }

        #[test]
        fn one_that_is_kept_matches_a_fresh_one_and_only_its_head_is_new(
            moves in prop::collection::vec((-0.6_f32..0.6, 0..40_u8), 20..150), lifetime in 0.2_f64..2.0,
        ) {
            let (mut history, rules) = (History::default(), Rules { lifetime, min_spacing: 0.02, teleport_distance: 3.0 });
            let (mut kept, mut place, mut heading) = (Streak::default(), Vec3::ZERO, 0.0);
            let mut steady_frames = 0;
            for (turn, kind) in moves {
                heading += turn;
                // It rests, or jumps, now and then.
                place += Vec2::from_angle(heading).extend(0.0) * [0.0, 50.0, 0.1][usize::from(kind.min(2))];
                steady_frames = if kind < 2 { 0 } else { steady_frames + 1 };
                history.advance(1.0 / 60.0, Some([place; 2]), &rules);
                let first_new = kept.follow(&history, lifetime);
                let mut fresh = Streak::default();
                fresh.follow(&history, lifetime);

                // A fresh one no longer knows the place before its oldest.
                let known = history.strokes.iter().flatten().nth(2).map_or(f64::MAX, |place| place.time);
                let [ours, theirs] = [&kept, &fresh].map(|streak| {
                    let points = streak.points.iter().filter(|point| point.place.time > known);
                    points.map(|point| (point.place, point.starts_stroke)).collect::<Vec<_>>()
                });
                prop_assert!(ours == theirs);
                let corners = kept.points.iter().map(|point| [point.place.edge[0]; 2]);
                let wanted = corners.reduce(|[min, max], [point, _]| [min.min(point), max.max(point)]);
                prop_assert_eq!(kept.measure(first_new).map(|found| [found.min, found.max]), wanted);
                prop_assert!(kept.points.iter().all(|point| history.now - point.place.time < 1.0001 * lifetime));
                prop_assert!(steady_frames < 30 || kept.next_number() - first_new <= 4 * 12 && first_new > kept.expired);
            }
        }
    }
}
