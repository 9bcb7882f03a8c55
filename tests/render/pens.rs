//! `Pen`, and the lines of characters. Scenes are white on white, as those of `InkLines` are.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use crate::{
    harness::{CENTER, Picture, Stage, in_own_process, props, webgl2_stage},
    ink_lines::{ink, leaning_square, left_width, pen, white, white_page},
};

fn count(picture: &Picture, color: Vec3) -> usize {
    picture.places(|pixel| pixel.distance(color) < 0.2).len()
}

#[test]
fn a_pen_changes_the_lines_of_its_hierarchy_and_of_nothing_else() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    white_page(&mut stage, InkLines { crease_width: 2.0, ..pen(2.0) });
    let corner_first = Quat::from_rotation_z(0.1) * Quat::from_rotation_y(FRAC_PI_4);
    let cube = white(&mut stage, Cuboid::from_length(1.6), Transform::from_rotation(corner_first));
    let parent = stage.spawn((Transform::default(), Visibility::default())).add_child(cube).id();
    white(&mut stage, Sphere::new(0.3), Transform::from_xyz(1.55, 1.55, 0.0));
    let plain = stage.shot();
    let parts = |picture: &Picture| {
        [picture.crop([16, 54], [24, 20]), picture.crop([54, 49], [20, 30])].map(|part| ink(&part))
    };
    let [silhouette, crease] = parts(&plain);
    assert!(silhouette > 40.0 && crease > 50.0);

    let mut with = |entity, pen: Pen| {
        stage.put(entity, pen);
        let picture = stage.shot();
        assert!(picture.crop([100, 0], [28, 28]) == plain.crop([100, 0], [28, 28]), "the ball has changed");
        picture
    };
    assert_eq!(ink(&with(parent, Pen::none()).crop([0, 30], [128, 98])), 0.0);
    assert_eq!(parts(&with(parent, Pen::silhouette())), [silhouette, 0.0]);
    assert_eq!(
        parts(&with(parent, Pen { crease_angle_degrees: Some(110.0), ..default() })),
        [silhouette, 0.0]
    );
    let wide = with(parent, Pen::new(props::RED, 6.0));
    assert!((parts(&wide)[0] / 20.0 - 6.0).abs() < 0.5 && count(&wide, Vec3::X) > 1000, "{:?}", parts(&wide));
    let far = with(parent, Pen { full_width_distance: Some(2.0), ..Pen::new(props::RED, 6.0) });
    assert!((2.0..3.6).contains(&(parts(&far)[0] / 20.0)), "{:?}", parts(&far));
    let nearest = with(cube, Pen::new(props::BLUE, 4.0));
    assert!(count(&nearest, Vec3::Z) > 500 && count(&nearest, Vec3::X) == 0);

    stage.edit::<StandardMaterial>(cube, |material| material.base_color = Color::srgb(0.3, 0.9, 0.3));
    stage.put(cube, Pen { width: Some(4.0), ..Pen::tinted() });
    let dark_green = stage.shot().places(|pixel| (0.08..0.3).contains(&pixel.y) && pixel.x < 0.2 * pixel.y);
    assert!(dark_green.len() > 500, "{}", dark_green.len());

    stage.edit::<StandardMaterial>(cube, |material| material.base_color = Color::WHITE);
    [cube, parent].into_iter().for_each(|entity| _ = stage.entity_mut(entity).remove::<Pen>());
    assert!(stage.shot() == plain);
}

/// What shows through a card's holes keeps its own lines.
fn assert_masked_pen_keeps_to_its_card(stage: &mut Stage) {
    white_page(stage, pen(3.0));
    leaning_square(stage);
    let texture =
        stage.add_asset(props::picture(64, 1, |x, _| [255, 255, 255, if x < 32 { 0 } else { 255 }]));
    let masked = StandardMaterial {
        base_color_texture: Some(texture),
        alpha_mode: AlphaMode::Mask(0.5),
        ..props::unlit(Color::WHITE)
    };
    let card = stage.mesh(Rectangle::new(2.4, 1.2), masked);
    stage.put(card, (Transform::from_xyz(0.0, 0.0, 1.0), Pen::new(props::RED, 4.0)));
    for style in [None, Some(Restyle(BlinnPhong::plastic()))] {
        style.into_iter().for_each(|style| _ = stage.put(card, style));
        let picture = stage.shot();
        assert!(
            (left_width(&picture) - 3.0).abs() < 0.35
                && count(&picture.crop([0, 0], [56, 128]), Vec3::X) == 0
        );
        assert!(count(&picture.around(CENTER, 8), Vec3::X) > 40);
    }
}

#[test]
fn a_pen_follows_an_alpha_mask() {
    assert_masked_pen_keeps_to_its_card(&mut Stage::only_3d(128));
}

#[test]
fn a_pen_follows_an_alpha_mask_on_webgl2_under_msaa() {
    webgl2_stage().iter_mut().for_each(assert_masked_pen_keeps_to_its_card);
}

#[test]
fn a_character_has_no_lines_round_a_nose_or_a_decal_and_a_whole_outline_against_a_wall() {
    let mut stage = Stage::only_3d(128);
    let camera = white_page(&mut stage, pen(2.0));
    let head = white(&mut stage, Rectangle::from_length(2.4), default());
    let nose = Cone::new(0.3, 0.3)
        .mesh()
        .resolution(4)
        .build()
        .rotated_by(Quat::from_rotation_arc(Vec3::Y, Vec3::Z));
    let parts = [
        white(
            &mut stage,
            nose.with_duplicated_vertices().with_computed_flat_normals(),
            Transform::from_xyz(-0.3, 0.0, 0.14),
        ),
        white(&mut stage, Circle::new(0.25), Transform::from_xyz(0.5, 0.0, 0.12)),
    ];
    let wall = white(&mut stage, Rectangle::from_length(9.0), Transform::from_xyz(0.0, 0.0, -0.01));
    // The head is 20 cm wide.
    stage.put(head, Transform::from_scale(Vec3::splat(0.08)));
    stage.entity_mut(head).add_children(&parts).add_child(wall);
    stage.get_mut::<Transform>(camera).unwrap().translation *= 0.08;
    let lines = |picture: Picture| {
        [picture.crop([40, 48], [26, 32]), picture.crop([68, 48], [26, 32]), picture.crop([16, 54], [16, 20])]
            .map(|part| ink(&part))
    };
    let [nose, decal, outline] = lines(stage.shot());
    assert!(nose > 15.0 && decal > 15.0 && outline == 0.0, "as scenery: {nose}, {decal}, {outline}");

    let joint = stage.skin(head);
    stage.put(joint, Visibility::default());
    stage.entity_mut(joint).add_children(&parts);
    let [faint_nose, decal, outline] = lines(stage.shot());
    // Only its very tip is sharp enough.
    assert!(
        faint_nose < 0.25 * nose && decal < 1.0 && outline > 25.0,
        "as a character: {faint_nose} of {nose}, {decal}, {outline}"
    );
}

#[test]
fn a_pen_under_a_camera_without_lines_says_so_once() {
    let mut stage = Stage::only_3d(16);
    stage.camera();
    let ball = white(&mut stage, props::ball(), default());
    stage.put(ball, Pen::none());
    stage.shot();
    assert_eq!(stage.warnings(), [""; 0]);
    stage.put(ball, Pen::new(props::RED, 2.0));
    stage.shot();
    let warnings = stage.warnings();
    assert!(matches!(&warnings[..], [only] if only.contains("`InkLines`")), "{warnings:?}");
}
