//! Fades and flashes.

use bevy::{
    core_pipeline::{prepass::DepthPrepass, tonemapping::Tonemapping},
    prelude::*,
};
use bevy_shaderworks::prelude::*;

use crate::{
    harness::{CENTER, Picture, Setup, Stage, in_own_process, props, webgl2_stage},
    pitfalls::walk,
};

const FORMS: [FadeForm; 3] = [FadeForm::Dots, FadeForm::Burn, FadeForm::Dither];

fn fade(form: FadeForm, amount: f32) -> Fade {
    Fade { form, edge_width: 0.0, patch_size: 0.15, ..Fade::new(amount) }
}

fn green(picture: &Picture) -> f32 {
    picture.places(|pixel| pixel.y > 0.05).len() as f32
}

/// A green box with a blue one inside it, before a red wall that its shadow falls on.
fn scene(stage: &mut Stage) -> [Entity; 2] {
    stage.ambient(0.1);
    stage.sun(Vec3::new(1.5, 0.0, 1.0), true);
    let wall = stage.mesh(props::wall(8.0), props::matte(props::RED));
    stage.put(wall, Transform::from_xyz(0.0, 0.0, -1.5));
    let root =
        stage.spawn((Transform::default(), Visibility::default(), Restyle(BlinnPhong::plastic()))).id();
    let outer = stage.mesh(Cuboid::new(2.0, 2.0, 0.4), props::matte(props::GREEN));
    let inner = stage.mesh(Cuboid::new(1.8, 1.8, 0.2), HalftoneMaterial::new(props::BLUE, Halftone::comic()));
    stage.entity_mut(root).add_children(&[outer, inner]);
    [root, stage.camera()]
}

fn assert_fades(stage: &mut Stage, root: Entity) {
    stage.put(root, Visibility::Hidden);
    let bare = stage.shot();
    stage.put(root, Visibility::Inherited);
    let whole = stage.shot();
    let shadow =
        |picture: &Picture| bare.crop([4, 44], [20, 40]).mean().x - picture.crop([4, 44], [20, 40]).mean().x;
    assert!(shadow(&whole) > 0.1);
    for form in FORMS {
        for amount in [0.25, 0.7] {
            stage.put(root, fade(form, amount));
            let picture = stage.shot();
            // A burn's holes are each surface's own, so the box within shows through them, and casts a shadow.
            if form == FadeForm::Burn {
                let outer = picture.places(|pixel| pixel.y > 0.05 && pixel.y > pixel.z).len() as f32;
                assert!((outer / green(&whole) + amount - 1.0).abs() < 0.15, "{outer} at {amount}");
                assert!(shadow(&picture) < 0.99 * shadow(&whole) && !picture.pixels.contains(&Vec3::ZERO));
                continue;
            }
            let left = [green(&picture) / green(&whole), shadow(&picture) / shadow(&whole)];
            assert!(
                left.iter().all(|left| (left + amount - 1.0).abs() < 0.15),
                "{form:?} at {amount}: {left:?}"
            );
            assert!(
                picture.places(|pixel| pixel.z > pixel.x.max(pixel.y) || pixel == Vec3::ZERO).is_empty(),
                "{form:?}"
            );
        }
        stage.put(root, fade(form, 1.0));
        assert!(stage.shot() == bare, "{form:?}");
    }
    stage.put(root, Fade::new(0.0));
    assert!(stage.shot() == whole);
}

#[test]
fn each_form_takes_its_share_with_the_shadow_and_depth_and_shows_nothing_inside() {
    in_own_process!();
    let mut stage = Stage::new();
    let [root, camera] = scene(&mut stage);
    stage.put(camera, DepthPrepass);
    assert_fades(&mut stage, root);
}

#[test]
fn it_fades_under_webgl2_limits() {
    let Some(mut stage) = webgl2_stage() else { return };
    let [root, _] = scene(&mut stage);
    assert_fades(&mut stage, root);
}

#[test]
fn ink_lines_go_with_it_and_do_not_outline_its_holes() {
    in_own_process!();
    let mut stage = Stage::new();
    stage.insert_resource(ClearColor(Color::WHITE));
    let camera = stage.camera();
    let ball = stage.mesh(props::ball(), props::unlit(Color::WHITE));
    stage.put(ball, Restyle(BlinnPhong::plastic()));
    for (is_hdr, msaa) in [(false, Msaa::Off), (false, Msaa::Sample4), (true, Msaa::Sample4)] {
        stage.put(camera, (InkLines::new(Color::BLACK, 2.0), msaa));
        if is_hdr {
            stage.put(camera, bevy::camera::Hdr);
        }
        for form in FORMS {
            let [whole, little, half, gone] = [0.0, 0.02, 0.5, 1.0].map(|amount| {
                stage.put(ball, fade(form, amount));
                let picture = stage.shot();
                assert!(
                    picture.around(CENTER, 18).brightness() > 0.99,
                    "{form:?} at {amount} is inked within"
                );
                1.0 - picture.brightness()
            });
            assert!(
                little > 0.8 * whole && half < 0.75 * whole && gone == 0.0,
                "{form:?}: {whole}, {little}, {half}"
            );
        }
    }
}

#[derive(Resource, Default)]
struct Seen {
    ends: usize,
    edits: usize,
}

#[test]
fn it_plays_by_itself_with_no_blink_and_no_material_written_and_spares_a_neighbour() {
    let plugins = |app: &mut App| {
        let count = |mut events: MessageReader<AssetEvent<BlinnPhongMaterial>>, mut seen: ResMut<Seen>| {
            seen.edits += events.read().filter(|event| matches!(event, AssetEvent::Modified { .. })).count();
        };
        app.add_plugins(ShaderworksPlugins).init_resource::<Seen>().add_systems(Last, count);
        app.add_observer(|_: On<FadeEnded>, mut seen: ResMut<Seen>| seen.ends += 1);
    };
    let mut stage = Stage::with(Setup { plugins, background_compilation: true, ..default() });
    stage.ambient(0.5);
    stage.camera();
    let fading =
        stage.mesh(Rectangle::from_length(1.8), BlinnPhongMaterial::new(props::GREEN, BlinnPhong::plastic()));
    let material = stage.get::<MeshMaterial3d<BlinnPhongMaterial>>(fading).unwrap().id();
    stage.put(
        fading,
        (Transform::from_xyz(-1.0, 0.0, 0.0), Fade { form: FadeForm::Burn, ..Fade::vanish(1.0) }),
    );
    let neighbour = stage.entity_mut(fading).clone_and_spawn();
    stage.entity_mut(neighbour).insert(Transform::from_xyz(1.0, 0.0, 0.0)).remove::<Fade>();
    let whole = stage.shot();
    // It waits for its shader as soon as it has begun.
    assert!(stage.frame(0.01) == whole);
    stage.shot();

    let frames: Vec<_> = (0..12).map(|_| stage.frame(0.1)).collect();
    let left: Vec<_> = frames.iter().map(|frame| frame.crop([0, 0], [64, 128]).drawn().len()).collect();
    assert!(left[0] > 2500 && left[11] == 0 && left[2] > left[5] && left[5] > left[8], "{left:?}");
    assert!(frames[4].places(|pixel| pixel.x > 0.9).len() > 100, "its edges glow");
    assert!(frames.iter().all(|frame| frame.changes(&whole).bounds().max.x < 64.0));
    assert_eq!(stage.get::<MeshMaterial3d<BlinnPhongMaterial>>(fading).unwrap().id(), material);
    assert_eq!((stage.resource::<Seen>().ends, stage.resource::<Seen>().edits), (1, 0));

    stage.put(fading, Fade::appear(1.0));
    stage.play(0.6, 10);
    stage.edit::<BlinnPhongMaterial>(fading, |material| material.surface.base_color = props::BLUE);
    assert_eq!(green(&stage.shot()), 0.0, "it follows an edit to its material");
    stage.play(0.6, 10);
    assert_eq!(stage.shot().silhouette_difference(&whole), 0);
    assert_eq!((stage.resource::<Seen>().ends, stage.resource::<Assets<BlinnPhongMaterial>>().len()), (2, 1));
}

#[test]
fn a_flash_is_white_over_every_tint_then_dies_away_and_removes_itself() {
    let mut stage = Stage::new();
    stage.ambient(0.3);
    let camera = stage.camera();
    stage.put(camera, Tonemapping::default());
    let body = stage.quad(props::matte(Color::WHITE));
    let hat = stage.quad(HalftoneMaterial::new(Color::WHITE, Halftone::comic()));
    stage.put(body, (Restyle(BlinnPhong::plastic()), Tint::new(props::RED)));
    stage.put(hat, (Transform::from_xyz(0.0, 2.0, 0.0), ChildOf(body), Tint::new(props::BLUE)));
    let usual = stage.shot();

    stage.put(body, Flash::new(Color::WHITE, 0.4));
    let parts = |picture: Picture| [picture.at(CENTER), picture.at([64, 16])];
    assert_eq!(parts(stage.frame(0.1)), [Vec3::ONE; 2]);
    for (half, usual) in parts(stage.frame(0.2)).into_iter().zip(parts(usual.clone())) {
        assert!(half.distance(usual.lerp(Vec3::ONE, 0.5)) < 0.03, "{half}");
    }
    stage.step(0.3);
    assert!(!stage.entity(body).contains::<Flash>() && stage.last_frame() == usual);
}

#[test]
fn no_number_makes_a_panic_or_nan() {
    in_own_process!();
    let mut stage = Stage::with(Setup { float_target: true, size: UVec2::splat(48), ..default() });
    let [root, camera] = scene(&mut stage);
    stage.put(camera, bevy::camera::Hdr);
    for value in [0.0, -1.0, f32::NAN, f32::INFINITY, f32::MAX] {
        for form in FORMS.into_iter().chain([FadeForm::Wipe, FadeForm::Iris]) {
            let (mut fade, mut flash, mut ground) =
                (Fade { form, glows: true, ..default() }, Flash::shine(1.0), OnGround::default());
            for settings in [&mut fade as &mut dyn PartialReflect, &mut flash, &mut ground] {
                walk(settings, &mut |part| {
                    part.try_downcast_mut::<f32>().into_iter().for_each(|number| *number = value)
                });
            }
            stage.put(root, (Fade { amount: 0.5, ..fade }, flash));
            let pulse = stage.spawn((RingPulse::once(2.0), Progress(0.5), ground)).id();
            assert!(stage.shot().pixels.iter().all(|pixel| pixel.is_finite()), "{form:?} with {value}");
            stage.despawn(pulse);
        }
    }
}
