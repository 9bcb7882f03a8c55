//! Morphs between pictures, strings and meshes.

use bevy::{asset::RenderAssetUsages, prelude::*};
use bevy_shaderworks::prelude::*;

use super::{edit, flat};
use crate::harness::{CENTER, Picture, Setup, Stage, props, webgl2_stage};

#[derive(Resource, Default)]
struct Ended(u32);

/// A block in one half of a clear picture.
fn block(stage: &mut Stage, from: u32, color: [u8; 4]) -> Handle<Image> {
    let pixel = |x, y| if (from..from + 8).contains(&x) && (12..20).contains(&y) { color } else { [0; 4] };
    stage.add_asset(props::picture(32, 32, pixel))
}

fn spawn(stage: &mut Stage, figure: impl Into<ParticleFigure>) -> Entity {
    stage.init_resource::<Ended>();
    let particles =
        PictureParticles { size: 3.0, density: 24, particle_size: 0.9, ..PictureParticles::of(figure) };
    stage.spawn(particles).observe(|_: On<ParticlesMorphed>, mut ended: ResMut<Ended>| ended.0 += 1).id()
}

fn ready(stage: &mut Stage, entity: Entity) -> Picture {
    stage.wait_until(|world| !world.get::<PictureParticles>(entity).unwrap().is_preparing());
    stage.last_frame()
}

fn morph(stage: &mut Stage, entity: Entity, figure: impl Into<ParticleFigure>) -> Picture {
    stage.get_mut::<PictureParticles>(entity).unwrap().morph_to(figure);
    ready(stage, entity)
}

#[test]
fn particles_travel_to_their_new_places_take_their_colour_and_say_so_once() {
    let mut stage = Stage::new();
    stage.camera();
    let [left, right] =
        [(2, [255, 0, 0, 255]), (22, [0, 0, 255, 255])].map(|(from, color)| block(&mut stage, from, color));
    let entity = spawn(&mut stage, left.clone());
    let start = edit(&mut stage, entity, |particles| (particles.stagger, particles.swirl) = (0.0, 0.0));
    assert!(morph(&mut stage, entity, right).difference(&start) < 0.05);

    let halfway = stage.frame(1.0);
    let (place, color) = (halfway.bounds(), halfway.mean());
    assert!(
        place.center().distance(CENTER.as_vec2()) < 2.5 && place.size().max_element() < 32.0,
        "{place:?}"
    );
    assert!((color.x / color.z - 1.0).abs() < 0.1 && stage.resource::<Ended>().0 == 0);
    let nearly = stage.frame(0.999);
    let end = stage.frame(0.002);
    assert!(end.bounds().min.x > 76.0 && end.mean().x == 0.0 && nearly.difference(&end) < 0.05);
    stage.play(1.0, 4);
    assert!(
        stage.resource::<Ended>().0 == 1
            && !stage.get::<PictureParticles>(entity).unwrap().is_transitioning()
    );

    morph(&mut stage, entity, left);
    stage.step(1.0);
    let staggered = edit(&mut stage, entity, |particles| particles.stagger = 1.0).bounds();
    let swirled = edit(&mut stage, entity, |particles| (particles.stagger, particles.swirl) = (0.0, 2.0));
    assert!(staggered.width() > 45.0 && swirled.silhouette_difference(&halfway) > 200, "{staggered:?}");
}

fn assert_any_morphs_into_any_without_a_jump(stage: &mut Stage) {
    stage.camera();
    let paint = stage.add_asset(props::unlit(props::GREEN));
    let photo = stage.add_asset(props::picture(300, 200, |x, y| [x as u8, 255 - y as u8, 200, 255]));
    let figures = [
        ParticleFigure::from("HI"),
        ParticleFigure::mesh(stage.add_asset(Mesh::from(Sphere::new(40.0))), paint),
        photo.into(),
    ];
    let entity = spawn(stage, figures[0].clone());
    edit(stage, entity, |particles| (particles.drift, particles.size_by_brightness) = (0.02, 0.8));
    let mut before = ready(stage, entity);
    for (goal, seconds) in [(1, 2.0), (2, 0.9), (0, 0.6), (2, 2.0), (1, 0.5), (0, 2.0)] {
        let jump = morph(stage, entity, figures[goal].clone()).difference(&before);
        let nearly = stage.frame(seconds - 0.001);
        stage.step(0.002);
        let after = stage.shot();
        let (landing, change) = (after.difference(&nearly), after.difference(&before));
        assert!(
            jump < 0.5 && (landing < 0.5 || seconds < 2.0) && change > 5.0,
            "{goal}: {jump} {landing} {change}"
        );
        before = after;
    }
    assert_eq!(stage.resource::<Ended>().0, 3);
}

#[test]
fn a_string_a_mesh_and_a_picture_morph_into_each_other_and_are_interrupted_without_a_jump() {
    assert_any_morphs_into_any_without_a_jump(&mut Stage::new());
}

#[test]
fn they_do_so_under_webgl2_limits() {
    webgl2_stage().iter_mut().for_each(assert_any_morphs_into_any_without_a_jump);
}

#[test]
fn a_string_and_a_mesh_are_fitted_and_coloured() {
    let mut stage = Stage::new();
    stage.camera();
    let entity =
        spawn(&mut stage, ParticleFigure::Text { text: "I I I".into(), font: default(), color: props::RED });
    let words =
        edit(&mut stage, entity, |particles| (particles.density, particles.particle_size) = (64, 1.5));
    assert!(
        (96.0..101.0).contains(&words.bounds().width()) && words.bounds().height() < 40.0,
        "{:?}",
        words.bounds()
    );
    assert!(words.blobs(|pixel| pixel.x > 0.3).len() == 3 && words.mean().y == 0.0);

    let texture = stage.add_asset(props::halves([255, 255, 0, 255], [0; 4]));
    let cut_out = StandardMaterial {
        base_color_texture: Some(texture),
        alpha_mode: AlphaMode::Mask(0.5),
        ..props::unlit(props::GREEN)
    };
    let (card, cut_out) =
        (Mesh::from(Rectangle::new(20.0, 10.0)).translated_by(Vec3::splat(50.0)), stage.add_asset(cut_out));
    let figure = ParticleFigure::mesh(stage.add_asset(card), cut_out.clone());
    edit(&mut stage, entity, |particles| particles.figure = Some(figure));
    let half = ready(&mut stage, entity);
    assert!(
        half.bounds().min.distance(Vec2::new(16.0, 40.0)) < 3.0
            && half.bounds().max.distance(Vec2::new(64.0, 88.0)) < 3.0
    );
    assert!(half.around([40, 64], 16).mean().abs_diff_eq(Vec3::Y, 0.1));

    stage.resource_mut::<Assets<StandardMaterial>>().get_mut(&cut_out).unwrap().base_color = props::RED;
    stage.wait_until(|world| {
        world.query::<&PictureParticles>().iter(world).all(|particles| !particles.is_preparing())
    });
    assert!(ready(&mut stage, entity).around([40, 64], 16).mean().abs_diff_eq(Vec3::X, 0.1));
}

#[test]
fn the_pointer_pushes_them_on_the_way() {
    let mut stage = Stage::new();
    stage.camera();
    let [white, red] = [[255; 4], [255, 0, 0, 255]].map(|color| flat(&mut stage, 4, 4, color));
    let (entity, pointer) = (spawn(&mut stage, white), stage.pointer());
    morph(&mut stage, entity, red);
    stage.step(1.0);
    let still = edit(&mut stage, entity, |particles| {
        (particles.playback.paused, particles.lift, particles.push) = (true, 0.5, 0.0)
    });
    stage.sweep(pointer, [20.0, 36.0], [60.0, 36.0], 0.2, 60);
    let changes = stage.last_frame().changes(&still);
    assert!(
        changes.crop([24, 30], [32, 12]).brightness() > 0.03
            && changes.crop([0, 70], [128, 58]).drawn().is_empty()
    );
}

#[test]
fn a_quarter_of_a_million_are_paired_over_many_frames_while_the_old_picture_shows() {
    let mut stage = Stage::sized(32, 32);
    stage.camera();
    let [white, red] = [[255; 4], [255, 0, 0, 255]].map(|color| flat(&mut stage, 500, 500, color));
    let entity = spawn(&mut stage, white);
    let before = edit(&mut stage, entity, |particles| particles.density = 500);
    stage.get_mut::<PictureParticles>(entity).unwrap().morph_to(red);
    assert!(stage.frame(5.0) == before && stage.get::<PictureParticles>(entity).unwrap().is_preparing());
    assert!(ready(&mut stage, entity).difference(&before) < 0.5);
    assert!(stage.frame(1.0).mean().y < 0.6 * before.mean().y && stage.resource::<Ended>().0 == 0);
}

#[test]
fn what_cannot_be_paired_is_scattered_and_what_cannot_be_shown_is_named() {
    let mut stage = Stage::new();
    stage.camera();
    let white = flat(&mut stage, 4, 4, [255; 4]);
    let entity = spawn(&mut stage, white);
    let unread = Image {
        asset_usage: RenderAssetUsages::RENDER_WORLD,
        ..props::picture(4, 4, |_, _| [255, 0, 0, 255])
    };
    let unread = stage.add_asset(unread);
    stage.shot();
    morph(&mut stage, entity, unread);
    stage.step(2.1);
    assert!(
        stage.shot().at([66, 66]) == Vec3::X
            && stage.resource::<Ended>().0 == 1
            && stage.warnings().is_empty()
    );

    let lines = stage.add_asset(Mesh::from(Segment3d::default()));
    for (figure, cause) in
        [(ParticleFigure::bare_mesh(lines), "triangles"), ("x".repeat(1001).into(), "1000 characters")]
    {
        morph(&mut stage, entity, figure);
        stage.step(2.1);
        assert!(stage.shot().drawn().is_empty());
        assert!(matches!(&stage.warnings()[..], [only] if only.contains(cause)), "{cause}");
    }
    morph(&mut stage, entity, " ");
    assert!(stage.frame(2.1).drawn().is_empty() && stage.resource::<Ended>().0 == 4);
}

#[test]
fn nothing_blinks_while_the_shader_of_a_morph_or_a_shatter_compiles() {
    let mut stage = Stage::with(Setup { background_compilation: true, ..default() });
    stage.camera_2d();
    let [white, red] = [[255; 4], [255, 0, 0, 255]].map(|color| flat(&mut stage, 8, 8, color));
    let particles =
        PictureParticles { size: 40.0, density: 6, transition_time: 0.1, ..PictureParticles::of(white) };
    let particles = stage.spawn((particles, Transform::from_xyz(-32.0, 0.0, 0.0))).id();
    let sprite = Sprite { custom_size: Some(Vec2::splat(16.0)), ..Sprite::from_image(red.clone()) };
    let sprite = stage.spawn((sprite, Transform::from_xyz(32.0, 0.0, 0.0))).id();
    stage.shot();
    stage.get_mut::<PictureParticles>(particles).unwrap().morph_to(red);
    stage.put(sprite, Shatter::burst(5.0));
    for frame in 0..20 {
        let picture = stage.frame(0.02);
        assert!(
            [0, 64].iter().all(|left| picture.crop([*left, 0], [64, 128]).drawn().len() > 100),
            "{frame}"
        );
    }
}
