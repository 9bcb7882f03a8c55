//! Seeded property tests of playback and of paths. They need no renderer.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_shaderworks::prelude::*;
use proptest::{prelude::*, test_runner::RngSeed};

fn point() -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-100.0_f32..100.0).prop_map(Vec3::from)
}

fn playback() -> impl Strategy<Value = Playback> {
    let repeat = prop::sample::select(vec![Repeat::Loop, Repeat::PingPong, Repeat::Once]);
    (0.1_f32..3.0, 0.1_f32..3.0, 0.0_f32..1.0, 0.0_f32..1.0, repeat).prop_map(
        |(duration, speed, delay, phase, repeat)| Playback {
            duration,
            speed,
            delay,
            phase,
            repeat,
            ..default()
        },
    )
}

#[derive(Resource, Default)]
struct Arrivals(u32);

/// A line's playback and its number of arrivals, after frames of these many milliseconds.
fn flown(playback: &Playback, frames: &[u64]) -> (Playback, u32) {
    let mut app = App::new();
    app.add_plugins((bevy::time::TimePlugin, FlyLinePlugin)).init_resource::<Arrivals>();
    app.add_observer(|_: On<FlyLineArrived>, mut arrivals: ResMut<Arrivals>| arrivals.0 += 1);
    app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(Duration::MAX);
    let line = app
        .world_mut()
        .spawn(FlyLine {
            pace: LinePace::Duration,
            playback: playback.clone(),
            ..FlyLine::arc(Vec3::ZERO, Vec3::X)
        })
        .id();
    for milliseconds in [0].iter().chain(frames) {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(*milliseconds)))
            .update();
    }
    (app.world().get::<FlyLine>(line).unwrap().playback.clone(), app.world().resource::<Arrivals>().0)
}

fn samples(path: &FlyPath) -> Vec<Vec3> {
    (0..=400).map(|step| path.position(step as f32 / 400.0).unwrap()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..default() })]

    #[test]
    fn time_and_arrivals_do_not_depend_on_the_frames(playback in playback(), frames in prop::collection::vec(1_u64..900, 1..12)) {
        let total = frames.iter().sum();
        let ((stepped, arrivals), (at_once, arrivals_at_once)) = (flown(&playback, &frames), flown(&playback, &[total]));
        let cycles = (total as f32 / 1000.0 * playback.speed - playback.delay).max(0.0) / playback.duration + playback.phase;
        let wanted = if playback.repeat == Repeat::Once { (cycles as u32).min(1) } else { cycles as u32 };
        prop_assert!((stepped.progress() - at_once.progress()).abs() < 1.0e-4);
        prop_assert_eq!((arrivals, arrivals_at_once), (wanted, wanted));
    }

    #[test]
    fn loops_repeat_ping_pong_mirrors_and_once_stays(mut playback in playback(), share in 0.01_f64..0.99, cycle in 1_u32..100_000) {
        playback.phase = 0.0;
        playback.seek(f64::from(playback.delay) + f64::from(playback.duration) * (f64::from(cycle) + share));
        let wanted = match playback.repeat {
            Repeat::Once => 1.0,
            Repeat::PingPong if cycle % 2 == 1 => 1.0 - share,
            _ => share,
        };
        prop_assert!((playback.progress() - wanted as f32).abs() < 1.0e-5);
        prop_assert_eq!(playback.is_finished(), playback.repeat == Repeat::Once);
    }

    #[test]
    fn any_numbers_give_a_progress(numbers in prop::array::uniform4(prop::num::f32::ANY), seconds in prop::num::f64::ANY, mut playback in playback()) {
        [playback.duration, playback.speed, playback.delay, playback.phase] = numbers;
        playback.seek(seconds);
        prop_assert!((0.0..=1.0).contains(&flown(&playback, &[16]).0.progress()));
    }

    #[test]
    fn splines_and_polylines_pass_through_their_points_at_a_steady_speed(points in prop::collection::vec(point(), 2..8)) {
        let chords: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        prop_assert!((FlyPath::polyline(points.clone()).length() / chords - 1.0).abs() < 1.0e-4);
        for path in [FlyPath::polyline(points.clone()), FlyPath::catmull_rom(points.clone())] {
            let (samples, step) = (samples(&path), path.length() / 400.0);
            prop_assert!(samples[0].distance(points[0]) < 1.0e-3 && samples[400].distance(points[points.len() - 1]) < 1.0e-3);
            prop_assert!(points.iter().all(|point| samples.iter().any(|sample| sample.distance(*point) <= step)));
            prop_assert!(samples.windows(2).all(|pair| pair[0].distance(pair[1]) < 1.01 * step));
        }
    }

    #[test]
    fn an_arc_joins_its_ends_and_rises_by_its_height(from in point(), to in point(), height in 0.0_f32..2.0) {
        let path = FlyPath::arc(from, to, height).by_parameter();
        let wanted = [from, from.midpoint(to) + Vec3::Y * height * from.distance(to), to];
        prop_assert!([0.0, 0.5, 1.0].into_iter().zip(wanted).all(|(at, wanted)| path.position(at).unwrap().distance(wanted) < 1.0e-2));
    }

    #[test]
    fn a_great_circle_keeps_to_the_globe_by_the_shortest_way(from in point(), toward in point(), kind in 0..4) {
        let from = if kind == 0 { Vec3::Y * 7.0 } else { from };
        let to = if kind <= 1 { -from } else { toward.normalize() * from.length() };
        let path = FlyPath::great_circle(from, to, 0.0);
        prop_assert!(path.position(1.0).unwrap().distance(to) < 1.0e-3 * from.length());
        prop_assert!(samples(&path).iter().all(|sample| (sample.length() / from.length() - 1.0).abs() < 2.0e-3));
        prop_assert!((path.length() / from.length() - from.angle_between(to)).abs() < 5.0e-3);
    }

    #[test]
    fn any_bevy_curve_has_its_true_length(radius in 0.1_f32..50.0, turns in 0.2_f32..6.0) {
        let circle = FunctionCurve::new(Interval::new(0.0, turns * std::f32::consts::TAU).unwrap(), |angle| radius * Vec2::from_angle(angle).extend(0.0));
        prop_assert!((FlyPath::curve(circle).length() / (radius * turns * std::f32::consts::TAU) - 1.0).abs() < 1.0e-3);
    }

    #[test]
    fn no_points_make_a_path_panic_or_give_nan(points in prop::collection::vec(prop::array::uniform3(prop::num::f32::ANY).prop_map(Vec3::from), 2..5), height in prop::num::f32::ANY) {
        let paths = [FlyPath::polyline(points.clone()), FlyPath::catmull_rom(points.clone()), FlyPath::arc(points[0], points[1], height), FlyPath::great_circle(points[0], points[1], height)];
        prop_assert!(paths.iter().all(|path| path.length().is_finite() && path.position(0.5).is_none_or(Vec3::is_finite)));
    }
}
