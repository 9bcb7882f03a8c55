//! Colours one hierarchy without touching its materials.

use bevy::{app::Propagate, prelude::*};

use crate::{
    base::{EffectSteps, Private, Step, ever_spawned, inherit, sanitize},
    draw::tag::{self, HasTexels, ReadsTint},
    table::{MaterialTable, Slot},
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
/// It shows on every lit style, restyled and extended materials included. The nearest `Tint`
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

/// Inherited down the hierarchy.
#[derive(Component, Clone)]
struct TintSlot {
    /// The entity with the `Tint`. A clone of it needs texels of its own.
    owner: Entity,
    slot: Slot,
}

impl PartialEq for TintSlot {
    fn eq(&self, other: &Self) -> bool {
        self.slot.address() == other.slot.address()
    }
}

impl HasTexels for TintSlot {
    fn slot(&self) -> &Slot {
        &self.slot
    }
}

pub(super) fn plugin(app: &mut App) {
    inherit::<TintSlot, Tint>(app);
    app.add_systems(EffectSteps, write_tints.run_if(ever_spawned::<Tint>).in_set(Step::Simulate));
    // Other materials may have their own use for the tag.
    tag::point_at::<TintSlot, With<ReadsTint>>(app);
}

fn write_tints(
    mut commands: Commands,
    tints: Query<(Entity, &Tint, Option<&Propagate<TintSlot>>)>,
    removed: Query<Entity, (With<Propagate<TintSlot>>, Without<Tint>)>,
    mut table: ResMut<MaterialTable>,
) {
    for (entity, tint, source) in &tints {
        let values = [tint.color, tint.flash].map(sanitize::linear);
        if let Some(Propagate(source)) = source.filter(|source| source.0.owner == entity) {
            table.write(source.slot.address(), &values);
        } else if let Some(slot) = table.store(&values) {
            commands.entity(entity).try_insert(Propagate(TintSlot { owner: entity, slot }));
        }
    }
    for entity in &removed {
        commands.entity(entity).try_remove::<Propagate<TintSlot>>();
    }
}
