//! Decides, for one view's sorted items, which become cards, which go to a sheet, and where outlines are drawn.

use core::ops::Range;

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::{
    card::{Card, FlatOutline, Kind, Span},
    pieces::{Body, Form, Piece},
    sheets::Sheets,
};

/// One item of a phase.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub(super) depth: f32,
    pub(super) piece: Option<&'a Piece>,
}

pub(super) struct Lens {
    pub(super) clip_from_world: Mat4,
    pub(super) viewport: IRect,
    pub(super) pixel_ratio: f32,
    /// The UI's items are all at a depth of 0, and a tree of them burns as one surface.
    pub(super) is_ui: bool,
}

/// An item of the new phase.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    /// By its place in the old one.
    Item(usize),
    Batch(usize),
    /// It keeps Bevy from batching its neighbours together.
    Gap,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Picture {
    Image(AssetId<Image>),
    Sheet(usize),
}

/// Cards that share a draw call.
pub(super) struct Batch {
    pub(super) picture: Picture,
    pub(super) mask: Option<AssetId<Image>>,
    pub(super) cards: Range<u32>,
}

#[derive(Default)]
pub(super) struct Arrangement {
    pub(super) slots: Vec<Slot>,
    pub(super) batches: Vec<Batch>,
    pub(super) sheets: Sheets,
    /// The slots that only a sheet shows.
    pub(super) moved: Vec<Range<usize>>,
    pub(super) is_full: bool,
    /// Whether nothing has been drawn since the last batch.
    is_batching: bool,
}

impl Lens {
    fn pixel(&self, world: Vec3) -> Vec2 {
        let ndc = self.clip_from_world.project_point3(world);
        self.viewport.min.as_vec2() + (ndc.xy() * Vec2::new(0.5, -0.5) + 0.5) * self.viewport.size().as_vec2()
    }

    fn pixels_of(&self, card: &Card) -> Vec2 {
        let corner = self.pixel(card.world.corner);
        Vec2::from([Vec2::X, Vec2::Y].map(|side| self.pixel(card.world.at(side)).distance(corner)))
    }

    /// The pixels of the view that hold these.
    fn cover<'a>(&self, bodies: impl Iterator<Item = &'a Body>) -> IRect {
        let whole = self.viewport.as_rect();
        let covered = bodies.fold(Rect::EMPTY, |all, body| {
            let Some(Rect { min, max }) = body.bounds else { return whole };
            let corners = [min, max, min.with_x(max.x), min.with_y(max.y)];
            corners.iter().fold(all, |all, corner| {
                all.union_point(self.pixel(body.place.transform_point3(corner.extend(0.0))))
            })
        });
        let covered = Rect { min: covered.min.floor() - 1.0, max: covered.max.ceil() + 1.0 };
        covered.intersect(whole).as_irect()
    }

    /// The place in the world that these pixels show at this depth.
    fn behind(&self, pixels: IRect, depth: f32, near: Vec3) -> Span<Vec3> {
        let (world_from_clip, z) = (self.clip_from_world.inverse(), if self.is_ui { 0.0 } else { depth });
        let ndc_depth = self.clip_from_world.project_point3(near.with_z(z)).z;
        Span::of(|point| {
            let share = ((pixels.min - self.viewport.min).as_vec2() + point * pixels.size().as_vec2())
                / self.viewport.size().as_vec2();
            let place =
                world_from_clip.project_point3(((share - 0.5) * Vec2::new(2.0, -2.0)).extend(ndc_depth));
            // Rounding must not put it behind an opaque mesh of the same depth.
            if (place.z - z).abs() < 0.01 { place.with_z(z) } else { place }
        })
    }
}

fn body_of<'a>(entry: &Entry<'a>) -> Option<&'a Body> {
    match &entry.piece?.form {
        Form::Other(body) => Some(body),
        Form::Sprite(..) => None,
    }
}

impl Arrangement {
    /// `opaque` has the depths of the meshes that are drawn before these, in order.
    pub(super) fn new(
        entries: &[Entry],
        opaque: &[f32],
        lens: &Lens,
        sheets: Sheets,
        cards: &mut Vec<[Vec4; 8]>,
    ) -> Self {
        let mut own = Self { sheets, ..default() };
        let mut outlined = EntityHashMap::<Vec<Entry>>::new();
        for entry in entries {
            entry
                .piece
                .and_then(|piece| piece.outline)
                .into_iter()
                .for_each(|look| outlined.entry(look.owner).or_default().push(*entry));
        }
        let mut masks = EntityHashMap::new();
        let mut start = 0;
        for run in entries.chunk_by(|one, next| are_one_picture(one, next, opaque, lens.is_ui)) {
            let items = start..start + run.len();
            start = items.end;
            let Some(piece) = run[0].piece else {
                own.slots.extend(items.map(Slot::Item));
                own.is_batching = false;
                continue;
            };
            if let Some((look, parts)) =
                piece.outline.and_then(|look| Some((look, outlined.remove(&look.owner)?)))
            {
                masks.extend(own.outline(&look, &parts, lens, cards).map(|cutting| (look.owner, cutting)));
            }
            if let Form::Sprite(image, card) = piece.form {
                own.push(cards, Picture::Image(image), piece, card);
                continue;
            }
            let painted = (piece.record != 0).then(|| own.cut(run, lens)).flatten();
            if let Some((cutting, card)) = painted {
                own.push(cards, Picture::Sheet(own.sheets.cuttings[cutting].sheet), piece, card);
            }
            own.slots.push(Slot::Gap);
            let slots = own.slots.len()..own.slots.len() + run.len();
            own.slots.extend(items.map(Slot::Item).chain([Slot::Gap]));
            let mask = piece.outline.and_then(|look| masks.get(&look.owner).copied());
            for cutting in [painted.map(|(cutting, _)| cutting), mask].into_iter().flatten() {
                own.sheets.cuttings[cutting].items.push(slots.clone());
            }
            own.is_batching &= painted.is_some();
            own.moved.extend(painted.map(|_| slots));
        }
        own
    }

    fn push(&mut self, cards: &mut Vec<[Vec4; 8]>, picture: Picture, piece: &Piece, card: Card) {
        let number = cards.len() as u32;
        cards.push(Card { record: piece.record, ..card }.packed());
        let mask = piece.mask;
        let fits = |last: &&mut Batch| {
            last.picture == picture && (last.mask.is_none() || mask.is_none() || last.mask == mask)
        };
        match self.batches.last_mut().filter(fits).filter(|_| self.is_batching) {
            Some(last) => (last.mask, last.cards.end) = (last.mask.or(mask), number + 1),
            None => {
                self.slots.push(Slot::Batch(self.batches.len()));
                self.batches.push(Batch { picture, mask, cards: number..number + 1 });
            }
        }
        self.is_batching = true;
    }

    /// Makes room on a sheet for those of these that are no plain sprites, and returns it with the card that shows it.
    fn cut(&mut self, parts: &[Entry], lens: &Lens) -> Option<(usize, Card)> {
        let bodies = || parts.iter().filter_map(body_of);
        let (first, pixels) =
            (bodies().next()?, Some(lens.cover(bodies())).filter(|pixels| !pixels.is_empty())?);
        let number = self.sheets.cut(pixels, bodies().all(|body| body.can_move));
        self.is_full |= number.is_none();
        let corner = (pixels.min + self.sheets.cuttings[number?].shift).as_vec2();

        let world = lens.behind(pixels, parts.last()?.depth, first.place.translation.into());
        let axes = Mat2::from_cols(first.place.x_axis.xy(), first.place.y_axis.xy());
        let (from_world, scale) = (axes.inverse(), Vec2::new(axes.x_axis.length(), axes.y_axis.length()));
        let (origin, texel) = first.grid.unwrap_or_default();
        let on_surface =
            |point| (from_world * (world.at(point).xy() - first.place.translation.xy()) - origin) * scale;
        let card = Card {
            kind: Kind::Sheet,
            record: 0,
            world,
            uv: Span::of(|point| (corner + point * pixels.size().as_vec2()) / self.sheets.size.as_vec2()),
            surface: if from_world.is_finite() { Span::of(on_surface) } else { default() },
            texel: if from_world.is_finite() { texel * scale } else { Vec2::ZERO },
            color: Vec4::ONE,
            sizes: Vec2::ZERO,
            frame: default(),
        };
        Some((number?, card))
    }

    /// Draws the outline of a hierarchy behind all of it. Returns the cutting that its bodies are still to be put in.
    fn outline(
        &mut self,
        look: &FlatOutline,
        parts: &[Entry],
        lens: &Lens,
        cards: &mut Vec<[Vec4; 8]>,
    ) -> Option<usize> {
        let round = |card: Card| card.outline(look, lens.pixels_of(&card), lens.pixel_ratio);
        for piece in parts.iter().filter_map(|part| part.piece) {
            if let Form::Sprite(image, card) = piece.form {
                self.push(cards, Picture::Image(image), piece, round(card));
            }
        }
        let lowest = parts.iter().find(|part| body_of(part).is_some())?;
        // At the depth of the last.
        let (cutting, card) = self.cut(&[parts, &[*lowest]].concat(), lens)?;
        let mut card = round(card);
        if let Some(clip) = body_of(lowest)?.clip {
            let size = card.world.across.xy() + card.world.down.xy();
            let share = |point: Vec2| ((point - card.world.corner.xy()) / size).clamp(Vec2::ZERO, Vec2::ONE);
            card = card.part(Rect { min: share(clip.min), max: share(clip.max) });
        }
        self.push(cards, Picture::Sheet(self.sheets.cuttings[cutting].sheet), lowest.piece?, card);
        Some(cutting)
    }
}

/// Whether two neighbours are treated alike, and can be shown by one card.
fn are_one_picture(one: &Entry, next: &Entry, opaque: &[f32], is_ui: bool) -> bool {
    let (Some(first), Some(second)) = (one.piece, next.piece) else {
        return one.piece.is_none() && next.piece.is_none();
    };
    let Some((body, other)) = body_of(one).zip(body_of(next)) else { return false };
    let owner = |piece: &Piece| piece.outline.map(|look| look.owner);
    let has_own_pattern =
        first.fades && (body.grid.is_some() || other.grid.is_some() || first.burns && !is_ui);
    let nearer = |depth: f32| opaque.partition_point(|other| *other <= depth);
    core::ptr::eq(first, second)
        || (first.record, owner(first)) == (second.record, owner(second))
            && !has_own_pattern
            && nearer(one.depth) == nearer(next.depth)
}
