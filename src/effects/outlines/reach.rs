//! Brings an outline to what is no 3D mesh of its hierarchy: shapes, and flat things.

use bevy::{ecs::entity::EntityHashSet, prelude::*};

use super::Outlined;
use crate::{
    base::{EffectSteps, Is2d, Nearest, Step, ever_spawned},
    render::helper::Helper,
};

#[cfg(feature = "ui")]
type IsFlat = Or<(Is2d, With<Node>)>;
#[cfg(not(feature = "ui"))]
type IsFlat = Is2d;

pub(super) fn plugin(app: &mut App) {
    #[cfg(any(feature = "2d", feature = "ui"))]
    let systems = (reach_shapes, flat::mark).chain();
    #[cfg(not(any(feature = "2d", feature = "ui")))]
    let systems = (reach_shapes, super::pass::report_flat::<Outlined>);
    app.add_systems(EffectSteps, systems.run_if(ever_spawned::<Outlined>).in_set(Step::Write));
}

/// A beam is outlined when it is all there is. The trail of a selected knight's sword is not.
fn reach_shapes(
    mut commands: Commands,
    helpers: Query<(Entity, &Helper, Option<&Nearest<Outlined>>)>,
    heirs: Query<&Nearest<Outlined>>,
    bodies: Query<&Nearest<Outlined>, (Or<(With<Mesh3d>, IsFlat)>, Without<Helper>)>,
) {
    let mut with_body = None;
    for (entity, helper, current) in helpers.iter().take_while(|_| !heirs.is_empty()) {
        let wanted = heirs.get(helper.owner).ok().filter(|outline| {
            !with_body
                .get_or_insert_with(|| bodies.iter().map(|body| body.0).collect::<EntityHashSet>())
                .contains(&outline.0)
        });
        match wanted {
            _ if wanted == current => {}
            Some(wanted) => _ = commands.entity(entity).try_insert(wanted.clone()),
            None => _ = commands.entity(entity).try_remove::<Nearest<Outlined>>(),
        }
    }
}

#[cfg(any(feature = "2d", feature = "ui"))]
mod flat {
    use super::*;
    use crate::{effects::outlines::pass::Highlight, render::cards::FlatOutline};

    pub(super) fn mark(
        mut commands: Commands,
        mut things: Query<(Entity, AnyOf<(&Nearest<Outlined>, &mut FlatOutline)>), IsFlat>,
        outlines: Query<&Outlined, Allow<bevy::ecs::entity_disabling::Disabled>>,
    ) {
        for (thing, (nearest, current)) in &mut things {
            let wanted = nearest.map(|nearest| nearest.0).and_then(|owner| {
                let look = outlines.get(owner).ok()?.look()?;
                Some(FlatOutline { owner, color: look.color, sizes: look.shape.xy() })
            });
            match (wanted, current) {
                (Some(wanted), Some(mut current)) => *current = wanted,
                (Some(wanted), None) => _ = commands.entity(thing).try_insert(wanted),
                (None, Some(_)) => _ = commands.entity(thing).try_remove::<FlatOutline>(),
                (None, None) => {}
            }
        }
    }
}
