//! The command line of every example.

use std::{path::PathBuf, sync::OnceLock, time::Duration};

use bevy::prelude::*;

const MAX_SIDE: u32 = 8192;
const MAX_SECONDS: f64 = 1.0e8;

/// What a web page gives in place of a command line, beginning with the example's name.
pub static OF_PAGE: OnceLock<Vec<String>> = OnceLock::new();

pub fn parse<P: clap::Parser>() -> P {
    let Some([name, words @ ..]) = OF_PAGE.get().map(Vec::as_slice) else { return P::parse() };
    // An address gathers parameters that are not ours, and a page writes no files.
    let command = P::command();
    let flags = || {
        command
            .get_arguments()
            .filter_map(clap::Arg::get_long)
            .filter(|flag| !["screenshot", "frames"].contains(flag))
    };
    let is_ours = |word: &&String| flags().any(|flag| word.split('=').next() == Some(&format!("--{flag}")));
    P::try_parse_from([name].into_iter().chain(words.iter().filter(is_ours))).unwrap_or_else(|error| {
        super::fail(error.to_string().trim_start_matches("error: ").split("\n\n").next().unwrap_or_default())
    })
}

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
    /// A named look, or the path of a preset file. In the window, P shows the next look
    #[arg(long, value_name = "NAME")]
    pub preset: Option<String>,
    /// What follows the # in a shared link
    #[arg(long, hide = true)]
    pub edits: Option<String>,
    /// What comes before it
    #[arg(long, hide = true)]
    pub address: Option<String>,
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
}
