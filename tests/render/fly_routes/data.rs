//! Routes with times of their own, filters, and the pointer.

use bevy::{
    diagnostic::{DiagnosticPath, DiagnosticsStore},
    prelude::*,
};
use bevy_shaderworks::prelude::*;

use super::{across, edit, head, plain, stage};
use crate::harness::{Picture, Stage, props};

/// An `f32` here is good to two minutes.
const NOON: f64 = 1_798_718_400.0;

fn timetable(stage: &mut Stage, routes: impl IntoIterator<Item = FlyRoute>) -> Entity {
    let playback = Playback { easing: EaseFunction::SineInOut, ..default() };
    let mut all = FlyRoutes::new(FlyLine { path_opacity: 0.2, playback, ..plain() });
    all.extend((0..).zip(routes));
    let entity = stage.spawn(all).id();
    stage.shot();
    entity
}

fn at(stage: &mut Stage, entity: Entity, seconds: f64) -> Picture {
    edit(stage, entity, |routes| routes.clock.time = Some(NOON + seconds));
    stage.frame(0.0)
}

#[test]
fn one_clock_plays_pauses_scrubs_reverses_and_loops_them_at_unix_times() {
    let mut stage = stage();
    let late = (100..3000).map(|_| across(1000).during(NOON..NOON + 1.0));
    let routes = [across(10).during(NOON..NOON + 2.0), across(30).during(NOON + 1.0..NOON + 5.0)];
    let entity = timetable(&mut stage, routes.into_iter().chain(late));
    let heads = |picture: Picture| [10, 30].map(|row| head(&picture, row));
    let early = stage.frame(0.5);
    assert!(early.crop([0, 20], [128, 20]).drawn().is_empty(), "not even its path shows before it sets off");
    assert_eq!(heads(early), [Some(25), None]);
    assert_eq!(heads(stage.frame(0.1)), [Some(30), None]);
    assert_eq!(heads(at(&mut stage, entity, 1.8)), [Some(90), Some(20)]);
    let uploaded =
        stage.resource::<DiagnosticsStore>().get(&DiagnosticPath::new("shaderworks/uploaded_bytes"));
    assert_eq!(uploaded.unwrap().value(), Some(2048.0 * 16.0));

    edit(&mut stage, entity, |routes| routes.clock.speed = -2.0);
    assert_eq!(heads(stage.frame(0.2)), [Some(70), Some(10)]);
    edit(&mut stage, entity, |routes| routes.clock.paused = true);
    assert_eq!(heads(stage.frame(3.0)), [Some(70), Some(10)]);
    for seconds in [-0.001, 6.01, 33.0, 66.0] {
        assert!(at(&mut stage, entity, seconds).drawn().is_empty(), "{seconds}");
    }

    edit(&mut stage, entity, |routes| {
        assert_eq!(routes.time_span(), Some(NOON..NOON + 5.0));
        routes.clock = RouteClock { time: Some(NOON + 4.5), looping: true, ..default() };
    });
    assert_eq!(heads(stage.frame(1.0)), [Some(25), None]);
    edit(&mut stage, entity, |routes| {
        routes.remove(1);
        assert_eq!(routes.time_span(), Some(NOON..NOON + 2.0));
    });
}

#[test]
fn a_trip_reaches_each_point_on_time_and_waits_at_a_stop() {
    let mut stage = stage();
    let place = |share: f32| across(10).path.position(share).unwrap();
    let stops = [(0.0, 0.0), (0.2, 10.0), (0.2, 50.0), (1.0, 54.0)];
    let entity =
        timetable(&mut stage, [FlyRoute::trip(stops.map(|(share, time)| (place(share), NOON + time)))]);
    edit(&mut stage, entity, |routes| routes.clock.tail = Some(1.0));
    let heads = [5.0, 10.0, 30.0, 49.0, 52.0].map(|seconds| head(&at(&mut stage, entity, seconds), 10));
    assert_eq!(heads, [10, 20, 20, 20, 60].map(Some));
    let lit = at(&mut stage, entity, 52.0).crop([0, 10], [128, 1]).places(|pixel| pixel.x > 0.5).len();
    assert!((19..=22).contains(&lit), "a second of tail is a fifth of the way: {lit}");

    edit(&mut stage, entity, |routes| routes.clock.tail = Some(1.0e5));
    assert_eq!(at(&mut stage, entity, 9.0e4).at([20, 10]), Vec3::ONE, "a long tail leaves a track");
    edit(&mut stage, entity, |routes| {
        routes.insert(0, FlyRoute::trip([(Vec3::X, 2.0), (Vec3::Y, 1.0)]));
        routes.insert(1, across(10).during(f64::NAN..1.0));
    });
    assert!(stage.shot().drawn().is_empty());
    assert!(
        matches!(&stage.warnings()[..], [a, b] if a.contains("backwards") && b.contains("`FlyRoute::times`"))
    );
}

#[test]
fn a_single_flight_shows_nothing_before_it_starts_and_never_comes_back() {
    let mut stage = stage();
    let look = FlyLine { playback: Playback::once(1.0), ..plain() };
    let mut routes = FlyRoutes::new(look.clone());
    routes.insert(0, FlyRoute { phase: -2.0, ..across(10) });
    let playback = Playback { phase: -2.0, ..look.playback.clone() };
    stage.spawn((routes, FlyLine { path: across(30).path, playback, ..look }));
    assert!(stage.shot().drawn().is_empty());
    let flying = stage.frame(2.5);
    assert_eq!([10, 30].map(|row| head(&flying, row)), [Some(50); 2]);
    assert!((0..40).all(|_| stage.frame(1.0).drawn().is_empty()));
}

#[test]
fn timed_routes_arrive_as_the_clock_plays_and_not_as_it_is_scrubbed() {
    #[derive(Resource, Default)]
    struct Arrivals(Vec<(u64, bool, f32)>);

    let mut stage = stage();
    stage.init_resource::<Arrivals>();
    stage.add_observer(|arrival: On<FlyRouteArrived>, mut all: ResMut<Arrivals>| {
        all.0.push((arrival.key, arrival.at_start, arrival.late_by));
    });
    let entity = timetable(&mut stage, [4.0, 8.0, 16.0].map(|end| across(10).during(NOON + 2.0..NOON + end)));
    edit(&mut stage, entity, |routes| (routes.arrivals, routes.clock.speed) = (true, 4.0));
    at(&mut stage, entity, 6.0);
    stage.step(1.0);
    assert_eq!(stage.resource::<Arrivals>().0, [(1, false, 0.5)]);
    edit(&mut stage, entity, |routes| routes.clock.looping = true);
    stage.step(2.25);
    assert_eq!(stage.resource::<Arrivals>().0[1..], [(0, false, 0.25), (2, false, 0.75)]);
}

#[test]
fn emphasis_hides_dims_and_raises_without_a_restart_in_3d_and_2d() {
    for (is_2d, crowding) in [
        (false, Crowding::Overlap),
        (false, Crowding::Density),
        (true, Crowding::Overlap),
        (true, Crowding::Density),
    ] {
        let mut stage = Stage::new();
        let scale = if is_2d { (stage.camera_2d(), 32.0) } else { (stage.camera(), 1.0) }.1;
        let mut routes = FlyRoutes { crowding, ..FlyRoutes::new(plain()) };
        let colored = |color| FlyRoute { color: Some(color), ..across(10) };
        routes.extend([(0, colored(props::RED)), (1, colored(props::BLUE)), (2, across(30))]);
        let entity = stage.spawn((routes, Transform::from_scale(Vec3::splat(scale)))).id();
        stage.shot();
        stage.step(1.0);
        let mut show = |emphases: [Emphasis; 3]| {
            edit(&mut stage, entity, |routes| routes.emphasize(|key, _| emphases[key as usize]));
            let picture = stage.shot();
            [10, 30].map(|row| picture.at([56, row]))
        };
        use Emphasis::*;
        assert_eq!(show([Raised, Normal, Hidden]), [Vec3::X, Vec3::ZERO], "{is_2d} {crowding:?}");
        let [over, faint] = show([Normal, Dimmed, Dimmed]);
        assert!(
            over.z == 0.0 && over.x > 0.9 && (0.05..0.15).contains(&faint.x),
            "{is_2d} {crowding:?}: {over} {faint}"
        );
        assert_eq!(show([Hidden, Normal, Normal]), [Vec3::Z, Vec3::ONE]);
        assert_eq!(head(&stage.last_frame(), 30), Some(50));
    }
}

#[test]
fn the_pointer_finds_no_route_that_is_hidden_waiting_or_behind_the_globe() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    stage.shot();
    let over =
        |z: f32| FlyRoute::new(FlyPath::great_circle(Vec3::new(-0.6, 0.0, z), Vec3::new(0.6, 0.0, z), 0.05));
    let hidden = FlyRoute { emphasis: Emphasis::Hidden, ..over(0.8) };
    let all = [over(0.8), over(-0.8), hidden, over(0.8).during(5.0..6.0), over(0.8).during(9.0..10.0)];
    let mut routes: FlyRoutes = (0..).zip(all).collect();
    let camera = stage.entity(camera).components::<(&Camera, &GlobalTransform)>();
    let found = |routes: &FlyRoutes| {
        let mut keys: Vec<_> = routes
            .near_pointer(&default(), camera, Vec2::new(70.0, 65.0), 3.0)
            .iter()
            .map(|hit| hit.key)
            .collect();
        keys.sort_unstable();
        keys
    };
    assert_eq!(found(&routes), [0, 3]);
    (routes.clock.time, routes.globe_radius) = (Some(9.5), Some(0.1));
    assert_eq!(found(&routes), [0, 1, 4]);
}

#[test]
fn the_pointer_finds_just_the_routes_that_a_search_of_every_point_does() {
    let mut stage = Stage::new();
    let camera = stage.camera_at(Vec3::new(1.0, 2.0, 3.0));
    stage.put(camera, Projection::default());
    stage.shot();
    let point = |index: u64| {
        Vec3::from([2.0_f32, 3.0, 5.0].map(|root| (index as f32 * root.sqrt()).fract() * 3.0 - 1.5))
    };
    let path = |key: u64| match key % 3 {
        0 => FlyPath::arc(point(key), point(7 * key + 1), 0.6),
        1 => FlyPath::great_circle(point(key), point(7 * key + 1), 0.2),
        _ => FlyPath::catmull_rom((0..5).map(|step| point(5 * key + step))),
    };
    let mut routes: FlyRoutes = (0..150).map(|key| (key, FlyRoute::new(path(key)))).collect();
    routes.globe_radius = Some(0.0);
    let camera = stage.entity(camera).components::<(&Camera, &GlobalTransform)>();
    let pointer = Vec2::new(70.0, 55.0);
    let hits = routes.near_pointer(&default(), camera, pointer, 8.0);
    assert!(hits.len() > 10);
    for (key, route) in routes.iter() {
        let seen =
            |step: u32| camera.0.world_to_viewport(camera.1, route.path.position(step as f32 / 1500.0)?).ok();
        let least = (0..=1500).filter_map(seen).map(|at| at.distance(pointer)).fold(f32::MAX, f32::min);
        let found = hits.iter().find(|hit| hit.key == key).map(|hit| hit.distance);
        assert!(found.map_or(least > 7.8, |found| (found - least).abs() < 0.3), "{key}: {found:?} {least}");
    }
}
