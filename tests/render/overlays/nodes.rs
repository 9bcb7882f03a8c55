//! On UI nodes.

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use super::{
    fade,
    flat::{assert_in_whole_texels, pixel_art},
    full_flash, square_node, yellow_gradient, yellow_image,
};
use crate::harness::{Stage, props};

#[test]
fn a_node_of_pixel_art_has_whole_texels_under_a_3d_camera_too() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    stage.put(camera, Msaa::Sample4);
    let (sheet, atlas) = pixel_art(&mut stage);
    let node = stage.spawn((square_node(), ImageNode::from_atlas_image(sheet, atlas))).id();
    assert_in_whole_texels(&mut stage, node);
}

#[test]
fn a_node_keeps_its_corners_and_its_clip_and_so_does_its_outline() {
    let mut stage = Stage::new();
    stage.camera_2d();
    let window =
        stage.spawn(Node { width: px(80), height: px(128), overflow: Overflow::clip(), ..default() }).id();
    let node = Node { border_radius: BorderRadius::all(px(20)), flex_shrink: 0.0, ..square_node() };
    let image = ImageNode::new(yellow_image(&mut stage));
    let card = stage.spawn((node, image, ChildOf(window))).id();
    let plain = stage.shot();
    stage.put(card, full_flash(props::RED));
    let flashed = stage.shot();
    assert!(
        flashed.silhouette_difference(&plain) < 6
            && flashed.at([34, 34]) == Vec3::ZERO
            && flashed.at([64, 64]) == Vec3::X
    );
    stage.put(card, Outlined::new(props::BLUE, 4.0));
    let outlined = stage.shot();
    assert!(
        outlined.at([30, 64]).z > 0.95
            && outlined.at([32, 32]) == Vec3::ZERO
            && outlined.bounds().max.x <= 80.0
    );
}

#[test]
fn a_tree_fades_as_one_picture_and_keeps_its_place_among_other_nodes() {
    let mut stage = Stage::new();
    stage.camera_2d();
    let strip = |left, color| {
        (
            Node {
                position_type: PositionType::Absolute,
                left: px(left),
                width: px(16),
                height: px(128),
                ..default()
            },
            BackgroundColor(color),
        )
    };
    let child = (Node { width: px(32), ..default() }, BackgroundColor(props::GREEN));
    let menu = (square_node(), BackgroundColor(props::RED), fade(FadeForm::Opacity, 0.5), children![child]);
    stage.spawn((Node::default(), children![strip(64, props::BLUE), menu, strip(80, Color::WHITE)]));
    let picture = stage.shot();
    for (x, color) in [(48, vec3(0.0, 0.5, 0.0)), (72, vec3(0.5, 0.0, 0.5)), (88, Vec3::ONE)] {
        assert!(picture.at([x, 64]).distance(color) < 0.02, "{} at {x}", picture.at([x, 64]));
    }
}

#[test]
fn nodes_that_share_a_material_each_have_their_own_progress_and_their_border() {
    let mut stage = Stage::sized(128, 64);
    stage.camera_2d();
    let dial = SectorMaterial {
        track_color: Color::NONE,
        ramp: Ramp::even([props::RED]),
        ..SectorMaterial::cooldown()
    };
    let dial = MaterialNode::<SectorMaterial>(stage.add_asset(dial));
    let bar = stage.spawn(Node::default()).id();
    let node = Node { width: px(64), height: px(64), border: px(1).all(), ..default() };
    let nodes =
        [0.25, 0.75].map(|fill| stage.spawn((node.clone(), dial.clone(), Progress(fill), ChildOf(bar))).id());
    let ratio = |stage: &mut Stage| {
        let picture = stage.shot();
        picture.crop([64, 0], [64, 64]).mean().x / picture.crop([0, 0], [64, 64]).mean().x
    };
    assert!((ratio(&mut stage) - 3.0).abs() < 0.2);
    stage.put(nodes[1], Progress(0.5));
    assert!((ratio(&mut stage) - 2.0).abs() < 0.15);
    stage.despawn(bar);

    let face = MaterialNode::<GradientMaterial>(stage.add_asset(yellow_gradient()));
    let button = Node {
        width: px(64),
        height: px(64),
        border: px(8).all().with_left(px(3)),
        border_radius: BorderRadius::all(px(16)),
        ..default()
    };
    let button = stage.spawn((button, BorderColor::all(props::BLUE), BackgroundColor(super::YELLOW))).id();
    let wanted = stage.shot();
    stage.put(button, (BackgroundColor(Color::NONE), face, Progress(1.0)));
    let difference = stage.shot().difference(&wanted);
    assert!(difference < 0.3, "{difference}");
}
