//! Dots that hold on the scene while the camera moves.

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use crate::{
    harness::{Stage, in_own_process, props},
    page::print_as,
};

/// Where a point of the world is in the picture.
fn seen_at(stage: &Stage, camera: Entity, point: Vec3) -> Vec2 {
    stage.get::<Camera>(camera).unwrap().world_to_viewport(stage.get(camera).unwrap(), point).unwrap()
}

/// How far the dots near a point slip from it in all, as a share of how far it moves in the picture.
fn slip(stage: &mut Stage, camera: Entity, point: Vec3, step: impl Fn(&mut Transform)) -> f32 {
    let start = *stage.get::<Transform>(camera).unwrap();
    let (mut slipped, mut moved, mut before) = (0.0, 0.0, None::<(Vec2, Vec<Vec2>)>);
    stage.shot();
    for _ in 0..8 {
        let picture = stage.frame(0.0);
        let place = seen_at(stage, camera, point);
        let patch = picture.around(place.as_uvec2(), 14);
        let corner = place.floor() - 14.0;
        let darkest = patch.pixels.iter().map(|pixel| pixel.y).fold(1.0, f32::min);
        let limit = darkest.midpoint(patch.brightness());
        let dots: Vec<_> =
            patch.blobs(|pixel| pixel.y < limit).into_iter().map(|dot| dot + corner - place).collect();
        if let Some((was, earlier)) = before {
            let inner: Vec<_> = earlier.iter().filter(|dot| dot.length() < 8.0).collect();
            assert!(inner.len() >= 2, "there are dots to follow");
            let nearest = |dot: &Vec2| {
                dots.iter().map(|now| *now - *dot).min_by(|a, b| a.length().total_cmp(&b.length()))
            };
            slipped +=
                inner.iter().filter_map(|dot| nearest(dot)).sum::<Vec2>().length() / inner.len() as f32;
            moved += place.distance(was);
        }
        before = Some((place, dots));
        step(&mut stage.get_mut::<Transform>(camera).unwrap());
    }
    stage.put(camera, start);
    slipped / moved
}

#[test]
fn dots_hold_on_props_floors_and_the_sky_as_the_camera_turns_and_walks() {
    in_own_process!();
    let mut stage = Stage::only_3d(256);
    let grey = Color::srgb(0.6, 0.6, 0.6);
    stage.insert_resource(ClearColor(grey));
    stage.sun(vec3(0.0, 1.0, 1.0), false);
    let camera = stage.camera_at(vec3(0.0, 1.6, 4.0));
    let floor = stage.mesh(Plane3d::new(Vec3::Y, Vec2::splat(6.0)), props::unlit(grey));
    let crate_ = stage.mesh(Cuboid::from_length(0.9), props::unlit(grey));
    stage.put(crate_, (Transform::from_xyz(-1.0, 0.45, 0.0), ChildOf(floor)));
    stage.put(camera, Projection::from(PerspectiveProjection { fov: 1.1, ..default() }));
    print_as(&mut stage, "manga", floor, camera);
    // Larger than usual, so that each can be followed.
    let screen = DotScreen::new(DotShape::Round, DotSize::Pixels(7.0), 45.0);
    let inks = Some(Inks { screen, ..Inks::manga() });
    stage.get_mut::<Restyle<Halftone>>(floor).unwrap().inks = inks.clone();
    stage.put(camera, PrintPage { inks, lines: None, horizon_glow: 0.0, ..PrintPage::manga() });

    let turn = |camera: &mut Transform| camera.rotate_y(0.006);
    let walk = |camera: &mut Transform| camera.translation += vec3(0.02, 0.0, -0.015);
    let (prop, near, far) = (vec3(-1.0, 0.45, 0.45), vec3(0.3, 0.0, 2.2), vec3(1.0, 0.0, -0.5));
    let sky = vec3(10.0, 6.0, -100.0);
    for point in [prop, near, far, sky] {
        let slip = slip(&mut stage, camera, point, turn);
        assert!(slip < 0.2, "{slip} at {point}, turning");
    }
    for point in [prop, near, far] {
        let slip = slip(&mut stage, camera, point, walk);
        assert!(slip < 0.3, "{slip} at {point}, walking");
    }
    stage.get_mut::<Restyle<Halftone>>(floor).unwrap().anchor = DotAnchor::Screen;
    assert!(slip(&mut stage, camera, prop, turn) > 0.8, "on the screen they slide");
}
