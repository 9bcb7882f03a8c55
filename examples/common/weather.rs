//! Three kinds of light for the courtyard.

use bevy::{light::CascadeShadowConfigBuilder, prelude::*};
use bevy_egui::egui;
use clap::ValueEnum;

use super::courtyard::rgb;

#[derive(Resource, ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Weather {
    /// Bevy's default sun and ambient light
    Day,
    /// A weak sun under a bright sky
    Overcast,
    /// The moon, and lanterns
    Night,
}

/// Lights the scene as the [`Weather`] resource says.
pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_sun).add_systems(Update, relight.run_if(resource_changed::<Weather>));
}

fn spawn_sun(mut commands: Commands) {
    commands.spawn((
        DirectionalLight { shadow_maps_enabled: true, ..default() },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 16.0, ..default() }.build(),
        Transform::from_xyz(-3.0, 4.6, 3.2).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

fn relight(
    weather: Res<Weather>,
    mut sun: Single<&mut DirectionalLight>,
    mut lanterns: Query<&mut Visibility, With<PointLight>>,
    mut ambient: ResMut<GlobalAmbientLight>,
    mut sky: ResMut<ClearColor>,
) {
    (sun.illuminance, sun.color, ambient.brightness, sky.0) = match *weather {
        Weather::Day => (10_000.0, Color::WHITE, 80.0, rgb(0x74bcf0)),
        Weather::Overcast => (1500.0, Color::WHITE, 1500.0, rgb(0xb0b8c6)),
        Weather::Night => (150.0, rgb(0x8099ff), 80.0, rgb(0x060a1c)),
    };
    for mut lantern in &mut lanterns {
        *lantern = if *weather == Weather::Night { Visibility::Inherited } else { Visibility::Hidden };
    }
}

/// A row of buttons that change the weather.
pub fn choose(ui: &mut egui::Ui, weather: &mut ResMut<Weather>) {
    let mut chosen = **weather;
    ui.horizontal(|ui| {
        for choice in Weather::value_variants() {
            ui.radio_value(&mut chosen, *choice, format!("{choice:?}"));
        }
    });
    weather.set_if_neq(chosen);
}
