//! The command line of every example.

use std::{path::PathBuf, time::Duration};

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use super::{fail, read_file};

const MAX_SIDE: u32 = 8192;
const MAX_SECONDS: f64 = 1.0e8;

#[derive(clap::Parser, Resource, Clone)]
#[command(about = None, long_about = None)]
pub struct Flags {
    /// Draw without a window or panel, write this PNG, JPEG or WebP file, and exit
    #[arg(long, value_name = "FILE", value_parser = picture_file)]
    screenshot: Option<PathBuf>,
    /// The size of the window or picture
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: UVec2,
    /// The moment to show
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = seconds, allow_negative_numbers = true)]
    pub time: Duration,
    /// Write this many numbered frames, 30 a second
    #[arg(long, value_name = "N", requires = "screenshot", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub frames: Option<u32>,
    /// A named look, or the path of a preset file
    #[arg(long, value_name = "NAME")]
    pub preset: Option<String>,
}

fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    sides.ok_or(format!("give a width and height from 1 to {MAX_SIDE}, such as 1280x720"))
}

fn picture_file(text: &str) -> Result<PathBuf, &'static str> {
    let is_writable = image::ImageFormat::from_path(text).is_ok_and(|format| format.writing_enabled());
    is_writable.then(|| text.into()).ok_or("give a name that ends in .png, .jpg or .webp")
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or(format!("give a number of seconds from 0 to {MAX_SECONDS}"))
}

impl Flags {
    /// Where to write a picture, if there is to be no window.
    pub fn output(&self) -> Option<PathBuf> {
        let no_display =
            cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty());
        self.screenshot.clone().or(no_display.then(|| concat!(env!("CARGO_CRATE_NAME"), ".png").into()))
    }

    /// Whether the picture was asked for, and is not a stand-in for a window.
    pub fn wants_screenshot(&self) -> bool {
        self.screenshot.is_some()
    }

    fn preset_file(&self) -> Option<PathBuf> {
        let path = std::path::Path::new(self.preset.as_ref()?);
        (path.extension().is_some() || path.components().count() > 1)
            .then(|| std::path::absolute(path).ok())?
    }

    /// Whether `--preset` is a look of `P`, for an example that shows several effects.
    pub fn preset_is<P: Preset>(&self) -> bool {
        self.try_look::<P>().is_some_and(|look| look.is_ok())
    }

    fn try_look<P: Preset>(&self) -> Option<Result<P, String>> {
        let name = self.preset.as_ref()?;
        Some(match self.preset_file() {
            Some(path) => read_file(&path, 1)
                .and_then(|bytes| P::from_ron(&bytes).map_err(|error| format!("{name}: {error}"))),
            None => P::named(&name.to_lowercase().replace('-', "_")).ok_or_else(|| {
                let names: Vec<_> = P::presets().into_iter().map(|(name, _)| name).collect();
                format!(
                    "no preset is called \"{name}\". Give one of {}, or the path of a .ron file",
                    names.join(", ")
                )
            }),
        })
    }

    /// `usual` in the look that `--preset` names, if it names one.
    pub fn look<P: Preset>(&self, mut usual: P) -> P {
        if let Some(look) = self.try_look() {
            usual.apply_preset(look.unwrap_or_else(|message| fail(message)));
        }
        usual
    }

    /// The same for a material, whose preset file may be of the whole of it or of its style.
    pub fn material_look<S: Style>(&self, mut usual: LitMaterial<S>) -> LitMaterial<S> {
        if self.preset_is::<S>() {
            usual.style = self.look(usual.style);
            return usual;
        }
        self.look(usual)
    }

    /// Makes an entity follow edits to the preset file while the window is open.
    pub fn watch<P: Preset>(&self, world: &mut World, entity: Entity) {
        if let Some(file) = self.preset_file().filter(|_| self.output().is_none() && self.preset_is::<P>()) {
            let path = bevy::asset::AssetPath::from_path_buf(file.file_name().unwrap_or_default().into())
                .with_source("preset");
            let preset = UsePreset::<P>(world.load_asset(path));
            world.entity_mut(entity).insert(preset);
        }
    }

    /// Bevy watches folders, so the preset file's own becomes an asset source.
    #[cfg(not(target_arch = "wasm32"))]
    pub(super) fn add_preset_source(&self, app: &mut App) {
        if let Some(folder) = self.watched_folder() {
            app.register_asset_source(
                "preset",
                bevy::asset::io::AssetSourceBuilder::platform_default(&folder, None),
            );
        }
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn watched_folder(&self) -> Option<String> {
        let file = self.preset_file().filter(|file| file.is_file() && self.output().is_none())?;
        Some(file.parent()?.to_str()?.into())
    }
}
