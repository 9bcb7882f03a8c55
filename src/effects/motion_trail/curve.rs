//! A smooth curve through a stroke's places, which is an arc of a circle wherever they lie on one.

use bevy::prelude::*;

use super::history::Place;

/// In radians: the most that one piece turns.
pub(super) const SMOOTH_TURN: f32 = 0.09;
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

/// Whether the span between the middle two points is sure to be one piece, as most are.
fn is_gentle(points: [Vec3; 4]) -> bool {
    let [before, own, after] = [0, 1, 2].map(|index| Vec3A::from(points[index + 1] - points[index]));
    // The sine of the angle at which a circle through one more point leaves the chord.
    let lean = |next: Vec3A| match next.dot(own) > 0.0 {
        true => own.cross(next).length() / (next.length() * (own + next).length()),
        false => 1.0,
    };
    // A span at the head has nothing after it, and mirrors its other end.
    lean(before) + lean(if after == Vec3A::ZERO { before } else { after }) < 0.99 * SMOOTH_TURN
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
    // A ribbon's are the same.
    if is_gentle(bases) && (tips == bases || is_gentle(tips)) {
        return visit(young);
    }
    let base = span(bases);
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

    use super::*;

    proptest! {
        #![proptest_config(crate::version::seeded())]

        #[test]
        fn a_span_is_gentle_if_it_hardly_turns_and_never_if_it_needs_two_pieces(
            turns in [-0.2_f32..0.2, -0.2_f32..0.2], lengths in [0.1_f32..3.0, 0.1_f32..3.0], is_head: bool,
        ) {
            let [before, after] = [0, 1].map(|end| lengths[end] * Vec2::from_angle(turns[end]).extend(0.0));
            let points = [-before, Vec3::ZERO, Vec3::X, Vec3::X + after * f32::from(!is_head)];
            let turn = span(points).1;
            prop_assert!(!is_gentle(points) || turn <= SMOOTH_TURN, "{turn}");
            prop_assert!(is_gentle(points) || turns[0].abs().max(turns[1].abs()) > 0.4 * SMOOTH_TURN);
        }
    }
}
