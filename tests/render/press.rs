//! What a `PrintPage` prints of things that do not print themselves.

use bevy::{
    camera::Hdr,
    core_pipeline::{oit::OrderIndependentTransparencySettings, tonemapping::Tonemapping},
    light::{FogVolume, VolumetricFog, VolumetricLight},
    post_process::bloom::Bloom,
    prelude::*,
};
use bevy_shaderworks::prelude::*;

use crate::{
    harness::{CENTER, Picture, Stage, encode, in_own_process, props, webgl2_stage},
    page::{chroma, is_in_manga_inks, print_as},
};

const ORANGE: Color = Color::srgb(1.0, 0.45, 0.1);

/// A white wall under the sun, as manga. Returns it and the camera.
fn manga_wall(stage: &mut Stage) -> [Entity; 2] {
    let (camera, level) = (stage.camera(), stage.spawn((Transform::default(), Visibility::default())).id());
    stage.sun(vec3(0.0, 0.3, 1.0), false);
    let wall = stage.mesh(Rectangle::from_length(9.0), props::matte(Color::WHITE));
    stage.put(wall, (Transform::from_xyz(0.0, 0.0, -0.5), ChildOf(level)));
    stage.put(camera, Msaa::Sample4);
    print_as(stage, "manga", level, camera);
    [level, camera]
}

fn card(stage: &mut Stage, color: Color, alpha_mode: AlphaMode) -> Entity {
    stage.mesh(Circle::new(1.0), StandardMaterial { alpha_mode, ..props::unlit(color) })
}

fn held(phase: f32) -> Playback {
    Playback { phase, paused: true, ..Playback::looping(1.0) }
}

fn ball_with(stage: &mut Stage, color: Color, extra: impl Bundle) -> Entity {
    let ball = stage.mesh(props::ball(), props::matte(color));
    stage.put(ball, extra)
}

#[rustfmt::skip]
const COLORFUL: &[(&str, fn(&mut Stage) -> Entity)] = &[
    ("unlit", |stage| card(stage, ORANGE, AlphaMode::Opaque)),
    ("smoke", |stage| card(stage, ORANGE.with_alpha(0.6), AlphaMode::Blend)),
    ("fire", |stage| card(stage, ORANGE, AlphaMode::Add)),
    ("stain", |stage| card(stage, ORANGE, AlphaMode::Multiply)),
    ("kept", |stage| ball_with(stage, ORANGE, KeepMaterials)),
    ("comic", |stage| ball_with(stage, ORANGE, Restyle(Halftone::comic()))),
    ("glass", |stage| {
        let glass = stage.mesh(props::ball(), StandardMaterial { specular_transmission: 1.0, ..props::matte(ORANGE) });
        stage.put(glass, KeepMaterials)
    }),
    ("tint", |stage| ball_with(stage, Color::WHITE, Tint::new(props::RED))),
    ("flash", |stage| ball_with(stage, Color::WHITE, Tint::flash(props::BLUE))),
    ("outline", |stage| ball_with(stage, Color::WHITE, Outlined::new(ORANGE, 6.0))),
    ("beam", |stage| stage.spawn(Beam { playback: held(0.3), ..Beam::new(Vec3::NEG_X, Vec3::X) }).id()),
    ("marker", |stage| {
        let marker = stage.quad(SectorMaterial::vision_cone());
        stage.put(marker, OnGround::default())
    }),
];

fn check_colorful_things(stage: &mut Stage, things: &[(&str, fn(&mut Stage) -> Entity)]) {
    let [level, _] = manga_wall(stage);
    let bare = stage.shot();
    for (name, spawn) in things {
        let thing = spawn(stage);
        stage.put(thing, ChildOf(level));
        let printed = stage.shot();
        assert!(is_in_manga_inks(&printed), "{name} has a chroma of {}", chroma(&printed));
        let inked = printed.changes(&bare).places(|change| change.y > 0.5).len();
        assert!((60..2600).contains(&inked), "{name} is lost or is a blot: {inked} pixels of ink");

        stage.put(thing, SpotInk);
        let spot = stage.shot();
        assert!(
            spot.places(|pixel| pixel.max_element() - pixel.min_element() > 0.1).len() > 60
                || *name == "fire",
            "{name}"
        );
        assert!(is_in_manga_inks(&spot.crop([0, 0], [128, 12])), "{name}");
        stage.despawn(thing);
    }
}

#[test]
fn on_a_manga_page_everything_shows_in_ink_and_only_a_spot_ink_has_colour() {
    in_own_process!();
    check_colorful_things(&mut Stage::only_3d(128), COLORFUL);
}

#[test]
fn they_are_printed_on_webgl2_too() {
    if let Some(mut stage) = webgl2_stage() {
        check_colorful_things(&mut stage, &COLORFUL[..5]);
    }
}

#[test]
fn a_tint_is_a_tone_on_any_colour_and_a_burning_edge_is_ink() {
    let mut stage = Stage::only_3d(128);
    let [level, _] = manga_wall(&mut stage);
    for color in [Color::WHITE, props::GREEN, Color::srgb(0.2, 0.3, 0.8)] {
        let ball = ball_with(&mut stage, color, (Tint::new(props::RED), ChildOf(level)));
        let tone = stage.shot().around(CENTER, 14).brightness();
        assert!((0.4..0.92).contains(&tone), "{color:?} prints as {tone}");
        stage.despawn(ball);
    }
    ball_with(&mut stage, Color::WHITE, (Fade { form: FadeForm::Burn, ..Fade::new(0.4) }, ChildOf(level)));
    let burning = stage.shot();
    assert!(
        is_in_manga_inks(&burning) && burning.around(CENTER, 20).places(|pixel| pixel.y < 0.1).len() > 60
    );
}

#[test]
fn smoke_is_as_dark_as_it_is_dense_under_any_camera_and_the_ui_keeps_its_colour() {
    in_own_process!();
    let mut stage = Stage::new();
    let [level, camera] = manga_wall(&mut stage);
    stage.spawn((Node { width: px(8), height: px(8), ..default() }, BackgroundColor(props::RED)));
    let smoke = card(&mut stage, Color::BLACK, AlphaMode::Blend);
    let cameras: [fn(&mut EntityWorldMut); 4] = [
        |_| {},
        |camera| _ = camera.insert(bevy::core_pipeline::prepass::DepthPrepass),
        |camera| _ = camera.insert((Hdr, Tonemapping::TonyMcMapface)),
        |camera| _ = camera.insert((Msaa::Off, OrderIndependentTransparencySettings::default())),
    ];
    for (index, set_up) in cameras.into_iter().enumerate() {
        set_up(&mut stage.entity_mut(camera));
        stage.put(smoke, ChildOf(level));
        for alpha in [0.15, 0.6] {
            stage.edit(smoke, |smoke: &mut StandardMaterial| smoke.base_color.set_alpha(alpha));
            let picture = stage.shot();
            let patch = picture.around(CENTER, 16);
            assert!(
                (patch.brightness() - (1.0 - alpha)).abs() < 0.06,
                "{index}: {} at {alpha}",
                patch.brightness()
            );
            assert!(patch.contrast() > 0.25 && is_in_manga_inks(&patch), "{index}: it is in dots");
            assert!(picture.at([3, 3]).x > 0.9 && picture.at([3, 3]).y < 0.05);
        }
    }
}

#[test]
fn on_a_comic_page_a_veil_is_dots_of_its_own_colour_and_on_a_toon_page_it_is_left_alone() {
    let mut stage = Stage::only_3d(64);
    let [level, camera] = manga_wall(&mut stage);
    let veil = card(&mut stage, props::BLUE.with_alpha(0.25), AlphaMode::Blend);
    let [comic, toon] = ["comic", "toon"].map(|look| {
        print_as(&mut stage, look, level, camera);
        stage.shot().around([32, 32], 10)
    });
    assert!(
        comic.contrast() > 0.12 && toon.contrast() < 0.01,
        "{} and {}",
        comic.contrast(),
        toon.contrast()
    );
    assert!(comic.mean().distance(toon.mean()) < 0.06 && comic.mean().z > 1.1 * comic.mean().x);

    // White multiplies nothing, with or without a layer to be printed.
    print_as(&mut stage, "comic", level, camera);
    stage.despawn(veil);
    let bare = stage.shot();
    card(&mut stage, Color::WHITE, AlphaMode::Multiply);
    assert!(stage.shot().difference(&bare) < 0.2);
}

#[test]
fn under_bloom_ink_and_paper_keep_their_colours_only_what_glows_blooms_and_nothing_is_blown_out() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let [level, camera] = manga_wall(&mut stage);
    stage.query::<&mut DirectionalLight>().single_mut(&mut stage).unwrap().illuminance = 10_000.0;
    let ink = stage.mesh(Rectangle::new(2.0, 4.0), props::matte(Color::BLACK));
    stage.put(ink, (Transform::from_xyz(1.0, 0.0, 0.0), ChildOf(level)));
    let pale = stage.mesh(Circle::new(0.5), props::matte(Color::srgb(0.9, 0.7, 0.6)));
    stage.put(pale, Transform::from_xyz(-1.0, 1.0, 0.0));
    let veil = stage.mesh(Circle::new(0.5), props::matte(Color::srgba(0.9, 0.7, 0.6, 0.99)));
    stage.put(veil, Transform::from_xyz(-1.0, -1.0, 0.0));
    stage.edit(veil, |veil: &mut StandardMaterial| veil.alpha_mode = AlphaMode::Blend);
    let shot_with_bloom = |stage: &mut Stage| -> [Picture; 2] {
        stage.entity_mut(camera).remove::<(Hdr, Bloom)>().insert(Tonemapping::TonyMcMapface);
        let plain = stage.shot();
        stage.put(camera, (Hdr, Bloom::NATURAL));
        [plain, stage.shot()]
    };
    for look in ["comic", "manga"] {
        print_as(&mut stage, look, level, camera);
        let [plain, bloomed] = shot_with_bloom(&mut stage);
        for place in [[74, 64], [20, 64], [32, 32], [32, 96]] {
            let [plain, bloomed] = [&plain, &bloomed].map(|picture| encode(picture.around(place, 5).mean()));
            assert!(plain.distance(bloomed) < 5.0, "{look} at {place:?}: {plain} becomes {bloomed}");
        }
    }
    let lamp =
        stage.mesh(Circle::new(0.2), StandardMaterial { emissive: LinearRgba::RED * 30.0, ..default() });
    stage.put(lamp, (Transform::from_xyz(1.0, 0.0, 0.1), ChildOf(level)));
    let [plain, bloomed] = shot_with_bloom(&mut stage);
    assert!(bloomed.levels([96, 76]).y > plain.levels([96, 76]).y + 20.0);
    assert!(chroma(&bloomed) < 0.1, "its glow is the paper's colour");
}

#[test]
fn volumetric_fog_is_dots_of_paper_on_ink_and_of_ink_on_paper_and_spares_a_spot_ink() {
    let mut stage = Stage::only_3d(128);
    let [level, camera] = manga_wall(&mut stage);
    let ink = stage.mesh(Rectangle::new(2.0, 4.0), props::matte(Color::BLACK));
    stage.put(ink, (Transform::from_xyz(1.0, 0.0, 0.0), ChildOf(level)));
    let lamp = stage.sun(Vec3::Y, true);
    stage.put(lamp, VolumetricLight);
    let clear = stage.shot();
    stage.put(camera, VolumetricFog { ambient_color: ORANGE, ambient_intensity: 12.0, ..default() });
    stage.spawn((FogVolume { density_factor: 0.25, ..default() }, Transform::from_scale(Vec3::splat(7.0))));
    let foggy = stage.shot();
    assert!(is_in_manga_inks(&foggy), "it has a chroma of {}", chroma(&foggy));
    let change = |x| foggy.around([x, 64], 16).brightness() - clear.around([x, 64], 16).brightness();
    assert!(change(32) < -0.05 && change(96) > 0.05, "{} on paper, {} on ink", change(32), change(96));

    ball_with(&mut stage, props::BLUE, (SpotInk, ChildOf(level)));
    assert!(stage.shot().places(|pixel| pixel.z - pixel.x > 0.1).len() > 300);
}
