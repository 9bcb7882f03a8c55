//! The classic fly line: a comet of yellow points on a curve over a white floor. The vertex
//! shader works out from the clock how long ago the head passed each point.

mod common;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_shaderworks::prelude::*;
use clap::Parser;
use common::{Flags, rgb};

fn main() -> AppExit {
    let mut app = common::app(&Flags::parse());
    app.insert_resource(ClearColor(rgb(0x10121a)))
        .add_systems(Startup, spawn_scene)
        .add_systems(bevy_egui::EguiPrimaryContextPass, controls);
    common::run(app)
}

fn spawn_scene(world: &mut World) {
    let flags = world.resource::<Flags>().clone();
    let line = world.spawn(flags.look(FlyLine::default())).id();
    flags.watch::<FlyLine>(world, line);

    let mesh = Mesh3d(world.add_asset(Plane3d::new(Vec3::Y, Vec2::splat(10.0))));
    let material = MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::WHITE));
    world.spawn((mesh, material));
    world.insert_resource(GlobalAmbientLight { brightness: 12.0, ..default() });
    world.spawn((
        PointLight { intensity: 900_000.0, range: 40.0, ..default() },
        Transform::from_xyz(0.0, 5.0, 1.0),
    ));
    world.spawn(common::orbit_camera(Vec3::new(2.5, 3.6, 15.0), Vec3::Y * 2.0, 35.0));
    world.spawn(PanelSection::component::<FlyLine>("Fly line", line));
}

fn controls(mut contexts: EguiContexts, mut line: Single<&mut FlyLine>) -> Result {
    common::controls(&mut contexts, |ui| {
        ui.horizontal(|ui| {
            let ribbon = FlyLine { form: LineForm::Ribbon, ..default() };
            for (name, look) in [
                ("Ribbon", ribbon),
                ("Points", FlyLine::default()),
                ("Growing dots", FlyLine::growing_dots()),
            ] {
                if ui.selectable_label((line.form, line.tail) == (look.form, look.tail), name).clicked() {
                    line.apply_preset(look);
                }
            }
        });
    })
}
