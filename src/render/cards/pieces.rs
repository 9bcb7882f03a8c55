//! Takes from the game's world each flat thing that has an overlay or an outline.

use bevy::{
    camera::{RenderTarget, primitives::Aabb},
    ecs::{entity::EntityHashMap, system::SystemParam},
    image::ImageFilterMode,
    math::Affine3A,
    prelude::*,
    render::{
        Extract, RenderApp,
        sync_world::{MainEntityHashMap, RenderEntity},
    },
    sprite::Anchor,
};

use super::card::{Card, FlatOutline, Kind, Span};
use crate::{
    base::{Is2d, is_pixelated, usual_filter},
    render::{overlay::Overlaid, table::pixel_ratio},
    version::{SpriteParts, is_plain_sprite},
};

/// An image with fewer texels to a side is a block of colour, and no pixel art.
const FEWEST_TEXELS: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    let is_used = |things: Extract<Query<(), Marked>>, pieces: Res<Pieces>| !things.is_empty() || any(pieces);
    let extract = extract.with_input(usual_filter(app)).run_if(is_used);
    app.sub_app_mut(RenderApp).init_resource::<Pieces>().add_systems(ExtractSchedule, extract);
}

pub(super) fn any(pieces: Res<Pieces>) -> bool {
    !pieces.all.is_empty()
}

type Marked = Or<(With<Overlaid>, With<FlatOutline>)>;

#[derive(Resource, Default)]
pub(super) struct Pieces {
    pub(super) all: MainEntityHashMap<Piece>,
    /// Each camera's pixel ratio.
    pub(super) cameras: EntityHashMap<f32>,
}

pub(super) struct Piece {
    /// The address of its overlay's record, or 0.
    pub(super) record: u32,
    pub(super) fades: bool,
    pub(super) burns: bool,
    pub(super) shines: bool,
    pub(super) mask: Option<AssetId<Image>>,
    pub(super) outline: Option<FlatOutline>,
    pub(super) form: Form,
}

pub(super) enum Form {
    Sprite(AssetId<Image>, Card),
    Other(Body),
}

/// What Bevy draws onto a sheet.
pub(super) struct Body {
    pub(super) place: Affine3A,
    /// In its own space. Without any, it may be anywhere.
    pub(super) bounds: Option<Rect>,
    /// If it is pixel art: the corner of a texel, and the size of one.
    pub(super) grid: Option<(Vec2, Vec2)>,
    /// Whether it looks the same at any place on a sheet. Another shader may read its pixel's position.
    pub(super) can_move: bool,
    /// In the world.
    pub(super) clip: Option<Rect>,
}

impl Piece {
    fn new(overlaid: Option<&Overlaid>, outline: Option<&FlatOutline>, form: Form) -> Self {
        let needs = overlaid.map(|record| &record.needs);
        Self {
            record: overlaid.map_or(0, |record| record.address()),
            fades: needs.is_some_and(|needs| needs.fades),
            burns: needs.is_some_and(|needs| needs.burns),
            shines: needs.is_some_and(|needs| needs.shines),
            mask: needs.and_then(|needs| Some(needs.mask.as_ref()?.id())),
            outline: outline.copied(),
            form,
        }
    }
}

#[derive(SystemParam)]
struct Art<'w> {
    images: Res<'w, Assets<Image>>,
    atlases: Res<'w, Assets<TextureAtlasLayout>>,
}

/// The part of an image that is shown.
struct Frame {
    texels: Rect,
    image_size: Vec2,
    is_pixel_art: bool,
}

impl Art<'_> {
    fn frame(
        &self,
        (image, atlas, part): (&Handle<Image>, &Option<TextureAtlas>, Option<Rect>),
        usual: ImageFilterMode,
    ) -> Option<Frame> {
        let image = self.images.get(image)?;
        let cell = atlas.as_ref().and_then(|atlas| atlas.texture_rect(&self.atlases));
        let cell = cell.map_or(Rect { min: Vec2::ZERO, max: image.size_f32() }, |cell| cell.as_rect());
        let texels = part.map_or(cell, |part| Rect { min: cell.min + part.min, max: cell.min + part.max });
        let is_pixel_art = is_pixelated(image, usual) && texels.size().min_element() >= FEWEST_TEXELS;
        Some(Frame { texels, image_size: image.size_f32(), is_pixel_art })
    }
}

fn sprite_card(sprite: &Sprite, anchor: Vec2, place: Affine3A, frame: &Frame) -> Card {
    let size = sprite.custom_size.unwrap_or(frame.texels.size());
    let flips = BVec2::new(sprite.flip_x, sprite.flip_y);
    let in_art = |point: Vec2| Vec2::select(flips, 1.0 - point, point);
    let local = |point: Vec2| (Vec2::new(point.x - 0.5, 0.5 - point.y) - anchor) * size;
    let (across, down) = (place.matrix3.x_axis * size.x, place.matrix3.y_axis * -size.y);
    let extent = Vec2::new(across.length(), down.length());
    Card {
        kind: Kind::Sprite,
        record: 0,
        world: Span {
            corner: place.transform_point3(local(Vec2::ZERO).extend(0.0)),
            across: across.into(),
            down: down.into(),
        },
        uv: Span::of(|point| (frame.texels.min + in_art(point) * frame.texels.size()) / frame.image_size),
        surface: Span::of(|point| in_art(point) * extent),
        texel: if frame.is_pixel_art { extent / frame.texels.size() } else { Vec2::ZERO },
        color: sprite.color.to_linear().to_vec4(),
        sizes: Vec2::ZERO,
        frame: default(),
    }
}

/// The size of a texel of a sprite that is not simply stretched.
fn texel_of(sprite: &Sprite, frame: &Frame, size: Vec2) -> Vec2 {
    use SpriteScalingMode::*;
    let stretch = size / frame.texels.size();
    match &sprite.image_mode {
        SpriteImageMode::Auto => stretch,
        SpriteImageMode::Scale(FitCenter | FitStart | FitEnd) => Vec2::splat(stretch.min_element()),
        SpriteImageMode::Scale(_) => Vec2::splat(stretch.max_element()),
        SpriteImageMode::Sliced(slicer) => Vec2::splat(stretch.min_element().min(slicer.max_corner_scale)),
        SpriteImageMode::Tiled { tile_x, tile_y, stretch_value } => {
            Vec2::select(BVec2::new(*tile_x, *tile_y), Vec2::splat(*stretch_value), stretch)
        }
    }
}

type Thing<'a> = (
    Entity,
    (Option<&'a Overlaid>, Option<&'a FlatOutline>),
    (&'a GlobalTransform, &'a ViewVisibility, Option<&'a Aabb>),
    (Option<&'a Sprite>, Option<&'a Anchor>, Has<MeshMaterial2d<ColorMaterial>>, SpriteParts),
);

fn extract(
    InMut(&mut usual): InMut<ImageFilterMode>,
    things: Extract<Query<Thing, (Marked, Is2d)>>,
    #[cfg(feature = "ui")] nodes: Extract<Query<nodes::Node, Marked>>,
    art: Extract<Art>,
    cameras: Extract<Query<(RenderEntity, &Camera, &RenderTarget)>>,
    mut pieces: ResMut<Pieces>,
) {
    pieces.all.clear();
    for (entity, (overlaid, outline), (place, _, bounds), (sprite, anchor, is_plain, parts)) in
        things.iter().filter(|thing| thing.2.1.get())
    {
        let art =
            sprite.and_then(|own| Some((own, art.frame((&own.image, &own.texture_atlas, own.rect), usual)?)));
        let form = match &art {
            Some((sprite, frame))
                if sprite.image_mode == SpriteImageMode::Auto && is_plain_sprite(sprite, parts) =>
            {
                let anchor = anchor.map_or(Vec2::ZERO, Anchor::as_vec);
                Form::Sprite(sprite.image.id(), sprite_card(sprite, anchor, place.affine(), frame))
            }
            _ => {
                let bounds = bounds.map(|bounds| {
                    Rect::from_center_half_size(bounds.center.xy(), bounds.half_extents.xy().abs())
                });
                let grid = art.as_ref().filter(|(_, frame)| frame.is_pixel_art).zip(bounds).map(
                    |((sprite, frame), bounds)| {
                        (Vec2::new(bounds.min.x, bounds.max.y), texel_of(sprite, frame, bounds.size()))
                    },
                );
                // Text has shadows, and a game's vertex shader may sway.
                let margin = |bounds: Rect| {
                    if is_plain || sprite.is_some() { 0.0 } else { 8.0 + 0.25 * bounds.size().min_element() }
                };
                let bounds = bounds.map(|bounds| bounds.inflate(margin(bounds)));
                Form::Other(Body {
                    place: place.affine(),
                    bounds,
                    grid,
                    can_move: is_plain || anchor.is_some(),
                    clip: None,
                })
            }
        };
        pieces.all.insert(entity.into(), Piece::new(overlaid, outline, form));
    }
    #[cfg(feature = "ui")]
    pieces.all.extend(nodes.iter().map(|node| nodes::piece(node, &art, usual)));
    let active = cameras.iter().filter(|(_, camera, _)| camera.is_active);
    pieces.cameras = active.map(|(view, camera, target)| (view, pixel_ratio(camera, target))).collect();
}

#[cfg(feature = "ui")]
mod nodes {
    use bevy::{render::sync_world::MainEntity, ui::VisualBox};

    use super::*;

    /// In logical pixels: room for a text's shadow.
    const TEXT_MARGIN: f32 = 12.0;

    pub(super) type Node<'a> = (
        Entity,
        (Option<&'a Overlaid>, Option<&'a FlatOutline>),
        (&'a UiGlobalTransform, &'a ComputedNode, Option<&'a CalculatedClip>),
        (Option<&'a ImageNode>, Has<BoxShadow>, Has<Text>),
    );

    pub(super) fn piece(
        node: bevy::ecs::query::ROQueryItem<Node>,
        art: &Art,
        usual: ImageFilterMode,
    ) -> (MainEntity, Piece) {
        let (entity, (overlaid, outline), (place, node, clip), (image, has_shadow, is_text)) = node;
        let overflow =
            (node.content_size - node.size).max(Vec2::ZERO) + TEXT_MARGIN / node.inverse_scale_factor;
        let half_size = 0.5 * node.outlined_node_size().max(node.size) + overflow * f32::from(is_text);
        let grid = image.and_then(|image| {
            let frame = art
                .frame((&image.image, &image.texture_atlas, image.rect), usual)
                .filter(|frame| frame.is_pixel_art)?;
            let room = match image.visual_box {
                VisualBox::ContentBox => node.content_box(),
                VisualBox::PaddingBox => node.padding_box(),
                VisualBox::BorderBox => node.border_box(),
            };
            let stretch = room.size() / frame.texels.size();
            Some(match image.image_mode {
                NodeImageMode::Auto => {
                    let texel = Vec2::splat(stretch.min_element());
                    (room.center() - 0.5 * texel * frame.texels.size(), texel)
                }
                NodeImageMode::Stretch => (room.min, stretch),
                NodeImageMode::Tiled { stretch_value, .. } => {
                    (room.min, Vec2::splat(stretch_value / node.inverse_scale_factor))
                }
                NodeImageMode::Sliced(_) => (room.min, Vec2::splat(1.0 / node.inverse_scale_factor)),
            })
        });
        let body = Body {
            place: Affine3A::from_mat3_translation(
                Mat3::from_mat2(place.matrix2),
                place.translation.extend(0.0),
            ),
            bounds: (!has_shadow).then_some(Rect::from_center_half_size(Vec2::ZERO, half_size)),
            grid,
            can_move: false,
            clip: clip.map(crate::version::clip_bounds),
        };
        (entity.into(), Piece::new(overlaid, outline, Form::Other(body)))
    }
}
