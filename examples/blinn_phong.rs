//! The classic Blinn-Phong scene, twice: lit per vertex on the left and per fragment on the
//! right. The coarse spheres show the difference best: a highlight that falls between vertices
//! is smeared or lost.

mod common;

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_shaderworks::prelude::*;
use clap::Parser;
use common::{Flags, rgb};

const EYE: Vec3 = Vec3::new(2.0, 2.0, 3.0);

/// Each side has a lamp of its own, so that both are lit from the same angle.
#[derive(Component)]
struct Lamp(Vec<Handle<BlinnPhongMaterial>>);

fn main() -> AppExit {
    let mut app = common::app(&Flags::parse());
    app.insert_resource(ClearColor(rgb(0x14161c)))
        .add_systems(Startup, spawn_scene)
        .add_systems(bevy_egui::EguiPrimaryContextPass, controls);
    common::run(app)
}

fn spawn_scene(world: &mut World) {
    let flags = world.resource::<Flags>().clone();
    let right = Vec3::Y.cross(EYE).normalize();
    for (side, shading, ambient, name) in [
        (-1.0, ShadingRate::PerVertex, 0.3, "Per vertex"),
        (1.0, ShadingRate::PerFragment, 0.5, "Per fragment"),
    ] {
        let center = right * 1.3 * side;
        let lamp = world
            .spawn((
                Transform::from_translation(center + Vec3::Y * 5.0),
                Orbit { center, ..Orbit::new(Vec3::ZERO, -FRAC_PI_2) },
            ))
            .id();
        let light = RigLight { follow: Some(lamp), ..RigLight::point(Vec3::ZERO) };
        let classic =
            BlinnPhong { lighting: Lighting::Rig(LightRig::new(ambient, [light.clone()])), ..default() };
        let mut tetrahedron = flags.material_look(BlinnPhongMaterial::new(Color::WHITE, classic));
        tetrahedron.style.shading = shading;
        let mut sphere = BlinnPhongMaterial::new(
            rgb(0x3f7fbf),
            BlinnPhong { specular_tint: 0.0, shininess: 60.0, ..tetrahedron.style.clone() },
        );
        if let Lighting::Rig(rig) = &mut sphere.style.lighting {
            rig.ambient_intensity = 0.15;
        }

        let materials = [tetrahedron, sphere].map(|material| world.add_asset(material));
        let shapes = [(colored_tetrahedron(), 0.0), (Sphere::new(0.75).mesh().uv(12, 8), -1.9)];
        for ((mesh, height), material) in shapes.into_iter().zip(&materials) {
            let mesh = Mesh3d(world.add_asset(mesh));
            world.spawn((
                mesh,
                MeshMaterial3d(material.clone()),
                Transform::from_translation(center + Vec3::Y * height),
            ));
        }
        world.spawn(PanelSection::asset(name, &materials[0]));
        world.spawn(common::label(name, 50.0 + 14.5 * side, 4.0, 20.0));
        world.entity_mut(lamp).insert(Lamp(materials.into()));
    }
    let focus = Vec3::Y * -0.8;
    world.spawn(common::orbit_camera(focus + EYE * 1.95, focus, 35.0));
    // For the presets that use the scene's lights.
    world.spawn((
        DirectionalLight { illuminance: 3000.0, ..default() },
        Transform::from_xyz(1.0, 3.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

fn controls(
    mut contexts: EguiContexts,
    mut lamps: Query<(Entity, &Lamp, &mut Orbit)>,
    mut materials: ResMut<Assets<BlinnPhongMaterial>>,
    mut directional: Local<bool>,
) -> Result {
    common::controls(&mut contexts, |ui| {
        let switch = ui.horizontal(|ui| {
            ui.radio_value(&mut *directional, false, "Point light")
                | ui.radio_value(&mut *directional, true, "Directional")
        });
        if switch.inner.changed() {
            for (lamp, Lamp(lit), _) in &lamps {
                let light = if *directional {
                    RigLight::directional(Vec3::Y)
                } else {
                    RigLight { follow: Some(lamp), ..RigLight::point(Vec3::ZERO) }
                };
                for material in lit {
                    if let Some(Lighting::Rig(rig)) = materials
                        .get_mut(material)
                        .as_deref_mut()
                        .map(|material| &mut material.style.lighting)
                    {
                        rig.lights = vec![light.clone()];
                    }
                }
            }
        }
        ui.add_enabled_ui(!*directional, |ui| {
            ui.horizontal(|ui| {
                ui.label("Circle");
                for (name, axis) in [("X", Vec3::X), ("Y", Vec3::Y), ("Z", Vec3::Z), ("Stop", Vec3::ZERO)] {
                    if ui.selectable_label(lamps.iter().all(|(.., orbit)| orbit.axis == axis), name).clicked()
                    {
                        lamps.iter_mut().for_each(|(.., mut orbit)| orbit.axis = axis);
                    }
                }
            });
        });
    })
}
