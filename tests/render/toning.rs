//! Print looks under every kind of light.

use bevy::{camera::Hdr, prelude::*};
use bevy_shaderworks::prelude::*;

use crate::harness::{CENTER, Picture, Setup, Stage, props};

const STONE: Color = Color::srgb(0.7, 0.7, 0.7);
const SKIN: Color = Color::srgb(0.95, 0.75, 0.6);

fn print_looks() -> impl Iterator<Item = (&'static str, Halftone)> {
    Halftone::presets().into_iter().filter(|(name, _)| *name != "classic")
}

fn set_light(stage: &mut Stage, sun: Entity, lux: f32, ambient: f32) {
    stage.get_mut::<DirectionalLight>(sun).unwrap().illuminance = lux;
    stage.insert_resource(GlobalAmbientLight { brightness: ambient, ..default() });
}

/// A wall with a cast shadow at its centre. Returns the wall and the sun.
fn shadowed_wall(stage: &mut Stage) -> (Entity, Entity) {
    stage.camera();
    let blocker = stage.mesh(props::wall(0.8), props::unlit(Color::WHITE));
    stage.put(blocker, Transform::from_xyz(1.0, 0.0, 1.0));
    (stage.mesh(props::wall(5.0), props::matte(STONE)), stage.sun(Vec3::new(1.0, 0.0, 1.0), true))
}

fn lit_and_shaded(picture: &Picture) -> (f32, f32) {
    (picture.around([24, 24], 12).brightness(), picture.around(CENTER, 9).brightness())
}

#[test]
fn each_look_has_the_same_shadows_by_day_and_under_cloud_and_is_dark_at_night() {
    let mut stage = Stage::new();
    let (wall, sun) = shadowed_wall(&mut stage);
    let mut seen: Vec<Picture> = Vec::new();
    for (name, look) in print_looks() {
        stage.put(wall, Restyle(look));
        let [day, overcast, night] =
            [(10_000.0, 80.0), (1500.0, 1500.0), (50.0, 80.0)].map(|(lux, ambient)| {
                set_light(&mut stage, sun, lux, ambient);
                stage.shot()
            });
        let (lit, shaded) = lit_and_shaded(&day);
        assert!(lit > 0.4 && (0.15..0.8).contains(&(shaded / lit)), "{name}: {lit} and {shaded}");
        assert!(day.difference(&overcast) < 2.0, "{name} differs by {}", day.difference(&overcast));
        assert!(lit_and_shaded(&night).0 < 0.3 * lit, "{name} is bright at night");
        // Where it is lit, toon is comic.
        let part =
            |picture: &Picture| if name == "toon" { picture.around(CENTER, 9) } else { picture.clone() };
        assert!(
            seen.iter().all(|other| part(other).difference(&part(&day)) > 10.0),
            "{name} looks like another"
        );
        seen.push(day);
    }
}

#[test]
fn a_key_light_can_be_set_and_without_toning_light_is_absolute() {
    let mut stage = Stage::new();
    let (wall, sun) = shadowed_wall(&mut stage);
    set_light(&mut stage, sun, 10_000.0, 0.0);
    let mut lit_by = |key_light| {
        let toning = Halftone::comic().toning.map(|toning| Toning { key_light, ..toning });
        stage.put(wall, Restyle(Halftone { toning, ..Halftone::comic() }));
        lit_and_shaded(&stage.shot()).0
    };
    let usual = lit_by(KeyLight::Scene);
    assert!((lit_by(KeyLight::Lux(7000.0)) - usual).abs() < 0.01);
    assert!(lit_by(KeyLight::Lux(60_000.0)) < 0.5 * usual);

    let stored =
        std::fs::read(format!("{}/tests/presets/v1/halftone.ron", crate::harness::version::REPOSITORY))
            .unwrap();
    let stored = Halftone::from_ron(&stored).unwrap();
    assert!(
        stored.toning.is_none()
            && !stored.metal_and_roughness
            && stored.inks.as_ref().unwrap().tint_steps == 0
    );
    stage.put(wall, Restyle(stored));
    let bright = lit_and_shaded(&stage.shot()).0;
    set_light(&mut stage, sun, 800.0, 0.0);
    assert!(lit_and_shaded(&stage.shot()).0 < 0.8 * bright);
}

#[test]
fn at_night_a_lamp_makes_a_pool_a_face_beside_it_shows_and_emissive_things_glow() {
    let mut stage = Stage::new();
    stage.camera();
    stage.insert_resource(GlobalAmbientLight::default());
    let scene = stage.spawn((Transform::default(), Visibility::default())).id();
    let glow = StandardMaterial { emissive: LinearRgba::rgb(3.0, 0.4, 0.1), ..Color::BLACK.into() };
    // The lamp is behind the face.
    let parts = [
        (props::wall(6.0), props::matte(STONE), Vec3::ZERO),
        (props::wall(0.4), props::matte(SKIN), Vec3::new(-1.0, 0.9, 0.9)),
        (Sphere::new(0.3).into(), glow, Vec3::new(1.2, -1.2, 0.0)),
    ];
    for (mesh, material, place) in parts {
        let part = stage.mesh(mesh, material);
        stage.put(part, (Transform::from_translation(place), ChildOf(scene)));
    }
    stage.spawn((PointLight { intensity: 12_000.0, ..default() }, Transform::from_xyz(-1.2, 0.4, 0.6)));
    for (name, look) in print_looks() {
        stage.put(scene, Restyle(look));
        let picture = stage.shot();
        let [pool, face, glow, dark] =
            [[26, 56], [25, 29], [102, 102], [115, 12]].map(|at| picture.around(at, 4).brightness());
        assert!(pool > 0.45 && glow > 0.5 && dark < 0.3 * pool, "{name}: {pool}, {glow}, {dark}");
        assert!(face > 2.0 * dark && face > 0.15, "{name}: a face at {face} against {dark}");
    }
}

#[test]
fn a_glow_is_bright_enough_to_bloom_on_an_hdr_page() {
    let mut stage = Stage::with(Setup { float_target: true, ..default() });
    let camera = stage.camera();
    let glow =
        stage.quad(StandardMaterial { emissive: LinearRgba::rgb(6.0, 6.0, 6.0), ..Color::BLACK.into() });
    for (name, look) in print_looks() {
        stage.put(camera, (Hdr, PrintPage::named(name).unwrap()));
        stage.put(glow, Restyle(look));
        assert!(stage.shot().at(CENTER).x > 4.0, "{name}");
    }
}

#[test]
fn the_rim_lights_a_ball_and_stays_off_hills() {
    let mut stage = Stage::sized(320, 180);
    stage.sun(Vec3::new(-6.0, 8.0, 5.0), false);
    stage.camera_at(Vec3::new(0.0, 2.0, 9.0));
    let mut hills = Plane3d::default().mesh().size(40.0, 40.0).subdivisions(60).build();
    let raised = props::positions(&hills)
        .into_iter()
        .map(|at| at.with_y(0.5 * (0.5 * at.x).sin() * (0.6 * at.z).cos()));
    hills.insert_attribute(Mesh::ATTRIBUTE_POSITION, raised.collect::<Vec<_>>());
    let mut rim_share = |mesh: Mesh, style: Halftone| {
        let entity = stage.mesh(mesh, HalftoneMaterial::new(Color::srgb(0.3, 0.45, 0.2), style));
        let with_rim = stage.shot();
        stage.edit(entity, |material: &mut HalftoneMaterial| material.style.rim_color = Color::NONE);
        let rim = stage.shot().changes(&with_rim).drawn().len();
        stage.despawn(entity);
        rim as f32 / with_rim.drawn().len() as f32
    };
    for style in [Halftone::comic(), Halftone { toning: None, ..Halftone::comic() }] {
        assert!(rim_share(props::ball(), style.clone()) > 0.03);
        assert!(rim_share(hills.clone().with_computed_smooth_normals(), style) < 0.005);
    }
}

#[test]
fn cel_bands_show_no_triangle_edges() {
    let mut stage = Stage::new();
    stage.camera();
    stage.spawn((PointLight { intensity: 60_000.0, ..default() }, Transform::from_xyz(0.0, 0.0, 1.2)));
    for toning in [None, Halftone::comic().toning] {
        let style = Halftone { bands: 3, layers: Vec::new(), toning, ..Halftone::comic() };
        let [whole, cut] = [Rectangle::from_length(5.0).into(), props::wall(5.0)].map(|mesh: Mesh| {
            let wall = stage.mesh(mesh, HalftoneMaterial::new(Color::srgb(0.6, 0.6, 0.6), style.clone()));
            let picture = stage.shot();
            stage.despawn(wall);
            picture
        });
        // Only a band's own soft edge may differ, and that lies next to a step in the other picture.
        let differing = whole.changes(&cut).places(|change| change.x > 0.02);
        let is_on_step = |place: &&Vec2| {
            whole.around(place.as_uvec2().clamp(UVec2::splat(2), UVec2::splat(126)), 2).contrast() > 0.01
        };
        assert!(whole.contrast() > 0.05 && differing.iter().filter(|place| !is_on_step(place)).count() == 0);
    }
}

#[test]
fn tint_steps_round_a_gradient_to_flat_screentones() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    let screen = DotScreen::new(DotShape::Round, DotSize::Pixels(8.0), 0.0);
    stage.put(
        camera,
        PrintFilter(Inks { plates: Plates::Single, key: Color::BLACK, screen, tint_steps: 3, ..default() }),
    );
    for (grey, wanted) in [(0.9, 0.0), (0.75, 0.15), (0.55, 0.15), (0.4, 0.3), (0.1, 1.0)] {
        stage.insert_resource(ClearColor(Color::srgb(grey, grey, grey)));
        assert!((1.0 - stage.shot().brightness() - wanted).abs() < 0.02, "{grey}");
    }
}
