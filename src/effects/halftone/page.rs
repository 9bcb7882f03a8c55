//! What a printed look needs of the camera: lines, true colours, and a sky.

use bevy::{
    prelude::*,
    render::{Extract, Render, RenderApp, RenderSystems, sync_world::RenderEntity},
};
use serde::{Deserialize, Serialize};

use super::{DotScreen, DotShape, DotSize, Inks, filter::InkBindings};
use crate::{
    base::{AppExt, Private, check_plugin, needs_plugin, sanitize, shader},
    effects::ink_lines::{self, InkLines},
    kinds::view_pass::{Placement, ViewEffect, add_view_effect},
    render::{Drawable, PipelineKey, ShaderDefs, bind_drawable, table::ViewValues},
    settings::preset,
};
use bevy::shader::ShaderRef;

pub(super) fn plugin(app: &mut App) {
    preset::add_component::<PrintPage>(app);
    ink_lines::draw_for::<PrintPage>(app, |page| page.lines.as_ref());
    if app.draws() {
        add_view_effect(app, Placement::Sky, SkyMaterial::new);
        let any_page = |pages: Extract<Query<(), With<PrintPage>>>| !pages.is_empty();
        app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, extract.run_if(any_page)).add_systems(
            Render,
            forget.run_if(any_with_component::<ViewValues>).in_set(RenderSystems::Cleanup),
        );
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
/// atmosphere. Halftone materials print the camera's `DistanceFog` to match.
///
/// # Usage notes
///
/// - Halftone materials, the lines and the sky are not tonemapped or colour graded, so paper and
///   ink keep their colours. Other materials are, except on an HDR camera: its tonemapping is one
///   pass over everything, which a page leaves out. Bloom still works.
/// - A camera that neither clears nor has a viewport is an overlay, and prints no sky.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::halftone::page"]
pub struct PrintPage {
    /// Outlines and creases. An [`InkLines`] component on the camera takes their place.
    pub lines: Option<InkLines>,
    /// Prints the sky in these inks. Without any it keeps its colour, in flat steps joined by dots.
    pub inks: Option<Inks>,
    /// The size of those dots.
    pub sky_dots: DotSize,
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
            0.0,
        );
        let dots = DotScreen::new(DotShape::Round, page.sky_dots, 45.0).uniform(0.0);
        let dots = Vec4::new(dots.share_of_height, dots.logical_pixels, 0.0, 0.0);
        commands.entity(view).try_insert(ViewValues { exact_colors: true, settings: [horizon, dots] });
    }
}

fn forget(mut commands: Commands, views: Query<Entity, With<ViewValues>>) {
    for view in &views {
        commands.entity(view).remove::<ViewValues>();
    }
}

#[derive(Asset, TypePath, Clone)]
#[type_path = "bevy_shaderworks::halftone::page"]
struct SkyMaterial(Option<Inks>);

impl SkyMaterial {
    pub(super) fn new(page: &PrintPage) -> Self {
        Self(page.inks.clone())
    }
}

impl Drawable for SkyMaterial {
    type Bindings = InkBindings;

    fn bindings(&self) -> InkBindings {
        InkBindings::new(self.0.as_ref())
    }

    fn key(&self) -> PipelineKey {
        Inks::defs(self.0.as_ref(), ShaderDefs::default().flag("LOGICAL_PIXELS", true)).key()
    }
}

bind_drawable!(for SkyMaterial);

impl ViewEffect for SkyMaterial {
    fn fragment_shader() -> ShaderRef {
        shader("effects/halftone/page.wgsl")
    }
}
