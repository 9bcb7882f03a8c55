//! A lit style of the game's own.

use bevy::{prelude::*, shader::ShaderRef};
use bevy_shaderworks::{PresetFile, authoring::*, prelude::*};
use serde::{Deserialize, Serialize};

use crate::harness::{CENTER, Setup, Stage, props};

/// Lambert's shading, and a colour that every material shares.
#[derive(Reflect, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Plain {
    gain: f32,
}

impl Default for Plain {
    fn default() -> Self {
        Self { gain: 1.0 }
    }
}

impl Style for Plain {
    type Uniform = Vec4;
    const PRESET_KIND: &str = "plain";
    const VALUES: usize = 1;

    fn shader() -> ShaderRef {
        "plain.wgsl".into()
    }

    fn uniform(&self) -> Vec4 {
        Vec4::splat(self.gain)
    }
}

const SOURCE: &str = "
#import bevy_shaderworks::{
    mesh_vertex::Varyings,
    surface::{finish_surface, receive_light, sample_surface},
    surface_bindings::style_value,
}
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> gain: vec4<f32>;
@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let surface = sample_surface(in, is_front);
    let light = receive_light(surface.point, 1.0);
    return finish_surface(in, surface, gain.x * surface.color.rgb * (light.ambient + light.diffuse) + style_value(0u).rgb);
}";

/// No plugin of ours is added but the style's own.
fn stage() -> (Stage, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("plain.wgsl"), SOURCE).unwrap();
    let plugins = |app: &mut App| _ = app.add_plugins(StylePlugin::<Plain>::default());
    let assets = Some(folder.path().display().to_string());
    let mut stage = Stage::with(Setup { plugins, assets, ..default() });
    stage.camera();
    (stage, folder)
}

#[test]
fn it_restyles_a_skinned_mesh_under_the_scenes_lights_and_shadows() {
    let (mut stage, _folder) = stage();
    stage.ambient(0.05);
    stage.sun(Vec3::new(1.5, 0.0, 1.0), true);
    stage.spawn((PointLight { intensity: 20_000.0, ..default() }, Transform::from_xyz(0.0, -1.5, 1.0)));
    let level = stage.spawn((Transform::default(), Visibility::default())).id();
    let lambert = |color| StandardMaterial { reflectance: 0.0, ..props::matte(color) };
    let wall = stage.mesh(props::wall(8.0), lambert(props::RED));
    stage.put(wall, (Transform::from_xyz(0.0, 0.0, -1.0), ChildOf(level)));
    let ball = stage.mesh(props::ball(), lambert(props::GREEN));
    stage.put(ball, (Transform::from_scale(Vec3::splat(0.6)), ChildOf(level)));
    let joint = stage.skin(ball);
    stage.put(joint, Transform::from_xyz(0.8, 0.8, 0.0));
    let standard = stage.shot();

    stage.put(level, Restyle(Plain::default()));
    let styled = stage.shot();
    assert!(stage.entity(ball).contains::<Restyled>() && styled != standard);
    assert!(styled.difference(&standard) < 4.0, "{}", styled.difference(&standard));
    assert!(styled.at([24, 64]).x < 0.5 * styled.at([110, 64]).x, "the ball's shadow is on the wall");
    assert_eq!(
        styled.places(|pixel| pixel.y > pixel.x).len(),
        standard.places(|pixel| pixel.y > pixel.x).len()
    );

    stage.put(ball, Tint::flash(props::BLUE));
    let flashed = stage.shot();
    assert_eq!((flashed.at(CENTER), flashed.at([110, 64])), (Vec3::Z, styled.at([110, 64])));
}

#[test]
fn it_follows_a_preset_its_shared_values_and_edits_to_its_shader() {
    let (mut stage, folder) = stage();
    stage.ambient(0.4);
    let mesh = stage.quad(LitMaterial::new(props::RED, Plain::default()));
    let first = stage.shot().at(CENTER);
    let look = Plain::from_ron(br#"(version: 1, effect: "plain", settings: (gain: 2.0))"#).unwrap();
    let preset = UsePreset::<Plain>(stage.add_asset(PresetFile(look)));
    stage.put(mesh, preset);
    let doubled = stage.shot().at(CENTER);
    assert!(first.x > 0.3 && doubled.distance(2.0 * first) < 0.02, "{first}, {doubled}");

    stage.resource_mut::<StyleValues<Plain>>().values = vec![Vec4::Y];
    assert_eq!(stage.frame(0.0).at(CENTER), doubled + Vec3::Y);

    std::fs::write(folder.path().join("plain.wgsl"), SOURCE.replace("(0u).rgb", "(0u).rbg")).unwrap();
    stage.wait_until(|world| {
        world
            .resource::<Assets<Shader>>()
            .iter()
            .any(|(_, shader)| shader.source.as_str().contains("(0u).rbg"))
    });
    assert_eq!(stage.shot().at(CENTER), doubled + Vec3::Z);
}

#[test]
fn glass_stays_see_through_with_no_word_from_the_style() {
    let (mut stage, _folder) = stage();
    stage.ambient(0.8);
    let wall = stage.mesh(props::wall(8.0), props::unlit(props::RED));
    stage.put(wall, Transform::from_xyz(0.0, 0.0, -1.0));
    let pane = stage.quad(StandardMaterial { specular_transmission: 1.0, ..default() });
    stage.put(pane, Restyle(Plain::default()));
    assert!(stage.shot().at(CENTER).distance(Vec3::X) < 0.05);
}
