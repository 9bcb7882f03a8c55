//! What one mesh has apart from the others with its material: a [`Progress`], or a place on the ground.

use bevy::{camera::primitives::MeshAabb, prelude::*};

use crate::{
    base::{EffectSteps, Step, ever_spawned, modified, sanitize},
    draw::tag::{self, HasTexels, ReadsProgress},
    ground::OnGround,
    playback::Progress,
    table::{MaterialTable, Slot},
};

pub(super) fn plugin(app: &mut App) {
    let is_used = ever_spawned::<Progress>.or_else(ever_spawned::<OnGround>);
    app.add_systems(EffectSteps, write_mesh_values.run_if(is_used).in_set(Step::Write));
    tag::point_at::<MeshValues, With<ReadsProgress>>(app);
}

#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct MeshValues {
    slot: Slot,
    /// The mesh whose plane the slot holds.
    measured: Option<AssetId<Mesh>>,
}

impl HasTexels for MeshValues {
    fn slot(&self) -> &Slot {
        &self.slot
    }
}

/// A flat mesh's half-axes across and up its picture, as Bevy's own shapes have them, and its centre.
fn plane_of(mesh: &Mesh) -> Option<[Vec4; 3]> {
    let bounds = mesh.compute_aabb()?;
    let half = Vec3::from(bounds.half_extents).max(Vec3::splat(1.0e-6));
    let (across, up) = match half.min_position() {
        0 => (Vec3::NEG_Z, Vec3::Y),
        1 => (Vec3::X, Vec3::NEG_Z),
        _ => (Vec3::X, Vec3::Y),
    };
    Some([across * half, up * half, bounds.center.into()].map(|part| part.map(sanitize::finite).extend(0.0)))
}

fn write_mesh_values(
    mut commands: Commands,
    mut meshes: Query<
        (Entity, AnyOf<(&Progress, &OnGround)>, Option<&Mesh3d>, Option<&mut MeshValues>),
        With<ReadsProgress>,
    >,
    finished: Query<
        Entity,
        (With<MeshValues>, Or<((Without<Progress>, Without<OnGround>), Without<ReadsProgress>)>),
    >,
    (assets, mut events): (Res<Assets<Mesh>>, MessageReader<AssetEvent<Mesh>>),
    mut table: ResMut<MaterialTable>,
) {
    let edited = modified(&mut events);
    for (entity, (progress, ground), mesh, current) in &mut meshes {
        let length = if ground.is_some() { 5 } else { 1 };
        let write = |values: &mut MeshValues, table: &mut MaterialTable| {
            let address = values.slot.address();
            table.write(
                address,
                &[Vec4::splat(progress.map_or(-1.0, |progress| sanitize::fraction(progress.0)))],
            );
            let Some((ground, mesh)) = ground.zip(mesh) else { return };
            table.write(address + 1, &[ground.texel()]);
            if (values.measured != Some(mesh.id()) || edited.contains(&mesh.id()))
                && let Some(plane) = assets.get(mesh).and_then(plane_of)
            {
                table.write(address + 2, &plane);
                values.measured = Some(mesh.id());
            }
        };
        if let Some(mut current) = current.filter(|current| current.slot.len() == length) {
            write(&mut current, &mut table);
        } else if let Some(slot) = table.allocate(length) {
            let mut values = MeshValues { slot, measured: None };
            write(&mut values, &mut table);
            commands.entity(entity).try_insert(values);
        }
    }
    for entity in &finished {
        commands.entity(entity).try_remove::<MeshValues>();
    }
}
