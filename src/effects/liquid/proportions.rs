//! Has the meshes measured whose liquid keeps its proportions.

use bevy::{ecs::entity::EntityHashSet, prelude::*};

use super::LiquidMaterial;
use crate::{
    authoring::Canvases,
    base::{EffectSteps, Step, ever_stored},
    kinds::flat::Proportioned,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EffectSteps, mark.run_if(ever_stored::<LiquidMaterial>).in_set(Step::Build));
}

fn mark(
    mut commands: Commands,
    canvases: Canvases<LiquidMaterial>,
    marked: Query<Entity, With<Proportioned>>,
    materials: Res<Assets<LiquidMaterial>>,
) {
    let keeps = |material| materials.get(material).is_some_and(|liquid| liquid.keep_proportions);
    let wanted: EntityHashSet =
        canvases.iter().filter_map(|(entity, id)| keeps(id).then_some(entity)).collect();
    for entity in wanted.iter().filter(|entity| !marked.contains(**entity)) {
        commands.entity(*entity).try_insert(Proportioned);
    }
    for entity in marked.iter().filter(|entity| !wanted.contains(entity)) {
        commands.entity(entity).try_remove::<Proportioned>();
    }
}
