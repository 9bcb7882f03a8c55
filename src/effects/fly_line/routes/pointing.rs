//! Finds the routes near a point of the screen.

use bevy::prelude::*;

use super::FlyRoutes;

/// A route that [`FlyRoutes::near_pointer`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlyRouteHit {
    /// The route's key.
    pub key: u64,
    /// The point of its path that is nearest to the pointer, in the world.
    pub position: Vec3,
    /// How far that is from the pointer, in logical pixels.
    pub distance: f32,
}

impl FlyRoutes {
    /// The routes whose paths pass within `reach` logical pixels of `pointer`, nearest first.
    ///
    /// `place` is this entity's transform, and `pointer` is as `Window::cursor_position` gives it.
    /// Routes behind other things are found too: tell them by [`FlyRouteHit::position`].
    pub fn near_pointer(
        &self,
        place: &GlobalTransform,
        (camera, camera_place): (&Camera, &GlobalTransform),
        pointer: Vec2,
        reach: f32,
    ) -> Vec<FlyRouteHit> {
        let Some(viewport) = camera.logical_viewport_rect().filter(|viewport| viewport.contains(pointer))
        else {
            return Vec::new();
        };
        let clip_from_local =
            camera.clip_from_view() * Mat4::from(camera_place.affine().inverse() * place.affine());
        // With w, these rows give pixels from the pointer.
        let (scale, shift) = (viewport.half_size() * Vec2::new(1.0, -1.0), viewport.center() - pointer);
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_local.row(row));
        let (across, down) = (scale.x * x + shift.x * w, scale.y * y + shift.y * w);
        let lens = Mat4::from_cols(across, down, w - z, w).transpose();
        let walls = [across, -across, down, -down].map(|row| reach * w - row);
        let walls = walls.map(|wall| wall / wall.truncate().length());

        let hit = |(key, route): (u64, &super::FlyRoute)| {
            let (center, radius) = route.path.ball();
            if walls.iter().any(|wall| wall.dot(center.extend(1.0)) < -radius) {
                return None;
            }
            let points = route.path.points();
            let nearest = points.windows(2).filter_map(|ends| nearest(lens, ends[0].xyz(), ends[1].xyz()));
            let (point, distance) = nearest.min_by(|a, b| a.1.total_cmp(&b.1))?;
            (distance <= reach).then(|| FlyRouteHit { key, position: place.transform_point(point), distance })
        };
        let mut hits: Vec<_> = self.iter().filter_map(hit).collect();
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        hits
    }
}

/// The point of a segment that is nearest to the pointer, and how near. `lens` gives pixels from the
/// pointer, and in z the way past the near plane.
fn nearest(lens: Mat4, start: Vec3, end: Vec3) -> Option<(Vec3, f32)> {
    let past_near = |point: Vec3| (lens * point.extend(1.0)).z;
    let (first, last) = (past_near(start), past_near(end));
    let crossing = start.lerp(end, first / (first - last));
    let (start, end) = match (first < 0.0, last < 0.0) {
        (true, true) => return None,
        (true, false) => (crossing, end),
        (false, true) => (start, crossing),
        (false, false) => (start, end),
    };
    let [from, to] = [start, end].map(|point| lens * point.extend(1.0));
    let (origin, run) = (from.xy() / from.w, to.xy() / to.w - from.xy() / from.w);
    let seen = (-origin.dot(run) / run.length_squared().max(1.0e-12)).clamp(0.0, 1.0);
    // Perspective bunches the far part of a segment together.
    let along = seen * from.w / to.w.lerp(from.w, seen);
    Some((start.lerp(end, along), (origin + seen * run).length()))
}
