//! Knows a character by its skin, and what it holds or wears by its hanging from a joint.

use bevy::{
    ecs::{entity::EntityHashSet, entity_disabling::Disabled},
    mesh::skinning::SkinnedMesh,
    prelude::*,
};

use crate::base::{EffectSteps, Origin, Step, ever_spawned, inherit};

/// A filter for the meshes of characters.
pub(crate) type IsFigure = (With<Mesh3d>, Or<(With<SkinnedMesh>, With<OnSkeleton>)>);

#[derive(Component, Clone, PartialEq)]
#[component(clone_behavior = Ignore)]
pub(crate) struct OnSkeleton;

pub(super) fn plugin(app: &mut App) {
    inherit::<OnSkeleton>(app);
}

/// Makes [`IsFigure`] hold once the game has spawned a `C`.
pub(crate) fn track_figures<C: Component>(app: &mut App) {
    app.add_systems(EffectSteps, mark_skeletons.run_if(ever_spawned::<C>).in_set(Step::Simulate));
}

fn mark_skeletons(
    mut commands: Commands,
    skins: Query<&SkinnedMesh, (Changed<SkinnedMesh>, Allow<Disabled>)>,
    unmarked: Query<Option<&ChildOf>, (Without<Origin<OnSkeleton>>, Allow<Disabled>)>,
) {
    for skin in &skins {
        let joints: EntityHashSet = skin.joints.iter().copied().collect();
        let is_root =
            |parent: Option<&ChildOf>| parent.is_none_or(|parent| !joints.contains(&parent.parent()));
        for joint in joints.iter().filter(|joint| unmarked.get(**joint).is_ok_and(is_root)) {
            commands.entity(*joint).try_insert(Origin(OnSkeleton));
        }
    }
}
