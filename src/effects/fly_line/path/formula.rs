//! Arcs that are kept as their ends, in three texels where their points would take 33.

use core::f32::consts::PI;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::is_usable;

/// In this many an arc is measured and picked.
pub(super) const SEGMENTS: usize = 32;

// These mirror course.wgsl.
/// The shader bows each, so it needs fewer.
pub(super) const DRAWN_SEGMENTS: usize = 16;
const PARABOLA: f32 = -1.0;

/// As a share of the path. An arc whose pacing would be further than this from its length is sampled.
const PACING_ERROR: f32 = 0.01;

/// Scene files hold these names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Bend {
    Parabola,
    GreatCircle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Formula {
    pub(super) bend: Bend,
    pub(super) from: Vec3,
    pub(super) to: Vec3,
    pub(super) height: f32,
    /// The cubic in `place`. All zeroes measure the arc by its parameter.
    pub(super) pacing: [f32; 4],
}

impl Formula {
    /// A `Course`'s start, goal and pacing, in course.wgsl.
    pub(crate) fn texels(&self) -> [Vec4; 3] {
        let Self { from, to, height, .. } = *self;
        let [start, goal] = match self.bend {
            Bend::Parabola => [from.extend(height * from.distance(to)), to.extend(PARABOLA)],
            Bend::GreatCircle => {
                let (start, end) = (from.normalize(), to.normalize());
                let angle = start.cross(end).length().atan2(start.dot(end));
                let mut ways =
                    [end, Vec3::Y, Vec3::X].into_iter().map(|toward| toward.reject_from_normalized(start));
                let sideways = ways.find(|way| way.length() > 1.0e-5).unwrap_or_default();
                [from.extend(height * angle), (to.length() * sideways.normalize_or_zero()).extend(angle)]
            }
        };
        [start, goal, self.pacing.into()]
    }

    /// By its parameter, from 0 to 1.
    pub(crate) fn position(&self) -> impl Fn(f32) -> Vec3 + use<> {
        let [start, goal, _] = self.texels();
        let (from, to, rise, angle) = (start.truncate(), goal.truncate(), start.w, goal.w);
        let (first, last) = (from.length(), to.length());
        move |t| {
            if angle == PARABOLA {
                return from.lerp(to, t) + Vec3::Y * (4.0 * t * (1.0 - t) * rise);
            }
            let radius = first.lerp(last, t) * (1.0 + rise * (PI * t).sin());
            from * (radius / first * (angle * t).cos()) + to * (radius / last * (angle * t).sin())
        }
    }

    /// How far along the path the parameter `t` is.
    fn place(&self, t: f32) -> f32 {
        let ([a, b, c, d], x) = (self.pacing, 2.0 * t - 1.0);
        t + t * (1.0 - t) * (a + x * (b + x * (c + x * d)))
    }

    /// The parameter at a place, as the shader has it: even within each segment.
    pub(super) fn parameter_at(&self, place: f32) -> f32 {
        let next = (1..SEGMENTS).find(|index| self.place(parameter(*index)) >= place).unwrap_or(SEGMENTS);
        let (before, after) = (parameter(next - 1), parameter(next));
        before.lerp(after, f32::inverse_lerp(self.place(before), self.place(after), place))
    }

    /// The radius of the globe that a great circle lies on.
    pub(crate) fn globe_radius(&self) -> Option<f32> {
        (self.bend == Bend::GreatCircle).then(|| self.from.length().min(self.to.length()))
    }

    pub(super) fn points(self) -> impl Iterator<Item = Vec4> {
        let position = self.position();
        (0..=SEGMENTS).map(parameter).map(move |t| position(t).extend(self.place(t)))
    }

    pub(super) fn ball(&self, length: f32) -> (Vec3, f32) {
        let middle = self.place(0.5);
        // A pacing of zeroes says nothing of where the middle is.
        let share = if self.pacing == [0.0; 4] { 1.0 } else { middle.max(1.0 - middle) + PACING_ERROR };
        (self.position()(0.5), share * length)
    }

    /// With the pacing that fits its true length, and that length. `None` if none fits.
    pub(super) fn paced_by_length(mut self) -> Option<(Self, f32)> {
        let position = self.position();
        let (mut lengths, mut last) = ([0.0; SEGMENTS + 1], position(0.0));
        for index in 1..=SEGMENTS {
            let point = position(parameter(index));
            lengths[index] = lengths[index - 1] + point.distance(last);
            if !(is_usable(point) && is_usable(last) && lengths[index] > lengths[index - 1]) {
                return None;
            }
            last = point;
        }
        let length = lengths[SEGMENTS];

        // The cubic through its values at x = ±1/4 and ±3/4, by its even and odd parts.
        let wanted = |index: usize| {
            let t = parameter(index);
            (lengths[index] / length - t) / (t * (1.0 - t))
        };
        let [far_left, left, right, far_right] = [1, 3, 5, 7].map(|eighth| wanted(eighth * SEGMENTS / 8));
        let (even, far_even) = (left.midpoint(right), far_left.midpoint(far_right));
        let (odd, far_odd) = ((right - left) / 0.5, (far_right - far_left) / 1.5);
        let (c, d) = (2.0 * (far_even - even), 2.0 * (far_odd - odd));
        self.pacing = [even - c / 16.0, odd - d / 16.0, c, d];

        let mut before = 0.0;
        let fits = (1..=SEGMENTS).all(|index| {
            let place = self.place(parameter(index));
            core::mem::replace(&mut before, place) < place
                && (place - lengths[index] / length).abs() < PACING_ERROR
        });
        fits.then_some((self, length))
    }
}

fn parameter(index: usize) -> f32 {
    index as f32 / SEGMENTS as f32
}
