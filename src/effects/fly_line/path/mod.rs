//! The paths that lines fly along: a formula, or points sampled once.

mod formula;
mod saved;
#[cfg(test)]
mod tests;

use std::{borrow::Cow, ops::Range, sync::Arc};

use bevy::{
    camera::primitives::Aabb,
    ecs::entity::{EntityMapper, MapEntities},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use crate::{base::sanitize, kinds::shape::Space, settings::BeamEnd, version::CurveExt};
pub(super) use formula::Formula;
use formula::{Bend, DRAWN_SEGMENTS, SEGMENTS};

pub(super) const MAX_POINTS: usize = 4096;
/// A span is halved while its middle strays from its chord by more than this share of it,
/// which leaves turns of about 3°.
const FLATNESS: f32 = 0.007;

/// The course of a [`FlyLine`](super::FlyLine). Clones share their points.
///
/// A path needs two different, finite points and may be given at most 4,096. One that breaks
/// these rules draws nothing, and its line logs a warning. A scene saves its points and the
/// entities that it follows.
#[derive(Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "saved::SavedPath", into = "saved::SavedPath")]
#[type_path = "bevy_shaderworks::fly_line::path"]
pub struct FlyPath {
    course: Course,
    length: f32,
    following: Option<Box<Following>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Course {
    Formula(Formula),
    Sampled {
        /// Positions, and in `w` how far along each is, from 0 to 1.
        points: Arc<[Vec4]>,
        /// The curve's own parameter at each point.
        parameters: Arc<[f32]>,
        /// Whether all have the same `z`.
        is_level: bool,
    },
    /// With where it is, if all of its points are in one place.
    Faulty(Fault, Option<Vec3>),
}

impl Default for Course {
    fn default() -> Self {
        Self::Faulty(Fault::TooFew, None)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(super) enum Fault {
    #[error("it has more than {MAX_POINTS} points")]
    TooMany,
    #[error("it needs two different points")]
    TooFew,
    #[error("a point is not finite, or is over 100 million units away")]
    NotFinite,
    #[error("its curve has no end")]
    Endless,
    #[error("an end is at the globe's centre, or is not finite")]
    OffTheGlobe,
    #[error("its times go backwards, or are not finite")]
    OutOfOrder,
}

#[derive(Clone, Debug, PartialEq)]
struct Following {
    ends: [BeamEnd; 2],
    seen: [Option<Vec3>; 2],
    height: f32,
}

impl FlyPath {
    /// Any Bevy curve with a bounded domain, sampled more finely where it bends.
    pub fn curve(curve: impl Curve<Vec3>) -> Self {
        match curve.reparametrize_linear(Interval::UNIT) {
            Ok(curve) => Self::adaptive(16, |t| curve.sample_clamped(t)),
            Err(_) => Self::faulty(Fault::Endless),
        }
    }

    /// A smooth curve through these points: a centripetal Catmull-Rom spline, which makes no loops
    /// or cusps however unevenly they are spaced (Yuksel, Schaefer and Keyser, 2011).
    pub fn catmull_rom(points: impl IntoIterator<Item = Vec3>) -> Self {
        let points = match distinct(points) {
            Ok(points) => points,
            Err(faulty) => return faulty,
        };
        let spans = points.len() - 1;
        // Past either end, the curve is taken to carry straight on.
        let point = |index: isize| match usize::try_from(index) {
            Err(_) => 2.0 * points[0] - points[1],
            Ok(index) if index > spans => 2.0 * points[spans] - points[spans - 1],
            Ok(index) => points[index],
        };
        let segments: Vec<_> = (0..spans as isize)
            .map(|span| centripetal([-1, 0, 1, 2].map(|step| point(span + step))))
            .collect();
        Self::adaptive(spans * (MAX_POINTS / 2 / spans).clamp(1, 4), |t| {
            let span = ((t * spans as f32) as usize).min(spans - 1);
            segments[span].position(t * spans as f32 - span as f32)
        })
    }

    /// Straight runs between these points.
    pub fn polyline(points: impl IntoIterator<Item = Vec3>) -> Self {
        match distinct(points) {
            Ok(points) => Self::through(
                points
                    .iter()
                    .enumerate()
                    .map(|(index, point)| (index as f32 / (points.len() - 1) as f32, *point)),
            ),
            Err(faulty) => faulty,
        }
    }

    /// A parabola that rises along +Y by `height` times the distance between its ends. An end
    /// that is an entity is followed, which makes a homing shot.
    pub fn arc(from: impl Into<BeamEnd>, to: impl Into<BeamEnd>, height: f32) -> Self {
        match [from.into(), to.into()] {
            [BeamEnd::Point(from), BeamEnd::Point(to)] => Self::bent(Bend::Parabola, from, to, height),
            ends => {
                Self { following: Some(Box::new(Following { ends, seen: [None; 2], height })), ..default() }
            }
        }
    }

    /// The shortest way between two points on a globe centred on the origin, lifted in the middle
    /// by `height` times its length. Between antipodes it goes over a pole.
    pub fn great_circle(from: Vec3, to: Vec3, height: f32) -> Self {
        match from.try_normalize().and(to.try_normalize()) {
            Some(_) => Self::bent(Bend::GreatCircle, from, to, height),
            None => Self::faulty(Fault::OffTheGlobe),
        }
    }

    /// Measures head and tail in the curve's own parameter, as the classic line does, in place
    /// of its true length.
    pub fn by_parameter(mut self) -> Self {
        match &mut self.course {
            Course::Formula(formula) => formula.pacing = [0.0; 4],
            Course::Sampled { points, parameters, .. } => {
                *points = points.iter().zip(parameters.iter()).map(|(point, t)| point.with_w(*t)).collect();
            }
            Course::Faulty(..) => {}
        }
        self
    }

    /// The length of the path, or 0 if it cannot be drawn.
    pub fn length(&self) -> f32 {
        self.length
    }

    /// Where the head is at a progress from 0 to 1, or `None` if the path cannot be drawn.
    pub fn position(&self, progress: f32) -> Option<Vec3> {
        let progress = sanitize::fraction(progress);
        if let Some(formula) = self.formula() {
            return Some(formula.position()(formula.parameter_at(progress)));
        }
        let points = self.points();
        let next = points.partition_point(|point| point.w < progress).max(1);
        let (before, after) = (points.get(next - 1)?, points.get(next)?);
        Some(before.lerp(*after, sanitize::fraction((progress - before.w) / (after.w - before.w))).truncate())
    }

    /// Straight runs that are each flown in their own time, and the first and last of those times.
    pub(super) fn timed(points: impl IntoIterator<Item = (Vec3, f64)>) -> (Self, Option<Range<f64>>) {
        let points: Vec<_> = points.into_iter().take(MAX_POINTS + 1).collect();
        let [(_, first), .., (_, last)] = points[..] else {
            return (Self::too_short(points.first().map(|(point, _)| *point)), None);
        };
        if points.len() > MAX_POINTS {
            return (Self::faulty(Fault::TooMany), None);
        }
        if !(points.is_sorted_by_key(|(_, time)| *time) && (last - first).is_finite()) {
            return (Self::faulty(Fault::OutOfOrder), None);
        }
        let share = |time: f64| sanitize::fraction(((time - first) / (last - first)) as f32);
        (Self::sampled(points.iter().map(|(point, time)| (share(*time), *point)), true), Some(first..last))
    }

    /// Positions, and in `w` how far along each is, from 0 to 1.
    pub(super) fn points(&self) -> Cow<'_, [Vec4]> {
        match &self.course {
            Course::Formula(formula) => formula.points().collect(),
            Course::Sampled { points, .. } => Cow::Borrowed(points),
            Course::Faulty(..) => Cow::Borrowed(&[]),
        }
    }

    /// As it is flown. In 2D, `z` is an order and no distance, so the path lies halfway between its ends'.
    pub(super) fn laid_in(&self, space: Space) -> Cow<'_, Self> {
        let level = match &self.course {
            _ if !space.is_2d => return Cow::Borrowed(self),
            Course::Formula(Formula { bend: Bend::Parabola, from, to, height, pacing }) if from.z != to.z => {
                let z = from.z.midpoint(to.z);
                let level = Self::arc(from.with_z(z), to.with_z(z), *height);
                if *pacing == [0.0; 4] { level.by_parameter() } else { level }
            }
            Course::Sampled { points, parameters, is_level: false } => {
                let z = points[0].z.midpoint(points[points.len() - 1].z);
                let samples = || parameters.iter().copied().zip(points.iter());
                let by_parameter = samples().all(|(t, point)| t == point.w);
                Self::sampled(samples().map(|(t, point)| (t, point.xy().extend(z))), by_parameter)
            }
            _ => return Cow::Borrowed(self),
        };
        Cow::Owned(Self { following: self.following.clone(), ..level })
    }

    /// The entities that it follows.
    pub(super) fn followed_ends(&self) -> impl Iterator<Item = Entity> {
        self.following.iter().flat_map(|following| following.ends).filter_map(BeamEnd::entity)
    }

    /// The most that it is drawn in: 0 if it cannot be.
    pub(super) fn segments(&self) -> usize {
        match &self.course {
            Course::Formula(_) => DRAWN_SEGMENTS,
            Course::Sampled { points, .. } => points.len() - 1,
            Course::Faulty(..) => 0,
        }
    }

    pub(super) fn formula(&self) -> Option<&Formula> {
        if let Course::Formula(formula) = &self.course { Some(formula) } else { None }
    }

    /// The centre and radius of a ball that holds it.
    pub(super) fn ball(&self) -> (Vec3, f32) {
        if let Some(formula) = self.formula() {
            return formula.ball(self.length);
        }
        let bounds = Aabb::enclosing(self.points().iter().map(|point| point.truncate())).unwrap_or_default();
        (bounds.center.into(), bounds.half_extents.length())
    }

    pub(super) fn fault(&self) -> Option<Fault> {
        match self.course {
            // A homing shot's ends may well meet for a moment.
            Course::Faulty(fault, _) if self.following.is_none() => Some(fault),
            _ => None,
        }
    }

    pub(super) fn spot(&self) -> Option<Vec3> {
        if let Course::Faulty(_, spot) = self.course { spot } else { None }
    }

    pub(super) fn follows(&self) -> bool {
        self.following.is_some()
    }

    /// Whether an end that is followed has never been found.
    pub(super) fn is_lost(&self) -> bool {
        self.following.as_ref().is_some_and(|following| following.seen.contains(&None))
    }

    /// The path anew, if a followed end has moved. `locate` gives positions in the line's space.
    pub(super) fn followed(&self, locate: impl Fn(BeamEnd) -> Option<Vec3>) -> Option<Self> {
        let following = self.following.as_deref()?;
        let seen = [0, 1].map(|end| locate(following.ends[end]).or(following.seen[end]));
        let [Some(from), Some(to)] = seen else { return None };
        (seen != following.seen).then(|| Self {
            following: Some(Box::new(Following { seen, ..following.clone() })),
            ..Self::arc(from, to, following.height)
        })
    }

    fn faulty(fault: Fault) -> Self {
        Self { course: Course::Faulty(fault, None), ..default() }
    }

    fn too_short(spot: Option<Vec3>) -> Self {
        Self { course: Course::Faulty(Fault::TooFew, spot), ..default() }
    }

    fn bent(bend: Bend, from: Vec3, to: Vec3, height: f32) -> Self {
        let formula = Formula { bend, from, to, height, pacing: [0.0; 4] };
        match formula.paced_by_length() {
            Some((formula, length)) => Self { course: Course::Formula(formula), length, following: None },
            None => Self::adaptive(4 * SEGMENTS, formula.position()),
        }
    }

    /// Halves every bent span, round after round, until all are flat or the points run out.
    fn adaptive(spans: usize, position: impl Fn(f32) -> Vec3) -> Self {
        let sample = |t: f32| (t, position(t));
        let mut samples: Vec<_> = (0..=spans).map(|step| sample(step as f32 / spans as f32)).collect();
        for _ in 0..8 {
            let mut finer = vec![samples[0]];
            for pair in samples.windows(2) {
                let [(start, from), (end, to)] = [pair[0], pair[1]];
                let middle = sample(start.midpoint(end));
                if middle.1.distance(from.midpoint(to)) > FLATNESS * from.distance(to) {
                    finer.push(middle);
                }
                finer.push(pair[1]);
            }
            if finer.len() == samples.len() || finer.len() > MAX_POINTS {
                break;
            }
            samples = finer;
        }
        Self::through(samples)
    }

    /// From pairs of a parameter and a position.
    fn through(samples: impl IntoIterator<Item = (f32, Vec3)>) -> Self {
        Self::sampled(samples, false)
    }

    /// A path that is flown `by_parameter` keeps a point that comes twice: its head waits there.
    fn sampled(samples: impl IntoIterator<Item = (f32, Vec3)>, by_parameter: bool) -> Self {
        let (mut points, mut parameters, mut length) = (Vec::<Vec4>::new(), Vec::new(), 0.0);
        for (t, point) in samples {
            if !is_usable(point) {
                return Self::faulty(Fault::NotFinite);
            }
            let step = points.last().map(|last| point.distance(last.truncate()));
            if step.is_none_or(|step| length + step > length) || by_parameter && parameters.last() < Some(&t)
            {
                length += step.unwrap_or(0.0);
                points.push(point.extend(length));
                parameters.push(t);
            }
        }
        let Some(last) = parameters.last_mut().filter(|_| length > 0.0) else {
            return Self::too_short(points.first().map(|point| point.truncate()));
        };
        *last = 1.0;
        let is_level = points.iter().all(|point| point.z == points[0].z);
        let place = |point: &Vec4, t: f32| if by_parameter { t } else { point.w / length };
        let points =
            points.iter().zip(&parameters).map(|(point, t)| point.with_w(place(point, *t))).collect();
        Self {
            course: Course::Sampled { points, parameters: parameters.into(), is_level },
            length,
            following: None,
        }
    }
}

impl MapEntities for FlyPath {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for end in self.following.iter_mut().flat_map(|following| &mut following.ends) {
            end.map_entities(mapper);
        }
    }
}

fn is_usable(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(sanitize::FARTHEST)).all()
}

/// Reads no further than the limit, so an endless iterator is refused too.
fn distinct(points: impl IntoIterator<Item = Vec3>) -> Result<Vec<Vec3>, FlyPath> {
    let mut points: Vec<_> = points.into_iter().take(MAX_POINTS + 1).collect();
    if points.len() > MAX_POINTS {
        return Err(FlyPath::faulty(Fault::TooMany));
    }
    if !points.iter().all(|point| is_usable(*point)) {
        return Err(FlyPath::faulty(Fault::NotFinite));
    }
    points.dedup_by(|a, b| a.distance(*b) == 0.0);
    if points.len() < 2 { Err(FlyPath::too_short(points.first().copied())) } else { Ok(points) }
}

/// The span between the middle two points.
fn centripetal([before, from, to, after]: [Vec3; 4]) -> CubicSegment<Vec3> {
    let knot = |a: Vec3, b: Vec3| a.distance(b).sqrt().max(1.0e-12);
    let tangent = |a: Vec3, b: Vec3, c: Vec3| {
        let (first, second) = (knot(a, b), knot(b, c));
        ((b - a) / first - (c - a) / (first + second) + (c - b) / second) * knot(from, to)
    };
    CubicSegment::new_bezier([
        from,
        from + tangent(before, from, to) / 3.0,
        to - tangent(from, to, after) / 3.0,
        to,
    ])
}
