//! Settings that make no sense.

use bevy::{
    camera::{Hdr, Viewport},
    prelude::*,
};
use bevy_shaderworks::prelude::*;

use super::{COLUMNS, EFFECTS, IN_WORLD, Kind, Show, effects, prepare, spawn_grid, walk};
use crate::harness::{Setup, Stage, in_own_process, props};

const BAD: [f32; 6] = [0.0, -1.0, f32::NAN, f32::INFINITY, f32::MAX, f32::MIN];

/// The pixels that each effect has across.
const CELL: u32 = 48;

fn hdr_stage() -> (Stage, Show) {
    hdr_stage_sized(CELL)
}

fn hdr_stage_sized(side: u32) -> (Stage, Show) {
    let mut stage =
        Stage::with(Setup { float_target: true, draws_2d: false, size: UVec2::splat(side), ..default() });
    let show = prepare(&mut stage);
    stage.put(show.camera, Hdr);
    (stage, show)
}

fn assert_finite(stage: &mut Stage, what: &str) {
    stage.step(0.1);
    assert!(stage.shot().pixels.iter().all(|pixel| pixel.is_finite()), "{what} gives NaN or infinity");
}

/// Spoils every number, or every other one, so that each also meets neighbours that are sound.
fn spoil<const STRIDE: usize, const FIRST: usize>(settings: &mut dyn PartialReflect, value: f32) {
    let mut index = 0;
    walk(settings, &mut |part| {
        if let Some(number) = part.try_downcast_mut::<f32>() {
            if index % STRIDE == FIRST {
                *number = value;
            }
            index += 1;
        }
    });
}

#[test]
fn no_number_makes_a_panic_or_nan() {
    in_own_process!();
    let (mut stage, show) = hdr_stage_sized(CELL * COLUMNS);
    for value in BAD {
        for edit in [spoil::<1, 0>, spoil::<2, 0>, spoil::<2, 1>] {
            let show = Show { edit, value, ..show };
            let crowd = spawn_grid(&mut stage, show);
            stage.step(0.1);
            if let Some(place) = stage.shot().places(|pixel| !pixel.is_finite()).first() {
                let cell = place.as_uvec2() / CELL;
                let effect = effects(IN_WORLD).nth((cell.y * COLUMNS + cell.x) as usize);
                panic!("{:?} with {value} gives NaN or infinity", effect.map(|effect| effect.name));
            }
            crowd.into_iter().for_each(|entity| _ = stage.despawn(entity));
        }
    }
}

#[test]
fn no_number_of_a_screen_effect_makes_a_panic_or_nan() {
    in_own_process!();
    let (mut stage, show) = hdr_stage();
    for effect in effects(&[Kind::Screen]) {
        for value in BAD {
            for edit in [spoil::<1, 0>, spoil::<2, 0>, spoil::<2, 1>] {
                effect.with(&mut stage, Show { edit, value, ..show }, |stage, _| {
                    assert_finite(stage, &format!("{} with {value}", effect.name))
                });
            }
        }
    }
}

#[test]
fn a_light_on_the_surface_and_no_shininess_make_no_nan() {
    let (mut stage, _) = hdr_stage();
    stage.spawn(PointLight::default());
    let falloff = Falloff::Quadratic { constant: 0.0, linear: 0.0, quadratic: 1.0 };
    let rig = Lighting::Rig(LightRig::new(
        0.0,
        [RigLight { falloff, ..RigLight::point(Vec3::ZERO) }, RigLight::directional(Vec3::ZERO)],
    ));
    let plane = || Plane3d::new(Vec3::Z, Vec2::ONE).mesh().subdivisions(1);
    for lighting in [rig, Lighting::Scene] {
        for shading in [ShadingRate::PerVertex, ShadingRate::PerFragment] {
            let style = BlinnPhong { shininess: 0.0, shading, lighting: lighting.clone(), ..default() };
            let mesh = stage.mesh(plane(), BlinnPhongMaterial::new(Color::WHITE, style));
            assert_finite(&mut stage, "Blinn-Phong");
            stage.despawn(mesh);
        }
        let mesh = stage.mesh(
            plane(),
            HalftoneMaterial::new(Color::WHITE, Halftone { shininess: 0.0, lighting, ..Halftone::comic() }),
        );
        assert_finite(&mut stage, "halftone");
        stage.despawn(mesh);
    }
}

#[test]
fn no_liquid_slider_makes_nan() {
    let (mut stage, show) = hdr_stage();
    for manipulate in [-1.0, -0.5, 0.0, 0.5, 0.9, 1.0] {
        for (veins, turbulence) in [(0.1, 1.0), (0.1, 600.0), (20.0, 600.0)] {
            stage.put(
                show.camera,
                LiquidBackground(LiquidMaterial {
                    manipulate,
                    veins,
                    turbulence,
                    pointer: Vec2::ONE,
                    press: 3.0,
                    offset: Vec2::ZERO,
                    ..default()
                }),
            );
            assert_finite(&mut stage, &format!("{manipulate}, {veins}, {turbulence}"));
            assert!(stage.last_frame().brightness() > 0.0);
        }
    }
}

fn assert_one_warning(stage: &mut Stage, field: &str) {
    stage.shot();
    let warnings = stage.warnings();
    assert!(matches!(&warnings[..], [only] if only.contains(field)), "{field}: {warnings:?}");
}

#[test]
fn a_path_that_cannot_be_drawn_warns_once_and_drawing_resumes() {
    let mut stage = Stage::new();
    stage.camera();
    let good = FlyLine::default();
    let line = stage.spawn((good.clone(), Transform::from_scale(Vec3::splat(0.3)))).id();
    let wanted = stage.shot();
    stage.warnings();

    let too_few = vec![
        FlyPath::polyline([]),
        FlyPath::catmull_rom([Vec3::X]),
        FlyPath::polyline([Vec3::X; 5]),
        FlyPath::arc(Vec3::X, Vec3::X, 1.0),
    ];
    let endless = (0..).map(|index| Vec3::X * index as f32);
    for paths in [too_few, vec![FlyPath::polyline([Vec3::ZERO, Vec3::NAN])], vec![FlyPath::polyline(endless)]]
    {
        for path in paths {
            stage.get_mut::<FlyLine>(line).unwrap().path = path;
            assert!(stage.shot().drawn().is_empty());
        }
        assert_one_warning(&mut stage, "FlyLine::path");
    }
    stage.put(line, FlyLine { form: LineForm::Points(u32::MAX), ..good.clone() });
    assert_one_warning(&mut stage, "FlyLine::form");
    stage.put(line, good);
    assert!(!wanted.drawn().is_empty() && stage.shot() == wanted);
}

#[test]
fn counts_past_their_limits_are_refused_at_once() {
    let mut stage = Stage::new();
    stage.camera();
    let picture = stage.add_asset(props::picture(1, 1, |_, _| [255; 4]));
    let particles = stage.spawn(PictureParticles::new(picture)).id();
    let wanted = stage.shot();
    stage.warnings();
    for density in [0, 4097, u32::MAX] {
        stage.get_mut::<PictureParticles>(particles).unwrap().density = density;
        assert!(stage.shot().drawn().is_empty() && stage.mesh_count() == 0);
    }
    assert_one_warning(&mut stage, "PictureParticles::density");
    stage.get_mut::<PictureParticles>(particles).unwrap().density = 129;
    stage.get_mut::<TrailMap>(particles).unwrap().resolution = u32::MAX;
    assert_one_warning(&mut stage, "TrailMap::resolution");
    assert!(stage.shot() == wanted);

    stage.quad(HalftoneMaterial::new(Color::WHITE, Halftone { layers: vec![default(); 5], ..default() }));
    assert_one_warning(&mut stage, "Halftone::layers");
    stage.quad(BlinnPhongMaterial::new(
        Color::WHITE,
        BlinnPhong { lighting: Lighting::Rig(LightRig::new(1.0, vec![default(); 5])), ..default() },
    ));
    assert_one_warning(&mut stage, "LightRig::lights");
    stage.quad(GradientMaterial { ramp: Ramp::even([Color::WHITE; 9]), ..default() });
    assert_one_warning(&mut stage, "Ramp::stops");
    stage.spawn(RingPulse { count: u32::MAX, ..default() });
    assert_one_warning(&mut stage, "RingPulse::count");
}

#[test]
fn drawing_resumes_after_a_viewport_of_no_size() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    // Bevy's own GPU light clustering cannot take such a viewport, even in an empty scene.
    stage.resource_mut::<bevy::light::cluster::GlobalClusterSettings>().gpu_clustering = None;
    let show = prepare(&mut stage);
    for effect in EFFECTS {
        effect.with(&mut stage, show, |stage, _| {
            let wanted = stage.shot();
            stage.get_mut::<Camera>(show.camera).unwrap().viewport =
                Some(Viewport { physical_size: UVec2::ZERO, ..default() });
            stage.shot();
            stage.get_mut::<Camera>(show.camera).unwrap().viewport = None;
            assert!(stage.shot() == wanted && !wanted.drawn().is_empty(), "{}", effect.name);
        });
    }
}
