//! Blinn-Phong shading: flat, per vertex or per fragment.

mod vertex_lights;

use bevy::{
    camera::visibility::VisibilitySystems, prelude::*, render::render_resource::ShaderType, shader::ShaderRef,
};
use serde::{Deserialize, Serialize};

use crate::{
    authoring::{ShaderDefs, Style, StylePlugin, StyleValues},
    base::{AppExt, Private, hex, sanitize, shader},
    kinds::surface::{LightRig, Lighting, LitMaterial, RigLight},
    version::embed_shaders,
};

/// Adds [`BlinnPhongMaterial`] and `Restyle<BlinnPhong>`.
pub struct BlinnPhongPlugin;

impl Plugin for BlinnPhongPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(StylePlugin::<BlinnPhong>::default());
        if app.draws() {
            embed_shaders!(app, "blinn_phong.wgsl", "vertex_lights.wgsl");
            app.add_systems(
                PostUpdate,
                vertex_lights::write_scene_lights
                    .run_if(any_scene_lit_vertices)
                    .after(VisibilitySystems::MarkNewlyHiddenEntitiesInvisible),
            );
        }
    }
}

/// The renderer learns of a new material a frame late, but knows of extended ones too.
fn any_scene_lit_vertices(
    materials: Res<Assets<BlinnPhongMaterial>>,
    lights: Res<StyleValues<BlinnPhong>>,
) -> bool {
    lights.are_read()
        || (materials.is_changed() && materials.iter().any(|(_, material)| material.style.reads_values()))
}

/// A mesh material with [`BlinnPhong`] shading.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<BlinnPhongMaterial>>) {
///     let blue = BlinnPhongMaterial::new(Color::srgb(0.2, 0.5, 0.8), BlinnPhong::plastic());
///     commands.spawn((Mesh3d(meshes.add(Sphere::default())), MeshMaterial3d(materials.add(blue))));
/// }
/// ```
pub type BlinnPhongMaterial = LitMaterial<BlinnPhong>;

/// Ambient, diffuse and specular light, summed as Blinn (1977) did.
///
/// The default is the classic look, lit by one point light of its own at (0, 5, 0). The other
/// presets use the scene's lights.
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_shaderworks::blinn_phong"]
pub struct BlinnPhong {
    /// Where light is worked out. It can change while running.
    pub shading: ShadingRate,
    /// Multiplies the ambient light.
    #[reflect(@0.0..=2.0_f32)]
    pub ambient: f32,
    /// Multiplies the diffuse light.
    #[reflect(@0.0..=2.0_f32)]
    pub diffuse: f32,
    /// Multiplies the highlight.
    #[reflect(@0.0..=2.0_f32)]
    pub specular: f32,
    /// The highlight's colour.
    #[serde(with = "hex")]
    pub specular_color: Color,
    /// Multiplies `specular_color`, by the base colour's UVs.
    #[serde(skip)]
    pub specular_texture: Option<Handle<Image>>,
    /// From 0 to 1: how far the highlight takes the base colour, as metal's does.
    #[reflect(@0.0..=1.0_f32)]
    pub specular_tint: f32,
    /// The highlight's exponent. Higher is tighter.
    #[reflect(@1.0..=256.0_f32)]
    pub shininess: f32,
    /// Follows the surface's metalness, roughness and reflectance. `specular` and `shininess`
    /// then describe a non-metal of middling roughness.
    pub metal_and_roughness: bool,
    /// Multiplies the reflection of the scene's environment map, which is otherwise in step with
    /// the highlight. Rig lighting has none.
    #[reflect(@0.0..=2.0_f32)]
    pub reflection: f32,
    /// The lights.
    pub lighting: Lighting,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

/// Where [`BlinnPhong`] works out its light.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::blinn_phong"]
pub enum ShadingRate {
    /// At each pixel, with its triangle's own normal: a faceted look on any mesh.
    Flat,
    /// At each vertex, and blended between them (Gouraud shading). The cheapest on coarse meshes.
    ///
    /// Of the scene's lights it takes 4 directional ones and the 16 point and spot lights that
    /// are brightest at the camera, whatever their render layers. Only the sun, the brightest
    /// directional light with shadows, casts any, still per pixel. A normal map shows in the
    /// sun's light alone, and a mesh without normals is shaded flat.
    PerVertex,
    /// At each pixel, with the smooth or mapped normal.
    #[default]
    PerFragment,
}

impl Default for BlinnPhong {
    fn default() -> Self {
        Self {
            shading: default(),
            ambient: 1.0,
            diffuse: 1.0,
            specular: 0.5,
            specular_color: Color::WHITE,
            specular_texture: None,
            specular_tint: 1.0,
            shininess: 20.0,
            metal_and_roughness: false,
            reflection: 0.0,
            lighting: Lighting::Rig(LightRig::new(0.5, [RigLight::point(Vec3::Y * 5.0)])),
            _private: default(),
        }
    }
}

impl BlinnPhong {
    /// A soft white highlight, much like the default `StandardMaterial`'s.
    pub fn plastic() -> Self {
        Self { specular: 0.2, specular_tint: 0.0, shininess: 40.0, ..Self::scene_lit() }
    }

    /// A strong highlight in the surface's own colour.
    pub fn metal() -> Self {
        Self { diffuse: 0.6, specular: 2.0, shininess: 50.0, ..Self::scene_lit() }
    }

    /// [`Self::plastic`] lit per vertex, as in games of the 1990s.
    pub fn gouraud() -> Self {
        Self { shading: ShadingRate::PerVertex, ..Self::plastic() }
    }

    /// Matte facets.
    pub fn low_poly() -> Self {
        Self { shading: ShadingRate::Flat, specular: 0.0, ..Self::plastic() }
    }

    fn scene_lit() -> Self {
        Self { lighting: Lighting::Scene, metal_and_roughness: true, reflection: 1.0, ..default() }
    }
}

/// Mirrors `BlinnPhong` in blinn_phong.wgsl.
#[derive(ShaderType)]
pub struct BlinnPhongUniform {
    specular: Vec4,
    ambient: f32,
    diffuse: f32,
    specular_tint: f32,
    shininess: f32,
    reflection: f32,
}

impl Style for BlinnPhong {
    type Uniform = BlinnPhongUniform;
    const PRESET_KIND: &str = "blinn_phong";
    const BINDLESS: bool = true;
    const MATERIAL_KIND: &str = "blinn_phong_material";
    const VALUES: usize = vertex_lights::VALUES;

    fn shader() -> ShaderRef {
        shader("effects/blinn_phong/blinn_phong.wgsl")
    }

    fn vertex_shader() -> ShaderRef {
        Self::shader()
    }

    fn reads_values(&self) -> bool {
        self.shading == ShadingRate::PerVertex && self.lighting == Lighting::Scene
    }

    fn lighting(&self) -> &Lighting {
        &self.lighting
    }

    fn metal_and_roughness(&self) -> bool {
        self.metal_and_roughness
    }

    fn uniform(&self) -> BlinnPhongUniform {
        BlinnPhongUniform {
            specular: sanitize::linear(self.specular_color) * sanitize::gain(self.specular),
            ambient: sanitize::gain(self.ambient),
            diffuse: sanitize::gain(self.diffuse),
            specular_tint: sanitize::fraction(self.specular_tint),
            shininess: sanitize::gain(self.shininess),
            reflection: sanitize::gain(self.reflection),
        }
    }

    fn defs(&self, defs: ShaderDefs) -> ShaderDefs {
        defs.flag("FLAT_SHADING", self.shading == ShadingRate::Flat)
            .flag("STYLE_VARYINGS", self.shading == ShadingRate::PerVertex)
            .flag("NO_HIGHLIGHT", self.specular == 0.0)
            .flag("REFLECTS", self.reflection > 0.0 && self.lighting == Lighting::Scene)
            .flag("STYLE_TEXTURE", self.specular_texture.is_some())
    }

    fn texture(&self) -> Option<Handle<Image>> {
        self.specular_texture.clone()
    }

    fn named_presets() -> Vec<(&'static str, Self)> {
        vec![
            ("classic", default()),
            ("plastic", Self::plastic()),
            ("metal", Self::metal()),
            ("gouraud", Self::gouraud()),
            ("low_poly", Self::low_poly()),
        ]
    }

    fn keep_from(&mut self, current: &Self) {
        self.specular_texture.clone_from(&current.specular_texture);
        self.lighting.keep_from(&current.lighting);
    }
}
