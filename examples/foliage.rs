//! A game's own wind shader, under the comic look. `Wind` and assets/shaders/wind.wgsl are an
//! ordinary extension of `StandardMaterial`; one plugin lets `Restyle` keep it.

mod common;

use bevy::{pbr::*, prelude::*, render::render_resource::AsBindGroup, shader::ShaderRef};
use bevy_shaderworks::{authoring::RestyleExtensionPlugin, prelude::*};
use common::{
    ExamplePlugin,
    courtyard::{self, rgb},
    framing,
    tuning::Tuning,
};

#[derive(Asset, AsBindGroup, Reflect, Clone)]
struct Wind {
    /// In `xyz`, how far a point one unit above the ground is blown.
    #[uniform(100)]
    push: Vec4,
}

impl MaterialExtension for Wind {
    fn vertex_shader() -> ShaderRef {
        "shaders/wind.wgsl".into()
    }

    // So that shadows sway too.
    fn prepass_vertex_shader() -> ShaderRef {
        Self::vertex_shader()
    }
}

type Foliage = ExtendedMaterial<StandardMaterial, Wind>;

fn main() -> AppExit {
    App::new()
        .add_plugins((ExamplePlugin::default(), framing::plugin, ShaderworksPlugins))
        .add_plugins((
            MaterialPlugin::<Foliage>::default(),
            RestyleExtensionPlugin::<Halftone, Wind>::default(),
        ))
        .insert_resource(ClearColor(Color::srgb_u8(0x8f, 0xd0, 0xea)))
        .add_systems(Startup, (spawn_print, spawn_meadow, courtyard::spawn_daylight).chain())
        .tune::<Restyle<Halftone>>("Halftone")
        .offer::<Halftone>("Halftone")
        .run()
}

#[derive(Component)]
#[require(Transform, Visibility)]
struct Level;

fn spawn_print(mut commands: Commands) {
    commands.spawn((
        Camera3d::default(),
        PrintPage::comic(),
        Projection::from(PerspectiveProjection { fov: 30_f32.to_radians(), ..default() }),
        Transform::from_xyz(0.0, 3.0, 13.0).looking_at(Vec3::Y * 1.3, Vec3::Y),
    ));
    commands.spawn((Name::new("Halftone"), Level, Restyle(Halftone::comic())));
}

fn spawn_meadow(mut commands: Commands, assets: Res<AssetServer>, level: Single<Entity, With<Level>>) {
    let part = |mesh: Mesh, height: f32, color: u32, give: f32| {
        let base = StandardMaterial { perceptual_roughness: 0.9, ..rgb(color).into() };
        let foliage = Foliage { base, extension: Wind { push: give * vec4(1.0, 0.0, 0.3, 0.0) } };
        (
            Mesh3d(assets.add(mesh.translated_by(Vec3::Y * height))),
            MeshMaterial3d(assets.add(foliage)),
            ChildOf(*level),
        )
    };
    commands.spawn(part(Cylinder::new(7.0, 0.2).mesh().resolution(96).into(), -0.1, 0xa8d058, 0.0));
    let trunk = part(Cylinder::new(0.1, 1.6).mesh().segments(4).into(), 0.8, 0x8a5634, 0.05);
    let crown =
        |color| part(Sphere::new(1.0).mesh().uv(32, 24).scaled_by(vec3(0.6, 1.2, 0.6)), 2.2, color, 0.05);
    let crowns = [0x3fa650, 0xf0a030, 0x2c8a60].map(crown);
    let stalk = part(Capsule3d::new(0.016, 0.7).mesh().rings(5).into(), 0.35, 0x3c9040, 0.3);
    let heads = [0xf04848, 0xfff4e0, 0xffd030].map(|color| part(Sphere::new(0.09).into(), 0.72, color, 0.3));
    for index in 1..150 {
        // A sunflower's spiral spreads them evenly.
        let foot = Quat::from_rotation_y(2.4 * index as f32) * Vec3::X * 0.53 * (index as f32).sqrt();
        let place =
            Transform::from_translation(foot).with_scale(Vec3::splat(0.8 + 0.07 * (index % 7) as f32));
        let is_tree = foot.z < 0.0 && index % 5 == 0;
        let parts = if is_tree { [&trunk, &crowns[index % 3]] } else { [&stalk, &heads[index % 3]] };
        commands.spawn_batch(parts.map(|part| (part.clone(), place)));
    }
}
