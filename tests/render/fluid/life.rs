//! Sleep, resizing, and bad values.

use bevy::{camera::Viewport, ecs::entity_disabling::Disabled, prelude::*, window::RequestRedraw};
use bevy_shaderworks::prelude::*;

use super::*;
use crate::{harness::props, pitfalls::walk};

fn is_asleep(stage: &Stage, fluid: Entity) -> bool {
    stage.get::<Fluid>(fluid).unwrap().is_asleep()
}

fn asks_for_a_frame(stage: &mut Stage) -> bool {
    stage.resource_mut::<Messages<RequestRedraw>>().clear();
    stage.step(STEP);
    !stage.resource::<Messages<RequestRedraw>>().is_empty()
}

#[test]
fn it_comes_to_exact_rest_even_under_swirl_and_then_wants_no_frames() {
    let mut stage = Stage::new();
    let fluid =
        pour(&mut stage, Fluid { swirl: 2.0, motion_fade: 4.0, dye_fade: 5.0, settle_time: 1.0, ..small() });
    assert!(is_asleep(&stage, fluid) && !asks_for_a_frame(&mut stage));
    splash(&mut stage, fluid, jet([0.3, 0.5], [2.0, 0.0]));
    stage.play(1.0, 15);
    assert!(!is_asleep(&stage, fluid) && asks_for_a_frame(&mut stage));
    stage.play(1.0, 15);
    assert!(is_asleep(&stage, fluid) && !asks_for_a_frame(&mut stage));
    assert_eq!((Grid::velocity(&stage, fluid).top_speed(), Grid::dye(&stage, fluid).amount()), (0.0, 0.0));
}

#[test]
fn it_holds_still_while_unseen_disabled_or_paused_and_then_goes_on() {
    let mut stage = Stage::new();
    stage.camera();
    let fluid = stage.quad(props::unlit(props::RED));
    stage.put(fluid, lasting());
    stage.shot();
    assert_eq!(stage.get::<PointerPlane>(fluid).unwrap().size, Vec2::splat(2.0));
    splash(&mut stage, fluid, jet([0.3, 0.5], [1.0, 0.0]));
    let ways: [fn(&mut Stage, Entity, bool); 4] = [
        |stage, fluid, stops| _ = stage.put(fluid, Transform::from_xyz(0.0, 0.0, 50.0 * f32::from(stops))),
        |stage, fluid, stops| {
            _ = stage.put(fluid, if stops { Visibility::Hidden } else { Visibility::Visible })
        },
        |stage, fluid, stops| stage.get_mut::<Fluid>(fluid).unwrap().paused = stops,
        |stage, fluid, stops| match stops {
            true => _ = stage.put(fluid, Disabled),
            false => _ = stage.entity_mut(fluid).remove::<Disabled>(),
        },
    ];
    for stop in ways {
        stop(&mut stage, fluid, true);
        stage.play(0.8, 5);
        let stopped = Grid::dye(&stage, fluid);
        assert!(!asks_for_a_frame(&mut stage) && stopped == Grid::dye(&stage, fluid));
        stop(&mut stage, fluid, false);
        stage.play(0.1, 30);
        let mismatch = stopped.mismatch(&Grid::dye(&stage, fluid));
        assert!((0.01..1.0).contains(&mismatch), "{mismatch}");
    }
    stage.entity_mut(fluid).remove::<Fluid>();
    stage.step(STEP);
    assert!(
        !stage.entity(fluid).contains::<PointerPlane>() && !stage.entity(fluid).contains::<FluidImages>()
    );
}

#[test]
fn a_resize_keeps_the_flow_and_the_handles_and_a_new_quality_keeps_the_flow() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    stage.put(camera, lasting());
    stage.shot();
    splash(&mut stage, camera, jet([0.3, 0.5], [1.0, 0.0]));
    stage.play(0.2, 30);
    let handle = stage.get::<FluidImages>(camera).unwrap().dye().clone();
    let (flow, dye) = (Grid::velocity(&stage, camera), Grid::dye(&stage, camera));
    let assert_kept = |stage: &mut Stage| {
        stage.shot();
        let (new_flow, new_dye) = (Grid::velocity(stage, camera), Grid::dye(stage, camera));
        assert!(new_dye.middle().distance(dye.middle()) < 0.005);
        assert!((new_dye.amount() / dye.amount() - 1.0).abs() < 0.02);
        assert!(new_flow.top_speed() > 0.3 * flow.top_speed());
    };
    stage.get_mut::<Camera>(camera).unwrap().viewport =
        Some(Viewport { physical_size: UVec2::new(128, 64), ..default() });
    assert_kept(&mut stage);
    assert_eq!(stage.get::<FluidImages>(camera).unwrap().dye(), &handle);
    stage.get_mut::<Fluid>(camera).unwrap().quality = FluidQuality::Medium;
    assert_kept(&mut stage);

    // A splash is round on the new shape.
    splash(&mut stage, camera, Splash::at(Vec2::new(0.8, 0.2)));
    stage.step(STEP);
    let dye = Grid::dye(&stage, camera);
    assert!((dye.at_uv([0.82, 0.2]).w / dye.at_uv([0.8, 0.24]).w - 1.0).abs() < 0.15);
}

#[test]
fn no_setting_or_splash_brings_nan() {
    let mut stage = Stage::new();
    let fluid = pour(&mut stage, small());
    let looks = Fluid::presets();
    for (index, bad) in
        [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1.0, 0.0, 1.0e-40].into_iter().enumerate()
    {
        let mut spoilt = Fluid { quality: FluidQuality::Low, ..looks[index % looks.len()].1.clone() };
        walk(&mut spoilt, &mut |part| {
            part.try_downcast_mut().into_iter().for_each(|number: &mut f32| *number = bad)
        });
        for settings in [small(), spoilt] {
            stage.put(fluid, settings);
            splash(&mut stage, fluid, jet([0.3, 0.5], [3.0, 0.0]));
            splash(&mut stage, fluid, jet([bad, 0.5], [1.0, 0.0]));
            let color = Some(Color::linear_rgb(bad, bad, bad));
            splash(&mut stage, fluid, Splash { scale: bad, dye: bad, color, ..jet([0.5, 0.5], [bad, bad]) });
            stage.play(0.1, 30);
            let grids = [Grid::velocity(&stage, fluid), Grid::dye(&stage, fluid)];
            assert!(grids.iter().flat_map(|grid| &grid.texels).all(|texel| texel.is_finite()), "{bad}");
        }
    }

    stage.put(fluid, small());
    (0..5000).for_each(|_| splash(&mut stage, fluid, Splash { dye: 9.0, ..jet([0.5, 0.5], [99.0, 0.0]) }));
    stage.play(0.1, 30);
    assert!(Grid::dye(&stage, fluid).texels.iter().all(|texel| (0.0..8.01).contains(&texel.w)));
    assert!(
        Grid::velocity(&stage, fluid).texels.iter().all(|texel| texel.abs().cmple(Vec4::splat(4.0)).all())
    );
    assert!(matches!(&stage.warnings()[..], [only] if only.contains("1024 splashes")));
}

#[test]
fn it_flows_on_out_of_sight_while_a_mesh_of_the_games_shows_its_dye() {
    let mut stage = Stage::only_3d(16);
    stage.camera();
    let fluid = super::pour(&mut stage, super::lasting());
    stage.put(fluid, Visibility::Hidden);
    let base_color_texture = Some(stage.get::<FluidImages>(fluid).unwrap().dye().clone());
    stage.quad(StandardMaterial { base_color_texture, unlit: true, ..default() });
    stage.play(1.0, 5);
    super::splash(&mut stage, fluid, Splash { scale: 3.0, ..default() });
    stage.play(0.1, 30);
    assert!(!stage.last_frame().drawn().is_empty());
}
