//! `PrintPage`.

use bevy::{
    camera::Hdr,
    core_pipeline::tonemapping::Tonemapping,
    light::{Atmosphere, Skybox, atmosphere::ScatteringMedium},
    pbr::AtmosphereSettings,
    prelude::*,
};
use bevy_shaderworks::prelude::*;

use crate::harness::{CENTER, Picture, Stage, encode, props};

const BLUE_SKY: Color = Color::srgb(0.35, 0.55, 0.85);

fn levels(color: Color) -> Vec3 {
    color.to_srgba().to_vec3() * 255.0
}

/// Whether each pixel is a mix of paper and ink, to within the level by which drivers' rounding differs.
pub fn is_in_manga_inks(picture: &Picture) -> bool {
    let [paper, key] = [Inks::manga().paper, Inks::manga().key].map(|color| color.to_linear().to_vec3());
    picture.pixels.iter().map(|pixel| pixel.xyz()).all(|pixel| {
        let mixed = key.lerp(paper, f32::inverse_lerp(key.y, paper.y, pixel.y));
        (encode(pixel) - encode(mixed)).abs().max_element() < 1.5
    })
}

/// The largest difference between two channels of any pixel.
pub fn chroma(picture: &Picture) -> f32 {
    picture.pixels.iter().map(|pixel| pixel.max_element() - pixel.min_element()).fold(0.0, f32::max)
}

/// Gives a level and its camera the two halves of a named look.
pub fn print_as(stage: &mut Stage, look: &str, level: Entity, camera: Entity) {
    stage.put(level, Restyle(Halftone::named(look).unwrap()));
    stage.put(camera, PrintPage::named(look).unwrap());
}

fn printed_quad(stage: &mut Stage, color: Color, style: Halftone, x: f32) -> Entity {
    let quad = stage.mesh(Rectangle::from_length(1.0), HalftoneMaterial::new(color, style));
    stage.put(quad, Transform::from_xyz(x, 0.0, 0.0))
}

#[test]
fn paper_and_ink_keep_their_colours_under_any_tonemapping() {
    let mut stage = Stage::new();
    stage.sun(Vec3::Z, false);
    let camera = stage.camera();
    printed_quad(&mut stage, Color::WHITE, Halftone::manga(), -1.0);
    printed_quad(&mut stage, Color::BLACK, Halftone::manga(), 1.0);
    let inks = Inks::manga();
    for hdr in [false, true] {
        for method in [Tonemapping::TonyMcMapface, Tonemapping::AgX, Tonemapping::Reinhard] {
            stage.put(camera, (method, PrintPage::manga()));
            if hdr {
                stage.put(camera, Hdr);
            }
            let picture = stage.shot();
            assert!(picture.levels([32, 64]).distance(levels(inks.paper)) < 1.5, "{method:?}, HDR {hdr}");
            assert!(picture.levels([96, 64]).distance(levels(inks.key)) < 1.5, "{method:?}, HDR {hdr}");
            stage.entity_mut(camera).remove::<PrintPage>();
            assert!(stage.shot().levels([32, 64]).x < 225.0, "{method:?} comes back");
        }
    }
}

#[test]
fn other_materials_and_other_cameras_stay_tonemapped() {
    let mut stage = Stage::new();
    stage.sun(Vec3::Z, false);
    let cameras = stage.split_screen();
    printed_quad(&mut stage, Color::WHITE, Halftone::manga(), 0.0);
    let plain = stage.mesh(Rectangle::from_length(0.8), props::unlit(Color::WHITE));
    stage.put(plain, Transform::from_xyz(0.0, 1.25, 0.0));
    for camera in cameras {
        stage.put(camera, Tonemapping::TonyMcMapface);
    }
    let before = stage.shot();
    stage.put(cameras[0], PrintPage::comic());
    let picture = stage.shot();
    assert!(picture.at([32, 64]).x > 0.95 && before.at([32, 64]).x < 0.7);
    assert_eq!(picture.at([32, 24]), before.at([32, 24]));
    assert!(picture.crop([64, 0], [64, 128]) == before.crop([64, 0], [64, 128]));
}

#[test]
fn every_page_draws_its_lines_unless_the_camera_has_its_own() {
    let mut stage = Stage::new();
    stage.insert_resource(ClearColor(Color::WHITE));
    let camera = stage.camera();
    stage.quad(props::unlit(Color::WHITE));
    for (name, mut page) in PrintPage::presets() {
        assert!(
            PrintPage::for_style(&Halftone::named(name).unwrap()) == page,
            "{name} goes with its halftone"
        );
        page.lines.as_mut().unwrap().tint = 0.0;
        let wanted = levels(page.lines.as_ref().unwrap().silhouette_color);
        stage.put(camera, page);
        let is_line = |pixel| crate::harness::encode(pixel).distance(wanted) < 3.0;
        assert!(stage.shot().places(is_line).len() > 100, "{name}");
    }
    stage.put(camera, InkLines::new(props::RED, 4.0));
    let picture = stage.shot();
    assert!(picture.places(|pixel| pixel == Vec3::X).len() > 500);
    assert!(picture.places(|pixel| pixel.x < 0.5).is_empty());
}

#[test]
fn a_clear_colour_and_a_skybox_are_printed() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    stage.insert_resource(ClearColor(BLUE_SKY));
    stage.put(camera, PrintPage::comic());
    let picture = stage.shot();
    assert!(picture.levels([64, 1]).distance(levels(BLUE_SKY)) < 2.0, "the top of the sky keeps its colour");
    let (high, low) = (picture.crop([0, 20], [128, 16]), picture.crop([0, 44], [128, 16]));
    assert!(low.contrast() > 0.08 && low.brightness() > high.brightness() + 0.05);

    stage.put(camera, PrintPage::manga());
    let picture = stage.shot();
    assert!(is_in_manga_inks(&picture) && picture.contrast() > 0.1 && picture.brightness() > 0.75);
    stage.insert_resource(ClearColor(Color::srgb(0.02, 0.03, 0.08)));
    assert!(stage.shot().levels([64, 1]).distance(levels(Inks::manga().key)) < 1.5, "night is solid ink");

    let sky = EnvironmentMapLight::solid_color(&mut stage.resource_mut::<Assets<Image>>(), BLUE_SKY);
    stage.put(camera, Skybox { image: Some(sky.specular_map), brightness: 1000.0, ..default() });
    let picture = stage.shot();
    assert!(is_in_manga_inks(&picture) && picture.brightness() > 0.75);
}

#[test]
fn a_see_through_clear_colour_and_a_camera_beneath_are_left_alone() {
    let mut stage = Stage::new();
    stage.insert_resource(ClearColor(Color::NONE));
    let beneath = stage.camera();
    stage.put(beneath, PrintPage::engraving());
    assert!(stage.shot().drawn().is_empty());

    stage.entity_mut(beneath).remove::<PrintPage>();
    stage.insert_resource(ClearColor(BLUE_SKY));
    let wanted = stage.shot();
    let overlay = stage.camera();
    stage.put(
        overlay,
        (PrintPage::manga(), Camera { order: 1, clear_color: ClearColorConfig::None, ..default() }),
    );
    assert!(stage.shot() == wanted);
}

#[test]
fn fog_is_printed_and_ends_in_the_sky() {
    let mut stage = Stage::new();
    stage.insert_resource(ClearColor(BLUE_SKY));
    stage.sun(Vec3::Z, false);
    let camera = stage.camera();
    let fog =
        |end| DistanceFog { color: BLUE_SKY, falloff: FogFalloff::Linear { start: 0.0, end }, ..default() };
    for name in ["comic", "newsprint", "manga"] {
        stage.put(camera, (PrintPage::named(name).unwrap(), fog(3.0)));
        let sky = stage.shot();
        let quad = stage.quad(HalftoneMaterial::new(Color::BLACK, Halftone::named(name).unwrap()));
        assert!(stage.shot().difference(&sky) < 0.3, "{name} does not melt into its sky");
        if name == "manga" {
            stage.put(camera, fog(9.0));
            let misty = stage.shot().around(CENTER, 16);
            assert!(chroma(&misty) < 0.05 && misty.contrast() > 0.2, "half fog is a tone, not a grey");
        }
        stage.despawn(quad);
    }
}

#[test]
#[ignore = "Mesa 22 crashes on Bevy's atmosphere, so .ci/run gives this test a later driver"]
fn the_atmosphere_is_printed_and_dims_the_sun_as_on_standard() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    stage.get_mut::<Transform>(camera).unwrap().translation.y = 10.0;
    let medium = stage.add_asset(ScatteringMedium::earth(32, 32));
    stage.spawn(Atmosphere::earth(medium));
    let settings = AtmosphereSettings {
        sky_view_lut_size: UVec2::new(32, 16),
        aerial_view_lut_size: UVec3::splat(16),
        multiscattering_lut_size: UVec2::splat(8),
        ..default()
    };
    stage.put(camera, (Hdr, settings));
    let matte = BlinnPhong { specular: 0.0, ..BlinnPhong::plastic() };
    let quads = [-1.0, 1.0].map(|x| {
        let quad = stage.mesh(Rectangle::from_length(1.0), props::matte(Color::WHITE));
        stage.put(quad, Transform::from_xyz(x, 10.0, 0.0))
    });
    stage.put(quads[1], Restyle(matte));
    for rise in [1.0, 0.035, -0.2] {
        let sun = stage.sun(Vec3::new(0.0, rise, 1.0), false);
        let picture = stage.shot();
        let (standard, ours) = (picture.at([32, 64]), picture.at([96, 64]));
        assert!(standard.distance(ours) < 0.04, "{ours}, not {standard}");
        stage.despawn(sun);
    }

    let sun = stage.sun(Vec3::new(0.0, 1.0, 1.0), false);
    stage.get_mut::<DirectionalLight>(sun).unwrap().illuminance = 20_000.0;
    let sky = |stage: &mut Stage| stage.shot().crop([0, 0], [128, 32]);
    assert!(chroma(&sky(&mut stage)) > 0.15);
    stage.put(camera, PrintPage::manga());
    let printed = sky(&mut stage);
    assert!(is_in_manga_inks(&printed) && printed.brightness() > 0.3, "{}", printed.mean());

    let cliff =
        stage.mesh(Rectangle::from_length(40_000.0), HalftoneMaterial::new(Color::BLACK, Halftone::manga()));
    stage.put(cliff, Transform::from_xyz(0.0, 0.0, -20.0));
    stage.put(camera, Projection::from(PerspectiveProjection { far: 1.0e5, ..default() }));
    let near = sky(&mut stage).brightness();
    stage.put(cliff, Transform::from_xyz(0.0, 0.0, -15_000.0));
    let hazy = sky(&mut stage);
    assert!(is_in_manga_inks(&hazy), "haze has a chroma of {}", chroma(&hazy));
    assert!(hazy.brightness() > near + 0.03 && hazy.contrast() > 0.1, "{near} becomes {}", hazy.mean());
}
