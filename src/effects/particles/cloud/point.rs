//! One particle of a figure.

use bevy::prelude::*;

/// Lengths are shares of the figure's longest side.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub(super) position: Vec3,
    /// Its width, before the settings and its brightness have their say.
    pub(super) size: f32,
    /// In sRGB, and then how far its size follows its brightness.
    pub(super) color: [u8; 4],
    pub(super) random: [u8; 4],
    /// Its share of the particles, among the points of its figure.
    pub(super) weight: f32,
}

/// What holds for all the points at one end of a morph.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct End {
    /// The sides of a box round them.
    pub(crate) shape: Vec3,
    /// Zero unless they stand in a grid.
    pub(crate) cell: Vec2,
    pub(crate) is_per_texel: bool,
    /// How many it needs. That is more than its points where those differ in size, so that large ones can split.
    pub(super) particles: usize,
}

/// Mirrors `randoms` in places.wgsl.
pub(super) fn randoms(index: u32) -> [u8; 4] {
    let mut bits = index.wrapping_mul(0x9e37_79b1);
    bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297a_2d39);
    (bits ^ bits >> 16).to_le_bytes()
}

pub(super) fn fractions(bytes: [u8; 4]) -> Vec4 {
    Vec4::from(bytes.map(f32::from)) / 255.0
}

pub(super) fn bytes(fractions: Vec4) -> [u8; 4] {
    (fractions * 255.0).round().to_array().map(|value| value as u8)
}
