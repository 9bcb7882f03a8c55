//! `InkLines`. Scenes are unlit white on white, so whatever is dark is a line.

use bevy::{
    anti_alias::taa::TemporalAntiAliasing,
    camera::{Hdr, ImageRenderTarget, RenderTarget, ScalingMode, Viewport},
    core_pipeline::prepass::{DepthPrepass, NormalPrepass},
    prelude::*,
};
use bevy_shaderworks::prelude::*;

use crate::harness::{CENTER, Picture, Setup, Stage, in_own_process, props, webgl2_stage};

/// Evening out a dark line's soft edges adds this much ink to its width.
const SOFT_EDGES: f32 = 1.0 / 3.0;

pub fn pen(width: f32) -> InkLines {
    InkLines { full_width_distance: 0.0, ..InkLines::new(Color::BLACK, width) }
}

pub fn white_page(stage: &mut Stage, lines: InkLines) -> Entity {
    stage.insert_resource(ClearColor(Color::WHITE));
    let camera = stage.camera();
    stage.put(camera, (lines, Msaa::Sample4))
}

pub fn white(stage: &mut Stage, mesh: impl Into<Mesh>, place: Transform) -> Entity {
    let entity = stage.mesh(mesh, props::unlit(Color::WHITE));
    stage.put(entity, place)
}

/// A square that leans a little, so that its sides cross pixels at every offset.
pub fn leaning_square(stage: &mut Stage) -> Entity {
    white(stage, Rectangle::from_length(2.0), Transform::from_rotation(Quat::from_rotation_z(0.1)))
}

pub fn ink(picture: &Picture) -> f32 {
    (1.0 - picture.mean().y) * picture.pixels.len() as f32
}

/// The width of the line on the left of a square in the middle of the stage.
pub fn left_width(picture: &Picture) -> f32 {
    ink(&picture.crop([16, 44], [32, 40])) / 40.0 - SOFT_EDGES
}

#[test]
fn a_silhouette_has_its_width_in_logical_pixels_and_soft_edges() {
    let mut stage = Stage::with(Setup { plugins: |app| _ = app.add_plugins(InkLinesPlugin), ..default() });
    let camera = white_page(&mut stage, default());
    leaning_square(&mut stage);
    for msaa in [Msaa::Sample4, Msaa::Off] {
        for (width, scale_factor) in [(1.0, 1.0), (2.0, 1.0), (3.5, 1.0), (3.5, 2.0)] {
            let handle = stage.target.clone();
            stage.put(
                camera,
                (pen(width), msaa, RenderTarget::Image(ImageRenderTarget { handle, scale_factor })),
            );
            let picture = stage.shot();
            let found = left_width(&picture);
            assert!((found - width * scale_factor).abs() < 0.35, "{found} for {width} with {msaa:?}");
            let soft = picture.crop([16, 44], [32, 40]).places(|pixel| (0.1..0.9).contains(&pixel.y));
            assert!(soft.len() > 30, "{} soft pixels with {msaa:?}", soft.len());
        }
    }
    assert!(
        !stage.entity(camera).contains::<DepthPrepass>() && !stage.entity(camera).contains::<NormalPrepass>()
    );
    stage.entity_mut(camera).remove::<InkLines>();
    assert_eq!(ink(&stage.shot()), 0.0);
}

#[test]
fn creases_have_their_own_colour_width_and_angle() {
    let mut stage = Stage::new();
    let lines =
        InkLines { silhouette_color: props::RED, crease_color: props::BLUE, crease_width: 3.0, ..pen(6.0) };
    let camera = white_page(&mut stage, lines.clone());
    let corner_first = Quat::from_rotation_z(0.1) * Quat::from_rotation_y(std::f32::consts::FRAC_PI_4);
    white(&mut stage, Cuboid::from_length(1.6), Transform::from_rotation(corner_first));
    let picture = stage.shot();
    let crease = picture.crop([54, 49], [20, 30]);
    assert!(crease.mean().z > 0.99 && (ink(&crease) / 30.0 - 3.0).abs() < 0.5, "{}", ink(&crease) / 30.0);
    assert!(picture.crop([20, 54], [16, 20]).places(|pixel| pixel == Vec3::X).len() > 80);

    stage.put(camera, InkLines { crease_angle_degrees: 110.0, ..lines });
    assert_eq!(ink(&stage.shot().crop([54, 49], [20, 30])), 0.0);
}

#[test]
fn nothing_is_drawn_on_grazing_ground_between_tiles_or_inside_a_ball() {
    let mut stage = Stage::new();
    let camera = white_page(&mut stage, InkLines::bold());
    let ball = white(&mut stage, Sphere::new(1.5).mesh().uv(16, 8), default());
    let picture = stage.shot();
    let inked = picture.places(|pixel| pixel.y < 0.98);
    assert!(inked.len() > 500 && inked.iter().all(|place| place.distance(Vec2::splat(64.0)) > 43.0));
    stage.despawn(ball);

    for (x, z) in (-10..=10).flat_map(|x| (-20..=1).map(move |z| (x, z))) {
        let place = Transform::from_xyz(x as f32 * 4.0, 0.0, z as f32 * 4.0);
        white(&mut stage, Cuboid::new(4.0, 0.5, 4.0), place * Transform::from_xyz(0.0, -0.25, 0.0));
    }
    for (height, msaa) in [(0.1, Msaa::Sample4), (1.7, Msaa::Sample4), (1.7, Msaa::Off)] {
        let eye = Transform::from_xyz(0.3, height, 0.0).with_rotation(Quat::from_rotation_y(0.05));
        stage.put(camera, (eye, msaa));
        let picture = stage.shot();
        assert_eq!(ink(&picture.crop([0, 71], [128, 57])), 0.0, "from {height} with {msaa:?}");
    }
}

#[test]
fn a_line_slides_smoothly_and_keeps_its_weight_as_the_camera_moves() {
    let mut stage = Stage::new();
    let camera = white_page(&mut stage, pen(2.0));
    white(&mut stage, props::ball(), default());
    let mut before = stage.shot();
    for _ in 0..8 {
        stage.get_mut::<Transform>(camera).unwrap().translation.x += 1.0 / 32.0 / 8.0;
        let now = stage.frame(0.0);
        // An aliased line would flip pixels from white to black.
        let jumps = now.changes(&before).places(|change| change.y > 0.75).len();
        assert!(now != before && jumps == 0, "{jumps} pixels jump");
        assert!((ink(&now) / ink(&before) - 1.0).abs() < 0.02);
        before = now;
    }
}

#[test]
fn lines_thin_with_distance_and_fade_into_fog() {
    let mut stage = Stage::new();
    let camera = white_page(&mut stage, InkLines { full_width_distance: 6.0, ..pen(4.0) });
    leaning_square(&mut stage);
    let near = left_width(&stage.shot());
    stage.get_mut::<InkLines>(camera).unwrap().full_width_distance = 2.0;
    let far = left_width(&stage.shot());
    assert!((near - 4.0).abs() < 0.3 && (1.3..2.5).contains(&far), "{near}, then {far}");

    let mut width_in = |falloff| {
        stage.put(camera, (pen(4.0), DistanceFog { color: Color::WHITE, falloff, ..default() }));
        left_width(&stage.shot()) + SOFT_EDGES
    };
    assert!(width_in(FogFalloff::Linear { start: 6.0, end: 9.0 }) > 4.0);
    for half_hidden in [
        FogFalloff::Linear { start: 0.0, end: 10.0 },
        FogFalloff::Exponential { density: 0.14 },
        FogFalloff::ExponentialSquared { density: 0.17 },
        FogFalloff::Atmospheric { extinction: Vec3::splat(0.14), inscattering: Vec3::splat(0.14) },
    ] {
        let width = width_in(half_hidden.clone());
        assert!((2.0..3.4).contains(&width), "{width} in {half_hidden:?}");
    }
    assert!(width_in(FogFalloff::Linear { start: 0.0, end: 4.0 }) < 0.01);
}

#[test]
fn a_wobble_bends_a_straight_edge_and_holds_still() {
    let mut stage = Stage::new();
    let camera = white_page(&mut stage, pen(2.0));
    white(&mut stage, Rectangle::new(2.0, 6.0), default());
    let stray = |picture: &Picture| {
        let dark = picture.crop([16, 4], [32, 120]).places(|pixel| pixel.y < 0.5);
        dark.iter().fold(Rect::EMPTY, |bounds, place| bounds.union_point(*place)).width()
    };
    assert!(stray(&stage.shot()) <= 2.0);
    stage.get_mut::<InkLines>(camera).unwrap().wobble = 3.0;
    let picture = stage.shot();
    assert!((4.0..=9.0).contains(&stray(&picture)), "{}", stray(&picture));
    assert!(stage.frame(0.3) == picture);
}

#[test]
fn see_through_things_are_drawn_over_lines_and_get_none() {
    let mut stage = Stage::new();
    white_page(&mut stage, pen(6.0));
    white(&mut stage, Rectangle::from_length(2.0), default());
    let veil = StandardMaterial { alpha_mode: AlphaMode::Blend, ..props::unlit(props::RED.with_alpha(0.5)) };
    let veil = stage.mesh(Rectangle::from_length(1.0), veil);
    stage.put(veil, Transform::from_xyz(-0.8, 0.0, 1.0));
    let picture = stage.shot();
    assert!(picture.at([32, 64]).distance(Vec3::X * 0.5) < 0.02, "{}", picture.at([32, 64]));
    assert!(picture.crop([40, 50], [40, 28]).mean().x > 0.99);
}

#[test]
fn a_line_turns_pale_only_where_both_sides_are_black() {
    let mut stage = Stage::new();
    white_page(&mut stage, InkLines { color_on_black: props::GREEN, ..pen(4.0) });
    stage.quad(props::unlit(Color::BLACK));
    let is_green = |pixel: Vec3| pixel.y > 0.5 && pixel.x < 0.1;
    assert!(stage.shot().places(is_green).is_empty());
    stage.insert_resource(ClearColor(Color::BLACK));
    assert!(stage.shot().places(is_green).len() > 200);
}

#[test]
fn lines_are_the_same_under_hdr_taa_and_an_orthographic_lens() {
    in_own_process!();
    let lens = OrthographicProjection {
        scaling_mode: ScalingMode::FixedVertical { viewport_height: 4.0 },
        ..OrthographicProjection::default_3d()
    };
    let changes: [&dyn Fn(&mut EntityWorldMut); 3] = [
        &|camera| _ = camera.insert(Hdr),
        &|camera| _ = camera.insert((TemporalAntiAliasing::default(), Msaa::Off)),
        &|camera| _ = camera.insert(Projection::from(lens.clone())),
    ];
    let mut stage = Stage::new();
    leaning_square(&mut stage);
    for (index, change) in changes.into_iter().enumerate() {
        let camera = white_page(&mut stage, pen(3.0));
        change(&mut stage.entity_mut(camera));
        stage.shot();
        stage.play(0.4, 60);
        let picture = stage.shot();
        assert!((left_width(&picture) - 3.0).abs() < 0.8, "{} after change {index}", left_width(&picture));
        assert!(picture.around(CENTER, 20).mean().y > 0.99);
        stage.despawn(camera);
    }
}

#[test]
fn each_half_of_a_split_screen_has_its_own_lines_and_none_along_the_seam() {
    let mut stage = Stage::new();
    stage.insert_resource(ClearColor(Color::WHITE));
    let [left, right] = stage.split_screen();
    stage.put(left, InkLines::new(props::RED, 4.0));
    stage.put(right, InkLines::new(props::BLUE, 4.0));
    // A slanting wall fills both views, behind a ball.
    let slant = Transform::from_xyz(0.0, 0.0, -2.0).with_rotation(Quat::from_rotation_y(0.9));
    white(&mut stage, Rectangle::from_length(40.0), slant);
    white(&mut stage, Sphere::new(0.5), default());
    let picture = stage.shot();
    for (color, center) in [(Vec3::X, Vec2::new(32.0, 64.0)), (Vec3::Z, Vec2::new(96.0, 64.0))] {
        let line = picture.places(|pixel| (pixel * (1.0 - color)).length() < 0.5);
        assert!(line.len() > 250 && line.iter().all(|place| (place.distance(center) - 16.0).abs() < 3.5));
    }
}

#[test]
fn on_webgl2_they_are_drawn_with_or_without_msaa_and_no_multisampled_depth_is_bindable() {
    let Some(mut stage) = webgl2_stage() else { return };
    let camera = white_page(&mut stage, pen(3.0));
    leaning_square(&mut stage);
    let check = |stage: &mut Stage, what: &str| {
        let picture = stage.shot();
        assert!((left_width(&picture) - 3.0).abs() < 0.35, "{} {what}", left_width(&picture));
        let soft = picture.crop([16, 44], [32, 40]).places(|pixel| (0.1..0.9).contains(&pixel.y));
        assert!(soft.len() > 30, "{} soft pixels {what}", soft.len());
        assert!(stage.readable_depths().iter().all(|samples| *samples == 1), "{what}");
    };
    check(&mut stage, "with MSAA");
    stage.put(camera, Msaa::Off);
    check(&mut stage, "without it");

    let minimap = stage.camera();
    stage.entity_mut(minimap).remove::<IsDefaultUiCamera>();
    let viewport = Some(Viewport { physical_size: UVec2::splat(8), ..default() });
    stage.put(minimap, (Msaa::Sample4, Camera { order: 1, viewport, ..default() }));
    check(&mut stage, "beside a camera that has it");
    assert_eq!(stage.warnings(), [""; 0]);
}

#[test]
fn borders_are_drawn_between_flat_colours_or_meshes_and_not_round_shadows_or_across_gradients() {
    let mut stage = Stage::only_3d(128);
    let camera = white_page(&mut stage, InkLines { crease_color: props::RED, ..pen(3.0) });
    stage.ambient(0.3);
    stage.sun(vec3(2.5, 0.0, 1.0), true);
    let lawn = Color::srgb(0.4, 0.7, 0.4);
    let root = stage.mesh(Rectangle::from_length(9.0), props::matte(lawn));
    // From the top: another colour, a texture of two, a gradient, the same colour, and a shadow.
    let mut textured = |image| StandardMaterial {
        base_color_texture: Some(stage.add_asset(image)),
        ..props::matte(Color::WHITE)
    };
    let strips =
        [
            props::matte(Color::srgb(0.8, 0.8, 0.6)),
            textured(props::picture(256, 1, |x, _| {
                if x < 128 { [102, 178, 102, 255] } else { [60, 120, 240, 255] }
            })),
            textured(props::picture(256, 1, |x, _| [102, 178, x as u8, 255])),
            props::matte(lawn),
        ];
    for (index, material) in strips.into_iter().enumerate() {
        let strip = stage.mesh(Rectangle::new(2.0, 0.7), material);
        let x = if matches!(index, 0 | 3) { 1.0 } else { 0.0 };
        stage.put(strip, (Transform::from_xyz(x, 1.6 - 0.8 * index as f32, 0.001), ChildOf(root)));
    }
    let caster = stage.mesh(Cuboid::new(2.0, 0.7, 0.05), props::matte(lawn));
    stage.put(caster, Transform::from_xyz(3.5, -1.6, 1.0));
    let inked = |stage: &mut Stage| {
        let picture = stage.shot();
        let red = |row: u32| {
            picture.crop([56, 9 + 26 * row], [16, 6]).places(|pixel| pixel.x > 2.0 * pixel.y).len()
        };
        [0, 1, 2, 3, 4].map(|row| red(row) >= 6)
    };
    assert_eq!(inked(&mut stage), [false; 5]);
    let shadow = stage.shot().crop([56, 113], [16, 6]);
    assert!(shadow.at([15, 0]).y < 0.7 * shadow.at([0, 0]).y, "the shadow's edge is in the last row");

    stage.get_mut::<InkLines>(camera).unwrap().border_width = 2.0;
    assert_eq!(inked(&mut stage), [true, true, false, false, false]);
    stage.put(root, Restyle(BlinnPhong::plastic()));
    assert_eq!(inked(&mut stage), [true, true, false, false, false]);
    stage.get_mut::<InkLines>(camera).unwrap().borders_between_meshes = true;
    assert_eq!(inked(&mut stage), [true, true, false, true, false]);
    for (name, has_borders) in [("manga", true), ("engraving", true), ("comic", false)] {
        assert_eq!(PrintPage::named(name).unwrap().lines.unwrap().border_width > 0.0, has_borders);
    }
}
