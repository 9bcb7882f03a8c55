//! Chooses how a line is drawn, and lays its path out for that shader.

use std::sync::Arc;

use bevy::prelude::*;

use super::{FlyLine, LineForm, LineWidth, path::ARC_SEGMENTS};
use crate::{draw::ShapeMesh, playback::Repeat};

/// In logical pixels. Up to this width, nobody can see that a thread's joints are not round.
const WIDEST_THREAD: f32 = 4.0;

/// Each has a shader of its name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Technique {
    Ribbon,
    Thread,
    Points,
}

#[derive(Clone, PartialEq)]
pub(super) struct Geometry {
    path: Arc<[Vec4]>,
    pub(super) points: usize,
    pub(super) technique: Technique,
    pub(super) mesh: ShapeMesh,
}

fn suits_a_thread(line: &FlyLine) -> bool {
    matches!(line.width, LineWidth::Pixels(pixels) if pixels <= WIDEST_THREAD)
        && line.path_opacity == 0.0
        && line.playback.repeat != Repeat::PingPong
        // A thread reads its ramp only at its vertices.
        && line.ramp.stops.iter().all(|stop| stop.at == 0.0 || stop.at == 1.0)
        && line.path.is_arc_or_straight()
}

impl Geometry {
    pub(super) fn of(line: &FlyLine) -> Self {
        let path = line.path.points().clone();
        let (technique, points, mesh) = match line.form {
            LineForm::Points(count) => (Technique::Points, count as usize, ShapeMesh::Quads(count)),
            // The points that the tail can touch, three to wrap round, and one to close the strip.
            LineForm::Ribbon if suits_a_thread(line) => (
                Technique::Thread,
                ARC_SEGMENTS + 1,
                ShapeMesh::Strip((line.tail_share() * ARC_SEGMENTS as f32).ceil() as u32 + 6),
            ),
            LineForm::Ribbon => (Technique::Ribbon, path.len(), ShapeMesh::Quads(path.len() as u32 - 1)),
        };
        Self { path, points, technique, mesh }
    }

    /// The sharpest second derivative of position by place, from which a thread's shader works
    /// out how few segments will still look smooth.
    pub(super) fn bend(&self) -> f32 {
        let bend = |points: &[Vec4]| {
            let rate = |step: Vec4| step.truncate() / step.w;
            let change = rate(points[2] - points[1]) - rate(points[1] - points[0]);
            2.0 * change.length() / (points[2].w - points[0].w)
        };
        self.path.windows(3).map(bend).fold(0.0, f32::max)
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
