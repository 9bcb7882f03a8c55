//! Meshes for effects that make their geometry in the vertex shader.

use bevy::{
    asset::{RenderAssetUsages, uuid::Uuid},
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

/// Copies of one small shape, for a vertex shader to place. Each vertex's UV is its copy's number
/// and its corner's. There are no positions, so ray casts and picking pass through.
///
/// Those up to the sizes below are made at the start, under a megabyte in all, with fixed ids that a
/// scene can save.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ShapeMesh {
    /// At least this many separate triangles, up to [`Self::TRIANGLES`].
    Triangles(u32),
    /// At least this many separate quads, up to 4,096. Corner `n` is at `(n & 1, n >> 1)`.
    Quads(u32),
    /// A strip of at least this many pairs of vertices, up to 38.
    Strip(u32),
}

const FIRST_ID: u128 = 0x6b1e_94d3_0a7c_4f58_b2e6_c53f_0000_0000;

impl ShapeMesh {
    pub(crate) const TRIANGLES: u32 = 8192;

    /// The copies, and the corners of each.
    fn size(self) -> (u32, u32) {
        match self {
            Self::Triangles(count) => (count.next_power_of_two(), 3),
            Self::Quads(count) => (count.next_power_of_two(), 4),
            Self::Strip(pairs) => (pairs.next_multiple_of(2), 2),
        }
    }

    pub(crate) fn handle(self) -> Handle<Mesh> {
        let (count, corners) = self.size();
        Uuid::from_u128(FIRST_ID | u128::from(count << 4 | corners)).into()
    }

    /// Its handle, for one that may be larger than those made at the start.
    pub(crate) fn made_in(self, meshes: &mut Assets<Mesh>) -> Result<Handle<Mesh>> {
        let handle = self.handle();
        if !meshes.contains(&handle) {
            meshes.insert(&handle, self.build())?;
        }
        Ok(handle)
    }

    pub(super) fn is_one(mesh: AssetId<Mesh>) -> bool {
        matches!(mesh, AssetId::Uuid { uuid } if uuid.as_u128() >> 32 == FIRST_ID >> 32)
    }

    fn build(self) -> Mesh {
        let (count, corners) = self.size();
        let vertices =
            (0..count * corners).map(|vertex| UVec2::new(vertex / corners, vertex % corners).as_vec2());
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, vertices.collect::<Vec<_>>());
        let quads = match self {
            Self::Triangles(_) => return mesh,
            Self::Quads(_) => count,
            Self::Strip(_) => count - 1,
        };
        let indices = (0..quads).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * corners + corner));
        mesh.with_inserted_indices(Indices::U32(indices.collect()))
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, add_meshes);
}

fn add_meshes(mut meshes: ResMut<Assets<Mesh>>) -> Result {
    let quads = (0..=12).map(|power| ShapeMesh::Quads(1 << power));
    let strips = (1..=19).map(|half| ShapeMesh::Strip(2 * half));
    let triangles = (2..=ShapeMesh::TRIANGLES.ilog2()).map(|power| ShapeMesh::Triangles(1 << power));
    for shape in quads.chain(strips).chain(triangles) {
        shape.made_in(&mut meshes)?;
    }
    Ok(())
}
