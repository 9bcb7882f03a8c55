//! Effects under a 2D camera.

use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_shaderworks::prelude::*;

use super::{Kind, Show, effects};
use crate::harness::{CENTER, Stage, in_own_process, props, webgl2_stage};

fn camera_2d(stage: &mut Stage) -> Entity {
    let camera = stage.camera_2d();
    stage.put(
        camera,
        Projection::from(OrthographicProjection {
            scale: 1.0 / 32.0,
            ..OrthographicProjection::default_2d()
        }),
    )
}

#[test]
fn shapes_look_as_they_do_in_3d_and_sort_among_sprites() {
    in_own_process!();
    let mut stage = Stage::new();
    for effect in effects(&[Kind::Shape]) {
        let show = Show::new(stage.camera());
        let lens = OrthographicProjection { scale: 1.0 / 32.0, ..OrthographicProjection::default_3d() };
        stage.put(show.camera, Projection::from(lens));
        effect.with(&mut stage, show, |stage, entity| {
            let in_3d = stage.shot();
            stage.despawn(show.camera);
            let camera = camera_2d(stage);
            // A pulse lies in another plane in 2D.
            stage.put(entity, Transform::default());
            let difference = stage.shot().difference(&in_3d);
            assert!(difference < 0.1, "{} differs by {difference}", effect.name);

            // The shape is what moves: Bevy 0.20 sorts a sprite only where it first stood (bevyengine/bevy#24826).
            let sprite = stage.spawn(Sprite::from_color(props::BLUE, Vec2::ONE)).id();
            let in_front = in_3d.at(CENTER);
            for (z, wanted) in [(1.0, in_front), (-1.0, Vec3::Z), (1.0, in_front)] {
                stage.put(entity, Transform::from_xyz(0.0, 0.0, z));
                assert!(stage.shot().at(CENTER).distance(wanted) < 0.02, "{} at {z}", effect.name);
            }
            [sprite, camera].into_iter().for_each(|entity| _ = stage.despawn(entity));
        });
    }
}

#[test]
fn beside_a_3d_camera_a_shape_is_2d_only_on_a_layer_of_its_own() {
    in_own_process!();
    let mut stage = Stage::new();
    let show = Show::new(stage.camera());
    stage.put(show.camera, Transform::from_xyz(0.0, 1.0, 4.83));
    let overlay = camera_2d(&mut stage);
    stage.put(
        overlay,
        (
            Camera { order: 1, clear_color: ClearColorConfig::None, ..default() },
            RenderLayers::from_layers(&[0, 1]),
        ),
    );
    for effect in effects(&[Kind::Shape]) {
        effect.with(&mut stage, show, |stage, entity| {
            assert!((stage.shot().bounds().center().y - 96.0).abs() < 6.0, "{} is not in 3D", effect.name);
            stage.put(entity, (RenderLayers::layer(1), Transform::default()));
            assert!((stage.shot().bounds().center().y - 64.0).abs() < 2.0, "{} is not in 2D", effect.name);
        });
    }
}

#[test]
fn on_webgl2_each_of_a_crowd_is_in_its_place() {
    let Some(mut stage) = webgl2_stage() else { return };
    stage.camera_2d();
    let square = stage.add_asset(Rectangle::from_length(6.0));
    let glow = stage.add_asset::<GradientMaterial>(GradientMaterial::glow());
    // More than a batch of 2D meshes, which is longer than one of 3D meshes.
    let places = || (0..256).map(|index| vec3((index % 16) as f32, (index / 16) as f32, 7.5) * 8.0 - 60.0);
    for is_shape in [false, true] {
        let spawn = |place: Vec3| {
            let mut entity = stage.spawn(Transform::from_translation(place));
            match is_shape {
                true => entity.insert((RingPulse { width: 1.0, ..RingPulse::once(3.0) }, Progress(0.3))),
                false => entity.insert((Mesh2d(square.clone()), MeshMaterial2d(glow.clone()))),
            };
            entity.id()
        };
        let crowd: Vec<_> = places().map(spawn).collect();
        let picture = stage.shot();
        let cells = places().map(|place| picture.around((place.xy() + 64.0).as_uvec2(), 3));
        assert_eq!(cells.filter(|cell| !cell.drawn().is_empty()).count(), 256, "shapes: {is_shape}");
        crowd.into_iter().for_each(|entity| _ = stage.despawn(entity));
    }
}
