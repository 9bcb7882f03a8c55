//! Meshes for effects that make their geometry in the vertex shader.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
    render::render_resource::AsBindGroup,
};

use crate::table::ShapeTable;

/// The bindings of a shape that keeps all of its settings in the table.
#[derive(AsBindGroup)]
pub struct ShapeBindings {
    #[texture(1, sample_type = "float", filterable = false)]
    table: Handle<Image>,
}

impl Default for ShapeBindings {
    fn default() -> Self {
        Self { table: ShapeTable::IMAGE }
    }
}

/// `count` copies of one small shape, for a vertex shader to place. Each vertex's UV is its copy's
/// number and its corner's. Triangles may reach into the next copy, which makes a strip. There are
/// no positions, so ray casts and picking pass through.
pub(crate) fn numbered_shapes(count: u32, corners: u32, triangles: &[u32]) -> Mesh {
    let vertices =
        (0..count * corners).map(|vertex| UVec2::new(vertex / corners, vertex % corners).as_vec2());
    let joined = u32::from(triangles.iter().any(|corner| *corner >= corners));
    let indices =
        (0..count - joined).flat_map(|shape| triangles.iter().map(move |corner| shape * corners + corner));
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, vertices.collect::<Vec<_>>());
    if triangles == [0, 1, 2] { mesh } else { mesh.with_inserted_indices(Indices::U32(indices.collect())) }
}

/// The triangles of a quad whose corner `n` is at `(n & 1, n >> 1)`.
pub(crate) const QUAD: [u32; 6] = [0, 1, 2, 2, 1, 3];
