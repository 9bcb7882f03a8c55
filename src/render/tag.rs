//! The one owner of `MeshTag`, by which a mesh finds its texels in a table.
//!
//! The tag is the game's. It is borrowed while a mesh has texels, and then given back with the
//! last value that the game wrote.

use bevy::{ecs::query::QueryFilter, mesh::MeshTag, prelude::*};

use super::table::Slot;
use crate::base::{
    EffectSteps, Step, ever_spawned,
    loan::{self, Borrower, Lendable, Loan},
};

/// The top byte of a tag that holds an address. Mirrors table.wgsl.
const MARK: u32 = 0xb6 << 24;

pub(super) fn plugin(app: &mut App) {
    loan::add::<MeshTag>(app);
    loan::migrate(app, |BorrowedTag { games: own, ours }, entity| {
        let [lent, own] = [ours, own].map(|value| retagged(entity.get(), value));
        entity.insert(Loan::new(lent, Some(own)));
    });
    let hide = hide_lookalikes.run_if(ever_spawned::<MeshTag>);
    app.add_systems(EffectSteps, hide.in_set(Step::Tag).after(PointAtTexels));
}

impl Lendable for MeshTag {}

/// A [`Loan`] of the tag, as scenes of version 0.1 hold it.
#[derive(Component, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_shaderworks::draw::tag"]
struct BorrowedTag {
    games: u32,
    ours: u32,
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct PointAtTexels;

/// A component with texels that its mesh's shader reads.
pub(crate) trait HasTexels: Component {
    fn slot(&self) -> &Slot;
}

/// On a mesh whose material reads a [`Tint`](crate::Tint) by its tag.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(crate) struct ReadsTint;

/// On a mesh whose material reads a [`Progress`](crate::Progress) by its tag.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(crate) struct ReadsProgress;

/// On an entity that has an overlay's record, whatever its material.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(crate) struct ReadsOverlay;

/// A tag with this value, and whatever else Bevy keeps in the earlier one.
pub(crate) fn retagged(earlier: Option<&MeshTag>, value: u32) -> MeshTag {
    let mut tag = earlier.cloned().unwrap_or_default();
    *tag = value;
    tag
}

/// Keeps the tag of every mesh that passes `F` pointing at the texels of its `C`.
pub(crate) fn point_at<C: HasTexels, F: QueryFilter + 'static>(app: &mut App) {
    let point = |mut commands: Commands, mut meshes: Query<(&C, Borrower<MeshTag>), F>| {
        for (texels, mut mesh) in &mut meshes {
            mesh.impose(&mut commands, retagged(mesh.current, MARK | texels.slot().address()));
        }
    };
    app.add_systems(EffectSteps, point.run_if(ever_spawned::<C>).in_set(Step::Tag).in_set(PointAtTexels));
}

/// The tag by which a mesh finds these texels.
pub(crate) fn pointing_at(slot: &Slot) -> MeshTag {
    retagged(None, MARK | slot.address())
}

/// A shader of ours would take a tag of the game's that has our mark for an address.
fn hide_lookalikes(
    mut commands: Commands,
    mut meshes: Query<Borrower<MeshTag>, (With<MeshTag>, Or<(With<ReadsTint>, With<ReadsProgress>)>)>,
) {
    for mut mesh in &mut meshes {
        if !mesh.is_renewed() && mesh.own().is_some_and(|own| **own & 0xff << 24 == MARK) {
            mesh.impose(&mut commands, retagged(mesh.current, 0));
        }
    }
}
