//! Markings laid on the ground.

use bevy::{
    camera::Hdr, core_pipeline::prepass::DepthPrepass, prelude::*,
    render::occlusion_culling::OcclusionCulling,
};
use bevy_shaderworks::prelude::*;

use crate::harness::{CENTER, Picture, Stage, props, webgl2_stage};

/// Each covers the middle of a square from −1 to 1.
const MARKINGS: [fn(&mut Stage) -> Entity; 4] = [
    |stage| {
        let life = Ramp::even([Color::WHITE]);
        stage
            .spawn((RingPulse { width: 0.8, softness: 0.1, life, ..RingPulse::once(1.0) }, Progress(0.3)))
            .id()
    },
    |stage| on_square(stage, SectorMaterial { ramp: Ramp::even([Color::WHITE]), arc: 5.0, ..default() }),
    |stage| on_square(stage, GradientMaterial::glow()),
    |stage| {
        let ring = RingMaterial { width: 0.8, softness: 0.1, ramp: Ramp::fade_in(Color::WHITE), ..default() };
        let ring = on_square(stage, ring);
        stage.put(ring, Progress(0.3))
    },
];

fn on_square<M: Material>(stage: &mut Stage, material: M) -> Entity {
    stage.mesh(Plane3d::new(Vec3::Y, Vec2::ONE), material)
}

fn block(stage: &mut Stage, size: Vec3, place: Transform) -> Entity {
    let block = stage.mesh(Cuboid::from_size(size), props::unlit(Color::BLACK));
    stage.put(block, place)
}

/// Its top is at `height`.
fn floor(stage: &mut Stage, height: f32) -> Entity {
    block(stage, vec3(9.0, 0.2, 9.0), Transform::from_xyz(0.0, height - 0.1, 0.0))
}

/// A marking a unit above the floor must look as one that lies on it.
fn assert_lands(stage: &mut Stage, what: &str) {
    for (index, spawn) in MARKINGS.iter().enumerate() {
        let marking = spawn(stage);
        let place = Transform::from_rotation(Quat::from_rotation_y(0.4)).with_scale(vec3(1.2, 1.0, 0.8));
        stage.put(marking, place);
        let lying = stage.shot();
        stage.put(marking, (place.with_translation(Vec3::Y), OnGround::default()));
        let difference = stage.shot().difference(&lying);
        assert!(
            lying.drawn().len() > 200 && difference < 0.6,
            "marking {index} differs by {difference} {what}"
        );
        stage.entity_mut(marking).remove::<OnGround>();
        assert!(stage.shot().difference(&lying) > 2.0, "marking {index} stays on the ground");
        stage.despawn(marking);
    }
}

#[test]
fn every_marking_lands_on_the_floor_beneath_it_under_any_camera() {
    let mut stage = Stage::new();
    floor(&mut stage, 0.0);
    let camera = stage.camera_at(vec3(0.5, 3.0, 3.0));
    assert_lands(&mut stage, "plainly");
    let falloff = FogFalloff::Linear { start: 0.0, end: 8.0 };
    stage.put(camera, (Msaa::Sample4, Hdr, DistanceFog { falloff, color: Color::BLACK, ..default() }));
    assert_lands(&mut stage, "with MSAA, HDR and fog");
    stage.despawn(camera);
    let [left, right] = stage.split_screen();
    let lens = OrthographicProjection { scale: 1.0 / 24.0, ..OrthographicProjection::default_3d() };
    stage.put(
        left,
        (Transform::from_xyz(0.0, 3.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y), Projection::from(lens)),
    );
    stage.put(right, Transform::from_xyz(0.3, 0.8, 0.9).looking_at(Vec3::NEG_Z * 0.9, Vec3::Y));
    assert_lands(&mut stage, "in split screen, orthographic and from within its box");
}

#[test]
fn it_keeps_to_its_heights_and_off_steep_faces() {
    let mut stage = Stage::new();
    let camera = stage.camera_at(Vec3::Y * 9.0);
    stage.put(
        camera,
        Projection::from(OrthographicProjection {
            scale: 1.0 / 32.0,
            ..OrthographicProjection::default_3d()
        }),
    );
    // A row of tiles, 16 pixels apart: each one's height and slope, and whether it is marked.
    let tiles = [
        (-2.5, 0.0, false),
        (-1.4, 0.0, true),
        (0.7, 0.0, true),
        (1.1, 0.0, false),
        (0.0, 35.0, true),
        (0.0, 70.0_f32, false),
    ];
    for (index, (height, degrees, _)) in tiles.into_iter().enumerate() {
        let place = Transform::from_xyz(0.5 * index as f32 - 1.25, height, 0.0);
        block(
            &mut stage,
            vec3(0.45, 0.01, 1.0),
            place.with_rotation(Quat::from_rotation_x(degrees.to_radians())),
        );
    }
    let sheet = GradientMaterial { ramp: Ramp::even([Color::WHITE]), ..default() };
    let marking = stage.mesh(Plane3d::new(Vec3::Y, Vec2::splat(1.9)), sheet);
    stage.put(marking, OnGround { above: 1.0, below: 2.0, ..default() });
    let marked =
        |picture: Picture| std::array::from_fn::<_, 6, _>(|index| picture.at([24 + 16 * index as u32, 64]).x);
    assert_eq!(marked(stage.shot()), tiles.map(|(.., is_marked)| f32::from(is_marked)));
    assert_eq!(stage.shot().at([64, 20]), Vec3::ZERO, "the sky is not marked");
    stage.get_mut::<OnGround>(marking).unwrap().apply_preset(OnGround::named("everything").unwrap());
    assert_eq!(marked(stage.shot()), [1.0; 6]);
}

#[test]
fn it_plays_follows_its_material_and_leaves_no_line_along_an_edge() {
    let mut stage = Stage::new();
    floor(&mut stage, -1.0);
    block(&mut stage, vec3(9.0, 0.05, 0.6), Transform::from_xyz(0.0, 0.3, 0.0));
    stage.camera_at(vec3(0.0, 5.0, 3.0));
    let rings = RingMaterial {
        count: 2,
        spacing: 0.1,
        width: 0.04,
        ramp: Ramp::fade_in(Color::WHITE),
        playback: Playback::looping(1.0),
        ..default()
    };
    let marking = stage.mesh(
        Circle::new(2.0).mesh().build().rotated_by(Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2)),
        rings,
    );
    stage.put(marking, OnGround::default());
    stage.shot();
    let (small, large) = (stage.frame(0.3), stage.frame(0.5));
    assert!(large.bounds().width() > 2.0 * small.bounds().width());
    assert!(
        large.crop([54, 51], [20, 24]).drawn().is_empty(),
        "the bridge's edges within the rings are bare"
    );
    stage.edit::<RingMaterial>(marking, |rings| rings.ramp = Ramp::fade_in(props::RED));
    assert!(stage.shot().mean().x > 0.0 && stage.shot().mean().y == 0.0);
}

#[test]
fn on_webgl2_it_lands_with_or_without_msaa_and_spares_characters() {
    let Some(mut stage) = webgl2_stage() else { return };
    floor(&mut stage, 0.0);
    let camera = stage.camera_at(vec3(0.5, 3.0, 3.0));
    assert_lands(&mut stage, "under WebGL2's limits");
    stage.put(camera, Msaa::Sample4);
    assert_lands(&mut stage, "under WebGL2's limits and MSAA");
    assert_spares_bodies(&mut stage);
    assert_eq!(stage.warnings(), [""; 0]);
}

fn zone(stage: &mut Stage, color: Color, radius: f32, place: Vec3) -> Entity {
    let paint = GradientMaterial { ramp: Ramp::even([color]), ..default() };
    let zone = stage.mesh(Plane3d::new(Vec3::Y, Vec2::splat(radius)), paint);
    stage.put(zone, (OnGround::default(), Transform::from_translation(place)))
}

fn assert_spares_bodies(stage: &mut Stage) {
    let mut ball = |radius, place: Vec3| {
        let ball = stage.mesh(Sphere::new(radius).mesh().uv(24, 12), props::unlit(props::GREEN));
        stage.put(ball, Transform::from_translation(place))
    };
    let (body, shield) = (ball(0.4, Vec3::Y * 0.4), ball(0.25, Vec3::X * 0.7));
    stage.put(shield, ChildOf(body));
    let green = |stage: &mut Stage| stage.shot().places(|pixel| pixel.y > 0.5).len() as f32;
    let whole = green(stage);
    zone(stage, props::RED, 2.0, Vec3::ZERO);
    assert!(green(stage) < 0.6 * whole, "a rock is ground");
    stage.put(body, NotGround);
    assert!(green(stage) > 0.95 * whole && stage.shot().mean().x > 0.3);

    stage.entity_mut(body).remove::<NotGround>();
    let joint = stage.skin(body);
    stage.put(joint, Visibility::default());
    stage.put(shield, ChildOf(joint));
    assert!(green(stage) > 0.95 * whole && stage.shot().mean().x > 0.3);
}

#[test]
fn characters_what_they_hold_and_what_is_not_ground_are_not_painted() {
    let mut stage = Stage::only_3d(128);
    floor(&mut stage, 0.0);
    stage.camera_at(vec3(0.5, 3.0, 3.0));
    assert_spares_bodies(&mut stage);
}

#[test]
fn markers_keep_one_order_from_every_side_beneath_other_see_through_things() {
    let mut stage = Stage::only_3d(128);
    floor(&mut stage, 0.0);
    let low = zone(&mut stage, props::RED, 2.0, vec3(1.0, 0.0, 0.0));
    let high = zone(&mut stage, props::GREEN, 2.0, vec3(-1.0, 0.1, 0.0));
    let camera = stage.camera();
    let middles = |stage: &mut Stage| {
        [vec3(4.0, 3.0, 0.0), vec3(-4.0, 3.0, 0.0)].map(|eye| {
            stage.put(camera, Transform::from_translation(eye).looking_at(Vec3::ZERO, Vec3::Y));
            stage.shot().at(CENTER)
        })
    };
    assert_eq!(middles(&mut stage), [Vec3::Y; 2]);
    stage.get_mut::<OnGround>(low).unwrap().order = 1;
    assert_eq!(middles(&mut stage), [Vec3::X; 2]);
    stage.despawn(high);
    let puff = StandardMaterial { alpha_mode: AlphaMode::Blend, ..props::unlit(props::BLUE) };
    let puff = stage.mesh(Sphere::new(0.2), puff);
    stage.put(puff, Transform::from_xyz(0.0, 0.1, 0.0));
    assert_eq!(middles(&mut stage), [Vec3::Z; 2]);
}

#[test]
fn it_lies_on_blended_water_and_not_on_smoke() {
    let mut stage = Stage::only_3d(128);
    stage.camera_at(vec3(0.0, 3.0, 3.0));
    let ground = floor(&mut stage, 0.0);
    zone(&mut stage, props::RED, 1.0, Vec3::Y * 0.5);
    let red = |picture: Picture| picture.places(|pixel| pixel.x > 0.9);
    let on_land = red(stage.shot());
    let clear =
        StandardMaterial { alpha_mode: AlphaMode::Blend, ..props::unlit(props::BLUE.with_alpha(0.7)) };
    let water = stage.mesh(Plane3d::new(Vec3::Y, Vec2::splat(9.0)), clear);
    for depth in [0.5, 6.0] {
        stage.put(ground, Transform::from_xyz(0.0, -depth, 0.0));
        assert!(red(stage.shot()) == on_land && on_land.len() > 1000, "over a bed {depth} down");
    }

    stage.put(ground, Transform::from_xyz(0.0, -0.1, 0.0));
    stage.put(water, Transform::from_xyz(0.0, 1.2, 0.0));
    assert!(
        stage.shot().at(CENTER).distance(vec3(0.3, 0.0, 0.7)) < 0.02,
        "a sheet above it is drawn over it"
    );
    stage.put(water, Transform::from_xyz(0.0, 0.0, 1.2).with_rotation(Quat::from_rotation_x(1.5)));
    assert!(stage.shot().at(CENTER).distance(vec3(0.3, 0.0, 0.7)) < 0.02);
}

#[test]
fn one_out_of_view_has_no_depth_read_and_one_in_view_is_never_culled() {
    let mut stage = Stage::only_3d(128);
    floor(&mut stage, 0.0);
    let camera = stage.camera_at(vec3(0.0, 1.0, 4.0));
    let marker = zone(&mut stage, props::RED, 2.0, vec3(50.0, 0.0, 4.0));
    let is_depth_read = |stage: &mut Stage| {
        stage.shot();
        !stage.readable_depths().is_empty()
    };
    assert!(!is_depth_read(&mut stage));
    // Its mesh is under the floor, and its box reaches behind the camera.
    stage.put(marker, Transform::from_xyz(2.0, -0.6, 3.0));
    assert!(is_depth_read(&mut stage));
    let unculled = stage.shot();
    assert!(unculled.at([100, 120]) == Vec3::X && unculled.at([30, 120]) == Vec3::ZERO);

    stage.put(camera, (DepthPrepass, OcclusionCulling));
    assert!(stage.shot() == unculled);
    stage.despawn(marker);
    let pulse = MARKINGS[0](&mut stage);
    stage.put(
        pulse,
        (
            OnGround { above: 4.0, ..default() },
            Transform::from_xyz(0.0, -3.0, 0.0).with_scale(Vec3::splat(0.5)),
        ),
    );
    assert!(stage.shot().drawn().len() > 30);
}
