//! Gradients, sectors, rings and pulses.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use crate::harness::{CENTER, Picture, Stage, props};

const MIDDLE: Vec2 = Vec2::splat(64.0);

fn whole_view<M: Material>(stage: &mut Stage, material: M) -> Entity {
    stage.mesh(Rectangle::from_length(4.0), material)
}

fn white_ring() -> RingMaterial {
    RingMaterial {
        width: 0.08,
        ramp: Ramp::fade_in(Color::WHITE),
        playback: Playback::looping(2.0),
        ..default()
    }
}

fn white_sector() -> SectorMaterial {
    SectorMaterial { start_angle: 0.0, ramp: Ramp::even([Color::WHITE]), ..default() }
}

/// The distance from the middle of each ring, along the row to its right.
fn radii(picture: &Picture) -> Vec<f32> {
    picture
        .crop([64, 64], [64, 1])
        .blobs(|pixel| pixel.max_element() > 0.3)
        .iter()
        .map(|blob| blob.x)
        .collect()
}

fn assert_radii(picture: &Picture, wanted: &[f32]) {
    let found = radii(picture);
    assert!(
        found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 0.8),
        "{found:?}, not {wanted:?}"
    );
}

#[test]
fn all_twenty_gradients_match_their_formulas_and_the_star_has_its_arms() {
    let fields: [(_, fn(Vec2) -> f32); 5] = [
        (GradientField::X, |at| at.x),
        (GradientField::Y, |at| at.y),
        (GradientField::Sum, |at| at.x + at.y),
        (GradientField::Product, |at| at.x * at.y),
        (GradientField::Distance, Vec2::length),
    ];
    let forms: [(_, fn(f32) -> f32); 4] = [
        (GradientForm::Plain, |v| v),
        (GradientForm::Double, |v| 2.0 * v),
        (GradientForm::Square, |v| v * v),
        (GradientForm::OneMinusSquare, |v| 1.0 - v * v),
    ];
    let mut stage = Stage::new();
    stage.camera();
    let quad = whole_view(&mut stage, GradientMaterial::star());
    let errors = |picture: Picture, alpha: &dyn Fn(Vec2) -> f32| {
        let error = |pixel: &Vec2| {
            picture.at(pixel.as_uvec2()).distance(
                Vec3::new(1.0, 1.0, 0.0) * alpha((pixel - MIDDLE) / Vec2::new(64.0, -64.0)).clamp(0.0, 1.0),
            )
        };
        picture.places(|_| true).iter().filter(|pixel| error(pixel) > 0.012).count()
    };
    let over_pixel = |center: Vec2, alpha: &dyn Fn(Vec2) -> f32| {
        let offset = |sample: u32| (UVec2::new(sample % 4, sample / 4).as_vec2() - 1.5) / 256.0;
        (0..16).map(|sample| alpha(center + offset(sample)).clamp(0.0, 1.0)).sum::<f32>() / 16.0
    };
    let star = stage.shot();
    assert!(star.at([80, 63]).x > 0.9 && star.at([72, 72]) == Vec3::ZERO && star.at([63, 10]).x > 0.3);
    for (field, value) in fields {
        for (form, alpha) in forms {
            stage.edit(quad, |old| *old = GradientMaterial::new(field, form));
            assert_eq!(
                errors(stage.shot(), &|at| over_pixel(at, &|at| alpha(value(at)))),
                0,
                "{field:?} {form:?}"
            );
        }
    }
}

#[test]
fn a_ramp_of_several_stops_draws_what_it_samples() {
    let mut stage = Stage::new();
    stage.camera();
    for space in [RampSpace::Srgb, RampSpace::Linear] {
        let ramp = Ramp {
            space,
            ..Ramp::new([
                (0.9, props::BLUE.with_alpha(0.5)),
                (0.1, props::RED),
                (0.5, props::GREEN),
                (0.5, Color::WHITE),
            ])
        };
        let quad = whole_view(&mut stage, GradientMaterial { ramp: ramp.clone(), ..default() });
        let picture = stage.shot();
        for x in 64..128 {
            let color = ramp.sample((x as f32 - 63.5) / 64.0).to_linear();
            assert!(picture.at([x, 9]).distance(color.to_vec3() * color.alpha) < 0.015, "{space:?} at {x}");
        }
        stage.despawn(quad);
    }
}

#[test]
fn a_sector_covers_its_arc_turns_and_fills() {
    let mut stage = Stage::new();
    stage.camera();
    let sector = whole_view(
        &mut stage,
        SectorMaterial { arc: FRAC_PI_2, inner_radius: 0.5, rotation_speed: FRAC_PI_2, ..white_sector() },
    );
    let quarter = 0.75 * PI / 16.0;
    let picture = stage.shot();
    assert!(
        (picture.brightness() - quarter).abs() < 0.002
            && picture.bounds() == Rect::new(64.0, 0.0, 128.0, 64.0)
    );
    assert_eq!(stage.frame(1.0).bounds(), Rect::new(64.0, 64.0, 128.0, 128.0), "a quarter turn clockwise");

    stage.edit(sector, |sector: &mut SectorMaterial| {
        (sector.rotation_speed, sector.fill, sector.playback.duration) = (0.0, None, 4.0)
    });
    assert!(
        (stage.frame(1.0).brightness() / quarter - 7.0 / 12.0).abs() < 0.01,
        "a third, then a quarter more"
    );
    stage.put(sector, Progress(0.0));
    assert!(stage.frame(0.0).drawn().is_empty());

    stage.put(sector, Progress(1.0));
    let partial = |picture: Picture| picture.places(|pixel| (0.05..0.95).contains(&pixel.x)).len();
    let crisp = partial(stage.frame(0.0));
    stage.edit(sector, |sector: &mut SectorMaterial| sector.softness = 0.2);
    assert!(crisp > 80 && partial(stage.frame(0.0)) > 6 * crisp);
}

#[test]
fn rings_are_where_the_clock_puts_them() {
    let mut stage = Stage::new();
    stage.camera();
    let ring = whole_view(&mut stage, RingMaterial { ramp: Ramp::default(), ..default() });
    stage.shot();
    assert_radii(&stage.frame(1.5), &[32.0]);
    assert_radii(&stage.frame(3.75), &[16.0]);

    stage.edit(ring, |ring| {
        *ring = RingMaterial {
            count: 3,
            spacing: 0.25,
            life: Ramp::even([props::RED, props::BLUE]),
            ..white_ring()
        }
    });
    stage.shot();
    assert_radii(&stage.frame(0.5), &[8.0, 24.0]);
    let picture = stage.frame(0.7);
    assert_radii(&picture, &[25.6, 41.6, 57.6]);
    assert!(
        picture.at([89, 64]).x > picture.at([89, 64]).z && picture.at([121, 64]).z > 0.7,
        "older rings are bluer"
    );
    stage.edit(ring, |ring: &mut RingMaterial| ring.direction = RingDirection::Inward);
    assert_radii(&stage.shot(), &[6.4, 22.4, 38.4]);
}

#[test]
fn meshes_that_share_a_material_each_keep_their_own_progress() {
    let mut stage = Stage::new();
    stage.camera();
    let first = whole_view(&mut stage, white_ring());
    let second = stage.entity_mut(first).clone_and_spawn();
    stage.put(first, Progress(0.25));
    stage.put(second, Progress(0.75));
    assert_radii(&stage.shot(), &[16.0, 48.0]);
    stage.entity_mut(first).remove::<Progress>();
    assert_radii(&stage.frame(1.0), &[32.0, 48.0]);
}

/// The same material as a 3D mesh, a 2D mesh and a UI node.
pub fn on_each_target<M>(material: M) -> [Picture; 3]
where
    M: Material + bevy::sprite_render::Material2d + UiMaterial,
{
    let mut stage = Stage::new();
    stage.insert_resource(ClearColor(Color::srgb(0.1, 0.2, 0.3)));
    [0, 1, 2].map(|target| {
        let camera = if target == 0 { stage.camera() } else { stage.camera_2d() };
        let handle = stage.add_asset::<M>(material.clone());
        let square = stage.add_asset(Rectangle::from_length(if target == 0 { 4.0 } else { 128.0 }));
        let entity = match target {
            0 => stage.spawn((Mesh3d(square), MeshMaterial3d(handle), Progress(0.6))).id(),
            1 => stage.spawn((Mesh2d(square), MeshMaterial2d(handle), Progress(0.6))).id(),
            _ => stage
                .spawn((
                    Node { width: px(128), height: px(128), ..default() },
                    MaterialNode(handle),
                    Progress(0.6),
                ))
                .id(),
        };
        let picture = stage.shot();
        stage.despawn(entity);
        stage.despawn(camera);
        picture
    })
}

#[test]
fn each_pattern_is_the_same_in_3d_in_2d_and_in_the_ui() {
    for [in_3d, in_2d, in_ui] in [
        on_each_target(GradientMaterial::glow()),
        on_each_target(SectorMaterial::cooldown()),
        on_each_target(RingMaterial::sonar()),
    ] {
        assert!(in_3d.contrast() > 0.03 && in_3d.difference(&in_2d) < 0.3 && in_3d.difference(&in_ui) < 0.3);
        assert!((in_3d.levels([0, 0]) - Vec3::new(25.5, 51.0, 76.5)).length() < 2.0);
    }
}

#[test]
fn a_background_lies_over_a_skybox_or_none_and_goes_with_its_component() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    let sky = EnvironmentMapLight::solid_color(&mut stage.resource_mut::<Assets<Image>>(), props::BLUE);
    let skybox = bevy::light::Skybox { image: Some(sky.specular_map), brightness: 1000.0, ..default() };
    let veil = GradientMaterial { ramp: Ramp::even([props::RED.with_alpha(0.5)]), ..default() };
    let assert_sky = |stage: &mut Stage, wanted: Vec3| {
        let found = stage.shot().at([8, 8]);
        assert!(found.distance(wanted) < 0.03, "{found} is not {wanted}");
    };
    stage.put(camera, bevy_shaderworks::authoring::Background(veil));
    assert_sky(&mut stage, vec3(0.5, 0.0, 0.0));
    stage.put(camera, skybox);
    assert_sky(&mut stage, vec3(0.5, 0.0, 0.5));
    stage.entity_mut(camera).remove::<bevy::light::Skybox>();
    assert_sky(&mut stage, vec3(0.5, 0.0, 0.0));
    stage.entity_mut(camera).remove::<bevy_shaderworks::authoring::Background<GradientMaterial>>();
    assert_sky(&mut stage, Vec3::ZERO);
}

#[test]
fn a_thin_ring_keeps_its_light_at_any_distance_and_angle() {
    let mut stage = Stage::new();
    stage.camera();
    let ring = whole_view(&mut stage, RingMaterial { width: 0.02, softness: 0.0, ..white_ring() });
    for (scale, tilt) in [(1.0, 0.0), (0.3, 0.0), (0.4, 1.2_f32)] {
        stage.put(
            ring,
            (
                Progress(0.7),
                Transform::from_scale(Vec3::splat(scale)).with_rotation(Quat::from_rotation_x(tilt)),
            ),
        );
        let picture = stage.shot();
        let wanted = 2.0 * PI * 0.7 * 0.02 / 4.0 * scale * scale * tilt.cos();
        assert!(
            (0.8..1.25).contains(&(picture.brightness() / wanted)),
            "{} of {wanted} at {scale}",
            picture.brightness()
        );
        assert!(picture.crop([0, 0], [64, 64]).blobs(|pixel| pixel.x > 0.004).len() == 1, "it is unbroken");
    }
}

#[test]
fn patterns_and_pulses_lie_on_a_floor_without_z_fighting() {
    let mut stage = Stage::new();
    stage.camera_at(Vec3::new(30.0, 9.0, 41.0));
    let sector = stage.mesh(
        Plane3d::new(Vec3::Y, Vec2::splat(14.0)),
        SectorMaterial { inner_radius: 0.7, ..white_sector() },
    );
    stage.put(sector, Transform::from_rotation(Quat::from_rotation_y(0.7)));
    stage.spawn((RingPulse { width: 0.5, ..RingPulse::once(12.0) }, Progress(0.4)));
    let alone = stage.shot();
    stage.mesh(Plane3d::new(Vec3::Y, Vec2::splat(300.0)).mesh().subdivisions(6), props::unlit(Color::BLACK));
    assert!(alone.drawn().len() > 500 && stage.shot() == alone);
}

#[test]
fn a_pulse_plays_where_the_clock_says_and_despawns_in_3d_and_2d() {
    let mut stage = Stage::new();
    let playback = Playback { easing: EaseFunction::QuadraticIn, delay: 1.0, ..Playback::once(2.0) };
    for (plane, radius) in [(PulsePlane::Floor, 2.0), (PulsePlane::World2d, 64.0)] {
        let camera =
            if plane == PulsePlane::Floor { stage.camera_at(Vec3::Y * 4.828_427) } else { stage.camera_2d() };
        let pulse = stage
            .spawn(RingPulse {
                plane,
                playback: playback.clone(),
                life: Ramp::even([props::RED, props::GREEN]),
                ..RingPulse::once(radius)
            })
            .id();
        assert!(stage.shot().drawn().is_empty() && stage.frame(0.9).drawn().is_empty());
        assert_radii(&stage.frame(1.7), &[0.64 * 64.0]);
        let picture = stage.last_frame();
        assert!(
            picture.drawn().iter().all(|pixel| (pixel.distance(MIDDLE) - 41.0).abs() < 5.0)
                && picture.at(CENTER + UVec2::X * 40).y > 0.5
        );
        assert!(stage.frame(0.41).drawn().is_empty() && stage.get_entity(pulse).is_err());
        stage.despawn(camera);
    }
}

#[test]
fn a_thousand_pulses_share_one_mesh_and_all_draw_as_the_table_grows() {
    let mut stage = Stage::new();
    stage.camera_at(Vec3::Y * 4.828_427);
    let place = |index: u32| {
        Transform::from_translation(
            (Vec3::new((index % 32) as f32, 0.0, (index / 32) as f32) - Vec3::new(15.5, 0.0, 15.5)) / 8.0,
        )
    };
    let pulse = |index| {
        (
            RingPulse {
                width: 2.0,
                life: Ramp::even([Color::hsl(index as f32, 1.0, 0.5)]),
                ..RingPulse::once(0.03)
            },
            place(index),
        )
    };
    stage.spawn(pulse(0));
    stage.shot();
    let meshes = stage.resource::<Assets<Mesh>>().len();
    stage.spawn_batch((1..1024).map(pulse));
    assert_eq!(stage.frame(0.0).blobs(|pixel| pixel.max_element() > 0.2).len(), 1024);
    assert_eq!(stage.resource::<Assets<Mesh>>().len(), meshes);
}

#[test]
fn a_sweep_can_cover_a_square_to_its_corners() {
    let mut stage = Stage::new();
    stage.camera();
    let icon = stage.quad(SectorMaterial { track_color: Color::WHITE, ..SectorMaterial::icon_cooldown() });
    for (progress, corners) in [(0.0, [1.0; 4]), (0.3, [0.0, 1.0, 1.0, 1.0]), (0.7, [0.0, 0.0, 0.0, 1.0])] {
        stage.put(icon, Progress(progress));
        let picture = stage.shot();
        assert_eq!([[95, 32], [95, 95], [32, 95], [32, 32]].map(|corner| picture.at(corner).x), corners);
    }
}

#[test]
fn a_pulse_says_once_that_it_has_ended() {
    #[derive(Resource, Default)]
    struct Ends(Vec<Entity>);
    let mut stage = Stage::sized(16, 16);
    stage.init_resource::<Ends>();
    stage.add_observer(|ended: On<RingPulseEnded>, pulses: Query<&RingPulse>, mut ends: ResMut<Ends>| {
        ends.0.extend(pulses.get(ended.entity).map(|_| ended.entity));
    });
    let kept = RingPulse { despawn: false, playback: Playback::once(2.0), ..default() };
    let pulses = [RingPulse::default(), kept].map(|pulse| stage.spawn(pulse).id());
    stage.spawn(RingPulse { playback: Playback::looping(0.5), ..default() });
    stage.play(0.8, 10);
    assert!(stage.resource::<Ends>().0.is_empty());
    stage.play(4.0, 10);
    assert_eq!(stage.resource::<Ends>().0, pulses);
}

#[test]
fn a_shockwave_is_ragged_fire_with_a_hot_front_and_no_seam() {
    let mut stage = Stage::sized(256, 256);
    stage.camera();
    let upright = Transform::from_rotation(Quat::from_rotation_x(FRAC_PI_2));
    let pulse = stage.spawn((upright, Progress(0.7))).id();
    let [fire, even] = [1.0, 0.0].map(|flames| {
        stage.put(pulse, RingPulse { flames, ..RingPulse::shockwave(2.0) });
        stage.shot()
    });
    let round = |picture: &Picture, radius: f32| -> Vec<f32> {
        let at = |degrees: u16| 128.0 + radius * Vec2::from_angle(f32::from(degrees).to_radians());
        (0..360).map(|degrees| picture.at(at(degrees).as_uvec2()).x).collect()
    };
    let spread =
        |values: &[f32]| values.iter().fold(0.0_f32, |most, value| most.max((value - values[0]).abs()));
    assert!(spread(&round(&fire, 90.0)) > 0.1 && spread(&round(&even, 90.0)) < 0.02);
    let [front, back] = [99.0, 72.0].map(|radius| round(&fire, radius).iter().sum::<f32>());
    assert!(front > 3.0 * back, "{front} {back}");
    let step_below = |row: u32| fire.crop([0, row], [128, 1]).difference(&fire.crop([0, row + 1], [128, 1]));
    assert!(step_below(127) < 2.0 * step_below(126).max(step_below(128)));
}
