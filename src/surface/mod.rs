//! What the lit materials share: the surface's inputs, the lights, [`Restyle`] and [`Tint`].

mod inputs;
mod material;
mod restyle;
mod rig;
mod tint;
pub(crate) mod vertex_lights;

use bevy::{asset::embedded_asset, prelude::*, shader::load_shader_library};

pub use inputs::Surface;
pub(crate) use material::Shading;
pub use material::{LitMaterial, Style};
pub use restyle::{KeepMaterials, Restyle, Restyled};
pub use rig::{Falloff, LightRig, LightSource, Lighting, RigLight};
pub use tint::Tint;

use crate::{
    preset,
    shared::{AppExt, SharedPlugin},
    target,
};

struct SurfacePlugin;

impl Plugin for SurfacePlugin {
    fn build(&self, app: &mut App) {
        app.add_once(SharedPlugin).register_type::<KeepMaterials>().register_type::<Tint>();
        if app.draws() {
            load_shader_library!(app, "glass.wgsl");
            load_shader_library!(app, "indirect_light.wgsl");
            load_shader_library!(app, "lights.wgsl");
            load_shader_library!(app, "scene_lights.wgsl");
            load_shader_library!(app, "surface.wgsl");
            load_shader_library!(app, "surface_bindings.wgsl");
            embedded_asset!(app, "prepass.wgsl");
            // Loaded now, so that a restyled mesh's shadow never waits for it.
            core::mem::forget(app.world().load_asset::<Shader>(target::shader_path(material::PREPASS)));
            app.add_plugins((restyle::plugin, rig::plugin, tint::plugin));
        }
    }
}

/// Adds the material and the [`Restyle`] of one style.
pub(crate) fn add_style<S: Style>(app: &mut App) {
    app.add_once(SurfacePlugin).register_type::<Restyle<S>>();
    target::add_material::<LitMaterial<S>>(app);
    preset::register::<S>(app);
    preset::register::<LitMaterial<S>>(app);
    preset::apply_to_component::<Restyle<S>, S>(app, |restyle| &mut restyle.0);
    preset::apply_to_material::<MeshMaterial3d<LitMaterial<S>>, S>(app, |material| &mut material.style);
    preset::apply_to_material::<MeshMaterial3d<LitMaterial<S>>, _>(app, |material| material);
    if app.draws() {
        material::add_systems::<S>(app);
        restyle::add_systems::<S>(app);
        tint::add_systems::<LitMaterial<S>>(app);
    }
}
