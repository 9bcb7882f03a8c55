//! Draws a string into a picture, with Bevy's text stack.

use bevy::{
    ecs::system::SystemParam,
    prelude::*,
    render::render_resource::TextureFormat,
    text::{
        ComputedTextBlock, FontAtlasSet, FontCx, FontHinting, LayoutCx, PositionedGlyph, ScaleCx, TextBounds,
        TextError, TextLayoutInfo, TextPipeline, load_font_assets_into_font_collection,
    },
};

use crate::{
    base::{ShaderworksSystems, sanitize, texture},
    version::{REM, text_span},
};

const MOST_CHARACTERS: usize = 1000;
/// In pixels: the picture's longer side, and the limits of the font's size that gives it.
const SIDE: f32 = 1024.0;
const FONT_SIZES: [f32; 2] = [6.0, 384.0];
const MEASURING_SIZE: f32 = 16.0;

pub(super) fn plugin(app: &mut App) {
    app.configure_sets(PostUpdate, ShaderworksSystems::Effects.after(load_font_assets_into_font_collection));
}

#[derive(SystemParam)]
pub(super) struct Letterer<'w> {
    stack: Option<Stack<'w>>,
}

#[derive(SystemParam)]
struct Stack<'w> {
    pipeline: ResMut<'w, TextPipeline>,
    fonts: Res<'w, Assets<Font>>,
    font_cx: ResMut<'w, FontCx>,
    layout_cx: ResMut<'w, LayoutCx>,
    scale_cx: ResMut<'w, ScaleCx>,
}

impl Letterer<'_> {
    /// Cropped to its ink. `None` while its font is loading.
    pub(super) fn draw(
        &mut self,
        text: &str,
        font: &TextFont,
        color: Color,
        keeps_size: bool,
        server: &AssetServer,
    ) -> Result<Option<Image>, String> {
        let stack = self.stack.as_mut().ok_or("it needs Bevy's `TextPlugin`")?;
        if text.chars().nth(MOST_CHARACTERS).is_some() {
            return Err(format!("it has more than {MOST_CHARACTERS} characters"));
        }
        // Atlases of its own, so that these large glyphs do not stay in the game's.
        let mut atlases = Assets::default();
        let mut lay_out = |size: f32| stack.lay_out(text, &font.clone().with_font_size(size), &mut atlases);
        let glyphs = lay_out(MEASURING_SIZE).and_then(|measured| {
            let fitting = MEASURING_SIZE * SIDE / ink(&measured).size().max_element().max(1.0);
            let own = font.font_size.eval(Vec2::splat(SIDE), REM);
            let size = if keeps_size { own.min(fitting) } else { fitting };
            lay_out(sanitize::within(size, FONT_SIZES[0], FONT_SIZES[1]))
        });
        let is_loading =
            matches!(&font.font, FontSource::Handle(font) if server.load_state(font).is_loading());
        match glyphs {
            Ok(glyphs) => Ok(Some(compose(&glyphs, &atlases, color))),
            Err(TextError::NoSuchFont) if is_loading => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }
}

impl Stack<'_> {
    fn lay_out(
        &mut self,
        text: &str,
        font: &TextFont,
        atlases: &mut Assets<Image>,
    ) -> Result<Vec<PositionedGlyph>, TextError> {
        let (mut block, mut layout) = (ComputedTextBlock::default(), TextLayoutInfo::default());
        let (bounds, justify) = (TextBounds::UNBOUNDED, Justify::Center);
        self.pipeline.update_buffer(
            &self.fonts,
            [text_span(text, font)].into_iter(),
            LineBreak::NoWrap,
            justify,
            bounds,
            1.0,
            &mut block,
            &mut self.font_cx,
            &mut self.layout_cx,
            Vec2::splat(SIDE),
            REM,
        )?;
        self.pipeline.update_text_layout_info(
            &mut layout,
            &mut FontAtlasSet::default(),
            atlases,
            &mut block,
            &mut self.scale_cx,
            bounds,
            justify,
            FontHinting::Disabled,
        )?;
        layout.glyphs.retain(|glyph| !glyph.atlas_info.rect.is_empty());
        Ok(layout.glyphs)
    }
}

fn place(glyph: &PositionedGlyph) -> Rect {
    let size = glyph.atlas_info.rect.size();
    let corner = (glyph.position - 0.5 * size).round();
    Rect::from_corners(corner, corner + size)
}

fn ink(glyphs: &[PositionedGlyph]) -> Rect {
    glyphs.iter().map(place).reduce(|all, next| all.union(next)).unwrap_or_default()
}

fn compose(glyphs: &[PositionedGlyph], atlases: &Assets<Image>, color: Color) -> Image {
    let (ink, [red, green, blue, opacity]) = (ink(glyphs), color.to_srgba().to_u8_array());
    let size = ink.size().as_uvec2().max(UVec2::ONE);
    let mut pixels = vec![[0_u8; 4]; size.element_product() as usize];
    for glyph in glyphs {
        let Some(atlas) = atlases.get(glyph.atlas_info.texture) else { continue };
        let texels: &[[u8; 4]] = bytemuck::cast_slice(atlas.data.as_deref().unwrap_or_default());
        let (from, to) = (glyph.atlas_info.rect.as_urect(), (place(glyph).min - ink.min).as_uvec2());
        for row in 0..from.height() {
            let source = &texels[((from.min.y + row) * atlas.width() + from.min.x) as usize..]
                [..from.width() as usize];
            for (texel, pixel) in source.iter().zip(&mut pixels[((to.y + row) * size.x + to.x) as usize..]) {
                let alpha = (u16::from(texel[3]) * u16::from(opacity) / 255) as u8;
                // An emoji has colours of its own.
                if alpha > pixel[3] {
                    *pixel = if glyph.atlas_info.is_alpha_mask {
                        [red, green, blue, alpha]
                    } else {
                        [texel[0], texel[1], texel[2], alpha]
                    };
                }
            }
        }
    }
    texture(size, TextureFormat::Rgba8UnormSrgb, Some(pixels.into_flattened()))
}
