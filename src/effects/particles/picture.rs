//! How a picture is read, and where its particles stand.

use bevy::{
    image::ImageFilterMode,
    prelude::*,
    render::render_resource::{TextureDimension, TextureFormat, TextureSampleType, TextureUsages},
};

use super::PictureParticles;
use crate::{base::is_pixelated, render::ShaderDefs};

pub(super) const MAX_DENSITY: u32 = 4096;
/// In the picture's pixels. A particle stands for the mean of a larger cell, which one sample would alias.
const FINEST_CELL: u32 = 4;

/// What the shader must know to read an image.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PictureForm {
    /// The pixels that are shown.
    pub(super) frame: URect,
    format: TextureFormat,
    is_pixelated: bool,
}

impl PictureForm {
    /// `usual` is the filter of an image that has no sampler of its own.
    pub(super) fn of(image: &Image, usual: ImageFilterMode) -> Result<Self, String> {
        let descriptor = &image.texture_descriptor;
        let format =
            image.texture_view_descriptor.as_ref().and_then(|view| view.format).unwrap_or(descriptor.format);
        let readable = matches!(
            format.sample_type(None, None),
            Some(TextureSampleType::Float { .. } | TextureSampleType::Uint)
        );
        if descriptor.dimension != TextureDimension::D2
            || descriptor.size.depth_or_array_layers != 1
            || descriptor.sample_count != 1
        {
            Err("it is not a single 2D image".into())
        } else if !readable || !descriptor.usage.contains(TextureUsages::TEXTURE_BINDING) {
            Err(format!("a shader cannot read it as colours (format {format:?})"))
        } else {
            let frame = URect::from_corners(UVec2::ZERO, image.size().max(UVec2::ONE));
            Ok(Self { frame, format, is_pixelated: is_pixelated(image, usual) })
        }
    }

    pub(super) fn cropped(self, frame: URect) -> Result<Self, String> {
        let frame = frame.intersect(self.frame);
        (!frame.is_empty()).then_some(Self { frame, ..self }).ok_or("its atlas frame lies outside it".into())
    }

    /// The value of white, for an integer format. Bevy loads 16-bit grey as one.
    pub(super) fn integer_white(&self) -> Option<f32> {
        let bits = 8 * self.format.block_copy_size(None)? / u32::from(self.format.components());
        (self.format.sample_type(None, None)? == TextureSampleType::Uint).then(|| (bits as f32).exp2() - 1.0)
    }

    /// Whether the shader reads linear light. Any other picture holds encoded values as they were saved.
    fn is_linear(&self) -> bool {
        use TextureFormat::*;
        self.format.is_srgb()
            || matches!(
                self.format,
                R16Float
                    | Rg16Float
                    | Rgba16Float
                    | R32Float
                    | Rg32Float
                    | Rgba32Float
                    | Rg11b10Ufloat
                    | Rgb9e5Ufloat
                    | Bc6hRgbUfloat
                    | Bc6hRgbFloat
            )
    }

    pub(super) fn grid(&self, settings: &PictureParticles) -> Grid {
        let side = self.frame.size().max_element();
        let fits = side == settings.density && self.frame.size().min_element() > 2;
        if fits || settings.per_texel && side <= MAX_DENSITY {
            return Grid { count: self.frame.size(), is_per_texel: true };
        }
        let count = (self.shape() * (settings.density - 1) as f32).round().as_uvec2() + 1;
        Grid { count: count.max(UVec2::splat(2)), is_per_texel: false }
    }

    fn is_fine(&self, grid: Grid) -> bool {
        self.frame.size().max_element() > FINEST_CELL * grid.count.max_element()
    }

    fn takes_nearest(&self, grid: Grid) -> bool {
        grid.is_per_texel || self.is_pixelated
    }

    pub(super) fn defs(&self, grid: Grid) -> ShaderDefs {
        ShaderDefs::default()
            .flag("ONE_CHANNEL", self.format.components() == 1)
            .flag("TWO_CHANNELS", self.format.components() == 2)
            .flag("FINE_PICTURE", self.is_fine(grid))
            .flag("NEAREST_TEXEL", self.takes_nearest(grid))
            .flag("INTEGER_PICTURE", self.integer_white().is_some())
            .flag("LINEAR_PICTURE", self.is_linear())
    }

    /// Linear light and straight alpha. It mirrors `picture_texel` in places.wgsl.
    pub(super) fn texel(&self, image: &Image, at: UVec2) -> Vec4 {
        let value = match image.get_color_at(at.x, at.y).unwrap_or(Color::NONE) {
            // A view may read the bytes otherwise than the texture's own format says.
            Color::Srgba(stored) => stored.to_vec4(),
            other => other.to_linear().to_vec4(),
        };
        let value = match self.format.components() {
            1 => value.xxx().extend(1.0),
            2 => value.xxxy(),
            _ => value,
        };
        if self.is_linear() && !self.format.is_srgb() {
            value
        } else {
            LinearRgba::from(Srgba::from_vec4(value)).to_vec4()
        }
    }

    /// It mirrors `picture_color` in places.wgsl.
    pub(super) fn color(&self, image: &Image, grid: Grid, uv: Vec2) -> Srgba {
        let size = self.frame.size().as_vec2();
        let tap = |at: Vec2| {
            let texel = self.texel(image, self.frame.min + at.clamp(Vec2::ZERO, size - 1.0).as_uvec2());
            (texel.xyz() * texel.w).extend(texel.w)
        };
        let mean = if self.is_fine(grid) {
            let cell = size / grid.steps();
            let (taps, stride) = if cell.x > 10.0 { (21_u8, 8.0) } else { (13, 5.0) };
            let offset = |tap: f32| ((Vec2::new(tap, tap * stride) + 0.5) / f32::from(taps)).fract() - 0.5;
            (0..taps).map(|index| tap(uv * size + offset(index.into()) * cell)).sum::<Vec4>()
                / f32::from(taps)
        } else if self.takes_nearest(grid) {
            tap(uv * size)
        } else {
            let place = (uv * size - 0.5).max(Vec2::ZERO);
            let (far, blend) = (place.ceil(), place.fract());
            let upper = tap(place).lerp(tap(place.with_x(far.x)), blend.x);
            upper.lerp(tap(place.with_y(far.y)).lerp(tap(far), blend.x), blend.y)
        };
        LinearRgba::from_vec4((mean.xyz() / mean.w.max(1.0e-6)).extend(mean.w)).into()
    }

    /// The size over the longer side.
    pub(super) fn shape(&self) -> Vec2 {
        self.frame.size().as_vec2() / self.frame.size().max_element() as f32
    }
}

/// Whether the CPU has the pixels that the GPU shows.
pub(super) fn is_readable(image: &Image) -> bool {
    let drawn_to = TextureUsages::RENDER_ATTACHMENT | TextureUsages::STORAGE_BINDING;
    !image.texture_descriptor.usage.intersects(drawn_to)
        && image.data.is_some()
        && image.get_color_at(0, 0).is_ok()
}

/// Particles across and down. They stand in the middles of texels, or else reach from edge to edge.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Grid {
    pub(super) count: UVec2,
    pub(super) is_per_texel: bool,
}

impl Grid {
    /// The steps from one particle to the next that span the picture.
    pub(super) fn steps(self) -> Vec2 {
        (self.count - u32::from(!self.is_per_texel)).as_vec2()
    }

    /// The steps from the picture's corner to the first particle.
    pub(super) fn inset(self) -> f32 {
        0.5 * f32::from(self.is_per_texel)
    }
}
