//! Picture particles.

mod morphs;
mod pictures;
mod pixel_art;

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use crate::harness::{CENTER, Picture, Stage, props, webgl2_stage};

const WHITE: [u8; 4] = [255; 4];

fn flat(stage: &mut Stage, width: u32, height: u32, color: [u8; 4]) -> Handle<Image> {
    stage.add_asset(props::picture(width, height, |_, _| color))
}

/// Discs 12 pixels apart and 6 wide, in the picture's colours.
fn sparse(picture: Handle<Image>) -> PictureParticles {
    PictureParticles {
        size: 3.0,
        density: 9,
        particle_size: 0.5,
        size_by_brightness: 0.0,
        coloring: ParticleColoring::Picture,
        ..PictureParticles::new(picture)
    }
}

fn stage_with(settings: impl FnOnce(PictureParticles) -> PictureParticles) -> (Stage, Entity) {
    let mut stage = Stage::new();
    stage.camera();
    let picture = flat(&mut stage, 4, 4, WHITE);
    let particles = stage.spawn(settings(sparse(picture))).id();
    (stage, particles)
}

fn edit(stage: &mut Stage, entity: Entity, edit: impl FnOnce(&mut PictureParticles)) -> Picture {
    edit(&mut stage.get_mut::<PictureParticles>(entity).unwrap());
    stage.shot()
}

#[test]
fn particles_under_the_pointer_move_the_others_stay_and_all_return_exactly() {
    let (mut stage, _) = stage_with(|sparse| PictureParticles { density: 25, lift: 0.5, ..sparse });
    let pointer = stage.pointer();
    let first = stage.shot();
    stage.sweep(pointer, [20.0, 36.0], [60.0, 36.0], 0.2, 60);
    let changes = stage.last_frame().changes(&first);
    assert!(changes.crop([24, 30], [32, 12]).brightness() > 0.05);
    assert!(
        changes.crop([0, 56], [128, 72]).drawn().is_empty()
            && changes.crop([80, 0], [48, 128]).drawn().is_empty()
    );
    stage.play(5.0, 10);
    assert!(stage.last_frame() == first);
}

#[test]
fn push_carries_them_along_the_stroke_even_into_view() {
    let (mut stage, particles) =
        stage_with(|sparse| PictureParticles { size: 1.0, lift: 0.0, push: 3.0, ..sparse });
    stage.put(
        particles,
        (Transform::from_xyz(-3.0, 0.0, 0.0), TrailMap { radius: 0.5, full_speed: 0.5, ..default() }),
    );
    assert!(stage.shot().drawn().is_empty());
    let brush = stage.spawn(TrailBrush::default()).id();
    for frame in 0..10 {
        stage.put(brush, Transform::from_xyz(-3.5 + 0.1 * frame as f32, 0.0, 0.0));
        stage.step(0.02);
    }
    let carried = stage.last_frame().bounds();
    assert!(carried.max.x > 16.0 && carried.height() < 40.0, "{carried:?}");
}

#[test]
fn each_setting_changes_what_it_names() {
    let (mut stage, particles) = stage_with(|sparse| PictureParticles { density: 3, size: 2.0, ..sparse });
    let area = |picture: &Picture| picture.around(CENTER, 16).brightness() * 1024.0;
    let disc = stage.shot();
    assert!(
        (area(&disc) - 201.0).abs() < 3.0 && disc.places(|pixel| (0.1..0.9).contains(&pixel.x)).len() > 200,
        "a smooth disc of radius 8"
    );
    assert!(
        (area(&edit(&mut stage, particles, |particles| particles.shape = ParticleShape::Square)) - 256.0)
            .abs()
            < 3.0
    );

    let dim = flat(&mut stage, 1, 1, [64, 64, 64, 255]);
    let tinted = edit(&mut stage, particles, |particles| {
        (particles.picture, particles.size_by_brightness, particles.coloring, particles.tint) =
            (dim, 1.0, ParticleColoring::Tint, props::RED);
    });
    assert!(tinted.at(CENTER) == Vec3::X && (3.0 * area(&tinted) - 16.0).abs() < 1.0);
    assert!(
        (3.0 * area(&edit(&mut stage, particles, |particles| particles.dark_on_light = true)) - 144.0).abs()
            < 3.0
    );

    stage.insert_resource(ClearColor(props::BLUE));
    assert_eq!(stage.shot().at(CENTER), Vec3::X);
    assert_eq!(
        edit(&mut stage, particles, |particles| particles.blending = Blending::Additive).at(CENTER),
        Vec3::X + Vec3::Z
    );
}

#[test]
fn discs_stay_round_on_a_slanted_plane_in_a_wide_view() {
    let mut stage = Stage::sized(256, 128);
    stage.camera();
    let picture = flat(&mut stage, 1, 1, WHITE);
    let turned = Transform::from_rotation(Quat::from_rotation_y(1.0));
    stage.spawn((PictureParticles { density: 3, particle_size: 0.3, ..sparse(picture) }, turned));
    let disc = stage.shot().around([128, 64], 12).bounds();
    assert!(disc.width() == disc.height() && (14.0..=16.0).contains(&disc.width()), "{disc:?}");
}

fn assert_even_tone(stage: &mut Stage, density: u32, msaa: Msaa) {
    let camera = stage.camera();
    stage.put(camera, msaa);
    let picture = flat(stage, 1, 1, WHITE);
    let particles = stage
        .spawn((
            PictureParticles { density, ..sparse(picture) },
            Transform::from_rotation(Quat::from_rotation_z(0.1)),
        ))
        .id();
    let patch = stage.shot().around(CENTER, 40);
    let (tone, ripple) = (patch.brightness(), patch.contrast());
    assert!(
        (tone - std::f32::consts::PI / 16.0).abs() < 0.01 && ripple < 0.015,
        "{density}: {tone} ± {ripple}"
    );
    stage.despawn(particles);
    stage.despawn(camera);
}

#[test]
fn a_dense_grid_from_afar_is_an_even_tone() {
    let mut stage = Stage::new();
    for (density, msaa) in [(61, Msaa::Off), (97, Msaa::Sample4), (230, Msaa::Off)] {
        assert_even_tone(&mut stage, density, msaa);
    }
}

#[test]
fn a_million_draw_under_webgl2_limits() {
    if let Some(mut stage) = webgl2_stage() {
        assert_even_tone(&mut stage, 1000, Msaa::Off);
    }
}

#[test]
fn a_transition_scatters_one_picture_into_the_next_in_its_time() {
    let (mut stage, particles) = stage_with(|sparse| sparse);
    let [red, green] = [(4, [255, 0, 0, 255]), (2, [0, 255, 0, 255])]
        .map(|(height, color)| flat(&mut stage, 4, height, color));
    let last = edit(&mut stage, particles, |particles| particles.picture = green.clone());
    let first = edit(&mut stage, particles, |particles| particles.picture = red);
    assert!(edit(&mut stage, particles, |particles| particles.transition_to(green)) == first);
    let middle = stage.frame(1.0);
    assert!(
        middle.mean().x > 0.01
            && middle.mean().y > 0.01
            && middle.difference(&first) > 5.0
            && middle.difference(&last) > 5.0
    );
    assert!(stage.get::<PictureParticles>(particles).unwrap().is_transitioning());
    assert!(
        stage.frame(1.01) == last && !stage.get::<PictureParticles>(particles).unwrap().is_transitioning()
    );

    edit(&mut stage, particles, PictureParticles::scatter_out);
    assert!(stage.frame(1.0).silhouette_difference(&last) > 200 && stage.frame(1.01).drawn().is_empty());
    edit(&mut stage, particles, PictureParticles::scatter_in);
    assert!(stage.frame(1.0) != last && stage.frame(1.01) == last);

    stage.entity_mut(particles).remove::<PictureParticles>();
    assert!(stage.shot().drawn().is_empty() && stage.mesh_count() == 0);
}

#[test]
fn spread_is_how_far_they_stray_sideways_as_they_rise() {
    let (mut stage, particles) =
        stage_with(|sparse| PictureParticles { size: 0.5, lift: 1.0, spread: 0.0, push: 0.0, ..sparse });
    let camera = stage.query_filtered::<Entity, With<Camera>>().single(&stage).unwrap();
    // Seen head on without perspective, a rise alone changes nothing.
    let lens = OrthographicProjection { scale: 1.0 / 32.0, ..OrthographicProjection::default_3d() };
    stage.put(camera, Projection::from(lens));
    stage.put(particles, TrailMap { radius: 1.0, full_speed: 0.1, ..default() });
    let resting = stage.shot().bounds();
    let pointer = stage.pointer();
    stage.sweep(pointer, [58.0, 64.0], [70.0, 64.0], 0.2, 60);
    assert_eq!(stage.shot().bounds(), resting);
    let [little, much] = [0.2, 1.0].map(|spread| {
        edit(&mut stage, particles, |settings| settings.spread = spread).bounds().width() - resting.width()
    });
    // At 1 they leave at 45 degrees, so by 0.71 of `lift` at most.
    assert!(little > 2.0 && much > 2.5 * little && much < 2.0 * 0.71 * 32.0 + 2.0, "{little}, {much}");
}

#[test]
fn overlapping_discs_show_no_seams_at_any_slant() {
    // More than one chunk.
    let (mut stage, particles) =
        stage_with(|sparse| PictureParticles { size: 12.0, density: 120, particle_size: 1.6, ..sparse });
    for turn in [
        Quat::from_rotation_x(0.9),
        Quat::from_rotation_y(0.9),
        Quat::from_axis_angle(vec3(0.6, 0.8, 0.0), 0.9),
    ] {
        for turn in [turn, turn.inverse()] {
            stage.put(particles, Transform::from_rotation(turn).with_scale(Vec3::splat(2.0)));
            let brightness = stage.shot().around(CENTER, 40).brightness();
            assert!(brightness > 0.98, "{brightness} at {turn}");
        }
    }
}
