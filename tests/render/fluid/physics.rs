//! What the solver must get right.

use bevy::{prelude::*, render::render_resource::TextureFormat};
use bevy_shaderworks::prelude::*;

use super::*;
use crate::harness::{props, webgl2_stage};

fn divergence(flow: &Grid, cell: IVec2) -> f32 {
    let change = |way: IVec2| flow.at(cell + way) - flow.at(cell - way);
    0.5 * (change(IVec2::X).x + change(IVec2::Y).y)
}

fn total_divergence(flow: &Grid) -> f32 {
    let inner = flow.cells().filter(|cell| cell.min_element() > 0 && (flow.size - *cell).min_element() > 1);
    inner.map(|cell| divergence(flow, cell).powi(2)).sum::<f32>().sqrt()
}

fn mapped(grid: &Grid, value: impl Fn(IVec2) -> Vec4) -> Grid {
    Grid { size: grid.size, texels: grid.cells().map(value).collect() }
}

/// The textbook projection.
fn after_20_jacobi_steps(flow: &Grid) -> Grid {
    let mut pressure = mapped(flow, |_| Vec4::ZERO);
    for _ in 0..20 {
        let around =
            |cell| [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|way| pressure.at(cell + way));
        pressure = mapped(flow, |cell| (around(cell).iter().sum::<Vec4>() - divergence(flow, cell)) / 4.0);
    }
    let slope = |cell, way| 0.5 * (pressure.at(cell + way) - pressure.at(cell - way)).x;
    mapped(flow, |cell| flow.at(cell) - Vec4::new(slope(cell, IVec2::X), slope(cell, IVec2::Y), 0.0, 0.0))
}

#[test]
fn one_solve_leaves_less_divergence_than_20_jacobi_steps() {
    let mut stage = Stage::new();
    for radius in [0.025, 0.045, 0.1, 0.16] {
        let (place, velocity) = (Vec2::new(0.47, 0.52), Vec2::new(0.8, 0.5));
        let fluid = pour(&mut stage, Fluid { radius, ..lasting() });
        splash(&mut stage, fluid, Splash { velocity, ..Splash::at(place) });
        stage.step(STEP);
        let solved = Grid::velocity(&stage, fluid);
        let push = |cell| velocity * (-solved.uv(cell).distance_squared(place) / (radius * radius)).exp();
        let pushed = mapped(&solved, |cell| push(cell).extend(0.0).extend(0.0));

        let [ours, textbook] = [&solved, &after_20_jacobi_steps(&pushed)]
            .map(|flow| total_divergence(flow) / total_divergence(&pushed));
        println!("radius {radius}: {ours} is left, against {textbook}");
        assert!(ours < textbook, "radius {radius}: {ours} is left, against {textbook}");
        // Half of a round push is flow, which must not go with the divergence.
        assert!((solved.at_uv(place).xy().length() / velocity.length() - 0.5).abs() < 0.15);
        stage.despawn(fluid);
    }
}

#[test]
fn dye_that_does_not_fade_is_conserved_within_a_twentieth() {
    let mut stage = Stage::new();
    for swirl in [0.0, Fluid::default().swirl] {
        let fluid = pour(&mut stage, Fluid { swirl, dye_fade: 0.0, ..small() });
        splash(&mut stage, fluid, jet([0.3, 0.45], [1.5, 0.3]));
        stage.step(STEP);
        let first = Grid::dye(&stage, fluid);
        for second in 1..=3 {
            stage.play(1.0, 30);
            let kept = Grid::dye(&stage, fluid).amount() / first.amount();
            println!("swirl {swirl}, second {second}: {kept}");
            assert!((kept - 1.0).abs() < 0.05, "{kept} after {second} s");
        }
        assert!(Grid::dye(&stage, fluid).middle().x > first.middle().x + 0.1);
        stage.despawn(fluid);
    }
}

#[test]
fn a_symmetric_push_gives_a_symmetric_flow() {
    let mut stage = Stage::new();
    for (way, mirror) in [(Vec2::X, IVec2::Y), (Vec2::NEG_Y, IVec2::X)] {
        let fluid = pour(&mut stage, Fluid { swirl: 0.2, ..lasting() });
        splash(&mut stage, fluid, jet(0.5 - 0.1 * way, 2.0 * way));
        stage.play(1.0, 30);
        let sign = (1 - 2 * mirror).as_vec2();
        let mirrored = |grid: &Grid, cell: IVec2| grid.at(cell + mirror * (grid.size - 1 - 2 * cell));
        let (flow, dye) = (Grid::velocity(&stage, fluid), Grid::dye(&stage, fluid));
        let lopsided = |cell| (flow.at(cell).xy() - sign * mirrored(&flow, cell).xy()).length();
        let worst = flow.cells().map(lopsided).fold(0.0, f32::max);
        assert!(flow.top_speed() > 0.2 && worst < 0.01 * flow.top_speed(), "{worst}");
        assert!(dye.mismatch(&mapped(&dye, |cell| mirrored(&dye, cell))) < 0.01);
        stage.despawn(fluid);
    }
}

#[test]
fn a_thin_line_of_dye_stays_sharp_as_it_is_carried() {
    let mut stage = Stage::new();
    let fluid = pour(&mut stage, Fluid { radius: 0.025, ..lasting() });
    splash(&mut stage, fluid, Splash::at(Vec2::new(0.4, 0.5)));
    splash(&mut stage, fluid, Splash { scale: 12.0, dye: 0.0, ..jet([0.5, 0.5], [0.4, 0.0]) });
    stage.step(STEP);
    let peak = |dye: &Grid| dye.texels.iter().map(|texel| texel.w).fold(0.0, f32::max);
    let first = Grid::dye(&stage, fluid);
    stage.play(2.0, 30);
    let last = Grid::dye(&stage, fluid);
    // Bilinear reads would add a sixth of a texel squared to its variance of 32 in each step.
    assert!(last.middle().x > 0.5 && peak(&last) > 0.93 * peak(&first), "{}", peak(&last) / peak(&first));
}

fn mask(solid: impl Fn(Vec2) -> bool) -> Image {
    props::picture(320, 320, |x, y| [255 * u8::from(solid(UVec2::new(x, y).as_vec2() / 320.0)); 4])
}

fn assert_flows_around_a_disc(stage: &mut Stage, convert: fn(Image) -> Image) {
    let inside = |uv: Vec2, radius| uv.distance(Vec2::splat(0.5)) < radius;
    let obstacles = Some(stage.add_asset(convert(mask(|uv| inside(uv, 0.1)))));
    let fluid = pour(stage, Fluid { obstacles, swirl: 0.3, ..lasting() });
    for _ in 0..60 {
        splash(stage, fluid, Splash { dye: 0.3, ..jet([0.25, 0.5], [0.5, 0.0]) });
        splash(stage, fluid, Splash { scale: 0.6, ..jet([0.5, 0.5], [0.0, 1.0]) });
        stage.step(1.0 / 30.0);
    }
    let (flow, dye) = (Grid::velocity(stage, fluid), Grid::dye(stage, fluid));
    assert!(dye.cells().filter(|cell| inside(dye.uv(*cell), 0.095)).all(|cell| dye.at(cell) == Vec4::ZERO));
    assert!(
        flow.cells().filter(|cell| inside(flow.uv(*cell), 0.09)).all(|cell| flow.at(cell).xy() == Vec2::ZERO)
    );
    // It is turned aside, not swallowed.
    let (above, below) = (flow.at_uv([0.42, 0.41]), flow.at_uv([0.42, 0.59]));
    assert!(above.y < -0.1 && below.y > 0.1, "{above} {below}");
    assert!(flow.at_uv([0.39, 0.5]).x < 0.35 * flow.at_uv([0.28, 0.5]).x);
    assert!(dye.cells().any(|cell| dye.uv(cell).x > 0.62 && dye.at(cell).w > 0.2));
    stage.despawn(fluid);
}

#[test]
fn nothing_enters_an_obstacle_however_it_was_saved() {
    let mut stage = Stage::new();
    assert_flows_around_a_disc(&mut stage, |image| image);
    assert_flows_around_a_disc(&mut stage, |mut image| {
        image.data = image.data.map(|rgba| rgba.into_iter().step_by(2).collect());
        image.texture_descriptor.format = TextureFormat::R16Uint;
        image
    });
}

#[test]
fn it_flows_within_webgl2s_limits() {
    if let Some(mut stage) = webgl2_stage() {
        assert_flows_around_a_disc(&mut stage, |image| image);
    }
}

#[test]
fn a_wall_thinner_than_a_cell_holds_and_a_slit_in_it_stays_calm() {
    let mut stage = Stage::new();
    for slit in [0.0, 0.012] {
        let wall = mask(|uv| (0.53..0.537).contains(&uv.x) && (uv.y - 0.5).abs() >= slit);
        let obstacles = Some(stage.add_asset(wall));
        let fluid = pour(&mut stage, Fluid { obstacles, ..lasting() });
        splash(&mut stage, fluid, jet([0.3, 0.45], [2.0, 0.0]));
        stage.play(0.1, 30);
        let first = Grid::velocity(&stage, fluid).top_speed();
        stage.play(1.5, 30);
        let (flow, dye) = (Grid::velocity(&stage, fluid), Grid::dye(&stage, fluid));
        assert!(flow.top_speed() < first, "{} from {first}", flow.top_speed());
        let beyond = mapped(&dye, |cell| dye.at(cell) * f32::from(dye.uv(cell).x > 0.54));
        assert!(slit > 0.0 || beyond.amount() < 0.001 * dye.amount(), "{}", beyond.amount() / dye.amount());
        stage.despawn(fluid);
    }
}

#[test]
fn swirl_buoyancy_and_the_fades_do_what_they_say() {
    let mut stage = Stage::new();
    let mut after_a_second = |fluid| {
        let fluid = pour(&mut stage, fluid);
        splash(&mut stage, fluid, jet([0.3, 0.5], [0.6, 0.0]));
        stage.play(1.0, 30);
        let result = (Grid::velocity(&stage, fluid), Grid::dye(&stage, fluid));
        stage.despawn(fluid);
        result
    };
    let (flow, dye) = after_a_second(lasting());
    let faded = after_a_second(Fluid { dye_fade: 1.0, ..lasting() }).1;
    assert!((faded.amount() / dye.amount() - 0.37).abs() < 0.01);
    let slowed = after_a_second(Fluid { motion_fade: 1.0, ..lasting() }).0;
    assert!((slowed.top_speed() / flow.top_speed() - 0.37).abs() < 0.08);
    assert!(after_a_second(Fluid { swirl: 1.0, ..lasting() }).0.top_speed() > 1.3 * flow.top_speed());
    assert!(after_a_second(Fluid { buoyancy: 1.0, ..lasting() }).1.middle().y < dye.middle().y - 0.08);
}
