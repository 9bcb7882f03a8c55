//! Finds where a pointer meets a mesh that is no plane.

use bevy::{
    camera::primitives::Aabb,
    picking::mesh_picking::ray_cast::{Backfaces, ray_mesh_intersection},
    prelude::*,
};

use crate::{
    base::proportions::picture_axes,
    version::{self, Aabb3d, RayCast3d},
};

/// The UV, and the place in the world. Without UVs, or vertices that the CPU can read, the picture is
/// taken to lie across the mesh's bounds.
pub(super) fn meet(
    ray: Ray3d,
    mesh: Option<&Mesh>,
    bounds: &Aabb,
    place: &GlobalTransform,
) -> Option<(Vec2, Vec3)> {
    let local_from_world = place.affine().inverse();
    let way = Dir3::new(local_from_world.transform_vector3(*ray.direction)).ok()?;
    let ray = Ray3d::new(local_from_world.transform_point3(ray.origin), way);
    let entry = RayCast3d::from_ray(ray, f32::MAX)
        .aabb_intersection_at(&Aabb3d::new(bounds.center, bounds.half_extents))?;
    let (uv, point) = match mesh.and_then(|mesh| Some((mesh, version::positions(mesh)?))) {
        Some((mesh, positions)) => {
            let (uvs, order) =
                (version::uvs(mesh), mesh.indices().map(|indices| indices.iter().collect::<Vec<_>>()));
            let uvs = uvs.as_deref().filter(|uvs| uvs.len() == positions.len()).map(bytemuck::cast_slice);
            let positions = bytemuck::cast_slice(&positions);
            let hit = ray_mesh_intersection(
                ray,
                &default(),
                positions,
                None,
                order.as_deref(),
                uvs,
                Backfaces::Include,
            )?;
            (hit.uv, hit.point)
        }
        None => (None, ray.get_point(entry)),
    };
    let across_bounds = || {
        let [right, up] = picture_axes(bounds)
            .map(|axis| (point - Vec3::from(bounds.center)).dot(axis) / axis.length_squared());
        vec2(right, -up) * 0.5 + 0.5
    };
    // A tiled texture repeats.
    let within = |value: f32| if (0.0..=1.0).contains(&value) { value } else { value.rem_euclid(1.0) };
    Some((uv.unwrap_or_else(across_bounds).map(within), place.transform_point(point)))
}
