//! What lit styles share: the surface's inputs, the lights, [`Restyle`], and what
//! is laid over them: [`Tint`], [`Flash`] and [`Fade`].

mod bindings;
mod extension;
mod fade;
mod flash;
mod inputs;
mod material;
mod overlay;
pub(crate) mod paint;
mod restyle;
mod rig;
mod style;
mod tint;
mod twins;

use bevy::prelude::*;

pub use extension::RestyleExtensionPlugin;
pub use fade::{Fade, FadeEnded, FadeForm};
pub use flash::Flash;
pub use inputs::Surface;
pub use material::LitMaterial;
pub use restyle::{KeepMaterials, Restyle, Restyled};
pub use rig::{Falloff, LightRig, LightSource, Lighting, RigLight};
pub use style::{Style, StylePlugin, StyleValues};
pub use tint::Tint;

use crate::{base::AppExt, draw::DrawPlugin, version::embed_shaders};

struct SurfacePlugin;

impl Plugin for SurfacePlugin {
    fn build(&self, app: &mut App) {
        app.add_once(DrawPlugin)
            .register_type::<KeepMaterials>()
            .register_type::<Restyled>()
            .register_type::<Tint>()
            .add_plugins((fade::plugin, flash::plugin));
        if app.draws() {
            embed_shaders!(
                app,
                "fade.wgsl",
                "glass.wgsl",
                "indirect_light.wgsl",
                "lights.wgsl",
                "paint.wgsl",
                "prepass.wgsl",
                "scene_lights.wgsl",
                "surface.wgsl",
                "surface_bindings.wgsl"
            );
            app.add_plugins((restyle::plugin, twins::plugin, rig::plugin, overlay::plugin));
        }
    }
}
