//! Counts frames, and asks for the next one while anything moves.

use std::sync::atomic::{AtomicBool, Ordering};

use bevy::{prelude::*, window::RequestRedraw};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Frames>().add_systems(Last, end_frame);
}

#[derive(Resource, Default)]
pub struct Frames {
    count: u64,
    wants_another: AtomicBool,
}

impl Frames {
    pub(crate) fn count(&self) -> u64 {
        self.count
    }

    /// Wakes an app that draws only on input, as under `UpdateMode::Reactive`.
    pub(crate) fn request_another(&self) {
        self.wants_another.store(true, Ordering::Relaxed);
    }
}

fn end_frame(mut frames: ResMut<Frames>, redraws: Option<ResMut<Messages<RequestRedraw>>>) {
    frames.count += 1;
    if core::mem::take(frames.wants_another.get_mut())
        && let Some(mut redraws) = redraws
    {
        redraws.write(RequestRedraw);
    }
}
