//! One camera's lines, in physical pixels.

use bevy::{prelude::*, render::render_resource::ShaderType};

use super::{InkLines, Pen};
use crate::base::sanitize;

/// These mirror line_marks.wgsl.
const WIDEST: f32 = 32.0;
pub(super) const TILE: u32 = 8;
pub(super) const CELL: u32 = 32;
pub(super) const PENS: usize = 128;

/// A character's folds must be this much sharper than the camera asks, unless its pen says otherwise.
const FIGURE_CREASES: f32 = 1.5;

/// What a mesh is drawn with.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Hand {
    pub(super) pen: Pen,
    pub(super) is_figure: bool,
}

/// Mirrors `Pen` in line_marks.wgsl.
#[derive(ShaderType, Clone, Copy, Default)]
struct PenUniform {
    silhouette_color: Vec4,
    crease_color: Vec4,
    silhouette_width: f32,
    crease_width: f32,
    border_width: f32,
    crease_angle: f32,
    full_width_distance: f32,
    tint: f32,
    figure: f32,
}

/// Mirrors `Lines` in line_marks.wgsl.
#[derive(ShaderType)]
pub(super) struct LinesUniform {
    color_on_black: Vec4,
    fog: FogUniform,
    fog_opacity: f32,
    wobble: f32,
    pixel_ratio: f32,
    least_crease_angle: f32,
    widest: f32,
    inks_slivers: f32,
    pens: [PenUniform; PENS],
}

/// What a camera asks for.
pub(super) struct ViewLines {
    pub(super) lines: InkLines,
    pub(super) pixel_ratio: f32,
    pub(super) fog: Option<DistanceFog>,
}

/// Every kind of `FogFalloff`, with zeroes for the terms that it lacks.
#[derive(ShaderType, Clone, Default)]
struct FogUniform {
    start: f32,
    per_unit: f32,
    density: f32,
    squared_density: f32,
}

impl ViewLines {
    fn pixels(&self, logical: f32) -> f32 {
        sanitize::within(logical * self.pixel_ratio, 0.0, WIDEST)
    }

    fn pen(&self, Hand { pen, is_figure }: &Hand) -> PenUniform {
        let lines = &self.lines;
        let usual_angle = lines.crease_angle_degrees * if *is_figure { FIGURE_CREASES } else { 1.0 };
        PenUniform {
            silhouette_color: sanitize::linear(pen.color.unwrap_or(lines.silhouette_color)),
            crease_color: sanitize::linear(pen.color.unwrap_or(lines.crease_color)),
            silhouette_width: self.pixels(pen.width.unwrap_or(lines.silhouette_width)),
            crease_width: self.pixels(pen.crease_width.unwrap_or(lines.crease_width)),
            border_width: self.pixels(pen.crease_width.unwrap_or(lines.border_width)),
            crease_angle: sanitize::within(pen.crease_angle_degrees.unwrap_or(usual_angle), 1.0, 360.0)
                .to_radians(),
            full_width_distance: sanitize::length(
                pen.full_width_distance.unwrap_or(lines.full_width_distance),
            ),
            tint: sanitize::fraction(pen.tint.unwrap_or(lines.tint)),
            figure: f32::from(*is_figure),
        }
    }

    pub(super) fn uniform(&self, hands: &[Hand], inks_slivers: bool) -> LinesUniform {
        let pens =
            core::array::from_fn(|index| hands.get(index).map(|hand| self.pen(hand)).unwrap_or_default());
        let used = || pens.iter().take(hands.len());
        let widths =
            used().flat_map(|pen: &PenUniform| [pen.silhouette_width, pen.crease_width, pen.border_width]);
        LinesUniform {
            color_on_black: sanitize::linear(self.lines.color_on_black),
            fog: self.fog.as_ref().map(FogUniform::new).unwrap_or_default(),
            fog_opacity: self.fog.as_ref().map_or(0.0, |fog| sanitize::fraction(fog.color.alpha())),
            wobble: self.pixels(self.lines.wobble),
            pixel_ratio: self.pixel_ratio,
            least_crease_angle: used().map(|pen| pen.crease_angle).fold(core::f32::consts::TAU, f32::min),
            // With room for what packing a width adds to it.
            widest: widths.fold(0.0, f32::max) + 0.5,
            inks_slivers: f32::from(inks_slivers),
            pens,
        }
    }
}

impl FogUniform {
    fn new(fog: &DistanceFog) -> Self {
        let clear = Self::default();
        match fog.falloff {
            FogFalloff::Linear { start, end } => Self {
                start: sanitize::finite(start),
                per_unit: sanitize::finite((end - start).recip()),
                ..clear
            },
            FogFalloff::Exponential { density } => Self { density: sanitize::gain(density), ..clear },
            FogFalloff::ExponentialSquared { density } => {
                Self { squared_density: sanitize::gain(density).powi(2), ..clear }
            }
            FogFalloff::Atmospheric { extinction, .. } => {
                Self { density: sanitize::gain(extinction.element_sum() / 3.0), ..clear }
            }
        }
    }
}
