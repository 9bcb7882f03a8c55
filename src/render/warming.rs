//! The mark of what is drawn only so that its shaders compile.

use bevy::prelude::*;

/// On a `WarmUp` and its descendants, whose clocks stand still. It says which state they should show.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[component(clone_behavior = Ignore)]
pub(crate) enum Warming {
    #[default]
    UnderWay,
    AtRest,
}
