//! What the settings of many effects are made of, and their files. Nothing here knows the renderer.

mod blending;
mod line;
pub(crate) mod playback;
pub(crate) mod preset;
pub(crate) mod ramp;

pub use blending::Blending;
pub use line::{BeamEnd, LineWidth};
pub use playback::{Clock, Playback, Progress, Repeat};
pub(crate) use playback::{Clocks, Insertion, Stopwatch};
pub use preset::Preset;
pub use ramp::{Ramp, RampUniform};
