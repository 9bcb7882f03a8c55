//! Finds room for each part of a view that is drawn apart.

use core::ops::Range;

use bevy::prelude::*;

/// For one view. Each is as large as its target.
pub(super) const MOST_SHEETS: usize = 24;
/// Between parts, so that a smooth sampler at the edge of one reads nothing of the next.
const GAP: i32 = 1;

/// Some items of a phase, on a sheet.
pub(super) struct Cutting {
    pub(super) sheet: usize,
    /// Its pixels in the view, and how far they are moved on the sheet.
    pub(super) pixels: IRect,
    pub(super) shift: IVec2,
    pub(super) items: Vec<Range<usize>>,
}

enum Sheet {
    /// Each part is where it is in the view.
    InPlace(Vec<IRect>),
    /// Parts stand in rows. This is the free end of the last, and its height.
    Packed(IVec2, i32),
}

#[derive(Default)]
pub(super) struct Sheets {
    pub(super) size: IVec2,
    sheets: Vec<Sheet>,
    pub(super) cuttings: Vec<Cutting>,
}

impl Sheet {
    /// Returns the part's shift.
    fn take(&mut self, pixels: IRect, can_move: bool, size: IVec2) -> Option<IVec2> {
        match self {
            Self::InPlace(parts)
                if !can_move && parts.iter().all(|part| part.intersect(pixels).is_empty()) =>
            {
                parts.push(pixels);
                Some(IVec2::ZERO)
            }
            Self::Packed(end, height) if can_move => {
                let fits_row = end.x + pixels.width() <= size.x;
                let corner = if fits_row { *end } else { IVec2::new(0, end.y + *height + GAP) };
                (corner.y + pixels.height() <= size.y).then(|| {
                    *height = pixels.height().max(*height * i32::from(fits_row));
                    *end = corner + IVec2::X * (pixels.width() + GAP);
                    corner - pixels.min
                })
            }
            _ => None,
        }
    }
}

impl Sheets {
    pub(super) fn new(size: UVec2) -> Self {
        Self { size: size.as_ivec2(), ..default() }
    }

    pub(super) fn len(&self) -> usize {
        self.sheets.len()
    }

    /// Returns the number of a cutting that has no items yet, or `None` if every sheet is full.
    pub(super) fn cut(&mut self, pixels: IRect, can_move: bool) -> Option<usize> {
        let size = self.size;
        let known = (self.sheets.iter_mut().enumerate())
            .find_map(|(number, sheet)| Some((number, sheet.take(pixels, can_move, size)?)));
        let (sheet, shift) = known.or_else(|| {
            let mut sheet = if can_move { Sheet::Packed(IVec2::ZERO, 0) } else { Sheet::InPlace(Vec::new()) };
            let shift = sheet.take(pixels, can_move, size).filter(|_| self.sheets.len() < MOST_SHEETS)?;
            self.sheets.push(sheet);
            Some((self.sheets.len() - 1, shift))
        })?;
        self.cuttings.push(Cutting { sheet, pixels, shift, items: Vec::new() });
        Some(self.cuttings.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::version::seeded())]

        #[test]
        fn no_two_cuttings_overlap_or_leave_their_sheet(
            parts in prop::collection::vec((0..99, 0..59, 1..100, 1..60, any::<bool>()), 1..24),
        ) {
            let (mut sheets, whole) = (Sheets::new(UVec2::new(100, 60)), IRect::new(0, 0, 100, 60));
            for (x, y, width, height, can_move) in parts {
                let cutting = sheets.cut(IRect::new(x, y, x + width, y + height).intersect(whole), can_move).unwrap();
                prop_assert!(can_move || sheets.cuttings[cutting].shift == IVec2::ZERO);
            }
            let place = |cutting: &Cutting| IRect { min: cutting.pixels.min + cutting.shift, max: cutting.pixels.max + cutting.shift };
            for (number, one) in sheets.cuttings.iter().enumerate() {
                prop_assert_eq!(place(one).intersect(whole), place(one));
                let mut neighbours = sheets.cuttings[..number].iter().filter(|other| other.sheet == one.sheet);
                prop_assert!(neighbours.all(|other| place(other).intersect(place(one)).is_empty()));
            }
        }
    }
}
