//! Extra entities that draw for an effect whose own has room for only one mesh.
//!
//! They are not its children, which a game would clone, save and walk as its own.

use std::sync::{Arc, Weak};

use bevy::{
    camera::visibility::{NoFrustumCulling, RenderLayers, VisibilityRange, VisibilitySystems},
    ecs::entity_disabling::Disabled,
    prelude::*,
};

use super::material::ShapeMaterial;
use crate::{
    base::{EffectSteps, Step, ever_spawned},
    version::OnAdd,
};

pub(super) fn plugin(app: &mut App) {
    let copies = || (copy::<RenderLayers>, copy::<VisibilityRange>, copy::<NoFrustumCulling>);
    // Helpers are made in two steps, and need their layers before their first frame.
    app.add_systems(
        EffectSteps,
        (dismiss.in_set(Step::Undress), copies().in_set(Step::Inherit), copies().in_set(Step::Tag))
            .run_if(ever_spawned::<Helper>),
    )
    .add_systems(EffectSteps, despawn_strays.run_if(any_with_component::<Stray>).in_set(Step::Presets))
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
        Self {
            helper: commands.spawn((helper, look, Visibility::default(), Pickable::IGNORE)).id(),
            _held: held,
        }
    }
}

/// Gives a helper a shape's mesh and material.
pub(crate) fn dress<M: ShapeMaterial>(
    helper: &mut EntityCommands,
    mesh: Handle<Mesh>,
    material: Handle<M>,
    is_2d: bool,
) {
    match is_2d {
        #[cfg(feature = "2d")]
        true => helper.try_insert((Mesh2d(mesh), MeshMaterial2d(material))),
        _ => helper.try_insert((Mesh3d(mesh), MeshMaterial3d(material))),
    };
}

/// A scene of a whole world brings helpers that belong to nobody. They are known by their material.
pub(crate) fn sweep_strays<M: ShapeMaterial>(app: &mut App) {
    fn sweep<H: Component>(added: OnAdd<H>, mut commands: Commands, helpers: Query<(), With<Helper>>) {
        if !helpers.contains(added.entity) {
            commands.entity(added.entity).try_insert(Stray);
        }
    }
    app.add_observer(sweep::<MeshMaterial3d<M>>);
    #[cfg(feature = "2d")]
    app.add_observer(sweep::<MeshMaterial2d<M>>);
}

/// Despawned later, since a scene that is being written must find its entities.
#[derive(Component)]
struct Stray;

fn despawn_strays(mut commands: Commands, strays: Query<Entity, With<Stray>>) {
    strays.iter().for_each(|stray| commands.entity(stray).try_despawn());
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
    owners: Query<(&GlobalTransform, Option<&InheritedVisibility>, Has<Disabled>), Without<Helper>>,
) {
    for (helper, mut transform, mut visibility, is_detached) in &mut helpers {
        let Ok((place, shown, is_disabled)) = owners.get(helper.owner) else { continue };
        let shown = shown.copied().unwrap_or(InheritedVisibility::VISIBLE);
        visibility.set_if_neq(if is_disabled { InheritedVisibility::HIDDEN } else { shown });
        if !is_detached {
            transform.set_if_neq(*place);
        }
    }
}
