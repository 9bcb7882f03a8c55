//! Extra entities that draw for an effect whose own has room for only one mesh.
//!
//! They are not its children, which a game would clone, save and walk as its own.

use std::sync::{Arc, Weak};

use bevy::{
    camera::visibility::{NoFrustumCulling, RenderLayers, VisibilityRange, VisibilitySystems},
    prelude::*,
};

use crate::base::{EffectSteps, Step, ever_spawned};

pub(super) fn plugin(app: &mut App) {
    let copies = (copy::<RenderLayers>, copy::<VisibilityRange>, copy::<NoFrustumCulling>);
    app.add_systems(
        EffectSteps,
        (dismiss.in_set(Step::Undress), copies.in_set(Step::Tag)).run_if(ever_spawned::<Helper>),
    )
    .add_systems(
        PostUpdate,
        follow
            .run_if(any_with_component::<Helper>)
            .after(VisibilitySystems::VisibilityPropagate)
            .before(VisibilitySystems::CheckVisibility),
    );
}

/// Is wherever its owner is, and is seen by the same cameras.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Helper {
    pub(super) owner: Entity,
    lease: Weak<()>,
}

/// Keeps a helper in the world until it is dropped.
pub(crate) struct Lease {
    pub(crate) helper: Entity,
    _held: Arc<()>,
}

impl Lease {
    pub(crate) fn spawn(commands: &mut Commands, owner: Entity, look: impl Bundle) -> Self {
        let held = Arc::new(());
        let helper = Helper { owner, lease: Arc::downgrade(&held) };
        Self {
            helper: commands.spawn((helper, look, Visibility::default(), Pickable::IGNORE)).id(),
            _held: held,
        }
    }
}

fn dismiss(mut commands: Commands, helpers: Query<(Entity, &Helper)>) {
    for (entity, _) in helpers.iter().filter(|(_, helper)| helper.lease.strong_count() == 0) {
        commands.entity(entity).try_despawn();
    }
}

fn copy<C: Component + Clone + PartialEq>(
    mut commands: Commands,
    helpers: Query<(Entity, &Helper, Option<&C>)>,
    owners: Query<&C>,
) {
    for (entity, helper, current) in &helpers {
        match owners.get(helper.owner).ok() {
            wanted if wanted == current => {}
            Some(wanted) => _ = commands.entity(entity).try_insert(wanted.clone()),
            None => _ = commands.entity(entity).try_remove::<C>(),
        }
    }
}

fn follow(
    mut helpers: Query<(&Helper, &mut GlobalTransform, &mut InheritedVisibility)>,
    owners: Query<(&GlobalTransform, &InheritedVisibility), Without<Helper>>,
) {
    for (helper, mut transform, mut visibility) in &mut helpers {
        // A disabled owner is not found.
        let owner = owners.get(helper.owner).ok();
        visibility.set_if_neq(owner.map_or(InheritedVisibility::HIDDEN, |(_, visibility)| *visibility));
        if let Some((place, _)) = owner {
            transform.set_if_neq(*place);
        }
    }
}
