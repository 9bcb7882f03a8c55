//! All that differs between the versions of Bevy. Each has a file that gives the same names.
//!
//! The package in `bevy_0_20` sets the `cfg` of that name. Shaders test the def `BEVY_0_20`.

#[cfg(not(bevy_0_20))]
mod bevy_0_19;
#[cfg(not(bevy_0_20))]
pub(crate) use bevy_0_19::*;

#[cfg(bevy_0_20)]
mod bevy_0_20;
#[cfg(any(bevy_0_20, test))]
mod wesl;
#[cfg(test)]
mod wesl_tests;
#[cfg(bevy_0_20)]
pub(crate) use bevy_0_20::*;

/// The upper half of the id of each shader that we make.
pub(crate) const SHADER_IDS: u64 = 0x4c1f_a7e2_930b_4d65;

fn has_our_id(shader: &bevy::asset::Handle<bevy::shader::Shader>) -> bool {
    matches!(shader, bevy::asset::Handle::Uuid(id, _) if id.as_u64_pair().0 == SHADER_IDS)
}

/// For property tests, which give the same cases in every run. It is here to be below them all.
#[cfg(test)]
pub(crate) fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(19);
    proptest::test_runner::Config { cases: 64, rng_seed, failure_persistence: None, ..Default::default() }
}
