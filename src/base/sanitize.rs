//! Makes settings safe for a shader, and reports those that cannot be drawn.

use bevy::{platform::collections::HashSet, prelude::*};

/// Above any useful brightness, and small enough that products of a few stay finite.
pub(crate) const BRIGHTEST: f32 = 1.0e4;
/// Above any useful length, and small enough to be squared twice.
pub(crate) const FARTHEST: f32 = 1.0e8;

/// Clamps, reading NaN as zero.
pub(crate) fn within(value: f32, min: f32, max: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value }.clamp(min, max)
}

pub(crate) fn fraction(value: f32) -> f32 {
    within(value, 0.0, 1.0)
}

pub(crate) fn gain(value: f32) -> f32 {
    within(value, 0.0, BRIGHTEST)
}

pub(crate) fn length(value: f32) -> f32 {
    within(value, 0.0, FARTHEST)
}

pub(crate) fn finite(value: f32) -> f32 {
    within(value, -FARTHEST, FARTHEST)
}

/// Linear RGB and straight alpha.
pub(crate) fn linear(color: Color) -> Vec4 {
    let color = color.to_linear();
    color.to_vec3().map(gain).extend(fraction(color.alpha))
}

/// Names a list that is longer than its shader takes.
pub(crate) fn too_many(field: &str, count: usize, limit: usize) -> Option<String> {
    (count > limit).then(|| format!("`{field}` has more than {limit} entries; the rest are ignored"))
}

/// Logs each distinct message once, however many entities or frames it applies to.
#[derive(Resource, Default)]
pub(crate) struct Warnings(HashSet<String>);

impl Warnings {
    pub(crate) fn once(&mut self, message: String) {
        if !self.0.contains(&message) {
            warn!("{message}");
            self.0.insert(message);
        }
    }
}
