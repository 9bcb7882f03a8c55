//! One camera component prints a whole view in inks, and another draws its lines. The scene's
//! materials are ordinary ones, and the UI on top is left alone.

mod common;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_shaderworks::prelude::*;
use clap::Parser;
use common::{
    ExamplePlugin, Flags,
    courtyard::{self, Courtyard},
    framing,
    tuning::{self, Tuning},
    weather::{self, Weather},
};

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// The light to start in
    #[arg(long, value_enum, default_value = "day")]
    weather: Weather,
}

fn main() -> AppExit {
    let Arguments { flags, weather } = common::flags::parse();
    App::new()
        .add_plugins((ExamplePlugin(flags), framing::plugin, ShaderworksPlugins))
        .add_plugins((courtyard::plugin, weather::plugin))
        .insert_resource(weather)
        .add_systems(Startup, (spawn_camera, spawn_scene))
        .add_systems(bevy_egui::EguiPrimaryContextPass, controls)
        .tune::<PrintFilter>("Camera")
        .tune::<InkLines>("Camera")
        .offer::<Inks>("Camera")
        .offer::<InkLines>("Camera")
        .run()
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((
        Name::new("Camera"),
        Camera3d::default(),
        PrintFilter(Inks::comic()),
        InkLines { crease_width: 1.5, ..InkLines::new(Color::BLACK, 3.0) },
        courtyard::view(),
    ));
}

fn spawn_scene(mut commands: Commands) {
    commands.spawn(Courtyard);
    let badge = Node { margin: UiRect::all(vmin(2)), padding: UiRect::all(vmin(1)), ..default() };
    let text = (Text::new("The UI is not printed"), TextFont { font_size: FontSize::VMin(2.6), ..default() });
    commands.spawn((badge, BackgroundColor(Color::srgb_u8(0x30, 0x38, 0x4c)), children![text]));
}

fn controls(mut contexts: EguiContexts, mut weather: ResMut<Weather>) -> Result {
    tuning::controls(&mut contexts, |ui| weather::choose(ui, &mut weather))
}
