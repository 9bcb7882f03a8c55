//! What real materials keep under `Restyle`: metal, roughness, glass and indirect light.

use bevy::{
    light::{IrradianceVolume, LightProbe},
    pbr::{Lightmap, ScreenSpaceAmbientOcclusion},
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_shaderworks::prelude::*;

use crate::{
    harness::{CENTER, Picture, Stage, props},
    lit::assert_like_standard,
};

const GOLD: Color = Color::srgb(1.0, 0.77, 0.3);

/// A ball of this material in Blinn-Phong, then in comic.
fn in_both_styles(stage: &mut Stage, material: StandardMaterial) -> [Picture; 2] {
    let ball = stage.mesh(props::ball(), material);
    stage.put(ball, Restyle(BlinnPhong::plastic()));
    let plastic = stage.shot();
    stage.put(ball, Restyle(Halftone::comic()));
    let comic = stage.shot();
    stage.despawn(ball);
    [plastic, comic]
}

fn sunlit() -> Stage {
    let mut stage = Stage::new();
    stage.camera();
    stage.ambient(0.05);
    stage.sun(Vec3::new(0.0, 0.6, 1.0), false);
    stage
}

#[test]
fn metal_mirrors_a_dark_horizon_and_tints_its_highlight() {
    let mut stage = sunlit();
    let gold = |metallic| StandardMaterial { metallic, perceptual_roughness: 0.3, ..GOLD.into() };
    let (paint, metal) = (in_both_styles(&mut stage, gold(0.0)), in_both_styles(&mut stage, gold(1.0)));
    for (paint, metal) in paint.iter().zip(&metal) {
        let [sky, horizon] = [[48, 56], [48, 68]].map(|at| metal.at(at).x / paint.at(at).x);
        assert!(horizon < 0.3 && sky > 2.0 * horizon, "{sky} above {horizon}");
    }
    let edge_of_highlight = |picture: &Picture| picture.at([68, 55]);
    assert!(edge_of_highlight(&metal[0]).x > 3.0 * edge_of_highlight(&metal[0]).z);

    let ball = stage.mesh(props::ball(), gold(1.0));
    stage.put(ball, Restyle(BlinnPhong { metal_and_roughness: false, ..BlinnPhong::plastic() }));
    assert!(stage.shot().at([48, 68]).distance(paint[0].at([48, 68])) < 0.02, "it can be turned off");
}

#[test]
fn roughness_and_its_map_set_the_highlight() {
    let mut stage = sunlit();
    let blue = |perceptual_roughness| StandardMaterial { perceptual_roughness, ..props::BLUE.into() };
    let [smooth, usual, rough] =
        [0.25, 0.5, 1.0].map(|roughness| in_both_styles(&mut stage, blue(roughness)));
    let peak = |picture: &Picture| {
        picture.around([64, 56], 12).pixels.iter().map(|pixel| pixel.x).fold(0.0, f32::max)
    };
    let breadth =
        |picture: &Picture| picture.around([64, 56], 16).places(|pixel| pixel.x > 0.5 * peak(picture)).len();
    for style in 0..2 {
        assert!(
            peak(&smooth[style]) > 1.3 * peak(&usual[style]) && peak(&usual[style]) >= peak(&rough[style])
        );
    }
    assert!(2 * breadth(&smooth[0]) < breadth(&usual[0]) && 2 * breadth(&usual[0]) < breadth(&rough[0]));

    let mut map = props::picture(1, 1, |_, _| [0, 64, 0, 255]);
    map.texture_descriptor.format = TextureFormat::Rgba8Unorm;
    let metallic_roughness_texture = Some(stage.add_asset(map));
    let mapped = in_both_styles(
        &mut stage,
        StandardMaterial { metallic_roughness_texture, metallic: 1.0, ..blue(1.0) },
    );
    assert!((0..2).all(|style| mapped[style].difference(&smooth[style]) < 0.1));
}

#[test]
fn a_map_of_two_channels_holds_roughness_and_metal_where_standard_reads_them() {
    let mut stage = sunlit();
    let gold =
        |metallic, perceptual_roughness| StandardMaterial { metallic, perceptual_roughness, ..GOLD.into() };
    let wanted = in_both_styles(&mut stage, if cfg!(bevy_0_20) { gold(1.0, 0.4) } else { gold(0.0, 1.0) });
    let map = Image::new(default(), TextureDimension::D2, vec![102, 255], TextureFormat::Rg8Unorm, default());
    let metallic_roughness_texture = Some(stage.add_asset(map));
    let mapped =
        in_both_styles(&mut stage, StandardMaterial { metallic_roughness_texture, ..gold(1.0, 1.0) });
    assert!((0..2).all(|style| mapped[style].difference(&wanted[style]) < 0.1));
}

#[test]
fn blinn_phong_reflects_the_environment_map_as_standard_does() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    let mut images = stage.resource_mut::<Assets<Image>>();
    let sky = EnvironmentMapLight::hemispherical_gradient(&mut images, props::BLUE, props::GREEN, props::RED);
    stage.put(camera, EnvironmentMapLight { intensity: 800.0, ..sky });
    let ball =
        stage.mesh(props::ball(), StandardMaterial { metallic: 1.0, perceptual_roughness: 0.1, ..default() });
    let standard = stage.shot();
    stage.put(ball, Restyle(BlinnPhong::plastic()));
    let picture = stage.shot();
    assert!(
        picture.at([64, 42]).z > 0.4 && picture.at([64, 86]).x > 0.4 && picture.difference(&standard) < 1.5
    );
    stage.despawn(ball);

    let lacquer =
        stage.mesh(props::ball(), StandardMaterial { perceptual_roughness: 0.1, ..Color::BLACK.into() });
    for (reflection, wanted) in [(1.0, 0.02..0.2), (0.0, 0.0..0.001)] {
        stage.put(lacquer, Restyle(BlinnPhong { reflection, ..BlinnPhong::plastic() }));
        assert!(wanted.contains(&stage.shot().at([64, 42]).z), "{reflection}");
    }
}

#[test]
fn glass_shows_what_is_behind_it_bent_and_tinted() {
    let mut stage = sunlit();
    let texture = Some(stage.add_asset(props::halves([255, 0, 0, 255], [0, 255, 0, 255])));
    let wall = stage
        .mesh(props::wall(8.0), StandardMaterial { base_color_texture: texture, unlit: true, ..default() });
    stage.put(wall, (Transform::from_xyz(0.5, 0.0, -1.5), KeepMaterials));
    let glass = |thickness, color: Color| StandardMaterial {
        specular_transmission: 1.0,
        perceptual_roughness: 0.1,
        thickness,
        ..color.into()
    };
    let redness = |picture: &Picture, at: [u32; 2]| picture.at(at).x - picture.at(at).y;
    for picture in in_both_styles(&mut stage, glass(0.0, Color::WHITE)) {
        assert!(redness(&picture, [56, 70]) > 0.6 && redness(&picture, [81, 70]) < -0.5);
    }
    for picture in in_both_styles(&mut stage, glass(2.0, Color::WHITE)) {
        assert!(redness(&picture, [81, 70]) > 0.5, "a thick ball magnifies");
    }
    for picture in in_both_styles(&mut stage, glass(0.0, props::GREEN)) {
        assert!(picture.at([56, 70]).x < 0.05 && picture.at([81, 70]).y > 0.5);
    }
    for picture in in_both_styles(
        &mut stage,
        StandardMaterial { alpha_mode: AlphaMode::Blend, ..glass(0.0, Color::WHITE) },
    ) {
        assert!(redness(&picture, [56, 70]) > 0.5, "blended glass is solid");
    }
    let ball = stage.mesh(props::ball(), glass(2.0, Color::WHITE));
    stage.put(ball, Restyle(Halftone::manga()));
    assert!(redness(&stage.shot(), [56, 70]) > 0.9);
}

/// Comic, under which the left half of a wall must be lighter than the right.
fn assert_comic_darkens_the_right(stage: &mut Stage, wall: Entity) {
    stage.put(wall, Restyle(Halftone::comic()));
    let picture = stage.shot();
    let [left, right] = [[40, 64], [88, 64]].map(|at| picture.around(at, 8).brightness());
    assert!(left > 0.5 && right < 0.5 * left, "{left} and {right}");
    stage.despawn(wall);
}

#[test]
fn an_occlusion_map_dims_ambient_light() {
    let mut stage = Stage::new();
    stage.camera();
    stage.ambient(0.6);
    let occlusion_texture = Some(stage.add_asset(props::halves([255; 4], [60, 255, 255, 255])));
    let material = StandardMaterial { occlusion_texture, ..default() };
    let picture = assert_like_standard(&mut stage, "occlusion", props::wall(4.0), material.clone());
    assert!(picture.at([96, 64]).x < 0.1 * picture.at([32, 64]).x);
    let wall = stage.mesh(props::wall(4.0), material);
    assert_comic_darkens_the_right(&mut stage, wall);
}

/// A wall with a groove down its middle.
fn corner() -> Mesh {
    let mut corner = props::wall(4.0);
    let folded = props::positions(&corner).into_iter().map(|at| at.with_z(2.0 * at.x.abs().min(0.5) - 1.0));
    corner.insert_attribute(Mesh::ATTRIBUTE_POSITION, folded.collect::<Vec<_>>());
    corner.with_computed_smooth_normals()
}

#[test]
fn ssao_darkens_a_corner() {
    let mut stage = Stage::new();
    let camera = stage.camera();
    stage.ambient(0.6);
    let corner = corner();
    stage.put(camera, ScreenSpaceAmbientOcclusion::default());
    let picture = assert_like_standard(&mut stage, "SSAO", corner.clone(), Color::srgb(0.6, 0.6, 0.6).into());
    let darkening =
        |picture: &Picture| picture.around(CENTER, 3).brightness() / picture.around([20, 64], 3).brightness();
    assert!(darkening(&picture) < 0.7, "{}", darkening(&picture));
    for material in [None, Some(Halftone::comic())] {
        let wall = stage.mesh(corner.clone(), props::matte(Color::srgb(0.6, 0.6, 0.6)));
        match material {
            Some(comic) => stage.put(wall, Restyle(comic)),
            None => stage.put(wall, Restyle(BlinnPhong::plastic())),
        };
        assert!(darkening(&stage.shot()) < 0.85);
        stage.despawn(wall);
    }
}

/// On Bevy 0.19, SSAO is wrong in a viewport for every material.
#[cfg(bevy_0_20)]
#[test]
fn ssao_is_the_same_in_each_half_of_a_split_screen() {
    let mut stage = Stage::new();
    for camera in stage.split_screen() {
        stage.put(camera, ScreenSpaceAmbientOcclusion::default());
    }
    stage.ambient(0.6);
    assert_like_standard(&mut stage, "SSAO", corner(), Color::srgb(0.6, 0.6, 0.6).into());
    stage.mesh(corner(), LiquidMaterial { lit: true, ..default() });
    let picture = stage.shot();
    let [left, right] = [32, 96].map(|x| picture.around([x, 64], 24).brightness());
    assert!(left > 0.01 && (right / left - 1.0).abs() < 0.05, "{left} and {right}");
}

#[test]
fn a_lightmap_lights_them_and_replaces_the_lights_baked_into_it() {
    let mut stage = Stage::new();
    stage.camera();
    let sun = stage.sun(Vec3::Z, false);
    stage.get_mut::<DirectionalLight>(sun).unwrap().affects_lightmapped_mesh_diffuse = false;
    let image = stage.add_asset(props::halves([255, 230, 200, 255], [30, 30, 30, 255]));
    stage.add_observer(move |added: crate::harness::version::OnAdd<Mesh3d>, mut commands: Commands| {
        commands.entity(added.entity).insert(Lightmap { image: image.clone(), ..default() });
    });
    let mut mesh = props::wall(4.0);
    mesh.insert_attribute(Mesh::ATTRIBUTE_UV_1, mesh.attribute(Mesh::ATTRIBUTE_UV_0).unwrap().clone());
    let material = StandardMaterial { lightmap_exposure: 600.0, reflectance: 0.0, ..default() };
    let picture = assert_like_standard(&mut stage, "lightmap", mesh.clone(), material.clone());
    assert!(picture.at([32, 64]).x > 0.5 && picture.at([96, 64]).x < 0.05);
    let wall = stage.mesh(mesh, material);
    assert_comic_darkens_the_right(&mut stage, wall);
}

#[test]
fn an_irradiance_volume_lights_them() {
    let mut stage = Stage::new();
    stage.camera();
    // Two voxels side by side, each with six faces.
    let size = Extent3d { width: 2, height: 2, depth_or_array_layers: 3 };
    let texels = [[255, 230, 200, 255], [0, 0, 0, 255]].concat().repeat(6);
    let voxels =
        stage.add_asset(Image::new(size, TextureDimension::D3, texels, TextureFormat::Rgba8Unorm, default()));
    let volume = IrradianceVolume { voxels, intensity: 600.0, ..default() };
    stage.spawn((LightProbe::default(), volume, Transform::from_scale(Vec3::new(2.4, 5.0, 5.0))));
    let picture = assert_like_standard(&mut stage, "volume", props::wall(2.2), default());
    assert!(picture.at([40, 64]).x > 0.5 && picture.at([88, 64]).x < 0.05);
    let wall = stage.mesh(props::wall(2.2), StandardMaterial::default());
    assert_comic_darkens_the_right(&mut stage, wall);
}

#[test]
fn a_plain_material_compiles_none_of_this() {
    let mut stage = sunlit();
    let options = ["\"METAL", "\"GLASS", "\"OCCLUSION_TEXTURE", "\"ROUGHNESS_TEXTURE"];
    let map = Some(stage.add_asset(props::halves([255; 4], [255; 4])));
    let everything = StandardMaterial {
        metallic: 0.5,
        specular_transmission: 0.5,
        occlusion_texture: map.clone(),
        metallic_roughness_texture: map,
        ..default()
    };
    for (material, used) in [(default(), false), (everything, true)] {
        in_both_styles(&mut stage, material);
        for shader in ["halftone.wgsl", "blinn_phong.wgsl"] {
            let defs = format!("{:?}", stage.shader_defs(shader));
            assert!(options.iter().all(|option| defs.contains(option) == used), "{shader}: {defs}");
        }
    }
}

#[test]
#[cfg(bevy_0_20)]
fn glass_is_solid_under_a_camera_that_keeps_no_scene_for_it() {
    let mut stage = sunlit();
    let camera = stage.query_filtered::<Entity, With<Camera>>().single(&stage).unwrap();
    stage.entity_mut(camera).remove::<bevy::pbr::ScreenSpaceTransmission>();
    let glass = in_both_styles(&mut stage, StandardMaterial { specular_transmission: 1.0, ..default() });
    assert!(glass == in_both_styles(&mut stage, default()));
}
