//! Lets long work be done a little at a time.

use bevy::tasks::futures_lite::future::yield_now;

/// Steps between two pauses. A step handles one point once.
const STEPS: usize = 4096;

/// Pauses the work now and then.
#[derive(Default)]
pub(super) struct Pace(usize);

impl Pace {
    pub(super) async fn spend(&mut self, steps: usize) {
        self.0 += steps;
        if self.0 >= STEPS {
            self.0 = 0;
            yield_now().await;
        }
    }
}
