//! Faces, `Shade`, back faces and the toon look.

use bevy::{
    prelude::*,
    render::render_resource::{Face, TextureFormat},
};
use bevy_shaderworks::prelude::*;

use crate::harness::{CENTER, Picture, Stage, props};

const SKIN: Color = Color::srgb(0.95, 0.74, 0.62);
const LIT: [u32; 2] = [46, 64];
const SHADED: [u32; 2] = [78, 64];

/// A ball that is lit from the left.
fn ball(stage: &mut Stage, color: Color, style: Halftone) -> Entity {
    let ball = stage.mesh(props::ball(), props::matte(color));
    stage.put(ball, Restyle(style))
}

fn side_lit_stage() -> Stage {
    let mut stage = Stage::only_3d(128);
    stage.camera();
    stage.sun(vec3(-1.0, 0.3, 0.0), true);
    stage
}

/// The share of its pixels that differ much from the next.
fn grain(picture: &Picture) -> f32 {
    let (left, right) =
        (picture.crop([0, 0], picture.size - UVec2::X), picture.crop([1, 0], picture.size - UVec2::X));
    left.changes(&right).places(|change| change.y > 0.03).len() as f32 / left.pixels.len() as f32
}

#[test]
fn a_characters_skin_has_no_dots_in_shade_whatever_its_tone_and_its_clothes_do() {
    let mut stage = side_lit_stage();
    for (look, color, is_skin) in [
        ("comic", SKIN, true),
        ("comic", Color::srgb(0.42, 0.27, 0.19), true),
        ("manga", SKIN, true),
        ("comic", Color::srgb(0.6, 0.8, 0.95), false),
        ("manga", Color::srgb(0.6, 0.8, 0.95), false),
    ] {
        let head = ball(&mut stage, color, Halftone::named(look).unwrap());
        stage.skin(head);
        let grain = grain(&stage.shot().around([86, 70], 5));
        assert!(if is_skin { grain < 0.1 } else { grain > 0.25 }, "{look}, {color:?}: {grain}");
        stage.despawn(head);
    }
}

#[test]
fn a_shade_gives_its_colour_and_texture_to_one_entity_or_one_material_and_goes_without_trace() {
    let mut stage = side_lit_stage();
    let ball = ball(&mut stage, Color::WHITE, Halftone::toon());
    let parent = stage.spawn((Transform::default(), Visibility::default())).add_child(ball).id();
    let usual = stage.shot();
    let green = Shade::new(Color::srgb(0.2, 0.8, 0.2));
    let is_green = |picture: &Picture| picture.at(SHADED).y > 4.0 * picture.at(SHADED).x;
    stage.put(parent, green.clone());
    let own = stage.shot();
    assert!(is_green(&own) && own.at(LIT).distance(usual.at(LIT)) < 0.01);

    let texture = Some(stage.add_asset(props::picture(1, 1, |_, _| [200, 0, 0, 255])));
    stage.put(parent, Shade { texture, ..default() });
    let textured = stage.shot();
    assert!(textured.at(SHADED).x > 0.4 && textured.at(SHADED).y < 0.02 && textured.at(LIT) == own.at(LIT));

    let material = stage.get::<MeshMaterial3d<StandardMaterial>>(ball).unwrap().0.clone();
    stage.put(parent, MaterialShades(vec![(default(), green.clone())]));
    assert!(stage.shot() == textured);
    stage.put(parent, MaterialShades(vec![(material, green.clone())]));
    assert!(stage.shot() == own);
    stage.entity_mut(parent).remove::<(Shade, MaterialShades)>();
    assert!(stage.shot() == usual && !is_green(&usual));

    stage.warnings();
    stage.entity_mut(ball).remove::<Restyle<Halftone>>().insert(green.clone());
    stage.shot();
    assert!(stage.warnings().iter().any(|warning| warning.contains("`Shade` shows only on lit styles")));

    stage.despawn(parent);
    let surface = Surface { shade: green, ..Surface::from(&props::matte(Color::WHITE)) };
    stage.mesh(props::ball(), HalftoneMaterial::new(surface, Halftone::toon()));
    assert!(stage.shot() == own);
}

#[test]
fn a_shift_and_its_map_move_the_edge_of_shade() {
    let mut stage = side_lit_stage();
    let ball = ball(&mut stage, Color::WHITE, Halftone::toon());
    let lit_pixels = [-0.3, 0.0, 0.3].map(|shift| {
        stage.put(ball, Shade { shift, ..default() });
        stage.shot().places(|pixel| pixel.x > 0.85).len()
    });
    assert!(lit_pixels[0] + 200 < lit_pixels[1] && lit_pixels[1] + 100 < lit_pixels[2], "{lit_pixels:?}");

    stage.despawn(ball);
    stage.sun(Vec3::Z, false);
    let mut map = props::halves([0, 0, 0, 255], [128, 0, 0, 255]);
    map.texture_descriptor.format = TextureFormat::Rgba8Unorm;
    let shade = Shade { shift_map: Some(stage.add_asset(map)), ..default() };
    let card = stage.quad(props::matte(Color::WHITE));
    stage.put(card, (Restyle(Halftone::toon()), shade));
    let picture = stage.shot();
    assert!(picture.at([40, 64]).x < 0.5 && picture.at([88, 64]).x > 0.85);
}

#[test]
fn a_face_is_lit_as_one_form_that_follows_its_head() {
    let mut stage = side_lit_stage();
    let face = ball(&mut stage, SKIN, Halftone::toon());
    let nose = stage.mesh(Sphere::new(0.22), props::matte(SKIN));
    stage.put(nose, (Transform::from_xyz(-0.55, 0.0, 0.85), ChildOf(face)));
    let cheek = |stage: &mut Stage| stage.shot().around([43, 64], 8);
    assert!(cheek(&mut stage).contrast() > 0.03, "a nose has shade of its own");
    let head = stage.spawn(Transform::default()).id();
    stage.put(face, Shade::face(head));
    let smooth = cheek(&mut stage);
    assert!(smooth.contrast() < 0.005, "{}", smooth.contrast());
    stage.put(head, Transform::from_xyz(-3.0, 0.0, 0.0));
    assert!(stage.frame(0.0).around([43, 64], 8).brightness() < 0.8 * smooth.brightness());
}

#[test]
fn back_faces_are_lit_as_the_original_material_lights_them() {
    let mut stage = Stage::only_3d(32);
    stage.camera();
    stage.sun(vec3(0.3, 1.0, 0.2), false);
    let blade = Mesh::from(Rectangle::from_length(2.0))
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Y; 4]);
    for (cull_mode, double_sided) in [(None, false), (None, true), (Some(Face::Front), false)] {
        let back = stage
            .mesh(blade.clone(), StandardMaterial { cull_mode, double_sided, ..props::matte(Color::WHITE) });
        stage.put(back, Transform::from_rotation(Quat::from_rotation_y(core::f32::consts::PI)));
        let standard = stage.shot().at([16, 16]).y;
        assert_eq!(standard > 0.3, !double_sided);
        for style in [BlinnPhong::plastic(), BlinnPhong::gouraud()] {
            stage.put(back, Restyle(style));
            assert_eq!(stage.shot().at([16, 16]).y > 0.3, !double_sided, "{cull_mode:?}, {double_sided}");
        }
        stage.despawn(back);
    }
}

#[test]
fn toon_has_a_few_flat_bands_a_highlight_and_no_dots() {
    let mut stage = Stage::only_3d(128);
    stage.camera();
    stage.sun(vec3(-1.0, 1.0, 0.6), false);
    let ball = stage.mesh(props::ball(), StandardMaterial::from(Color::srgb(0.8, 0.3, 0.3)));
    stage.put(ball, Restyle(Halftone::toon()));
    let picture = stage.shot().around(CENTER, 22);
    let mut counts = [0; 256];
    picture.pixels.iter().for_each(|pixel| counts[crate::harness::encode(pixel.xyz()).y as usize] += 1);
    let flats: Vec<_> = (0..256).filter(|level| counts[*level] > 25).collect();
    let in_flats: usize = flats.iter().map(|level| counts[*level]).sum();
    assert!(flats.len() == 4 && in_flats * 10 > picture.pixels.len() * 9, "{flats:?}");
}
