//! Every test that needs an app. They are one binary because each binary links all of Bevy.

mod authoring;
mod beam;
mod fade;
mod fly_line;
mod ground;
mod harness;
mod ink_lines;
mod liquid;
mod lit;
mod materials;
mod motion_trail;
mod page;
mod panel;
mod particles;
mod patterns;
mod pitfalls;
mod pointer;
mod presets;
mod print;
mod properties;
mod reference;
mod restyle;
mod shader_errors;
mod toning;
mod warm_up;
