//! Extra entities that draw for an effect, so that its own keeps whatever mesh the game gave it.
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
    app.add_systems(
        EffectSteps,
        (copy_from_owners.in_set(Step::Inherit), dismiss.in_set(Step::Dismiss))
            .run_if(ever_spawned::<Helper>),
    )
    .add_systems(
        PostUpdate,
        follow
            .run_if(any_with_component::<Helper>)
            .in_set(FollowOwners)
            .after(VisibilitySystems::VisibilityPropagate)
            .before(VisibilitySystems::CheckVisibility),
    );
}

/// Where helpers are given their place in the world.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FollowOwners;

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
    held: Arc<()>,
}

impl Lease {
    pub(crate) fn spawn(commands: &mut Commands, owner: Entity, look: impl Bundle) -> Self {
        let held = Arc::new(());
        let helper = commands.spawn((Self::parts(owner, &held), look)).id();
        commands.queue(move |world: &mut World| copy_at_once(world, owner, helper));
        Self { helper, held }
    }

    pub(crate) fn spawn_now(world: &mut World, owner: Entity, look: impl Bundle) -> Self {
        let held = Arc::new(());
        let helper = world.spawn((Self::parts(owner, &held), look)).id();
        copy_at_once(world, owner, helper);
        Self { helper, held }
    }

    /// False once the game has despawned the helper, as it may when it clears its world between levels.
    pub(crate) fn is_alive(&self) -> bool {
        Arc::weak_count(&self.held) > 0
    }

    fn parts(owner: Entity, held: &Arc<()>) -> impl Bundle {
        (Helper { owner, lease: Arc::downgrade(held) }, Visibility::default(), Pickable::IGNORE)
    }
}

/// It needs them before its first frame.
fn copy_at_once(world: &mut World, owner: Entity, helper: Entity) {
    fn copy<C: Component + Clone>(world: &mut World, owner: Entity, helper: Entity) {
        if let Some(component) = world.get::<C>(owner).cloned() {
            _ = world.get_entity_mut(helper).map(|mut helper| _ = helper.insert(component));
        }
    }
    copy::<RenderLayers>(world, owner, helper);
    copy::<VisibilityRange>(world, owner, helper);
    copy::<NoFrustumCulling>(world, owner, helper);
}

fn dismiss(mut commands: Commands, helpers: Query<(Entity, &Helper)>) {
    for (entity, _) in helpers.iter().filter(|(_, helper)| helper.lease.strong_count() == 0) {
        commands.entity(entity).try_despawn();
    }
}

type Copied<'a> = (Option<&'a RenderLayers>, Option<&'a VisibilityRange>, Option<&'a NoFrustumCulling>);

fn copy_from_owners(
    mut commands: Commands,
    helpers: Query<(Entity, &Helper, Copied)>,
    owners: Query<Copied>,
) {
    fn copy<C: Component + Clone>(helper: &mut EntityCommands, wanted: Option<&C>) {
        match wanted {
            Some(wanted) => helper.try_insert(wanted.clone()),
            None => helper.try_remove::<C>(),
        };
    }
    for (entity, helper, current) in &helpers {
        if let Some(wanted) = owners.get(helper.owner).ok().filter(|wanted| *wanted != current) {
            let mut helper = commands.entity(entity);
            copy(&mut helper, wanted.0);
            copy(&mut helper, wanted.1);
            copy(&mut helper, wanted.2);
        }
    }
}

fn follow(
    mut helpers: Query<(&Helper, &mut GlobalTransform, &mut InheritedVisibility, Has<Detached>)>,
    owners: Query<(&GlobalTransform, Option<&InheritedVisibility>, Has<Disabled>), Without<Helper>>,
    parents: Query<&ChildOf>,
    shown: Query<&InheritedVisibility, Without<Helper>>,
) {
    for (helper, mut transform, mut visibility, is_detached) in &mut helpers {
        let Ok((place, own, is_disabled)) = owners.get(helper.owner) else { continue };
        // A bone, or a bare point on a blade, has no visibility of its own.
        let inherited = || parents.iter_ancestors(helper.owner).find_map(|entity| shown.get(entity).ok());
        let shown = own.or_else(inherited).copied().unwrap_or(InheritedVisibility::VISIBLE);
        visibility.set_if_neq(if is_disabled { InheritedVisibility::HIDDEN } else { shown });
        if !is_detached {
            transform.set_if_neq(*place);
        }
    }
}
