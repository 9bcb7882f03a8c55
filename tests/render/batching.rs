//! Many different things in few draw calls.

#[cfg(not(bevy_0_20))]
use bevy::pbr::RenderMaterialBindings;
#[cfg(bevy_0_20)]
use bevy::render::material_bind_groups::RenderMaterialBindings;
use bevy::{asset::RenderAssetUsages, platform::collections::HashSet, prelude::*, render::RenderApp};
use bevy_shaderworks::prelude::*;

use crate::harness::{Stage, props};

/// The middle of a cell of the stage, which has 16 across, in the world and in pixels.
fn cell(index: u32) -> (Transform, UVec2) {
    let pixel = UVec2::new(index % 16, index / 16) * 8 + 4;
    (Transform::from_translation(((pixel.as_vec2() - 64.0) * Vec2::new(1.0, -1.0) / 32.0).extend(0.0)), pixel)
}

#[test]
#[ignore = "Mesa 22 has no bindless textures, so .ci/run gives this test a later driver"]
fn materials_with_their_own_colours_textures_and_styles_share_a_bind_group() {
    let mut stage = Stage::new();
    stage.camera();
    stage.ambient(1.0);
    let levels = |index: u32| [index as u8, 255 - index as u8, 200, 255];
    let tile = Mesh3d(stage.add_asset(Rectangle::from_length(0.25)));
    let spawn = |stage: &mut Stage, index: u32| {
        let texture = stage.add_asset(props::picture(1, 1, |_, _| levels(index)));
        let color = Color::linear_rgb(1.0, 1.0, (index % 7) as f32 / 6.0);
        let material =
            stage.add_asset(StandardMaterial { base_color_texture: Some(texture), ..props::matte(color) });
        let style = BlinnPhong { ambient: 0.5 + (index % 3) as f32 / 4.0, ..BlinnPhong::plastic() };
        stage
            .spawn((
                tile.clone(),
                MeshMaterial3d::<StandardMaterial>(material),
                cell(index).0,
                Restyle(style),
            ))
            .id()
    };
    let samples = [0, 100, 254];
    let alone = samples.map(|index| {
        let mesh = spawn(&mut stage, index);
        let color = stage.shot().at(cell(index).1);
        stage.despawn(mesh);
        color
    });
    assert!(alone[0].y > 0.3 && alone[2].x > 0.3 && alone[2].y < 0.05, "{alone:?}");

    (0..256).for_each(|index| _ = spawn(&mut stage, index));
    let picture = stage.shot();
    assert_eq!(samples.map(|index| picture.at(cell(index).1)), alone);
    let bindings = stage.app.sub_app(RenderApp).world().resource::<RenderMaterialBindings>();
    let twins = stage.resource::<Assets<BlinnPhongMaterial>>();
    let groups: HashSet<_> = twins.ids().map(|twin| bindings[&twin.untyped()].group.0).collect();
    assert_eq!((twins.len(), groups.len()), (256, 1));
}

#[test]
#[ignore = "Mesa 22 has no bindless textures, so .ci/run gives this test a later driver"]
fn markers_with_a_material_and_a_clock_each_share_a_draw_on_the_ground_too() {
    let mut stage = Stage::new();
    stage.camera();
    let wall = stage.mesh(props::wall(5.0), props::unlit(Color::BLACK));
    stage.put(wall, Transform::from_xyz(0.0, 0.0, -0.001));
    let tile = Mesh3d(stage.add_asset(Rectangle::from_length(0.25)));
    let color = |index: u32| vec3(index as f32 / 255.0, 1.0 - index as f32 / 255.0, 0.5);
    // Only a ring that has not set out covers the middle of its cell.
    let has_set_out = |index: u32| index % 3 == 1;
    let markers: Vec<_> = (0..256)
        .map(|index| {
            let phase = if has_set_out(index) { 0.95 } else { 0.0 };
            let material = stage.add_asset::<RingMaterial>(RingMaterial {
                width: 0.9,
                softness: 0.0,
                ramp: Ramp::fade_in(LinearRgba::from_vec3(color(index))),
                playback: Playback { paused: true, phase, ..Playback::looping(1.0) },
                ..default()
            });
            stage.spawn((tile.clone(), MeshMaterial3d(material), cell(index).0)).id()
        })
        .collect();
    let check = |stage: &mut Stage| {
        let picture = stage.shot();
        for index in 0..256 {
            let (found, wanted) = (picture.at(cell(index).1), color(index) * f32::from(!has_set_out(index)));
            assert!(found.distance(wanted) < 0.02, "marker {index} is {found}, not {wanted}");
        }
        assert_eq!(stage.see_through_draws(), 1);
    };
    check(&mut stage);
    markers.into_iter().for_each(|marker| _ = stage.put(marker, OnGround::default()));
    check(&mut stage);
}

#[test]
fn icons_of_one_atlas_share_a_draw_until_one_is_edited() {
    let mut stage = Stage::new();
    stage.camera();
    let picture = stage
        .add_asset(props::picture(2, 1, |x, _| if x == 0 { [255, 0, 0, 255] } else { [0, 255, 0, 255] }));
    let layout = stage.add_asset(TextureAtlasLayout::from_grid(UVec2::ONE, 2, 1, None, None));
    let icons: Vec<_> = (0..256)
        .map(|index| {
            let icon = PictureParticles {
                atlas: Some(TextureAtlas { layout: layout.clone(), index: index as usize % 2 }),
                size: 0.15,
                density: 4,
                size_by_brightness: 0.0,
                coloring: ParticleColoring::Picture,
                ..PictureParticles::new(picture.clone())
            };
            stage.spawn((icon, cell(index).0)).id()
        })
        .collect();
    let colors = |stage: &mut Stage| {
        let picture = stage.shot();
        [0, 1, 2].map(|index| picture.at(cell(index).1).round())
    };
    assert_eq!((colors(&mut stage), stage.see_through_draws()), ([Vec3::X, Vec3::Y, Vec3::X], 1));

    stage.get_mut::<PictureParticles>(icons[0]).unwrap().tint = Color::BLACK;
    assert_eq!(colors(&mut stage), [Vec3::ZERO, Vec3::Y, Vec3::X]);
    stage.get_mut::<PictureParticles>(icons[0]).unwrap().tint = PictureParticles::default().tint;
    assert_eq!((colors(&mut stage), stage.see_through_draws()), ([Vec3::X, Vec3::Y, Vec3::X], 1));
}

#[test]
fn a_trail_reaches_the_gpu_only_when_it_is_asked_for() {
    let mut stage = Stage::new();
    stage.camera();
    let on_gpu = |stage: &mut Stage| {
        stage.shot();
        let images = stage.resource::<Assets<Image>>();
        images.iter().filter(|(_, image)| image.asset_usage.contains(RenderAssetUsages::RENDER_WORLD)).count()
    };
    let before = on_gpu(&mut stage);
    let map = stage.spawn(TrailMap::default()).id();
    assert_eq!(on_gpu(&mut stage), before);

    let base_color_texture = Some(stage.get::<TrailImages>(map).unwrap().strength().clone());
    stage.quad(StandardMaterial { base_color_texture, ..props::unlit(Color::WHITE) });
    stage.insert_resource(ClearColor(Color::WHITE));
    assert_eq!(on_gpu(&mut stage), before + 2);
    assert_eq!(stage.last_frame().at([64, 64]), Vec3::ZERO);
}
