//! The liquid painting, behind everything or on meshes. Move the pointer to warp it, and hold a
//! button to tighten its veins.

mod common;

use bevy::{
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk},
};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use bevy_shaderworks::prelude::*;
use clap::Parser;
use common::{
    ExamplePlugin, Flags,
    tuning::{self, Tuning},
};

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// Start with the liquid on meshes
    #[arg(long)]
    meshes: bool,
}

#[derive(Resource)]
struct OnMeshes(bool);

/// The parent of the meshes. It has their materials: by UV for the flat one, and by position.
#[derive(Component)]
#[require(Transform, Visibility)]
struct Meshes([Handle<LiquidMaterial>; 2]);

#[derive(Resource, Default)]
struct Saving {
    wanted: bool,
    outcome: String,
}

fn main() -> AppExit {
    let Arguments { flags, meshes } = common::flags::parse();
    App::new()
        .add_plugins((ExamplePlugin(flags), ShaderworksPlugins))
        .insert_resource(OnMeshes(meshes))
        .init_resource::<Saving>()
        .insert_resource(common::Hint("Move the pointer to warp it, and hold a button to tighten its veins."))
        .add_systems(Startup, (spawn_background, spawn_meshes))
        .add_systems(Update, show_on_meshes)
        .add_systems(First, save_picture)
        .add_systems(EguiPrimaryContextPass, controls.in_set(ShaderworksSystems::Panel))
        .configure_sets(
            EguiPrimaryContextPass,
            ShaderworksSystems::Panel.run_if(not(any_with_component::<Screenshot>)),
        )
        .tune::<LiquidBackground>("Liquid")
        .offer::<LiquidMaterial>("Liquid")
        .run()
}

fn spawn_background(mut commands: Commands) {
    commands.spawn((
        Name::new("Liquid"),
        Camera3d::default(),
        LiquidBackground::default(),
        (Tonemapping::None, DebandDither::Disabled, Msaa::Off),
        Transform::from_xyz(0.0, 0.6, 6.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

fn spawn_meshes(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut liquids: ResMut<Assets<LiquidMaterial>>,
) {
    let flat = liquids.add(LiquidMaterial::default());
    let solid = liquids.add(LiquidMaterial { mapping: LiquidMapping::Object, ..default() });
    let wall = StandardMaterial { unlit: true, ..Color::srgb_u8(0x1b, 0x1e, 0x27).into() };
    let (at, spin) = (Transform::from_xyz, Spin::new(vec3(-0.1, 0.2, 0.0)));
    commands.spawn((
        Meshes([flat.clone(), solid.clone()]),
        children![
            (
                Mesh3d(assets.add(Circle::new(1.15).mesh().resolution(96).build())),
                MeshMaterial3d(flat),
                at(-2.7, 0.0, 0.0)
            ),
            (
                Mesh3d(assets.add(Sphere::new(1.1).mesh().uv(64, 32))),
                MeshMaterial3d(solid.clone()),
                spin.clone()
            ),
            (Mesh3d(assets.add(torus_knot())), MeshMaterial3d(solid), at(2.7, 0.0, 0.0), spin),
            (
                Mesh3d(assets.add(Rectangle::new(30.0, 14.0).into())),
                MeshMaterial3d(assets.add(wall)),
                at(0.0, 0.0, -3.0)
            ),
            // For when `lit` is turned on.
            (
                DirectionalLight { illuminance: 3000.0, ..default() },
                at(-1.0, 2.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)
            ),
        ],
    ));
}

/// The meshes take their settings from the background, which their wall then hides.
fn show_on_meshes(
    on_meshes: Res<OnMeshes>,
    background: Single<Ref<LiquidBackground>>,
    meshes: Single<(&Meshes, &mut Visibility)>,
    mut liquids: ResMut<Assets<LiquidMaterial>>,
) -> Result {
    let (Meshes([flat, solid]), mut visibility) = meshes.into_inner();
    visibility.set_if_neq(if on_meshes.0 { Visibility::Visible } else { Visibility::Hidden });
    if background.is_changed() {
        let (mapping, scale) = (LiquidMapping::Object, background.scale / 2.0);
        liquids.insert(flat, background.0.clone())?;
        liquids.insert(solid, LiquidMaterial { mapping, scale, ..background.0.clone() })?;
    }
    Ok(())
}

fn controls(
    mut contexts: EguiContexts,
    mut on_meshes: ResMut<OnMeshes>,
    mut background: Single<&mut LiquidBackground>,
    mut saving: ResMut<Saving>,
) -> Result {
    let mut liquid = background.0.clone();
    tuning::controls(&mut contexts, |ui| {
        ui.add(
            egui::Slider::new(&mut liquid.manipulate, -1.0..=1.0)
                .clamping(egui::SliderClamping::Edits)
                .text("Manipulate"),
        );
        ui.add(
            egui::Slider::new(&mut liquid.veins, 0.1..=20.0)
                .clamping(egui::SliderClamping::Edits)
                .text("Veins"),
        );
        ui.add(
            egui::Slider::new(&mut liquid.turbulence, 1.0..=600.0)
                .clamping(egui::SliderClamping::Edits)
                .logarithmic(true)
                .text("Turbulence"),
        );
        ui.horizontal(|ui| {
            for (name, palette) in [
                ("Blue", LiquidMaterial::default()),
                ("Ember", LiquidMaterial::ember()),
                ("Orchid", LiquidMaterial::orchid()),
            ] {
                if ui.button(name).clicked() {
                    (liquid.low_color, liquid.high_color, liquid.ramp) =
                        (palette.low_color, palette.high_color, None);
                }
            }
        });
        ui.checkbox(&mut on_meshes.0, "On meshes");
        saving.wanted |= ui.button("Save picture").clicked();
        ui.label(&saving.outcome);
    })?;
    if liquid != background.0 {
        background.0 = liquid;
    }
    Ok(())
}

/// Runs in the frame after the click, which is drawn without the controls.
fn save_picture(mut commands: Commands, mut saving: ResMut<Saving>) {
    if !std::mem::take(&mut saving.wanted) {
        return;
    }
    let exists = |file: &String| std::path::Path::new(file).exists();
    let file =
        (1..).map(|number| format!("liquid_{number}.png")).find(|file| !exists(file)).unwrap_or_default();
    let mut save = save_to_disk(file.clone());
    commands.spawn(Screenshot::primary_window()).observe(
        move |captured: On<ScreenshotCaptured>, mut saving: ResMut<Saving>| {
            save(captured);
            // In a browser it is a download.
            saving.outcome = match exists(&file) || cfg!(target_arch = "wasm32") {
                true => format!("Saved as {file}"),
                false => format!("Cannot write {file}: the log says why"),
            };
        },
    );
}
