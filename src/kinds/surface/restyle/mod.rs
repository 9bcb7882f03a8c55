//! Says which style each mesh of a hierarchy should have. `twins.rs` draws it so.

mod edits;
mod foreign;
pub(crate) mod painted;
pub(super) mod twins;

use core::any::TypeId;

use bevy::{
    ecs::{entity::EntityMapper, entity_disabling::Disabled},
    prelude::*,
};

use super::Style;
use crate::{
    base::{
        AppExt, EffectSteps, NeedsPlugin, Origin, Step, check_plugin, ever_spawned, inherit,
        map_entities_within,
    },
    version::{OnAdd, OnRemove},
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
///   batch. Unlit materials take no light. A [`LiquidMaterial`](crate::LiquidMaterial) is restyled if
///   it is `lit`, and keeps its component.
/// - A restyled mesh keeps its `MeshMaterial3d<StandardMaterial>`, to edit, replace or remove as usual,
///   and gains [`Restyled`]. Edits to that material show a frame later.
/// - A material of the game's own is left as it is, and named once in the log, unless it is
///   registered with a [`RestyleExtensionPlugin`](crate::authoring::RestyleExtensionPlugin).
/// - When a mesh on screen needs a shader that is not compiled yet, it keeps its old look
///   until that is ready. [`WarmUp`](crate::WarmUp) avoids the wait.
/// - [`Surface`](super::Surface) has what is carried over. Parallax, clearcoat, anisotropy, diffuse transmission
///   and attenuation are not.
#[derive(Component, Reflect, Clone, Debug, Default, Deref, DerefMut)]
#[reflect(Component, Default, Clone)]
#[component(map_entities = map_style_entities::<S, _>, on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::surface::restyle"]
pub struct Restyle<S: Style>(pub S);

impl<S: Style> NeedsPlugin for Restyle<S> {
    fn names() -> [String; 2] {
        let style = S::short_type_path();
        let is_ours = S::crate_name() == Some("bevy_shaderworks");
        [
            format!("Restyle<{style}>"),
            if is_ours { format!("{style}Plugin") } else { format!("StylePlugin::<{style}>::default()") },
        ]
    }
}

fn map_style_entities<S: Style, M: EntityMapper>(restyle: &mut Restyle<S>, mapper: &mut M) {
    map_entities_within(&mut restyle.0, mapper);
}

/// Leaves this entity and its descendants out of any [`Restyle`] above it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_shaderworks::surface::restyle"]
pub struct KeepMaterials;

/// On a mesh while a [`Restyle`] draws it.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Clone)]
#[type_path = "bevy_shaderworks::surface::restyle"]
pub struct Restyled {
    original: Handle<StandardMaterial>,
}

impl Restyled {
    /// The mesh's own material.
    pub fn original(&self) -> &Handle<StandardMaterial> {
        &self.original
    }
}

/// Beside a `Restyle`, for code that knows no style.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct ActiveStyle {
    style: TypeId,
    /// A hash of the style's type and its shader defs.
    shaders: u64,
    drawn: edits::Drawn,
    remove: fn(&mut EntityCommands),
}

/// Inherited down the hierarchy.
#[derive(Component, Clone, PartialEq)]
#[component(clone_behavior = Ignore)]
pub(super) struct StyleSource {
    /// The entity with the `Restyle`, and the type of its style; `None` beneath a [`KeepMaterials`].
    style: Option<(Entity, TypeId)>,
    shaders: u64,
    /// Differs after each edit, so that descendants notice.
    edition: u32,
}

pub(super) fn plugin(app: &mut App) {
    app.register_type::<KeepMaterials>().register_type::<Restyled>();
    if app.draws() {
        inherit::<StyleSource>(app);
        app.add_plugins((twins::plugin, foreign::plugin)).add_systems(
            EffectSteps,
            mark_sources.run_if(ever_spawned::<ActiveStyle>).in_set(Step::Simulate),
        );
    }
}

pub(super) fn add_style<S: Style>(app: &mut App) {
    app.add_observer(replace_other_style::<S>).add_observer(end_style::<S>).add_systems(
        EffectSteps,
        edits::note::<S>.run_if(ever_spawned::<Restyle<S>>).in_set(Step::Simulate).before(mark_sources),
    );
    twins::add::<S, StandardMaterial>(app);
    painted::add_style::<S>(app);
}

fn replace_other_style<S: Style>(
    added: OnAdd<Restyle<S>>,
    mut commands: Commands,
    active: Query<&ActiveStyle, Allow<Disabled>>,
) {
    let mut entity = commands.entity(added.entity);
    entity.try_insert(ActiveStyle {
        style: TypeId::of::<S>(),
        shaders: 0,
        drawn: None,
        remove: |entity| _ = entity.try_remove::<Restyle<S>>(),
    });
    if let Ok(other) = active.get(added.entity)
        && other.style != TypeId::of::<S>()
    {
        (other.remove)(&mut entity);
    }
}

fn end_style<S: Style>(
    removed: OnRemove<Restyle<S>>,
    mut commands: Commands,
    active: Query<&ActiveStyle, Allow<Disabled>>,
) {
    if active.get(removed.entity).is_ok_and(|active| active.style == TypeId::of::<S>()) {
        commands.entity(removed.entity).try_remove::<ActiveStyle>();
    }
}

fn mark_sources(
    mut commands: Commands,
    changed: Query<Entity, (Or<(Changed<ActiveStyle>, Added<KeepMaterials>)>, Allow<Disabled>)>,
    mut removed: (RemovedComponents<ActiveStyle>, RemovedComponents<KeepMaterials>),
    roles: Query<(Option<&ActiveStyle>, Has<KeepMaterials>), Allow<Disabled>>,
    mut edition: Local<u32>,
) {
    *edition = edition.wrapping_add(1);
    for entity in changed.iter().chain(removed.0.read()).chain(removed.1.read()) {
        match roles.get(entity) {
            Ok((None, false)) => _ = commands.entity(entity).try_remove::<Origin<StyleSource>>(),
            Ok((styled, _)) => {
                _ = commands.entity(entity).try_insert(Origin(StyleSource {
                    style: styled.map(|active| (entity, active.style)),
                    shaders: styled.map_or(0, |active| active.shaders),
                    edition: *edition,
                }))
            }
            Err(_) => {}
        }
    }
}
