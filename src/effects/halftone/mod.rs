//! Halftone: dots, lines and printing inks, on meshes or over a whole view.

mod dot_screen;
mod filter;
mod inks;
mod layer;
mod page;
mod presets;
mod toning;

use bevy::{prelude::*, render::render_resource::ShaderType, shader::ShaderRef};
use serde::{Deserialize, Serialize};

pub use dot_screen::{DotAnchor, DotScreen, DotShape, DotSize};
pub use filter::PrintFilter;
pub use inks::{Inks, Plates};
pub use layer::{DotDrive, DotLayer};
pub use page::PrintPage;
pub use toning::{KeyLight, Toning, ToningZone};

use crate::{
    authoring::{ShaderDefs, Style, StylePlugin},
    base::{AppExt, Private, hex, sanitize, shader},
    kinds::{
        surface::{Lighting, LitMaterial},
        view_pass::{Placement, add_view_effect},
    },
    settings::preset,
    version::embed_shaders,
};

const MAX_LAYERS: usize = 4;

/// Adds [`HalftoneMaterial`], `Restyle<Halftone>`, [`PrintPage`], [`InkLines`](crate::InkLines) and
/// [`PrintFilter`].
pub struct HalftonePlugin;

impl Plugin for HalftonePlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(StylePlugin::<Halftone>::default());
        app.register_type::<PrintFilter>()
            .provide::<PrintFilter>()
            .add_plugins((page::plugin, toning::plugin));
        preset::register::<Inks>(app);
        preset::apply_to_component::<PrintFilter, Inks>(app, |filter| &mut filter.0);
        if app.draws() {
            embed_shaders!(
                app,
                "anchor.wgsl",
                "bands.wgsl",
                "dot_screen.wgsl",
                "figures.wgsl",
                "filter.wgsl",
                "halftone.wgsl",
                "inks.wgsl",
                "layers.wgsl",
                "shine.wgsl",
                "style.wgsl"
            );
            add_view_effect(app, Placement::Filter, filter::FilterMaterial::new);
        }
    }
}

/// A mesh material in the [`Halftone`] style. The default is the classic orange.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<HalftoneMaterial>>) {
///     let comic = HalftoneMaterial::new(Color::srgb(0.9, 0.2, 0.2), Halftone::comic());
///     commands.spawn((Mesh3d(meshes.add(torus_knot())), MeshMaterial3d(materials.add(comic))));
/// }
/// ```
pub type HalftoneMaterial = LitMaterial<Halftone>;

/// A printed look. The surface is lit, then printed in [`Inks`] if there are any, then overlaid
/// with each [`DotLayer`]. Only the parts in use are compiled into the shader.
///
/// The default is the classic look, with lights of its own. The other presets use the scene's.
/// Tonemapping comes after all this and greys the paper, unless the camera has a [`PrintPage`].
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_shaderworks::halftone"]
pub struct Halftone {
    /// Up to 4 layers of dots, drawn in order.
    pub layers: Vec<DotLayer>,
    /// Prints the lit colour in these inks.
    pub inks: Option<Inks>,
    /// What the dots of layers and inks stay fixed to.
    pub anchor: DotAnchor,
    /// The lights.
    pub lighting: Lighting,
    /// Steps direct light into this many flat cel bands, from none to full. 0 leaves it smooth.
    #[reflect(@0.0..=8.0_f32)]
    pub bands: u32,
    /// From 0 to 1: takes light and shade out of the colour, and leaves them to the dots.
    #[reflect(@0.0..=1.0_f32)]
    pub flatten: f32,
    /// Light added along the outline of curved surfaces, by its alpha.
    #[serde(with = "hex")]
    pub rim_color: Color,
    /// From 0 to 1: how far in from the outline the rim reaches.
    #[reflect(@0.0..=1.0_f32)]
    pub rim_width: f32,
    /// A crisp spot of light on curved surfaces that are not quite matte, by its alpha.
    #[serde(with = "hex")]
    pub highlight_color: Color,
    /// The strength of the broad Phong sheen that a rig's lights add. Scene lights add none.
    #[reflect(@0.0..=2.0_f32)]
    pub sheen: f32,
    /// The exponent of the sheen, and of the highlight that drives [`DotDrive::Highlight`].
    #[reflect(@1.0..=64.0_f32)]
    pub shininess: f32,
    /// Judges light against the scene's own level. Without it, light is shown as bright as it is.
    pub toning: Option<Toning>,
    /// Follows the surface's metalness, roughness and reflectance: metal mirrors bands of sky and
    /// ground, and smooth things glint. `shininess` then describes a middling roughness.
    pub metal_and_roughness: bool,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

/// Mirrors `Halftone` in style.wgsl.
#[derive(ShaderType)]
pub struct HalftoneUniform {
    layers: [layer::LayerUniform; MAX_LAYERS],
    inks: inks::InksUniform,
    toning: toning::ToningUniform,
    highlight: Vec4,
    rim: Vec3,
    rim_width: f32,
    bands: f32,
    flatten: f32,
    sheen: f32,
    shininess: f32,
}

impl Halftone {
    fn drawn_layers(&self) -> &[DotLayer] {
        &self.layers[..self.layers.len().min(MAX_LAYERS)]
    }
}

impl Style for Halftone {
    type Uniform = HalftoneUniform;
    const PRESET_KIND: &str = "halftone";
    const BINDLESS: bool = true;
    const MATERIAL_KIND: &str = "halftone_material";
    const DEFAULT_COLOR: Color = hex::rgb(0xff794d);

    fn shader() -> ShaderRef {
        shader("effects/halftone/halftone.wgsl")
    }

    fn lighting(&self) -> &Lighting {
        &self.lighting
    }

    fn metal_and_roughness(&self) -> bool {
        self.metal_and_roughness
    }

    fn uniform(&self) -> HalftoneUniform {
        let rim = sanitize::linear(self.rim_color);
        HalftoneUniform {
            layers: core::array::from_fn(|index| {
                self.layers.get(index).map(DotLayer::uniform).unwrap_or_default()
            }),
            inks: self.inks.as_ref().map(Inks::uniform).unwrap_or_default(),
            toning: self.toning.as_ref().map(Toning::uniform).unwrap_or_default(),
            highlight: sanitize::linear(self.highlight_color),
            rim: rim.truncate() * rim.w,
            rim_width: sanitize::fraction(self.rim_width),
            bands: self.bands.min(256) as f32,
            flatten: sanitize::fraction(self.flatten),
            sheen: sanitize::gain(self.sheen),
            shininess: sanitize::gain(self.shininess),
        }
    }

    fn defs(&self, defs: ShaderDefs) -> ShaderDefs {
        let layers = self.drawn_layers();
        let in_rig = self.lighting != Lighting::Scene;
        let has_spot = self.highlight_color.alpha() > 0.0;
        let highlights = has_spot
            || self.metal_and_roughness
            || layers.iter().any(|layer| layer.drive == DotDrive::Highlight);
        let mut screens =
            layers.iter().map(|layer| &layer.screen).chain(self.inks.iter().map(|inks| &inks.screen));
        let defs = defs
            .flag("PHONG_HIGHLIGHT", true)
            .flag("NO_HIGHLIGHT", !highlights && (!in_rig || self.sheen == 0.0))
            .flag("LINEAR_HIGHLIGHT", self.shininess == 1.0 && !self.metal_and_roughness)
            .flag("EXACT_ON_REQUEST", true)
            .flag("TONING", self.toning.is_some())
            .flag("LAMP_CEILING", self.toning.is_some())
            .flag("BANDS", self.bands > 0)
            .flag("FLATTEN", self.flatten > 0.0)
            .flag("RIM", self.rim_color.alpha() > 0.0 && self.rim_width > 0.0)
            .flag("CRISP_HIGHLIGHT", has_spot)
            .flag("DOTS_ON_MESH", self.anchor != DotAnchor::Screen)
            .flag("REST_POSE", self.anchor == DotAnchor::Surface)
            .flag(
                "LOGICAL_PIXELS",
                self.inks.is_some() || screens.any(|screen| matches!(screen.size, DotSize::Pixels(_))),
            )
            .flag("FIRST_LAYER", !layers.is_empty())
            .flag("SECOND_LAYER", layers.len() > 1)
            .flag("THIRD_LAYER", layers.len() > 2)
            .flag("FOURTH_LAYER", layers.len() > 3)
            .number("LAYER_FORMS", layers.iter().rev().fold(0, |forms, layer| forms << 8 | layer.form()));
        Inks::defs(self.inks.as_ref(), defs)
    }

    fn problem(&self) -> Option<String> {
        sanitize::too_many("Halftone::layers", self.layers.len(), MAX_LAYERS)
    }

    fn named_presets() -> Vec<(&'static str, Self)> {
        vec![
            ("classic", default()),
            ("comic", Self::comic()),
            ("manga", Self::manga()),
            ("newsprint", Self::newsprint()),
            ("risograph", Self::risograph()),
            ("engraving", Self::engraving()),
            ("toon", Self::toon()),
        ]
    }

    fn keep_from(&mut self, current: &Self) {
        self.lighting.keep_from(&current.lighting);
    }
}
