//! Makes a cloud without a long frame.

use core::{pin::Pin, time::Duration};

use bevy::{
    platform::{cell::SyncCell, time::Instant},
    tasks::futures::now_or_never,
};

use super::{Outcome, Source};

/// The most of a frame that is spent on one job. A small cloud is ready within that.
const SLICE: Duration = Duration::from_millis(4);

type Work = Pin<Box<dyn Future<Output = Outcome> + Send>>;

pub(crate) struct Job {
    work: SyncCell<Work>,
    is_handed_over: bool,
}

impl Job {
    pub(crate) fn at_rest(source: Source) -> Self {
        Self { work: SyncCell::new(Box::pin(super::at_rest(source))), is_handed_over: false }
    }

    pub(crate) fn morph(origin: Source, goal: Source) -> Self {
        Self { work: SyncCell::new(Box::pin(super::morph(origin, goal))), is_handed_over: false }
    }

    /// To be called once in each frame, until it gives its outcome.
    pub(crate) fn poll(&mut self) -> Option<Outcome> {
        let (work, start) = (self.work.get(), Instant::now());
        loop {
            let outcome = now_or_never(work.as_mut());
            if outcome.is_some() || self.is_handed_over {
                return outcome;
            }
            if start.elapsed() > SLICE {
                break;
            }
        }
        // A browser has no other thread, so there it goes on a slice at a time.
        #[cfg(not(target_arch = "wasm32"))]
        {
            let rest = core::mem::replace(work, Box::pin(core::future::pending()));
            (*work, self.is_handed_over) =
                (Box::pin(bevy::tasks::AsyncComputeTaskPool::get().spawn(rest)), true);
        }
        None
    }
}
