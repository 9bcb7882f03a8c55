//! What makes a small Bevy app into an example: flags, screenshots, the panel, and scenery.
//!
//! No effect needs any of it. In a game, `DefaultPlugins` takes the place of [`ExamplePlugin`].

#![allow(dead_code, reason = "each example uses a part of this")]

#[cfg(not(target_arch = "wasm32"))]
mod capture;
pub mod courtyard;
pub mod files;
pub mod flags;
pub mod framing;
#[cfg(not(target_arch = "wasm32"))]
pub mod headless;
pub mod hints;
pub mod robot;
pub mod stroke;
pub mod tuning;
pub mod version;
pub mod weather;

use bevy::{
    asset::{AssetMetaCheck, UnapprovedPathMode},
    input::InputSystems,
    prelude::*,
};
use bevy_egui::{EguiPlugin, input::egui_wants_any_keyboard_input};
use bevy_shaderworks::prelude::*;

pub use flags::Flags;
#[allow(unused_imports, reason = "some examples have no controls of their own")]
pub use hints::Hint;

const IS_WEB: bool = cfg!(target_arch = "wasm32");

/// Ends the program with one line, which a web page shows.
pub fn fail(message: impl std::fmt::Display) -> ! {
    #[cfg(target_arch = "wasm32")]
    wasm_bindgen::throw_str(&format!("error: {message}"));
    #[cfg(not(target_arch = "wasm32"))]
    {
        eprintln!("error: {message}");
        std::process::exit(1)
    }
}

/// Bevy's default plugins and the panel, or, under `--screenshot`, no window and one picture.
pub struct ExamplePlugin(pub Flags);

impl Default for ExamplePlugin {
    fn default() -> Self {
        Self(flags::parse())
    }
}

/// Seconds that a screenshot plays frame by frame before its moment, for what depends on its past.
#[derive(Resource, Default)]
pub struct LeadIn(pub f32);

/// A screenshot waits while any entity has this.
#[derive(Component)]
pub struct Unfinished;

impl Plugin for ExamplePlugin {
    fn build(&self, app: &mut App) {
        let flags = &self.0;
        let assets = || AssetPlugin {
            file_path: if IS_WEB { "assets".into() } else { format!("{}/assets", version::REPOSITORY) },
            // For files named on the command line or dropped on the window.
            unapproved_path_mode: UnapprovedPathMode::Allow,
            meta_check: AssetMetaCheck::Never,
            watch_for_changes_override: Some(!IS_WEB && flags.output().is_none()),
            ..default()
        };
        #[cfg(not(target_arch = "wasm32"))]
        {
            headless::check_driver().unwrap_or_else(|message| fail(message));
            tuning::watch_preset_folder(app, flags);
            if flags.output().is_some() {
                app.add_plugins(headless::plugins(false).set(assets()).disable::<bevy::winit::WinitPlugin>())
                    .add_plugins(capture::plugin);
            }
        }
        if flags.output().is_none() {
            let window = Window {
                title: env!("CARGO_CRATE_NAME").into(),
                resolution: flags.size.into(),
                canvas: Some("canvas".into()),
                fit_canvas_to_parent: true,
                ..default()
            };
            let window = WindowPlugin { primary_window: Some(window), ..default() };
            app.add_plugins((
                DefaultPlugins.set(assets()).set(window),
                EguiPlugin::default(),
                PanelPlugin,
                hints::plugin,
            ))
            .add_systems(PreUpdate, ignore_keys.after(InputSystems).run_if(egui_wants_any_keyboard_input))
            .add_systems(Last, skip_to_time.run_if(run_once));
        }
        app.insert_resource(flags.clone())
            .init_resource::<LeadIn>()
            .add_plugins((version::plugin, tuning::plugin));
    }
}

/// What is typed into the panel is no command.
fn ignore_keys(mut keys: ResMut<ButtonInput<KeyCode>>) {
    keys.clear();
}

fn skip_to_time(flags: Res<Flags>, mut time: ResMut<Time<Virtual>>) {
    time.advance_by(flags.time);
}
