//! Many fly lines on one entity.

mod data;
mod looks;

use bevy::{
    diagnostic::{DiagnosticPath, DiagnosticsStore},
    prelude::*,
    reflect::serde::{TypedReflectDeserializer, TypedReflectSerializer},
};
use bevy_shaderworks::{FlyRouteHit, prelude::*};
use serde::de::DeserializeSeed;

use crate::harness::{Picture, Stage, props, webgl2_stage};

fn stage() -> Stage {
    let mut stage = Stage::new();
    stage.camera();
    stage
}

/// A white ribbon that takes two seconds.
fn plain() -> FlyLine {
    FlyLine {
        width: LineWidth::Pixels(3.0),
        taper: 0.0,
        tail: 0.25,
        color: Color::WHITE,
        ramp: Ramp::even([Color::WHITE]),
        head_glow: 0.0,
        pace: LinePace::Duration,
        playback: Playback::looping(2.0),
        ..FlyLine::new(default())
    }
}

/// Along this row of pixels, from pixel 16 to pixel 112.
fn across(row: u32) -> FlyRoute {
    let y = (63.5 - row as f32) / 32.0;
    FlyRoute::new(FlyPath::arc(Vec3::new(-1.5, y, 0.0), Vec3::new(1.5, y, 0.0), 0.0))
}

/// How far along that row the foremost head is, in hundredths.
fn head(picture: &Picture, row: u32) -> Option<i32> {
    let tip = (0..128).rfind(|x| picture.at([*x, row]).x > 0.5)?;
    Some(((tip as f32 - 16.75) / 4.8).round() as i32 * 5)
}

fn edit<T>(stage: &mut Stage, entity: Entity, edit: impl FnOnce(&mut FlyRoutes) -> T) -> T {
    edit(&mut stage.get_mut::<FlyRoutes>(entity).unwrap())
}

/// One of each kind of path, with every field of a route in use.
fn varied() -> Vec<FlyRoute> {
    let wave = FlyPath::polyline(
        (0..100).map(|step| Vec3::new(step as f32 / 33.0 - 1.5, 0.2 * (step as f32 / 6.0).sin() - 1.5, 0.0)),
    );
    vec![
        FlyRoute { phase: 0.3, ..FlyRoute::arc(Vec3::new(-1.5, 1.0, 0.0), Vec3::new(1.0, 1.2, -1.0)) },
        FlyRoute {
            color: Some(props::RED),
            duration: Some(0.7),
            ..FlyRoute::new(FlyPath::great_circle(Vec3::X * 0.6, Vec3::new(-0.5, 0.4, 0.1), 0.1))
        },
        FlyRoute { width: Some(LineWidth::World(0.2)), phase: 1.1, ..FlyRoute::new(wave) },
        FlyRoute { width: Some(LineWidth::Pixels(9.0)), ..across(90) },
    ]
}

fn assert_routes_match_lines(stage: &mut Stage) {
    let back_and_forth = FlyLine { playback: Playback::ping_pong(0.4), ..plain() };
    let path = FlyPath::default;
    // A route's glow keeps its colour true, where a line's whitens it.
    let [ribbon, route] =
        [FlyLine::new, FlyLine::route].map(|look| FlyLine { head_glow: 0.0, ..look(path()) });
    for look in [ribbon, route, FlyLine::tracer(path()), FlyLine::dashed(path()), back_and_forth] {
        let as_line = |route: FlyRoute| {
            let mut line = FlyLine {
                path: route.path,
                color: route.color.unwrap_or(look.color),
                width: route.width.unwrap_or(look.width),
                pace: route.duration.map_or(look.pace, |_| LinePace::Duration),
                ..look.clone()
            };
            line.playback.duration = route.duration.unwrap_or(line.playback.duration);
            line.playback.phase = route.phase;
            line
        };
        let play = |stage: &mut Stage, entities: Vec<Entity>| {
            stage.shot();
            let pictures = [0.3, 1.0].map(|seconds| stage.frame(seconds));
            entities.into_iter().for_each(|entity| _ = stage.despawn(entity));
            pictures
        };
        let lines = stage.spawn_batch(varied().into_iter().map(as_line)).collect();
        let wanted = play(stage, lines);
        let mut routes = FlyRoutes::new(look.clone());
        routes.extend((0..).zip(varied()));
        let routes = stage.spawn(routes).id();
        for (found, wanted) in play(stage, vec![routes]).iter().zip(&wanted) {
            assert!(wanted.drawn().len() > 100 && found.difference(wanted) < 0.01, "{:?}", look.form);
        }
    }
}

#[test]
fn routes_are_drawn_as_single_lines_are() {
    assert_routes_match_lines(&mut stage());
}

#[test]
fn they_are_the_same_under_webgl2_limits() {
    if let Some(mut stage) = webgl2_stage() {
        stage.camera();
        assert_routes_match_lines(&mut stage);
    }
}

#[test]
fn an_arc_is_drawn_as_its_points_are() {
    let mut stage = stage();
    for route in varied() {
        let sampled =
            FlyPath::polyline((0..=200).map(|step| route.path.position(step as f32 / 200.0).unwrap()));
        let [found, wanted] = [route.path, sampled].map(|path| {
            let line = stage.spawn((FlyLine { path, tail: 0.6, ..plain() }, Progress(0.8))).id();
            let picture = stage.shot();
            stage.despawn(line);
            picture
        });
        assert!(wanted.drawn().len() > 80 && found.silhouette_difference(&wanted) < 12);
    }
}

#[test]
fn adding_editing_and_removing_one_restarts_no_other() {
    let mut stage = stage();
    let mut routes = FlyRoutes::new(plain());
    routes.extend([10, 30, 50].map(|row| (row.into(), across(row))));
    let entity = stage.spawn(routes).id();
    let heads = |picture: Picture| [10, 30, 50, 70].map(|row| head(&picture, row));
    stage.shot();
    assert_eq!(heads(stage.frame(0.4)), [Some(20), Some(20), Some(20), None]);

    edit(&mut stage, entity, |routes| {
        routes.insert(70, across(70));
        routes.edit(30, |route| route.duration = Some(1.0));
        assert_eq!(routes.remove(10), Some(across(10)));
        assert_eq!((routes.len(), routes.remove(10), routes.edit(10, |_| ())), (3, None, None));
    });
    assert_eq!(heads(stage.frame(0.4)), [None, Some(60), Some(40), Some(20)]);

    edit(&mut stage, entity, |routes| {
        routes.look.playback.duration = 4.0;
        routes.edit(70, |route| route.color = Some(props::RED));
    });
    let picture = stage.frame(0.2);
    assert_eq!(picture.at([30, 70]), Vec3::X);
    assert_eq!(heads(picture), [None, Some(80), Some(45), Some(25)]);

    // Days later, each is where it should be, and a new one has no tail from an earlier flight.
    stage.step(400_000.0);
    stage.step(3000.0);
    edit(&mut stage, entity, |routes| routes.insert(10, across(10)));
    assert_eq!(heads(stage.frame(0.2)), [Some(5), Some(100), Some(50), Some(30)]);
    edit(&mut stage, entity, FlyRoutes::clear);
    assert!(stage.frame(0.1).drawn().is_empty());
}

#[test]
fn any_series_of_edits_draws_what_a_fresh_copy_does() {
    let mut stage = stage();
    let look =
        FlyLine { blending: Blending::Additive, color: Color::linear_rgb(0.02, 0.02, 0.02), ..plain() };
    let entity = stage.spawn((FlyRoutes::new(look), Progress(0.9))).id();
    let mut random = 7_u64;
    for (keys, share_added) in [(6, 3), (3000, 4), (3000, 2), (3000, 0), (40, 3)] {
        for _ in 0..4 {
            edit(&mut stage, entity, |routes| {
                for _ in 0..keys / 2 {
                    random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                    let (key, choice) = ((random >> 40) % keys, (random >> 20) as u32 % 1024);
                    match (choice % 4 < share_added, choice % 100) {
                        (true, 0) => routes.insert(key, varied().swap_remove(2)),
                        (true, _) => routes.insert(key, across(choice / 8)),
                        (false, _) => routes.remove(key),
                    };
                }
            });
            stage.step(0.0);
        }
        let edited = stage.shot();
        let copy = stage.get::<FlyRoutes>(entity).unwrap().clone();
        stage.put(entity, copy);
        assert!(!edited.drawn().is_empty() && stage.shot().difference(&edited) < 0.5, "{keys} {share_added}");
    }
}

#[test]
fn arrivals_are_optional_and_single_flights_remove_themselves() {
    #[derive(Resource, Default)]
    struct Arrivals(Vec<(u64, f32, f32)>);

    let mut stage = stage();
    stage.init_resource::<Arrivals>();
    stage.add_observer(|arrival: On<FlyRouteArrived>, mut all: ResMut<Arrivals>| {
        all.0.push((arrival.key, arrival.position.x, arrival.late_by));
    });
    let mut routes = FlyRoutes::new(plain().once());
    routes
        .extend([(1, 0.0), (2, 0.5), (3, 0.75)].map(|(key, phase)| (key, FlyRoute { phase, ..across(10) })));
    let entity = stage.spawn((routes, Transform::from_xyz(1.0, 0.0, 0.0))).id();
    stage.shot();
    stage.step(0.75);
    edit(&mut stage, entity, |routes| routes.arrivals = true);
    stage.step(0.5);
    assert_eq!(stage.resource::<Arrivals>().0, [(2, 2.5, 0.25)]);
    assert_eq!(edit(&mut stage, entity, |routes| routes.len()), 2);
    assert!(stage.frame(1.5).drawn().is_empty() && edit(&mut stage, entity, |routes| routes.is_empty()));
    assert_eq!(stage.resource::<Arrivals>().0[1..], [(1, 2.5, 0.75)]);
}

#[test]
fn the_routes_near_a_pointer_are_found_nearest_first() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    stage.shot();
    let through_the_camera =
        FlyRoute::new(FlyPath::polyline([Vec3::new(0.0, -1.0, -1.0), Vec3::new(0.0, -1.0, 20.0)]));
    let routes: FlyRoutes =
        [(1, across(10)), (2, across(14)), (3, across(40)), (4, through_the_camera)].into_iter().collect();
    let camera = stage.entity(camera).components::<(&Camera, &GlobalTransform)>();
    let near = |place: GlobalTransform, x, y| routes.near_pointer(&place, camera, Vec2::new(x, y), 5.0);
    let keys = |hits: Vec<FlyRouteHit>| hits.iter().map(|hit| hit.key).collect::<Vec<_>>();

    let hits = near(default(), 80.0, 13.5);
    assert!((hits[0].distance - 1.0).abs() < 0.01 && (hits[0].position.x - 0.5).abs() < 1.0e-3, "{hits:?}");
    assert_eq!(keys(hits), [2, 1]);
    assert_eq!(keys(near(default(), 116.0, 40.0)), [3]);
    assert_eq!(keys(near(default(), 118.0, 40.0)), [0; 0]);
    assert_eq!(keys(near(GlobalTransform::from_xyz(0.0, -1.0, 0.0), 80.0, 72.0)), [3]);
    let hits = near(default(), 64.0, 96.0);
    assert!(hits[0].key == 4 && hits[0].position.distance(Vec3::NEG_Y) < 1.0e-2, "{hits:?}");
}

#[test]
fn a_hundred_thousand_take_one_draw_and_upload_one_row() {
    let mut stage = stage();
    let mut routes = FlyRoutes::new(plain());
    routes.insert(0, across(10));
    let entity = stage.spawn(routes).id();
    stage.shot();
    let out_of_view = across(1000);
    edit(&mut stage, entity, |routes| {
        routes.extend((1..99_999).map(|key| (key, out_of_view.clone())));
        routes.insert(99_999, across(30));
    });
    stage.step(0.0);
    let picture = stage.frame(1.0);
    assert_eq!([10, 30].map(|row| head(&picture, row)), [Some(50); 2]);
    assert_eq!(stage.see_through_draws(), 1);
    let uploaded =
        stage.resource::<DiagnosticsStore>().get(&DiagnosticPath::new("shaderworks/uploaded_bytes"));
    assert_eq!(uploaded.unwrap().value(), Some(2048.0 * 16.0));
}

#[test]
fn a_scene_holds_every_field_and_an_arc_as_its_ends() {
    let stage = stage();
    let registry = stage.resource::<AppTypeRegistry>().read();
    let mut all = varied();
    all[1].color = Some(Color::linear_rgba(3.0, 0.123, 0.0, 0.5));
    all[3].path = all[3].path.clone().by_parameter();
    all[0] = FlyRoute { emphasis: Emphasis::Dimmed, ..all[0].clone().during(1.0e9..1.0e9 + 0.125) };
    all.push(FlyRoute::trip([(Vec3::X, 1.0), (Vec3::Y, 2.0), (Vec3::Y, 4.0), (Vec3::Z, 5.0)]));
    let routes: FlyRoutes = (0..).zip(all).collect();
    let text = ron::to_string(&TypedReflectSerializer::new(&routes, &registry)).unwrap();
    assert_eq!(text.matches("Parabola").count(), 2);
    let reader = TypedReflectDeserializer::of::<FlyRoutes>(&registry);
    let loaded = reader.deserialize(&mut ron::Deserializer::from_str(&text).unwrap()).unwrap();
    assert_eq!(FlyRoutes::from_reflect(&*loaded).unwrap(), routes);
}

#[test]
fn a_route_that_cannot_be_drawn_warns_once_and_spoils_no_other() {
    let mut stage = stage();
    let mut routes = FlyRoutes::new(plain());
    routes.extend((0..3).map(|key| (key, FlyRoute::arc(Vec3::NAN, Vec3::X))));
    routes.insert(3, FlyRoute::arc(Vec3::X, Vec3::X));
    routes.insert(
        4,
        FlyRoute {
            phase: f32::NAN,
            duration: Some(f32::INFINITY),
            width: Some(LineWidth::World(-1.0)),
            ..across(50)
        },
    );
    routes.insert(5, across(10));
    stage.spawn(routes);
    stage.shot();
    let picture = stage.frame(1.0);
    assert_eq!([10, 50].map(|row| head(&picture, row)), [Some(50), None]);
    assert!(matches!(&stage.warnings()[..], [only] if only.contains("not finite")));
}
