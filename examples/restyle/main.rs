//! A whole scene as a printed page, with two components. One restyles every `StandardMaterial`,
//! skinned meshes included, under the scene's own lights; the other, on the camera, draws lines and sky.
//! It has grass, a sunset, and a room to go into.
//! Drop a glTF file on the window to see your own model.

#[path = "../common/mod.rs"]
mod common;
mod grounds;
mod model;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_panorbit_camera::PanOrbitCamera;
use bevy_shaderworks::prelude::*;
use clap::{Parser, ValueEnum};
use common::{
    ExamplePlugin, Flags,
    courtyard::{self, Courtyard},
    files, framing,
    tuning::{self, Tuning},
    weather::{self, Weather},
};

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// How to shade the scene
    #[arg(long, value_enum, default_value = "halftone")]
    style: SceneStyle,
    /// The light to start in
    #[arg(long, value_enum, default_value = "day")]
    weather: Weather,
    /// Where the camera starts
    #[arg(long, value_enum, default_value = "yard")]
    place: Place,
    /// Show this glTF file alone
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
}

#[derive(Resource, ValueEnum, Clone, Copy, PartialEq)]
enum SceneStyle {
    Standard,
    Halftone,
    BlinnPhong,
    BlinnPhongVertex,
}

#[derive(Resource, ValueEnum, Clone, Copy, Debug, PartialEq)]
enum Place {
    Yard,
    Room,
}

impl Place {
    /// The camera's place, the point that it looks at, and its field of view in degrees.
    fn view(self) -> (Vec3, Vec3, f32) {
        let cottage = grounds::cottage_place();
        match self {
            Self::Yard => (vec3(3.9, 2.3, 7.6), courtyard::FOCUS + Vec3::Y * 0.15, 32.0),
            Self::Room => (cottage * vec3(0.0, 1.4, 2.0), cottage * vec3(0.0, 0.95, -0.6), 52.0),
        }
    }
}

/// The entity that carries the `Restyle`, above the courtyard or the model.
#[derive(Component)]
#[require(Transform, Visibility)]
struct Level;

fn main() -> AppExit {
    let Arguments { flags, style, weather, place, model } = common::flags::parse();
    let mut app = App::new();
    app.add_plugins((ExamplePlugin(flags), framing::plugin, ShaderworksPlugins))
        .add_plugins((courtyard::plugin, model::plugin, weather::plugin))
        .insert_resource(weather)
        .insert_resource(style)
        .insert_resource(place)
        .insert_resource(model::Model { wanted: model, ..default() })
        .add_systems(Startup, spawn_scene)
        .add_systems(Update, (apply_style.run_if(resource_changed::<SceneStyle>), match_page).chain())
        .add_systems(Update, go_there.run_if(resource_changed::<Place>))
        .add_systems(bevy_egui::EguiPrimaryContextPass, controls)
        .tune::<Restyle<Halftone>>("Level")
        .tune::<Restyle<BlinnPhong>>("Level")
        .tune::<PrintPage>("Camera");
    // `--preset` is for the style that the example starts in.
    match style {
        SceneStyle::Standard | SceneStyle::Halftone => app.offer::<Halftone>("Level"),
        SceneStyle::BlinnPhong => app.offer::<BlinnPhong>("Level"),
        SceneStyle::BlinnPhongVertex => {
            app.offer_adjusted::<BlinnPhong>("Level", Some(|style| style.shading = ShadingRate::PerVertex))
        }
    };
    app.run()
}

fn spawn_scene(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Name::new("Camera"), Camera3d::default(), courtyard::view()));
    let level = commands.spawn((Name::new("Level"), Level, children![Courtyard])).id();
    grounds::spawn(&mut commands, &assets, level);
}

fn go_there(
    place: Res<Place>,
    camera: Single<(&mut Transform, &mut Projection, Option<&mut PanOrbitCamera>), With<Camera3d>>,
) {
    let ((mut transform, mut lens, orbit), (eye, focus, degrees)) = (camera.into_inner(), place.view());
    *transform = Transform::from_translation(eye).looking_at(focus, Vec3::Y);
    if let Projection::Perspective(lens) = &mut *lens {
        lens.fov = degrees.to_radians();
    }
    if let Some(mut orbit) = orbit {
        *orbit = PanOrbitCamera { focus, ..default() };
    }
}

fn apply_style(mut commands: Commands, style: Res<SceneStyle>, level: Single<Entity, With<Level>>) {
    let mut level = commands.entity(*level);
    if !style.is_added() {
        level.remove::<(UsePreset<Halftone>, UsePreset<BlinnPhong>)>();
    }
    match *style {
        SceneStyle::Standard => level.remove::<(Restyle<Halftone>, Restyle<BlinnPhong>)>(),
        SceneStyle::Halftone => level.insert(Restyle(Halftone::comic())),
        SceneStyle::BlinnPhong => level.insert(Restyle(BlinnPhong::plastic())),
        SceneStyle::BlinnPhongVertex => {
            level.insert(Restyle(BlinnPhong { shading: ShadingRate::PerVertex, ..BlinnPhong::plastic() }))
        }
    };
}

/// Gives the camera the page that goes with the halftone, whenever that takes other inks or lights.
fn match_page(
    mut commands: Commands,
    style: Query<&Restyle<Halftone>>,
    camera: Single<Entity, With<Camera3d>>,
    mut matched: Local<Option<PrintPage>>,
) {
    let page = style
        .single()
        .ok()
        .filter(|style| style.lighting == Lighting::Scene)
        .map(|style| PrintPage::for_style(style));
    if page != *matched {
        match page.clone() {
            Some(page) => commands.entity(*camera).insert(page),
            None => commands.entity(*camera).remove::<PrintPage>(),
        };
        *matched = page;
    }
}

fn controls(
    mut contexts: EguiContexts,
    mut style: ResMut<SceneStyle>,
    (mut weather, mut place): (ResMut<Weather>, ResMut<Place>),
    model: Res<model::Model>,
) -> Result {
    tuning::controls(&mut contexts, |ui| {
        let mut chosen = *style;
        for (choice, name) in SceneStyle::value_variants().iter().zip([
            "Standard",
            "Halftone",
            "Blinn-Phong",
            "Blinn-Phong per vertex",
        ]) {
            ui.radio_value(&mut chosen, *choice, name);
        }
        style.set_if_neq(chosen);
        weather::choose(ui, &mut weather);
        let mut chosen = *place;
        ui.horizontal(|ui| {
            for choice in Place::value_variants().iter().filter(|_| model.shown.is_none()) {
                ui.radio_value(&mut chosen, *choice, format!("{choice:?}"));
            }
        });
        place.set_if_neq(chosen);
        files::drop_hint(ui, model.failure.as_deref(), "Drop a glTF file here.");
    })
}
