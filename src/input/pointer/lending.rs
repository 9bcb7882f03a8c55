//! Gives a plane to an entity whose effect needs one.

use bevy::{camera::primitives::Aabb, ecs::system::SystemParam, prelude::*};

use super::{PlaneHits, PointerPlane, TrailMap};
use crate::base::loan::{self, Borrower, Lendable, Loan};

pub(super) fn plugin(app: &mut App) {
    loan::add::<PointerPlane>(app);
    loan::add::<TrailMap>(app);
    loan::migrate(app, |LentPlane(plane), entity| _ = entity.insert(Loan::new(plane, None)));
    loan::migrate(app, |Helpers { plane, trail }, entity| {
        fn mark_lent<C: Lendable>(entity: &mut EntityWorldMut, is_lent: bool) {
            if let Some(lent) = entity.get::<C>().filter(|_| is_lent).cloned() {
                entity.insert(Loan::new(lent, None));
            }
        }
        mark_lent::<PointerPlane>(entity, plane);
        mark_lent::<TrailMap>(entity, trail);
    });
}

impl Lendable for PointerPlane {
    fn remove(entity: &mut EntityCommands) {
        entity.try_remove::<(Self, PlaneHits)>();
    }
}

impl Lendable for TrailMap {}

#[derive(SystemParam)]
pub(crate) struct PlaneLender<'w, 's> {
    commands: Commands<'w, 's>,
    entities: Query<'w, 's, (Borrower<PointerPlane>, Option<&'static Aabb>, Has<Mesh3d>, Has<Mesh2d>)>,
}

impl PlaneLender<'_, '_> {
    /// Offers a plane for this frame, unless the entity has a mesh that none fits.
    pub(crate) fn offer(&mut self, entity: Entity) {
        let Ok((mut borrower, bounds, is_3d, is_2d)) = self.entities.get_mut(entity) else { return };
        if let Some(plane) =
            if is_3d || is_2d { bounds.and_then(PointerPlane::fitted) } else { Some(default()) }
        {
            borrower.offer(&mut self.commands, &plane);
        }
    }
}

/// A fluid's [`Loan`] of a plane, as scenes of version 0.1 hold it.
#[derive(Component, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_shaderworks::fluid::place"]
struct LentPlane(PointerPlane);

/// The same for liquid, which said only which components were lent.
#[derive(Component, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_shaderworks::liquid::input"]
struct Helpers {
    plane: bool,
    trail: bool,
}
