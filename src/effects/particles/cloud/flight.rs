//! One particle's way through a morph. It mirrors `flown` in places.wgsl, so that the next morph can start anywhere on it.

use core::f32::consts::PI;

use bevy::prelude::*;

use super::points::Point;
use crate::{base::sanitize, effects::particles::PictureParticles};

/// The settings that shape every flight.
#[derive(Clone, Copy)]
pub(crate) struct Course {
    pub(crate) stagger: f32,
    pub(crate) swirl: f32,
}

impl Course {
    pub(crate) fn of(settings: &PictureParticles) -> Self {
        Self {
            stagger: sanitize::fraction(settings.stagger),
            swirl: sanitize::within(settings.swirl, -2.0, 2.0),
        }
    }
}

/// From, and to.
pub(super) struct Flight(pub(super) [Point; 2]);

pub(super) fn fractions(bytes: [u8; 4]) -> Vec4 {
    Vec4::from(bytes.map(f32::from)) / 255.0
}

pub(super) fn bytes(fractions: Vec4) -> [u8; 4] {
    (fractions * 255.0).round().to_array().map(|value| value as u8)
}

impl Flight {
    pub(super) fn texels(&self) -> [[u32; 4]; 3] {
        let [from, to] = self.0.map(|point| point.position.extend(point.size).to_array().map(f32::to_bits));
        let [first, last] = self.0;
        [from, to, [first.color, last.color, first.random, last.random].map(u32::from_le_bytes)]
    }

    pub(super) fn from_texels(texels: [[u32; 4]; 3]) -> Self {
        Self([0, 1].map(|end| {
            let place = Vec4::from(texels[end].map(f32::from_bits));
            let [color, random] = [end, 2 + end].map(|index| texels[2][index].to_le_bytes());
            Point { position: place.xyz(), size: place.w, color, random, weight: 1.0 }
        }))
    }

    pub(super) fn at(&self, progress: f32, course: Course) -> Point {
        let [from, to] = self.0;
        let (middle, luck) = (from.position.midpoint(to.position), fractions(to.random));
        let patches = (9.0 * middle.y + 4.0 * middle.x).sin() * (7.0 * middle.x - 5.0 * middle.y + 1.0).sin();
        let turn = (0.5 + 0.55 * middle.x + 0.17 * patches + 0.3 * (luck.z - 0.5)).clamp(0.0, 1.0);
        let wait = 0.75 * course.stagger;
        let share = ((progress - wait * turn) / (1.0 - wait)).clamp(0.0, 1.0);
        let along = share * share * (3.0 - 2.0 * share);

        let (straight, swing) = (from.position.lerp(to.position, along), course.swirl * (PI * along).sin());
        let spun = Vec2::from_angle(swing * 0.45 / (1.0 + 16.0 * straight.xy().length_squared()))
            .rotate(straight.xy());
        let waves = |scale: f32, shift: f32| {
            (scale * straight.yxx() + Vec3::new(1.0, 2.0, 4.0) + shift * along).map(f32::sin)
        };
        let eddies = 0.09 * waves(8.0, 2.0) + 0.035 * waves(19.0, -3.0) + 0.07 * luck.w * (luck.xyz() - 0.5);
        Point {
            position: spun.extend(straight.z) + swing * eddies,
            size: from.size.lerp(to.size, along),
            color: bytes(fractions(from.color).lerp(fractions(to.color), along)),
            random: bytes(fractions(from.random).lerp(luck, along)),
            weight: 1.0,
        }
    }
}
