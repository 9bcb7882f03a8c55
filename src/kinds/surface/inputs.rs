//! The colours, textures and alpha of a lit surface.

use bevy::{
    math::Affine2,
    mesh::UvChannel,
    prelude::*,
    render::render_resource::{Face, ShaderType},
};
use serde::{Deserialize, Serialize};

use super::Shade;
use crate::{
    base::{Private, hex, sanitize},
    render::{PipelineKey, ShaderDefs},
    settings::Preset,
};

/// What a lit surface is made of. Fields mean what `StandardMaterial`'s of the same name do.
///
/// Vertex colours multiply the base colour. A mesh without normals is shaded flat. A texture is
/// left out on a mesh that lacks its UV channel, and a normal map on one that lacks tangents.
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_shaderworks::surface::inputs"]
pub struct Surface {
    /// The colour before lighting, with its alpha.
    #[serde(with = "hex")]
    pub base_color: Color,
    /// Multiplies `base_color`.
    #[serde(skip)]
    pub base_color_texture: Option<Handle<Image>>,
    /// The UVs of `base_color_texture`, and of a style's specular map.
    #[serde(skip)]
    pub base_color_channel: UvChannel,
    /// Light that the surface gives off. Values above 1 bloom on an HDR camera.
    #[serde(with = "hex")]
    pub emissive: Color,
    /// Multiplies `emissive`.
    #[serde(skip)]
    pub emissive_texture: Option<Handle<Image>>,
    /// The UVs of `emissive_texture`.
    #[serde(skip)]
    pub emissive_channel: UvChannel,
    /// From 0 to 1: how far the camera's exposure scales `emissive`.
    #[reflect(@0.0..=1.0_f32)]
    pub emissive_exposure_weight: f32,
    /// From 0 to 1: how far it is bare metal. Like roughness and reflectance, it shows only in a
    /// style with `metal_and_roughness` on.
    #[reflect(@0.0..=1.0_f32)]
    pub metallic: f32,
    /// From 0 to 1. At 0.5 the highlight is the style's own; less makes it tighter and brighter.
    #[reflect(@0.0..=1.0_f32)]
    pub perceptual_roughness: f32,
    /// Its blue multiplies `metallic`, and its green `perceptual_roughness`.
    #[serde(skip)]
    pub metallic_roughness_texture: Option<Handle<Image>>,
    /// The UVs of `metallic_roughness_texture`.
    #[serde(skip)]
    pub metallic_roughness_channel: UvChannel,
    /// From 0 to 1: how much a non-metal reflects. At 0.5 the highlight is the style's own.
    #[reflect(@0.0..=1.0_f32)]
    pub reflectance: f32,
    /// From 0 to 1: how far it is glass, which shows what is behind it, bent and tinted.
    #[reflect(@0.0..=1.0_f32)]
    pub specular_transmission: f32,
    /// How far light travels inside glass, in the mesh's units. At 0 nothing is bent.
    #[reflect(@0.0..=2.0_f32)]
    pub thickness: f32,
    /// Glass's index of refraction.
    #[reflect(@1.0..=2.5_f32)]
    pub ior: f32,
    /// Its red multiplies ambient light.
    #[serde(skip)]
    pub occlusion_texture: Option<Handle<Image>>,
    /// The UVs of `occlusion_texture`.
    #[serde(skip)]
    pub occlusion_channel: UvChannel,
    /// Multiplies the light of a mesh's `Lightmap`.
    #[reflect(@0.0..=1000.0_f32)]
    pub lightmap_exposure: f32,
    /// A tangent-space normal map, loaded as linear.
    #[serde(skip)]
    pub normal_map_texture: Option<Handle<Image>>,
    /// The UVs of `normal_map_texture`.
    #[serde(skip)]
    pub normal_map_channel: UvChannel,
    /// For normal maps made for DirectX.
    pub flip_normal_map_y: bool,
    /// Moves the UVs of every texture.
    #[serde(skip)]
    pub uv_transform: Affine2,
    /// How alpha is used. A blended surface casts a shadow as dense as its alpha; an added or
    /// multiplied one casts none.
    #[serde(with = "AlphaModeInFiles")]
    pub alpha_mode: AlphaMode,
    /// Draws and lights back faces too.
    pub double_sided: bool,
    /// Draws back faces in place of front ones, as a mesh with a mirroring transform needs.
    pub flip_winding: bool,
    /// Lights back faces by the mesh's normals as they are, so that both sides of a blade of grass are alike.
    /// A `StandardMaterial` that is not `double_sided` does so.
    pub keep_normals: bool,
    /// Shows the base colour with no light and no dots. A style with inks still prints it.
    pub unlit: bool,
    /// Whether the camera's `DistanceFog` applies.
    pub fog_enabled: bool,
    /// Moves the surface towards the camera in the depth test, against z-fighting.
    #[reflect(@-1000.0..=1000.0_f32)]
    pub depth_bias: f32,
    /// Where its shade falls, and what colour that is.
    pub shade: Shade,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "AlphaMode")]
enum AlphaModeInFiles {
    Opaque,
    Mask(f32),
    Blend,
    Premultiplied,
    AlphaToCoverage,
    Add,
    Multiply,
}

impl Default for Surface {
    fn default() -> Self {
        Self::from(&StandardMaterial::default())
    }
}

impl From<Color> for Surface {
    /// Blends if the colour has alpha, as `StandardMaterial` does.
    fn from(color: Color) -> Self {
        Self::from(&StandardMaterial::from(color))
    }
}

impl From<&StandardMaterial> for Surface {
    fn from(standard: &StandardMaterial) -> Self {
        Self {
            base_color: standard.base_color,
            base_color_texture: standard.base_color_texture.clone(),
            base_color_channel: standard.base_color_channel.clone(),
            emissive: standard.emissive.into(),
            emissive_texture: standard.emissive_texture.clone(),
            emissive_channel: standard.emissive_channel.clone(),
            emissive_exposure_weight: standard.emissive_exposure_weight,
            metallic: standard.metallic,
            perceptual_roughness: standard.perceptual_roughness,
            metallic_roughness_texture: standard.metallic_roughness_texture.clone(),
            metallic_roughness_channel: standard.metallic_roughness_channel.clone(),
            reflectance: standard.reflectance,
            specular_transmission: standard.specular_transmission,
            thickness: standard.thickness,
            ior: standard.ior,
            occlusion_texture: standard.occlusion_texture.clone(),
            occlusion_channel: standard.occlusion_channel.clone(),
            lightmap_exposure: standard.lightmap_exposure,
            normal_map_texture: standard.normal_map_texture.clone(),
            normal_map_channel: standard.normal_map_channel.clone(),
            flip_normal_map_y: standard.flip_normal_map_y,
            uv_transform: standard.uv_transform,
            alpha_mode: standard.alpha_mode,
            double_sided: standard.cull_mode.is_none(),
            flip_winding: standard.cull_mode == Some(Face::Front),
            keep_normals: !standard.double_sided && standard.cull_mode != Some(Face::Back),
            unlit: standard.unlit,
            fog_enabled: standard.fog_enabled,
            depth_bias: standard.depth_bias,
            shade: default(),
            _private: default(),
        }
    }
}

/// Mirrors `SurfaceSettings` in surface_bindings.wgsl.
#[derive(ShaderType, Clone)]
pub struct SurfaceUniform {
    base_color: Vec4,
    emissive: Vec4,
    uv_matrix: Vec4,
    uv_offset: Vec2,
    alpha_cutoff: f32,
    normal_y_sign: f32,
    metallic: f32,
    roughness: f32,
    reflectance: f32,
    lightmap_exposure: f32,
    transmission: f32,
    thickness: f32,
    ior: f32,
}

/// How much of a blended glass's alpha its transmission takes away. The rest holds its highlight.
const BLENDED_GLASS_CLEARNESS: f32 = 0.8;

impl Surface {
    /// Copies the fields that files do not hold.
    pub(super) fn keep_textures_from(&mut self, current: &Self) {
        let current = current.clone();
        (self.base_color_texture, self.base_color_channel) =
            (current.base_color_texture, current.base_color_channel);
        (self.emissive_texture, self.emissive_channel) = (current.emissive_texture, current.emissive_channel);
        (self.normal_map_texture, self.normal_map_channel) =
            (current.normal_map_texture, current.normal_map_channel);
        (self.metallic_roughness_texture, self.metallic_roughness_channel) =
            (current.metallic_roughness_texture, current.metallic_roughness_channel);
        (self.occlusion_texture, self.occlusion_channel) =
            (current.occlusion_texture, current.occlusion_channel);
        self.uv_transform = current.uv_transform;
        let look = core::mem::replace(&mut self.shade, current.shade);
        self.shade.apply_preset(look);
    }

    /// Bevy copies the scene behind a surface only for one that does not blend.
    pub(super) fn refracts(&self) -> bool {
        self.specular_transmission > 0.0
            && !self.unlit
            && matches!(self.alpha_mode, AlphaMode::Opaque | AlphaMode::Mask(_))
    }

    pub(super) fn uniform(&self) -> SurfaceUniform {
        let transmission = sanitize::fraction(self.specular_transmission);
        let mut base_color = sanitize::linear(self.base_color);
        if self.alpha_mode == AlphaMode::Blend && !self.unlit {
            base_color.w *= 1.0 - BLENDED_GLASS_CLEARNESS * transmission;
        }
        SurfaceUniform {
            base_color,
            emissive: sanitize::linear(self.emissive)
                .with_w(sanitize::fraction(self.emissive_exposure_weight)),
            uv_matrix: Vec4::from(self.uv_transform.matrix2.to_cols_array()).map(sanitize::finite),
            uv_offset: self.uv_transform.translation.map(sanitize::finite),
            alpha_cutoff: match self.alpha_mode {
                AlphaMode::Mask(cutoff) => sanitize::finite(cutoff),
                // A `Fade` makes it a mask.
                AlphaMode::Opaque => 0.0,
                _ => 0.5,
            },
            normal_y_sign: if self.flip_normal_map_y { -1.0 } else { 1.0 },
            metallic: sanitize::fraction(self.metallic),
            roughness: sanitize::fraction(self.perceptual_roughness),
            reflectance: sanitize::fraction(self.reflectance),
            lightmap_exposure: sanitize::length(self.lightmap_exposure),
            transmission,
            thickness: sanitize::length(self.thickness),
            ior: sanitize::within(self.ior, 1.0, 10.0),
        }
    }

    pub(super) fn key(&self, defs: ShaderDefs, metal_and_roughness: bool) -> PipelineKey {
        let glows = sanitize::linear(self.emissive).truncate() != Vec3::ZERO;
        let textures = [
            ("BASE_COLOR", self.base_color_texture.is_some(), &self.base_color_channel),
            ("EMISSIVE", glows && self.emissive_texture.is_some(), &self.emissive_channel),
            ("NORMAL", self.normal_map_texture.is_some(), &self.normal_map_channel),
            ("OCCLUSION", self.occlusion_texture.is_some(), &self.occlusion_channel),
            (
                "ROUGHNESS",
                metal_and_roughness && self.metallic_roughness_texture.is_some(),
                &self.metallic_roughness_channel,
            ),
        ];
        let defs = textures.into_iter().fold(defs, |defs, (name, present, channel)| {
            defs.flag(&format!("{name}_TEXTURE"), present)
                .flag(&format!("{name}_UV_B"), *channel == UvChannel::Uv1)
        });
        let mode = self.alpha_mode;
        let defs = (self.shade.defs(defs))
            .flag("EMISSIVE", glows)
            .flag("ROUGHNESS", metal_and_roughness)
            .flag("METAL", metal_and_roughness && self.metallic > 0.0)
            .flag("GLASS", self.refracts())
            .flag("UNLIT", self.unlit)
            .flag("NO_FOG", !self.fog_enabled)
            .flag("DOUBLE_SIDED", self.double_sided)
            .flag("KEEP_NORMALS", self.keep_normals)
            .flag("FLIP_WINDING", self.flip_winding)
            .flag("KEEPS_ALPHA", !matches!(mode, AlphaMode::Opaque | AlphaMode::Mask(_)))
            .flag("SHADOW_BY_ALPHA", matches!(mode, AlphaMode::Blend | AlphaMode::Premultiplied))
            .flag("ALREADY_PREMULTIPLIED", mode == AlphaMode::Premultiplied)
            .flag("ADDITIVE", mode == AlphaMode::Add);
        PipelineKey {
            cull: (!self.double_sided).then_some(if self.flip_winding { Face::Front } else { Face::Back }),
            depth_bias: self.depth_bias as i32,
            casts_no_shadow: matches!(mode, AlphaMode::Add | AlphaMode::Multiply),
            ..defs.key()
        }
    }
}
