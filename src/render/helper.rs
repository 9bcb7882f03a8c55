//! Extra entities that draw for an effect whose own has room for only one mesh.
//!
//! They are not its children, which a game would clone, save and walk as its own.

use std::sync::{Arc, Weak};

use bevy::{
    camera::visibility::{NoFrustumCulling, RenderLayers, VisibilityRange, VisibilitySystems},
    ecs::entity_disabling::Disabled,
    prelude::*,
};

use crate::base::{EffectSteps, Step, ever_spawned};

pub(super) fn plugin(app: &mut App) {
    let copies = (copy::<RenderLayers>, copy::<VisibilityRange>, copy::<NoFrustumCulling>);
    app.add_systems(
        EffectSteps,
        (copies.in_set(Step::Inherit), dismiss.in_set(Step::Detach)).run_if(ever_spawned::<Helper>),
    )
    .add_systems(
        PostUpdate,
        follow
            .run_if(any_with_component::<Helper>)
            .after(VisibilitySystems::VisibilityPropagate)
            .before(VisibilitySystems::CheckVisibility),
    );
}

/// Is seen by the same cameras as its owner. Unless it is [`Detached`], it is wherever that is.
/// One that outlives its owner stays as it was.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Helper {
    pub(crate) owner: Entity,
    lease: Weak<()>,
}

/// On a helper that places itself.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Detached;

/// Keeps a helper in the world until it is dropped.
pub(crate) struct Lease {
    pub(crate) helper: Entity,
    _held: Arc<()>,
}

impl Lease {
    pub(crate) fn spawn(commands: &mut Commands, owner: Entity, look: impl Bundle) -> Self {
        let held = Arc::new(());
        let helper = Helper { owner, lease: Arc::downgrade(&held) };
        let helper = commands.spawn((helper, look, Visibility::default(), Pickable::IGNORE)).id();
        // It needs them before its first frame.
        commands.entity(owner).queue_silenced(move |mut owner: EntityWorldMut| {
            owner.clone_components::<(RenderLayers, VisibilityRange, NoFrustumCulling)>(helper);
        });
        Self { helper, _held: held }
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
    owners: Query<Option<&C>>,
) {
    for (entity, helper, current) in &helpers {
        let Ok(wanted) = owners.get(helper.owner) else { continue };
        match wanted {
            wanted if wanted == current => {}
            Some(wanted) => _ = commands.entity(entity).try_insert(wanted.clone()),
            None => _ = commands.entity(entity).try_remove::<C>(),
        }
    }
}

fn follow(
    mut helpers: Query<(&Helper, &mut GlobalTransform, &mut InheritedVisibility, Has<Detached>)>,
    owners: Query<(&GlobalTransform, Has<Disabled>), Without<Helper>>,
    parents: Query<&ChildOf>,
    shown: Query<&InheritedVisibility, Without<Helper>>,
) {
    for (helper, mut transform, mut visibility, is_detached) in &mut helpers {
        let Ok((place, is_disabled)) = owners.get(helper.owner) else { continue };
        // A bone, or a bare point on a blade, has no visibility of its own.
        let mut line = core::iter::once(helper.owner).chain(parents.iter_ancestors(helper.owner));
        let shown =
            line.find_map(|entity| shown.get(entity).ok().copied()).unwrap_or(InheritedVisibility::VISIBLE);
        visibility.set_if_neq(if is_disabled { InheritedVisibility::HIDDEN } else { shown });
        if !is_detached {
            transform.set_if_neq(*place);
        }
    }
}
