//! Seeded property tests of paths.

use bevy::prelude::*;
use proptest::prelude::*;

use super::FlyPath;

fn point() -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-100.0_f32..100.0).prop_map(Vec3::from)
}

fn samples(path: &FlyPath) -> Vec<Vec3> {
    (0..=400).map(|step| path.position(step as f32 / 400.0).unwrap()).collect()
}

#[test]
fn usual_arcs_are_formulas_that_are_flown_at_an_even_speed() {
    for (height, error) in [(0.0, 1.0e-5), (0.13, 1.0e-3), (0.25, 1.0e-3), (0.5, 0.01), (1.0, 0.01)] {
        for to in [Vec3::X, Vec3::new(0.6, 0.3, -1.0), Vec3::NEG_Z] {
            for path in [FlyPath::arc(Vec3::Z, to, height), FlyPath::great_circle(Vec3::Z, to, height)] {
                assert!(path.formula().is_some(), "{height} {to}");
                let ((center, radius), mut flown) = (path.ball(), 0.0);
                for pair in path.points().windows(2) {
                    flown += pair[0].xyz().distance(pair[1].xyz()) / path.length();
                    assert!((flown - pair[1].w).abs() < error, "{height} {to}: {flown} at {}", pair[1].w);
                    assert!(center.distance(pair[1].xyz()) <= 1.0001 * radius);
                }
                assert!(path.position(1.0).unwrap().distance(to) < 1.0e-5);
            }
        }
    }
}

#[test]
fn an_arc_that_doubles_back_is_sampled() {
    let path = FlyPath::arc(Vec3::ZERO, Vec3::Y, 3.0);
    assert!(path.formula().is_none() && path.length() > 5.0);
}

proptest! {
    #![proptest_config(crate::version::seeded())]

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

    #[test]
    fn a_saved_path_loads_as_it_was(points in prop::collection::vec(point(), 2..6), height in 0.0_f32..2.0, by_parameter: bool) {
        for path in [FlyPath::catmull_rom(points.clone()), FlyPath::arc(points[0], points[1], height), FlyPath::great_circle(points[0], points[1], height)] {
            let path = if by_parameter { path.by_parameter() } else { path };
            let loaded: FlyPath = ron::from_str(&ron::to_string(&path).unwrap()).unwrap();
            prop_assert!(samples(&loaded).iter().zip(samples(&path)).all(|(loaded, saved)| loaded.distance(saved) < 1.0e-3));
        }
    }
}
