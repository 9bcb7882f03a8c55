//! Gives a plane to an entity whose effect needs one.

use bevy::{camera::primitives::Aabb, ecs::system::SystemParam, platform::collections::HashMap, prelude::*};

use super::{PlaneHits, PointerPlane, TrailMap};
use crate::base::{
    EffectSteps,
    loan::{self, Borrower, Lendable, Loan, TakeBack},
    proportions::Stretch,
};

pub(super) fn plugin(app: &mut App) {
    loan::add::<PointerPlane>(app);
    loan::add::<TrailMap>(app);
    // A map requires its plane.
    app.configure_sets(EffectSteps, TakeBack::of::<TrailMap>().before(TakeBack::of::<PointerPlane>()));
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
    fn remove(entity: &mut EntityWorldMut) {
        entity.remove::<(Self, PlaneHits)>();
    }
}

impl Lendable for TrailMap {}

#[derive(SystemParam)]
pub(crate) struct PlaneLender<'w, 's> {
    commands: Commands<'w, 's>,
    entities: Query<
        'w,
        's,
        (Borrower<PointerPlane>, Option<&'static Aabb>, (Option<&'static Mesh3d>, Option<&'static Mesh2d>)),
    >,
    meshes: Option<Res<'w, Assets<Mesh>>>,
    /// The size of the picture on each curved mesh, which is measured again when its bounds change.
    sizes: Local<'s, HashMap<AssetId<Mesh>, (Aabb, Vec2)>>,
}

impl PlaneLender<'_, '_> {
    /// Offers a plane for this frame. A mesh has one once it has bounds.
    pub(crate) fn offer(&mut self, entity: Entity) {
        let Ok((mut borrower, bounds, (in_3d, in_2d))) = self.entities.get_mut(entity) else { return };
        let plane = match (in_3d.map(|mesh| mesh.id()).or(in_2d.map(|mesh| mesh.id())), bounds) {
            (None, _) => default(),
            (Some(_), None) => return,
            (Some(id), Some(bounds)) => PointerPlane::fitted(bounds).unwrap_or_else(|| {
                let mesh = |id| self.meshes.as_ref()?.get(id);
                if self.sizes.get(&id).is_none_or(|(known, _)| known != bounds) {
                    self.sizes.retain(|known, _| mesh(*known).is_some());
                    let stretch = mesh(id).and_then(Stretch::of_mesh).unwrap_or(Stretch::of_bounds(bounds));
                    self.sizes.insert(id, (*bounds, vec2(stretch.aspect(Vec3::ONE), 1.0)));
                }
                PointerPlane { on_mesh: true, ..PointerPlane::new(self.sizes[&id].1) }
            }),
        };
        borrower.offer(&mut self.commands, &plane);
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
