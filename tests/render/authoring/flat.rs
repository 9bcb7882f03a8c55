//! A flat effect of the game's own.

use bevy::{asset::ReflectAsset, prelude::*, shader::ShaderRef};
use bevy_shaderworks::{PresetFile, authoring::*, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    harness::{CENTER, Picture, Setup, Stage, props},
    panel::desk::Desk,
};

/// Fills from the left as it plays.
#[derive(Asset, Reflect, Clone, Serialize, Deserialize)]
#[serde(default)]
struct Wipe {
    #[serde(with = "hex_color")]
    color: Color,
    playback: Playback,
}

impl Default for Wipe {
    fn default() -> Self {
        Self { color: props::RED, playback: Playback::looping(4.0) }
    }
}

impl FlatEffect for Wipe {
    type Uniform = LinearRgba;
    const PRESET_KIND: &str = "wipe";

    fn shader() -> ShaderRef {
        "wipe.wgsl".into()
    }

    fn uniform(&self) -> LinearRgba {
        self.color.into()
    }

    fn named_presets() -> Vec<(&'static str, Self)> {
        vec![("red", default()), ("green", Self { color: props::GREEN, ..default() })]
    }
}

flat_material!(Wipe);

const SOURCE: &str = "
#import bevy_shaderworks::canvas::{Fragment, present, read_canvas}
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> color: vec4<f32>;
@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let canvas = read_canvas(in);
    return present(in, vec4(color.rgb, step(canvas.uv.x, canvas.progress)));
}";

fn assets() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("wipe.wgsl"), SOURCE).unwrap();
    folder
}

/// No plugin of ours is added but the effect's own.
fn stage() -> (Stage, tempfile::TempDir) {
    let folder = assets();
    let plugins = |app: &mut App| _ = app.add_plugins(FlatEffectPlugin::<Wipe>::default());
    let assets = Some(folder.path().display().to_string());
    (Stage::with(Setup { plugins, assets, ..default() }), folder)
}

fn filled(picture: &Picture) -> f32 {
    picture.drawn().len() as f32 / picture.pixels.len() as f32
}

#[test]
fn it_plays_obeys_progress_and_takes_a_preset_file_on_every_target() {
    let (mut stage, folder) = stage();
    let file = r##"(version: 1, effect: "wipe", settings: (color: "#0000ff"))"##;
    std::fs::write(folder.path().join("blue.ron"), file).unwrap();
    let targets: [(&str, fn(&mut Stage) -> [Entity; 2]); 5] = [
        ("a 3D mesh", |stage| [stage.mesh(Rectangle::from_length(4.0), Wipe::default()), stage.camera()]),
        ("a 2D mesh", |stage| {
            let mesh = Mesh2d(stage.add_asset(Rectangle::from_length(128.0)));
            let material = MeshMaterial2d::<Wipe>(stage.add_asset(Wipe::default()));
            [stage.spawn((mesh, material)).id(), stage.camera_2d()]
        }),
        ("a UI node", |stage| {
            let material = MaterialNode::<Wipe>(stage.add_asset(Wipe::default()));
            [
                stage.spawn((Node { width: px(128), height: px(128), ..default() }, material)).id(),
                stage.camera_2d(),
            ]
        }),
        ("a 3D background", |stage| {
            let camera = stage.camera();
            [stage.put(camera, Background(Wipe::default())); 2]
        }),
        ("a 2D background", |stage| {
            let camera = stage.camera_2d();
            [stage.put(camera, Background(Wipe::default())); 2]
        }),
    ];
    for (target, spawn) in targets {
        let [entity, camera] = spawn(&mut stage);
        assert_eq!(filled(&stage.shot()), 0.0, "{target}");
        let playing = stage.frame(1.0);
        assert_eq!((filled(&playing), playing.at([5, 64])), (0.25, Vec3::X), "{target}");
        stage.put(entity, Progress(0.75));
        assert_eq!(filled(&stage.shot()), 0.75, "{target}");

        let preset = stage.load_asset::<PresetFile<Wipe>>("blue.ron");
        stage.put(entity, UsePreset(preset.clone()));
        stage.wait_until(|world| world.resource::<AssetServer>().is_loaded(&preset));
        stage.entity_mut(entity).remove::<Progress>();
        let recolored = stage.shot();
        assert_eq!((filled(&recolored), recolored.at([5, 64])), (0.25, Vec3::Z), "{target}");
        [entity, camera].into_iter().for_each(|entity| _ = stage.try_despawn(entity));
    }
}

#[test]
fn its_shader_follows_edits_to_the_file() {
    let (mut stage, folder) = stage();
    let camera = stage.camera();
    stage.put(camera, (Background(Wipe::default()), Progress(1.0)));
    let mesh = stage.quad(Wipe::default());
    stage.put(mesh, Progress(1.0));
    assert_eq!(stage.shot().mean(), Vec3::X);
    std::fs::write(folder.path().join("wipe.wgsl"), SOURCE.replace("color.rgb", "color.bgr")).unwrap();
    stage.wait_until(|world| {
        world
            .resource::<Assets<Shader>>()
            .iter()
            .any(|(_, shader)| shader.source.as_str().contains("color.bgr"))
    });
    let picture = stage.shot();
    assert_eq!((picture.at(CENTER), picture.at([2, 2])), (Vec3::Z, Vec3::Z));
}

#[test]
fn the_panel_offers_its_presets() {
    let folder = assets();
    let plugins = |app: &mut App| Desk::plugins(app.add_plugins(FlatEffectPlugin::<Wipe>::default()));
    let mut desk =
        Desk::with(Setup { plugins, assets: Some(folder.path().display().to_string()), ..default() });
    let handle: Handle<Wipe> = desk.stage.add_asset(Wipe::default());
    desk.stage.spawn(PanelSection::asset("Wipe", &handle));
    desk.click("Green");
    assert_eq!(desk.stage.resource::<Assets<Wipe>>().get(&handle).unwrap().color, props::GREEN);
}

#[test]
fn an_inspector_finds_every_material_by_reflection() {
    let stage = Stage::sized(16, 16);
    let registry = stage.resource::<AppTypeRegistry>().read();
    macro_rules! check {
        ($($material:ty),*) => {$(
            assert!(registry.get_type_data::<ReflectAsset>(std::any::TypeId::of::<$material>()).is_some(), stringify!($material));
        )*};
    }
    check!(
        HalftoneMaterial,
        BlinnPhongMaterial,
        GradientMaterial,
        SectorMaterial,
        RingMaterial,
        LiquidMaterial
    );
}

#[test]
fn the_manuals_shader_draws_in_the_form_that_this_bevy_reads() {
    let language = if cfg!(bevy_0_20) { "wesl" } else { "wgsl" };
    let manual =
        std::fs::read_to_string(format!("{}/docs/extending.md", crate::harness::version::REPOSITORY))
            .unwrap();
    let source = manual.split(&format!("```{language}")).nth(1).unwrap().split("```").next().unwrap();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(format!("portal.{language}")), source).unwrap();

    #[derive(Asset, Reflect, Clone, Default, Serialize, Deserialize)]
    struct Portal {}
    impl FlatEffect for Portal {
        type Uniform = RampUniform;
        const PRESET_KIND: &str = "portal";

        fn shader() -> ShaderRef {
            if cfg!(bevy_0_20) { "portal.wesl" } else { "portal.wgsl" }.into()
        }

        fn uniform(&self) -> RampUniform {
            Ramp::even([props::RED, props::BLUE]).uniform()
        }
    }
    flat_material!(Portal);

    let plugins = |app: &mut App| _ = app.add_plugins(FlatEffectPlugin::<Portal>::default());
    let mut stage =
        Stage::with(Setup { plugins, assets: Some(folder.path().display().to_string()), ..default() });
    stage.camera();
    stage.quad(Portal {});
    let picture = stage.shot();
    assert!(picture.at([64, 64]).x > 0.9 && picture.at([95, 64]).z > 0.9);
}
