//! The four ways to be an effect.

pub(crate) mod flat;
pub(crate) mod shape;
pub(crate) mod surface;
pub(crate) mod view_pass;
