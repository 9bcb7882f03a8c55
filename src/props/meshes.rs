//! The meshes of the classic scenes that Bevy does not have.

use core::f32::consts::TAU;

use bevy::{
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

/// A tube of radius 0.25 around the (2, 3) torus knot, about 2.3 units across.
pub fn torus_knot() -> Mesh {
    const ALONG: u32 = 128;
    const AROUND: u32 = 32;
    const TUBE_RADIUS: f32 = 0.25;
    let curve = |u: f32| {
        let (sin, cos) = (1.5 * u).sin_cos();
        0.3 * (Vec2::from_angle(u) * (2.0 + cos)).extend(sin)
    };

    let (mut positions, mut normals, mut uvs, mut indices) = (vec![], vec![], vec![], vec![]);
    for ring in 0..=ALONG {
        let u = ring as f32 / ALONG as f32 * 2.0 * TAU;
        let tangent = (curve(u + 0.01) - curve(u - 0.01)).normalize();
        let outward = curve(u).reject_from(tangent).normalize();
        for side in 0..=AROUND {
            let uv = Vec2::new(ring as f32 / ALONG as f32, side as f32 / AROUND as f32);
            let normal = Quat::from_axis_angle(tangent, uv.y * TAU) * outward;
            if ring < ALONG && side < AROUND {
                let here = positions.len() as u32;
                let ahead = here + AROUND + 1;
                indices.extend([here, here + 1, ahead, ahead, here + 1, ahead + 1]);
            }
            positions.push(curve(u) + TUBE_RADIUS * normal);
            normals.push(normal);
            uvs.push(uv);
        }
    }
    triangles(positions, normals, indices).with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
}

/// A regular tetrahedron in the unit sphere, with red, green, blue and yellow corners and
/// normals that point away from its centre. It has no UVs.
pub fn colored_tetrahedron() -> Mesh {
    let corners = vec![
        Vec3::NEG_Z,
        Vec3::new(0.0, 0.942_809, 1.0 / 3.0),
        Vec3::new(-0.816_497, -0.471_405, 1.0 / 3.0),
        Vec3::new(0.816_497, -0.471_405, 1.0 / 3.0),
    ];
    let colors = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::X + Vec3::Y].map(|rgb| rgb.extend(1.0));
    triangles(corners.clone(), corners, vec![1, 2, 3, 0, 2, 1, 0, 3, 2, 0, 1, 3])
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors.to_vec())
}

fn triangles(positions: Vec<Vec3>, normals: Vec<Vec3>, indices: Vec<u32>) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_indices(Indices::U32(indices))
}
