//! One quad, as card.wgsl takes it.

use bevy::{
    mesh::VertexBufferLayout,
    prelude::*,
    render::render_resource::{VertexFormat, VertexStepMode},
};

/// On each flat thing that is to have an outline.
#[derive(Component, Clone, Copy, PartialEq)]
#[component(clone_behavior = Ignore)]
pub(crate) struct FlatOutline {
    /// Things with the same owner have one outline.
    pub(crate) owner: Entity,
    pub(crate) color: Vec4,
    /// Its width and its glow, in logical pixels.
    pub(crate) sizes: Vec2,
}

/// Mirrors card.wgsl.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Sprite,
    /// Its texture is a finished, premultiplied picture.
    Sheet,
    Outline,
}

/// Maps the unit square, whose origin is the top-left corner, to a parallelogram.
#[derive(Clone, Copy, Default)]
pub(super) struct Span<V> {
    pub(super) corner: V,
    pub(super) across: V,
    pub(super) down: V,
}

impl<V: Copy + core::ops::Add<Output = V> + core::ops::Sub<Output = V> + core::ops::Mul<f32, Output = V>>
    Span<V>
{
    /// That of a function which keeps lines parallel.
    pub(super) fn of(point: impl Fn(Vec2) -> V) -> Self {
        let corner = point(Vec2::ZERO);
        Self { corner, across: point(Vec2::X) - corner, down: point(Vec2::Y) - corner }
    }

    pub(super) fn at(&self, point: Vec2) -> V {
        self.corner + self.across * point.x + self.down * point.y
    }

    fn part(&self, part: Rect) -> Self {
        Self {
            corner: self.at(part.min),
            across: self.across * part.width(),
            down: self.down * part.height(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Card {
    pub(super) kind: Kind,
    /// The address of its overlay's record, or 0.
    pub(super) record: u32,
    pub(super) world: Span<Vec3>,
    /// It is never turned.
    pub(super) uv: Span<Vec2>,
    /// Its place on the thing that it shows, in world units, and the size of a texel there if that is pixel art.
    pub(super) surface: Span<Vec2>,
    pub(super) texel: Vec2,
    pub(super) color: Vec4,
    /// For an outline: its width and glow in pixels, and the part of the texture that it may read.
    pub(super) sizes: Vec2,
    pub(super) frame: Rect,
}

/// In physical pixels. A wider outline would be ragged.
const WIDEST: f32 = 96.0;

impl Card {
    pub(super) fn layout() -> VertexBufferLayout {
        VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, [VertexFormat::Float32x4; 8])
    }

    pub(super) fn packed(&self) -> [Vec4; 8] {
        let pair = |first: Vec2, second: Vec2| first.extend(second.x).extend(second.y);
        let Self { world, uv, surface, .. } = self;
        [
            world.corner.extend((4 * self.record + self.kind as u32) as f32),
            world.across.extend(self.sizes.x),
            world.down.extend(self.sizes.y),
            self.color,
            pair(uv.corner, uv.across + uv.down),
            pair(self.frame.min, self.frame.max),
            pair(surface.corner, self.texel),
            pair(surface.across, surface.down),
        ]
    }

    /// A part of its unit square, which may reach beyond that.
    pub(super) fn part(self, part: Rect) -> Self {
        Self {
            world: self.world.part(part),
            uv: self.uv.part(part),
            surface: self.surface.part(part),
            ..self
        }
    }

    /// The larger card that outlines what this one shows. `pixels` is this one's size in the view.
    pub(super) fn outline(self, look: &FlatOutline, pixels: Vec2, pixel_ratio: f32) -> Self {
        let pixels = pixels.max(Vec2::splat(1.0e-3));
        let mut sizes = (look.sizes * pixel_ratio).min(Vec2::splat(WIDEST));
        let mut reach = sizes.element_sum() + 2.0;
        if self.texel != Vec2::ZERO {
            let texels = |side: Vec2| (side / self.texel).length();
            let texel = pixels / Vec2::new(texels(self.surface.across), texels(self.surface.down));
            // Whole texels, and at least one.
            let count = (sizes.x / texel.min_element()).round().max(f32::from(sizes.x > 0.0));
            sizes.x = count * texel.min_element();
            reach += (count + 1.0) * texel.max_element();
        }
        let frame = Rect::from_corners(self.uv.corner, self.uv.at(Vec2::ONE));
        let color = look.color.with_w(look.color.w * (4.0 * self.color.w).min(1.0));
        Self { kind: Kind::Outline, sizes, frame, color, ..self }
            .part(Rect { min: -reach / pixels, max: 1.0 + reach / pixels })
    }
}
