//! Swaps a hierarchy's standard materials for styled ones, and back.

use core::any::TypeId;

use bevy::{
    app::{HierarchyPropagatePlugin, Propagate, PropagateSet},
    platform::collections::HashMap,
    prelude::*,
};

use super::{LitMaterial, Style, Surface};
use crate::{
    pipelines::Compilation,
    shared::{EffectSteps, Step, ever_spawned},
};

/// Draws every `StandardMaterial` on and beneath this entity in a [`Style`], with its colours,
/// textures, metal, glass and alpha kept.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     let hero = assets.load(GltfAssetLabel::Scene(0).from_asset("hero.glb"));
///     commands.spawn((WorldAssetRoot(hero), Restyle(Halftone::comic())));
/// }
/// ```
///
/// It applies to a scene that has yet to load and to children added later. The nearest `Restyle`
/// above a mesh wins, and [`KeepMaterials`] leaves a subtree out. Edit it to change the look,
/// insert another style to replace it, or remove it to bring the originals back.
///
/// # Usage notes
///
/// - Meshes that shared a material and have equal styles share the styled one, so they still
///   batch. Unlit materials stay unlit.
/// - A restyled mesh has [`Restyled`] in place of `MeshMaterial3d<StandardMaterial>`.
/// - When a mesh on screen needs a shader that is not compiled yet, the frame waits for it, so
///   the mesh never blinks out. [`WarmUp`](crate::WarmUp) avoids the wait.
/// - [`Surface`] has what is carried over. Parallax, clearcoat, anisotropy, diffuse transmission
///   and attenuation are not.
#[derive(Component, Reflect, Clone, Debug, Default, Deref, DerefMut)]
#[reflect(Component, Default, Clone)]
pub struct Restyle<S: Style>(pub S);

/// Leaves this entity and its descendants out of any [`Restyle`] above it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Clone)]
pub struct KeepMaterials;

/// On a mesh while a [`Restyle`] has replaced its material.
#[derive(Component, Clone, Debug)]
pub struct Restyled {
    original: Handle<StandardMaterial>,
    remove_styled: fn(&mut EntityCommands),
}

impl Restyled {
    /// The material that the mesh had. Edits to it show a frame later. To give the mesh another,
    /// insert a `MeshMaterial3d<StandardMaterial>` as usual.
    pub fn original(&self) -> &Handle<StandardMaterial> {
        &self.original
    }
}

/// Beside a `Restyle`, for code that knows no style.
#[derive(Component, Clone)]
struct ActiveStyle {
    style: TypeId,
    remove: fn(&mut EntityCommands),
}

/// Inherited down the hierarchy.
#[derive(Component, Clone, PartialEq)]
struct StyleSource {
    /// The entity with the `Restyle`; `None` beneath a [`KeepMaterials`].
    entity: Option<Entity>,
    /// Differs after each edit, so that descendants notice.
    edition: u32,
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Convert;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(HierarchyPropagatePlugin::<StyleSource>::new(EffectSteps))
        .configure_sets(
            EffectSteps,
            (
                PropagateSet::<StyleSource>::default()
                    .run_if(ever_spawned::<ActiveStyle>)
                    .in_set(Step::Inherit),
                Convert.run_if(ever_spawned::<ActiveStyle>).in_set(Step::Build),
            ),
        )
        .add_systems(
            EffectSteps,
            (mark_sources.in_set(Step::Simulate), restore.in_set(Step::Build).before(Convert))
                .run_if(ever_spawned::<ActiveStyle>),
        );
}

pub(super) fn add_systems<S: Style>(app: &mut App) {
    app.insert_resource(StyledMaterials::<S>(Vec::new()))
        .add_observer(replace_other_style::<S>)
        .add_observer(end_style::<S>)
        .add_systems(
            EffectSteps,
            (
                note_edits::<S>
                    .run_if(ever_spawned::<Restyle<S>>)
                    .in_set(Step::Simulate)
                    .before(mark_sources),
                (follow_originals::<S>, convert::<S>).chain().in_set(Convert),
            ),
        );
}

fn replace_other_style<S: Style>(
    added: On<Add, Restyle<S>>,
    mut commands: Commands,
    active: Query<&ActiveStyle>,
) {
    let mut entity = commands.entity(added.entity);
    entity.try_insert(ActiveStyle {
        style: TypeId::of::<S>(),
        remove: |entity| _ = entity.try_remove::<Restyle<S>>(),
    });
    if let Ok(other) = active.get(added.entity)
        && other.style != TypeId::of::<S>()
    {
        (other.remove)(&mut entity);
    }
}

fn end_style<S: Style>(removed: On<Remove, Restyle<S>>, mut commands: Commands, active: Query<&ActiveStyle>) {
    if active.get(removed.entity).is_ok_and(|active| active.style == TypeId::of::<S>()) {
        commands.entity(removed.entity).try_remove::<ActiveStyle>();
    }
}

fn note_edits<S: Style>(mut edited: Query<&mut ActiveStyle, Changed<Restyle<S>>>) {
    edited.iter_mut().for_each(|mut active| active.set_changed());
}

fn mark_sources(
    mut commands: Commands,
    changed: Query<Entity, Or<(Changed<ActiveStyle>, Added<KeepMaterials>)>>,
    mut removed: (RemovedComponents<ActiveStyle>, RemovedComponents<KeepMaterials>),
    roles: Query<(Has<ActiveStyle>, Has<KeepMaterials>)>,
    mut edition: Local<u32>,
) {
    *edition = edition.wrapping_add(1);
    for entity in changed.iter().chain(removed.0.read()).chain(removed.1.read()) {
        match roles.get(entity) {
            Ok((false, false)) => _ = commands.entity(entity).try_remove::<Propagate<StyleSource>>(),
            Ok((styled, _)) => {
                _ = commands.entity(entity).try_insert(Propagate(StyleSource {
                    entity: styled.then_some(entity),
                    edition: *edition,
                }))
            }
            Err(_) => {}
        }
    }
}

fn restore(
    mut commands: Commands,
    meshes: Query<
        (Entity, &Restyled, Option<&StyleSource>, Option<&ViewVisibility>),
        Or<(Changed<StyleSource>, Without<StyleSource>)>,
    >,
    sources: Query<(), With<ActiveStyle>>,
    mut compilation: ResMut<Compilation>,
) {
    for (entity, restyled, source, visibility) in &meshes {
        if !source.and_then(|source| source.entity).is_some_and(|source| sources.contains(source)) {
            let mut entity = commands.entity(entity);
            (restyled.remove_styled)(&mut entity);
            entity.try_remove::<Restyled>().try_insert_if_new(MeshMaterial3d(restyled.original.clone()));
            compilation.wait |= visibility.is_some_and(|visibility| visibility.get());
        }
    }
}

/// For each distinct style in use, the styled twin of each original. Meshes own the twins.
#[derive(Resource)]
struct StyledMaterials<S: Style>(Vec<(S, HashMap<AssetId<StandardMaterial>, AssetId<LitMaterial<S>>>)>);

fn convert<S: Style>(
    mut commands: Commands,
    meshes: Query<
        (
            Entity,
            &StyleSource,
            AnyOf<(&MeshMaterial3d<StandardMaterial>, &Restyled)>,
            Option<&ViewVisibility>,
        ),
        Or<(Changed<StyleSource>, With<MeshMaterial3d<StandardMaterial>>)>,
    >,
    styles: Query<&Restyle<S>>,
    originals: Res<Assets<StandardMaterial>>,
    mut materials: ResMut<Assets<LitMaterial<S>>>,
    mut styled: ResMut<StyledMaterials<S>>,
    mut compilation: ResMut<Compilation>,
) {
    for (entity, source, (standard, restyled), visibility) in &meshes {
        let Some(Restyle(style)) = source.entity.and_then(|source| styles.get(source).ok()) else { continue };
        let Some(original) = standard.map(|standard| &standard.0).or(restyled.map(Restyled::original)) else {
            continue;
        };
        // One that is still loading keeps its standard component, and so is tried again.
        let Some(surface) = originals.get(original).map(Surface::from) else { continue };

        let group = styled.0.iter().position(|(known, _)| known == style).unwrap_or_else(|| {
            styled.0.push((style.clone(), default()));
            styled.0.len() - 1
        });
        let twins = &mut styled.0[group].1;
        let twin = twins.get(&original.id()).and_then(|id| materials.get_strong_handle(*id));
        let twin = twin.unwrap_or_else(|| materials.add(LitMaterial::new(surface, style.clone())));
        twins.insert(original.id(), twin.id());

        let mut entity = commands.entity(entity);
        if let Some(restyled) = restyled {
            (restyled.remove_styled)(&mut entity);
        }
        entity.try_remove::<MeshMaterial3d<StandardMaterial>>().try_insert((
            MeshMaterial3d(twin),
            Restyled {
                original: original.clone(),
                remove_styled: |entity| _ = entity.try_remove::<MeshMaterial3d<LitMaterial<S>>>(),
            },
        ));
        compilation.wait |= visibility.is_some_and(|visibility| visibility.get());
    }
}

fn follow_originals<S: Style>(
    mut original_events: MessageReader<AssetEvent<StandardMaterial>>,
    mut twin_events: MessageReader<AssetEvent<LitMaterial<S>>>,
    originals: Res<Assets<StandardMaterial>>,
    mut materials: ResMut<Assets<LitMaterial<S>>>,
    mut styled: ResMut<StyledMaterials<S>>,
) {
    if twin_events.read().filter(|event| matches!(event, AssetEvent::Removed { .. })).count() > 0 {
        styled.0.retain_mut(|(_, twins)| {
            twins.retain(|_, twin| materials.contains(*twin));
            !twins.is_empty()
        });
    }
    for event in original_events.read() {
        let AssetEvent::Modified { id } = event else { continue };
        for twin in styled.0.iter().filter_map(|(_, twins)| twins.get(id)) {
            if let (Some(original), Some(mut twin)) = (originals.get(*id), materials.get_mut(*twin)) {
                twin.surface = original.into();
            }
        }
    }
}
