//! Hands a value down a hierarchy.
//!
//! Bevy's `HierarchyPropagatePlugin` does not see `Disabled` entities, so one that slept through a change
//! would keep the old value for good, and so would all beneath it.

use core::marker::PhantomData;

use bevy::{
    ecs::{entity::EntityHashSet, entity_disabling::Disabled},
    prelude::*,
};

use super::{EffectSteps, Step, ever_spawned};
use crate::version::{OnAdd, OnInsert, OnRemove};

/// Gives its value to this entity and its descendants, down to the next `Origin`.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Origin<C: Component>(pub(crate) C);

/// The entities that may have another nearest [`Origin`] than they had. The list starts with the first
/// origin, so that a game without one keeps none.
#[derive(Resource)]
struct Unsettled<C: Component>(Option<Vec<Entity>>, PhantomData<C>);

/// Keeps a `C` on every entity at or beneath an `Origin<C>`. A `C` must be left out of clones.
pub(crate) fn inherit<C: Component + Clone + PartialEq>(app: &mut App) {
    app.insert_resource(Unsettled::<C>(None, PhantomData))
        .add_observer(|event: OnInsert<(ChildOf, Origin<C>)>, mut unsettled: ResMut<Unsettled<C>>| {
            unsettled.0.iter_mut().for_each(|list| list.push(event.entity));
        })
        .add_observer(|event: OnRemove<(ChildOf, Origin<C>)>, mut unsettled: ResMut<Unsettled<C>>| {
            unsettled.0.iter_mut().for_each(|list| list.push(event.entity));
        })
        .add_systems(EffectSteps, hand_down::<C>.run_if(ever_spawned::<Origin<C>>).in_set(Step::Inherit));
}

/// On every entity at or beneath a `C`: the nearest that has one.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Nearest<C: Component>(pub(crate) Entity, PhantomData<C>);

impl<C: Component> Clone for Nearest<C> {
    fn clone(&self) -> Self {
        Self(self.0, PhantomData)
    }
}

impl<C: Component> PartialEq for Nearest<C> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

/// Keeps a [`Nearest<C>`] on them.
pub(crate) fn find_nearest<C: Component>(app: &mut App) {
    inherit::<Nearest<C>>(app);
    app.add_observer(|added: OnAdd<C>, mut commands: Commands| {
        commands.entity(added.entity).try_insert(Origin(Nearest::<C>(added.entity, PhantomData)));
    })
    .add_observer(|removed: OnRemove<C>, mut commands: Commands| {
        commands.entity(removed.entity).try_remove::<Origin<Nearest<C>>>();
    });
}

fn hand_down<C: Component + Clone + PartialEq>(
    mut commands: Commands,
    mut unsettled: ResMut<Unsettled<C>>,
    origins: Query<(Entity, &Origin<C>), Allow<Disabled>>,
    parents: Query<&ChildOf, Allow<Disabled>>,
    heirs: Query<(Option<&C>, Option<&Children>), Allow<Disabled>>,
) {
    let roots =
        unsettled.0.replace(Vec::new()).unwrap_or_else(|| origins.iter().map(|(entity, _)| entity).collect());
    let mut settled = EntityHashSet::new();
    for root in roots {
        let mut line = core::iter::once(root).chain(parents.iter_ancestors(root));
        let wanted = line.find_map(|entity| origins.get(entity).ok()).map(|(_, origin)| &origin.0);
        let mut family = vec![root];
        while let Some(entity) = family.pop() {
            let Ok((current, children)) = heirs.get(entity) else { continue };
            if current == wanted || !settled.insert(entity) {
                continue;
            }
            match wanted {
                Some(wanted) => commands.entity(entity).try_insert(wanted.clone()),
                None => commands.entity(entity).try_remove::<C>(),
            };
            family.extend(children.into_iter().flatten().filter(|child| !origins.contains(**child)));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::SchedulePlugin;

    #[derive(Component, Clone, Copy, Debug, PartialEq)]
    #[component(clone_behavior = Ignore)]
    struct Value(usize);

    proptest! {
        #![proptest_config(crate::version::seeded())]

        #[test]
        fn each_entity_has_the_value_of_its_nearest_origin_asleep_or_awake(
            changes in prop::collection::vec((0..8_u8, 0..6_usize, 0..6_usize), 1..60),
        ) {
            let mut app = App::new();
            app.add_plugins((SchedulePlugin, inherit::<Value>));
            let world = app.world_mut();
            let entities = [(); 6].map(|()| world.spawn_empty().id());
            for (change, own, other) in changes {
                let mut entity = world.entity_mut(entities[own]);
                match change {
                    0 | 1 if other < own => _ = entity.insert(ChildOf(entities[other])),
                    2 => _ = entity.remove::<ChildOf>(),
                    3 => _ = entity.insert(Origin(Value(other % 3))),
                    4 => _ = entity.remove::<Origin<Value>>(),
                    5 => _ = entity.insert(Disabled),
                    6 => _ = entity.remove::<Disabled>(),
                    _ => {
                        world.run_schedule(EffectSteps);
                        for entity in entities {
                            let mut line = core::iter::successors(Some(entity), |at| Some(world.get::<ChildOf>(*at)?.0));
                            let nearest = line.find_map(|at| Some(&world.get::<Origin<Value>>(at)?.0));
                            prop_assert_eq!(world.get::<Value>(entity), nearest);
                        }
                    }
                }
            }
        }
    }
}
