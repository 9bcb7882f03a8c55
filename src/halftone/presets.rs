//! The named looks of halftone materials and of inks.

use bevy::prelude::*;

use super::{DotAnchor, DotDrive, DotLayer, DotScreen, DotShape, DotSize, Halftone, Inks, Plates};
use crate::{
    preset::{Look, hex::rgb},
    surface::{LightRig, Lighting},
};

fn screen(shape: DotShape, pixels: f32, degrees: f32) -> DotScreen {
    DotScreen::new(shape, DotSize::Pixels(pixels), degrees)
}

impl Default for Halftone {
    fn default() -> Self {
        let layer = |direction, low, repetitions, color| DotLayer {
            color: rgb(color).with_alpha(0.5),
            drive: DotDrive::Direction(direction),
            low,
            high: 1.5,
            screen: DotScreen::new(DotShape::Round, DotSize::Repetitions(repetitions), 0.0),
            ..default()
        };
        Self {
            layers: vec![
                layer(Vec3::NEG_Y, -0.8, 100.0, 0x8e19b8),
                layer(Vec3::new(1.0, 1.0, 0.0), 0.5, 130.0, 0xe5ffe0),
            ],
            inks: None,
            anchor: default(),
            lighting: Lighting::Rig(LightRig::default()),
            bands: 0,
            flatten: 0.0,
            rim_color: Color::WHITE.with_alpha(0.0),
            rim_width: 0.3,
            sheen: 1.0,
            shininess: 1.0,
            _private: default(),
        }
    }
}

impl Halftone {
    /// Flat colour in cel bands, with Ben-Day dots in the shade, dotted highlights and a rim.
    pub fn comic() -> Self {
        let dots = screen(DotShape::Round, 7.0, 45.0);
        Self {
            layers: vec![
                DotLayer {
                    color: rgb(0x6a4fa8),
                    multiply: true,
                    low: -0.3,
                    high: 0.75,
                    screen: dots.clone(),
                    ..default()
                },
                DotLayer {
                    color: rgb(0xfffbe8).with_alpha(0.7),
                    drive: DotDrive::Highlight,
                    low: 0.25,
                    high: 1.6,
                    screen: dots,
                    ..default()
                },
            ],
            bands: 2,
            flatten: 0.25,
            rim_color: rgb(0xfff2d0).with_alpha(0.35),
            shininess: 20.0,
            ..Self::scene_lit(None)
        }
    }

    /// Black ink on white: even screentones, with hatching in the shade.
    pub fn manga() -> Self {
        let hatching = DotLayer {
            color: Inks::manga().key,
            low: -0.35,
            high: 0.42,
            screen: screen(DotShape::Line, 5.0, 45.0),
            ..default()
        };
        Self {
            layers: vec![hatching],
            bands: 1,
            flatten: 0.6,
            rim_color: Color::WHITE.with_alpha(0.5),
            ..Self::scene_lit(Some(Inks::manga()))
        }
    }

    /// The lit scene in [`Inks::newsprint`].
    pub fn newsprint() -> Self {
        Self::scene_lit(Some(Inks::newsprint()))
    }

    /// Simplified light in [`Inks::risograph`].
    pub fn risograph() -> Self {
        Self { bands: 1, flatten: 0.3, ..Self::scene_lit(Some(Inks::risograph())) }
    }

    /// [`Inks::engraving`], with lines that lie on the surface and move with it.
    pub fn engraving() -> Self {
        Self { anchor: DotAnchor::Surface, ..Self::scene_lit(Some(Inks::engraving())) }
    }

    fn scene_lit(inks: Option<Inks>) -> Self {
        Self { layers: Vec::new(), inks, lighting: Lighting::Scene, ..default() }
    }
}

impl Look for Halftone {
    const KIND: &str = "halftone";

    fn looks() -> Vec<(&'static str, Self)> {
        vec![
            ("classic", default()),
            ("comic", Self::comic()),
            ("manga", Self::manga()),
            ("newsprint", Self::newsprint()),
            ("risograph", Self::risograph()),
            ("engraving", Self::engraving()),
        ]
    }

    fn keep_from(&mut self, current: &Self) {
        self.lighting.keep_from(&current.lighting);
    }
}

impl Inks {
    /// Big, bright process dots, as in a comic book of the 1960s.
    pub fn comic() -> Self {
        Self {
            paper: rgb(0xfffaea),
            screen: screen(DotShape::Round, 7.0, 45.0),
            black_point: 0.1,
            white_point: 0.85,
            dot_gain: 0.25,
            misregistration: 1.0,
            ..default()
        }
    }

    /// Fine black screentone on white, with solid blacks and bare highlights.
    pub fn manga() -> Self {
        Self {
            plates: Plates::Single,
            paper: rgb(0xfdfcf8),
            key: rgb(0x101014),
            screen: screen(DotShape::Round, 5.0, 45.0),
            black_point: 0.2,
            white_point: 0.76,
            dot_gain: 0.25,
            ..default()
        }
    }

    /// Four dull inks, a little out of line, on cheap grey paper.
    pub fn newsprint() -> Self {
        Self {
            paper: rgb(0xece4d0),
            key: rgb(0x2b2828),
            cyan: rgb(0x2aa6d6),
            magenta: rgb(0xe0478c),
            yellow: rgb(0xfbe340),
            screen: screen(DotShape::Ellipse, 5.0, 45.0),
            black_point: 0.05,
            white_point: 0.86,
            dot_gain: 0.15,
            misregistration: 1.0,
            grain: 0.25,
            ..default()
        }
    }

    /// Grainy blue, fluorescent pink and yellow with no black, well out of line, on cream.
    pub fn risograph() -> Self {
        Self {
            paper: rgb(0xfbf3e2),
            cyan: rgb(0x2a86d8),
            magenta: rgb(0xff62b8),
            yellow: rgb(0xffe93a),
            screen: screen(DotShape::Round, 4.5, 45.0),
            black_point: 0.25,
            white_point: 0.88,
            black_generation: 0.0,
            misregistration: 2.5,
            grain: 0.7,
            ..default()
        }
    }

    /// Swelling, crossing lines in dark sepia on ivory, as on a banknote.
    pub fn engraving() -> Self {
        Self {
            plates: Plates::Single,
            paper: rgb(0xf4ecd6),
            key: rgb(0x261c14),
            // Level lines run on unbroken from one side of a mesh to the next.
            screen: screen(DotShape::CrossHatch, 4.8, 0.0),
            black_point: 0.05,
            white_point: 0.9,
            dot_gain: 0.15,
            ..default()
        }
    }
}

impl Look for Inks {
    const KIND: &str = "inks";

    fn looks() -> Vec<(&'static str, Self)> {
        vec![
            ("process", default()),
            ("comic", Self::comic()),
            ("manga", Self::manga()),
            ("newsprint", Self::newsprint()),
            ("risograph", Self::risograph()),
            ("engraving", Self::engraving()),
        ]
    }
}
