//! Every test that needs an app. They are one binary because each binary links all of Bevy.

mod anchors;
mod authoring;
mod batching;
mod beam;
mod fade;
mod fluid;
mod fly_line;
mod fly_routes;
mod ground;
mod harness;
mod ink_lines;
mod light_kinds;
mod liquid;
mod liquid_options;
mod lit;
mod materials;
mod motion_trail;
mod outlines;
mod overlays;
mod page;
mod panel;
mod particles;
mod patterns;
mod pens;
mod pitfalls;
mod pointer;
mod presets;
mod press;
mod print;
mod reference;
mod restyle;
mod shade;
mod shader_errors;
mod shadow_maps;
mod stored;
mod toning;
mod versions;
mod warm_up;

/// Compiles only while no name is in both preludes, where it would be ambiguous in every game.
#[deny(ambiguous_glob_reexports)]
pub mod preludes {
    pub use bevy::prelude::*;
    pub use bevy_shaderworks::prelude::*;
}
