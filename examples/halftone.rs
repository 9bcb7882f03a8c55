//! The classic halftone scene. Purple dots grow where a surface faces down and pale ones where it
//! faces the light, on a grid that is fixed to the screen. Drag to orbit.

mod common;

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;
use clap::Parser;
use common::{Flags, rgb};

fn main() -> AppExit {
    let mut app = common::app(&Flags::parse());
    app.insert_resource(ClearColor(rgb(0x26132f))).add_systems(Startup, spawn_scene);
    common::run(app)
}

fn spawn_scene(world: &mut World) {
    let flags = world.resource::<Flags>().clone();
    let material: Handle<HalftoneMaterial> =
        world.add_asset(flags.material_look(HalftoneMaterial::default()));
    let suzanne = GltfAssetLabel::Primitive { mesh: 0, primitive: 0 }.from_asset("models/suzanne.glb");
    let shapes = [
        (world.add_asset(Sphere::new(1.0).mesh().uv(96, 48)), -3.0, 1.0),
        (common::load(world, suzanne), 0.0, 1.45),
        (world.add_asset(torus_knot()), 3.0, 1.0),
    ];
    for (mesh, x, scale) in shapes {
        let place = Transform::from_xyz(x, 0.0, 0.0).with_scale(Vec3::splat(scale));
        let shape =
            world.spawn((Mesh3d(mesh), MeshMaterial3d(material.clone()), place, Spin::default())).id();
        flags.watch::<Halftone>(world, shape);
        flags.watch::<HalftoneMaterial>(world, shape);
    }

    world.spawn(common::orbit_camera(Vec3::splat(7.0), Vec3::ZERO, 25.0));
    // The classic look has lights of its own; this is for the other presets.
    world.spawn((
        DirectionalLight { illuminance: 3200.0, ..default() },
        Transform::from_xyz(1.0, 2.0, -0.4).looking_at(Vec3::ZERO, Vec3::Y),
    ));

    world.spawn(PanelSection::asset("Halftone", &material));
    world.spawn(PanelSection::resource::<ClearColor>("Background"));
}
