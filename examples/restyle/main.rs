//! One component restyles a whole scene of `StandardMaterial`s, skinned meshes included, under
//! the scene's own lights. Drop a glTF file on the window to see your own model.

#[path = "../common/mod.rs"]
mod common;
mod model;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_mod_outline::{AutoGenerateOutlineNormalsPlugin, OutlineMode, OutlinePlugin, OutlineVolume};
use bevy_shaderworks::prelude::*;
use clap::{Parser, ValueEnum};
use common::{Flags, character, courtyard, rgb};

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// How to shade the scene
    #[arg(long, value_enum, default_value = "halftone")]
    style: SceneStyle,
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
    let Arguments { flags, style, model } = Arguments::parse();
    let mut app = common::app(&flags);
    app.add_plugins((
        OutlinePlugin::EXTRUDE_VERTEX,
        AutoGenerateOutlineNormalsPlugin::default(),
        model::plugin,
    ))
    .insert_resource(style)
    .insert_resource(model::Model { wanted: model, ..default() })
    .add_systems(Startup, spawn_scene)
    .add_systems(
        Update,
        (character::animate, apply_style.run_if(resource_changed::<SceneStyle>), dress_for_print).chain(),
    )
    .add_systems(bevy_egui::EguiPrimaryContextPass, controls);
    common::run(app)
}

fn spawn_scene(world: &mut World) {
    let scene = courtyard::spawn(world);
    let subject = world.spawn((Transform::default(), Visibility::default())).add_child(scene).id();
    world.insert_resource(Subject(subject));
    world.spawn(common::orbit_camera(courtyard::EYE, courtyard::FOCUS, 30.0));
    world.spawn(PanelSection::component::<Restyle<Halftone>>("Halftone", subject));
    world.spawn(PanelSection::component::<Restyle<BlinnPhong>>("Blinn-Phong", subject));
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

/// Gives a printed look its paper, and the cel-shaded ones their ink outlines.
fn dress_for_print(
    mut commands: Commands,
    style: Query<&Restyle<Halftone>>,
    meshes: Query<(Entity, Option<&MeshMaterial3d<HalftoneMaterial>>, Option<&OutlineVolume>), With<Mesh3d>>,
    materials: Res<Assets<HalftoneMaterial>>,
    model: Res<model::Model>,
    flags: Res<Flags>,
    mut clear: ResMut<ClearColor>,
) {
    let style = style.single().ok();
    // A model is shown plainly unless a preset is asked for, so that styles can be compared.
    let plain = model.is_shown() && flags.preset.is_none();
    let paper = style.and_then(|style| style.inks.as_ref()).map(|inks| inks.paper);
    clear.0 = paper.unwrap_or(if plain { rgb(0x4a5568) } else { courtyard::SKY });

    let inked = !plain
        && style.is_some_and(|style| {
            style.inks.as_ref().map_or(style.bands > 0, |inks| inks.plates == Plates::Single)
        });
    let width = if style.is_some_and(|style| style.bands > 0) { 2.5 } else { 1.0 };
    let outline = OutlineVolume { visible: true, width, colour: rgb(0x14101c) };
    for (mesh, material, outlined) in &meshes {
        let solid = material
            .and_then(|material| materials.get(material))
            .is_some_and(|material| material.surface.alpha_mode == AlphaMode::Opaque);
        match (inked && solid, outlined) {
            (true, old) if old.is_none_or(|old| old.width != width) => {
                _ = commands.entity(mesh).try_insert((outline.clone(), OutlineMode::ExtrudeReal))
            }
            (false, Some(_)) => _ = commands.entity(mesh).try_remove::<OutlineVolume>(),
            _ => {}
        }
    }
}

fn controls(mut contexts: EguiContexts, mut style: ResMut<SceneStyle>, model: Res<model::Model>) -> Result {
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
        common::drop_hint(ui, model.failure.as_deref(), "Drop a glTF file here.");
    })
}
