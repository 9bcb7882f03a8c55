//! What keeps its colour on a printed page.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::helper::Helper;
use crate::base::{Nearest, find_nearest};

pub(super) fn plugin(app: &mut App) {
    find_nearest::<SpotInk>(app);
}

/// Keeps this entity and its descendants in colour on a page that is printed in [`Inks`](crate::Inks), with their
/// beams, trails, markers and outlines: the red scarf in a manga.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn stand_out(mut commands: Commands, scarf: Entity) {
///     commands.entity(scarf).insert(SpotInk);
/// }
/// ```
///
/// It still has the look's bands, hatching and lines.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_shaderworks::spot_ink"]
pub struct SpotInk;

#[derive(SystemParam)]
pub(crate) struct SpotInked<'w, 's> {
    heirs: Query<'w, 's, Entity, With<Nearest<SpotInk>>>,
    helpers: Query<'w, 's, (Entity, &'static Helper)>,
}

impl SpotInked<'_, '_> {
    /// Those beneath a [`SpotInk`], and their helpers.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Entity> {
        let helpers = self.helpers.iter().take_while(|_| !self.heirs.is_empty());
        let helpers = helpers.filter(|(_, helper)| self.heirs.contains(helper.owner));
        self.heirs.iter().chain(helpers.map(|(helper, _)| helper))
    }
}
