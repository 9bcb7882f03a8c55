//! The grid that turns a tone into dots: a printer's "screen".

use bevy::{prelude::*, render::render_resource::ShaderType};
use serde::{Deserialize, Serialize};

use crate::base::{Private, sanitize};

/// A grid of dots or lines.
///
/// Whatever the shape, the inked share of a patch equals the tone asked for, and dots merge in
/// the darks. Cells under about 3 pixels wide fade to that flat tone, in place of moiré.
#[derive(Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_shaderworks::halftone::screen"]
pub struct DotScreen {
    /// What is drawn in each cell.
    pub shape: DotShape,
    /// The size of a cell.
    pub size: DotSize,
    /// Turns the grid anticlockwise, in degrees, as printers give it.
    #[reflect(@0.0..=180.0_f32)]
    pub angle_degrees: f32,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

/// The mark in each cell of a [`DotScreen`].
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::halftone::screen"]
pub enum DotShape {
    // The order is mirrored in dots.wgsl.
    /// Circles.
    #[default]
    Round,
    /// Ellipses, which join into chains along the grid's angle.
    Ellipse,
    /// Squares.
    Square,
    /// Diamonds, which make a chequerboard at half tone.
    Diamond,
    /// Lines along the grid's angle.
    Line,
    /// Lines, crossed by a second set as the tone deepens.
    CrossHatch,
}

/// The size of a [`DotScreen`]'s cells.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::halftone::screen"]
pub enum DotSize {
    /// This many over the viewport's height: the same picture at any resolution.
    Repetitions(#[reflect(@1.0..=300.0_f32)] f32),
    /// This many logical pixels wide: the same fineness in any window.
    Pixels(#[reflect(@2.0..=24.0_f32)] f32),
}

/// What a material's dots stay fixed to.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::halftone::screen"]
pub enum DotAnchor {
    /// The viewport, like a printed page. Objects slide beneath the dots.
    #[default]
    Screen,
    /// The surface, skinned or not, with no need of UVs. New dots grow between the old as the
    /// camera nears, so that their spacing on screen stays near the size set.
    ///
    /// The grid is laid along the three axes of the mesh's rest pose, and has a seam where a
    /// curved surface turns from one to the next. Under a game's own vertex shader it is as `Scene`.
    Surface,
    /// The things in the scene, while staying round and even. Dots lie on floors and broad walls as on `Surface`.
    /// Anything else carries a sheet of them that faces the camera, which moves and shrinks with it, but does
    /// not turn or bend with it.
    Scene,
}

impl Default for DotScreen {
    fn default() -> Self {
        Self::new(DotShape::Round, DotSize::Pixels(6.0), 45.0)
    }
}

impl DotScreen {
    /// A screen of this shape, size and angle.
    pub fn new(shape: DotShape, size: DotSize, angle_degrees: f32) -> Self {
        Self { shape, size, angle_degrees, _private: default() }
    }

    pub(super) fn uniform(&self) -> DotScreenUniform {
        let turn = Vec2::from_angle(sanitize::finite(self.angle_degrees).to_radians());
        let usable = |size| sanitize::within(size, 0.01, 1.0e5);
        match self.size {
            DotSize::Repetitions(count) => {
                DotScreenUniform { turn, share_of_height: usable(count).recip(), ..default() }
            }
            DotSize::Pixels(pixels) => DotScreenUniform { turn, logical_pixels: usable(pixels), ..default() },
        }
    }
}

/// Mirrors `DotScreen` in dot_screen.wgsl.
#[derive(ShaderType, Clone, Copy, Default)]
pub struct DotScreenUniform {
    turn: Vec2,
    pub(super) share_of_height: f32,
    pub(super) logical_pixels: f32,
}

impl DotScreenUniform {
    pub(super) fn scaled(self, by: f32) -> Self {
        Self { share_of_height: by * self.share_of_height, logical_pixels: by * self.logical_pixels, ..self }
    }
}
