//! Lets pictures with equal materials share one, and so one draw call.

use std::sync::Arc;

use bevy::{ecs::system::SystemParam, platform::collections::HashMap, prelude::*};

use super::material::ParticleMaterial;
use crate::base::WeakHandle;

#[derive(SystemParam)]
pub(super) struct SharedMaterials<'w, 's> {
    materials: ResMut<'w, Assets<ParticleMaterial>>,
    /// Sheets own the materials.
    by_picture: Local<'s, HashMap<AssetId<Image>, Vec<WeakHandle>>>,
}

impl SharedMaterials<'_, '_> {
    /// A handle to this material of `picture`. `current` is rewritten, if only these many `holders` have it.
    pub(super) fn find_or_add(
        &mut self,
        picture: AssetId<Image>,
        material: ParticleMaterial,
        current: Option<(&Handle<ParticleMaterial>, usize)>,
    ) -> Result<Handle<ParticleMaterial>> {
        let known = self.by_picture.entry(picture).or_default();
        let equal = known
            .iter()
            .filter_map(WeakHandle::get)
            .find(|known| self.materials.get(known) == Some(&material));
        Ok(match (equal, current) {
            (Some(equal), _) => equal,
            (None, Some((own @ Handle::Strong(strong), holders))) if Arc::strong_count(strong) <= holders => {
                self.materials.insert(own, material)?;
                own.clone()
            }
            _ => known.push_mut(default()).get_or_add(&mut self.materials, || material),
        })
    }

    /// An edited image may have a new GPU texture, which only a new bind group would see.
    pub(super) fn rebind(&mut self, picture: AssetId<Image>) {
        for handle in self.by_picture.get(&picture).into_iter().flatten().filter_map(WeakHandle::get) {
            self.materials.get_mut(&handle).map(|material| material.into_inner());
        }
    }

    pub(super) fn forget_unused(&mut self) {
        self.by_picture.retain(|_, known| {
            known.retain(|material| material.get::<ParticleMaterial>().is_some());
            !known.is_empty()
        });
    }
}
