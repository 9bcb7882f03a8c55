//! One particle's way through a morph. It mirrors `flown` in places.wgsl, so that the next morph can start anywhere on it.

use core::f32::consts::PI;

use bevy::prelude::*;
use half::f16;

use super::point::{Point, bytes, fractions};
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

type Texels = [[u32; 4]; 3];

/// From, and to.
pub(super) struct Flight(pub(super) [Point; 2]);

impl Flight {
    /// `stand_in` is the flight that is drawn in this one's turn, in the first half of a morph.
    pub(super) fn texels(&self, stand_in: u32) -> Texels {
        let [from, to] = self.0;
        let sizes = bytemuck::cast([from.size, to.size].map(|size| f16::from_f32(size).to_bits()));
        let place =
            |point: Point, last| UVec3::from(point.position.to_array().map(f32::to_bits)).extend(last).into();
        [
            place(from, sizes),
            place(to, stand_in),
            [from.color, to.color, from.random, to.random].map(u32::from_le_bytes),
        ]
    }

    /// The one that is drawn in this turn.
    pub(super) fn read(bytes: &[u8], turn: usize, progress: f32) -> Option<Self> {
        let stored = |index| {
            bytes.chunks_exact(size_of::<Texels>()).nth(index).map(bytemuck::pod_read_unaligned::<Texels>)
        };
        let texels = stored(if progress < 0.5 { stored(turn)?[1][3] as usize } else { turn })?;
        let sizes = bytemuck::cast::<_, [u16; 2]>(texels[0][3]).map(f16::from_bits);
        Some(Self([0, 1].map(|end| {
            let position = Vec4::from(texels[end].map(f32::from_bits)).xyz();
            let [color, random] = [end, 2 + end].map(|index| texels[2][index].to_le_bytes());
            Point { position, size: sizes[end].into(), color, random, weight: 1.0 }
        })))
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
