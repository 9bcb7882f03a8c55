//! Finds the routes near a point of the screen.

use bevy::prelude::*;

use super::{
    Emphasis, FlyRoutes,
    book::Entry,
    outline::{LEGS, MOST_BOW},
};

/// As a share of a globe's radius: how far a route on its surface may dip between two points.
const DIP: f32 = 1.0e-3;
/// In pixels. A part of an arc that is this close to its chord is taken for it.
const STRAIGHT: f32 = 0.1;
const MOST_HALVINGS: u32 = 12;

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
    /// Routes that are hidden, not under way or behind their globe are left out. Those behind other things are found:
    /// tell them by [`FlyRouteHit::position`].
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
        let on_near_plane = lens.inverse().project_point3(Vec3::ZERO);
        let globe_radius = self.globe_radius.or_else(|| {
            self.routes.iter().filter_map(|(_, entry)| entry.outline.globe_radius).min_by(f32::total_cmp)
        });
        let globe_radius =
            globe_radius.filter(|radius| *radius < on_near_plane.length() && !self.routes.is_2d());
        let slope = |row: Vec4| row.truncate().length();
        let gain = slope(across).hypot(slope(down)) + reach * slope(w);
        let sight = Sight { lens, reach, gain, on_near_plane, globe_radius };

        let (time, played) =
            (self.clock.now(self.time_span()).unwrap_or_default(), self.look.playback.played());
        let is_shown = |entry: &Entry| {
            let is_under_way = match entry.timed_place(time, &self.clock, &self.look) {
                Some((place, tail)) => (0.0..1.0 + tail).contains(&place),
                None => !(self.look.flies_once() && entry.cycles(played, &self.look) < 0.0),
            };
            is_under_way && entry.route.emphasis != Emphasis::Hidden && entry.route.has_sound_times()
        };
        let hit = |(key, entry): (u64, &Entry)| {
            let (point, distance) = is_shown(entry).then(|| sight.nearest_on(entry))??;
            Some(FlyRouteHit { key, position: place.transform_point(point), distance })
        };
        let mut hits: Vec<_> = self.routes.iter().filter_map(hit).collect();
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        hits
    }
}

/// The pointer's line of sight, in the routes' own space.
struct Sight {
    /// Gives pixels from the pointer times w, and in z the way past the near plane.
    lens: Mat4,
    reach: f32,
    /// The most that a step of one unit brings a point nearer to being in reach, in those same terms.
    gain: f32,
    on_near_plane: Vec3,
    globe_radius: Option<f32>,
}

impl Sight {
    fn see(&self, point: Vec3) -> Vec4 {
        self.lens * point.extend(1.0)
    }

    /// False only if nothing within `stray` of this chord is in reach.
    fn may_touch(&self, start: Vec4, end: Vec4, stray: f32) -> bool {
        let (origin, run) = (start.xy(), end.xy() - start.xy());
        let along = (-origin.dot(run) / run.length_squared().max(1.0e-30)).clamp(0.0, 1.0);
        let room = self.reach * start.w.max(end.w) + stray * self.gain;
        room >= 0.0 && (origin + along * run).length_squared() <= room * room
    }

    fn nearest_on(&self, entry: &Entry) -> Option<(Vec3, f32)> {
        let corners = entry.outline.corners;
        let seen = corners.map(|corner| self.see(corner));
        let mut legs =
            (0..LEGS).filter(|leg| self.may_touch(seen[*leg], seen[leg + 1], entry.outline.stray)).peekable();
        legs.peek()?;
        let mut best = None;
        if let Some(formula) = entry.route.path.formula() {
            let position = formula.position();
            for leg in legs {
                let ends = [leg, leg + 1].map(|corner| (corner as f32 / LEGS as f32, corners[corner]));
                self.search_arc(&position, ends, MOST_HALVINGS, &mut best);
            }
        } else {
            for ends in entry.route.path.points().windows(2) {
                self.try_chord(ends[0].xyz(), ends[1].xyz(), &mut best);
            }
        }
        best
    }

    /// `ends` are each a parameter and a position.
    fn search_arc(
        &self,
        position: &impl Fn(f32) -> Vec3,
        ends @ [(first, start), (last, end)]: [(f32, Vec3); 2],
        halvings: u32,
        best: &mut Option<(Vec3, f32)>,
    ) {
        let middle = (first.midpoint(last), position(first.midpoint(last)));
        let (stray, seen) =
            (MOST_BOW * middle.1.distance(start.midpoint(end)), [self.see(start), self.see(end)]);
        if !self.may_touch(seen[0], seen[1], stray) {
            return;
        }
        if halvings == 0 || stray * self.gain < STRAIGHT * seen[0].w.min(seen[1].w) {
            self.try_chord(start, end, best);
        } else {
            self.search_arc(position, [ends[0], middle], halvings - 1, best);
            self.search_arc(position, [middle, ends[1]], halvings - 1, best);
        }
    }

    fn try_chord(&self, start: Vec3, end: Vec3, best: &mut Option<(Vec3, f32)>) {
        let is_behind_globe = |point: Vec3| {
            let closest = || Segment3d::new(self.on_near_plane, point).closest_point(Vec3::ZERO).length();
            self.globe_radius.is_some_and(|radius| closest() < (1.0 - DIP) * radius.min(point.length()))
        };
        let limit = best.map_or(self.reach, |(_, distance)| distance);
        let found = nearest(self.lens, start, end);
        *best = found.filter(|(point, distance)| *distance <= limit && !is_behind_globe(*point)).or(*best);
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
