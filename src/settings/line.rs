//! The width and the ends of lines, beams and trails.

use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};

use crate::base::sanitize;

/// The width of a [`FlyLine`](crate::FlyLine), a [`Beam`](crate::Beam) or a
/// [`MotionTrail`](crate::MotionTrail).
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::fly_line"]
pub enum LineWidth {
    /// Logical pixels: the same at any distance.
    Pixels(#[reflect(@0.5..=64.0_f32)] f32),
    /// World units: thinner further away.
    World(#[reflect(@0.005..=1.0_f32)] f32),
}

impl LineWidth {
    /// Logical pixels and world units, of which one is zero.
    pub(crate) fn packed(self) -> Vec2 {
        match self {
            Self::Pixels(pixels) => Vec2::X * sanitize::gain(pixels),
            Self::World(units) => Vec2::Y * sanitize::length(units),
        }
    }
}

/// One end of a [`Beam`](crate::Beam), or of a [`FlyLine::arc`](crate::FlyLine::arc).
#[derive(Reflect, MapEntities, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::beam"]
pub enum BeamEnd {
    /// A fixed point, in the effect's own space.
    Point(Vec3),
    /// Wherever this entity is. Once it is gone, a beam is not drawn, and an arc ends where it was last.
    Entity(#[entities] Entity),
}

impl From<Vec3> for BeamEnd {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

impl From<Entity> for BeamEnd {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

impl BeamEnd {
    pub(crate) fn entity(self) -> Option<Entity> {
        if let Self::Entity(entity) = self { Some(entity) } else { None }
    }

    /// Where it is in the space of the entity `effect`. `None` if either entity is gone.
    pub(crate) fn locate(self, effect: Entity, transforms: &TransformHelper) -> Option<Vec3> {
        match self {
            Self::Point(point) => Some(point),
            Self::Entity(end) => {
                let [own, end] = [effect, end].map(|entity| transforms.compute_global_transform(entity).ok());
                Some(own?.affine().inverse().transform_point3(end?.translation()))
            }
        }
    }
}
