//! The WGSL library: functions with no bindings and no shader defs, which any material can import.
//! docs/extending.md lists those that are public.

use bevy::prelude::*;

use crate::version::embed_shaders;

pub(crate) fn plugin(app: &mut App) {
    // Not added as a plugin, which the game may do too.
    noisy_bevy::NoisyShaderPlugin.build(app);
    embed_shaders!(
        app,
        "color.wgsl",
        "dots.wgsl",
        "holes.wgsl",
        "liquid_field.wgsl",
        "phong.wgsl",
        "profiles.wgsl",
        "ramp.wgsl",
        "separation.wgsl"
    );
}
