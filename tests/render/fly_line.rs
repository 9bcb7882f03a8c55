//! Fly lines.

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use crate::harness::{Picture, Stage, props};

#[derive(Resource, Default)]
struct Arrivals(Vec<FlyLineArrived>);

fn stage() -> Stage {
    let mut stage = Stage::new();
    stage.camera();
    stage.init_resource::<Arrivals>();
    stage.add_observer(|arrival: On<FlyLineArrived>, mut arrivals: ResMut<Arrivals>| {
        arrivals.0.push(arrival.clone())
    });
    stage
}

fn arrivals(stage: &mut Stage) -> Vec<FlyLineArrived> {
    std::mem::take(&mut stage.resource_mut::<Arrivals>().0)
}

/// A plain white ribbon 6 pixels wide, along the row from pixel 16 to pixel 112.
fn across(playback: Playback) -> FlyLine {
    let line = FlyLine::new(FlyPath::polyline([Vec3::X * -1.5, Vec3::X * 1.5]));
    let (color, ramp) = (Color::WHITE, Ramp::even([Color::WHITE]));
    FlyLine {
        width: LineWidth::Pixels(6.0),
        taper: 0.0,
        tail: 0.25,
        color,
        ramp,
        head_glow: 0.0,
        pace: LinePace::Duration,
        playback,
        ..line
    }
}

/// Where each lit stretch of the middle row begins and ends.
fn stretches(picture: &Picture) -> Vec<u32> {
    (1..128).filter(|x| (picture.at([*x, 64]).x > 0.5) != (picture.at([x - 1, 64]).x > 0.5)).collect()
}

fn assert_stretches(picture: &Picture, wanted: &[u32]) {
    let found = stretches(picture);
    assert!(
        found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| a.abs_diff(*b) <= 1),
        "{found:?}, not {wanted:?}"
    );
}

fn width_at(picture: &Picture, x: u32) -> f32 {
    picture.crop([x, 0], [1, 128]).mean().x * 128.0
}

#[test]
fn the_head_is_where_the_clock_predicts_and_the_tail_wraps_only_in_a_loop() {
    let mut stage = stage();
    let line =
        stage.spawn(across(Playback { easing: EaseFunction::QuadraticOut, ..Playback::looping(2.0) })).id();
    stage.shot();
    // The round ends add half the width.
    assert_stretches(&stage.frame(0.1), &[13, 28]);
    assert_stretches(&stage.frame(0.9), &[64, 91]);
    assert_stretches(&stage.frame(1.1), &[13, 28, 97, 115]);

    stage.put(line, across(Playback::ping_pong(2.0)));
    stage.shot();
    assert_stretches(&stage.frame(3.0), &[61, 88]);
    stage.put(line, (across(Playback::once(2.0)), Progress(0.5)));
    assert_stretches(&stage.frame(5.0), &[40, 67]);
}

#[test]
fn a_one_shot_arrives_in_the_frame_that_shows_it_then_drains_and_despawns() {
    let mut stage = stage();
    let line = stage.spawn(FlyLine { pace: LinePace::Speed(3.2), ..across(default()).once() }).id();
    stage.shot();
    for frame in 1..=11 {
        let head_is_home = stretches(&stage.frame(0.1)).last() == Some(&115);
        assert_eq!(head_is_home, frame >= 10);
        match &arrivals(&mut stage)[..] {
            [] => assert_ne!(frame, 10),
            [arrival] => assert!(
                frame == 10
                    && arrival.entity == line
                    && arrival.position == Vec3::X * 1.5
                    && (arrival.late_by - 0.0625).abs() < 1.0e-3
            ),
            more => panic!("{more:?}"),
        }
    }
    assert_stretches(&stage.last_frame(), &[105, 115]);
    assert!(stage.frame(0.1).drawn().is_empty() && stage.get_entity(line).is_err());
}

#[test]
fn a_long_frame_brings_every_arrival_and_a_seek_brings_none() {
    let mut stage = stage();
    let line = stage.spawn(across(Playback::ping_pong(1.0))).id();
    stage.step(0.0);
    stage.step(3.5);
    let ends: Vec<_> =
        arrivals(&mut stage).iter().map(|arrival| (arrival.at_start, arrival.late_by)).collect();
    assert_eq!(ends, [(false, 2.5), (true, 1.5), (false, 0.5)]);
    stage.get_mut::<FlyLine>(line).unwrap().playback.seek(20.2);
    stage.step(0.1);
    assert!(arrivals(&mut stage).is_empty());
    for (progress, count) in [(0.9, 0), (1.0, 1), (1.0, 0)] {
        stage.put(line, Progress(progress));
        stage.step(1.0);
        assert_eq!(arrivals(&mut stage).len(), count);
    }
}

#[test]
fn the_classic_line_is_points_on_its_curve_with_a_wrapping_tail() {
    let mut stage = stage();
    let line = stage.spawn((FlyLine::default(), Transform::from_scale(Vec3::splat(0.3)))).id();
    stage.shot();
    // Quadratic ease-out is half way, at the top of the curve, after 1 − √½ of the 5 seconds.
    let top = stage.frame(5.0 * (1.0 - 0.5_f64.sqrt()));
    assert!(
        (top.bounds().min - Vec2::new(60.9, 12.9)).abs().max_element() < 1.1
            && top.at([64, 16]).distance(Vec3::new(1.0, 1.0, 0.0)) < 0.02,
        "{:?}",
        top.bounds()
    );
    let restarted = stage.frame(3.7);
    assert!(
        restarted.at([111, 62]).x > 0.9
            && restarted.at([17, 62]).x > 0.9
            && restarted.at([90, 35]) == Vec3::ZERO
    );

    stage.get_mut::<FlyLine>(line).unwrap().apply_preset(FlyLine::growing_dots());
    assert_eq!(stage.shot().at([64, 16]), Vec3::new(1.0, 1.0, 0.0));
}

#[test]
fn width_taper_ramp_glow_and_path_do_what_they_say() {
    let mut stage = Stage::with(crate::harness::Setup { float_target: true, ..default() });
    let camera = stage.camera();
    stage.put(camera, bevy::camera::Hdr);
    let plain = FlyLine { tail: 0.5, ..across(default()) };
    let line = stage.spawn(Progress(0.75)).id();
    let show = |stage: &mut Stage, look: FlyLine| {
        stage.put(line, look);
        stage.shot()
    };
    assert!(
        (width_at(&show(&mut stage, FlyLine { width: LineWidth::World(0.25), ..plain.clone() }), 64) - 8.0)
            .abs()
            < 0.1
    );
    assert!(
        (width_at(&show(&mut stage, FlyLine { width: LineWidth::Pixels(0.4), ..plain.clone() }), 64) - 0.4)
            .abs()
            < 0.02
    );
    assert!((width_at(&show(&mut stage, FlyLine { taper: 1.0, ..plain.clone() }), 64) - 3.0).abs() < 0.15);
    let colored = show(
        &mut stage,
        FlyLine {
            ramp: Ramp::even([props::RED, props::BLUE]),
            head_glow: 5.0,
            path_opacity: 0.5,
            ..plain.clone()
        },
    );
    assert!(
        colored.at([87, 64]).x > 4.0
            && colored.at([41, 64]).z > 0.9
            && (width_at(&colored, 105) - 0.5).abs() < 0.05
    );
    stage.scale(2.0);
    assert!((width_at(&show(&mut stage, plain), 64) - 12.0).abs() < 0.1, "pixels are logical");
}

#[test]
fn a_sharp_or_smooth_joint_has_no_gap_and_is_not_blended_twice() {
    let mut stage = stage();
    let corners = [[-1.5, -1.0], [-0.5, 1.0], [0.0, -1.0], [1.5, -1.0], [1.5, 1.0]]
        .map(|corner| Vec2::from(corner).extend(0.0));
    for path in
        [FlyPath::polyline(corners), FlyPath::catmull_rom([corners[0], corners[1], corners[4], corners[3]])]
    {
        let look = FlyLine {
            path: path.clone(),
            tail: 1.0,
            color: Color::WHITE.with_alpha(0.5),
            ..across(default())
        };
        let line = stage.spawn((look, Progress(1.0))).id();
        let picture = stage.shot();
        assert_eq!(picture.places(|pixel| pixel.x > 0.52), []);
        for step in 2..200 {
            let at = path.position(step as f32 / 200.0).unwrap().xy() * Vec2::new(32.0, -32.0) + 64.0;
            assert!(picture.around(at.round().as_uvec2(), 1).brightness() > 0.49, "a gap at {at}");
        }
        stage.despawn(line);
    }
}

#[test]
fn flying_along_and_through_a_line_leaves_no_streak() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    let path = FlyPath::polyline([-60.0, -3.0, 0.5, 60.0].map(|z| Vec3::Z * z));
    stage.spawn((FlyLine { path, tail: 1.0, ..across(default()) }, Progress(1.0)));
    for z in [9.0, 0.55, 0.5, 0.0, -2.95, -20.0] {
        stage.put(camera, Transform::from_xyz(0.0, 0.3, z));
        let picture = stage.shot();
        assert_eq!((picture.bounds().min.x, picture.bounds().max), (61.0, Vec2::new(67.0, 128.0)), "at {z}");
        assert!(
            (70..128).all(|y| (picture.crop([0, y], [128, 1]).mean().x * 128.0 - 6.0).abs() < 0.1),
            "at {z}"
        );
        stage.put(camera, Transform::from_xyz(0.0, 0.0, z));
        assert!(
            stage.shot().drawn().iter().all(|pixel| pixel.distance(Vec2::splat(64.0)) < 4.0),
            "through it at {z}"
        );
    }
}

#[test]
fn a_homing_shot_lands_on_a_moving_target() {
    let mut stage = stage();
    let target = stage.spawn(Transform::from_xyz(1.0, 0.0, 0.0)).id();
    let shot = FlyLine { path: FlyPath::arc(Vec3::NEG_X, target, 0.2), ..across(Playback::once(1.0)) };
    stage.spawn((shot, Transform::from_xyz(0.0, 0.5, 0.0)));
    stage.shot();
    stage.step(0.5);
    stage.put(target, Transform::from_xyz(1.0, -1.5, 0.0));
    assert_eq!(stage.frame(0.5).at([96, 112]), Vec3::ONE);
    assert!(arrivals(&mut stage)[0].position.distance(Vec3::new(1.0, -1.5, 0.0)) < 1.0e-4);
}

#[test]
fn editing_or_adding_a_line_restarts_none_and_lines_share_their_mesh() {
    let mut stage = stage();
    let first = stage.spawn(across(Playback::looping(2.0))).id();
    stage.shot();
    let before = stage.frame(1.0).crop([0, 56], [128, 16]);
    let other = FlyLine {
        color: props::GREEN,
        width: LineWidth::World(0.1),
        blending: Blending::Additive,
        ..across(Playback { phase: 0.4, speed: 3.0, ..default() })
    };
    let second = stage.spawn((other, Transform::from_xyz(0.0, 1.0, 0.0))).id();
    stage.get_mut::<FlyLine>(first).unwrap().playback.duration = 7.0;
    let after = stage.frame(0.0);
    assert!(after.crop([0, 56], [128, 16]).difference(&before) < 0.01 && after.at([45, 32]) == Vec3::Y);
    assert_eq!(stage.get::<Mesh3d>(first), stage.get::<Mesh3d>(second));
}

#[test]
fn lines_of_two_kinds_make_two_batches_on_each_side_of_a_pane() {
    use bevy::{
        core_pipeline::core_3d::Transparent3d,
        render::{RenderApp, render_phase::ViewSortedRenderPhases},
    };

    let mut stage = stage();
    let at_depth = |step: i32| Transform::from_xyz(0.0, 0.0, 0.05 * step as f32);
    for step in (-10..=10).filter(|step| *step != 0) {
        let form = if step % 2 == 0 { LineForm::Ribbon } else { LineForm::Points(9) };
        stage.spawn((FlyLine { form, ..FlyLine::arc(Vec3::NEG_X, Vec3::X) }, at_depth(step)));
    }
    let mesh = Mesh3d(stage.add_asset(props::wall(2.0)));
    let material = MeshMaterial3d::<GradientMaterial>(stage.add_asset(GradientMaterial::glow()));
    let pane = stage.spawn((mesh, material)).id();
    stage.shot();

    let phases = stage.app.sub_app(RenderApp).world().resource::<ViewSortedRenderPhases<Transparent3d>>();
    let items = &phases.values().next().unwrap().items;
    let mut pipelines: Vec<_> = items.values().map(|item| item.pipeline).collect();
    pipelines.dedup();
    assert_eq!((items.len(), pipelines.len(), *items[10].entity.1), (21, 5, pane));
}

#[test]
fn dashes_cover_the_path_and_march_at_its_pace() {
    let mut stage = Stage::new();
    stage.camera();
    stage.spawn(FlyLine::dashed(FlyPath::polyline([Vec3::NEG_X * 2.0, Vec3::X * 2.0])));
    let dashes = |picture: Picture| picture.crop([0, 64], [128, 1]).blobs(|pixel| pixel.x > 0.5);
    let first = stage.shot();
    assert!((first.crop([0, 64], [128, 1]).brightness() - 0.5).abs() < 0.03);
    let (first, later) = (dashes(first), dashes(stage.frame(0.125)));
    assert!(first.len() == 8 && first.windows(2).all(|pair| pair[1].x - pair[0].x == 16.0), "{first:?}");
    assert!(later.contains(&(first[3] + Vec2::X * 4.0)), "{later:?}");
}

#[test]
fn a_thin_line_that_passes_the_camera_shows_as_a_wider_one_does() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    stage.put(camera, Transform::from_xyz(0.0, 0.3, -3.0));
    let [thin, wide] = [2.0, 8.0].map(|pixels| {
        let path = FlyPath::polyline([Vec3::Z * 60.0, Vec3::Z * -60.0]);
        let line = FlyLine { width: LineWidth::Pixels(pixels), taper: 0.0, tail: 1.0, ..FlyLine::new(path) };
        let line = stage.spawn((line, Progress(1.0))).id();
        let bounds = stage.shot().bounds();
        stage.despawn(line);
        bounds
    });
    assert!(thin.max.y == 128.0 && thin.height() > wide.height() - 5.0 && thin.width() <= 3.0, "{thin:?}");
}
