//! The shape of a mesh's picture.

use bevy::{camera::primitives::Aabb, mesh::PrimitiveTopology, prelude::*};

use crate::version;

/// How far the mesh runs along each of its axes for a unit of U, and of V: squared, and summed over
/// its picture.
#[derive(Clone, Copy)]
pub(crate) struct Stretch([Vec3; 2]);

impl Stretch {
    pub(crate) fn of_mesh(mesh: &Mesh) -> Option<Self> {
        let (positions, uvs) = (version::positions(mesh)?, version::uvs(mesh)?);
        let order: Vec<_> =
            mesh.indices().map_or_else(|| (0..positions.len()).collect(), |indices| indices.iter().collect());
        let stride = if mesh.primitive_topology() == PrimitiveTopology::TriangleStrip { 1 } else { 3 };
        let mut sums = [Vec3::ZERO; 2];
        for corners in order.windows(3).step_by(stride) {
            let corner = |index: usize| Some((*positions.get(corners[index])?, *uvs.get(corners[index])?));
            let [origin, first, second] = [corner(0)?, corner(1)?, corner(2)?];
            let [(a, a_uv), (b, b_uv)] = [first, second].map(|(at, uv)| (at - origin.0, uv - origin.1));
            let area = a_uv.perp_dot(b_uv).abs();
            if area > 0.0 {
                sums[0] += (a * b_uv.y - b * a_uv.y).powf(2.0) / area;
                sums[1] += (b * a_uv.x - a * b_uv.x).powf(2.0) / area;
            }
        }
        Some(Self(sums))
    }

    /// For a mesh whose vertices only the GPU has.
    pub(crate) fn of_bounds(bounds: &Aabb) -> Self {
        Self(picture_axes(bounds).map(|axis| axis * axis))
    }

    pub(crate) fn aspect(&self, scale: Vec3) -> f32 {
        let [across, down] = self.0.map(|squares| squares.dot(scale * scale));
        Some((across / down).sqrt()).filter(|aspect| aspect.is_normal()).unwrap_or(1.0)
    }
}

/// A flat mesh's half-axes across and up its picture, as Bevy's own shapes have them.
pub(crate) fn picture_axes(bounds: &Aabb) -> [Vec3; 2] {
    let half = Vec3::from(bounds.half_extents).max(Vec3::splat(1.0e-6));
    match half.min_position() {
        0 => [Vec3::NEG_Z, Vec3::Y],
        1 => [Vec3::X, Vec3::NEG_Z],
        _ => [Vec3::X, Vec3::Y],
    }
    .map(|axis| axis * half)
}
