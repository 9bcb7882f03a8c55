//! What a printed look needs of the camera: lines, true colours, a sky, and a press for all else.

mod bloom;
mod press;

use bevy::{
    prelude::*,
    render::{Extract, RenderApp, sync_world::RenderEntity},
};
use serde::{Deserialize, Serialize};

use super::{
    DotAnchor, DotScreen, DotShape, DotSize, Inks, dot_screen::DotScreenUniform, filter::InkBindings,
};
use crate::{
    base::{AppExt, Private, check_plugin, needs_plugin, sanitize, shader},
    effects::ink_lines::{self, InkLines},
    kinds::view_pass::{Placement, ViewEffect, add_view_effect},
    render::{Drawable, PipelineKey, ShaderDefs, bind_drawable, table::ViewValues},
    settings::preset,
    version::embed_shaders,
};
use bevy::shader::ShaderRef;

pub(super) fn plugin(app: &mut App) {
    preset::add_component::<PrintPage>(app);
    ink_lines::draw_for::<PrintPage>(app, |page| page.lines.as_ref());
    if app.draws() {
        add_view_effect(app, Placement::Sky, SkyMaterial::new);
        let any_page = |pages: Extract<Query<(), With<PrintPage>>>| !pages.is_empty();
        embed_shaders!(
            app,
            "erase.wgsl",
            "press.wgsl",
            "print_air.wgsl",
            "print_layer.wgsl",
            "print_sky.wgsl",
            "print_solids.wgsl",
            "sky.wgsl"
        );
        app.add_plugins((bloom::plugin, press::plugin));
        app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, extract.run_if(any_page));
    }
}

/// Makes this 3D camera's view a printed page. Use it with the [`Halftone`](super::Halftone) of
/// the same name.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     let level = assets.load(GltfAssetLabel::Scene(0).from_asset("level.glb"));
///     commands.spawn((Camera3d::default(), PrintPage::comic()));
///     commands.spawn((WorldAssetRoot(level), Restyle(Halftone::comic())));
/// }
/// ```
///
/// It draws the look's lines, and prints the sky, whether that is a clear colour, a skybox or an
/// atmosphere. Halftone materials print the camera's `DistanceFog` to match. Whatever else is in view
/// is printed too, except the UI and what is under a [`SpotInk`](crate::SpotInk).
///
/// # Usage notes
///
/// - Halftone materials, the lines and the sky are not tonemapped or colour graded, so paper and
///   ink keep their colours. Other materials are.
/// - Under `Bloom` only what glows blooms, unless the bloom has a threshold of its own.
/// - A camera that draws over another's picture prints no sky, unless it has a skybox or an atmosphere.
/// - With `inks`, or on an HDR camera, solid meshes of other materials are drawn a second time, without shading.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::halftone::page"]
pub struct PrintPage {
    /// Outlines and creases. An [`InkLines`] component on the camera takes their place.
    pub lines: Option<InkLines>,
    /// Prints the sky, see-through things and other materials in these inks. Without any they keep their colours,
    /// and the first two have flat steps joined by dots.
    pub inks: Option<Inks>,
    /// The size of those dots.
    pub sky_dots: DotSize,
    /// Leaves those steps and dots out.
    pub smooth: bool,
    /// What the page's own dots stay fixed to. With any but [`DotAnchor::Screen`], that is the sky.
    pub anchor: DotAnchor,
    /// From 0 to 1: how much paler the sky is at the horizon.
    #[reflect(@0.0..=1.0_f32)]
    pub horizon_glow: f32,
    /// How far above and below the horizon that reaches.
    #[reflect(@1.0..=90.0_f32)]
    pub horizon_degrees: f32,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

needs_plugin!(PrintPage, "HalftonePlugin");

impl PrintPage {
    fn sky_screen(&self) -> DotScreenUniform {
        DotScreen::new(DotShape::Round, self.sky_dots, 45.0).uniform()
    }

    fn defs(&self) -> ShaderDefs {
        let defs = ShaderDefs::default()
            .flag("SMOOTH", self.smooth)
            .flag("ANCHORED", self.anchor != DotAnchor::Screen);
        Inks::defs(self.inks.as_ref(), defs.flag("LOGICAL_PIXELS", true))
    }
}

/// The settings are read by `page_sky` in sky.wgsl.
fn extract(
    mut commands: Commands,
    pages: Extract<Query<(RenderEntity, &PrintPage, &Camera), With<Camera3d>>>,
    usual_clear: Extract<Res<ClearColor>>,
) {
    for (view, page, camera) in &pages {
        let clear = match camera.clear_color {
            ClearColorConfig::Custom(color) => color,
            _ => usual_clear.0,
        };
        let horizon = Vec4::new(
            sanitize::fraction(page.horizon_glow),
            sanitize::within(page.horizon_degrees, 0.01, 90.0).to_radians().sin(),
            LinearRgba::from_vec4(sanitize::linear(clear)).luminance(),
            f32::from(page.smooth),
        );
        let dots = page.sky_screen();
        let dots = Vec4::new(
            dots.share_of_height,
            dots.logical_pixels,
            f32::from(page.anchor != DotAnchor::Screen),
            f32::from(page.inks.is_some()),
        );
        ViewValues::edit(commands.entity(view), move |values| {
            (values.exact_colors, values.settings) = (true, [horizon, dots]);
        });
    }
}

#[derive(Asset, TypePath, Clone)]
#[type_path = "bevy_shaderworks::halftone::page"]
struct SkyMaterial(PrintPage);

impl SkyMaterial {
    pub(super) fn new(page: &PrintPage) -> Self {
        Self(page.clone())
    }
}

impl Drawable for SkyMaterial {
    type Bindings = InkBindings;

    fn bindings(&self) -> InkBindings {
        InkBindings::new(self.0.inks.as_ref())
    }

    fn key(&self) -> PipelineKey {
        self.0.defs().key()
    }
}

bind_drawable!(for SkyMaterial);

impl ViewEffect for SkyMaterial {
    fn fragment_shader() -> ShaderRef {
        shader("effects/halftone/page/print_sky.wgsl")
    }
}
