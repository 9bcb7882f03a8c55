//! A smooth curve through a stroke's places, which is an arc of a circle wherever they lie on one.

use bevy::prelude::*;

use super::history::Place;

/// In radians: the most that one piece turns.
const SMOOTH_TURN: f32 = 0.09;
const MAX_PIECES: usize = 12;
/// About the most points of one stroke, which a long one shares among its spans.
const MAX_POINTS: usize = 2000;
/// How many times as far from its chord a span may lean at one end as at the other.
const LOPSIDED: f32 = 4.0;
/// Places are in a knot if they are this close, as a share of the span beside them.
const KNOT: f32 = 0.09;
/// The cosine of the turn beyond which a place is a corner, as at a bounce.
const CORNER: f32 = -0.2;

/// The way at `middle` along the circle through three points, or `None` at a corner.
fn tangent(before: Vec3, middle: Vec3, after: Vec3) -> Option<Vec3> {
    let (arriving, first) = (middle - before).normalize_and_length();
    let (leaving, second) = (after - middle).normalize_and_length();
    (arriving * second + leaving * first)
        .try_normalize()
        .filter(|_| first * second > 0.0 && arriving.dot(leaving) > CORNER)
}

/// The curve between the middle two points, and how far it turns.
fn span([before, start, end, after]: [Vec3; 4]) -> (CubicSegment<Vec3>, f32) {
    let (way, length) = (end - start).normalize_and_length();
    // An arc meets its chord at the same angle at both ends, so one end can stand in for the other.
    let mirrored = |tangent: Vec3| 2.0 * tangent.dot(way) * way - tangent;
    let (first, last) = (tangent(before, start, end), tangent(start, end, after));
    let [first, last] =
        [first.or(last.map(mirrored)), last.or(first.map(mirrored))].map(|found| found.unwrap_or(way));
    // A span from a straight into a corner stays straight, and does not swing wide for it.
    let leans = [first, last].map(|tangent| tangent.angle_between(way));
    // So does one between two knots of close places, which were kept for their corners.
    let is_between_corners = before.distance(start).max(end.distance(after)) < KNOT * length;
    let most = if is_between_corners { 0.0 } else { LOPSIDED * leans[0].min(leans[1]) };
    let [first, last] = [(first, leans[0]), (last, leans[1])].map(|(tangent, lean)| {
        if lean > most { way.lerp(tangent, most / lean).normalize_or(way) } else { tangent }
    });
    // The handle that makes a Bézier curve closest to a circle.
    let handle = |tangent: Vec3| tangent * length * 2.0 / (3.0 * (1.0 + tangent.dot(way).max(0.0)));
    let curve = CubicSegment::new_bezier([start, start + handle(first), end - handle(last), end]);
    (curve, first.angle_between(way) + way.angle_between(last))
}

/// Calls `visit` with each point of the span that ends at this place, but for the place before it.
pub(super) fn resample(stroke: &[Place], end: usize, mut visit: impl FnMut(Place)) {
    let (old, young) = (stroke[end - 1], stroke[end]);
    let around = [end.saturating_sub(2), end - 1, end, (end + 1).min(stroke.len() - 1)];
    let [bases, tips] = [0, 1].map(|side| around.map(|index| stroke[index].edge[side]));
    let base = span(bases);
    // A ribbon's are the same.
    let tip = if tips == bases { base } else { span(tips) };
    let pieces = ((base.1.max(tip.1) / SMOOTH_TURN).ceil() as usize)
        .clamp(1, (MAX_POINTS / stroke.len()).clamp(1, MAX_PIECES));
    for share in (1..pieces).map(|piece| piece as f32 / pieces as f32) {
        let time = old.time.lerp(young.time, share.into());
        visit(Place { edge: [base.0.position(share), tip.0.position(share)], time });
    }
    visit(young);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{
        super::{
            history::{History, Rules},
            streak::Streak,
        },
        *,
    };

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
    }
}
