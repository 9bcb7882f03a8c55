//! One camera component prints a whole view in inks, and another draws its lines. The scene's
//! materials are ordinary ones, and the UI on top is left alone.

mod common;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_shaderworks::prelude::*;
use clap::Parser;
use common::{
    Flags, character, courtyard,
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
    let Arguments { flags, weather } = Arguments::parse();
    let mut app = common::app(&flags);
    app.insert_resource(weather)
        .add_plugins(weather::plugin)
        .add_systems(Startup, spawn_scene)
        .add_systems(Update, character::animate)
        .add_systems(bevy_egui::EguiPrimaryContextPass, controls);
    common::run(app)
}

fn spawn_scene(world: &mut World) {
    courtyard::spawn(world);
    let flags = world.resource::<Flags>().clone();
    let camera = world
        .spawn((
            common::game_camera(courtyard::EYE, courtyard::FOCUS, 30.0),
            common::MSAA_FOR_LINES,
            PrintFilter(flags.look(Inks::comic())),
            InkLines { crease_width: 1.5, ..InkLines::new(Color::BLACK, 3.0) },
        ))
        .id();
    flags.watch::<Inks>(world, camera);

    let badge = Node { margin: UiRect::all(vh(2)), padding: UiRect::all(vh(1)), ..default() };
    let text = (Text::new("The UI is not printed"), TextFont { font_size: FontSize::Vh(2.6), ..default() });
    world.spawn((badge, BackgroundColor(common::rgb(0x30384c)), children![text]));
    world.spawn(PanelSection::component::<PrintFilter>("Inks", camera));
    world.spawn(PanelSection::component::<InkLines>("Lines", camera));
}

fn controls(mut contexts: EguiContexts, mut weather: ResMut<Weather>) -> Result {
    common::controls(&mut contexts, |ui| weather::choose(ui, &mut weather))
}
