//! The named looks of halftone materials and of inks.

use bevy::prelude::*;

use super::{
    DotAnchor, DotDrive, DotLayer, DotScreen, DotShape, DotSize, Halftone, Inks, Plates, PrintPage, Toning,
};
use crate::{
    base::rgb,
    effects::ink_lines::InkLines,
    kinds::surface::{LightRig, Lighting},
    settings::Preset,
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
            highlight_color: Color::WHITE.with_alpha(0.0),
            sheen: 1.0,
            shininess: 1.0,
            toning: None,
            metal_and_roughness: false,
            _private: default(),
        }
    }
}

impl Halftone {
    /// Bright, flat colour in cel bands, with cool shade, Ben-Day dots and a rim.
    pub fn comic() -> Self {
        let dots = screen(DotShape::Round, 5.5, 45.0);
        let shade = DotLayer {
            color: rgb(0xb4a4d4),
            multiply: true,
            low: -1.0,
            high: 0.55,
            screen: dots.clone(),
            ..default()
        };
        let highlight = DotLayer {
            color: rgb(0xfffbe8).with_alpha(0.6),
            drive: DotDrive::Highlight,
            low: 0.2,
            high: 1.8,
            screen: dots,
            ..default()
        };
        let toning = Toning {
            lit_color: rgb(0xfffbf2),
            shade_color: rgb(0xaca6d4),
            light_tint: 0.85,
            saturation: 1.35,
            lift: 0.5,
            ..default()
        };
        Self {
            layers: vec![shade, highlight],
            bands: 2,
            rim_color: rgb(0xfff2d0).with_alpha(0.25),
            rim_width: 0.4,
            ..Self::toned(toning, None)
        }
    }

    /// Black ink on white: paper, two screentones and solid black, with hatching in the shade.
    pub fn manga() -> Self {
        let hatching = DotLayer {
            color: Inks::manga().key,
            low: -0.6,
            high: 0.45,
            screen: screen(DotShape::Line, 4.5, 45.0),
            ..default()
        };
        let toning = Toning {
            full_light: 0.6,
            shade_color: rgb(0xc4c4c4),
            night_color: rgb(0x303030),
            light_tint: 0.0,
            lift: 0.4,
            ..default()
        };
        Self { layers: vec![hatching], bands: 2, ..Self::toned(toning, Some(Inks::manga())) }
    }

    /// Softly shaded colour in [`Inks::newsprint`].
    pub fn newsprint() -> Self {
        let toning =
            Toning { full_light: 0.9, night_color: rgb(0x2c3254), saturation: 1.15, lift: 0.6, ..default() };
        Self::toned(toning, Some(Inks::newsprint()))
    }

    /// Flat shapes in [`Inks::risograph`], with violet shade.
    pub fn risograph() -> Self {
        let toning = Toning {
            shade_color: rgb(0xb488c8),
            night_color: rgb(0x443c88),
            saturation: 1.4,
            lift: 0.7,
            ..default()
        };
        Self { bands: 2, ..Self::toned(toning, Some(Inks::risograph())) }
    }

    /// [`Inks::engraving`], with lines that lie on the surface and move with it, crossed in shade.
    pub fn engraving() -> Self {
        let crossing = DotLayer {
            color: Inks::engraving().key,
            low: -1.3,
            high: 0.6,
            screen: screen(DotShape::Line, 4.0, 55.0),
            ..default()
        };
        let toning = Toning {
            full_light: 0.9,
            shade_color: rgb(0xc8c8c8),
            night_color: rgb(0x2c2c2c),
            light_tint: 0.0,
            lift: 0.7,
            ..default()
        };
        Self {
            layers: vec![crossing],
            anchor: DotAnchor::Surface,
            ..Self::toned(toning, Some(Inks::engraving()))
        }
    }

    /// Clean cel shading with no dots: flat bands, coloured shade, a rim and a crisp highlight.
    pub fn toon() -> Self {
        let toning = Toning {
            full_light: 0.6,
            lit_color: rgb(0xfffcf4),
            shade_color: rgb(0xa4a8e0),
            light_tint: 0.85,
            saturation: 1.25,
            lift: 0.7,
            ..default()
        };
        Self {
            bands: 2,
            rim_color: rgb(0xfff4dc).with_alpha(0.35),
            rim_width: 0.4,
            highlight_color: rgb(0xfffdf4).with_alpha(0.6),
            anchor: DotAnchor::Screen,
            ..Self::toned(toning, None)
        }
    }

    fn toned(toning: Toning, inks: Option<Inks>) -> Self {
        Self {
            layers: Vec::new(),
            inks,
            anchor: DotAnchor::Scene,
            lighting: Lighting::Scene,
            toning: Some(toning),
            metal_and_roughness: true,
            shininess: 20.0,
            ..default()
        }
    }
}

impl Inks {
    /// Big, bright process dots, as in a comic book of the 1960s.
    pub fn comic() -> Self {
        Self {
            paper: rgb(0xfffaea),
            screen: screen(DotShape::Round, 6.0, 45.0),
            black_point: 0.1,
            white_point: 0.85,
            dot_gain: 0.25,
            flat_shadows: 1.0,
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
            screen: screen(DotShape::Round, 4.5, 45.0),
            black_point: 0.28,
            white_point: 0.68,
            tint_steps: 3,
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
            screen: screen(DotShape::Ellipse, 4.0, 45.0),
            black_point: 0.14,
            white_point: 0.82,
            black_generation: 0.92,
            misregistration: 1.0,
            grain: 0.15,
            ..default()
        }
    }

    /// Grainy aqua, fluorescent pink and yellow, well out of line, on cream. Blue stands for black.
    pub fn risograph() -> Self {
        Self {
            paper: rgb(0xfbf3e2),
            key: rgb(0x283a96),
            cyan: rgb(0x38c0d8),
            magenta: rgb(0xff6cb8),
            yellow: rgb(0xffec50),
            screen: screen(DotShape::Round, 4.0, 45.0),
            black_point: 0.25,
            white_point: 0.84,
            black_generation: 1.0,
            misregistration: 2.5,
            grain: 0.35,
            tint_steps: 3,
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
            screen: screen(DotShape::CrossHatch, 4.0, 0.0),
            black_point: 0.2,
            white_point: 0.8,
            ..default()
        }
    }
}

impl Preset for Inks {
    const KIND: &str = "inks";

    fn presets() -> Vec<(&'static str, Self)> {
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

impl Default for PrintPage {
    fn default() -> Self {
        Self::comic()
    }
}

impl PrintPage {
    /// Bold outlines, and big dots that pale the sky towards the horizon.
    pub fn comic() -> Self {
        Self {
            lines: Some(InkLines { crease_width: 1.1, ..InkLines::new(rgb(0x140f24), 2.8) }),
            inks: None,
            sky_dots: DotSize::Pixels(10.0),
            smooth: false,
            anchor: DotAnchor::Scene,
            horizon_glow: 0.14,
            horizon_degrees: 20.0,
            _private: default(),
        }
    }

    /// A pen that turns white on solid black, under a sky of paper or of ink.
    pub fn manga() -> Self {
        let inks = Inks::manga();
        let lines = InkLines {
            color_on_black: inks.paper,
            crease_width: 1.2,
            border_width: 1.2,
            ..InkLines::new(inks.key, 3.0)
        };
        Self::printed(lines, inks)
    }

    /// Thin black lines.
    pub fn newsprint() -> Self {
        Self::printed(InkLines::new(rgb(0x161416), 2.2), Inks::newsprint())
    }

    /// Loose blue lines.
    pub fn risograph() -> Self {
        Self::printed(
            InkLines {
                wobble: 1.0,
                color_on_black: Inks::risograph().magenta,
                ..InkLines::new(Inks::risograph().key, 2.8)
            },
            Inks::risograph(),
        )
    }

    /// Fine sepia lines, and a ruled sky.
    pub fn engraving() -> Self {
        let inks = Inks::engraving();
        let color_on_black = inks.paper.with_alpha(0.5);
        Self::printed(InkLines { color_on_black, border_width: 1.0, ..InkLines::new(inks.key, 2.4) }, inks)
    }

    /// Fine lines in a dark shade of each thing's own colour, under a smooth sky.
    pub fn toon() -> Self {
        let lines = InkLines { tint: 0.85, crease_width: 1.0, ..InkLines::new(rgb(0x241838), 2.2) };
        Self { lines: Some(lines), smooth: true, horizon_glow: 0.16, horizon_degrees: 28.0, ..Self::comic() }
    }

    /// The named page that goes best with this halftone, in its inks.
    pub fn for_style(style: &Halftone) -> Self {
        let plates = |inks: &Option<Inks>| inks.as_ref().map(|inks| inks.plates);
        let has_dots = style.inks.is_some() || !style.layers.is_empty();
        let unlikeness = |page: &Self| {
            (page.inks != style.inks, plates(&page.inks) != plates(&style.inks), page.smooth == has_dots)
        };
        let nearest = Self::presets().into_iter().map(|(_, page)| page).min_by_key(unlikeness);
        Self { inks: style.inks.clone(), ..nearest.unwrap_or_default() }
    }

    fn printed(lines: InkLines, inks: Inks) -> Self {
        Self { lines: Some(lines), inks: Some(inks), horizon_glow: 0.1, ..Self::comic() }
    }
}

impl Preset for PrintPage {
    const KIND: &str = "print_page";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![
            ("comic", Self::comic()),
            ("manga", Self::manga()),
            ("newsprint", Self::newsprint()),
            ("risograph", Self::risograph()),
            ("engraving", Self::engraving()),
            ("toon", Self::toon()),
        ]
    }
}
