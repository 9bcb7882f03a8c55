//! The fluid: its physics, what moves it, and what shows it.

mod input;
mod life;
mod looks;
mod physics;

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use crate::harness::{Stage, headless::Headless};

const STEP: f64 = 1.0 / 60.0;

/// On a square, it has 80 × 80 cells and 320 × 320 of dye.
fn small() -> Fluid {
    Fluid { quality: FluidQuality::Low, ..default() }
}

/// Nothing fades, and no swirl is added.
fn lasting() -> Fluid {
    Fluid { swirl: 0.0, motion_fade: 0.0, dye_fade: 0.0, ..small() }
}

/// On a plane from −2 to 2, which fills the view of [`Stage::camera`].
fn pour(stage: &mut Stage, fluid: Fluid) -> Entity {
    let entity = stage.spawn((fluid, PointerPlane::new(Vec2::splat(4.0)))).id();
    stage.shot();
    entity
}

fn splash(stage: &mut Stage, fluid: Entity, splash: Splash) {
    stage.get_mut::<Fluid>(fluid).unwrap().splash(splash);
}

fn jet(uv: impl Into<Vec2>, velocity: impl Into<Vec2>) -> Splash {
    Splash { velocity: velocity.into(), scale: 1.5, ..Splash::at(uv.into()) }
}

/// One of a fluid's images.
#[derive(Clone, PartialEq)]
struct Grid {
    size: IVec2,
    texels: Vec<Vec4>,
}

impl Grid {
    fn read(stage: &Stage, image: &Handle<Image>) -> Self {
        let bytes = stage.app.read(image);
        let half = |texel: &[u8], at: usize| half::f16::from_le_bytes([texel[at], texel[at + 1]]).to_f32();
        Self {
            size: stage.resource::<Assets<Image>>().get(image).unwrap().size().as_ivec2(),
            texels: bytes.chunks(8).map(|texel| [0, 2, 4, 6].map(|at| half(texel, at)).into()).collect(),
        }
    }

    fn dye(stage: &Stage, fluid: Entity) -> Self {
        Self::read(stage, stage.get::<FluidImages>(fluid).unwrap().dye())
    }

    fn velocity(stage: &Stage, fluid: Entity) -> Self {
        Self::read(stage, stage.get::<FluidImages>(fluid).unwrap().velocity())
    }

    fn at(&self, cell: IVec2) -> Vec4 {
        let cell = cell.clamp(IVec2::ZERO, self.size - 1);
        self.texels[(cell.y * self.size.x + cell.x) as usize]
    }

    fn at_uv(&self, uv: impl Into<Vec2>) -> Vec4 {
        self.at((uv.into() * self.size.as_vec2()).as_ivec2())
    }

    fn cells(&self) -> impl Iterator<Item = IVec2> {
        (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| IVec2::new(x, y)))
    }

    fn uv(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) / self.size.as_vec2()
    }

    /// The mean amount of dye.
    fn amount(&self) -> f32 {
        self.texels.iter().map(|texel| texel.w).sum::<f32>() / self.texels.len() as f32
    }

    /// The middle of the dye, in UV.
    fn middle(&self) -> Vec2 {
        let sum: Vec3 = self.cells().map(|cell| self.uv(cell).extend(1.0) * self.at(cell).w).sum();
        sum.xy() / sum.z
    }

    fn top_speed(&self) -> f32 {
        self.texels.iter().map(|texel| texel.xy().length()).fold(0.0, f32::max)
    }

    /// How much of the dye is elsewhere, as a share of it.
    fn mismatch(&self, other: &Self) -> f32 {
        let sum: f32 = self.texels.iter().zip(&other.texels).map(|(a, b)| (a.w - b.w).abs()).sum();
        sum / self.texels.len() as f32 / self.amount()
    }
}
