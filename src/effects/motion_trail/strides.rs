//! Tells flight from teleports.
//!
//! One long move may be either. So it is in doubt, and left undrawn, until the moves after it agree.

use bevy::prelude::*;

/// Two moves with a longer rest between them, in seconds, are not one flight. A fixed step of 20 Hz is.
const LONGEST_REST: f64 = 0.06;
/// The cosine of the sharpest turn from one frame's move to the next.
const SHARPEST_TURN: f32 = 0.45;
/// How many times as fast as the last a move may be.
const SUDDEN: f32 = 3.0;

/// One frame's move.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub(super) way: Vec3,
    pub(super) start: f64,
    pub(super) end: f64,
}

impl Stride {
    fn speed(&self) -> f32 {
        self.way.length() / (self.end - self.start).max(1.0e-3) as f32
    }

    /// Whether it heads the same way as `other`, and is at most `factor` times as long or as fast.
    fn keeps_to(&self, other: &Self, cosine: f32, factor: f32) -> bool {
        let is_as_slow =
            self.way.length() <= factor * other.way.length() || self.speed() <= factor * other.speed();
        let rest = (self.start - other.end).max(other.start - self.end);
        is_as_slow && rest <= LONGEST_REST && self.way.normalize().dot(other.way.normalize()) >= cosine
    }

    fn resembles(&self, other: &Self, cosine: f32, factor: f32) -> bool {
        self.keeps_to(other, cosine, factor) && other.keeps_to(self, cosine, factor)
    }
}

#[derive(Default)]
pub(super) struct Strides {
    last: Option<Stride>,
    /// How many moves up to the last are in doubt, and agree with each other.
    in_doubt: usize,
    /// Whether those are the first that it ever made, as a bullet's are.
    are_first: bool,
}

#[derive(Debug, PartialEq)]
pub(super) enum Verdict {
    /// It flew, in this move and in this many before it that were in doubt.
    Flight(usize),
    Doubtful,
}

impl Strides {
    pub(super) fn judge(&mut self, stride: Stride, teleport_distance: f32) -> Verdict {
        let last = self.last.replace(stride);
        let earlier = core::mem::take(&mut self.in_doubt);
        let agrees = |cosine, factor| last.is_some_and(|last| stride.resembles(&last, cosine, factor));
        let is_long = stride.way.length() > teleport_distance;
        let run = if agrees(SHARPEST_TURN, SUDDEN) { earlier } else { 0 };
        if run >= 2 || run == 1 && (!is_long || self.are_first && agrees(0.95, 1.5)) {
            return Verdict::Flight(run);
        }
        if !is_long || earlier == 0 && last.is_some_and(|last| stride.keeps_to(&last, SHARPEST_TURN, SUDDEN))
        {
            return Verdict::Flight(0);
        }
        (self.in_doubt, self.are_first) = (run + 1, last.is_none() || run > 0 && self.are_first);
        Verdict::Doubtful
    }

    /// Where its last move would have taken it by this time, from where that ended.
    pub(super) fn carried_on(&self, time: f64) -> Vec3 {
        let last = self.last.filter(|_| self.in_doubt == 0);
        last.map_or(Vec3::ZERO, |last| last.way.normalize() * last.speed() * (time - last.end) as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A dash for each move that is drawn in the end, and a space for each that is not.
    fn drawn(moves: &[(f32, f32)]) -> String {
        let (mut strides, mut drawn) = (Strides::default(), String::new());
        for (frame, &(x, y)) in (0..).map(|frame: u8| f64::from(frame) / 60.0).zip(moves) {
            let stride = Stride { way: vec3(x, y, 0.0), start: frame, end: frame + 1.0 / 60.0 };
            match strides.judge(stride, 3.0) {
                Verdict::Flight(earlier) => {
                    drawn.replace_range(drawn.len() - earlier.., &"-".repeat(earlier + 1))
                }
                Verdict::Doubtful => drawn.push(' '),
            }
        }
        drawn
    }

    #[test]
    fn flight_is_whole_and_jumps_are_left_out() {
        let (walk, fast) = ((0.1, 0.0), (5.0, 0.0));
        for (what, moves, wanted) in [
            ("a bullet", &[fast, fast][..], "--"),
            ("a dash", &[walk, fast, fast, fast, walk], "-----"),
            ("one that eases out", &[walk, fast, (2.5, 0.0), (1.0, 0.0)], "----"),
            ("a ricochet", &[fast, fast, (2.0, 3.0), (0.0, 5.0), (0.0, 5.0)], "-----"),
            ("a teleport", &[walk, fast, walk], "- -"),
            ("two in a row", &[walk, fast, fast, walk], "-  -"),
            ("there and back, at once", &[fast, (-5.0, 0.0), fast], "   "),
            ("back to the muzzle", &[fast, fast, (-10.0, 0.0), fast, fast, fast], "-- ---"),
        ] {
            assert_eq!(drawn(moves), wanted, "{what}");
        }
    }
}
