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
                true => entity.insert((RingPulse { width: 1.0, ..RingPulse::once(5.0) }, Progress(0.18))),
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

#[test]
fn a_shape_stays_with_its_own_cameras_whichever_others_come_and_go() {
    in_own_process!();
    let mut stage = Stage::sized(48, 48);
    let menu = camera_2d(&mut stage);
    stage.put(menu, Camera { order: -1, ..default() });
    let aside = Transform::from_xyz(900.0, 0.0, 0.0);
    let rock = stage.quad(props::unlit(props::RED));
    stage.put(rock, aside);
    let icon = stage.spawn((Sprite::default(), aside)).id();
    for effect in effects(&[Kind::Shape]) {
        let show = Show::new(stage.camera());
        effect.with(&mut stage, show, |stage, _| {
            assert!(!stage.shot().drawn().is_empty(), "{}", effect.name);
            stage.get_mut::<Camera>(show.camera).unwrap().is_active = false;
            assert!(stage.shot().drawn().is_empty(), "{} is in the pause menu", effect.name);
            stage.despawn(show.camera);
            assert!(stage.shot().drawn().is_empty(), "{} is in a cut", effect.name);
        });
    }
    // The other way round: it is on a sprite, and a 3D camera looks elsewhere.
    let portrait = stage.camera_at(Vec3::X * -50.0);
    stage.put(portrait, (Camera { order: -2, ..default() }, Transform::from_xyz(0.0, 90.0, 0.0)));
    stage.put(icon, (Sprite::from_color(Color::NONE, Vec2::ONE), Transform::default()));
    for effect in effects(&[Kind::Shape]) {
        effect.with(&mut stage, Show::new(menu), |stage, entity| {
            stage.put(entity, (ChildOf(icon), Transform::default()));
            assert!(!stage.shot().drawn().is_empty(), "{} has left its sprite", effect.name);
        });
    }
}

/// The 3D view is 12 metres high, and the 2D one 96 pixels. Places are given in each one's own units.
#[test]
fn named_looks_are_as_large_and_as_fast_in_pixels_as_in_metres() {
    in_own_process!();
    let mut stage = Stage::sized(96, 96);
    let picture = stage.add_asset(props::halves([255; 4], [128, 128, 128, 255]));
    let [in_3d, in_2d] = [1.0, 8.0].map(|metre| {
        let is_2d = metre > 1.0;
        let camera = if is_2d { stage.camera_2d() } else { stage.camera_at(Vec3::Z * 20.0) };
        if !is_2d {
            stage.put(
                camera,
                Projection::from(OrthographicProjection {
                    scale: 0.125,
                    ..OrthographicProjection::default_3d()
                }),
            );
        }
        // In 2D the ends are on different layers.
        let (from, to) = (Vec3::X * -5.0 * metre, vec3(5.0 * metre, 0.0, if is_2d { 300.0 } else { 0.0 }));
        let (arc, bent) = (FlyPath::arc(from, to, 0.3), FlyPath::polyline([from, Vec3::Y * metre, to]));
        let upright = Transform::from_rotation(Quat::from_rotation_x(if is_2d {
            0.0
        } else {
            std::f32::consts::FRAC_PI_2
        }));
        let mut routes = FlyRoutes::new(FlyLine::dashed(default()));
        routes.extend(
            [arc.clone(), bent.clone()]
                .map(FlyRoute::new)
                .into_iter()
                .zip(0..)
                .map(|(route, key)| (key, route)),
        );
        let looks: [&dyn Fn(&mut EntityWorldMut); 7] = [
            &|entity| _ = entity.insert(FlyLine::arc(from, to)),
            &|entity| _ = entity.insert(FlyLine::tracer(arc.clone())),
            &|entity| _ = entity.insert(FlyLine::dashed(bent.clone())),
            &|entity| _ = entity.insert(routes.clone()),
            &|entity| _ = entity.insert(Beam::lightning(from, to)),
            &|entity| _ = entity.insert((RingPulse::once(4.0), upright)),
            &|entity| {
                _ = entity.insert(PictureParticles { density: 24, ..PictureParticles::new(picture.clone()) })
            },
        ];
        let pictures = looks.map(|look| {
            let entity = stage.spawn_empty().id();
            look(&mut stage.entity_mut(entity));
            stage.shot();
            let picture = stage.frame(0.3);
            stage.despawn(entity);
            picture
        });
        stage.despawn(camera);
        pictures
    });
    for (index, (in_3d, in_2d)) in in_3d.iter().zip(&in_2d).enumerate() {
        let difference = in_2d.difference(in_3d);
        assert!(in_3d.drawn().len() > 20 && difference < 0.1, "look {index} differs by {difference}");
    }

    stage.camera_2d();
    stage.spawn(PictureParticles { size: 40.0, density: 20, ..PictureParticles::new(picture) });
    assert!((stage.shot().bounds().width() - 42.0).abs() < 3.0, "a size of the game's own is in pixels");
}
