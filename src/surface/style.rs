//! What a lit style is, and the plugin that adds one.

use core::marker::PhantomData;
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use bevy::{
    prelude::*,
    reflect::Reflectable,
    render::{
        RenderApp,
        render_resource::{ShaderType, encase::internal::WriteInto},
    },
    shader::ShaderRef,
};
use serde::{Serialize, de::DeserializeOwned};

use super::{Lighting, LitMaterial, Restyle, SurfacePlugin, fade, restyle, rig};
use crate::{
    base::{AppExt, sanitize, shader},
    draw::{
        self, ShaderDefs,
        material::VERTEX_3D,
        tag::{self, ReadsTint},
    },
    preset::{self, Preset},
    table::{MaterialTable, Slot},
};

/// A way of shading a [`Surface`](super::Surface), such as [`Halftone`](crate::Halftone) or
/// [`BlinnPhong`](crate::BlinnPhong).
///
/// To write your own, implement this and add a [`StylePlugin`](crate::authoring::StylePlugin). It
/// then works in a [`Restyle`] and a [`LitMaterial`], with [`Tint`](super::Tint), skins, shadows
/// and the scene's lights. The `custom_style` example is a whole one.
pub trait Style:
    Reflectable + FromReflect + Clone + Default + PartialEq + Serialize + DeserializeOwned
{
    /// Bound at `@binding(0)`. For WebGL2, its size must be a multiple of 16 bytes.
    type Uniform: ShaderType + WriteInto;
    /// The `effect` line of its preset files.
    const PRESET_KIND: &str;
    /// The `effect` line of files that hold a whole [`LitMaterial`] in this style.
    const MATERIAL_KIND: &str = "lit_material";
    /// The base colour of `LitMaterial::default()`.
    const DEFAULT_COLOR: Color = Color::WHITE;
    /// How many [`StyleValues`](crate::authoring::StyleValues) it has.
    const VALUES: usize = 0;
    /// Whether its shaders also work under the def `BINDLESS`, as docs/extending.md shows. Meshes with
    /// different materials then share draw calls, on devices where `StandardMaterial`'s do.
    const BINDLESS: bool = false;

    /// The file with its `fragment` function.
    fn shader() -> ShaderRef;

    /// The settings as the shader takes them. This is the place to make bad numbers safe.
    fn uniform(&self) -> Self::Uniform;

    /// A file with a `vertex` function that builds on `place_vertex`.
    fn vertex_shader() -> ShaderRef {
        shader(VERTEX_3D)
    }

    /// The lights that `receive_light` sums.
    fn lighting(&self) -> &Lighting {
        &Lighting::Scene
    }

    /// Whether the shader is given the surface's metalness and its roughness map.
    fn metal_and_roughness(&self) -> bool {
        false
    }

    /// Adds the options that the shader is compiled with.
    fn defs(&self, defs: ShaderDefs) -> ShaderDefs {
        defs
    }

    /// Bound at `@binding(9)`, with its sampler at 10.
    fn texture(&self) -> Option<Handle<Image>> {
        None
    }

    /// Whether these settings need the style's [`StyleValues`](crate::authoring::StyleValues).
    fn reads_values(&self) -> bool {
        Self::VALUES > 0
    }

    /// What is wrong with the settings, to be logged once.
    fn problem(&self) -> Option<String> {
        None
    }

    /// What [`Preset::presets`] gives, with the default first.
    fn named_presets() -> Vec<(&'static str, Self)> {
        vec![("default", Self::default())]
    }

    /// Copies what a preset file does not hold, such as handles, from the settings being replaced.
    fn keep_from(&mut self, _current: &Self) {}
}

impl<S: Style> Preset for S {
    const KIND: &str = S::PRESET_KIND;

    fn presets() -> Vec<(&'static str, Self)> {
        S::named_presets()
    }

    fn apply_preset(&mut self, mut look: Self) {
        look.keep_from(self);
        *self = look;
    }
}

/// Adds `LitMaterial<S>` and `Restyle<S>` for the [`Style`] `S`, with their preset files.
#[derive(Default)]
pub struct StylePlugin<S: Style>(PhantomData<S>);

impl<S: Style> Plugin for StylePlugin<S> {
    fn build(&self, app: &mut App) {
        app.add_once(SurfacePlugin).register_type::<Restyle<S>>();
        draw::add_material::<LitMaterial<S>>(app);
        app.register_asset_reflect::<LitMaterial<S>>();
        preset::register::<S>(app);
        preset::register::<LitMaterial<S>>(app);
        preset::apply_to_component::<Restyle<S>, S>(app, |restyle| &mut restyle.0);
        preset::apply_to_material::<MeshMaterial3d<LitMaterial<S>>, S>(app, |material| &mut material.style);
        preset::apply_to_material::<MeshMaterial3d<LitMaterial<S>>, _>(app, |material| material);

        let table = app.world_mut().get_resource_mut::<MaterialTable>().filter(|_| S::VALUES > 0);
        let slot = table.and_then(|mut table| table.allocate(S::VALUES));
        let values = StyleValues::<S> { values: Vec::new(), slot, bound: default(), style: PhantomData };
        if app.draws() {
            app.sub_app_mut(RenderApp).insert_resource(values.clone());
            app.add_systems(Last, write_values::<S>.run_if(resource_changed::<StyleValues<S>>));
            rig::follow_for::<S, LitMaterial<S>>(app);
            fade::add_material::<S, LitMaterial<S>>(app);
            restyle::add_style::<S>(app);
        }
        app.insert_resource(values);
    }

    fn finish(&self, app: &mut App) {
        if app.draws() {
            tag::mark_meshes::<ReadsTint, LitMaterial<S>>(app.world_mut());
        }
    }
}

/// Numbers that every material of a [`Style`] shares, and that can change each frame without
/// writing any of them. Either shader stage reads one with `style_value(index)`.
#[derive(Resource, Clone)]
pub struct StyleValues<S: Style> {
    /// The first [`Style::VALUES`] are used. Set them before `Last`.
    pub values: Vec<Vec4>,
    slot: Option<Slot>,
    bound: Arc<AtomicBool>,
    style: PhantomData<S>,
}

impl<S: Style> StyleValues<S> {
    /// Whether any material that reads them has reached the renderer, `ExtendedMaterial`s included.
    pub fn are_read(&self) -> bool {
        self.bound.load(Ordering::Relaxed)
    }

    pub(super) fn address_for(&self, style: &S) -> u32 {
        self.bound.fetch_or(style.reads_values(), Ordering::Relaxed);
        self.slot.as_ref().map_or(0, Slot::address)
    }
}

fn write_values<S: Style>(shared: Res<StyleValues<S>>, mut table: ResMut<MaterialTable>) {
    if let Some(slot) = &shared.slot {
        let values: Vec<_> =
            shared.values.iter().take(slot.len()).map(|value| value.map(sanitize::finite)).collect();
        table.write(slot.address(), &values);
    }
}
