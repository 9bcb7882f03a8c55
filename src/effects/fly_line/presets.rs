//! The named looks of fly lines.

use bevy::prelude::*;

use super::{FlyLine, FlyPath, LineForm, LinePace};
use crate::{
    base::{rgb, sanitize},
    kinds::shape::Space,
    settings::{Blending, LineWidth, Playback, Preset, Ramp, Repeat},
};

const RIBBON_SPEED: f32 = 8.0;
const TRACER_SPEED: f32 = 30.0;
const MARCHING_SPEED: f32 = 1.0;
const DASH_SPACING: f32 = 0.5;

impl Default for FlyLine {
    fn default() -> Self {
        Self {
            path: FlyPath::catmull_rom([Vec3::X * 5.0, Vec3::Y * 5.0, Vec3::X * -5.0]).by_parameter(),
            ..Self::classic_look()
        }
    }
}

impl FlyLine {
    /// Everything but the path, which takes time to sample.
    fn classic_look() -> Self {
        Self {
            path: default(),
            form: LineForm::Points(501),
            width: LineWidth::Pixels(6.25),
            taper: 1.0,
            tail: 0.5,
            dash_spacing: DASH_SPACING,
            color: rgb(0xffff00),
            ramp: Ramp::fade_out(Color::WHITE),
            head_glow: 0.0,
            path_opacity: 0.0,
            blending: default(),
            pace: LinePace::Duration,
            despawn: false,
            // One whole cycle in, so that a tail is leaving the far end from the first frame.
            playback: Playback { easing: EaseFunction::QuadraticOut, phase: 1.0, ..Playback::looping(5.0) },
            _private: default(),
        }
    }

    /// The classic variant whose points grow along the whole path, with no fade.
    pub fn growing_dots() -> Self {
        Self { width: LineWidth::Pixels(12.5), tail: 1.0, ramp: Ramp::even([Color::WHITE]), ..default() }
    }

    pub(super) fn ribbon() -> Self {
        Self {
            form: LineForm::Ribbon,
            width: LineWidth::Pixels(5.0),
            taper: 0.85,
            tail: 0.4,
            color: rgb(0xffb03a),
            head_glow: 4.0,
            pace: LinePace::Speed(RIBBON_SPEED),
            playback: default(),
            ..Self::classic_look()
        }
    }

    /// A short, fast streak of added light along `path`.
    pub fn tracer(path: FlyPath) -> Self {
        let ramp =
            Ramp::new([(0.0, Color::WHITE), (0.25, rgb(0xffb040)), (1.0, rgb(0xff3010).with_alpha(0.0))]);
        Self {
            width: LineWidth::Pixels(3.0),
            tail: 0.25,
            color: Color::WHITE,
            ramp,
            blending: Blending::Additive,
            pace: LinePace::Speed(TRACER_SPEED),
            ..Self::new(path)
        }
    }

    /// A thin blue flight over a faint line of its whole `path`, as on a map.
    pub fn route(path: FlyPath) -> Self {
        Self {
            width: LineWidth::Pixels(2.5),
            color: rgb(0x45c8ff),
            path_opacity: 0.15,
            pace: LinePace::Duration,
            playback: Playback { easing: EaseFunction::SineInOut, ..Playback::looping(4.0) },
            ..Self::new(path)
        }
    }

    /// White dashes that march along the whole of `path`, as for a route to follow.
    pub fn dashed(path: FlyPath) -> Self {
        Self {
            form: LineForm::Dashes,
            width: LineWidth::Pixels(4.0),
            tail: 0.5,
            taper: 0.0,
            color: Color::WHITE,
            ramp: Ramp::even([Color::WHITE]),
            head_glow: 0.0,
            pace: LinePace::Speed(MARCHING_SPEED),
            ..Self::new(path)
        }
    }
}

impl FlyLine {
    pub(super) fn pace_in(&self, space: Space) -> LinePace {
        let named = [RIBBON_SPEED, if self.form == LineForm::Dashes { MARCHING_SPEED } else { TRACER_SPEED }];
        match self.pace {
            LinePace::Speed(speed) => LinePace::Speed(sanitize::length(space.length(speed, &named))),
            other => other,
        }
    }

    pub(super) fn dash_spacing_in(&self, space: Space) -> f32 {
        space.length(self.dash_spacing, &[DASH_SPACING])
    }
}

impl Preset for FlyLine {
    const KIND: &str = "fly_line";

    fn presets() -> Vec<(&'static str, Self)> {
        let path = || Self::default().path;
        vec![
            ("classic", default()),
            ("growing_dots", Self::growing_dots()),
            ("ribbon", Self::new(path())),
            ("tracer", Self::tracer(path())),
            ("route", Self::route(path())),
            ("dashed", Self::dashed(path())),
        ]
    }

    fn apply_preset(&mut self, look: Self) {
        let current = core::mem::replace(self, look);
        self.path = current.path;
        self.despawn = self.playback.continue_to_its_end(
            self.despawn,
            (&current.playback, current.despawn),
            (Repeat::Loop, false),
        );
    }
}
