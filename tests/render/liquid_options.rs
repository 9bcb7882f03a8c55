//! Liquid that is lit, restyled, in proportion, or flowing forward.

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use crate::harness::{Picture, Stage, props, webgl2_stage};

fn lit(mapping: LiquidMapping) -> LiquidMaterial {
    let mut liquid =
        LiquidMaterial { lit: true, unlit_share: 0.0, roughness: 1.0, mapping, ..LiquidMaterial::ocean() };
    liquid.playback.paused = true;
    liquid
}

fn matte() -> BlinnPhong {
    BlinnPhong { specular: 0.0, ..BlinnPhong::plastic() }
}

/// Of green, from −1 to 1.
fn likeness(a: &Picture, b: &Picture) -> f32 {
    let (mean_a, mean_b) = (a.mean().y, b.mean().y);
    let products: f32 = a.pixels.iter().zip(&b.pixels).map(|(a, b)| (a.y - mean_a) * (b.y - mean_b)).sum();
    products / a.pixels.len() as f32 / (a.contrast() * b.contrast())
}

fn assert_is_lit_shadowed_and_restyled(stage: &mut Stage) {
    stage.camera();
    stage.sun(Vec3::new(1.0, 0.0, 1.0), true);
    // Out of view, with its shadow on the middle.
    let blocker = stage.mesh(Cuboid::from_length(0.6), props::matte(Color::WHITE));
    stage.put(blocker, Transform::from_xyz(3.0, 0.0, 3.0));
    for mapping in [LiquidMapping::Uv, LiquidMapping::Object] {
        let wall = stage.mesh(props::wall(4.0), LiquidMaterial { lit: false, ..lit(mapping) });
        let sunny = |picture: &Picture| picture.crop([0, 0], [128, 44]);
        let unlit = stage.shot();
        stage.put(wall, Restyle(matte()));
        assert!(stage.shot() == unlit);

        stage.edit(wall, |liquid: &mut LiquidMaterial| liquid.lit = true);
        let styled = stage.shot();
        stage.entity_mut(wall).remove::<Restyle<BlinnPhong>>();
        for picture in [&styled, &stage.shot()] {
            assert!(likeness(&sunny(picture), &sunny(&unlit)) > 0.995, "{mapping:?}");
            assert!(picture.around([64, 64], 4).brightness() < 0.01 * unlit.around([64, 64], 4).brightness());
        }
        stage.edit(wall, |liquid: &mut LiquidMaterial| liquid.unlit_share = 1.0);
        assert!(stage.shot().around([64, 64], 4).difference(&unlit.around([64, 64], 4)) < 1.0);
        stage.put(wall, Restyle(matte()));
        assert!(stage.shot().around([64, 64], 4).difference(&unlit.around([64, 64], 4)) < 1.0);
        stage.despawn(wall);
    }
}

#[test]
fn on_request_it_is_lit_shadowed_and_restyled_at_full_detail() {
    assert_is_lit_shadowed_and_restyled(&mut Stage::new());
}

#[test]
fn it_is_lit_and_restyled_within_webgl2s_limits() {
    if let Some(mut stage) = webgl2_stage() {
        assert_is_lit_shadowed_and_restyled(&mut stage);
    }
}

#[test]
fn printed_liquid_still_moves_and_follows_progress_a_fluid_and_its_style() {
    let mut stage = Stage::new();
    stage.camera();
    stage.sun(Vec3::Z, false);
    let wall = stage.mesh(props::wall(4.0), lit(LiquidMapping::Uv));
    let plain = stage.shot();
    let level = stage
        .spawn((Transform::default(), Visibility::default(), Restyle(Halftone::manga())))
        .add_child(wall)
        .id();
    let printed = stage.shot();
    assert!(plain.mean().z > 2.0 * plain.mean().x && printed.mean().z < 1.2 * printed.mean().x);

    stage.put(level, Restyle(matte()));
    let first = stage.shot();
    stage.put(wall, Progress(0.9));
    assert!(stage.shot().difference(&first) > 2.0);
    stage.put(wall, Progress(0.5));
    assert!(stage.shot().difference(&first) < 0.05);
    stage.entity_mut(wall).remove::<Progress>().insert(Fluid { quality: FluidQuality::Low, ..default() });
    assert!(stage.shot().difference(&first) < 0.05);
    stage.get_mut::<Fluid>(wall).unwrap().splash(Splash { velocity: Vec2::X * 2.0, scale: 3.0, ..default() });
    stage.play(0.2, 15);
    assert!(stage.last_frame().difference(&first) > 2.0);

    stage.entity_mut(wall).remove::<Fluid>();
    stage.edit(wall, |liquid: &mut LiquidMaterial| liquid.playback.paused = false);
    assert!(stage.shot().difference(&first) < 0.05 && stage.frame(5.0).difference(&first) > 2.0);
}

#[test]
fn it_can_keep_its_proportions_on_every_canvas() {
    let mut stage = Stage::sized(128, 64);
    let liquid = || LiquidMaterial { keep_proportions: true, ..default() };
    let camera = stage.camera();
    let square = stage.mesh(Rectangle::from_length(4.0), LiquidMaterial::default());
    let wanted = stage.shot().crop([32, 0], [64, 64]);
    stage.despawn(square);
    let assert_middle_is_the_square = |stage: &mut Stage, canvas: Entity, name: &str| {
        let picture = stage.shot();
        let difference = picture.crop([32, 0], [64, 64]).difference(&wanted);
        assert!(
            difference < 0.5 && picture.crop([0, 0], [8, 64]).brightness() > 0.005,
            "{name}: {difference}"
        );
        stage.despawn(canvas);
    };

    let wide = stage.mesh(Rectangle::new(8.0, 4.0), liquid());
    assert_middle_is_the_square(&mut stage, wide, "a wide mesh");
    let scaled = stage.mesh(Plane3d::default(), liquid());
    let upright = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    stage.put(scaled, Transform::from_rotation(upright).with_scale(Vec3::new(8.0, 1.0, 4.0)));
    assert_middle_is_the_square(&mut stage, scaled, "a scaled mesh");
    stage.put(camera, LiquidBackground(liquid()));
    assert_middle_is_the_square(&mut stage, camera, "a background");

    stage.camera_2d();
    let material: Handle<LiquidMaterial> = stage.add_asset(liquid());
    let mesh = Mesh2d(stage.add_asset(Rectangle::new(128.0, 64.0)));
    let flat = stage.spawn((mesh, MeshMaterial2d(material.clone()))).id();
    assert_middle_is_the_square(&mut stage, flat, "a 2D mesh");
    let node =
        stage.spawn((Node { width: px(128), height: px(64), ..default() }, MaterialNode(material))).id();
    assert_middle_is_the_square(&mut stage, node, "a node");
}

#[test]
fn flowing_forward_it_loops_with_no_seam_and_never_turns_back() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    let playback = Playback::ping_pong(10.0);
    stage.put(
        camera,
        LiquidBackground(LiquidMaterial {
            motion: LiquidMotion::Forward,
            playback,
            ..LiquidMaterial::ocean()
        }),
    );
    let start = stage.shot();
    let early = stage.frame(1.0);
    let late = stage.frame(8.0);
    let [before, after] = [stage.frame(0.995), stage.frame(0.01)];
    let usual = after.difference(&stage.frame(0.01));
    assert!(before.difference(&after) < 1.5 * usual && start.difference(&after) < usual);
    let again = stage.frame(0.985);
    assert!(again.difference(&early) < 0.1 && again.difference(&late) > 5.0);
}

#[test]
fn no_side_of_a_ball_mirrors_another() {
    let mut stage = Stage::new();
    stage.camera();
    let ball = stage
        .mesh(Sphere::new(1.9), LiquidMaterial { mapping: LiquidMapping::Object, ..LiquidMaterial::lava() });
    let mut from = |eighths: f32| {
        stage.put(
            ball,
            Transform::from_rotation(Quat::from_rotation_y(eighths * std::f32::consts::FRAC_PI_4)),
        );
        stage.shot()
    };
    // Across the border of two sides, and from the front to the back.
    for (one, other) in [(1.0, 1.0), (-1.0, -1.0), (0.0, 4.0)] {
        let (one, other) = (from(one), from(other));
        let apart = |index: u32| {
            (one.at([84 + index % 16, 48 + index / 16]) - other.at([43 - index % 16, 48 + index / 16]))
                .length()
        };
        let mean = (0..512).map(apart).sum::<f32>() / 512.0;
        assert!(mean > 0.1, "{mean}");
    }
}
