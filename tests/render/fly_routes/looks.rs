//! What data looks like: its colours, its density, and its curves from close up.

use bevy::{camera::Hdr, core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_shaderworks::prelude::*;

use super::{across, edit, plain, stage};
use crate::harness::{Stage, props, webgl2_stage};

#[test]
fn a_route_shows_its_legends_colour_under_the_default_camera() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    stage.put(camera, (Tonemapping::default(), Msaa::Sample4));
    stage.insert_resource(ClearColor::default());
    let legend = [[0xe4, 0x1a, 0x1c], [0x37, 0x7e, 0xb8], [0xff, 0xd9, 0x2f]];
    for look in [FlyLine::new(default()), FlyLine::route(default())] {
        for crowding in [Crowding::Overlap, Crowding::Density] {
            let mut routes = FlyRoutes { crowding, ..FlyRoutes::new(look.clone()) };
            let colored = |(row, color)| FlyRoute {
                color: Some(Srgba::from_u8_array_no_alpha(color).into()),
                ..across(row)
            };
            routes.extend((0..).zip([10, 30, 50].into_iter().zip(legend).map(colored)));
            let entity = stage.spawn((routes, Progress(0.8))).id();
            let picture = stage.shot();
            for (row, color) in [10, 30, 50].into_iter().zip(legend) {
                let shown = picture.levels([90, row]);
                assert!(
                    shown.abs_diff_eq(Vec3::from(color.map(f32::from)), 1.1),
                    "{crowding:?}: {shown} for {color:?}"
                );
            }
            stage.despawn(entity);
        }
    }
}

fn assert_density_is_read(stage: &mut Stage) {
    let mut routes = FlyRoutes::new(FlyLine { tail: 1.0, color: Color::srgb(0.2, 0.6, 1.0), ..plain() });
    let counts = [1, 4, 16, 64, 256, 1024];
    let rows = counts.into_iter().zip(0..).flat_map(|(count, index)| vec![across(10 + 20 * index); count]);
    routes.extend((0..).zip(rows));
    let entity = stage.spawn((routes, Progress(1.0))).id();
    let wall = stage.mesh(Rectangle::new(0.5, 4.0), props::unlit(props::RED));
    stage.put(wall, Transform::from_xyz(1.0, 0.0, 1.0));
    let picture = stage.shot();
    let levels = [0, 1, 2, 3, 4, 5].map(|index| picture.levels([64, 10 + 20 * index]));
    assert!(levels[0].z > 3.0 && levels.windows(2).all(|pair| pair[1].z > 1.3 * pair[0].z), "{levels:?}");
    assert!(levels[5].z > 150.0 && levels[5].x < 0.5 * levels[5].z, "{levels:?}");
    assert_eq!(picture.at([96, 110]), Vec3::X);

    // The scale follows what is shown.
    edit(stage, entity, |routes| {
        routes.emphasize(|key, _| if key == 0 { Emphasis::Normal } else { Emphasis::Hidden })
    });
    assert_eq!(stage.shot().levels([64, 10]).round(), Vec3::new(51.0, 153.0, 255.0));
    stage.despawn(entity);
    stage.despawn(wall);
}

#[test]
fn a_crowd_shows_its_density_by_default_and_is_hidden_by_what_is_before_it() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    assert_density_is_read(&mut stage);
    stage.put(camera, (Msaa::Sample4, Hdr));
    assert_density_is_read(&mut stage);
}

#[test]
fn density_is_the_same_under_webgl2_limits() {
    if let Some(mut stage) = webgl2_stage() {
        stage.camera();
        assert_density_is_read(&mut stage);
    }
}

#[test]
fn an_arc_keeps_to_its_curve_from_close_up() {
    let mut stage = stage();
    // Each of its 16 segments is 3,000 pixels long, and 35 from its chord in the middle.
    let radius = 1000.0;
    let ends = [-0.75, 0.75].map(|angle| Quat::from_rotation_z(angle) * Vec3::Y * radius);
    let line = FlyLine { path: FlyPath::great_circle(ends[0], ends[1], 0.0), tail: 1.0, ..plain() };
    let entity = stage.spawn((line, Progress(1.0))).id();
    for angle in [0.0, 0.004, 0.0234, 0.047, 0.3] {
        stage.put(entity, Transform::from_xyz(0.0, -radius, 0.0).with_rotation(Quat::from_rotation_z(angle)));
        let drawn = stage.shot().places(|pixel| pixel.x > 0.5);
        let off = drawn.iter().map(|at| (at.y - 64.0).abs()).fold(0.0, f32::max);
        assert!(drawn.len() >= 256 && off < 2.0, "{angle}: {} pixels, {off} off", drawn.len());
    }
}
