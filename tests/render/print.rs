//! Halftone's dots, inks and filter.

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use crate::harness::{CENTER, Picture, Stage, in_own_process, props};

const SHAPES: [DotShape; 6] = [
    DotShape::Round,
    DotShape::Ellipse,
    DotShape::Square,
    DotShape::Diamond,
    DotShape::Line,
    DotShape::CrossHatch,
];

fn evenly_lit(light: f32) -> Halftone {
    Halftone { lighting: Lighting::Rig(LightRig::new(light, [])), layers: vec![], ..default() }
}

/// Black dots on white, driven by shade, that should cover `tone`.
fn shaded(tone: f32, screen: DotScreen, anchor: DotAnchor) -> HalftoneMaterial {
    HalftoneMaterial::new(
        Color::WHITE,
        Halftone {
            layers: vec![DotLayer { screen, ..default() }],
            flatten: 1.0,
            anchor,
            ..evenly_lit(1.0 - tone)
        },
    )
}

fn one_ink(screen: DotScreen) -> Inks {
    Inks { plates: Plates::Single, key: Color::BLACK, screen, ..default() }
}

fn round(pixels: f32) -> DotScreen {
    DotScreen::new(DotShape::Round, DotSize::Pixels(pixels), 0.0)
}

fn dots(picture: &Picture) -> Vec<Vec2> {
    let inner = Rect::from_corners(Vec2::splat(8.0), picture.size.as_vec2() - 8.0);
    picture.blobs(|pixel| pixel.min_element() < 0.75).into_iter().filter(|dot| inner.contains(*dot)).collect()
}

/// The step from each dot to its nearest neighbour.
fn steps(dots: &[Vec2]) -> Vec<Vec2> {
    let nearest = |dot: &Vec2| {
        dots.iter()
            .map(|other| other - dot)
            .filter(|step| *step != Vec2::ZERO)
            .min_by(|a, b| a.length().total_cmp(&b.length()))
    };
    dots.iter().filter_map(nearest).collect()
}

fn spacing(picture: &Picture) -> f32 {
    let mut lengths: Vec<_> = steps(&dots(picture)).iter().map(|step| step.length()).collect();
    lengths.sort_by(f32::total_cmp);
    lengths[lengths.len() / 2]
}

#[test]
fn every_shape_inks_the_tone_asked_for_at_eleven_levels() {
    in_own_process!();
    let mut stage = Stage::sized(192, 192);
    stage.camera();
    let wall = stage.mesh(props::wall(5.0), HalftoneMaterial::default());
    for shape in SHAPES {
        for level in 0..=10 {
            let tone = level as f32 / 10.0;
            let screen = |pixels, degrees| DotScreen::new(shape, DotSize::Pixels(pixels), degrees);
            let inks = Some(one_ink(screen(8.0, 0.0)));
            let cases = [
                ("a layer", shaded(tone, screen(6.0, 45.0), DotAnchor::Screen)),
                (
                    "an ink",
                    HalftoneMaterial::new(
                        Color::srgb(1.0 - tone, 1.0 - tone, 1.0 - tone),
                        Halftone { inks, ..evenly_lit(1.0) },
                    ),
                ),
                ("splitting surface dots", shaded(tone, screen(9.3, 20.0), DotAnchor::Surface)),
            ];
            for (case, material) in cases {
                stage.edit(wall, |old| *old = material);
                let picture = stage.shot();
                let inked = 1.0 - picture.brightness();
                assert!((inked - tone).abs() < 0.02, "{case} of {shape:?} inks {inked} for {tone}");
                assert!(level != 3 || picture.contrast() > 0.25, "{case} of {shape:?} has no marks");
            }
        }
    }
}

#[test]
fn the_four_inks_lie_at_their_angles() {
    let mut stage = Stage::sized(192, 192);
    stage.camera();
    let inks = Inks {
        black_generation: 1.0,
        cyan: Color::BLACK,
        magenta: Color::BLACK,
        yellow: Color::BLACK,
        screen: DotScreen { angle_degrees: 45.0, ..round(12.0) },
        ..default()
    };
    for (color, wanted) in
        [([0.8, 1.0, 1.0], 15.0), ([1.0, 0.8, 1.0], 75.0), ([1.0, 1.0, 0.8], 0.0), ([0.8; 3], 45.0_f32)]
    {
        let wall = stage.mesh(
            props::wall(5.0),
            HalftoneMaterial::new(
                Color::srgb_from_array(color),
                Halftone { inks: Some(inks.clone()), ..evenly_lit(1.0) },
            ),
        );
        // A square grid repeats every quarter turn, so average four times each angle. Rows run downwards.
        let sum: Vec2 =
            steps(&dots(&stage.shot())).iter().map(|step| Vec2::from_angle(-4.0 * step.to_angle())).sum();
        let error = sum.angle_to(Vec2::from_angle(4.0 * wanted.to_radians())).to_degrees() / 4.0;
        assert!(sum.length() > 100.0 && error.abs() < 1.0, "{error}° from {wanted}°");
        stage.despawn(wall);
    }
}

#[test]
fn surface_dots_ride_on_a_moving_or_skinned_mesh_and_screen_dots_stay() {
    let mut stage = Stage::new();
    stage.camera();
    for (anchor, skinned, shift) in
        [(DotAnchor::Surface, false, 5), (DotAnchor::Surface, true, 5), (DotAnchor::Screen, false, 0)]
    {
        let wall = stage.mesh(
            props::wall(6.0).with_removed_attribute(Mesh::ATTRIBUTE_UV_0),
            shaded(0.2, round(16.0), anchor),
        );
        let mover = if skinned { stage.skin(wall) } else { wall };
        let before = stage.shot().crop([20, 4], [64, 40]);
        stage.put(mover, Transform::from_xyz(5.0 / 32.0, 0.0, 0.0));
        let after = stage.shot();
        assert!(after.crop([20 + shift, 4], [64, 40]).difference(&before) < 1.0, "{anchor:?}");
        assert!(after.crop([25 - shift, 4], [64, 40]).difference(&before) > 20.0, "{anchor:?}");
        stage.despawn(wall);
    }
}

#[test]
fn surface_dots_keep_their_spacing_over_a_sixteenfold_zoom_without_popping() {
    in_own_process!();
    let mut stage = Stage::sized(160, 160);
    let camera = stage.camera();
    stage.mesh(props::wall(40.0), shaded(0.15, round(12.0), DotAnchor::Surface));
    let mut look_from = |distance: f32| {
        stage.put(camera, Transform::from_xyz(0.0, 0.0, distance));
        stage.shot()
    };
    let spacings: Vec<_> = (0..=28).map(|step| spacing(&look_from((step as f32 / 7.0).exp2()))).collect();
    let (least, most) = spacings
        .iter()
        .fold((f32::MAX, 0.0_f32), |(least, most), spacing| (least.min(*spacing), most.max(*spacing)));
    assert!(most / least < 2.5 && least < 12.0 && most > 12.0, "{spacings:?}");

    // Near the middle, zooming hardly moves a dot, so any change is dots growing.
    let frames: Vec<_> =
        (0..=40).map(|step| look_from(2.0 * (step as f32 / 40.0).exp2()).around([80, 80], 12)).collect();
    let worst = frames.windows(2).map(|pair| pair[0].changes(&pair[1]).brightness()).fold(0.0, f32::max);
    assert!(worst < 0.04, "{worst}");
}

#[test]
fn dots_too_small_to_draw_fade_to_their_tone() {
    let mut stage = Stage::new();
    stage.camera();
    stage.mesh(
        props::wall(5.0),
        shaded(0.4, DotScreen { angle_degrees: 7.0, ..round(1.9) }, DotAnchor::Screen),
    );
    let picture = stage.shot();
    assert!(picture.contrast() < 0.005 && (picture.brightness() - 0.6).abs() < 0.01);
}

#[test]
fn pixel_sizes_are_logical_and_repetitions_follow_the_viewport() {
    let mut stage = Stage::sized(200, 128);
    stage.camera();
    let wall = stage.mesh(props::wall(9.0), HalftoneMaterial::default());
    for (size, scale_factor, wanted) in [
        (DotSize::Pixels(8.0), 1.0, 8.0),
        (DotSize::Pixels(8.0), 2.0, 16.0),
        (DotSize::Repetitions(10.0), 2.0, 12.8),
    ] {
        stage.scale(scale_factor);
        stage.edit(wall, |old| *old = shaded(0.2, DotScreen { size, ..round(0.0) }, DotAnchor::Screen));
        let picture = stage.shot();
        let dot = picture.crop([0, 128 - wanted as u32], [wanted as u32; 2]).places(|pixel| pixel.x < 0.5);
        let extent = dot.iter().fold(Rect::EMPTY, |bounds, place| bounds.union_point(*place)).size();
        assert!(
            (spacing(&picture) - wanted).abs() < 0.4 && (extent.x - extent.y).abs() <= 1.0,
            "{size:?} at {scale_factor}"
        );
    }
}

#[test]
fn dots_grow_in_a_cast_shadow_and_away_from_a_lamp_and_highlights_follow_it() {
    let mut stage = Stage::new();
    stage.camera();
    let style = |layer| Halftone {
        layers: vec![layer],
        flatten: 1.0,
        lighting: Lighting::Scene,
        shininess: 60.0,
        ..default()
    };
    let wall = stage.mesh(
        props::wall(5.0),
        HalftoneMaterial::new(Color::WHITE, style(DotLayer { low: -0.3, high: 0.3, ..default() })),
    );
    let ink = |picture: &Picture, at: [u32; 2]| 1.0 - picture.around(at, 8).brightness();

    let sun = stage.sun(Vec3::new(1.0, 0.0, 1.0), true);
    let blocker = stage.mesh(props::wall(0.8), props::unlit(Color::WHITE));
    stage.put(blocker, Transform::from_xyz(1.0, 0.0, 1.0));
    let picture = stage.shot();
    assert!((ink(&picture, [64, 64]) - 0.5).abs() < 0.03 && ink(&picture, [20, 20]) == 0.0);
    stage.despawn(sun);
    stage.despawn(blocker);

    let lamp = stage
        .spawn((
            PointLight { intensity: 30_000.0, range: 3.0, ..default() },
            Transform::from_xyz(-1.2, 0.0, 1.0),
        ))
        .id();
    let picture = stage.shot();
    assert!(
        ink(&picture, [26, 64]) == 0.0 && ink(&picture, [70, 64]) > 0.1 && ink(&picture, [116, 64]) > 0.45
    );

    stage.edit(wall, |old: &mut HalftoneMaterial| {
        old.style = style(DotLayer { drive: DotDrive::Highlight, ..default() })
    });
    assert!(ink(&stage.shot(), [32, 64]) > 0.1);
    stage.put(lamp, Transform::from_xyz(1.2, 0.0, 1.0));
    let picture = stage.shot();
    assert!(ink(&picture, [32, 64]) < 0.01 && ink(&picture, [96, 64]) > 0.1);
}

#[test]
fn bands_step_the_light_and_a_rim_lights_the_outline() {
    let mut stage = Stage::new();
    stage.camera();
    let lighting = Lighting::Rig(LightRig::new(0.0, [RigLight::directional(Vec3::Z)]));
    let ball = stage.mesh(
        props::ball(),
        HalftoneMaterial::new(props::RED, Halftone { bands: 3, sheen: 0.0, lighting, ..evenly_lit(0.0) }),
    );
    let banded = stage.shot();
    let on_a_band =
        banded.places(|pixel| [1.0 / 9.0, 4.0 / 9.0, 1.0].iter().any(|band| (pixel.x - band).abs() < 0.01));
    assert!(on_a_band.len() as f32 > 0.88 * banded.drawn().len() as f32);

    stage.edit(ball, |old: &mut HalftoneMaterial| old.style.rim_color = props::BLUE);
    let rim = stage.shot().places(|pixel| pixel.z > 0.1);
    assert!(rim.len() > 100 && rim.iter().all(|place| place.distance(Vec2::splat(64.0)) > 29.0));
}

#[test]
fn the_filter_prints_2d_and_3d_views_as_the_material_does_and_leaves_the_ui() {
    let mut stage = Stage::new();
    let color = Color::srgb(0.8, 0.5, 0.3);
    let camera = stage.camera();
    let wall = stage.mesh(
        props::wall(5.0),
        HalftoneMaterial::new(color, Halftone { inks: Some(default()), ..evenly_lit(1.0) }),
    );
    let wanted = stage.shot();
    stage.despawn(wall);
    stage.despawn(camera);

    stage.insert_resource(ClearColor(color));
    stage.spawn((Node { width: px(32), height: px(32), ..default() }, BackgroundColor(color)));
    for spawn in [Stage::camera, Stage::camera_2d] {
        let camera = spawn(&mut stage);
        stage.put(camera, PrintFilter::default());
        let picture = stage.shot();
        assert!(
            wanted.contrast() > 0.2
                && picture.around(CENTER, 30).difference(&wanted.around(CENTER, 30)) < 1.5
        );
        assert!(picture.crop([1, 1], [30, 30]).contrast() < 0.001);
        stage.despawn(camera);
    }
}

#[test]
fn plates_slip_and_grain_roughens_on_materials_and_in_the_filter() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    let texture = Some(stage.add_asset(props::halves([0, 0, 0, 255], [255; 4])));
    let surface = Surface { base_color_texture: texture, ..default() };
    let clean = Inks {
        black_generation: 0.0,
        cyan: Color::srgb(0.0, 1.0, 1.0),
        magenta: Color::srgb(1.0, 0.0, 1.0),
        paper: Color::srgb(1.0, 1.0, 0.9),
        ..default()
    };
    let wall = stage.mesh(Rectangle::from_length(4.0), HalftoneMaterial::new(surface, evenly_lit(1.0)));
    for as_filter in [false, true] {
        let mut print = |inks: Inks| {
            stage
                .edit(wall, |old: &mut HalftoneMaterial| old.style.inks = (!as_filter).then(|| inks.clone()));
            if as_filter {
                stage.put(camera, PrintFilter(inks));
            }
            stage.shot()
        };
        let fringe =
            |picture: Picture| picture.crop([56, 0], [16, 128]).mean().dot(Vec3::new(1.0, -1.0, 0.0));
        let true_print = print(clean.clone());
        assert!((true_print.levels([110, 64]) - Vec3::new(255.0, 255.0, 229.5)).length() < 2.0, "bare paper");
        assert!(
            fringe(true_print).abs() < 0.02
                && fringe(print(Inks { misregistration: 4.0, ..clean.clone() })) > 0.3
        );
        assert!(print(Inks { grain: 1.0, ..clean.clone() }).crop([0, 0], [40, 128]).contrast() > 0.03);
    }
}

#[test]
fn a_material_compiles_only_the_options_that_it_uses() {
    let defs = |style: Halftone| {
        let mut stage = Stage::new();
        stage.camera();
        stage.quad(HalftoneMaterial::new(Color::WHITE, style));
        stage.shot();
        format!("{:?}", stage.shader_defs("halftone.wgsl"))
    };
    let (classic, everything) = (
        defs(default()),
        defs(Halftone { anchor: DotAnchor::Surface, inks: Some(Inks::risograph()), ..Halftone::comic() }),
    );
    for option in [
        "\"INKS",
        "\"GRAIN",
        "\"MISREGISTERED",
        "\"REST_POSE",
        "\"BANDS",
        "\"RIM",
        "\"SCENE_LIGHTS",
        "\"LOGICAL_PIXELS",
    ] {
        assert!(!classic.contains(option) && everything.contains(option), "{option}");
    }
}

#[test]
fn the_comic_filter_prints_a_dark_floor_as_one_flat_colour_under_one_screen() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    stage.insert_resource(ClearColor(Color::srgb(0.45, 0.33, 0.22)));
    let hues_between_dots = [Inks::comic(), Inks { flat_shadows: 0.0, ..Inks::comic() }].map(|inks| {
        stage.put(camera, PrintFilter(inks));
        let picture = stage.shot();
        let between = picture.places(|pixel| pixel.max_element() > 0.2);
        let hue = |at: &Vec2| (4.0 * picture.at(at.as_uvec2()).normalize()).round().as_uvec3().to_array();
        between.iter().map(hue).collect::<std::collections::BTreeSet<_>>().len()
    });
    assert!(matches!(hues_between_dots, [1..=2, 8..=usize::MAX]), "{hues_between_dots:?}");
}
