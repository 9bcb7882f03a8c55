//! What the particles make of each kind of picture.

use bevy::{
    asset::RenderAssetUsages,
    camera::{RenderTarget, visibility::RenderLayers},
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_shaderworks::prelude::*;

use super::{WHITE, edit, sparse, stage_with};
use crate::harness::{CENTER, Stage, headless::Headless, props};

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
