//! The one material behind every lit style.

use bevy::{
    prelude::*,
    render::render_resource::{AsBindGroup, ShaderType, encase::internal::WriteInto},
    shader::ShaderRef,
};
use serde::{Deserialize, Serialize};

use super::{
    Lighting, Surface,
    inputs::SurfaceUniform,
    rig::{FollowedLights, MAX_LIGHTS, RigUniform},
};
use crate::{
    pipelines::Compilation,
    preset::{Look, Preset},
    private::Private,
    shared::{EffectSteps, Step, ever_stored},
    table::{Slot, TABLE_IMAGE, Table},
    target::{Defs, Drawable, PipelineKey, bind_drawable, shader, specialize_by_key},
};

pub(super) const PREPASS: &str = "surface/prepass.wgsl";

/// A way of shading a [`Surface`]: [`Halftone`](crate::Halftone) or
/// [`BlinnPhong`](crate::BlinnPhong). This trait is sealed.
pub trait Style: Preset + Shading {}
impl<S: Shading> Style for S {}

pub trait Shading: Look + FromReflect + PartialEq {
    type Uniform: ShaderType + WriteInto;
    const SHADER: &str;
    /// The `effect` line of the whole material's preset files.
    const MATERIAL_KIND: &str;
    const CLASSIC_COLOR: Color;

    fn lighting(&self) -> &Lighting;
    fn metal_and_roughness(&self) -> bool;
    fn uniform(&self) -> Self::Uniform;
    fn defs(&self, defs: Defs) -> Defs;
    fn texture(&self) -> Option<Handle<Image>> {
        None
    }
    fn problem(&self) -> Option<String> {
        None
    }
}

/// A [`Surface`] drawn in a [`Style`]. Use it by the names
/// [`HalftoneMaterial`](crate::HalftoneMaterial) and
/// [`BlinnPhongMaterial`](crate::BlinnPhongMaterial).
#[derive(Asset, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields, bound = "")]
pub struct LitMaterial<S: Style> {
    /// Colours, textures and alpha.
    pub surface: Surface,
    /// Lights and shading.
    pub style: S,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private<Prepared>,
}

#[derive(Clone, Default)]
pub struct Prepared {
    /// Where each rig light that follows an entity finds it.
    followed: [Option<Slot>; MAX_LIGHTS],
    key: Option<PipelineKey>,
}

impl<S: Style> Default for LitMaterial<S> {
    fn default() -> Self {
        Self::new(S::CLASSIC_COLOR, S::default())
    }
}

impl<S: Style> LitMaterial<S> {
    /// A material from a `Color`, a `&StandardMaterial` or a [`Surface`], and a style.
    pub fn new(surface: impl Into<Surface>, style: S) -> Self {
        Self { surface: surface.into(), style, _private: default() }
    }
}

impl<S: Style> Look for LitMaterial<S> {
    const KIND: &str = S::MATERIAL_KIND;

    fn looks() -> Vec<(&'static str, Self)> {
        S::looks().into_iter().map(|(name, style)| (name, Self { style, ..default() })).collect()
    }

    fn keep_from(&mut self, current: &Self) {
        self.surface.keep_textures_from(&current.surface);
        self.style.keep_from(&current.style);
        self._private = current._private.clone();
    }
}

#[derive(AsBindGroup)]
pub struct LitBindings<U: ShaderType + WriteInto> {
    #[uniform(0)]
    style: U,
    #[texture(1, sample_type = "float", filterable = false)]
    table: Handle<Image>,
    #[uniform(2)]
    surface: SurfaceUniform,
    #[uniform(2)]
    rig: RigUniform,
    #[texture(3)]
    #[sampler(4)]
    base_color: Option<Handle<Image>>,
    #[texture(5)]
    #[sampler(6)]
    emissive: Option<Handle<Image>>,
    #[texture(7)]
    #[sampler(8)]
    normal: Option<Handle<Image>>,
    #[texture(9)]
    #[sampler(10)]
    style_texture: Option<Handle<Image>>,
    #[texture(11)]
    #[sampler(12)]
    metallic_roughness: Option<Handle<Image>>,
    #[texture(13)]
    #[sampler(14)]
    occlusion: Option<Handle<Image>>,
}

impl<S: Style> Drawable for LitMaterial<S> {
    type Bindings = LitBindings<S::Uniform>;

    fn bindings(&self) -> Self::Bindings {
        LitBindings {
            style: self.style.uniform(),
            table: TABLE_IMAGE,
            surface: self.surface.uniform(),
            rig: self.style.lighting().uniform(&self._private.0.followed),
            base_color: self.surface.base_color_texture.clone(),
            emissive: self.surface.emissive_texture.clone(),
            normal: self.surface.normal_map_texture.clone(),
            style_texture: self.style.texture(),
            metallic_roughness: self.surface.metallic_roughness_texture.clone(),
            occlusion: self.surface.occlusion_texture.clone(),
        }
    }

    fn key(&self) -> PipelineKey {
        let defs = self.style.lighting().defs(self.style.defs(Defs::default()));
        self.surface.key(defs, self.style.metal_and_roughness())
    }

    fn problem(&self) -> Option<String> {
        self.style.problem().or_else(|| self.style.lighting().problem())
    }
}

bind_drawable!(<S: Style> for LitMaterial<S>);

impl<S: Style> Material for LitMaterial<S> {
    fn vertex_shader() -> ShaderRef {
        shader(S::SHADER)
    }

    fn fragment_shader() -> ShaderRef {
        shader(S::SHADER)
    }

    fn prepass_fragment_shader() -> ShaderRef {
        shader(PREPASS)
    }

    fn alpha_mode(&self) -> AlphaMode {
        self.surface.alpha_mode
    }

    fn depth_bias(&self) -> f32 {
        crate::sanitize::finite(self.surface.depth_bias)
    }

    fn reads_view_transmission_texture(&self) -> bool {
        self.surface.refracts()
    }

    specialize_by_key!();
}

pub(super) fn add_systems<S: Style>(app: &mut App) {
    app.add_systems(
        EffectSteps,
        link_followed_lights::<S>.run_if(resource_changed::<Assets<LitMaterial<S>>>).in_set(Step::Write),
    )
    .add_systems(Last, wait_for_new_shaders::<S>.run_if(ever_stored::<LitMaterial<S>>));
}

fn link_followed_lights<S: Style>(
    mut materials: ResMut<Assets<LitMaterial<S>>>,
    mut followed: ResMut<FollowedLights>,
    mut table: ResMut<Table>,
) {
    let address = |slot: &Option<Slot>| slot.as_ref().map(Slot::address);
    let mut relinked = Vec::new();
    for (id, material) in materials.iter() {
        let slots = material.style.lighting().followed().map(|entity| followed.slot(entity?, &mut table));
        if slots.each_ref().map(address) != material._private.0.followed.each_ref().map(address) {
            relinked.push((id, slots));
        }
    }
    for (id, slots) in relinked {
        if let Some(mut material) = materials.get_mut(id) {
            material._private.0.followed = slots;
        }
    }
}

/// An edit that needs another shader, such as a change of shading, must not blink the mesh out.
fn wait_for_new_shaders<S: Style>(
    mut events: MessageReader<AssetEvent<LitMaterial<S>>>,
    mut materials: ResMut<Assets<LitMaterial<S>>>,
    mut compilation: ResMut<Compilation>,
) {
    for event in events.read() {
        if let AssetEvent::Added { id } | AssetEvent::Modified { id } = event
            && let Some(material) = materials.bypass_change_detection().get_mut_untracked(*id)
        {
            let key = Some(material.key());
            compilation.wait |=
                matches!(event, AssetEvent::Modified { .. }) && key != material._private.0.key;
            material._private.0.key = key;
        }
    }
}
