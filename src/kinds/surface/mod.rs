//! What lit styles share: the surface's inputs, the lights, and [`Restyle`].

mod bindings;
mod extension;
mod followed_lights;
mod inputs;
mod lighting;
mod lodging;
mod material;
pub(crate) mod paint;
mod plugin;
mod restyle;
mod shade;
mod shade_variants;
mod style;
mod style_values;

use bevy::prelude::*;

pub use extension::RestyleExtensionPlugin;
pub use inputs::Surface;
pub use lighting::{Falloff, LightRig, LightSource, Lighting, RigLight};
pub use material::LitMaterial;
pub use plugin::StylePlugin;
pub(crate) use restyle::painted;
pub use restyle::{KeepMaterials, Restyle, Restyled};
pub use shade::{MaterialShades, Shade};
pub use style::Style;
pub use style_values::StyleValues;

use crate::{base::AppExt, render::OverlayPlugin, version::embed_shaders};

struct SurfacePlugin;

impl Plugin for SurfacePlugin {
    fn build(&self, app: &mut App) {
        app.add_once(OverlayPlugin).add_plugins((restyle::plugin, shade_variants::plugin));
        if app.draws() {
            embed_shaders!(
                app,
                "decals.wgsl",
                "glass.wgsl",
                "indirect_light.wgsl",
                "light_textures.wgsl",
                "lights.wgsl",
                "prepass.wgsl",
                "rect_lights.wgsl",
                "scene_lights.wgsl",
                "shadow_maps.wgsl",
                "surface.wgsl",
                "surface_bindings.wgsl"
            );
            app.add_plugins(followed_lights::plugin);
        }
    }

    fn finish(&self, app: &mut App) {
        if app.draws() && !painted::has_painter(app) {
            embed_shaders!(app, "unpainted.wgsl");
        }
    }
}
