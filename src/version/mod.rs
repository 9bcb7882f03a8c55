//! All that differs between the versions of Bevy. Each has a file that gives the same names.
//!
//! The package in `bevy_0_20` sets the `cfg` of that name. Shaders test the def `BEVY_0_20`.

#[cfg(not(bevy_0_20))]
mod bevy_0_19;
#[cfg(not(bevy_0_20))]
pub(crate) use bevy_0_19::*;

#[cfg(bevy_0_20)]
mod bevy_0_20;
#[cfg(bevy_0_20)]
mod wesl;
#[cfg(bevy_0_20)]
pub(crate) use bevy_0_20::*;
