//! Keeps rig lights, and the form of a [`Shade`](super::Shade), on the entities that they follow.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::{Style, material::HoldsLit};
use crate::{
    base::{EffectSteps, Step, sanitize},
    render::{MaterialTable, Slot},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FollowedLights>().add_systems(PostUpdate, follow.after(TransformSystems::Propagate));
}

/// Two texels for each followed entity: the direction its light comes from, and its position.
#[derive(Resource, Default)]
struct FollowedLights(EntityHashMap<Slot>);

impl FollowedLights {
    fn slot(&mut self, entity: Entity, table: &mut MaterialTable) -> Option<Slot> {
        if !self.0.contains_key(&entity) {
            self.0.insert(entity, table.store(&[Vec4::Y, Vec4::ZERO])?);
        }
        self.0.get(&entity).cloned()
    }
}

/// Gives the lights of every material `M` their texels.
pub(super) fn add_material<S: Style, M: HoldsLit<S>>(app: &mut App) {
    app.add_systems(EffectSteps, link::<S, M>.run_if(resource_changed::<Assets<M>>).in_set(Step::Write));
}

fn link<S: Style, M: HoldsLit<S>>(
    mut materials: ResMut<Assets<M>>,
    mut followed: ResMut<FollowedLights>,
    mut table: ResMut<MaterialTable>,
) {
    let address = |slot: &Option<Slot>| slot.as_ref().map(Slot::address);
    let mut relinked = Vec::new();
    for (id, material) in materials.iter().map(|(id, material)| (id, material.lit())) {
        let lights = material.style.lighting().followed();
        let entity = |index| lights.get(index).copied().unwrap_or(material.surface.shade.form_center);
        let slots = core::array::from_fn(|index| followed.slot(entity(index)?, &mut table));
        if slots.each_ref().map(address) != material.followed.each_ref().map(address) {
            relinked.push((id, slots));
        }
    }
    for (id, slots) in relinked {
        if let Some(mut material) = materials.get_mut(id) {
            material.lit_mut().followed.0 = slots;
        }
    }
}

/// A light whose entity is gone stays where it last was.
fn follow(
    mut followed: ResMut<FollowedLights>,
    transforms: Query<&GlobalTransform>,
    mut table: ResMut<MaterialTable>,
) {
    followed.0.retain(|_, slot| !slot.is_unused());
    for (entity, slot) in &followed.0 {
        if let Ok(transform) = transforms.get(*entity) {
            let from = Vec3::from(transform.affine().matrix3.z_axis).normalize_or_zero();
            table.write(
                slot.address(),
                &[from.extend(0.0), transform.translation().map(sanitize::finite).extend(1.0)],
            );
        }
    }
}
