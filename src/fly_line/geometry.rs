//! Chooses how a line is drawn, and lays its path out for that shader.

use std::sync::Arc;

use bevy::prelude::*;

use super::{FlyLine, LineForm};
use crate::draw::ShapeMesh;

/// Each has a shader of its name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Technique {
    Ribbon,
    Points,
}

#[derive(Clone, PartialEq)]
pub(super) struct Geometry {
    path: Arc<[Vec4]>,
    pub(super) points: usize,
    pub(super) technique: Technique,
    pub(super) mesh: ShapeMesh,
}

impl Geometry {
    pub(super) fn of(line: &FlyLine) -> Self {
        let path = line.path.points().clone();
        let (technique, points, quads) = match line.form {
            LineForm::Points(count) => (Technique::Points, count as usize, count),
            LineForm::Ribbon | LineForm::Dashes => (Technique::Ribbon, path.len(), path.len() as u32 - 1),
        };
        Self { path, points, technique, mesh: ShapeMesh::Quads(quads) }
    }

    /// Positions, with each one's place along the path in `w`.
    pub(super) fn texels(&self, line: &FlyLine) -> Vec<Vec4> {
        if self.technique == Technique::Ribbon {
            return self.path.to_vec();
        }
        let places = (0..self.points).map(|point| point as f32 / (self.points - 1) as f32);
        places.map(|at| line.path.position(at).unwrap_or_default().extend(at)).collect()
    }
}
