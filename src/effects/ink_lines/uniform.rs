//! One camera's lines, in physical pixels.

use bevy::{prelude::*, render::render_resource::ShaderType};

use super::InkLines;
use crate::base::sanitize;

/// In physical pixels. Mirrors line_marks.wgsl.
const WIDEST: f32 = 32.0;

/// Mirrors `Pen` in line_marks.wgsl.
#[derive(Component, ShaderType, Clone)]
pub(super) struct PenUniform {
    silhouette_color: Vec4,
    crease_color: Vec4,
    color_on_black: Vec4,
    silhouette_width: f32,
    crease_width: f32,
    crease_angle: f32,
    full_width_distance: f32,
    wobble: f32,
    pixel_ratio: f32,
    search_radius: i32,
    fog_opacity: f32,
    fog: FogUniform,
}

/// Every kind of `FogFalloff`, with zeroes for the terms that it lacks.
#[derive(ShaderType, Clone, Default)]
struct FogUniform {
    start: f32,
    per_unit: f32,
    density: f32,
    squared_density: f32,
}

impl PenUniform {
    pub(super) fn new(lines: &InkLines, pixel_ratio: f32, fog: Option<&DistanceFog>) -> Self {
        let pixels = |logical: f32| sanitize::within(logical * pixel_ratio, 0.0, WIDEST);
        let (silhouette_width, crease_width) = (pixels(lines.silhouette_width), pixels(lines.crease_width));
        Self {
            silhouette_color: sanitize::linear(lines.silhouette_color),
            crease_color: sanitize::linear(lines.crease_color),
            color_on_black: sanitize::linear(lines.color_on_black),
            silhouette_width,
            crease_width,
            crease_angle: sanitize::within(lines.crease_angle_degrees, 1.0, 360.0).to_radians(),
            full_width_distance: sanitize::length(lines.full_width_distance),
            wobble: pixels(lines.wobble),
            pixel_ratio,
            search_radius: (0.5 * silhouette_width.max(crease_width) + 0.4).ceil().max(2.0) as i32,
            fog_opacity: fog.map_or(0.0, |fog| sanitize::fraction(fog.color.alpha())),
            fog: fog.map(FogUniform::new).unwrap_or_default(),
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
