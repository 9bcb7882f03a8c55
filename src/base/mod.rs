//! The vocabulary of every other module. It depends only on `version`.

mod frames;
pub(crate) mod hex;
mod holder;
mod inheritance;
pub(crate) mod loan;
mod private;
pub(crate) mod proportions;
mod provider;
mod reflection;
pub(crate) mod sanitize;
mod schedule;
mod waking;

use bevy::{
    image::{ImageFilterMode, ImageSampler},
    platform::collections::HashSet,
    prelude::*,
    render::{
        RenderApp,
        render_resource::{Extent3d, TextureDimension, TextureFormat},
    },
    shader::ShaderRef,
};

pub(crate) use crate::version::shader;
pub(crate) use frames::Frames;
pub(crate) use hex::{brightened, rgb};
pub(crate) use holder::Holder;
pub(crate) use inheritance::{Nearest, Origin, find_nearest, inherit};
pub(crate) use private::{Private, Runtime};
pub(crate) use provider::{NeedsPlugin, check_plugin, needs_plugin};
pub(crate) use reflection::{keep_handles, map_entities_within};
pub(crate) use sanitize::Warnings;
pub use schedule::ShaderworksSystems;
pub(crate) use schedule::{EffectSteps, SchedulePlugin, Step, clear_after, ever_spawned, ever_stored};
pub(crate) use waking::{refresh_on_waking, touch};

/// The entities that a `Camera2d` draws. Sprites and 2D text both have an anchor.
#[cfg(any(feature = "2d", feature = "ui"))]
pub(crate) type Is2d = Or<(With<Mesh2d>, With<bevy::sprite::Anchor>)>;
#[cfg(not(any(feature = "2d", feature = "ui")))]
pub(crate) type Is2d = With<Mesh2d>;

pub(crate) trait AppExt {
    /// Adds a plugin that several effects share.
    fn add_once<P: Plugin>(&mut self, plugin: P) -> &mut Self;
    /// Says that the plugin of the component `C` is there. See [`NeedsPlugin`].
    fn provide<C: Component>(&mut self) -> &mut Self;

    /// The same, for a component that needs no renderer.
    fn provide_anywhere<C: Component>(&mut self) -> &mut Self;

    /// False on a server or in a unit test, where only clocks and events run.
    fn draws(&self) -> bool;
    /// Whether it draws 2D meshes, and we have the feature for them.
    fn draws_2d(&self) -> bool;
}

impl AppExt for App {
    fn add_once<P: Plugin>(&mut self, plugin: P) -> &mut Self {
        if !self.is_plugin_added::<P>() {
            self.add_plugins(plugin);
        }
        self
    }

    fn provide<C: Component>(&mut self) -> &mut Self {
        provider::provide::<C>(self, self.draws());
        self
    }

    fn provide_anywhere<C: Component>(&mut self) -> &mut Self {
        provider::provide::<C>(self, true);
        self
    }

    fn draws(&self) -> bool {
        self.get_sub_app(RenderApp).is_some()
    }

    fn draws_2d(&self) -> bool {
        #[cfg(feature = "2d")]
        return self.draws() && self.is_plugin_added::<bevy::sprite_render::SpriteRenderPlugin>();
        #[cfg(not(feature = "2d"))]
        false
    }
}

pub(crate) fn load_shader(assets: &AssetServer, shader: ShaderRef) -> Handle<Shader> {
    match shader {
        ShaderRef::Path(path) => assets.load(path),
        ShaderRef::Handle(handle) => handle,
        ShaderRef::Default => default(),
    }
}

/// The assets that these events say were edited.
pub(crate) fn modified<A: Asset>(events: &mut MessageReader<AssetEvent<A>>) -> HashSet<AssetId<A>> {
    let id = |event: &AssetEvent<A>| if let AssetEvent::Modified { id } = event { Some(*id) } else { None };
    events.read().filter_map(id).collect()
}

/// The filter of the images that have no sampler of their own.
pub(crate) fn usual_filter(app: &App) -> ImageFilterMode {
    let plugins = app.get_added_plugins::<ImagePlugin>();
    plugins.first().map(|images| images.default_sampler.mag_filter).unwrap_or_default()
}

/// Whether an image is enlarged into sharp squares.
pub(crate) fn is_pixelated(image: &Image, usual: ImageFilterMode) -> bool {
    let filter = match &image.sampler {
        ImageSampler::Default => usual,
        ImageSampler::Descriptor(own) => own.mag_filter,
    };
    filter == ImageFilterMode::Nearest
}

/// A 2D texture that can be written in place. Without `data` it starts as zeroes.
pub(crate) fn texture(size: UVec2, format: TextureFormat, data: Option<Vec<u8>>) -> Image {
    let size = Extent3d { width: size.x, height: size.y, ..default() };
    Image { data, ..Image::new_uninit(size, TextureDimension::D2, format, default()) }
}
