//! A path as a scene file holds it. These names are permanent.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Course, Fault, FlyPath, Following, MAX_POINTS, formula::Bend};
use crate::{base::sanitize, settings::BeamEnd};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SavedPath {
    /// Each with the curve's own parameter.
    points: Vec<(f32, Vec3)>,
    /// In place of `points`: the kind of arc, its ends and its height.
    arc: Option<(Bend, Vec3, Vec3, f32)>,
    by_parameter: bool,
    following: Option<SavedFollowing>,
}

#[derive(Serialize, Deserialize)]
struct SavedFollowing {
    ends: [SavedEnd; 2],
    seen: [Option<Vec3>; 2],
    height: f32,
}

/// An entity is its bits, as Bevy writes one. Bevy's own impl needs a feature that a game may lack.
#[derive(Serialize, Deserialize)]
enum SavedEnd {
    Point(Vec3),
    Entity(u64),
}

impl From<FlyPath> for SavedPath {
    fn from(path: FlyPath) -> Self {
        let (points, by_parameter) = match &path.course {
            Course::Formula(formula) => (Vec::new(), formula.pacing == [0.0; 4]),
            Course::Sampled { points, parameters, .. } => {
                let samples = || parameters.iter().copied().zip(points.iter());
                (
                    samples().map(|(t, point)| (t, point.truncate())).collect(),
                    samples().all(|(t, point)| t == point.w),
                )
            }
            Course::Faulty(_, spot) => (spot.iter().map(|spot| (0.0, *spot)).collect(), false),
        };
        Self {
            points,
            arc: path.formula().map(|arc| (arc.bend, arc.from, arc.to, arc.height)),
            by_parameter,
            following: path.following.as_ref().map(|following| SavedFollowing {
                ends: following.ends.map(|end| match end {
                    BeamEnd::Point(point) => SavedEnd::Point(point),
                    BeamEnd::Entity(entity) => SavedEnd::Entity(entity.to_bits()),
                }),
                seen: following.seen,
                height: following.height,
            }),
        }
    }
}

/// It goes through the same checks as a new path, since a file may have been edited.
impl From<SavedPath> for FlyPath {
    fn from(saved: SavedPath) -> Self {
        if saved.points.len() > MAX_POINTS {
            return Self::faulty(Fault::TooMany);
        }
        let path = match saved.arc {
            Some((Bend::Parabola, from, to, height)) => Self::arc(from, to, height),
            Some((Bend::GreatCircle, from, to, height)) => Self::great_circle(from, to, height),
            None => Self::sampled(
                saved.points.into_iter().map(|(t, point)| (sanitize::fraction(t), point)),
                saved.by_parameter,
            ),
        };
        let following = saved.following.map(|following| Following {
            ends: following.ends.map(|end| match end {
                SavedEnd::Point(point) => BeamEnd::Point(point),
                SavedEnd::Entity(bits) => {
                    BeamEnd::Entity(Entity::try_from_bits(bits).unwrap_or(Entity::PLACEHOLDER))
                }
            }),
            seen: following.seen,
            height: following.height,
        });
        Self {
            following: following.map(Box::new),
            ..if saved.by_parameter { path.by_parameter() } else { path }
        }
    }
}
