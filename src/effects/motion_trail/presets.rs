//! The named looks of trails.

use bevy::prelude::*;

use super::{
    MotionTrail, TrailForm,
    history::{Edge, Rules},
};
use crate::{
    base::{brightened, rgb, sanitize},
    kinds::shape::Space,
    settings::{LineWidth, Preset, Ramp},
};

const TELEPORT_DISTANCE: f32 = 3.0;
const BLADE: [Vec3; 2] = [Vec3::ZERO, Vec3::Y];

impl Default for MotionTrail {
    /// A streak of pale blue light.
    fn default() -> Self {
        Self {
            emitting: true,
            lifetime: 0.6,
            form: default(),
            width: LineWidth::Pixels(16.0),
            taper: 0.9,
            softness: 0.5,
            ramp: Ramp::new([
                (0.0, brightened(rgb(0xe0f8ff), 5.0)),
                (0.25, brightened(rgb(0x18a0ff), 1.5)),
                (0.6, rgb(0x1840ff).with_alpha(0.85)),
                (1.0, rgb(0x5020e0).with_alpha(0.0)),
            ]),
            blending: default(),
            min_spacing: 0.02,
            teleport_distance: TELEPORT_DISTANCE,
            clock: default(),
            _private: default(),
        }
    }
}

impl MotionTrail {
    /// The brief arc of a blade that runs between these points of the entity.
    pub fn blade(base: Vec3, tip: Vec3) -> Self {
        let ramp = Ramp::new([
            (0.0, brightened(Color::WHITE, 4.0)),
            (0.35, brightened(rgb(0x90e4ff), 2.5)),
            (0.7, brightened(rgb(0x2890ff), 1.4).with_alpha(0.75)),
            (1.0, rgb(0x2840e0).with_alpha(0.0)),
        ]);
        Self {
            ramp,
            form: TrailForm::Blade { base, tip },
            lifetime: 0.25,
            taper: 0.8,
            softness: 0.85,
            ..default()
        }
    }

    /// A flame that cools to smoke.
    pub fn fire() -> Self {
        let ramp = Ramp::new([
            (0.0, brightened(rgb(0xfff0b0), 5.0)),
            (0.12, brightened(rgb(0xff9020), 2.5)),
            (0.35, rgb(0xe03010).with_alpha(0.9)),
            (0.6, rgb(0x504048).with_alpha(0.5)),
            (1.0, rgb(0x505058).with_alpha(0.0)),
        ]);
        Self { lifetime: 0.9, width: LineWidth::Pixels(20.0), taper: 0.5, softness: 0.8, ramp, ..default() }
    }

    /// A long, fine, white line, as from a wing tip.
    pub fn contrail() -> Self {
        let ramp = Ramp::fade_out(Color::WHITE.with_alpha(0.8));
        Self { lifetime: 2.5, width: LineWidth::Pixels(4.0), taper: 0.3, ramp, ..default() }
    }
}

impl MotionTrail {
    pub(super) fn seconds(&self) -> f64 {
        sanitize::within(self.lifetime, 1.0e-3, 1.0e4).into()
    }

    pub(super) fn rules_in(&self, space: Space) -> Rules {
        let teleport_distance = space.length(self.teleport_distance, &[TELEPORT_DISTANCE]);
        Rules { lifetime: self.seconds(), min_spacing: self.min_spacing, teleport_distance }
    }

    /// The two points of the entity that lay it. `scale` is the entity's.
    pub(super) fn edge_in(&self, space: Space, scale: f32) -> Edge {
        match self.form {
            TrailForm::Ribbon => [Vec3::ZERO; 2],
            TrailForm::Blade { base, tip } if [base, tip] == BLADE => {
                BLADE.map(|point| point * (space.metre / scale.max(1.0)).max(1.0))
            }
            TrailForm::Blade { base, tip } => [base, tip],
        }
    }
}

impl Preset for MotionTrail {
    const KIND: &str = "motion_trail";

    fn presets() -> Vec<(&'static str, Self)> {
        let blade = Self::blade(BLADE[0], BLADE[1]);
        vec![("streak", default()), ("fire", Self::fire()), ("contrail", Self::contrail()), ("blade", blade)]
    }

    /// A blade stays one, with its own points, which belong to its model.
    fn apply_preset(&mut self, look: Self) {
        let form = if self.form == TrailForm::Ribbon { look.form } else { self.form };
        *self = Self { emitting: self.emitting, form, ..look };
    }
}
