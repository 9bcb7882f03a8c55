//! The surface and the lights that halftone and Blinn-Phong share.

use bevy::{
    camera::Exposure, light::NotShadowReceiver, math::Affine2, mesh::UvChannel, prelude::*,
    render::render_resource::TextureFormat,
};
use bevy_shaderworks::prelude::*;

use crate::harness::{CENTER, Picture, Stage, props};

/// Runs `check` on `mesh` as a matte `StandardMaterial`, then in each plain style.
fn each_style(
    stage: &mut Stage,
    mesh: Mesh,
    material: StandardMaterial,
    mut check: impl FnMut(&mut Stage, &str, Entity),
) {
    let entity =
        stage.mesh(mesh, StandardMaterial { perceptual_roughness: 1.0, reflectance: 0.0, ..material });
    check(stage, "standard", entity);
    stage.put(entity, Restyle(Halftone { lighting: Lighting::Scene, layers: vec![], ..default() }));
    check(stage, "halftone", entity);
    for (name, shading) in
        [("per fragment", ShadingRate::PerFragment), ("per vertex", ShadingRate::PerVertex)]
    {
        stage.put(entity, Restyle(BlinnPhong { shading, specular: 0.0, ..BlinnPhong::plastic() }));
        check(stage, name, entity);
    }
    stage.despawn(entity);
}

/// Each style must look as `StandardMaterial` does. Returns the standard picture.
pub fn assert_like_standard(
    stage: &mut Stage,
    case: &str,
    mesh: Mesh,
    material: StandardMaterial,
) -> Picture {
    let mut standard = None;
    each_style(stage, mesh, material, |stage, style, _| {
        let picture = stage.shot();
        let difference = standard.get_or_insert_with(|| picture.clone()).difference(&picture);
        assert!(difference < 3.0, "{case}: {style} differs by {difference}");
    });
    standard.unwrap()
}

#[test]
fn each_kind_of_light_lights_the_pixels_that_it_does_on_standard() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    let wall = |stage: &mut Stage, case| assert_like_standard(stage, case, props::wall(4.0), default());
    assert!(wall(&mut stage, "darkness").drawn().is_empty());

    let lamp = stage
        .spawn((
            PointLight { intensity: 20_000.0, range: 2.0, color: props::RED, ..default() },
            Transform::from_xyz(-1.0, 1.0, 1.0),
        ))
        .id();
    let picture = wall(&mut stage, "point");
    assert!(picture.at([32, 32]).x > 0.3 && picture.at([110, 110]) == Vec3::ZERO);
    stage.despawn(lamp);

    let spot = SpotLight { intensity: 80_000.0, outer_angle: 0.45, inner_angle: 0.1, ..default() };
    let lamp = stage
        .spawn((spot, Transform::from_xyz(0.5, 0.0, 2.0).looking_at(Vec3::new(1.0, -1.0, 0.0), Vec3::Y)))
        .id();
    let picture = wall(&mut stage, "spot");
    assert!(picture.at([96, 96]).x > 0.2 && picture.at([40, 40]) == Vec3::ZERO);
    stage.despawn(lamp);

    stage.ambient(0.1);
    assert!((wall(&mut stage, "ambient").brightness() - 0.1).abs() < 0.01);
    stage.put(camera, Exposure { ev100: 8.7 });
    assert!((wall(&mut stage, "exposure").brightness() - 0.2).abs() < 0.02);
    stage.put(camera, Exposure::default());

    stage.sun(Vec3::X + Vec3::Z, false);
    stage.sun(Vec3::Y, false);
    let ball = assert_like_standard(&mut stage, "two suns", props::ball(), default());
    assert!(
        ball.at([88, 64]).x > 3.0 * ball.at([40, 76]).x && ball.at([48, 42]).x > 2.0 * ball.at([40, 76]).x
    );
}

#[test]
fn a_rectangular_light_is_not_taken_for_another_kind() {
    let mut stage = Stage::new();
    stage.camera();
    stage.ambient(0.1);
    let wall = stage.mesh(props::wall(4.0), StandardMaterial::default());
    stage.put(wall, Restyle(BlinnPhong::plastic()));
    let without = stage.shot();
    for place in [Vec3::Z, Vec3::ONE, Vec3::new(-1.0, -1.0, 0.5)] {
        stage.spawn((
            RectLight::default(),
            Transform::from_translation(place).looking_at(Vec3::ZERO, Vec3::Y),
        ));
    }
    assert_eq!(stage.shot().difference(&without), 0.0);
}

#[test]
fn an_environment_map_lights_them_too() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    let sky = EnvironmentMapLight::solid_color(
        &mut stage.resource_mut::<Assets<Image>>(),
        Color::srgb(0.2, 0.6, 0.9),
    );
    stage.put(camera, EnvironmentMapLight { intensity: 800.0, ..sky });
    assert!(assert_like_standard(&mut stage, "sky", props::ball(), default()).at(CENTER).z > 0.3);
}

#[test]
fn shadows_are_received_from_each_light_and_cast() {
    let mut stage = Stage::new();
    stage.camera();
    let blocker = stage.mesh(props::wall(0.5), props::unlit(Color::BLACK));
    stage.put(blocker, (Transform::from_xyz(1.0, 0.0, 1.0), Restyle(BlinnPhong::gouraud())));
    let place = Transform::from_xyz(2.0, 0.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y);
    for kind in ["sun", "point", "spot"] {
        let light = match kind {
            "sun" => stage.sun(place.translation, true),
            "point" => stage
                .spawn((PointLight { intensity: 200_000.0, shadow_maps_enabled: true, ..default() }, place))
                .id(),
            _ => stage
                .spawn((
                    SpotLight {
                        intensity: 200_000.0,
                        inner_angle: 0.7,
                        shadow_maps_enabled: true,
                        ..default()
                    },
                    place,
                ))
                .id(),
        };
        stage.insert_resource(bevy::light::PointLightShadowMap { size: 256 });
        // With only four vertices, the sun's shadow can only be per pixel.
        let mesh = if kind == "sun" { Rectangle::from_length(3.0).into() } else { props::wall(3.0) };
        each_style(&mut stage, mesh, default(), |stage, style, wall| {
            let picture = stage.shot();
            assert!(picture.at([64, 30]).x > 0.1, "{kind} does not light {style}");
            assert!(
                picture.at(CENTER).x < 0.01 || (style == "per vertex" && kind != "sun"),
                "no shadow of the {kind} on {style}"
            );
            stage.put(wall, NotShadowReceiver);
            assert!(stage.shot().at(CENTER).x > 0.1);
            stage.entity_mut(wall).remove::<NotShadowReceiver>();
        });
        stage.despawn(light);
    }
}

#[test]
fn every_input_of_the_surface_means_what_it_does_on_standard() {
    let mut stage = Stage::new();
    stage.camera();
    stage.ambient(0.1);
    stage.sun(Vec3::new(1.0, 0.0, 1.0), false);
    stage.insert_resource(ClearColor(Color::srgb(0.3, 0.4, 0.5)));
    let texture = Some(stage.add_asset(props::halves([255, 40, 0, 255], [0, 90, 255, 100])));
    let mut bumps = props::halves([218, 128, 218, 255], [37, 128, 218, 255]);
    bumps.texture_descriptor.format = TextureFormat::Rgba8Unorm;
    let bumps = Some(stage.add_asset(bumps));

    let plain = props::wall(4.0).with_generated_tangents().unwrap();
    let places = props::positions(&plain);
    let colored = plain.clone().with_inserted_attribute(
        Mesh::ATTRIBUTE_COLOR,
        places.iter().map(|at| [0.5 + at.y / 4.0, 1.0, 0.3, 1.0]).collect::<Vec<_>>(),
    );
    let two_uvs = plain.clone().with_inserted_attribute(
        Mesh::ATTRIBUTE_UV_1,
        places.iter().map(|at| at.yx() / 4.0 + 0.5).collect::<Vec<_>>(),
    );
    let reversed = plain.clone().rotated_by(Quat::from_rotation_y(std::f32::consts::PI));
    let textured = StandardMaterial { base_color_texture: texture.clone(), ..default() };
    let mut cases = vec![
        ("nothing", plain.clone(), default()),
        ("texture and vertex colours", colored, textured.clone()),
        (
            "UV transform",
            plain.clone(),
            StandardMaterial {
                uv_transform: Affine2::from_scale_angle_translation(Vec2::splat(0.8), 0.6, Vec2::X * 0.3),
                ..textured.clone()
            },
        ),
        ("UV channel", two_uvs, StandardMaterial { base_color_channel: UvChannel::Uv1, ..textured.clone() }),
        ("normal map", plain.clone(), StandardMaterial { normal_map_texture: bumps, ..default() }),
        (
            "emissive",
            plain.clone(),
            StandardMaterial {
                emissive: LinearRgba::rgb(0.6, 0.6, 0.6),
                emissive_texture: texture,
                ..Color::BLACK.into()
            },
        ),
        ("unlit", plain.clone(), StandardMaterial { unlit: true, ..textured.clone() }),
        ("a culled back", reversed.clone(), default()),
        (
            "double-sided",
            reversed.with_removed_attribute(Mesh::ATTRIBUTE_TANGENT),
            StandardMaterial { double_sided: true, cull_mode: None, ..props::GREEN.into() },
        ),
    ];
    for alpha_mode in [
        AlphaMode::Mask(0.5),
        AlphaMode::Blend,
        AlphaMode::Premultiplied,
        AlphaMode::Add,
        AlphaMode::Multiply,
    ] {
        cases.push(("alpha", plain.clone(), StandardMaterial { alpha_mode, ..textured.clone() }));
    }
    let mut seen: Vec<Picture> = Vec::new();
    for (case, mesh, material) in cases {
        let case = format!("{case} ({:?})", material.alpha_mode);
        let picture = assert_like_standard(&mut stage, &case, mesh, material);
        assert!(seen.iter().all(|other| other.difference(&picture) > 3.0), "{case} changes nothing");
        seen.push(picture);
    }
}

#[test]
fn depth_bias_decides_between_two_surfaces_in_one_plane() {
    let mut stage = Stage::new();
    stage.camera();
    stage.quad(props::unlit(props::RED));
    for (depth_bias, wanted) in [(100.0, Vec3::Y), (-100.0, Vec3::X)] {
        let quad = stage.quad(BlinnPhongMaterial::new(
            Surface { depth_bias, unlit: true, ..props::GREEN.into() },
            default(),
        ));
        assert_eq!(stage.shot().around(CENTER, 20).mean(), wanted);
        stage.despawn(quad);
    }
}

fn in_rig(light: RigLight) -> BlinnPhong {
    BlinnPhong { specular: 0.0, lighting: Lighting::Rig(LightRig::new(0.0, [light])), ..default() }
}

#[test]
fn a_rig_light_falls_off_by_its_formula() {
    let mut stage = Stage::new();
    stage.camera();
    let quadratic = Falloff::Quadratic { constant: 1.0, linear: 0.5, quadratic: 0.5 };
    for (falloff, wanted) in [(Falloff::None, 1.0), (Falloff::Linear { decay: 0.2 }, 0.6), (quadratic, 0.25)]
    {
        let quad = stage.quad(BlinnPhongMaterial::new(
            Color::WHITE,
            in_rig(RigLight { falloff, ..RigLight::point(Vec3::Z * 2.0) }),
        ));
        assert!((stage.shot().at(CENTER).x - wanted).abs() < 0.01, "{falloff:?}");
        stage.despawn(quad);
    }
}

#[test]
fn a_rig_light_follows_an_orbiting_entity_in_the_same_frame() {
    let mut stage = Stage::new();
    stage.camera();
    let lamp = stage
        .spawn((Transform::from_xyz(1.0, 0.0, 0.3), Orbit::new(Vec3::Z, std::f32::consts::FRAC_PI_2)))
        .id();
    stage.mesh(
        props::wall(4.0),
        BlinnPhongMaterial::new(
            Color::WHITE,
            in_rig(RigLight { follow: Some(lamp), ..RigLight::point(Vec3::ZERO) }),
        ),
    );
    let brightest = |picture: Picture| picture.blobs(|pixel| pixel.x > 0.9)[0];
    assert!(brightest(stage.shot()).distance(Vec2::new(96.0, 64.0)) < 1.0);
    assert!(brightest(stage.frame(1.0)).distance(Vec2::new(64.0, 32.0)) < 1.0);
}

#[test]
fn shading_switches_while_running() {
    let mut stage = Stage::new();
    stage.camera();
    let style = BlinnPhong {
        diffuse: 0.0,
        specular: 1.0,
        shininess: 200.0,
        ..in_rig(RigLight::point(Vec3::Z * 2.0))
    };
    let quad = stage.quad(BlinnPhongMaterial::new(Color::WHITE, style));
    assert!(stage.shot().at(CENTER).x > 0.9);
    stage.edit(quad, |material: &mut BlinnPhongMaterial| material.style.shading = ShadingRate::PerVertex);
    assert!(stage.shot().at(CENTER).x < 0.01, "a highlight between vertices is lost");
    stage.despawn(quad);

    let ball = stage.mesh(
        Sphere::new(1.5).mesh().ico(0).unwrap(),
        BlinnPhongMaterial::new(Color::WHITE, in_rig(RigLight::directional(Vec3::ONE))),
    );
    let shades = |picture: Picture| {
        picture.pixels.iter().map(|pixel| pixel.x.to_bits()).collect::<std::collections::HashSet<_>>().len()
    };
    assert!(shades(stage.shot()) > 100);
    stage.edit(ball, |material: &mut BlinnPhongMaterial| material.style.shading = ShadingRate::Flat);
    assert!((4..=21).contains(&shades(stage.shot())), "an icosahedron has twenty faces");
}

#[test]
fn the_highlight_takes_its_colour_and_map() {
    let mut stage = Stage::new();
    stage.camera();
    let map = stage.add_asset(props::halves([255; 4], [0, 0, 0, 255]));
    let light = in_rig(RigLight::directional(Vec3::Z));
    let style = BlinnPhong {
        diffuse: 0.0,
        specular: 1.0,
        specular_tint: 0.0,
        specular_color: props::GREEN,
        specular_texture: Some(map),
        ..light
    };
    stage.quad(BlinnPhongMaterial::new(props::RED, style));
    let picture = stage.shot();
    assert!(picture.at([56, 64]).distance(Vec3::Y) < 0.05 && picture.at([72, 64]) == Vec3::ZERO);
}

#[test]
fn vertices_are_lit_in_their_skinned_pose() {
    let mut stage = Stage::new();
    stage.camera();
    stage.spawn((PointLight { intensity: 60_000.0, ..default() }, Transform::from_xyz(1.5, 1.5, 2.0)));
    let ball = stage.mesh(props::ball(), BlinnPhongMaterial::new(Color::WHITE, BlinnPhong::plastic()));
    let joint = stage.skin(ball);
    let at_rest = stage.shot();
    stage.put(joint, Transform::from_xyz(0.0, 0.4, 0.0).with_rotation(Quat::from_rotation_y(1.5)));
    let per_fragment = stage.shot();
    stage.edit(ball, |material: &mut BlinnPhongMaterial| material.style.shading = ShadingRate::PerVertex);
    assert!(stage.shot().difference(&per_fragment) < 0.2 * at_rest.difference(&per_fragment));
}
