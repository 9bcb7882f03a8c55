//! What a fluid does when left alone. It depends on time alone, so it is the same in every run.

use core::f32::consts::TAU;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{STEP_SECONDS, Splash, splash::Splatter};

/// How a [`Fluid`](super::Fluid) moves by itself, until someone touches it.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::fluid::idle"]
pub enum FluidIdle {
    /// It comes to rest.
    #[default]
    Still,
    /// Curved strokes, here and there.
    Flicks,
    /// Drops thrown in from the top.
    Drops,
    /// A few steady sources along the bottom.
    Plumes,
    /// A flickering bed along the bottom.
    Flames,
}

/// Roberts's R4 sequence: four numbers from 0 to 1, spread evenly over successive indices.
fn spread(index: i64) -> Vec4 {
    const STRIDES: [f64; 4] = [0.856_674_883_9, 0.733_891_856_6, 0.628_706_721_0, 0.538_597_257_2];
    STRIDES.map(|stride| (0.5 + stride * index as f64).rem_euclid(1.0) as f32).into()
}

/// The gestures under way, each with its share done before and after this step. One starts every
/// `interval` seconds, and a few together at first, so that there is something to see at once.
fn gestures(now: f64, interval: f64, length: f32) -> impl Iterator<Item = (i64, [f32; 2])> {
    const OPENING: i64 = 3;
    let latest = (now / interval) as i64;
    (latest - OPENING..=latest).filter_map(move |index| {
        let age = (now - index.max(0) as f64 * interval) as f32;
        (age < length).then(|| (index, [age, age + STEP_SECONDS].map(|age| (age / length).min(1.0))))
    })
}

/// From −1 to 1, and never quite repeating.
fn waver(now: f64, rate: f64, seed: f32) -> f32 {
    let (now, seed) = (now * rate, f64::from(seed * TAU));
    (0.6 * (now + seed).sin() + 0.4 * (1.618 * now + 3.0 * seed).sin()) as f32
}

pub(super) fn stir(into: &mut Splatter) {
    match into.fluid.idle {
        FluidIdle::Still => {}
        FluidIdle::Flicks => flick(into),
        FluidIdle::Drops => drip(into),
        FluidIdle::Plumes => smoulder(into),
        FluidIdle::Flames => blaze(into),
    }
}

fn flick(into: &mut Splatter) {
    for (index, shares) in gestures(into.seconds, 0.55, 0.6) {
        let (place, shape) = (spread(3 * index), spread(7 * index + 2));
        let middle = Vec2::new(0.12, 0.2) + Vec2::new(0.76, 0.6) * place.yz();
        let (heading, bend) = (TAU * shape.z, 4.0 * (shape.y - 0.5));
        let [start, end] = shares.map(|share| {
            let along = share * (2.0 - share) - 0.5;
            middle + 0.6 * along * Vec2::from_angle(heading + 0.5 * bend * along) / into.sides
        });
        let color = Some(into.fluid.colors.sample(spread(index).z));
        into.stroke(start, Splash { color, dye: (4.0 * shares[1]).min(1.0), ..Splash::at(end) });
    }
}

fn drip(into: &mut Splatter) {
    for (index, shares) in gestures(into.seconds, 0.7, 0.35) {
        let random = spread(index);
        let way = Vec2::new(0.25 * (random.y - 0.5) / into.sides.x, 0.2 + 0.2 * random.w);
        let [start, end] = shares.map(|share| Vec2::new(0.1 + 0.8 * random.z, -0.02) + share * way);
        let color = Some(into.fluid.colors.sample(spread(2 * index).x));
        into.stroke(start, Splash { color, scale: 0.8 + 0.7 * random.y, ..Splash::at(end) });
    }
}

fn smoulder(into: &mut Splatter) {
    let (now, count) = (into.seconds, (1.7 * into.sides.x).round());
    for index in 0..count as i64 {
        let seed = spread(index);
        let across = (index as f32 + 0.5 + 0.15 * waver(now, 0.4, seed.x)) / count;
        let velocity = Vec2::new(2.5 * waver(now, 2.3, seed.y), -3.0) * STEP_SECONDS / into.sides;
        let dye = (9.0 + 4.0 * waver(now, 3.1, seed.z)) * STEP_SECONDS;
        let color = Some(into.fluid.colors.sample(seed.w));
        into.splash(&Splash { velocity, dye, color, ..Splash::at(Vec2::new(across, 0.96)) });
    }
}

fn blaze(into: &mut Splatter) {
    let (now, count) = (into.seconds, (11.0 * into.sides.x).round());
    for index in 0..count as i64 {
        let seed = spread(index);
        let across = (index as f32 + 0.5 + 0.5 * waver(now, 1.7, seed.x)) / count;
        let strength = (0.6 + 0.6 * waver(now, 3.0 + 4.0 * f64::from(seed.w), seed.z)).max(0.0);
        // Flames that climbed the walls would show the edge of a see-through plane.
        let strength = strength * (6.0 * (0.45 - (across - 0.5).abs()) * into.sides.x).clamp(0.0, 1.0);
        let velocity = Vec2::new(3.0 * waver(now, 5.0, seed.y), -4.0 * strength) * STEP_SECONDS / into.sides;
        let dye = 9.0 * strength * STEP_SECONDS;
        into.splash(&Splash { velocity, dye, ..Splash::at(Vec2::new(across, 0.98)) });
    }
}
