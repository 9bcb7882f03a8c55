//! Lends a component to a game's entity, and takes it back.
//!
//! A lender asks in every frame for as long as it needs the component. In the first frame that nobody
//! does, the entity is left as the game would have it.

use core::any::TypeId;

use bevy::{
    ecs::{entity_disabling::Disabled, query::QueryData},
    prelude::*,
    reflect::Reflectable,
};

use super::{EffectSteps, Step, reflection::same};

pub(crate) trait Lendable:
    Component + Reflectable + FromReflect + Clone + Default + PartialEq
{
    /// Takes it off, with whatever came with it.
    fn remove(entity: &mut EntityWorldMut) {
        entity.remove::<Self>();
    }

    /// Whether this new offer replaces the `current` component, which began as `lent`. It may first copy
    /// parts of that.
    fn replaces(&mut self, current: &Self, lent: &Self) -> bool {
        same(current, lent)
    }
}

/// The component is ours while it is as it was lent. Once the game edits or replaces it, it is the game's,
/// unless [`Lendable::replaces`] says otherwise.
///
/// This is cloned and saved with the component, so that a copy can tell too.
#[derive(Component, Reflect, Clone)]
#[reflect(Component, Clone)]
#[type_path = "bevy_shaderworks::loan"]
pub(crate) struct Loan<C: Lendable> {
    lent: C,
    /// What the game had there.
    displaced: Option<C>,
    #[reflect(ignore)]
    is_renewed: bool,
}

impl<C: Lendable> Loan<C> {
    pub(crate) fn new(lent: C, displaced: Option<C>) -> Self {
        Self { lent, displaced, is_renewed: true }
    }
}

/// The component that the game has put on an entity, or had there before a loan.
pub(crate) fn own<'a, C: Lendable>(current: Option<&'a C>, loan: Option<&'a Loan<C>>) -> Option<&'a C> {
    match current.zip(loan) {
        Some((current, loan)) if same(current, &loan.lent) => loan.displaced.as_ref(),
        _ => current,
    }
}

/// An entity that may be lent a `C`, in any step before [`Step::TakeBack`].
#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Borrower<C: Lendable> {
    entity: Entity,
    pub(crate) current: Option<&'static C>,
    loan: Option<&'static mut Loan<C>>,
}

impl<C: Lendable> BorrowerItem<'_, '_, C> {
    pub(crate) fn own(&self) -> Option<&C> {
        own(self.current, self.loan.as_deref())
    }

    pub(crate) fn has_loan(&self) -> bool {
        self.loan.is_some()
    }

    /// Whether a lender has asked in this frame.
    pub(crate) fn is_renewed(&self) -> bool {
        self.loan.as_ref().is_some_and(|loan| loan.is_renewed)
    }

    /// Lends `value`, unless the game has a `C` of its own there.
    pub(crate) fn offer(&mut self, commands: &mut Commands, value: &C) {
        self.renew();
        let earlier = self.loan.as_deref().map(|loan| &loan.lent).filter(|lent| !same(*lent, value));
        if self.current.is_some() && earlier.is_none() {
            return;
        }
        let mut component = value.clone();
        if self.current.is_none_or(|current| earlier.is_some_and(|lent| component.replaces(current, lent))) {
            commands.entity(self.entity).try_insert((component, Loan::new(value.clone(), None)));
        }
    }

    /// Lends `value` in place of the game's `C`, and keeps the latest of those for it.
    pub(crate) fn impose(&mut self, commands: &mut Commands, value: C) {
        self.renew();
        if self.current != Some(&value) || self.loan.as_ref().is_none_or(|loan| loan.lent != value) {
            commands.entity(self.entity).try_insert((value.clone(), Loan::new(value, self.own().cloned())));
        }
    }

    fn renew(&mut self) {
        if let Some(loan) = &mut self.loan {
            loan.bypass_change_detection().is_renewed = true;
        }
    }
}

/// Lets systems lend a `C`.
pub(crate) fn add<C: Lendable>(app: &mut App) {
    let take_back = take_back::<C>.run_if(any_with_component::<Loan<C>>);
    app.register_type::<Loan<C>>()
        .add_systems(EffectSteps, take_back.in_set(Step::TakeBack).in_set(TakeBack::of::<C>()));
}

/// Where the loans of one component end, for one that another requires.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TakeBack(TypeId);

impl TakeBack {
    pub(crate) fn of<C: Lendable>() -> Self {
        Self(TypeId::of::<C>())
    }
}

fn take_back<C: Lendable>(mut commands: Commands, mut loans: Query<(Entity, &mut Loan<C>)>) {
    for (entity, mut loan) in &mut loans {
        if !core::mem::take(&mut loan.bypass_change_detection().is_renewed) {
            commands.entity(entity).queue_silenced(end::<C>);
        }
    }
}

/// Ends a loan at once. A component that another has come to require is as that would have brought it.
pub(crate) fn end<C: Lendable>(mut entity: EntityWorldMut) {
    let Some(loan) = entity.take::<Loan<C>>() else { return };
    if entity.get::<C>().is_some_and(|current| same(current, &loan.lent)) {
        match loan.displaced.or_else(|| is_required::<C>(&entity).then(C::default)) {
            Some(own) => _ = entity.insert(own),
            None => C::remove(&mut entity),
        }
    }
}

fn is_required<C: Component>(entity: &EntityWorldMut) -> bool {
    let known = entity.world().components();
    (entity.archetype().components().iter().filter_map(|other| known.get_info(*other)))
        .flat_map(|other| other.required_components().iter_ids())
        .any(|required| Some(required) == entity.world().component_id::<C>())
}

/// Reads the record of a loan that a scene of version 0.1 holds: `convert` puts a [`Loan`] in its place.
///
/// It waits for a step, since a scene inserts an entity's components one by one.
pub(crate) fn migrate<Stored: Component + Reflectable>(
    app: &mut App,
    convert: fn(Stored, &mut EntityWorldMut),
) {
    let migrate = move |mut commands: Commands, loaded: Query<Entity, (With<Stored>, Allow<Disabled>)>| {
        for entity in &loaded {
            commands.entity(entity).queue_silenced(move |mut entity: EntityWorldMut| {
                if let Some(stored) = entity.take::<Stored>() {
                    convert(stored, &mut entity);
                }
            });
        }
    };
    let migrate = migrate.run_if(super::ever_spawned::<Stored>);
    app.register_type::<Stored>().add_systems(EffectSteps, migrate.in_set(Step::Load));
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;
    use proptest::prelude::*;

    use super::*;

    #[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
    struct Value(u8);

    impl Lendable for Value {}

    /// Runs a frame in which `lend` is all that asks.
    fn frame(
        world: &mut World,
        lend: impl Fn(&mut BorrowerItem<Value>, &mut Commands) + Send + Sync + 'static,
    ) {
        let ask = move |mut commands: Commands, mut borrowers: Query<Borrower<Value>, With<Name>>| {
            borrowers.iter_mut().for_each(|mut borrower| lend(&mut borrower, &mut commands));
        };
        world.run_system_once(ask).unwrap();
        world.run_system_once(take_back::<Value>).unwrap();
    }

    proptest! {
        #![proptest_config(crate::version::seeded())]

        /// In each frame the game may write a value below 100, and we may want one from 100 up.
        #[test]
        fn the_entity_has_what_is_wanted_and_then_what_the_game_last_wrote(
            frames in prop::collection::vec((prop::option::weighted(0.2, 0_u8..3), prop::option::of(100_u8..103)), 1..20),
            is_imposed: bool,
        ) {
            let mut world = World::new();
            let (mut entity, mut games) = (world.spawn(Name::default()).id(), None);
            for (index, (written, wanted)) in frames.into_iter().enumerate() {
                if let Some(written) = written {
                    world.entity_mut(entity).insert(Value(written));
                }
                games = written.or(games);
                if index % 3 == 2 {
                    let copy = world.entity_mut(entity).clone_and_spawn();
                    world.despawn(core::mem::replace(&mut entity, copy));
                }
                frame(&mut world, move |borrower, commands| match wanted {
                    Some(wanted) if is_imposed => borrower.impose(commands, Value(wanted)),
                    Some(wanted) => borrower.offer(commands, &Value(wanted)),
                    None => {}
                });
                let expected = if is_imposed { wanted.or(games) } else { games.or(wanted) };
                prop_assert_eq!(world.get::<Value>(entity).copied(), expected.map(Value));
                prop_assert!(wanted.is_some() || !world.entity(entity).contains::<Loan<Value>>());
            }
        }
    }
}
