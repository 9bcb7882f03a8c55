//! What pushes a fluid.

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use super::*;

#[test]
fn a_stroke_has_no_gaps_or_beads_however_fast() {
    let mut stage = Stage::new();
    stage.camera();
    let pointer = stage.pointer();
    for seconds in [1.0 / 60.0, 0.1, 0.5] {
        stage.point(pointer, [8.0, 64.0]);
        let fluid = pour(&mut stage, Fluid { push: 0.0, dye: 1.0, ..lasting() });
        stage.sweep(pointer, [8.0, 64.0], [120.0, 64.0], seconds, 60);
        let dye = Grid::dye(&stage, fluid);
        for across in 20..80 {
            let amount = dye.at_uv([across as f32 / 100.0, 0.5]).w;
            assert!((amount - 1.0).abs() < 0.02, "{amount} in {seconds} s");
        }
        assert_eq!(dye.at_uv([0.5, 0.3]).w, 0.0);
        stage.despawn(fluid);
    }
}

#[test]
fn the_flow_is_the_same_at_30_and_144_frames_a_second() {
    let mut stage = Stage::sized(32, 32);
    let [slow, fast] = [30, 144].map(|rate| {
        let brush = stage.spawn((TrailBrush::default(), Transform::from_xyz(-1.5, 0.3, 0.0))).id();
        let fluid = pour(&mut stage, Fluid { swirl: 0.0, ..small() });
        for frame in 1..=rate / 2 {
            stage.put(brush, Transform::from_xyz(-1.5 + 4.0 * frame as f32 / rate as f32, 0.3, 0.0));
            stage.step(1.0 / f64::from(rate));
        }
        stage.play(0.5, rate);
        let dye = Grid::dye(&stage, fluid);
        stage.despawn(fluid);
        stage.despawn(brush);
        dye
    });
    assert!(slow.middle().x > 0.45 && slow.mismatch(&fast) < 0.005, "{}", slow.mismatch(&fast));
}

#[test]
fn it_moves_between_steps_and_a_hitch_is_four_of_them() {
    let mut stage = Stage::new();
    let mut play = |frames: &[f64]| {
        let fluid = pour(&mut stage, lasting());
        splash(&mut stage, fluid, jet([0.3, 0.5], [2.0, 0.0]));
        frames.iter().for_each(|seconds| stage.step(*seconds));
        let dye = Grid::dye(&stage, fluid);
        stage.despawn(fluid);
        dye
    };
    assert!(play(&[30.0]).mismatch(&play(&[STEP; 4])) < 0.001);
    let [one, between, two] = [1.0, 1.5, 2.0].map(|steps| play(&[steps * STEP]).middle().x);
    assert!(((between - one) / (two - one) - 0.5).abs() < 0.1, "{one} {between} {two}");
}

#[test]
fn a_pointer_can_need_a_press_and_a_click_makes_a_burst() {
    let mut stage = Stage::new();
    stage.camera();
    let pointer = stage.pointer();
    let fluid = pour(&mut stage, Fluid { needs_press: true, ..lasting() });
    stage.sweep(pointer, [20.0, 64.0], [64.0, 64.0], 0.1, 60);
    assert!(stage.get::<Fluid>(fluid).unwrap().is_asleep());
    stage.press(pointer, true);
    stage.play(0.1, 60);
    let burst = Grid::dye(&stage, fluid);
    assert!(
        burst.middle().distance(Vec2::splat(0.5)) < 0.01 && Grid::velocity(&stage, fluid).top_speed() > 0.3
    );
    stage.sweep(pointer, [64.0, 64.0], [120.0, 64.0], 0.1, 60);
    assert!(Grid::dye(&stage, fluid).middle().x > 0.6);
}

#[test]
fn a_brush_pushes_the_fluid_of_a_camera_where_it_is_seen() {
    let mut stage = Stage::sized(128, 64);
    let camera = stage.camera_2d();
    stage.put(camera, Fluid { push: 0.01, ..lasting() });
    let brush = stage.spawn((TrailBrush::default(), Transform::from_xyz(22.0, 16.0, 5.0))).id();
    stage.shot();
    stage.put(brush, Transform::from_xyz(42.0, 16.0, 5.0));
    stage.step(STEP);
    let (flow, dye) = (Grid::velocity(&stage, camera), Grid::dye(&stage, camera));
    assert_eq!(flow.size, IVec2::new(128, 64));
    assert!(dye.middle().distance(Vec2::new(0.75, 0.25)) < 0.01 && flow.at_uv([0.75, 0.25]).x > 0.01);
}

#[test]
fn it_moves_by_itself_until_it_is_touched_and_again_after_its_delay() {
    let mut stage = Stage::new();
    stage.camera();
    let pointer = stage.pointer();
    let fluid =
        pour(&mut stage, Fluid { idle: FluidIdle::Plumes, idle_delay: 1.0, dye_fade: 40.0, ..small() });
    let has_dye = |stage: &Stage| Grid::dye(stage, fluid).amount() > 0.0;
    stage.play(0.2, 30);
    assert!(has_dye(&stage));
    stage.sweep(pointer, [20.0, 64.0], [64.0, 64.0], 0.1, 30);
    stage.play(0.8, 30);
    assert!(!has_dye(&stage));
    stage.play(0.4, 30);
    assert!(has_dye(&stage));
}

#[test]
fn dye_follows_the_pointer_on_a_ball_and_does_not_wrap_round_from_its_seam() {
    let mut stage = Stage::only_3d(128);
    stage.camera();
    let pointer = stage.pointer();
    let fluid =
        Fluid { push: 0.0, idle: FluidIdle::Still, colors: Ramp::even([Color::WHITE]), ..super::lasting() };
    let ball = stage.mesh(
        Sphere::new(1.5).mesh().uv(32, 16),
        FluidMaterial { background: Color::BLACK, glow: 0.0, fluid, ..default() },
    );
    // Its poles are above and below, and its seam faces the camera.
    stage.put(ball, Transform::from_rotation(Quat::from_mat3(&Mat3::from_cols(Vec3::Z, Vec3::X, Vec3::Y))));
    stage.shot();
    stage.sweep(pointer, [44.0, 50.0], [84.0, 50.0], 0.3, 60);
    let stroke = stage.last_frame().places(|pixel| pixel.x > 0.3);
    assert!(
        stroke.len() > 150
            && stroke.iter().all(|at| (at.y - 50.0).abs() < 18.0 && (at.x - 64.0).abs() < 40.0),
        "{}",
        stroke.len()
    );
    let dye = Grid::dye(&stage, ball);
    assert!(
        dye.cells().filter(|cell| (dye.uv(*cell).x - 0.5).abs() < 0.25).all(|cell| dye.at(cell).w < 0.01)
    );
}

#[test]
fn in_2d_a_brush_reaches_it_from_any_layer() {
    let mut stage = Stage::new();
    stage.camera_2d();
    let mesh = Mesh2d(stage.add_asset(Rectangle::from_length(100.0)));
    let pond = stage
        .spawn((
            mesh,
            Fluid { idle: FluidIdle::Still, ..super::lasting() },
            TrailMap::default(),
            PointerPlane::new(Vec2::splat(100.0)),
        ))
        .id();
    let duck = stage.spawn((TrailBrush::default(), Transform::from_xyz(0.0, 0.0, 50.0))).id();
    stage.shot();
    for x in 1..5_u8 {
        stage.put(duck, Transform::from_xyz(5.0 * f32::from(x), 0.0, 50.0));
        stage.step(STEP);
    }
    let trail =
        stage.resource::<Assets<Image>>().get(stage.get::<TrailImages>(pond).unwrap().strength()).unwrap();
    assert!(
        trail.data.as_ref().unwrap().chunks(8).any(|texel| texel[..2] != [0, 0])
            && Grid::dye(&stage, pond).amount() > 0.0
    );
}
