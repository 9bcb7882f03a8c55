//! A slice of a disc.

use core::f32::consts::{PI, TAU};

use bevy::{prelude::*, render::render_resource::ShaderType, shader::ShaderRef};
use serde::{Deserialize, Serialize};

use crate::{
    authoring::{FlatEffect, RampUniform, ShaderDefs, flat_material},
    base::{Runtime, hex, rgb, sanitize, shader},
    settings::{Blending, Playback, Ramp, playback},
};

/// A slice of the disc that fills the mesh: a radar sweep, a cone of vision or a cooldown dial.
/// See [`PatternsPlugin`](super::PatternsPlugin) for where it can be used.
///
/// A [`Progress`](crate::Progress) on the entity sets the fill, cheaply enough for every frame.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<SectorMaterial>>) {
///     commands.spawn((
///         Mesh3d(meshes.add(Plane3d::default())),
///         MeshMaterial3d(materials.add(SectorMaterial::cooldown())),
///         Progress(0.75),
///     ));
/// }
/// ```
#[derive(Asset, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[type_path = "bevy_shaderworks::patterns::sector"]
pub struct SectorMaterial {
    /// Where the arc begins, in radians clockwise from straight up.
    #[reflect(@-3.2..=6.3_f32)]
    pub start_angle: f32,
    /// How far round it goes, in radians clockwise. Negative goes anticlockwise.
    #[reflect(@-6.3..=6.3_f32)]
    pub arc: f32,
    /// From 0 to 1: how much of the arc is drawn. `None` lets `playback` fill it.
    #[reflect(@0.0..=1.0_f32)]
    pub fill: Option<f32>,
    /// The hole in the middle, as a share of the radius.
    #[reflect(@0.0..=1.0_f32)]
    pub inner_radius: f32,
    /// Reaches the corners of the mesh or node, and not only the disc within it.
    pub fills_square: bool,
    /// How wide its edges are blurred, as a share of the radius.
    #[reflect(@0.0..=1.0_f32)]
    pub softness: f32,
    /// Radians per second, clockwise.
    #[reflect(@-6.3..=6.3_f32)]
    pub rotation_speed: f32,
    /// The colours from the start of the arc to its end.
    pub ramp: Ramp,
    /// The colour of the part of the arc that is not filled.
    #[serde(with = "hex")]
    pub track_color: Color,
    /// Blended or added.
    pub blending: Blending,
    /// Times the filling. Its speed, pause and clock also apply to the rotation.
    #[serde(deserialize_with = "playback::deserialize::<SectorMaterial, _>")]
    pub playback: Playback,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub turning: Runtime<Turning>,
}

#[derive(Clone, Default)]
pub struct Turning {
    /// The duration last seen, and the seconds played by then.
    last: Option<(f32, f64)>,
    angle: f64,
}

impl Default for SectorMaterial {
    /// The classic sweep from black to white.
    fn default() -> Self {
        Self {
            start_angle: PI,
            arc: TAU,
            fill: Some(1.0),
            inner_radius: 0.0,
            fills_square: false,
            softness: 0.0,
            rotation_speed: 0.0,
            ramp: default(),
            track_color: Color::NONE,
            blending: default(),
            playback: Playback::looping(3.0),
            turning: default(),
        }
    }
}

impl SectorMaterial {
    /// A turning green beam with an afterglow.
    pub fn radar() -> Self {
        let green = rgb(0x2cf08a);
        let ramp = Ramp::new([
            (0.0, green.with_alpha(0.0)),
            (0.55, green.with_alpha(0.05)),
            (0.85, green.with_alpha(0.22)),
            (0.985, green.with_alpha(0.55)),
            (1.0, rgb(0xd8ffe8)),
        ]);
        Self { arc: 2.2, rotation_speed: 1.8, ramp, blending: Blending::Additive, ..default() }
    }

    /// A soft amber wedge that points up, which on a `Plane3d` is the entity's forward.
    pub fn vision_cone() -> Self {
        Self {
            start_angle: -0.55,
            arc: 1.1,
            inner_radius: 0.05,
            softness: 0.08,
            ramp: Ramp::even([rgb(0xffc640).with_alpha(0.5)]),
            ..default()
        }
    }

    /// A ring that fills clockwise from the top.
    pub fn cooldown() -> Self {
        Self {
            start_angle: 0.0,
            fill: None,
            inner_radius: 0.74,
            ramp: Ramp::even([rgb(0x2f7bff), rgb(0x6ff3ff)]),
            track_color: Color::WHITE.with_alpha(0.03),
            ..default()
        }
    }

    /// A shade over a square icon, which is swept away clockwise from the top.
    pub fn icon_cooldown() -> Self {
        Self {
            inner_radius: 0.0,
            fills_square: true,
            ramp: Ramp::even([Color::NONE]),
            track_color: rgb(0x05060c).with_alpha(0.88),
            ..Self::cooldown()
        }
    }
}

/// Mirrors `SectorSettings` in sector.wgsl.
#[derive(ShaderType)]
pub struct SectorUniform {
    ramp: RampUniform,
    track: Vec4,
    start_angle: f32,
    arc: f32,
    inner_radius: f32,
    softness: f32,
}

impl FlatEffect for SectorMaterial {
    type Uniform = SectorUniform;
    const PRESET_KIND: &str = "sector";
    const BINDLESS: bool = true;

    fn shader() -> ShaderRef {
        shader("effects/patterns/sector.wgsl")
    }

    fn uniform(&self) -> SectorUniform {
        SectorUniform {
            ramp: self.ramp.uniform(),
            track: sanitize::linear(self.track_color),
            start_angle: sanitize::finite(self.start_angle).rem_euclid(TAU),
            arc: sanitize::within(self.arc, -TAU, TAU),
            inner_radius: sanitize::fraction(self.inner_radius),
            softness: sanitize::fraction(self.softness),
        }
    }

    fn defs(&self, defs: ShaderDefs) -> ShaderDefs {
        defs.number("RAMP_STOPS", self.ramp.stop_count()).flag("FILLS_SQUARE", self.fills_square)
    }

    /// The fill, and the angle turned so far.
    fn animate(&mut self, progress: f32, seconds: f64) -> Vec4 {
        let (turning, speed) = (&mut self.turning, f64::from(sanitize::finite(self.rotation_speed)));
        let played = self.playback.played();
        // A seek turns it; a change of duration, which rescales the time played, does not.
        turning.angle += match turning.last.replace((self.playback.duration, played)) {
            Some((duration, _)) if duration != self.playback.duration => speed * seconds,
            Some((_, before)) => speed * (played - before),
            None => speed * played,
        };
        let angle = turning.angle.rem_euclid(core::f64::consts::TAU);
        Vec4::new(sanitize::fraction(self.fill.unwrap_or(progress)), angle as f32, 0.0, 0.0)
    }

    fn problem(&self) -> Option<String> {
        self.ramp.problem()
    }

    fn keep_from(&mut self, current: &Self) {
        self.turning = current.turning.clone();
    }

    fn blending(&self) -> Option<Blending> {
        Some(self.blending)
    }

    fn named_presets() -> Vec<(&'static str, Self)> {
        vec![
            ("classic", default()),
            ("radar", Self::radar()),
            ("vision_cone", Self::vision_cone()),
            ("cooldown", Self::cooldown()),
            ("icon_cooldown", Self::icon_cooldown()),
        ]
    }
}

flat_material!(SectorMaterial);
