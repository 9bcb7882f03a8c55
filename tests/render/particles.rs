//! Picture particles.

use bevy::{
    asset::RenderAssetUsages,
    camera::{RenderTarget, visibility::RenderLayers},
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_shaderworks::prelude::*;

use crate::harness::{CENTER, Picture, Stage, headless::Headless, props, webgl2_stage};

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
fn the_grid_and_the_plane_follow_a_picture_that_loads_late_or_changes_size() {
    let (mut stage, particles) = stage_with(|sparse| sparse);
    let late = stage.resource::<Assets<Image>>().reserve_handle();
    assert!(edit(&mut stage, particles, |particles| particles.picture = late.clone()).drawn().is_empty());
    for (width, height, color, count) in [
        (40, 20, [255, 0, 0, 255], 45),
        (10, 40, [0, 255, 0, 255], 27),
        (20, 80, [0, 0, 255, 255], 27),
        (1, 1, WHITE, 81),
    ] {
        stage
            .resource_mut::<Assets<Image>>()
            .insert(&late, props::picture(width, height, |_, _| color))
            .unwrap();
        stage.play(0.2, 10);
        let picture = stage.frame(0.1);
        assert_eq!(picture.blobs(|pixel| pixel.max_element() > 0.5).len(), count);
        assert_eq!(picture.levels(CENTER).round().as_u8vec3().to_array(), color[..3]);
        assert_eq!(
            stage.get::<PointerPlane>(particles).unwrap().size,
            UVec2::new(width, height).as_vec2() * 3.0 / width.max(height) as f32
        );
    }
}

#[test]
fn a_picture_that_fails_to_load_gives_one_message() {
    let (mut stage, particles) = stage_with(|sparse| sparse);
    stage.shot();
    let missing = stage.load_asset("missing.png");
    stage.get_mut::<PictureParticles>(particles).unwrap().transition_to(missing.clone());
    let error = stage.app.settle(|_| false).unwrap_err();
    assert!(error.contains("missing.png"), "{error}");
    stage.play(3.0, 10);
    assert!(
        stage.warnings().is_empty() && !stage.get::<PictureParticles>(particles).unwrap().is_transitioning()
    );
}

/// Two pixels: grey at a third of white, then transparent where the type has alpha and black where not.
fn png(color: png::ColorType, depth: png::BitDepth) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    let mut row: Vec<u8> = match color {
        png::ColorType::Grayscale => vec![0x55, 0],
        png::ColorType::GrayscaleAlpha => vec![0x55, 255, 0x55, 0],
        png::ColorType::Rgb => vec![0x55, 0x55, 0x55, 0, 0, 0],
        png::ColorType::Rgba => vec![0x55, 0x55, 0x55, 255, 0x55, 0x55, 0x55, 0],
        png::ColorType::Indexed => {
            encoder.set_palette(vec![0x55; 6]);
            encoder.set_trns(vec![0, 255]);
            vec![1, 0]
        }
    };
    match depth as u8 {
        16 => row = row.iter().flat_map(|byte| [*byte; 2]).collect(),
        8 => {}
        bits => row = vec![(row[0] & ((1 << bits) - 1)) << (8 - bits)],
    }
    encoder.write_header().unwrap().write_image_data(&row).unwrap();
    bytes
}

#[test]
fn the_same_picture_looks_the_same_in_every_format() {
    use png::{BitDepth::*, ColorType::*};
    let (mut stage, particles) =
        stage_with(|sparse| PictureParticles { density: 2, particle_size: 0.2, size: 2.0, ..sparse });
    let decode = |bytes: &[u8], extension, usage| {
        Image::from_buffer(
            bytes,
            bevy::image::ImageType::Extension(extension),
            default(),
            true,
            default(),
            usage,
        )
        .unwrap()
    };
    let depths: [(_, &[_]); 5] = [
        (Grayscale, &[Two, Four, Eight, Sixteen]),
        (GrayscaleAlpha, &[Eight, Sixteen]),
        (Rgb, &[Eight, Sixteen]),
        (Rgba, &[Eight, Sixteen]),
        (Indexed, &[One, Two, Four, Eight]),
    ];
    let mut pictures = Vec::new();
    for (color, depth) in
        depths.into_iter().flat_map(|(color, depths)| depths.iter().map(move |depth| (color, *depth)))
    {
        for usage in [default(), RenderAssetUsages::RENDER_WORLD] {
            pictures
                .push((format!("{color:?} {depth:?} {usage:?}"), decode(&png(color, depth), "png", usage)));
        }
    }
    let mut jpeg = Vec::new();
    let halves = image::GrayImage::from_fn(16, 8, |x, _| image::Luma([if x < 8 { 0x55 } else { 0 }]));
    image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 100).encode_image(&halves).unwrap();
    pictures.push(("JPEG".into(), decode(&jpeg, "jpg", default())));
    let raw = |width, data: Vec<u8>, format| {
        let size = Extent3d { width, height: width / 2, ..default() };
        Image { data: Some(data), ..Image::new_uninit(size, TextureDimension::D2, format, default()) }
    };
    // Two blocks, each of one RGB565 colour.
    pictures.push((
        "BC1".into(),
        raw(8, [[0xaa, 0x52, 0, 0, 0, 0, 0, 0], [0; 8]].concat(), TextureFormat::Bc1RgbaUnormSrgb),
    ));
    let light = Color::srgb_u8(0x55, 0, 0).to_linear().red;
    pictures.push((
        "float".into(),
        raw(
            2,
            bytemuck::cast_slice(&[light, light, light, 1.0, 1.0, 1.0, 1.0, 0.0]).to_vec(),
            TextureFormat::Rgba32Float,
        ),
    ));

    for (name, image) in pictures {
        let picture = stage.add_asset(image);
        let shown = edit(&mut stage, particles, |particles| particles.picture = picture);
        let grey = shown.levels([32, 48]);
        assert!((grey - 85.0).abs().max_element() <= 3.0, "{name} is {grey}");
        assert!(shown.crop([64, 0], [64, 128]).drawn().is_empty(), "{name} draws its empty half");
    }
}

#[test]
fn a_cameras_live_picture_shows() {
    let (mut stage, particles) = stage_with(|sparse| sparse);
    let live = stage.add_asset(Image::new_target_texture(
        16,
        16,
        TextureFormat::Rgba8Unorm,
        Some(TextureFormat::Rgba8UnormSrgb),
    ));
    let source = stage
        .spawn((
            Camera2d,
            Camera { order: -1, ..default() },
            RenderTarget::from(live.clone()),
            RenderLayers::none(),
        ))
        .id();
    edit(&mut stage, particles, |particles| particles.picture = live);
    for color in [Color::srgb(0.5, 0.2, 0.8), props::GREEN] {
        stage.get_mut::<Camera>(source).unwrap().clear_color = color.into();
        let shown = stage.shot().at(CENTER);
        assert!(shown.distance(color.to_linear().to_vec3()) < 0.01, "{shown}");
    }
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
    assert!(stage.shot().drawn().is_empty() && stage.get::<Children>(particles).is_none());
}

#[test]
fn a_transparent_pixels_colour_leaves_no_fringe() {
    let mut stage = Stage::new();
    stage.camera();
    let halves = props::picture(2, 2, |x, _| if x == 0 { [255, 0, 0, 255] } else { [0, 255, 0, 0] });
    let picture = stage.add_asset(halves);
    stage.spawn(sparse(picture));
    let shot = stage.shot();
    assert!(!shot.places(|color| color.x > 0.9).is_empty());
    assert!(shot.places(|color| color.y > 0.01).is_empty());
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

#[test]
fn a_fine_weave_is_an_even_tone() {
    let mut stage = Stage::new();
    stage.camera();
    for upright in [false, true] {
        let weave = props::picture(1000, 1000, |x, y| {
            if [y, x][usize::from(upright)] % 5 < 2 { WHITE } else { [0, 0, 0, 255] }
        });
        let weave = stage.add_asset(weave);
        let particles =
            stage.spawn(PictureParticles { density: 64, particle_size: 1.5, ..sparse(weave) }).id();
        let patch = stage.shot().around(CENTER, 40);
        assert!((patch.brightness() - 0.4).abs() < 0.03 && patch.contrast() < 0.07, "{}", patch.contrast());
        stage.despawn(particles);
    }
}

#[test]
fn sixteen_bit_grey_is_filtered_as_its_eight_bit_twin_is() {
    let mut stage = Stage::new();
    stage.camera();
    let checks =
        image::DynamicImage::from(image::GrayImage::from_fn(3, 3, |x, y| [255 * ((x + y) % 2) as u8].into()));
    let [eight, sixteen] = [checks.clone(), checks.into_luma16().into()].map(|checks| {
        let picture = stage.add_asset(Image::from_dynamic(checks, true, default()));
        let particles = stage.spawn(sparse(picture)).id();
        let shot = stage.shot();
        stage.despawn(particles);
        shot
    });
    assert!(eight.drawn().len() > 500 && sixteen.difference(&eight) < 0.02);
}

#[test]
fn an_atlas_shows_one_frame_in_its_own_shape_with_none_of_its_neighbour() {
    let mut stage = Stage::new();
    stage.camera();
    let sheet = stage.add_asset(props::halves([255, 0, 0, 255], [0, 0, 255, 255]));
    let layout = stage.add_asset(TextureAtlasLayout::from_grid(UVec2::new(16, 32), 2, 1, None, None));
    let particles = stage.spawn(PictureParticles { atlas: Some(layout.into()), ..sparse(sheet) }).id();
    let first = stage.shot();
    let show = |stage: &mut Stage, index| {
        edit(stage, particles, |settings| settings.atlas.as_mut().unwrap().index = index)
    };
    let second = show(&mut stage, 1);
    assert!(first.mean().x > 0.01 && first.mean().z == 0.0 && second.mean() == first.mean().zyx());
    assert!((first.bounds().size() - vec2(54.0, 102.0)).length() < 3.0);
    assert!(show(&mut stage, 2).drawn().is_empty());
    assert!(matches!(&stage.warnings()[..], [only] if only.contains("atlas")));
}
