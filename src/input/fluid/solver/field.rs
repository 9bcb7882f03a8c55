//! One fluid's textures, and the order of its passes.

use core::ops::Range;

use bevy::{
    prelude::*,
    render::{
        render_resource::{
            TexelCopyTextureInfo, TextureDimension, TextureId, TextureSampleType, TextureUsages, TextureView,
            TextureViewDescriptor,
        },
        texture::GpuImage,
    },
};

use super::passes::{EQUATIONS, Inputs, MASK, Painter, Pass, Sheet, Splats};
use crate::input::fluid::{
    images::{DYE_MIPS, FORMAT, HALVINGS},
    splash::Splat,
};

/// Runs of `WEIGHTS` in pressure.wgsl.
const THOROUGH: Range<u32> = 0..4;
const BRISK: Range<u32> = 4..7;
/// This many of the coarsest levels take two steps in each pass.
const SMALL_LEVELS: usize = 3;

/// A value, and room for its next one.
struct Pair {
    now: Sheet,
    next: Sheet,
}

impl Pair {
    fn new(sheet: impl Fn() -> Sheet) -> Self {
        Self { now: sheet(), next: sheet() }
    }

    /// Of this size, with what `earlier` held stretched over it.
    fn resampled(earlier: Option<&Self>, size: UVec2, painter: &mut Painter) -> Self {
        let pair = Self::new(|| Sheet::new(size, FORMAT, painter.device));
        if let Some(earlier) = earlier {
            painter.draw(
                Pass::Resample,
                &pair.now.view,
                Inputs { source: Some(&earlier.now.view), ..default() },
            );
        }
        pair
    }

    fn redraw(&mut self, pass: Pass, inputs: Inputs, painter: &mut Painter) {
        let own = Some(&self.now.view);
        let inputs = match self.now.texture.format() {
            EQUATIONS => Inputs { fine: own, ..inputs },
            _ => Inputs { source: own, ..inputs },
        };
        painter.draw(pass, &self.next.view, inputs);
        core::mem::swap(&mut self.now, &mut self.next);
    }
}

pub(super) struct Field {
    /// Through each cell's right and bottom faces, in shorter sides a second.
    velocity: Pair,
    /// At each cell's centre, with the curl.
    flow: Sheet,
    /// The share of those two faces that is open.
    faces: Sheet,
    /// The pressure's equations, on the grid and then on each halving of it.
    levels: Vec<Pair>,
    mask: Option<Sheet>,
    are_faces_drawn: bool,
    dye: Option<Pair>,
    /// WebGL2 cannot draw one mipmap of a texture from another, so each is drawn here and copied.
    dye_mips: Vec<Sheet>,
    /// The largest mipmap of the image that shows the dye.
    dye_top: Option<(TextureId, TextureView)>,
    carry: Option<Pair>,
}

impl Field {
    pub(super) fn new(grid: UVec2, painter: &mut Painter) -> Self {
        let level = |halvings: u32| Pair::new(|| Sheet::new(grid >> halvings, EQUATIONS, painter.device));
        Self {
            levels: (0..=HALVINGS).map(level).collect(),
            velocity: Pair::resampled(None, grid, painter),
            flow: Sheet::new(grid, FORMAT, painter.device),
            faces: Sheet::new(grid, FORMAT, painter.device),
            mask: None,
            are_faces_drawn: false,
            dye: None,
            dye_mips: Vec::new(),
            dye_top: None,
            carry: None,
        }
    }

    /// Follows a change of shape or quality, and keeps what is in the fluid.
    pub(super) fn fit(
        &mut self,
        grid: UVec2,
        dye: Option<UVec2>,
        carry: Option<UVec2>,
        painter: &mut Painter,
    ) {
        if grid != self.flow.size() {
            let earlier = core::mem::replace(self, Self::new(grid, painter));
            for (old, new) in [(&earlier.velocity.now, &self.velocity.now), (&earlier.flow, &self.flow)] {
                painter.draw(Pass::Resample, &new.view, Inputs { source: Some(&old.view), ..default() });
            }
            (self.dye, self.carry) = (earlier.dye, earlier.carry);
        }
        for (layer, size) in [(&mut self.dye, dye), (&mut self.carry, carry)] {
            if layer.as_ref().map(|layer| layer.now.size()) != size {
                *layer = size.map(|size| Pair::resampled(layer.as_ref(), size, painter));
            }
        }
        if self.dye_mips.first().map(|mip| mip.size() * 2) != dye {
            let sizes = dye.iter().flat_map(|size| (1..DYE_MIPS).map(move |mip| *size >> mip));
            self.dye_mips = sizes.map(|size| Sheet::new(size, FORMAT, painter.device)).collect();
        }
    }

    pub(super) fn place_obstacles(&mut self, image: Option<&GpuImage>, painter: &mut Painter) {
        let reading = image.and_then(read_mask);
        let size = self.dye.as_ref().map_or(4 * self.flow.size(), |dye| dye.now.size());
        let earlier = self.mask.take();
        self.are_faces_drawn &= earlier.is_none() && reading.is_none();
        if let Some((pass, inputs)) = reading {
            let mask = earlier.filter(|mask| mask.size() == size);
            let mask = self.mask.insert(mask.unwrap_or_else(|| Sheet::new(size, MASK, painter.device)));
            painter.draw(pass, &mask.view, inputs);
        }
        if !core::mem::replace(&mut self.are_faces_drawn, true) {
            let extra = self.mask.as_ref().map(|mask| &mask.view);
            painter.draw(Pass::OpenFaces, &self.faces.view, Inputs { extra, ..default() });
        }
    }

    pub(super) fn step(&mut self, splats: &[Splat], painter: &mut Painter) {
        let splats = Splats::upload(splats, painter.device);
        let adding = |pass| splats.as_ref().map(|splats| (pass, splats));
        let (flow, mask) = (Some(&self.flow.view), self.mask.as_ref().map(|mask| &mask.view));

        let extra = self.dye.as_ref().map(|dye| &dye.now.view);
        let forces = Inputs { flow, extra, splats: adding(Pass::Push), ..default() };
        self.velocity.redraw(Pass::Accelerate, forces, painter);
        let pushed =
            Inputs { source: Some(&self.velocity.now.view), extra: Some(&self.faces.view), ..default() };
        painter.draw(Pass::Diverge, &self.levels[0].now.view, pushed);
        find_pressure(&mut self.levels, THOROUGH, painter);
        self.velocity.redraw(
            Pass::Project,
            Inputs { fine: Some(&self.levels[0].now.view), ..default() },
            painter,
        );
        painter.draw(
            Pass::Center,
            &self.flow.view,
            Inputs { source: Some(&self.velocity.now.view), ..default() },
        );

        if let Some(dye) = &mut self.dye {
            dye.redraw(
                Pass::MoveDye,
                Inputs { flow, extra: mask, splats: adding(Pass::Dye), ..default() },
                painter,
            );
        }
        if let Some(carry) = &mut self.carry {
            carry.redraw(Pass::Carry, Inputs { flow, ..default() }, painter);
        }
    }

    pub(super) fn show(
        &mut self,
        velocity: Option<&GpuImage>,
        dye: Option<&GpuImage>,
        carry: Option<&GpuImage>,
        painter: &mut Painter,
    ) {
        let moved = Inputs {
            flow: Some(&self.flow.view),
            extra: self.mask.as_ref().map(|mask| &mask.view),
            ..default()
        };
        if let Some(image) = velocity {
            painter.draw(Pass::ShowVelocity, &image.texture_view, Inputs { ..moved });
        }
        if let Some((image, carry)) = carry.zip(self.carry.as_ref()) {
            painter.draw(Pass::Carry, &image.texture_view, Inputs { source: Some(&carry.now.view), ..moved });
        }
        let Some((image, dye)) = dye.zip(self.dye.as_ref()) else { return };
        // A new view would need a new bind group in every frame.
        self.dye_top.take_if(|(texture, _)| *texture != image.texture.id());
        let (_, top) = self.dye_top.get_or_insert_with(|| {
            (
                image.texture.id(),
                image.texture.create_view(&TextureViewDescriptor { mip_level_count: Some(1), ..default() }),
            )
        });
        painter.draw(Pass::ShowDye, top, Inputs { source: Some(&dye.now.view), ..moved });
        let mut larger = &*top;
        for (mip_level, mip) in (1..).zip(&self.dye_mips) {
            painter.draw(Pass::Resample, &mip.view, Inputs { source: Some(larger), ..default() });
            let place = TexelCopyTextureInfo { mip_level, ..image.texture.as_image_copy() };
            painter.encoder.copy_texture_to_texture(mip.texture.as_image_copy(), place, mip.texture.size());
            larger = &mip.view;
        }
    }
}

/// One multigrid V-cycle from a guess of zero, which needs no smoothing on the way down.
fn find_pressure(levels: &mut [Pair], mut weights: Range<u32>, painter: &mut Painter) {
    let [level, coarser @ ..] = levels else { return };
    let is_small = coarser.len() < SMALL_LEVELS;
    if let [next, beyond @ ..] = coarser {
        let coarser_weights = if beyond.is_empty() { THOROUGH } else { BRISK };
        painter.draw(Pass::Coarsen, &next.now.view, Inputs { fine: Some(&level.now.view), ..default() });
        find_pressure(coarser, coarser_weights, painter);
        let refine = if is_small { Pass::RefineAndRelax } else { Pass::Refine };
        let inputs = Inputs { coarse: Some(&coarser[0].now.view), number: weights.start, ..default() };
        level.redraw(refine, inputs, painter);
        weights.start += u32::from(is_small);
    }
    let (relax, steps) = if is_small { (Pass::RelaxTwice, 2) } else { (Pass::Relax, 1) };
    weights.step_by(steps).for_each(|number| level.redraw(relax, Inputs { number, ..default() }, painter));
}

/// Bevy loads 16-bit grey as integers.
fn read_mask(image: &GpuImage) -> Option<(Pass, Inputs<'_>)> {
    let (texture, view) = (&image.texture, Some(&image.texture_view));
    let is_picture = texture.dimension() == TextureDimension::D2
        && (texture.depth_or_array_layers(), texture.sample_count()) == (1, 1)
        && texture.usage().contains(TextureUsages::TEXTURE_BINDING);
    match texture.format().sample_type(None, None).filter(|_| is_picture) {
        Some(TextureSampleType::Float { .. }) => Some((Pass::ReadMask, Inputs { fine: view, ..default() })),
        Some(TextureSampleType::Uint) => {
            Some((Pass::ReadIntegerMask, Inputs { integers: view, ..default() }))
        }
        _ => {
            warn_once!("`Fluid::obstacles` is ignored: it is not a single 2D image of colours");
            None
        }
    }
}
