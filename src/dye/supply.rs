//! Finds each material a fluid to show.

use bevy::{
    ecs::{entity::EntityHashSet, entity_disabling::Disabled},
    platform::collections::HashMap,
    prelude::*,
};

use super::FluidMaterial;
use crate::{
    authoring::Canvases,
    base::{EffectSteps, Step, ever_stored},
    fluid::{Fluid, FluidImages},
};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<LentFluid>()
        .add_systems(EffectSteps, supply.run_if(ever_stored::<FluidMaterial>).in_set(Step::Write));
}

/// The settings that an entity's `Fluid` last had from its material. It is cloned and saved with the
/// fluid, so that a copy does not take that for the game's.
#[derive(Component, Reflect, Clone)]
#[reflect(Component, Clone)]
#[type_path = "bevy_shaderworks::dye::supply"]
struct LentFluid(Fluid);

/// By `Debug`, under which a NaN equals itself.
fn differ(lent: &Fluid, wanted: &Fluid) -> bool {
    lent != wanted && format!("{lent:?}") != format!("{wanted:?}")
}

fn supply(
    mut commands: Commands,
    canvases: Canvases<FluidMaterial>,
    mut fluids: Query<(&mut Fluid, Option<&mut LentFluid>, Option<&FluidImages>)>,
    lent: Query<Entity, (With<LentFluid>, Without<Disabled>)>,
    seen: Query<(&InheritedVisibility, &ViewVisibility, Has<Mesh3d>, Has<Mesh2d>)>,
    mut materials: ResMut<Assets<FluidMaterial>>,
) {
    let mut holders = HashMap::<_, Vec<Entity>>::new();
    canvases.iter().for_each(|(entity, material)| holders.entry(material).or_default().push(entity));

    let mut sources = EntityHashSet::new();
    for id in materials.ids().collect::<Vec<_>>() {
        let Some(mut material) = materials.get_mut(id) else { continue };
        let holders = holders.remove(&id).unwrap_or_default();
        // The game's own fluid, or else one that is running already.
        let rank = |entity: &Entity| (!fluids.contains(*entity), lent.contains(*entity), entity.index_u32());
        let source = holders.iter().copied().min_by_key(rank);
        sources.extend(source);

        let mut dye = None;
        match source.map(|source| (source, fluids.get_mut(source))) {
            Some((_, Ok((mut fluid, last_lent, images)))) => {
                if let Some(mut last_lent) = last_lent.filter(|lent| differ(&lent.0, &material.fluid)) {
                    let kept =
                        (last_lent.0.obstacles == material.fluid.obstacles).then(|| fluid.obstacles.clone());
                    last_lent.0 = material.fluid.clone();
                    let obstacles = kept.unwrap_or(material.fluid.obstacles.clone());
                    *fluid = Fluid { obstacles, _private: fluid._private.clone(), ..material.fluid.clone() };
                }
                dye = images.map(|images| images.dye().clone());
                let is_seen =
                    |(shown, in_view, is_3d, is_2d): (&InheritedVisibility, &ViewVisibility, _, _)| {
                        if is_3d || is_2d { in_view.get() } else { shown.get() }
                    };
                let others = holders.iter().filter(|holder| Some(**holder) != source);
                if let Some(images) =
                    images.filter(|_| others.filter_map(|other| seen.get(*other).ok()).any(is_seen))
                {
                    images.note_seen_elsewhere();
                }
            }
            Some((source, Err(_))) => {
                commands
                    .entity(source)
                    .try_insert((material.fluid.clone(), LentFluid(material.fluid.clone())));
            }
            None => {}
        }
        if material._private.0 != dye {
            material._private.0 = dye;
        }
    }
    for entity in lent.iter().filter(|entity| !sources.contains(entity)) {
        commands.entity(entity).try_remove::<LentFluid>();
        // One that the game has edited or replaced is the game's.
        if fluids.get(entity).is_ok_and(|(fluid, lent, _)| lent.is_some_and(|lent| !differ(&lent.0, fluid))) {
            commands.entity(entity).try_remove::<Fluid>();
        }
    }
}
