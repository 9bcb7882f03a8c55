//! Outlines and creases, found in a camera's depth buffer.

mod pass;
mod pen;
mod uniform;

use bevy::{prelude::*, render::RenderApp};
use serde::{Deserialize, Serialize};

pub use pen::Pen;

use crate::{
    base::{AppExt, Private, check_plugin, find_nearest, hex, needs_plugin},
    render::{
        DrawPlugin,
        survey::{SurveyPlugin, track_figures},
    },
    settings::{Preset, preset},
    version::embed_shaders,
};

/// Adds [`InkLines`] and [`Pen`]. [`HalftonePlugin`](crate::HalftonePlugin) adds them too.
pub struct InkLinesPlugin;

impl Plugin for InkLinesPlugin {
    fn build(&self, app: &mut App) {
        app.add_once(LinePassPlugin);
    }
}

struct LinePassPlugin;

impl Plugin for LinePassPlugin {
    fn build(&self, app: &mut App) {
        app.add_once(DrawPlugin);
        preset::add_component::<InkLines>(app);
        preset::add_component::<Pen>(app);
        if app.draws() {
            embed_shaders!(
                app,
                "count_marks.wgsl",
                "depth_edges.wgsl",
                "draw_lines.wgsl",
                "find_edges.wgsl",
                "flat_edges.wgsl",
                "line_marks.wgsl",
                "spread_tiles.wgsl",
                "thickness.wgsl"
            );
            app.add_once(SurveyPlugin).add_plugins((
                pass::plugin,
                find_nearest::<Pen>,
                track_figures::<InkLines>,
            ));
            pass::extract_from::<InkLines, ()>(app.sub_app_mut(RenderApp), |lines| Some(lines));
        }
    }
}

/// Draws the lines that `lines` finds in a camera's `C`, unless it has [`InkLines`] of its own.
pub(crate) fn draw_for<C: Component>(app: &mut App, lines: fn(&C) -> Option<&InkLines>) {
    app.add_once(LinePassPlugin);
    if app.draws() {
        pass::extract_from::<C, Without<InkLines>>(
            app.add_plugins(track_figures::<C>).sub_app_mut(RenderApp),
            lines,
        );
    }
}

/// Inks the outlines and creases of every opaque mesh that this 3D camera sees, whatever its
/// material.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// # fn spawn(mut commands: Commands) {
/// commands.spawn((Camera3d::default(), InkLines::default()));
/// # }
/// ```
///
/// # Usage notes
///
/// - It reads the camera's own depth buffer, and needs no prepass. Glass and blended things are
///   drawn over the lines, and get none.
/// - MSAA places lines to a fraction of a pixel, which keeps them steadiest in motion.
/// - No line is wider than a third of the thing that it draws, and fine things in a crowd, such as grass and
///   leaves, are inked only at the outside of their mass.
/// - Characters, which are known by their skins, keep a full outline and get only their sharpest creases.
///   A [`Pen`] gives any hierarchy other lines, or none.
/// - On WebGL2 under MSAA, the scene's depth is drawn a second time for it.
/// - Lines fade into the camera's `DistanceFog`.
/// - Near a line, cost grows with the square of its width. No line is wider than 32 physical pixels.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::ink_lines"]
pub struct InkLines {
    /// The colour of lines where one surface hides another. Its alpha is their opacity.
    #[serde(with = "hex")]
    pub silhouette_color: Color,
    /// Their width, in logical pixels. A shallow step gets less, down to a crease's.
    #[reflect(@0.0..=8.0_f32)]
    pub silhouette_width: f32,
    /// The colour of lines where a surface folds. Its alpha is their opacity.
    #[serde(with = "hex")]
    pub crease_color: Color,
    /// Their width, in logical pixels.
    #[reflect(@0.0..=8.0_f32)]
    pub crease_width: f32,
    /// How sharply a surface must fold to be inked. The default leaves 45° bevels smooth.
    #[reflect(@10.0..=120.0_f32)]
    pub crease_angle_degrees: f32,
    /// The width of lines where two flat colours meet with no step in depth, such as a path and a lawn. They
    /// have the colour of creases. Above 0, every opaque mesh is drawn a second time, without shading.
    #[reflect(@0.0..=8.0_f32)]
    pub border_width: f32,
    /// Draws borders between any two meshes too, though they have one colour.
    pub borders_between_meshes: bool,
    /// From 0 to 1: how far a line takes a dark shade of the surface that it draws.
    #[reflect(@0.0..=1.0_f32)]
    pub tint: f32,
    /// Lines have their full width up to this distance, in world units, and thin to a third of it
    /// beyond. At 0, or on an orthographic camera, they never thin.
    #[reflect(@0.0..=50.0_f32)]
    pub full_width_distance: f32,
    /// Replaces a line's colour, by its alpha, where both sides are as dark as it is.
    #[serde(with = "hex")]
    pub color_on_black: Color,
    /// How far lines stray, as if drawn by hand, in logical pixels. They swell and thin too.
    #[reflect(@0.0..=4.0_f32)]
    pub wobble: f32,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

needs_plugin!(InkLines, "InkLinesPlugin");

impl Default for InkLines {
    /// A steady black pen.
    fn default() -> Self {
        Self {
            silhouette_color: Color::BLACK,
            silhouette_width: 2.0,
            crease_color: Color::BLACK,
            crease_width: 1.0,
            crease_angle_degrees: 52.0,
            border_width: 0.0,
            borders_between_meshes: false,
            tint: 0.0,
            full_width_distance: 12.0,
            color_on_black: Color::WHITE.with_alpha(0.0),
            wobble: 0.0,
            _private: default(),
        }
    }
}

impl InkLines {
    /// Lines of one colour, with creases half as wide as silhouettes.
    pub fn new(color: impl Into<Color>, silhouette_width: f32) -> Self {
        let color = color.into();
        Self {
            silhouette_color: color,
            silhouette_width,
            crease_color: color,
            crease_width: 0.5 * silhouette_width,
            ..default()
        }
    }

    /// Heavy outlines around fine creases.
    pub fn bold() -> Self {
        Self { crease_width: 1.2, ..Self::new(Color::BLACK, 4.0) }
    }

    /// Soft, unsteady pencil.
    pub fn sketch() -> Self {
        Self { wobble: 1.5, crease_angle_degrees: 35.0, ..Self::new(hex::rgb(0x2a2630).with_alpha(0.9), 1.8) }
    }
}

impl Preset for InkLines {
    const KIND: &str = "ink_lines";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![("pen", default()), ("bold", Self::bold()), ("sketch", Self::sketch())]
    }
}
