//! What particles can show.

use bevy::prelude::*;

/// A shape for [`PictureParticles`](super::PictureParticles) to show, or to morph into. An image's handle
/// converts into one, and so does a string.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn title(mut commands: Commands) {
///     commands.spawn(PictureParticles::of("SPACE RACE"));
/// }
///
/// fn start(mut particles: Single<&mut PictureParticles>, ship: Single<(&Mesh3d, &MeshMaterial3d<StandardMaterial>)>) {
///     particles.morph_to(ParticleFigure::mesh(ship.0.0.clone(), ship.1.0.clone()));
/// }
/// ```
///
/// Each is centred on the entity, and its longest side is the particles' `size`. Only a picture's particles are sized by
/// their brightness.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_shaderworks::particles"]
pub enum ParticleFigure {
    /// An image, or one frame of it.
    Picture {
        /// Transparent pixels draw nothing.
        image: Handle<Image>,
        /// As on a `Sprite`.
        atlas: Option<TextureAtlas>,
    },
    /// A string, as Bevy lays it out. It needs the feature `ui`, which brings Bevy's text.
    #[cfg(feature = "ui")]
    Text {
        /// At most 1,000 characters. Its lines are centred.
        text: String,
        /// Its size counts only for particles that are `per_texel`.
        font: TextFont,
        /// Of its letters.
        color: Color,
    },
    /// The surface of a mesh, unlit and unposed, covered evenly by `density` squared particles, or at most a million.
    Mesh {
        /// Triangles that are kept in the main world. Its vertex colours are used.
        mesh: Handle<Mesh>,
        /// Gives its base colour and texture, and the holes in that.
        material: Option<Handle<StandardMaterial>>,
    },
}

impl ParticleFigure {
    /// White text in this font.
    #[cfg(feature = "ui")]
    pub fn text(text: impl Into<String>, font: impl Into<FontSource>) -> Self {
        Self::Text {
            text: text.into(),
            font: TextFont { font: font.into(), ..default() },
            color: Color::WHITE,
        }
    }

    /// A mesh in its vertex colours, or white.
    pub fn bare_mesh(mesh: Handle<Mesh>) -> Self {
        Self::Mesh { mesh, material: None }
    }

    /// A mesh in the colours of this material.
    pub fn mesh(mesh: Handle<Mesh>, material: Handle<StandardMaterial>) -> Self {
        Self::Mesh { mesh, material: Some(material) }
    }

    /// Whether they differ by no more than the frame of an animation.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Picture { image, .. }, Self::Picture { image: other, .. }) => image == other,
            _ => self == other,
        }
    }
}

// With a second kind of handle, the type of `assets.load(path)` could not be inferred.
impl From<Handle<Image>> for ParticleFigure {
    fn from(image: Handle<Image>) -> Self {
        Self::Picture { image, atlas: None }
    }
}

#[cfg(feature = "ui")]
impl From<&str> for ParticleFigure {
    fn from(text: &str) -> Self {
        Self::text(text, FontSource::default())
    }
}

#[cfg(feature = "ui")]
impl From<String> for ParticleFigure {
    fn from(text: String) -> Self {
        Self::text(text, FontSource::default())
    }
}
