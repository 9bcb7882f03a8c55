//! The units that a shape is drawn in.
//!
//! Named looks are made in metres, and a 2D game's unit is usually a pixel. So there, a length that is
//! still its named look's counts as metres, and one that the game has set stays in the game's units.

/// A 2D view's shorter side, in metres: about what the 3D examples show.
const METRES_IN_VIEW: f32 = 12.0;
/// A unit of this many logical pixels is a metre or a tile already. Pixel art is seldom enlarged as much.
const SMALLEST_METRE: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Space {
    pub(crate) is_2d: bool,
    /// Both in the entity's units.
    pub(crate) metre: f32,
    pub(crate) pixel: f32,
}

impl Default for Space {
    fn default() -> Self {
        Self::IN_3D
    }
}

impl Space {
    pub(crate) const IN_3D: Self = Self { is_2d: false, metre: 1.0, pixel: 0.0 };

    /// From the shorter side of the view, in the entity's units and in logical pixels.
    pub(super) fn in_2d(units: f32, pixels: f32) -> Self {
        let pixel = Some(units / pixels).filter(|pixel| pixel.is_normal()).unwrap_or(1.0);
        let metre =
            if pixel * SMALLEST_METRE > 1.0 { (pixel * pixels / METRES_IN_VIEW).max(1.0) } else { 1.0 };
        Self { is_2d: true, metre, pixel }
    }

    /// A length or a speed in the entity's units. `named` are the values that named looks give it.
    pub(crate) fn length(self, value: f32, named: &[f32]) -> f32 {
        if named.contains(&value) { value * self.metre } else { value }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_named_lengths_grow_and_only_where_units_are_pixels() {
        let lengths = |space: Space| [8.0, 500.0].map(|value| space.length(value, &[8.0]));
        assert_eq!(lengths(Space::IN_3D), [8.0, 500.0]);
        assert_eq!(lengths(Space::in_2d(720.0, 720.0)), [480.0, 500.0]);
        assert_eq!(lengths(Space::in_2d(180.0, 720.0)), [120.0, 500.0], "pixel art");
        assert_eq!(lengths(Space::in_2d(22.5, 720.0)), [8.0, 500.0], "tiles");
        assert_eq!(lengths(Space::in_2d(f32::NAN, 0.0)), [8.0, 500.0]);
    }
}
