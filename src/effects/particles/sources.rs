//! Finds the assets behind a figure.

use bevy::{asset::UntypedAssetId, ecs::system::SystemParam, image::ImageFilterMode, prelude::*};

use super::{
    ParticleFigure, PictureParticles,
    cloud::{Paint, Source},
    material::Content,
    picture::{PictureForm, is_readable},
};
use crate::base::Warnings;

/// Why a figure cannot be shown now.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Absent {
    Loading,
    /// Whatever the cause was has been logged.
    Nothing,
}

#[derive(Resource)]
pub(super) struct UsualFilter(pub(super) ImageFilterMode);

/// The pictures of the strings that an entity shows, and whether each was drawn at its font's own size.
pub(super) type Letterings = Vec<(ParticleFigure, bool, Handle<Image>)>;

#[derive(SystemParam)]
pub(super) struct Sources<'w> {
    pub(super) images: ResMut<'w, Assets<Image>>,
    meshes: Res<'w, Assets<Mesh>>,
    materials: Option<Res<'w, Assets<StandardMaterial>>>,
    layouts: Option<Res<'w, Assets<TextureAtlasLayout>>>,
    server: Res<'w, AssetServer>,
    usual_filter: Res<'w, UsualFilter>,
    pub(super) warnings: ResMut<'w, Warnings>,
    #[cfg(feature = "ui")]
    letterer: super::lettering::Letterer<'w>,
}

impl Sources<'_> {
    /// Bevy has logged the cause of a failure, so a transition only needs to stop waiting.
    fn missing(&self, asset: impl Into<UntypedAssetId>) -> Absent {
        if self.server.load_state(asset).is_failed() { Absent::Nothing } else { Absent::Loading }
    }

    pub(super) fn refuse(&mut self, field: &str, cause: &str) -> Absent {
        self.warnings.once(format!("`{field}` cannot be shown: {cause}"));
        Absent::Nothing
    }

    /// `field` names it in a warning.
    pub(super) fn form(
        &mut self,
        field: &str,
        image: &Handle<Image>,
        atlas: Option<&TextureAtlas>,
    ) -> Result<PictureForm, Absent> {
        let frame = atlas.map(|atlas| {
            let layout = self.layouts.as_ref().and_then(|layouts| layouts.get(&atlas.layout));
            Ok(layout
                .ok_or(self.missing(&atlas.layout))?
                .textures
                .get(atlas.index)
                .copied()
                .unwrap_or_default())
        });
        let whole =
            PictureForm::of(self.images.get(image).ok_or_else(|| self.missing(image))?, self.usual_filter.0);
        let frame = frame.transpose()?;
        (whole.and_then(|whole| whole.cropped(frame.unwrap_or(whole.frame))))
            .map_err(|cause| self.refuse(field, &cause))
    }

    /// Of a figure that is no mesh.
    #[cfg_attr(not(feature = "ui"), expect(unused_variables))]
    pub(super) fn picture(
        &mut self,
        figure: &ParticleFigure,
        settings: &PictureParticles,
        letterings: &mut Letterings,
    ) -> Result<Content, Absent> {
        let (image, atlas, is_text) = match figure {
            ParticleFigure::Picture { image, atlas } if *image != Handle::default() => {
                (image.clone(), atlas.as_ref(), false)
            }
            #[cfg(feature = "ui")]
            ParticleFigure::Text { text, font, color } => {
                let known =
                    letterings.iter().find(|known| (&known.0, known.1) == (figure, settings.per_texel));
                if let Some((.., image)) = known {
                    (image.clone(), None, true)
                } else {
                    let drawn = self.letterer.draw(text, font, *color, settings.per_texel, &self.server);
                    let drawn = drawn.map_err(|cause| self.refuse("ParticleFigure::Text", &cause))?;
                    let image = self.images.add(drawn.ok_or(Absent::Loading)?);
                    letterings.push((figure.clone(), settings.per_texel, image.clone()));
                    (image, None, true)
                }
            }
            _ => return Err(Absent::Nothing),
        };
        Ok(Content::Picture {
            form: self.form("PictureParticles::picture", &image, atlas)?,
            image,
            is_text,
            burst: None,
        })
    }

    /// A copy of all that its points are made from. Nothing is copied until all of `figures` are there.
    pub(super) fn copies<const N: usize>(
        &mut self,
        figures: [&ParticleFigure; N],
        settings: &PictureParticles,
        letterings: &mut Letterings,
    ) -> Result<[Source; N], Absent> {
        for figure in figures {
            self.source(figure, settings, letterings, false)?;
        }
        let copies = figures.map(|figure| self.source(figure, settings, letterings, true).ok().flatten());
        copies.into_iter().flatten().collect::<Vec<_>>().try_into().map_err(|_| Absent::Nothing)
    }

    /// `None` unless it `copies`.
    fn source(
        &mut self,
        figure: &ParticleFigure,
        settings: &PictureParticles,
        letterings: &mut Letterings,
        copies: bool,
    ) -> Result<Option<Source>, Absent> {
        let ParticleFigure::Mesh { mesh, material } = figure else {
            let Content::Picture { image, form, is_text, .. } = self.picture(figure, settings, letterings)?
            else {
                return Err(Absent::Nothing);
            };
            let image = self.images.get(&image).filter(|image| is_readable(image)).ok_or(Absent::Nothing)?;
            return Ok(copies.then(|| Source::picture(image.clone(), form, settings, is_text)));
        };
        let mesh = self.meshes.get(mesh).ok_or_else(|| self.missing(mesh))?;
        let found = |material| {
            self.materials.as_ref().and_then(|all| all.get(material)).ok_or_else(|| self.missing(material))
        };
        let material = material.as_ref().map(found).transpose()?;
        let texture = match material.and_then(|material| material.base_color_texture.as_ref()) {
            Some(texture) if self.missing(texture) == Absent::Loading => {
                Some(self.images.get(texture).ok_or(Absent::Loading)?)
            }
            _ => None,
        };
        if !copies {
            return Ok(None);
        }
        let form = texture
            .filter(|image| is_readable(image))
            .and_then(|image| PictureForm::of(image, self.usual_filter.0).ok());
        let is_unreadable = texture.is_some() && form.is_none();
        let paint = material
            .map(|material| Paint::of(material, form.and_then(|form| Some((texture?.clone(), form)))));
        let source = Source::Mesh {
            mesh: Box::new(mesh.clone()),
            paint: paint.map(Box::new),
            density: settings.density,
        };
        if is_unreadable {
            let cause = "a texture that is compressed, or not kept in the main world, cannot colour a `ParticleFigure::Mesh`";
            self.warnings.once(cause.into());
        }
        Ok(Some(source))
    }
}
