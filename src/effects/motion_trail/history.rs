//! Where an entity has been.

use bevy::prelude::*;

use super::MotionTrail;
use crate::base::sanitize;

/// However high the frame rate, a trail remembers about this many places.
const MAX_PLACES: f64 = 40.0;
/// A long move is a teleport if it is this many times as fast as the last.
const SUDDEN: f32 = 6.0;

/// A blade's base and tip in the world, or a ribbon's point twice.
pub(super) type Edge = [Vec3; 2];

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) edge: Edge,
    pub(super) time: f64,
}

fn distance(a: Edge, b: Edge) -> f32 {
    a[0].distance(b[0]).max(a[1].distance(b[1]))
}

#[derive(Default)]
pub(super) struct History {
    /// Unbroken runs, oldest first. The last place of the open one moves with the entity.
    pub(super) strokes: Vec<Vec<Place>>,
    is_open: bool,
    pub(super) now: f64,
    /// Of the last move.
    speed: f32,
}

impl History {
    /// `edge` is `None` while nothing is being laid.
    pub(super) fn advance(&mut self, seconds: f64, edge: Option<Edge>, trail: &MotionTrail) {
        let (before, lifetime) = (self.now, trail.seconds());
        self.now += seconds;
        match edge.filter(|edge| {
            edge.iter().all(|point| point.abs().max_element() < sanitize::FARTHEST && point.is_finite())
        }) {
            Some(edge) => self.extend(Place { edge, time: self.now }, before, trail),
            None => self.is_open = false,
        }
        // One place beyond the end stays, for the end to slide towards.
        for stroke in &mut self.strokes {
            while stroke.get(1).is_some_and(|next| self.now - next.time >= lifetime) {
                stroke.remove(0);
            }
        }
        let closed = self.strokes.len() - usize::from(self.is_open);
        let mut index = 0..;
        self.strokes.retain(|stroke| index.next() >= Some(closed) || stroke.len() > 1);
    }

    fn extend(&mut self, place: Place, frame_before: f64, trail: &MotionTrail) {
        let stroke = self.strokes.last_mut().filter(|_| self.is_open);
        if let Some((head, stroke)) = stroke.and_then(|stroke| Some((*stroke.last()?, stroke))) {
            let moved = distance(head.edge, place.edge);
            if moved == 0.0 {
                return;
            }
            let speed = moved / (place.time - frame_before).max(1.0e-3) as f32;
            let is_teleport = moved > trail.teleport_distance && speed > SUDDEN * self.speed;
            self.speed = speed;
            if !is_teleport {
                let interval = trail.seconds() / MAX_PLACES;
                let is_crowded = |earlier: &Place| {
                    distance(earlier.edge, head.edge) < trail.min_spacing
                        || head.time - earlier.time < interval
                };
                if frame_before - head.time > interval {
                    // It has rested, and set off only in this frame.
                    stroke.push(Place { time: frame_before, ..head });
                } else if stroke.iter().nth_back(1).is_some_and(is_crowded) {
                    stroke.pop();
                }
                return stroke.push(place);
            }
        }
        self.strokes.push([place].into());
        self.is_open = true;
    }

    /// Whether nothing is left to draw.
    pub(super) fn is_empty(&self) -> bool {
        self.strokes.iter().all(|stroke| stroke.len() < 2)
    }
}

impl MotionTrail {
    pub(super) fn seconds(&self) -> f64 {
        sanitize::within(self.lifetime, 1.0e-3, 1.0e4).into()
    }
}
