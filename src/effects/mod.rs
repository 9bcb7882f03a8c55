//! One folder for each effect: its plugin, settings, presets and WGSL.

pub(crate) mod beam;
pub(crate) mod blinn_phong;
pub(crate) mod fluid;
pub(crate) mod fly_line;
pub(crate) mod halftone;
pub(crate) mod ink_lines;
pub(crate) mod liquid;
pub(crate) mod motion_trail;
pub(crate) mod outlines;
pub(crate) mod overlays;
pub(crate) mod particles;
pub(crate) mod patterns;
