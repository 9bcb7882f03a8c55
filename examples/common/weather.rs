//! Four kinds of light for the courtyard.

use bevy::{light::CascadeShadowConfigBuilder, prelude::*};
use bevy_egui::egui;
use bevy_shaderworks::Ramp;
use clap::ValueEnum;

use super::courtyard::rgb;

#[derive(Resource, ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Weather {
    /// Bevy's default sun and ambient light
    Day,
    /// A weak sun under a bright sky
    Overcast,
    /// The sun going down, and coming up again
    Sunset,
    /// The moon, and lanterns
    Night,
}

/// Lights the scene as the [`Weather`] resource says.
pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_sun).add_systems(
        Update,
        relight.run_if(resource_changed::<Weather>.or_else(resource_equals(Weather::Sunset))),
    );
}

/// On a light that the weather leaves on by day.
#[derive(Component)]
pub struct AlwaysLit;

const NOON_SUN: Vec3 = vec3(-3.0, 4.6, 3.2);
/// From the evening to night, and back.
const SUNSET_SECONDS: f32 = 30.0;

fn spawn_sun(mut commands: Commands) {
    commands.spawn((
        DirectionalLight { shadow_maps_enabled: true, ..default() },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 22.0, ..default() }.build(),
    ));
}

fn relight(
    (weather, time): (Res<Weather>, Res<Time>),
    sun: Single<(&mut DirectionalLight, &mut Transform)>,
    mut lanterns: Query<&mut Visibility, (With<PointLight>, Without<AlwaysLit>)>,
    mut ambient: ResMut<GlobalAmbientLight>,
    mut sky: ResMut<ClearColor>,
) {
    let (mut sun, mut place) = sun.into_inner();
    let left = 0.5 + 0.5 * (core::f32::consts::TAU * time.elapsed_secs() / SUNSET_SECONDS).cos();
    let evening = Ramp::even([0x141638, 0x7c4c94, 0xf07c78, 0xffb070].map(rgb));
    (sun.illuminance, sun.color, ambient.brightness, sky.0) = match *weather {
        Weather::Day => (10_000.0, Color::WHITE, 80.0, rgb(0x74bcf0)),
        Weather::Overcast => (1500.0, Color::WHITE, 1500.0, rgb(0xb0b8c6)),
        Weather::Sunset => {
            (9000.0 * left * left, rgb(0xff9060).mix(&rgb(0xffd0a0), left), 80.0, evening.sample(left))
        }
        Weather::Night => (150.0, rgb(0x8099ff), 80.0, rgb(0x060a1c)),
    };
    let height = if *weather == Weather::Sunset { 0.3 + 1.5 * left } else { NOON_SUN.y };
    place.look_to(-NOON_SUN.with_y(height), Vec3::Y);
    let is_dark = matches!(*weather, Weather::Sunset | Weather::Night);
    for mut lantern in &mut lanterns {
        lantern.set_if_neq(if is_dark { Visibility::Inherited } else { Visibility::Hidden });
    }
}

/// A row of buttons that change the weather.
pub fn choose(ui: &mut egui::Ui, weather: &mut ResMut<Weather>) {
    let mut chosen = **weather;
    ui.horizontal_wrapped(|ui| {
        for choice in Weather::value_variants() {
            ui.radio_value(&mut chosen, *choice, format!("{choice:?}"));
        }
    });
    weather.set_if_neq(chosen);
}
