//! What one mesh has apart from the others with its material: a [`Progress`], its
//! proportions, a place on the ground, or an overlay.

use core::any::TypeId;

use bevy::{
    camera::primitives::Aabb,
    ecs::{entity::EntityHashSet, entity_disabling::Disabled},
    prelude::*,
};

use super::{Canvases, material::FlatMaterial};
use crate::{
    base::{
        EffectSteps, Step, ever_spawned, modified,
        proportions::{Stretch, picture_axes},
        sanitize,
    },
    render::{
        HasTexels, MaterialTable, OnGround, ReadsProgress, Slot,
        ground::Footprint,
        overlay::{Overlaid, OwnShader},
        tag,
    },
    settings::Progress,
    version::mesh_bounds,
};

pub(super) fn plugin(app: &mut App) {
    let is_used = ever_spawned::<Progress>
        .or_else(ever_spawned::<OnGround>)
        .or_else(ever_spawned::<Proportioned>)
        .or_else(ever_spawned::<Overlaid>);
    app.add_systems(EffectSteps, write_mesh_values.run_if(is_used).in_set(Step::Write));
    tag::point_at::<MeshValues, With<ReadsProgress>>(app);
}

/// Makes `canvas_aspect` in canvas.wgsl true for this mesh. It holds the type of the effect that reads it.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(super) struct Proportioned(TypeId);

pub(super) fn mark_proportioned<E: FlatMaterial>(
    mut commands: Commands,
    canvases: Canvases<E>,
    marked: Query<(Entity, &Proportioned)>,
    materials: Res<Assets<E>>,
) {
    let is_read = materials.iter().any(|(_, effect)| effect.reads_aspect());
    let readers = canvases
        .iter()
        .take_while(|_| is_read)
        .filter(|(_, id)| materials.get(*id).is_some_and(E::reads_aspect));
    let mut wanted: EntityHashSet = readers.map(|(entity, _)| entity).collect();
    for (entity, _) in
        marked.iter().filter(|(entity, mark)| mark.0 == TypeId::of::<E>() && !wanted.remove(entity))
    {
        // Another effect may have taken its place already.
        commands.entity(entity).queue_silenced(|mut entity: EntityWorldMut| {
            if entity.get::<Proportioned>().is_some_and(|mark| mark.0 == TypeId::of::<E>()) {
                entity.remove::<Proportioned>();
            }
        });
    }
    wanted
        .into_iter()
        .for_each(|entity| _ = commands.entity(entity).try_insert(Proportioned(TypeId::of::<E>())));
}

#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct MeshValues {
    slot: Slot,
    /// The mesh whose plane the slot holds.
    measured: Option<AssetId<Mesh>>,
    stretch: Option<(AssetId<Mesh>, Stretch)>,
}

impl HasTexels for MeshValues {
    fn slot(&self) -> &Slot {
        &self.slot
    }
}

/// A flat mesh's half-axes, and its centre.
fn plane_of(mesh: &Mesh) -> Option<[Vec4; 3]> {
    let bounds = mesh_bounds(mesh)?;
    let [across, up] = picture_axes(&bounds);
    Some([across, up, bounds.center.into()].map(|part| part.map(sanitize::finite).extend(0.0)))
}

/// A game's extension finds its overlay without the tag.
type HasValues = (
    With<ReadsProgress>,
    Or<(
        With<Progress>,
        With<OnGround>,
        With<Proportioned>,
        (With<Overlaid>, With<Mesh3d>, Without<OwnShader>),
    )>,
);

fn write_mesh_values(
    mut commands: Commands,
    mut meshes: Query<
        (
            Entity,
            (Option<&Progress>, Option<&OnGround>, Option<&Proportioned>, Option<&Overlaid>),
            (Option<&Mesh3d>, Option<&Mesh2d>, Option<&Aabb>),
            (Option<&mut MeshValues>, Option<&Footprint>),
        ),
        (HasValues, Allow<Disabled>),
    >,
    (holders, valued): (Query<Entity, With<MeshValues>>, Query<(), HasValues>),
    (assets, mut events): (Res<Assets<Mesh>>, MessageReader<AssetEvent<Mesh>>),
    transforms: TransformHelper,
    mut table: ResMut<MaterialTable>,
) {
    let edited = modified(&mut events);
    for (entity, (progress, ground, proportioned, overlaid), (mesh, mesh_2d, bounds), (current, footprint)) in
        &mut meshes
    {
        let length = if ground.is_some() { 5 } else { 1 };
        let write = |values: &mut MeshValues, table: &mut MaterialTable| {
            let address = values.slot.address();
            let shape = proportioned.and(mesh.map(|mesh| mesh.id()).or(mesh_2d.map(|mesh| mesh.id())));
            let aspect = shape.and_then(|shape| {
                let known = values.stretch.filter(|(known, _)| *known == shape && !edited.contains(&shape));
                values.stretch = known.or_else(|| {
                    let measured = assets.get(shape).and_then(Stretch::of_mesh);
                    Some((shape, measured.or(bounds.map(Stretch::of_bounds))?))
                });
                Some(values.stretch?.1.aspect(transforms.compute_global_transform(entity).ok()?.scale()))
            });
            let progress = progress.map_or(-1.0, |progress| sanitize::fraction(progress.0));
            let record = overlaid.map_or(0, |record| record.address());
            table.write(address, &[Vec4::new(progress, aspect.unwrap_or(1.0), record as f32, 0.0)]);
            let (ground, mesh) = ground.zip(mesh)?;
            table.write(address + 1, &[ground.texel()]);
            if (values.measured != Some(mesh.id()) || edited.contains(&mesh.id()))
                && let Some(plane) = assets.get(mesh).and_then(plane_of)
            {
                table.write(address + 2, &plane);
                values.measured = Some(mesh.id());
            }
            Some(Footprint::new(ground, [2, 3, 4].map(|index| table.read(address + index).truncate())))
        };
        let wanted = match current.filter(|current| current.slot.len() == length) {
            Some(mut current) => write(&mut current, &mut table),
            None => table.allocate(length).and_then(|slot| {
                let mut values = MeshValues { slot, measured: None, stretch: None };
                let wanted = write(&mut values, &mut table);
                commands.entity(entity).try_insert(values);
                wanted
            }),
        };
        match wanted {
            _ if wanted.as_ref() == footprint => {}
            Some(wanted) => _ = commands.entity(entity).try_insert(wanted),
            None => _ = commands.entity(entity).try_remove::<Footprint>(),
        }
    }
    for entity in holders.iter().filter(|entity| !valued.contains(*entity)) {
        commands.entity(entity).try_remove::<(MeshValues, Footprint)>();
    }
}
