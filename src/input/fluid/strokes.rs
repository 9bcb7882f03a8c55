//! Cuts the paths of pointers and brushes, which are known at each frame, into one stroke a step.

use bevy::{picking::pointer::PointerId, prelude::*};

use super::{Splash, splash::Splatter};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hand {
    /// With the camera that it looks through.
    Pointer(PointerId, Entity),
    Brush(Entity),
}

/// Where a hand is in this frame.
pub(super) struct Touch {
    pub(super) hand: Hand,
    pub(super) uv: Vec2,
    pub(super) scale: f32,
    /// Whether it has come here without passing the places between, as across a seam.
    pub(super) has_jumped: bool,
}

struct Track {
    /// `None` once it has left, until the rest of its path is drawn.
    hand: Option<Hand>,
    scale: f32,
    drawn_to: Vec2,
    last_frame: Vec2,
    this_frame: Vec2,
}

#[derive(Default)]
pub(super) struct Strokes {
    tracks: Vec<Track>,
    clicks: Vec<Vec2>,
}

impl Strokes {
    pub(super) fn start_frame(&mut self, mut touches: Vec<Touch>, clicks: impl Iterator<Item = Vec2>) {
        touches.retain(|touch| touch.uv.is_finite());
        for track in &mut self.tracks {
            track.last_frame = track.this_frame;
            match touches.iter().position(|touch| Some(touch.hand) == track.hand && !touch.has_jumped) {
                Some(index) => {
                    let touch = touches.remove(index);
                    (track.this_frame, track.scale) = (touch.uv, touch.scale);
                }
                None => track.hand = None,
            }
        }
        self.tracks.extend(touches.into_iter().map(|Touch { hand, uv, scale, .. }| Track {
            hand: Some(hand),
            scale,
            drawn_to: uv,
            last_frame: uv,
            this_frame: uv,
        }));
        self.clicks.extend(clicks);
    }

    /// Draws as far as this share of the frame.
    pub(super) fn draw(&mut self, share: f32, into: &mut Splatter) {
        self.tracks.retain_mut(|track| {
            let end = track.this_frame + (track.last_frame - track.this_frame) * (1.0 - share);
            into.stroke(track.drawn_to, Splash { scale: track.scale, ..Splash::at(end) });
            track.drawn_to = end;
            track.hand.is_some()
        });
        self.clicks.drain(..).for_each(|uv| into.burst(uv));
    }

    pub(super) fn has_more(&self) -> bool {
        !self.clicks.is_empty() || self.tracks.iter().any(|track| track.drawn_to != track.this_frame)
    }
}
