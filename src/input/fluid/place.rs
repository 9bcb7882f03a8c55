//! Where a fluid lies: its plane, the shape of that, and the hands on it.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};

use super::{
    Fluid,
    strokes::{Hand, Touch},
};
use crate::{
    base::{EffectSteps, Step, ever_spawned, sanitize},
    input::pointer::{IsPlane2d, PlaneHits, PlaneLender, PointerPlane, TrailBrush},
};

/// A longer plane gets cells that are not square.
const LONGEST: f32 = 16.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EffectSteps, lend_planes.run_if(ever_spawned::<Fluid>).in_set(Step::Input));
}

fn lend_planes(fluids: Query<Entity, With<Fluid>>, mut planes: PlaneLender) {
    fluids.iter().for_each(|entity| planes.offer(entity));
}

#[derive(QueryData)]
pub(super) struct Place {
    pub(super) entity: Entity,
    plane: Option<(&'static PointerPlane, &'static PlaneHits)>,
    camera: Option<&'static Camera>,
    #[cfg(feature = "ui")]
    node: Option<(&'static ComputedNode, &'static UiGlobalTransform, &'static ComputedUiTargetCamera)>,
}

#[derive(SystemParam)]
pub(super) struct Surroundings<'w, 's> {
    brushes: Query<'w, 's, (Entity, &'static TrailBrush)>,
    cameras: Query<'w, 's, &'static Camera>,
    planes_2d: Query<'w, 's, (), IsPlane2d>,
    transforms: TransformHelper<'w, 's>,
}

impl Surroundings<'_, '_> {
    /// A `GlobalTransform` would be a frame old.
    fn transform(&self, entity: Entity) -> GlobalTransform {
        self.transforms.compute_global_transform(entity).unwrap_or_default()
    }

    /// In UV of the camera's viewport.
    fn seen_at(&self, camera: Entity, position: Vec3) -> Option<Vec2> {
        let ndc = self.cameras.get(camera).ok()?.world_to_ndc(&self.transform(camera), position)?;
        (0.0..=1.0).contains(&ndc.z).then(|| ndc.xy() * Vec2::new(0.5, -0.5) + 0.5)
    }
}

impl PlaceItem<'_, '_> {
    fn size(&self, around: &Surroundings) -> Option<Vec2> {
        #[cfg(feature = "ui")]
        if let Some((node, ..)) = self.node {
            return Some(node.size());
        }
        if let Some(camera) = self.camera {
            return camera.logical_viewport_size();
        }
        Some(self.plane?.0.world_size(&around.transform(self.entity)))
    }

    /// The plane's size over its shorter side, once it has one.
    pub(super) fn sides(&self, around: &Surroundings) -> Option<Vec2> {
        let size = self.size(around).filter(|size| size.is_finite() && size.min_element() > 0.0)?;
        Some((size / size.min_element()).min(Vec2::splat(LONGEST)))
    }

    fn under(&self, brush: &TrailBrush, position: Vec3, around: &Surroundings) -> Option<Vec2> {
        #[cfg(feature = "ui")]
        if let Some((node, transform, camera)) = self.node {
            let camera = brush.map.and(camera.get())?;
            let viewport = around.cameras.get(camera).ok()?.physical_viewport_size()?.as_vec2();
            return Some(
                node.normalize_point(*transform, around.seen_at(camera, position)? * viewport)? + 0.5,
            );
        }
        let reach = if around.planes_2d.contains(self.entity) { f32::INFINITY } else { brush.reach };
        match self.camera {
            Some(_) => around.seen_at(self.entity, position),
            None => self.plane?.0.uv_beneath(&around.transform(self.entity), position, reach),
        }
    }

    pub(super) fn touches(&self, fluid: &Fluid, around: &Surroundings) -> Vec<Touch> {
        let pointers = (self.plane.iter().flat_map(|(_, hits)| hits.iter()))
            .filter(|hit| hit.pressed || !fluid.needs_press)
            .map(|hit| Touch {
                hand: Hand::Pointer(hit.pointer, hit.camera),
                uv: hit.uv,
                scale: 1.0,
                has_jumped: hit.previous_uv.is_none(),
            });
        let brushes =
            around.brushes.iter().filter(|(_, brush)| brush.map.is_none_or(|map| map == self.entity));
        let brushes = brushes.filter_map(|(entity, brush)| {
            let uv = self.under(brush, around.transform(entity).translation(), around)?;
            Some(Touch {
                hand: Hand::Brush(entity),
                uv,
                scale: sanitize::within(brush.scale, 0.0, 100.0),
                has_jumped: false,
            })
        });
        pointers.chain(brushes).collect()
    }

    pub(super) fn clicks(&self) -> impl Iterator<Item = Vec2> {
        self.plane.iter().flat_map(|(_, hits)| hits.iter()).filter(|hit| hit.just_pressed).map(|hit| hit.uv)
    }
}
