//! What lit styles share: the surface's inputs, the lights, [`Restyle`] and [`Tint`].

mod extension;
mod inputs;
mod material;
mod restyle;
mod rig;
mod style;
mod tint;
mod twins;

use bevy::prelude::*;

pub use extension::RestyleExtensionPlugin;
pub use inputs::Surface;
pub use material::LitMaterial;
pub use restyle::{KeepMaterials, Restyle, Restyled};
pub use rig::{Falloff, LightRig, LightSource, Lighting, RigLight};
pub use style::{Style, StylePlugin, StyleValues};
pub use tint::Tint;

use crate::{
    base::{AppExt, embed_shaders},
    draw::DrawPlugin,
};

struct SurfacePlugin;

impl Plugin for SurfacePlugin {
    fn build(&self, app: &mut App) {
        app.add_once(DrawPlugin)
            .register_type::<KeepMaterials>()
            .register_type::<Restyled>()
            .register_type::<Tint>();
        if app.draws() {
            embed_shaders!(
                app,
                "glass.wgsl",
                "indirect_light.wgsl",
                "lights.wgsl",
                "prepass.wgsl",
                "scene_lights.wgsl",
                "surface.wgsl",
                "surface_bindings.wgsl"
            );
            app.add_plugins((restyle::plugin, twins::plugin, rig::plugin, tint::plugin));
        }
    }
}
