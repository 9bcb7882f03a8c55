//! One camera component prints a whole view in inks. The scene's materials are ordinary ones,
//! and the UI on top is left alone.

mod common;

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;
use clap::Parser;
use common::{Flags, character, courtyard};

fn main() -> AppExit {
    let mut app = common::app(&Flags::parse());
    app.insert_resource(ClearColor(courtyard::SKY))
        .add_systems(Startup, spawn_scene)
        .add_systems(Update, character::animate);
    common::run(app)
}

fn spawn_scene(world: &mut World) {
    courtyard::spawn(world);
    let flags = world.resource::<Flags>().clone();
    let camera = world
        .spawn((
            common::orbit_camera(courtyard::EYE, courtyard::FOCUS, 30.0),
            PrintFilter(flags.look(Inks::comic())),
        ))
        .id();
    flags.watch::<Inks>(world, camera);

    let badge = Node { margin: UiRect::all(vh(2)), padding: UiRect::all(vh(1)), ..default() };
    let text = (Text::new("The UI is not printed"), TextFont { font_size: FontSize::Vh(2.6), ..default() });
    world.spawn((badge, BackgroundColor(common::rgb(0x30384c)), children![text]));
    world.spawn(PanelSection::component::<PrintFilter>("Inks", camera));
}
