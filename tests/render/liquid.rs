//! The liquid painting.

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use crate::{
    harness::{CENTER, Picture, Setup, Stage, props},
    patterns::on_each_target,
};

fn still(liquid: LiquidMaterial) -> LiquidMaterial {
    LiquidMaterial { playback: Playback { paused: true, ..liquid.playback.clone() }, ..liquid }
}

fn background(stage: &mut Stage, camera: Entity, liquid: LiquidMaterial) -> Picture {
    stage.put(camera, LiquidBackground(liquid));
    stage.shot()
}

#[test]
fn hovering_and_pressing_match_the_values_set_from_code_and_then_settle() {
    for (on_mesh, rate) in [(false, 30), (true, 120)] {
        let mut stage = Stage::new();
        let camera = stage.camera();
        let pointer = stage.pointer();
        let hovered =
            background(&mut stage, camera, LiquidMaterial { pointer: Vec2::new(-0.25, 0.125), ..default() });
        let pressed = background(
            &mut stage,
            camera,
            LiquidMaterial { pointer: Vec2::new(-0.25, 0.125), press: 1.9, ..default() },
        );
        let first = background(&mut stage, camera, still(default()));
        if on_mesh {
            stage.entity_mut(camera).remove::<LiquidBackground>();
            stage.mesh(Rectangle::from_length(4.0), still(default()));
            assert!(stage.shot().difference(&first) < 0.1);
        }
        assert!(hovered.difference(&first) > 3.0 && pressed.difference(&hovered) > 3.0);

        stage.sweep(pointer, [40.0, 70.0], [72.0, 54.0], 0.1, rate);
        assert!(stage.frame(1.0).difference(&hovered) < 0.2, "it holds while the pointer rests");
        if let Some(mut background) = stage.get_mut::<LiquidBackground>(camera) {
            background.set_changed();
            assert!(stage.frame(0.0).difference(&hovered) < 0.2, "and through an edit");
        }
        stage.press(pointer, true);
        stage.play(0.5, rate);
        assert!(stage.last_frame().difference(&pressed) < 0.2);

        stage.press(pointer, false);
        stage.point(pointer, [-9.0, -9.0]);
        assert!(stage.frame(0.5).difference(&first) > 1.0 && stage.frame(0.5).difference(&first) < 0.1);
    }
}

#[test]
fn a_stir_is_local_and_settles() {
    let mut stage = Stage::new();
    let camera = stage.camera_2d();
    let pointer = stage.pointer();
    let first = background(&mut stage, camera, still(LiquidMaterial::ocean()));
    // There and back, so that hovering adds nothing.
    stage.sweep(pointer, [20.0, 30.0], [70.0, 30.0], 0.2, 30);
    stage.sweep(pointer, [70.0, 30.0], [20.0, 30.0], 0.2, 30);
    let stirred = stage.last_frame();
    let part = |picture: &Picture, top| picture.crop([20, top], [50, 16]);
    assert!(
        part(&stirred, 22).difference(&part(&first, 22)) > 3.0
            && part(&stirred, 60).difference(&part(&first, 60)) < 0.05
    );
    assert!(stage.frame(5.0).difference(&first) < 0.05);

    background(&mut stage, camera, LiquidMaterial { interactive: false, ..LiquidMaterial::ocean() });
    assert!(
        !stage.entity(camera).contains::<PointerPlane>() && !stage.entity(camera).contains::<TrailImages>()
    );
}

#[test]
fn every_target_shows_the_same_painting_and_a_background_stays_behind() {
    let [in_3d, in_2d, in_ui] = on_each_target(LiquidMaterial::orchid());
    assert!(in_3d.mean().x > 0.02 && in_3d.difference(&in_2d) < 0.1 && in_3d.difference(&in_ui) < 0.1);

    let mut stage = Stage::new();
    stage.mesh(props::wall(0.5), props::unlit(props::GREEN));
    stage.spawn(Sprite::from_color(props::GREEN, Vec2::splat(16.0)));
    for spawn in [Stage::camera, Stage::camera_2d] {
        let camera = spawn(&mut stage);
        stage.put(camera, Progress(0.6));
        let picture = background(&mut stage, camera, LiquidMaterial::orchid());
        assert!(
            picture.at(CENTER) == Vec3::Y
                && picture.crop([0, 0], [128, 50]).difference(&in_3d.crop([0, 0], [128, 50])) < 0.1
        );
        stage.despawn(camera);
    }
}

#[test]
fn the_composition_is_the_same_at_any_resolution_and_quality() {
    let blocks = |size: UVec2, quality| {
        let mut stage = Stage::sized(size.x, size.y);
        let camera = stage.camera_2d();
        let picture = background(&mut stage, camera, LiquidMaterial { quality, ..default() });
        let pixels =
            (0..64).map(|block| picture.crop(UVec2::new(block % 8, block / 8) * size / 8, size / 8).mean());
        Picture { size: UVec2::splat(8), pixels: pixels.collect() }
    };
    let wanted = blocks(UVec2::splat(128), LiquidQuality::Full);
    for (size, quality, levels) in [
        ([384, 216], LiquidQuality::High, 0.7),
        ([128, 128], LiquidQuality::Medium, 2.0),
        ([128, 128], LiquidQuality::Low, 4.0),
    ] {
        let difference = blocks(size.into(), quality).difference(&wanted);
        assert!(difference < levels, "{quality:?}: {difference}");
    }
}

#[test]
fn presets_and_seeds_differ_clearly_and_emissive_passes_white() {
    let mut stage = Stage::with(Setup { float_target: true, ..default() });
    let camera = stage.camera_2d();
    stage.put(camera, bevy::camera::Hdr);
    let looks = LiquidMaterial::presets()
        .into_iter()
        .chain([("another seed", LiquidMaterial { seed: 1, ..default() })]);
    let pictures: Vec<_> = looks.map(|(name, look)| (name, background(&mut stage, camera, look))).collect();
    for (index, (name, picture)) in pictures.iter().enumerate() {
        pictures[..index]
            .iter()
            .for_each(|(other, earlier)| assert!(picture.difference(earlier) > 10.0, "{name} and {other}"));
    }
    let bright = background(&mut stage, camera, LiquidMaterial { emissive_strength: 8.0, ..default() });
    assert!(
        (bright.brightness() / pictures[0].1.brightness() - 8.0).abs() < 0.1
            && !bright.places(|pixel| pixel.x > 1.5).is_empty()
    );
}

#[test]
fn a_dark_gradient_is_dithered_into_no_bands() {
    let mut stage = Stage::new();
    let camera = stage.camera_2d();
    let picture = background(
        &mut stage,
        camera,
        LiquidMaterial { scale: Vec2::splat(0.01), emissive_strength: 0.1, ..default() },
    );
    let flat_blocks = (0..256).filter(|block| {
        picture
            .crop([block % 16 * 8, block / 16 * 8], [8, 8])
            .pixels
            .windows(2)
            .all(|pair| pair[0] == pair[1])
    });
    assert!(flat_blocks.count() < 40);
}

#[test]
fn object_mapping_has_no_seam_where_uvs_have_one() {
    let mut stage = Stage::new();
    stage.camera_at(Vec3::X * 3.0);
    let mut sharpest_step = |mapping| {
        let ball = stage.mesh(
            props::ball(),
            LiquidMaterial { mapping, scale: Vec2::splat(0.5), veins: 200.0, ..LiquidMaterial::ocean() },
        );
        let picture = stage.shot();
        stage.despawn(ball);
        assert!(picture.around(CENTER, 36).contrast() > 0.01);
        let rows =
            (30..98).map(|y| picture.crop([30, y], [68, 1]).difference(&picture.crop([30, y + 1], [68, 1])));
        let columns =
            (30..98).map(|x| picture.crop([x, 30], [1, 68]).difference(&picture.crop([x + 1, 30], [1, 68])));
        rows.chain(columns).fold(0.0, f32::max)
    };
    let (by_uv, by_position) = (sharpest_step(LiquidMapping::Uv), sharpest_step(LiquidMapping::Object));
    assert!(by_position < 4.0 && by_uv > 2.0 * by_position, "{by_uv}, {by_position}");
}

#[test]
fn tiles_of_one_liquid_share_one_map_and_any_of_them_stirs_it() {
    let mut stage = Stage::only_3d(128);
    stage.camera();
    let pointer = stage.pointer();
    let tile = (
        Mesh3d(stage.add_asset(Rectangle::from_length(1.0))),
        MeshMaterial3d::<LiquidMaterial>(stage.add_asset(still(LiquidMaterial::ocean()))),
    );
    for index in 0..16_u8 {
        stage.spawn((
            tile.clone(),
            Transform::from_xyz(f32::from(index % 4) - 1.5, f32::from(index / 4) - 1.5, 0.0),
        ));
    }
    let first = stage.shot();
    assert_eq!(stage.query::<&TrailMap>().iter(&stage).count(), 1);
    stage.sweep(pointer, [70.0, 48.0], [90.0, 48.0], 0.2, 30);
    stage.sweep(pointer, [90.0, 48.0], [70.0, 48.0], 0.2, 30);
    assert!(stage.last_frame().difference(&first) > 1.0);
}
