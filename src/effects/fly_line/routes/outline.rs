//! A route's rough course, by which the pointer passes most routes by.

use bevy::prelude::*;

use crate::effects::fly_line::FlyPath;

pub(super) const LEGS: usize = 4;
/// A gentle curve strays from a chord by at most this many times what its middle does.
pub(super) const MOST_BOW: f32 = 1.5;

#[derive(Clone, Copy, Default)]
pub(super) struct Outline {
    /// At even steps of an arc's parameter, or of another path's points.
    pub(super) corners: [Vec3; LEGS + 1],
    /// How far the path strays from the straight legs between them.
    pub(super) stray: f32,
    pub(super) globe_radius: Option<f32>,
}

impl Outline {
    pub(super) fn of(path: &FlyPath) -> Self {
        if let Some(formula) = path.formula() {
            let (position, at) = (formula.position(), |leg: usize| leg as f32 / LEGS as f32);
            let corners: [_; LEGS + 1] = core::array::from_fn(|leg| position(at(leg)));
            let bow = |leg| {
                position(at(leg).midpoint(at(leg + 1))).distance(corners[leg].midpoint(corners[leg + 1]))
            };
            let stray = MOST_BOW * (0..LEGS).map(bow).fold(0.0, f32::max);
            return Self { corners, stray, globe_radius: formula.globe_radius() };
        }
        let points = path.points();
        let Some(last) = points.len().checked_sub(1) else { return default() };
        let corners: [_; LEGS + 1] = core::array::from_fn(|leg| points[leg * last / LEGS].xyz());
        let strays = (0..LEGS).flat_map(|leg| {
            let chord = Segment3d::new(corners[leg], corners[leg + 1]);
            let between = &points[leg * last / LEGS..(leg + 1) * last / LEGS];
            between.iter().map(move |point| chord.closest_point(point.xyz()).distance(point.xyz()))
        });
        Self { corners, stray: strays.fold(0.0, f32::max), globe_radius: None }
    }
}
