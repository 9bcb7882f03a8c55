//! Catches an entity up on what changed while it was `Disabled`, which no query saw.

use bevy::{
    ecs::{component::Mutable, entity_disabling::Disabled},
    prelude::*,
};

use crate::version::OnRemove;

/// Marks `C` as changed when its entity wakes, and with it what Bevy's own systems have missed.
pub(crate) fn refresh_on_waking<C: Component<Mutability = Mutable>>(app: &mut App) {
    app.add_observer(refresh::<C>);
}

fn refresh<C: Component<Mutability = Mutable>>(
    woken: OnRemove<Disabled>,
    mut commands: Commands,
    sleepers: Query<(), (With<C>, With<Disabled>)>,
) {
    if sleepers.contains(woken.entity) {
        commands.entity(woken.entity).queue_silenced(|mut entity: EntityWorldMut| {
            touch::<C>(&mut entity);
            touch::<Transform>(&mut entity);
            touch::<Visibility>(&mut entity);
            touch::<Mesh3d>(&mut entity);
            touch::<Mesh2d>(&mut entity);
        });
    }
}

/// Marks the entity's `C` as changed, if it has one.
pub(crate) fn touch<C: Component<Mutability = Mutable>>(entity: &mut EntityWorldMut) {
    if let Some(mut component) = entity.get_mut::<C>() {
        component.set_changed();
    }
}
