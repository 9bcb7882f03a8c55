//! Ink lines on what is not chunky: grass, wire, and the holes of a dither.

use bevy::{camera::visibility::VisibilityRange, prelude::*};
use bevy_shaderworks::prelude::*;

use crate::{
    harness::{CENTER, Picture, Stage, in_own_process, props},
    ink_lines::{ink, pen, white, white_page},
};

const LAWN: Color = Color::srgb(0.5, 0.8, 0.3);

fn inked_share(picture: &Picture) -> f32 {
    picture.places(|pixel| pixel.y < 0.3).len() as f32 / picture.pixels.len() as f32
}

/// One mesh of many upright copies, spread over the ground.
fn meadow(plant: Mesh, count: u32) -> Mesh {
    let placed = (0..count).map(|index| {
        let [x, z, turn] = [0.7549, 0.5698, 0.2929].map(|step: f32| (index as f32 * step).fract() - 0.5);
        plant.clone().transformed_by(
            Transform::from_xyz(4.0 * x, 0.25, 8.0 * z - 2.0).with_rotation(Quat::from_rotation_y(turn)),
        )
    });
    placed.reduce(|mut all, one| all.merge(&one).map(|()| all).unwrap()).unwrap()
}

#[test]
fn grass_keeps_its_colour_and_holds_still_while_a_character_in_it_keeps_its_outline() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let camera = white_page(&mut stage, pen(3.0));
    stage.mesh(Plane3d::new(Vec3::Y, Vec2::splat(30.0)), props::unlit(LAWN));
    let blades = stage.add_asset(props::picture(96, 64, |x, y| {
        [255, 255, 255, 255 * u8::from((x % 16).abs_diff(8) * 16 < y)]
    }));
    let cards = StandardMaterial {
        base_color_texture: Some(blades),
        alpha_mode: AlphaMode::Mask(0.5),
        ..props::unlit(LAWN)
    };
    let blade = Triangle2d::new(vec2(-0.03, -0.25), vec2(0.03, -0.25), vec2(0.02, 0.25));
    let eye = Transform::from_xyz(0.0, 1.6, 3.0).looking_at(Vec3::ZERO, Vec3::Y);

    for (what, mesh, material) in [
        ("cards", meadow(Rectangle::new(0.6, 0.5).into(), 250), cards),
        ("blades", meadow(blade.into(), 1500), props::unlit(LAWN)),
    ] {
        let grass = stage.mesh(mesh, material);
        stage.put(camera, eye);
        for scale_factor in [2.0, 1.0] {
            stage.scale(scale_factor);
            let share = inked_share(&stage.shot());
            assert!(share < 0.15, "{share} of the {what} is ink at scale {scale_factor}");
        }
        let before = stage.shot();
        stage.get_mut::<Transform>(camera).unwrap().translation.x += 0.004;
        let flips = stage.frame(0.0).changes(&before).places(|change| change.y > 0.25).len();
        assert!(flips < 128 * 128 / 50, "{flips} pixels of the {what} flicker");

        let figure = white(&mut stage, Capsule3d::new(0.1, 0.6), Transform::from_xyz(0.0, 0.6, 0.0));
        stage.skin(figure);
        let picture = stage.shot();
        let body = picture
            .places(|pixel| pixel.z > 0.9)
            .iter()
            .fold(Rect::EMPTY, |all, place| all.union_point(*place));
        for y in (body.min.y as u32 + 2..).take(16) {
            let dark = |x| picture.crop([x, y], [10, 1]).places(|pixel| pixel.y < 0.3).len();
            assert!(dark(54) >= 2 && dark(64) >= 2, "the outline breaks in row {y}, among {what}");
        }
        [grass, figure].into_iter().for_each(|entity| _ = stage.despawn(entity));
    }
}

#[test]
fn a_wire_gets_an_even_line_that_is_no_heavier_than_itself() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    white_page(&mut stage, pen(4.0));
    let wire = white(&mut stage, Rectangle::new(1.0 / 32.0, 6.0), default());
    let wall = white(&mut stage, Rectangle::from_length(20.0), Transform::from_xyz(0.0, 0.0, -2.0));
    for (behind, turn) in
        [(Visibility::Hidden, 0.05), (Visibility::Inherited, 0.05), (Visibility::Inherited, 0.5_f32)]
    {
        stage.put(wall, behind);
        for pixels in [0.3, 0.8, 1.5, 2.2, 3.0, 6.0, 9.0] {
            stage.put(
                wire,
                Transform::from_rotation(Quat::from_rotation_z(turn)).with_scale(vec3(pixels, 1.0, 1.0)),
            );
            let picture = stage.shot();
            let rows: Vec<_> = (24..104).map(|y| ink(&picture.crop([0, y], [128, 1])) * turn.cos()).collect();
            let mean = rows.iter().sum::<f32>() / rows.len() as f32;
            let stray = rows.iter().map(|row| (row - mean).abs()).fold(0.0, f32::max);
            let what = format!("{pixels} pixels at {turn} before {behind:?}: {mean} ± {stray}");
            // MSAA places each side to a quarter of a pixel.
            assert!((0.4 * pixels..1.2 * pixels).contains(&mean) && stray < 0.5 + 0.05 * mean, "{what}");
        }
    }
}

#[test]
fn the_holes_of_a_fade_between_levels_of_detail_are_never_outlined() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let camera = white_page(&mut stage, pen(3.0));
    let ball = stage.mesh(props::ball(), props::unlit(LAWN));
    let away = stage.get::<Transform>(camera).unwrap().translation.z;
    for msaa in [Msaa::Sample4, Msaa::Off] {
        stage.put(camera, msaa);
        for gone in [0.08, 0.2, 0.4, 0.5, 0.65, 0.8, 0.93] {
            stage.put(
                ball,
                VisibilityRange {
                    start_margin: 0.0..0.0,
                    end_margin: away - gone..away + 1.0 - gone,
                    use_aabb: false,
                },
            );
            let within = stage.shot().around(CENTER, 18);
            let holes = within.places(|pixel| pixel.z > 0.9).len() as f32 / within.pixels.len() as f32;
            assert!((holes - gone).abs() < 0.06, "{holes} of it is holes at {gone} with {msaa:?}");
            assert!(
                within.places(|pixel| pixel.y < LAWN.to_linear().green - 0.01).is_empty(),
                "ink at {gone} with {msaa:?}"
            );
        }
    }
}

#[test]
fn an_outline_shows_unbroken_through_a_dithered_wall() {
    let mut stage = Stage::only_3d(128);
    white_page(&mut stage, pen(3.0));
    white(&mut stage, props::ball(), default());
    let bare = stage.shot();
    let wall = white(&mut stage, Rectangle::from_length(9.0), Transform::from_xyz(0.0, 0.0, 2.0));
    stage.put(wall, Restyle(BlinnPhong::plastic()));
    let [whole, faint, half, mostly_gone] = [0.0, 0.3, 0.5, 0.8].map(|amount| {
        stage.put(wall, Fade { form: FadeForm::Dither, ..Fade::new(amount) });
        stage.shot()
    });
    assert!(ink(&whole) == 0.0 && (0.2..0.7).contains(&(ink(&faint) / ink(&bare))));
    assert!(ink(&bare) > 500.0 && half.difference(&bare) < 0.05 && mostly_gone.difference(&bare) < 0.05);
}

#[test]
fn a_face_that_is_nearly_edge_on_does_not_break_the_line_along_it() {
    let mut stage = Stage::only_3d(128);
    white_page(&mut stage, pen(2.0));
    white(&mut stage, Rectangle::from_length(20.0), Transform::from_xyz(0.0, 0.0, -1.0));
    // Its underside is from nothing to a pixel high.
    for rise in [0.02, 0.06, 0.1, 0.14] {
        let place = Transform::from_rotation(Quat::from_rotation_z(0.06))
            * Transform::from_xyz(0.0, 1.0 + rise, -0.5);
        let eave = white(&mut stage, Cuboid::new(8.0, 2.0, 1.0), place);
        let picture = stage.shot();
        let faintest = (8..120).map(|x| ink(&picture.crop([x, 45], [1, 30]))).fold(f32::MAX, f32::min);
        assert!(faintest > 0.5, "{faintest} at {rise}");
        stage.despawn(eave);
    }
}
