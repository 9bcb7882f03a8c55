//! Colours one hierarchy without touching its materials.

use bevy::{
    app::{HierarchyPropagatePlugin, Propagate, PropagateSet},
    mesh::MeshTag,
    prelude::*,
};

use crate::{
    private::Private,
    sanitize,
    shared::{EffectSteps, Step, ever_spawned},
    table::{Slot, Table},
};

/// Tints or flashes this entity and its descendants, and no other mesh that shares their
/// materials. Changing it every frame writes no material.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn hit(mut commands: Commands, goblin: Entity) {
///     commands.entity(goblin).insert(Tint::flash(Color::WHITE));
/// }
///
/// fn recover(time: Res<Time>, mut tints: Query<&mut Tint>) {
///     for mut tint in &mut tints {
///         let left = tint.flash.alpha() - 5.0 * time.delta_secs();
///         tint.flash.set_alpha(left.max(0.0));
///     }
/// }
/// ```
///
/// It shows on halftone and Blinn-Phong materials, restyled ones included. The nearest `Tint`
/// above a mesh wins. It borrows those meshes' `MeshTag`, and gives it back when removed.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, Clone)]
pub struct Tint {
    /// Multiplies the base colour. Its alpha is not used.
    pub color: Color,
    /// Covers the finished, lit colour, by its alpha.
    pub flash: Color,
    #[doc(hidden)]
    #[reflect(ignore)]
    pub _private: Private,
}

impl Default for Tint {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}

impl Tint {
    /// Multiplies the base colour by `color`.
    pub fn new(color: impl Into<Color>) -> Self {
        Self { color: color.into(), flash: Color::WHITE.with_alpha(0.0), _private: default() }
    }

    /// Covers the lit colour with `flash`, by its alpha.
    pub fn flash(flash: impl Into<Color>) -> Self {
        Self { flash: flash.into(), ..default() }
    }
}

#[derive(Component, Clone)]
struct TintSlot(Slot);

impl PartialEq for TintSlot {
    fn eq(&self, other: &Self) -> bool {
        self.0.address() == other.0.address()
    }
}

/// The tag that a mesh had before it was tinted.
#[derive(Component)]
struct BorrowedTag(MeshTag);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(HierarchyPropagatePlugin::<TintSlot>::new(EffectSteps))
        .configure_sets(
            EffectSteps,
            PropagateSet::<TintSlot>::default().run_if(ever_spawned::<Tint>).in_set(Step::Inherit),
        )
        .add_systems(
            EffectSteps,
            (write_tints.in_set(Step::Simulate), return_tags.in_set(Step::Write))
                .run_if(ever_spawned::<Tint>),
        );
}

/// Tags only meshes with a lit material `M`: other materials may have their own use for the tag.
pub(super) fn add_systems<M: Material>(app: &mut App) {
    app.add_systems(EffectSteps, borrow_tags::<M>.run_if(ever_spawned::<Tint>).in_set(Step::Write));
}

fn write_tints(
    mut commands: Commands,
    tints: Query<(Entity, &Tint, Option<&Propagate<TintSlot>>), Changed<Tint>>,
    removed: Query<Entity, (With<Propagate<TintSlot>>, Without<Tint>)>,
    mut table: ResMut<Table>,
) {
    for (entity, tint, slot) in &tints {
        let values = [tint.color, tint.flash].map(sanitize::linear);
        if let Some(Propagate(TintSlot(slot))) = slot {
            table.write(slot.address(), &values);
        } else if let Some(slot) = table.store(&values) {
            commands.entity(entity).try_insert(Propagate(TintSlot(slot)));
        }
    }
    for entity in &removed {
        commands.entity(entity).try_remove::<Propagate<TintSlot>>();
    }
}

fn borrow_tags<M: Material>(
    mut commands: Commands,
    meshes: Query<
        (Entity, &TintSlot, Option<&MeshTag>),
        (With<MeshMaterial3d<M>>, Or<(Changed<TintSlot>, Added<MeshMaterial3d<M>>)>),
    >,
) {
    for (entity, TintSlot(slot), own) in &meshes {
        commands
            .entity(entity)
            .try_insert_if_new(BorrowedTag(own.cloned().unwrap_or_default()))
            .try_insert(slot.tag());
    }
}

fn return_tags(mut commands: Commands, meshes: Query<(Entity, &BorrowedTag), Without<TintSlot>>) {
    for (entity, BorrowedTag(own)) in &meshes {
        commands.entity(entity).try_insert(own.clone()).try_remove::<BorrowedTag>();
    }
}
