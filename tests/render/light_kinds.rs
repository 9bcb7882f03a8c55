//! Contact shadows, decals, rectangular lights and light textures, beside `StandardMaterial`.

use bevy::{
    camera::primitives::CubemapLayout,
    core_pipeline::prepass::DepthPrepass,
    light::{ClusteredDecal, DirectionalLightTexture, PointLightTexture, SpotLightTexture},
    pbr::{
        ContactShadows,
        decal::{ForwardDecal, ForwardDecalMaterial, ForwardDecalMaterialExt},
    },
    prelude::*,
};
use bevy_shaderworks::{authoring::RestyleExtensionPlugin, prelude::*};

use crate::harness::{Picture, Setup, Stage, props};

/// A white wall, as `StandardMaterial` and then as Blinn-Phong draws it.
fn wall_both_ways(stage: &mut Stage, part: Option<Entity>) -> [Picture; 2] {
    let wall = stage.mesh(props::wall(6.0), props::matte(Color::WHITE));
    part.into_iter().for_each(|part| _ = stage.put(part, ChildOf(wall)));
    let standard = stage.shot();
    stage.put(wall, Restyle(BlinnPhong { specular: 0.0, ..BlinnPhong::plastic() }));
    let ours = stage.shot();
    stage.despawn(wall);
    [standard, ours]
}

#[track_caller]
fn assert_alike([standard, ours]: [Picture; 2], what: &str) {
    assert!(standard.contrast() > 0.02, "{what} shows on Bevy's own");
    assert!(ours.difference(&standard) < 4.0, "{what}: {}", ours.difference(&standard));
}

fn stripes(stage: &mut Stage) -> Handle<Image> {
    stage.add_asset(props::picture(32, 32, |x, y| {
        if (x / 3 + y / 7) % 2 == 0 { [255, 200, 150, 255] } else { [110, 130, 150, 255] }
    }))
}

#[test]
fn contact_shadows_fall_where_they_do_on_standard() {
    let mut stage = Stage::only_3d(128);
    let camera = stage.camera();
    stage.put(camera, (DepthPrepass, ContactShadows { length: 0.8, thickness: 0.3, ..default() }));
    let sun = stage.sun(vec3(1.0, 0.0, 0.5), false);
    stage.get_mut::<DirectionalLight>(sun).unwrap().contact_shadows_enabled = true;
    let block = stage.mesh(Cuboid::new(1.0, 2.0, 0.5), props::matte(Color::WHITE));
    let [standard, ours] =
        wall_both_ways(&mut stage, Some(block)).map(|picture| picture.places(|pixel| pixel.y < 0.12).len());
    assert!(standard > 200 && ours.abs_diff(standard) < standard / 4, "{ours} pixels, and {standard}");
}

#[test]
fn a_forward_decal_is_restyled_and_lands_where_it_did() {
    let plugins = |app: &mut App| {
        app.add_plugins((
            ShaderworksPlugins,
            RestyleExtensionPlugin::<BlinnPhong, ForwardDecalMaterialExt>::default(),
        ));
    };
    let mut stage = Stage::with(Setup { plugins, draws_2d: false, ..default() });
    let camera = stage.camera_at(vec3(2.0, 0.0, 4.0));
    stage.put(camera, DepthPrepass);
    stage.sun(Vec3::Z, false);
    let base =
        StandardMaterial { base_color_texture: Some(stripes(&mut stage)), ..props::matte(Color::WHITE) };
    let material =
        ForwardDecalMaterial { base, extension: ForwardDecalMaterialExt { depth_fade_factor: 1.0 } };
    let material = MeshMaterial3d::<ForwardDecalMaterial<StandardMaterial>>(stage.add_asset(material));
    let place = Transform::from_xyz(0.0, 0.0, 0.3)
        .with_rotation(Quat::from_rotation_x(1.571))
        .with_scale(Vec3::splat(3.0));
    let decal = stage.spawn((ForwardDecal, material, place)).id();
    assert_alike(wall_both_ways(&mut stage, Some(decal)), "a forward decal");
    assert!(stage.shader_defs("blinn_phong.wgsl").contains(&"FORWARD_DECAL".into()));
}

#[test]
#[cfg_attr(not(bevy_0_20), ignore = "needs `--features bevy/area_light_luts`")]
fn a_rectangular_light_is_as_bright_as_on_standard() {
    let mut stage = Stage::only_3d(64);
    stage.camera();
    let light = RectLight { intensity: 12_000.0, width: 2.0, height: 0.5, ..default() };
    stage.spawn((light, Transform::from_xyz(0.5, 0.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y)));
    assert_alike(wall_both_ways(&mut stage, None), "a rectangular light");
}

#[test]
#[ignore = "needs bindless textures, and Bevy's features `pbr_clustered_decals` and `pbr_light_textures`"]
fn light_textures_and_clustered_decals_show_as_on_standard() {
    let mut stage = Stage::only_3d(64);
    stage.camera();
    let (image, above) =
        (stripes(&mut stage), Transform::from_xyz(0.3, 0.2, 2.0).looking_at(Vec3::ZERO, Vec3::Y));
    let lamp = PointLight { intensity: 80_000.0, ..default() };
    let texture = PointLightTexture { image: image.clone(), cubemap_layout: CubemapLayout::CrossVertical };
    let lamp = stage.spawn((lamp, texture, above)).id();
    assert_alike(wall_both_ways(&mut stage, Some(lamp)), "a point light's texture");
    let spot = SpotLight { intensity: 80_000.0, ..default() };
    let spot = stage.spawn((spot, SpotLightTexture { image: image.clone() }, above)).id();
    assert_alike(wall_both_ways(&mut stage, Some(spot)), "a spot light's texture");
    for tiled in [false, true] {
        let sun = stage.sun(vec3(0.2, 0.3, 1.0), false);
        stage.put(sun, DirectionalLightTexture { image: image.clone(), tiled });
        assert_alike(wall_both_ways(&mut stage, Some(sun)), "the sun's texture");
    }
    stage.sun(Vec3::Z, false);
    let decal = ClusteredDecal { base_color_texture: Some(image), ..default() };
    let decal = stage.spawn((decal, Transform::from_scale(Vec3::splat(2.0)))).id();
    assert_alike(wall_both_ways(&mut stage, Some(decal)), "a clustered decal");
}
