//! Chooses how a line is drawn, and lays its path out for that shader.

use bevy::prelude::*;

use super::{FlyPath, LineForm};
use crate::kinds::shape::{ShapeMesh, SharedLook};

pub(super) const RIBBON: SharedLook = SharedLook { defs: &[], decal: false, ground: false };
pub(super) const POINTS: SharedLook = SharedLook { defs: &["POINTS"], ..RIBBON };

pub(super) struct Geometry {
    pub(super) points: usize,
    pub(super) is_formula: bool,
    /// A formula's, or else positions with each one's place along the path in `w`.
    pub(super) texels: Vec<Vec4>,
    pub(super) look: SharedLook,
    pub(super) mesh: ShapeMesh,
}

impl Geometry {
    pub(super) fn of(form: LineForm, path: &FlyPath) -> Self {
        if let LineForm::Points(count) = form {
            let places = (0..count).map(|point| point as f32 / (count - 1) as f32);
            return Self {
                points: count as usize,
                is_formula: false,
                texels: places.map(|at| path.position(at).unwrap_or_default().extend(at)).collect(),
                look: POINTS,
                mesh: ShapeMesh::Quads(count),
            };
        }
        let formula = path.formula();
        Self {
            points: path.segments() + 1,
            is_formula: formula.is_some(),
            texels: formula.map_or_else(|| path.points().into(), |formula| formula.texels().into()),
            look: RIBBON,
            mesh: ShapeMesh::Quads(path.segments() as u32),
        }
    }
}
