//! Which of a fan of rays, cast upwards from the eye, meet something.

use core::ops::Range;

use bevy::{math::Affine3A, prelude::*};

/// Each ray is (x, 1, z) for two of these. The widest are far enough out to miss a parasol or a lone tree.
const SPREAD: [f32; 8] = [-3.0, -1.1, -0.4, -0.1, 0.1, 0.4, 1.1, 3.0];
/// The four that are nearly straight up.
const OVERHEAD: u64 = 0x1818 << 24;
/// Turns the rows of rays off the axes that walls follow, so that a doorway covers them one by one.
const TWIST: f32 = 0.35;
/// What is higher than this above the eye, in world units, is sky.
const HIGHEST_ROOF: f32 = 50.0;

/// A bit for each ray.
#[derive(Clone, Copy, Default)]
pub(super) struct Canopy(u64);

impl Canopy {
    /// Takes the world to the space of the other methods.
    pub(super) fn frame(eye: Vec3) -> Affine3A {
        Affine3A::from_rotation_y(TWIST) * Affine3A::from_translation(-eye)
    }

    /// Whether something within this box could meet a ray that is still free.
    pub(super) fn could_gain(self, middle: Vec3, half_size: Vec3) -> bool {
        let (low, high) = (middle - half_size, middle + half_size);
        let reach = 3.0 * high.y;
        high.y > 0.0
            && low.y < HIGHEST_ROOF
            && low.xz().max(-high.xz()).max_element() < reach
            && Self::rays(&[low, high, low.with_y(high.y), high.with_y(low.y)])
                .any(|(bit, _)| self.0 & bit == 0)
    }

    pub(super) fn add(&mut self, [a, b, c]: [Vec3; 3]) {
        if a.y.max(b.y).max(c.y) <= 0.0 || a.y.min(b.y).min(c.y) > HIGHEST_ROOF {
            return;
        }
        let sides = Mat3::from_cols(a.cross(b), b.cross(c), c.cross(a)).transpose();
        let turn = a.dot(b.cross(c));
        for (bit, ray) in Self::rays(&[a, b, c]).filter(|_| turn != 0.0) {
            if (sides * ray * turn.signum()).cmpge(Vec3::ZERO).all() {
                self.0 |= bit;
            }
        }
    }

    /// Those that may pass between these points.
    fn rays(points: &[Vec3]) -> impl Iterator<Item = (u64, Vec3)> + use<> {
        let (mut least, mut most) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for point in points {
            (least, most) = match point.y > 0.0 {
                true => (least.min(point.xz() / point.y), most.max(point.xz() / point.y)),
                false => (Vec2::NEG_INFINITY, Vec2::INFINITY),
            };
        }
        let span = |axis: usize| -> Range<usize> {
            SPREAD.partition_point(|at| *at < least[axis])..SPREAD.partition_point(|at| *at <= most[axis])
        };
        let (columns, rows) = (span(0), span(1));
        rows.flat_map(move |row| {
            columns
                .clone()
                .map(move |column| (1 << (8 * row + column), Vec3::new(SPREAD[column], 1.0, SPREAD[row])))
        })
    }

    /// From 0 under the sky to 1 indoors. An alley is walled in, but has nothing overhead.
    pub(super) fn shelter(self) -> f32 {
        let covered = self.0.count_ones() as f32 / 64.0;
        SmoothStepCurve.sample_clamped((covered - 0.68) / 0.24) * (self.0 & OVERHEAD).count_ones() as f32
            / 4.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Under boxes, each given by two corners, with the eye at the origin.
    fn shelter(boxes: &[[[f32; 3]; 2]]) -> f32 {
        let mut canopy = Canopy::default();
        for [one, other] in boxes.iter().map(|corners| corners.map(Vec3::from)) {
            let mesh = Mesh::from(Cuboid::from_corners(one, other)).translated_by(one.midpoint(other));
            for triangle in mesh.triangles().unwrap() {
                canopy
                    .add(triangle.vertices.map(|corner| Canopy::frame(Vec3::ZERO).transform_point3(corner)));
            }
        }
        canopy.shelter()
    }

    #[test]
    fn a_hut_and_a_hall_are_indoors_and_a_parasol_a_bridge_and_an_alley_are_not() {
        assert_eq!(shelter(&[[[-1.5, -1.6, -1.5], [1.5, 0.9, 1.5]]]), 1.0);
        assert_eq!(shelter(&[[[-40.0, 8.0, -40.0], [40.0, 9.0, 40.0]]]), 1.0);
        assert_eq!(shelter(&[[[-2.0, 1.0, -2.0], [2.0, 1.1, 2.0]]]), 0.0);
        assert_eq!(shelter(&[[[-40.0, 3.0, -3.0], [40.0, 4.0, 3.0]]]), 0.0);
        let alley = [[[-9.0, -2.0, -40.0], [-1.0, 7.0, 40.0]], [[1.0, -2.0, -40.0], [9.0, 7.0, 40.0]]];
        assert_eq!(shelter(&alley), 0.0);
    }
}
