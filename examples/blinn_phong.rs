//! The classic Blinn-Phong scene, twice: lit per vertex on the left and per fragment on the
//! right. The coarse spheres show the difference best: a highlight that falls between vertices
//! is smeared or lost.

mod common;

use std::f32::consts::FRAC_PI_2;

use bevy::{
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use bevy_shaderworks::{colored_tetrahedron, prelude::*};
use common::{
    ExamplePlugin, framing,
    tuning::{self, Tuning},
};

const EYE: Vec3 = Vec3::new(2.0, 2.0, 3.0);

/// Each side has a lamp of its own, so that both are lit from the same angle.
#[derive(Component)]
struct Lamp([Handle<BlinnPhongMaterial>; 2]);

fn main() -> AppExit {
    App::new()
        .add_plugins((ExamplePlugin::default(), framing::plugin, ShaderworksPlugins))
        .insert_resource(ClearColor(Color::srgb_u8(0x14, 0x16, 0x1c)))
        .insert_resource(common::Hint("The left is lit per vertex, and the right per fragment."))
        .add_systems(Startup, (spawn_shapes, spawn_view))
        .add_systems(EguiPrimaryContextPass, controls)
        .tune_material::<MeshMaterial3d<BlinnPhongMaterial>, _>("Per vertex")
        .tune_material::<MeshMaterial3d<BlinnPhongMaterial>, _>("Per fragment")
        .offer_adjusted::<BlinnPhong>("Per vertex", Some(|style| style.shading = ShadingRate::PerVertex))
        .offer_adjusted::<BlinnPhong>("Per fragment", Some(|style| style.shading = ShadingRate::PerFragment))
        .offer_adjusted::<BlinnPhong>("Left ball", Some(|style| style.shading = ShadingRate::PerVertex))
        .offer_adjusted::<BlinnPhong>("Right ball", Some(|style| style.shading = ShadingRate::PerFragment))
        .offer::<BlinnPhongMaterial>("Per fragment")
        .run()
}

fn spawn_shapes(mut commands: Commands, assets: Res<AssetServer>) {
    let right = Vec3::Y.cross(EYE).normalize();
    for (side, shading, ambient, names) in [
        (-1.0, ShadingRate::PerVertex, 0.3, ["Per vertex", "Left ball"]),
        (1.0, ShadingRate::PerFragment, 0.5, ["Per fragment", "Right ball"]),
    ] {
        let center = right * 1.3 * side;
        let orbit = Orbit { center, ..Orbit::new(Vec3::ZERO, -FRAC_PI_2) };
        let lamp = commands.spawn((Transform::from_translation(center + Vec3::Y * 5.0), orbit)).id();
        let light = RigLight { follow: Some(lamp), ..RigLight::point(Vec3::ZERO) };
        let style = |ambient| BlinnPhong {
            shading,
            lighting: Lighting::Rig(LightRig::new(ambient, [light.clone()])),
            ..default()
        };

        let plain = assets.add(BlinnPhongMaterial::new(Color::WHITE, style(ambient)));
        commands.spawn((
            Name::new(names[0]),
            Mesh3d(assets.add(colored_tetrahedron())),
            MeshMaterial3d(plain.clone()),
            Transform::from_translation(center),
        ));
        let glossy = BlinnPhong { specular_tint: 0.0, shininess: 60.0, ..style(0.15) };
        let glossy = assets.add(BlinnPhongMaterial::new(Color::srgb_u8(0x3f, 0x7f, 0xbf), glossy));
        commands.spawn((
            Name::new(names[1]),
            Mesh3d(assets.add(Sphere::new(0.75).mesh().uv(12, 8))),
            MeshMaterial3d(glossy.clone()),
            Transform::from_translation(center - Vec3::Y * 1.9),
        ));
        commands.entity(lamp).insert(Lamp([plain, glossy]));
    }
}

fn spawn_view(mut commands: Commands) {
    let focus = Vec3::Y * -0.8;
    commands.spawn((
        Camera3d::default(),
        (Tonemapping::None, DebandDither::Disabled),
        Projection::from(PerspectiveProjection { fov: 35_f32.to_radians(), ..default() }),
        Transform::from_translation(focus + EYE * 1.95).looking_at(focus, Vec3::Y),
    ));
    // For the presets that use the scene's lights.
    commands.spawn((
        DirectionalLight { illuminance: 3000.0, ..default() },
        Transform::from_xyz(1.0, 3.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    let column = Node { width: vh(52), max_width: percent(33), ..default() };
    let label = |text| (Text::new(text), TextLayout::justify(Justify::Center), column.clone());
    commands.spawn((
        Node {
            width: percent(100),
            height: percent(92),
            max_height: vw(64),
            align_self: AlignSelf::Center,
            justify_content: JustifyContent::Center,
            ..default()
        },
        children![label("Per vertex"), label("Per fragment")],
    ));
}

fn controls(
    mut contexts: EguiContexts,
    mut lamps: Query<(Entity, &Lamp, &mut Orbit)>,
    mut materials: ResMut<Assets<BlinnPhongMaterial>>,
    mut directional: Local<bool>,
) -> Result {
    tuning::controls(&mut contexts, |ui| {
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
