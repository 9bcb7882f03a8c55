//! One component restyles a whole scene of `StandardMaterial`s, skinned meshes included, under
//! the scene's own lights, and one on the camera makes the view a printed page. Drop a glTF file
//! on the window to see your own model.

#[path = "../common/mod.rs"]
mod common;
mod model;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_shaderworks::prelude::*;
use clap::{Parser, ValueEnum};
use common::{
    Flags, character, courtyard,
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

/// The entity that carries the `Restyle`.
#[derive(Resource)]
struct Subject(Entity);

fn main() -> AppExit {
    let Arguments { flags, style, weather, model } = Arguments::parse();
    let mut app = common::app(&flags);
    app.add_plugins((model::plugin, weather::plugin))
        .insert_resource(weather)
        .insert_resource(style)
        .insert_resource(model::Model { wanted: model, ..default() })
        .add_systems(Startup, spawn_scene)
        .add_systems(
            Update,
            (character::animate, apply_style.run_if(resource_changed::<SceneStyle>), match_page).chain(),
        )
        .add_systems(bevy_egui::EguiPrimaryContextPass, controls);
    common::run(app)
}

fn spawn_scene(world: &mut World) {
    let scene = courtyard::spawn(world);
    let subject = world.spawn((Transform::default(), Visibility::default())).add_child(scene).id();
    world.insert_resource(Subject(subject));
    let camera = common::game_camera(courtyard::EYE, courtyard::FOCUS, 30.0);
    let camera = world.spawn((camera, common::MSAA_FOR_LINES)).id();
    world.spawn(PanelSection::component::<Restyle<Halftone>>("Halftone", subject));
    world.spawn(PanelSection::component::<Restyle<BlinnPhong>>("Blinn-Phong", subject));
    world.spawn(PanelSection::component::<PrintPage>("Page", camera));
}

fn apply_style(world: &mut World, mut started: Local<bool>) {
    // `--preset` is for the style that the example starts in.
    let mut flags = world.resource::<Flags>().clone();
    flags.preset.take_if(|_| std::mem::replace(&mut *started, true));
    let (subject, style) = (world.resource::<Subject>().0, *world.resource::<SceneStyle>());
    flags.watch::<Halftone>(world, subject);
    flags.watch::<BlinnPhong>(world, subject);
    let mut subject = world.entity_mut(subject);
    match style {
        SceneStyle::Standard => subject.remove::<(Restyle<Halftone>, Restyle<BlinnPhong>)>(),
        SceneStyle::Halftone => subject.insert(Restyle(flags.look(Halftone::comic()))),
        SceneStyle::BlinnPhong => subject.insert(Restyle(flags.look(BlinnPhong::plastic()))),
        SceneStyle::BlinnPhongVertex => subject.insert(Restyle(BlinnPhong {
            shading: ShadingRate::PerVertex,
            ..flags.look(BlinnPhong::plastic())
        })),
    };
}

/// Gives the camera the page that goes with the halftone, whenever that takes other inks or lights.
fn match_page(
    mut commands: Commands,
    style: Query<&Restyle<Halftone>>,
    camera: Single<Entity, With<Camera3d>>,
    mut matched: Local<Option<PrintPage>>,
) {
    let page = style.single().ok().filter(|style| style.lighting == Lighting::Scene).map(|style| {
        let named =
            PrintPage::presets().into_iter().map(|(_, page)| page).find(|page| page.inks == style.inks);
        PrintPage { inks: style.inks.clone(), ..named.or(matched.clone()).unwrap_or_default() }
    });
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
    mut weather: ResMut<Weather>,
    model: Res<model::Model>,
) -> Result {
    common::controls(&mut contexts, |ui| {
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
        common::drop_hint(ui, model.failure.as_deref(), "Drop a glTF file here.");
    })
}
