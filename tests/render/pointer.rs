//! The hidden plane and the trail map.

use bevy::{
    camera::RenderTarget,
    input::{ButtonState, touch::TouchPhase},
    picking::{hover::HoverMap, pointer::PointerId},
    prelude::*,
    window::WindowEvent,
};
use bevy_shaderworks::{PlaneHit, prelude::*};

use crate::harness::{Picture, Setup, Stage, props};

fn hits(stage: &mut Stage, plane: Entity) -> Vec<PlaneHit> {
    stage.step(0.1);
    stage.get::<PlaneHits>(plane).unwrap().to_vec()
}

fn trail(stage: &Stage, plane: Entity) -> Picture {
    let image =
        stage.resource::<Assets<Image>>().get(stage.get::<TrailImages>(plane).unwrap().strength()).unwrap();
    Picture::from_bytes(image.size(), image.data.as_ref().unwrap())
}

/// A plane that fills the view, and a pointer.
fn trail_stage(map: TrailMap) -> (Stage, Entity, PointerId) {
    let mut stage = Stage::new();
    stage.camera();
    let plane = stage.spawn((PointerPlane::new(Vec2::splat(4.0)), map)).id();
    let pointer = stage.pointer();
    stage.shot();
    (stage, plane, pointer)
}

#[test]
fn a_turned_scaled_and_parented_plane_is_hit_from_both_sides_and_blocks_no_picking() {
    let mut stage = Stage::with(Setup {
        plugins: |app| _ = app.add_plugins((PointerPlanePlugin, MeshPickingPlugin)),
        ..default()
    });
    let camera = stage.camera();
    let pointer = stage.pointer();
    let parent = stage
        .spawn((
            Transform::from_xyz(0.3, 0.0, 0.0).with_scale(Vec3::new(2.0, 1.0, 1.0)),
            Visibility::default(),
        ))
        .id();
    let turn = Transform::from_rotation(Quat::from_euler(EulerRot::XYZ, 0.4, 0.5, 0.9));
    let plane = stage.spawn((PointerPlane::new(Vec2::new(1.0, 2.0)), turn, ChildOf(parent))).id();
    let behind = stage.mesh(props::wall(8.0), props::unlit(props::RED));
    stage.put(behind, Transform::from_xyz(0.0, 0.0, -2.0));
    for side in [1.0, -1.0] {
        stage.put(camera, Transform::from_xyz(0.5, 0.0, 6.0 * side).looking_at(Vec3::ZERO, Vec3::Y));
        stage.shot();
        let spot = stage.get::<GlobalTransform>(plane).unwrap().transform_point(Vec3::new(0.25, 0.6, 0.0));
        let pixel =
            stage.get::<Camera>(camera).unwrap().world_to_viewport(stage.get(camera).unwrap(), spot).unwrap();
        stage.point(pointer, pixel);
        let hit = &hits(&mut stage, plane)[0];
        assert!(
            hit.uv.distance(Vec2::new(0.75, 0.2)) < 1.0e-3 && hit.position.distance(spot) < 1.0e-3,
            "{hit:?}"
        );
        assert!(side < 0.0 || stage.resource::<HoverMap>()[&pointer].contains_key(&behind));
    }
    stage.point(pointer, [1.0, 1.0]);
    assert!(hits(&mut stage, plane).is_empty());
}

#[test]
fn the_mouse_and_touches_go_through_their_own_half_of_a_split_screen_at_scale_two() {
    let mut stage = Stage::sized(256, 128);
    let window = stage.window(2.0);
    let cameras = stage.split_screen().map(|camera| stage.put(camera, RenderTarget::default()));
    let plane = stage.spawn(PointerPlane::new(Vec2::splat(4.0))).id();
    stage.step(0.1);

    stage.move_mouse(window, [80.0, 16.0]);
    let hit = hits(&mut stage, plane).remove(0);
    assert!(
        hit.camera == cameras[1]
            && hit.uv.distance(Vec2::splat(0.25)) < 1.0e-3
            && !hit.pressed
            && hit.previous_uv.is_none(),
        "{hit:?}"
    );
    stage.move_mouse(window, [96.0, 16.0]);
    stage.click(window, ButtonState::Pressed);
    let hit = hits(&mut stage, plane).remove(0);
    assert!(hit.velocity.distance(Vec2::X * 2.5) < 0.01 && hit.just_pressed, "{hit:?}");
    assert!(matches!(hits(&mut stage, plane)[..], [PlaneHit { pressed: true, just_pressed: false, .. }]));

    // A whole click within one frame.
    for state in [ButtonState::Released, ButtonState::Pressed, ButtonState::Released] {
        stage.click(window, state);
    }
    assert!(matches!(hits(&mut stage, plane)[..], [PlaneHit { pressed: true, just_pressed: true, .. }]));
    assert!(matches!(hits(&mut stage, plane)[..], [PlaneHit { pressed: false, just_pressed: false, .. }]));

    stage.write_message(WindowEvent::from(CursorLeft { window }));
    assert!(hits(&mut stage, plane).is_empty());

    stage.touch(window, 1, TouchPhase::Started, [16.0, 48.0]);
    stage.touch(window, 2, TouchPhase::Started, [112.0, 32.0]);
    stage.step(0.1);
    stage.touch(window, 1, TouchPhase::Moved, [16.0, 48.0]);
    stage.touch(window, 2, TouchPhase::Moved, [112.0, 32.0]);
    let touches = hits(&mut stage, plane);
    for (camera, uv) in cameras.into_iter().zip([Vec2::new(0.25, 0.75), Vec2::new(0.75, 0.5)]) {
        assert!(
            touches.iter().any(|hit| hit.camera == camera && hit.pressed && hit.uv.distance(uv) < 1.0e-3),
            "{touches:?}"
        );
    }
}

#[test]
#[allow(deprecated, reason = "games on Bevy 0.20 still have `Interaction`")]
fn a_button_blocks_the_pointer_and_a_layout_node_or_the_planes_own_does_not() {
    let (mut stage, plane, pointer) = trail_stage(default());
    let menu = stage.spawn(Node { width: percent(100), height: percent(100), ..default() }).id();
    let square = Node { width: px(40), height: px(40), ..default() };
    let button = stage
        .spawn((Interaction::None, square.clone(), PointerPlane::default(), ChildOf(menu), children![square]))
        .id();
    stage.shot();

    stage.point(pointer, [90.0, 90.0]);
    assert_eq!((hits(&mut stage, plane).len(), hits(&mut stage, button).len()), (1, 0));
    stage.point(pointer, [10.0, 30.0]);
    assert!(hits(&mut stage, plane).is_empty());
    assert!(hits(&mut stage, button)[0].uv.distance(Vec2::new(0.25, 0.75)) < 1.0e-3);
    stage.get_mut::<PointerPlane>(plane).unwrap().blocked_by_ui = false;
    assert_eq!(hits(&mut stage, plane).len(), 1);
}

#[test]
fn a_trail_is_the_same_at_any_frame_rate() {
    let after_stroke = |rate| {
        let (mut stage, plane, pointer) = trail_stage(default());
        stage.sweep(pointer, [20.0, 40.0], [110.0, 90.0], 0.4, rate);
        stage.play(0.2, rate);
        trail(&stage, plane)
    };
    let wanted = after_stroke(60);
    assert!(wanted.at([65, 65]).x > 0.3);
    for rate in [30, 240] {
        assert!(after_stroke(rate).changes(&wanted).places(|error| error.x > 0.04).is_empty(), "{rate}");
    }
}

#[test]
fn a_fast_stroke_has_no_gaps_and_rest_or_reentry_paints_nothing() {
    let (mut stage, plane, pointer) = trail_stage(TrailMap { radius: 0.04, ..default() });
    stage.sweep(pointer, [5.0, 64.0], [5.0, 64.0], 0.1, 60);
    stage.point(pointer, [-5.0, 64.0]);
    stage.step(0.1);
    stage.point(pointer, [120.0, 64.0]);
    stage.step(0.1);
    assert!(trail(&stage, plane).drawn().is_empty());
    stage.point(pointer, [8.0, 64.0]);
    stage.step(1.0 / 60.0);
    assert!(trail(&stage, plane).crop([10, 64], [108, 1]).pixels.iter().all(|texel| texel.x > 0.85));
}

#[test]
fn a_trail_fades_by_two_percent_to_exactly_black_and_then_is_left_alone() {
    let (mut stage, plane, pointer) = trail_stage(default());
    stage.sweep(pointer, [10.0, 64.0], [118.0, 64.0], 0.1, 60);
    let before = trail(&stage, plane).at([100, 64]).x;
    stage.play(0.5, 60);
    assert!((trail(&stage, plane).at([100, 64]).x / before - 0.98_f32.powi(30)).abs() < 0.005);
    stage.play(4.2, 10);
    assert!(trail(&stage, plane).pixels.iter().all(|texel| *texel == Vec3::ZERO));

    stage.resource_mut::<Messages<AssetEvent<Image>>>().clear();
    stage.step(0.1);
    assert!(stage.resource::<Messages<AssetEvent<Image>>>().is_empty());
}

#[test]
fn an_entity_paints_a_round_mark_on_an_oblong_floor_within_its_reach() {
    let (mut stage, plane, _) = trail_stage(TrailMap { full_speed: 0.1, ..default() });
    stage.put(plane, PointerPlane::floor(Vec2::new(8.0, 4.0)));
    let brush = stage.spawn(TrailBrush::default()).id();
    let step_at = |stage: &mut Stage, height| {
        for x in [2.0, 2.03] {
            stage.put(brush, Transform::from_xyz(x, height, -0.5));
            stage.step(1.0 / 60.0);
        }
        trail(stage, plane).bounds()
    };
    assert!(step_at(&mut stage, 1.5).is_empty());
    let mark = step_at(&mut stage, 0.5);
    let in_world = mark.size() / 128.0 * Vec2::new(8.0, 4.0);
    assert!(
        mark.center().distance(Vec2::new(96.0, 48.0)) < 1.5 && (in_world - 2.0).abs().max_element() < 0.15,
        "{mark:?}"
    );
}

#[test]
fn a_walking_brush_leaves_a_strong_trail_on_a_large_floor() {
    let mut stage = Stage::only_3d(16);
    let floor = stage.spawn((TrailMap::default(), PointerPlane::floor(Vec2::splat(60.0)))).id();
    let walker = stage.spawn(TrailBrush::default()).id();
    for step in 0..12_u8 {
        stage.put(walker, Transform::from_xyz(0.15 * f32::from(step), 0.0, 0.0));
        stage.step(0.1);
    }
    let trail = stage.resource::<Assets<Image>>().get(stage.get::<TrailImages>(floor).unwrap().strength());
    assert!(trail.unwrap().get_color_at(64, 64).unwrap().to_linear().red > 0.7);
}
