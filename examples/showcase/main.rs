//! A village at dusk, and slimes to keep out of it. Click to start, click the ground to walk there,
//! and press Space for the next look. The sword and the tower strike by themselves.

#[path = "../common/mod.rs"]
mod common;
mod dusk;
mod hero;
mod houses;
mod land;
mod looks;
#[cfg(test)]
mod playthrough;
mod slimes;
mod title;
mod tower;
mod village;

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;
use clap::Parser;
use common::{ExamplePlugin, Flags, LeadIn, framing, tuning::Tuning};

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// Skip the title screen
    #[arg(long)]
    play: bool,
}

/// The parent of everything that takes the look.
#[derive(Component)]
#[require(Transform, Visibility)]
struct Level;

/// The game itself, which waits behind the title.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Playing;

fn main() -> AppExit {
    let Arguments { flags, play } = common::flags::parse();
    let mut app = App::new();
    app.insert_resource(LeadIn(flags.time.as_secs_f32().clamp(if play { 0.6 } else { 1.6 }, 10.0)))
        .add_plugins((ExamplePlugin(flags), framing::without_orbit, game))
        .insert_resource(framing::Framing { aspect: 1.0, ..default() })
        .offer::<Halftone>("Level");
    if !play {
        app.add_plugins(title::plugin);
    }
    app.run()
}

fn game(app: &mut App) {
    app.add_plugins(ShaderworksPlugins)
        .insert_resource(common::Hint("Click the ground to walk there."))
        .add_systems(PreStartup, spawn_level)
        .add_plugins((dusk::plugin, land::plugin, village::plugin, looks::plugin))
        .add_plugins((hero::plugin, slimes::plugin, tower::plugin))
        .configure_sets(Update, Playing.run_if(not(any_with_component::<title::Title>)));
}

fn spawn_level(mut commands: Commands) {
    commands.spawn((Name::new("Level"), Level, Restyle(Halftone::comic())));
    commands.spawn((
        Camera3d::default(),
        PrintPage::comic(),
        Projection::from(PerspectiveProjection { fov: 34_f32.to_radians(), ..default() }),
        Transform::from_xyz(0.0, 5.0, 16.0).looking_at(vec3(0.0, 2.1, 0.0), Vec3::Y),
    ));
}
