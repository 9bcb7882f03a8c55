//! Catches an entity up on what changed while it was `Disabled`, which no query saw.

use bevy::{
    app::{HierarchyPropagatePlugin, Inherited, Propagate, PropagateSet},
    ecs::{component::Mutable, entity_disabling::Disabled},
    prelude::*,
};

use super::{EffectSteps, Step, ever_spawned};
use crate::version::OnRemove;

/// Marks `C` as changed when its entity wakes.
pub(crate) fn refresh_on_waking<C: Component<Mutability = Mutable>>(app: &mut App) {
    app.add_observer(|woken: OnRemove<Disabled>, mut sleepers: Query<&mut C, With<Disabled>>| {
        if let Ok(mut component) = sleepers.get_mut(woken.entity) {
            component.set_changed();
        }
    });
}

/// Hands a `Propagate<C>` down the hierarchy, once there has been a `Cause`.
pub(crate) fn inherit<C: Component + Clone + PartialEq, Cause: Component>(app: &mut App) {
    app.add_plugins(HierarchyPropagatePlugin::<C>::new(EffectSteps))
        .configure_sets(
            EffectSteps,
            PropagateSet::<C>::default().run_if(ever_spawned::<Cause>).in_set(Step::Inherit),
        )
        .add_observer(inherit_on_waking::<C>);
}

fn inherit_on_waking<C: Component + Clone + PartialEq>(
    woken: OnRemove<Disabled>,
    mut commands: Commands,
    family: Query<(Option<&Propagate<C>>, Option<&Inherited<C>>, Option<&ChildOf>), Allow<Disabled>>,
) {
    let Ok((own, current, parent)) = family.get(woken.entity) else { return };
    let from_parent = || family.get(parent?.parent()).ok()?.1.cloned();
    match own.map(|own| Inherited(own.0.clone())).or_else(from_parent) {
        Some(inherited) => _ = commands.entity(woken.entity).try_insert(inherited),
        None if current.is_some() => _ = commands.entity(woken.entity).try_remove::<Inherited<C>>(),
        None => {}
    }
}
