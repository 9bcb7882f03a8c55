//! The liquid painting, behind everything or on meshes. Move the pointer to warp it, and hold a
//! button to tighten its veins.

mod common;

use bevy::{
    core_pipeline::tonemapping::Tonemapping,
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk},
};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, PrimaryEguiContext, egui};
use bevy_shaderworks::prelude::*;
use clap::Parser;
use common::{Flags, rgb};

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// Start with the liquid on meshes
    #[arg(long)]
    meshes: bool,
}

#[derive(Resource)]
struct Scene {
    on_meshes: bool,
    camera: Entity,
    meshes: Entity,
    /// By UV for the flat mesh, and by position for the others.
    materials: [Handle<LiquidMaterial>; 2],
}

#[derive(Resource, Default)]
struct Saving {
    wanted: bool,
    outcome: String,
}

fn main() -> AppExit {
    let Arguments { flags, meshes } = Arguments::parse();
    let mut app = common::app(&flags);
    app.add_systems(Startup, move |world: &mut World| spawn_scene(world, meshes))
        .add_systems(Update, (common::character::animate, show_on_meshes))
        .init_resource::<Saving>()
        .add_systems(First, save_picture)
        .add_systems(EguiPrimaryContextPass, controls.in_set(ShaderworksSystems::Panel))
        .configure_sets(
            EguiPrimaryContextPass,
            ShaderworksSystems::Panel.run_if(not(any_with_component::<Screenshot>)),
        );
    common::run(app)
}

fn spawn_scene(world: &mut World, on_meshes: bool) {
    let flags = world.resource::<Flags>().clone();
    let liquid = flags.look(LiquidMaterial::default());
    let view = Transform::from_xyz(0.0, 0.6, 6.0).looking_at(Vec3::ZERO, Vec3::Y);
    let camera = world
        .spawn((Camera3d::default(), view, Tonemapping::None, Msaa::Off, LiquidBackground(liquid.clone())))
        .id();
    flags.watch::<LiquidMaterial>(world, camera);

    let materials = [(); 2].map(|()| world.add_asset(liquid.clone()));
    let meshes = world.spawn((Transform::default(), Visibility::Hidden)).id();
    let wall = (
        Mesh3d(world.add_asset(Rectangle::new(30.0, 14.0))),
        MeshMaterial3d::<StandardMaterial>(
            world.add_asset(StandardMaterial { unlit: true, ..rgb(0x1b1e27).into() }),
        ),
    );
    world.spawn((wall, Transform::from_xyz(0.0, 0.0, -3.0), ChildOf(meshes)));
    // For when `lit` is turned on.
    let sun = Transform::from_xyz(-1.0, 2.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y);
    world.spawn((DirectionalLight { illuminance: 3000.0, ..default() }, sun, ChildOf(meshes)));
    for (mesh, x, material) in [
        (Circle::new(1.15).mesh().resolution(96).build(), -2.7, 0),
        (Sphere::new(1.1).mesh().uv(64, 32), 0.0, 1),
        (torus_knot(), 2.7, 1),
    ] {
        let look = (Mesh3d(world.add_asset(mesh)), MeshMaterial3d(materials[material].clone()));
        world.spawn((
            look,
            Transform::from_xyz(x, 0.0, 0.0),
            Spin::new(Vec3::new(-0.1, 0.2, 0.0) * material as f32),
            ChildOf(meshes),
        ));
    }
    world.insert_resource(Scene { on_meshes, camera, meshes, materials });
    world.spawn(PanelSection::component::<LiquidBackground>("Liquid", camera));
}

/// The meshes take their settings from the background, which their wall then hides.
fn show_on_meshes(
    scene: Res<Scene>,
    backgrounds: Query<Ref<LiquidBackground>>,
    mut visibility: Query<&mut Visibility>,
    mut materials: ResMut<Assets<LiquidMaterial>>,
) -> Result {
    visibility.get_mut(scene.meshes)?.set_if_neq(if scene.on_meshes {
        Visibility::Visible
    } else {
        Visibility::Hidden
    });
    let background = backgrounds.get(scene.camera)?;
    if background.is_changed() {
        materials.insert(&scene.materials[0], background.0.clone())?;
        materials.insert(
            &scene.materials[1],
            LiquidMaterial {
                mapping: LiquidMapping::Object,
                scale: background.scale / 2.0,
                ..background.0.clone()
            },
        )?;
    }
    Ok(())
}

fn controls(
    mut contexts: EguiContexts,
    mut scene: ResMut<Scene>,
    mut backgrounds: Query<&mut LiquidBackground, With<PrimaryEguiContext>>,
    mut saving: ResMut<Saving>,
) -> Result {
    let mut background = backgrounds.single_mut()?;
    let mut liquid = background.0.clone();
    common::controls(&mut contexts, |ui| {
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
        ui.checkbox(&mut scene.on_meshes, "On meshes");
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
