//! A weapon camera, a minimap and a UI camera beside the main one.

use bevy::{
    camera::{Viewport, visibility::RenderLayers},
    prelude::*,
};
use bevy_shaderworks::prelude::*;

use crate::{
    harness::{Stage, in_own_process, props},
    page::print_as,
};

#[test]
fn each_camera_prints_its_own_things_once() {
    in_own_process!();
    let mut stage = Stage::new();
    stage.insert_resource(ClearColor(Color::srgb(0.35, 0.55, 0.85)));
    let sun = stage.sun(Vec3::ONE, false);
    stage.put(sun, RenderLayers::from_layers(&[0, 1, 2]));
    let smoke =
        StandardMaterial { alpha_mode: AlphaMode::Blend, ..props::unlit(Color::srgba(0.2, 0.6, 0.2, 0.4)) };
    let level = stage.mesh(props::ball(), props::matte(Color::srgb(0.7, 0.4, 0.2)));
    let parts = [(0, -1.0, 1.0), (1, 1.5, -1.5), (2, 0.0, 0.0)].map(|(layer, x, y)| {
        let part = stage.mesh(Rectangle::from_length(0.6), smoke.clone());
        stage.put(part, (Transform::from_xyz(x, y, 0.0), RenderLayers::layer(layer), ChildOf(level)))
    });
    let main = stage.camera();
    stage.put(main, Msaa::Sample4);
    let corner = Viewport { physical_position: uvec2(96, 0), physical_size: uvec2(32, 32), ..default() };

    for look in ["comic", "manga"] {
        print_as(&mut stage, look, level, main);
        let alone = stage.shot();
        // Bevy's defaults, which seem to clear but do not, and then the usual way to say so.
        for clear_color in [ClearColorConfig::Default, ClearColorConfig::None] {
            let others = [(1, None), (2, Some(corner.clone()))].map(|(layer, viewport)| {
                // On Bevy 0.20 one with a viewport does clear, and the whole texture.
                let clears = cfg!(bevy_0_20) && viewport.is_some();
                let clear_color = if clears { ClearColorConfig::None } else { clear_color };
                let camera = Camera { order: layer as isize, viewport, clear_color, ..default() };
                let other = stage.camera();
                stage.put(
                    other,
                    (camera, Msaa::Sample4, RenderLayers::layer(layer), PrintPage::named(look).unwrap()),
                )
            });
            let hud = stage.camera_2d();
            stage.put(hud, (Camera { order: 3, clear_color, ..default() }, Msaa::Sample4));
            let changes = stage.shot().changes(&alone);
            let changed =
                |corner: [u32; 2], size: [u32; 2]| changes.crop(corner, size).places(|by| by.y > 0.02).len();
            let (weapon, map) = (changed([98, 98], [28, 28]), changed([106, 10], [12, 12]));
            assert!(weapon > 40 && map > 2, "{look}: {weapon} and {map}");
            assert_eq!(changed([0, 0], [128, 128]), weapon + map, "{look}, {clear_color:?}");
            others.into_iter().chain([hud]).for_each(|camera| _ = stage.despawn(camera));
        }
    }

    // With the first switched off, the next one has the sky.
    let weapon = stage.camera();
    stage.put(
        weapon,
        (Camera { order: 1, ..default() }, Msaa::Sample4, RenderLayers::layer(1), PrintPage::manga()),
    );
    stage.get_mut::<Camera>(main).unwrap().is_active = false;
    stage.despawn(parts[1]);
    assert!(crate::page::is_in_manga_inks(&stage.shot()));
}
