//! The snippets of docs/extending.md for more of a canvas, a filter and a style's texture, and what a game's
//! own settings get with nothing to write.

use bevy::{prelude::*, render::render_resource::ShaderType, shader::ShaderRef};
use bevy_shaderworks::{authoring::*, prelude::*};
use serde::{Deserialize, Serialize};

use crate::harness::{CENTER, Setup, Stage, props, version::REPOSITORY};

/// A stage whose file `own.wgsl` is the manual's snippet that holds `word`.
fn stage(word: &str, plugins: fn(&mut App)) -> (Stage, tempfile::TempDir) {
    let manual = std::fs::read_to_string(format!("{REPOSITORY}/docs/extending.md")).unwrap();
    let mut snippets = manual.split("```wgsl").skip(1).map(|rest| rest.split("```").next().unwrap());
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("own.wgsl"), snippets.find(|snippet| snippet.contains(word)).unwrap())
        .unwrap();
    (Stage::with(Setup { plugins, assets: Some(folder.path().display().to_string()), ..default() }), folder)
}

#[derive(Asset, Reflect, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Own {
    amount: f32,
    inner: Inner,
}

#[derive(Reflect, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Inner {
    amount: f32,
    #[serde(skip)]
    map: Option<Handle<Image>>,
}

impl FlatEffect for Own {
    type Uniform = Vec4;
    const PRESET_KIND: &str = "own";

    fn shader() -> ShaderRef {
        "own.wgsl".into()
    }

    fn uniform(&self) -> Vec4 {
        Vec4::splat(self.amount)
    }

    fn reads_aspect(&self) -> bool {
        true
    }
}

flat_material!(Own);

#[derive(Reflect, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Paper {
    inner: Inner,
}

impl Style for Paper {
    type Uniform = Vec4;
    const PRESET_KIND: &str = "paper";
    const BINDLESS: bool = true;

    fn shader() -> ShaderRef {
        "own.wgsl".into()
    }

    fn uniform(&self) -> Vec4 {
        Vec4::ONE
    }

    fn texture(&self) -> Option<Handle<Image>> {
        self.inner.map.clone()
    }
}

#[test]
fn its_presets_refuse_a_misspelt_field_and_keep_its_textures() {
    let file = "(version: 1, effect: \"own\", settings: (\namount: 1.0,\ninner: (\nmount: 2.0)))";
    let error = Own::from_ron(file.as_bytes()).err().unwrap().to_string();
    assert!(error.contains("line 4") && error.contains("settings.inner.mount"), "{error}");

    let inner = Inner { amount: 1.0, map: Some(bevy::asset::uuid::Uuid::from_u128(1).into()) };
    let (mut flat, mut style) = (Own { amount: 1.0, inner: inner.clone() }, Paper { inner: inner.clone() });
    let mut material = LitMaterial::new(Color::WHITE, style.clone());
    flat.apply_preset(default());
    style.apply_preset(default());
    material.apply_preset(default());
    assert!(
        [flat.inner, style.inner, material.style.inner]
            .iter()
            .all(|kept| kept.map == inner.map && kept.amount == 0.0)
    );
}

#[test]
fn a_flat_effect_has_its_normal_and_aspect_and_may_skip_tonemapping() {
    let (mut stage, _folder) =
        stage("canvas_normal", |app| _ = app.add_plugins(FlatEffectPlugin::<Own>::default()));
    let camera = stage.camera();
    stage.put(camera, bevy::core_pipeline::tonemapping::Tonemapping::TonyMcMapface);
    let wide = stage.mesh(Rectangle::new(4.0, 2.0), Own { amount: 1.0, ..default() });
    let picture = stage.shot();
    let spot = picture.places(|pixel| pixel.min_element() > 0.99);
    let size = spot.iter().fold(Rect::EMPTY, |all, at| all.union_point(*at)).size();
    assert!(size.distance(Vec2::splat(32.0)) < 3.0, "a round, white spot: {size}");
    stage.despawn(wide);
    stage.mesh(props::ball(), Own { amount: 1.0, ..default() });
    let ball = stage.shot();
    assert!(ball.at([64, 34]).z > 2.0 * ball.at([64, 48]).z.min(ball.at([48, 64]).z), "its rim is brighter");
}

#[test]
fn a_filter_changes_its_own_viewport_in_2d_and_3d() {
    let (mut stage, _folder) =
        stage("scene_color", |app| _ = app.add_plugins(ViewFilterPlugin::<Own>::default()));
    let cameras = stage.split_screen();
    stage.mesh(props::wall(20.0), props::unlit(props::RED));
    for (filtered, colors) in [(0, [vec3(0.0, 1.0, 1.0), Vec3::X]), (1, [Vec3::X, vec3(0.0, 1.0, 1.0)])] {
        stage.put(cameras[filtered], ViewFilter(Own { amount: 1.0, ..default() }));
        let picture = stage.shot();
        assert_eq!([32, 96].map(|x| picture.at([x, 64])), colors);
        stage.entity_mut(cameras[filtered]).remove::<ViewFilter<Own>>();
    }
    cameras.into_iter().for_each(|camera| _ = stage.despawn(camera));
    let camera = stage.camera_2d();
    stage.put(camera, ViewFilter(Own { amount: 1.0, ..default() }));
    stage.spawn((Sprite::from_color(props::BLUE, Vec2::splat(20.0)), Transform::from_xyz(0.0, 32.0, 0.0)));
    let picture = stage.shot();
    assert_eq!([32, 96].map(|y| picture.at([64, y])), [vec3(1.0, 1.0, 0.0), Vec3::ONE]);
}

#[test]
fn a_bindless_style_reads_its_texture() {
    let (mut stage, _folder) =
        stage("sample_style_texture", |app| _ = app.add_plugins(StylePlugin::<Paper>::default()));
    stage.camera();
    let map = Some(stage.add_asset(props::picture(1, 1, |_, _| [0, 255, 0, 255])));
    stage.quad(LitMaterial::new(Color::WHITE, Paper { inner: Inner { map, ..default() } }));
    assert_eq!(stage.shot().at(CENTER), Vec3::Y);
}

#[test]
fn a_uniform_that_the_device_cannot_take_is_named_and_the_app_goes_on() {
    #[derive(ShaderType)]
    struct Large {
        values: [Vec4; 5000],
    }

    #[derive(Asset, Reflect, Clone, Default, Serialize, Deserialize)]
    struct Greedy {}

    impl FlatEffect for Greedy {
        type Uniform = Large;
        const PRESET_KIND: &str = "greedy";

        fn shader() -> ShaderRef {
            ShaderRef::Default
        }

        fn uniform(&self) -> Large {
            Large { values: [Vec4::ZERO; 5000] }
        }
    }
    flat_material!(Greedy);

    let plugins = |app: &mut App| _ = app.add_plugins(FlatEffectPlugin::<Greedy>::default());
    let mut stage = Stage::with(Setup { plugins, limits: Some(default()), ..default() });
    let camera = stage.camera();
    stage.put(camera, Background(Greedy {}));
    stage.quad(Greedy {});
    assert!(stage.shot().drawn().is_empty());
    let warnings = stage.warnings();
    assert!(
        matches!(&warnings[..], [only] if only.contains("`Greedy`") && only.contains("80000 bytes")),
        "{warnings:?}"
    );
}
