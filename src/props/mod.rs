//! Things for showing an effect off: two meshes, and simple movement.

mod meshes;
mod motion;

pub use meshes::{colored_tetrahedron, torus_knot};
pub use motion::{MotionPlugin, Orbit, Spin};
