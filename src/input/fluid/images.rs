//! The images that a fluid is read through, and the sizes of all its textures.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use bevy::{
    asset::{RenderAssetUsages, uuid_handle},
    image::ImageSampler,
    prelude::*,
    render::render_resource::{TextureFormat, TextureUsages},
};
use serde::{Deserialize, Serialize};

use crate::base::texture;

pub(super) const FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// How often the solver halves its grid.
pub(super) const HALVINGS: u32 = 4;
pub(super) const DYE_MIPS: u32 = 6;
/// What an effect binds until its fluid has been seen.
static BLANK: Handle<Image> = uuid_handle!("7d52c0a4-91e3-4b6f-8a17-c4e09b3d65f2");

pub(super) fn add_blank(mut images: ResMut<Assets<Image>>) -> Result {
    Ok(images.insert(&BLANK, texture(UVec2::ONE, FORMAT, None))?)
}

/// The size of a [`Fluid`](super::Fluid)'s grid and of its dye. The numbers are for a 16:9 plane;
/// another shape gets about as many cells.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::fluid::images"]
pub enum FluidQuality {
    /// 112 × 64 cells and 416 × 256 of dye: for small surfaces.
    Low,
    /// 176 × 96 and 864 × 480: for a phone.
    Medium,
    /// 224 × 128 and 1376 × 768: for a full screen.
    #[default]
    High,
    /// 336 × 192 and 1920 × 1088.
    Ultra,
}

fn rounded(length: f32, unit: u32) -> u32 {
    ((length / unit as f32).round() as u32).max(1) * unit
}

impl FluidQuality {
    /// The side of a square grid, and of square dye.
    fn square(self) -> (f32, f32) {
        match self {
            Self::Low => (80.0, 320.0),
            Self::Medium => (128.0, 640.0),
            Self::High => (176.0, 1024.0),
            Self::Ultra => (256.0, 1440.0),
        }
    }

    /// `sides` is the plane's size over its shorter side.
    pub(super) fn grid(self, sides: Vec2) -> UVec2 {
        let shorter = rounded(self.square().0 / sides.max_element().sqrt(), 1 << HALVINGS);
        sides.to_array().map(|side| rounded(side * shorter as f32, 1 << HALVINGS)).into()
    }

    /// At most 2,048 texels long, which is all that WebGL2 promises.
    fn dye(self, sides: Vec2) -> UVec2 {
        let sides = sides.min(Vec2::splat(2.0));
        let shorter = self.square().1 / sides.max_element().sqrt();
        sides.to_array().map(|side| rounded(side * shorter, 1 << (DYE_MIPS - 1))).into()
    }
}

/// The images of a [`Fluid`](super::Fluid), added to its entity within two frames. They are linear
/// half-floats, and line up with [`PlaneHit::uv`](crate::PlaneHit::uv).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn glow(fluids: Query<(&FluidImages, &MeshMaterial3d<StandardMaterial>), Changed<FluidImages>>, mut materials: ResMut<Assets<StandardMaterial>>) {
///     for (images, material) in &fluids {
///         let mut material = materials.get_mut(material).unwrap();
///         material.emissive = LinearRgba::WHITE;
///         material.emissive_texture = Some(images.dye().clone());
///     }
/// }
/// ```
///
/// They keep their size when the plane is resized. A change of quality replaces the handles, and
/// only that marks this component changed. Their pixels are on the GPU alone: a `Readback` fetches them.
#[derive(Component, Clone, Debug)]
#[component(clone_behavior = Ignore)]
pub struct FluidImages {
    pub(super) quality: FluidQuality,
    pub(super) velocity: Handle<Image>,
    pub(super) dye: Handle<Image>,
    pub(super) carry: Handle<Image>,
    demand: Arc<Demand>,
    /// Whether the dye, and the carrying map, are on the GPU. They are large, and wait until they are needed.
    are_ready: [bool; 2],
}

#[derive(Default, Debug)]
struct Demand {
    dye: AtomicBool,
    carry: AtomicBool,
    seen_elsewhere: AtomicBool,
    by_the_game: AtomicBool,
    dye_by_the_game: AtomicBool,
}

impl FluidImages {
    /// Red and green hold the flow, right and down, in UV a second.
    pub fn velocity(&self) -> &Handle<Image> {
        self.demand.by_the_game.store(true, Relaxed);
        &self.velocity
    }

    /// Alpha holds the amount of dye, from 0 to 8, and the rest its colour times that. It has mipmaps.
    ///
    /// A fluid that carries a picture, or whose `dye` is 0, spends nothing on dye until this has been called.
    pub fn dye(&self) -> &Handle<Image> {
        for demand in [&self.demand.by_the_game, &self.demand.dye_by_the_game, &self.demand.dye] {
            demand.store(true, Relaxed);
        }
        &self.dye
    }

    pub(crate) fn dye_for_an_effect(&self) -> &Handle<Image> {
        self.demand.dye.store(true, Relaxed);
        if self.are_ready[0] { &self.dye } else { &BLANK }
    }

    /// In UV. `xy` is how far what is here has come, and `zw` how far what belongs here has gone.
    pub(crate) fn carry(&self) -> &Handle<Image> {
        self.demand.carry.store(true, Relaxed);
        if self.are_ready[1] { &self.carry } else { &BLANK }
    }

    /// Puts on the GPU what the solver is to draw, and the dye that the game has asked for.
    pub(super) fn make_ready(&mut self, [dye, carry]: [bool; 2], images: &mut Assets<Image>) {
        let wanted = [(&self.dye, dye || self.demand.dye_by_the_game.load(Relaxed)), (&self.carry, carry)];
        for ((handle, is_wanted), is_ready) in wanted.into_iter().zip(&mut self.are_ready) {
            if is_wanted && !core::mem::replace(is_ready, true) {
                images.get_mut(handle).into_iter().for_each(|mut image| image.asset_usage = default());
            }
        }
    }

    /// Keeps the fluid going in this frame, though its own entity may be out of sight.
    pub(crate) fn note_seen_elsewhere(&self) {
        self.demand.seen_elsewhere.store(true, Relaxed);
    }

    pub(super) fn take_seen_elsewhere(&self) -> bool {
        self.demand.seen_elsewhere.swap(false, Relaxed)
    }

    /// Whether the game has asked for an image, and so may show it on a mesh of its own.
    pub(super) fn is_lent_out(&self) -> bool {
        self.demand.by_the_game.load(Relaxed)
    }

    pub(super) fn is_among_dependencies_of(&self, material: &impl Asset) -> bool {
        let mut is_found = false;
        material.visit_dependencies(&mut |id| is_found |= id == self.dye.id() || id == self.velocity.id());
        is_found
    }

    pub(super) fn carries(&self) -> bool {
        self.demand.carry.load(Relaxed)
    }

    pub(super) fn wants_dye(&self, strokes_leave_any: bool) -> bool {
        self.demand.dye.load(Relaxed) || strokes_leave_any && !self.carries()
    }

    pub(super) fn new(
        quality: FluidQuality,
        sides: Vec2,
        earlier: Option<&Self>,
        images: &mut Assets<Image>,
    ) -> Self {
        let mut image = |size, mips, asset_usage| {
            let mut image =
                Image { sampler: ImageSampler::linear(), asset_usage, ..texture(size, FORMAT, None) };
            image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
            image.texture_descriptor.mip_level_count = mips;
            images.add(image)
        };
        Self {
            quality,
            velocity: image(quality.grid(sides), 1, default()),
            dye: image(quality.dye(sides), DYE_MIPS, RenderAssetUsages::MAIN_WORLD),
            carry: image(quality.dye(sides) / 2, 1, RenderAssetUsages::MAIN_WORLD),
            are_ready: [false; 2],
            demand: earlier.map(|earlier| earlier.demand.clone()).unwrap_or_default(),
        }
    }
}
