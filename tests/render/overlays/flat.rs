//! On sprites and 2D meshes.

use bevy::{
    camera::{CompositingSpace, Viewport},
    core_pipeline::{core_2d::Transparent2d, tonemapping::Tonemapping},
    image::ImageSampler,
    prelude::*,
    render::{Render, RenderApp, RenderSystems, render_phase::ViewSortedRenderPhases},
    sprite::Anchor,
};
use bevy_shaderworks::prelude::*;

use super::{FLAT, FORMS, fade, full_flash, image, square_2d};
use crate::harness::{Picture, Stage, props};

/// The middle frame of three, 8 texels square, is red but for a clear corner. Its neighbours are solid green.
pub(super) fn pixel_art(stage: &mut Stage) -> (Handle<Image>, TextureAtlas) {
    let sheet = image(stage, [24, 8], ImageSampler::nearest(), |x, y| match (x / 8, x % 8 < 3 && y < 4) {
        (1, true) => [0; 4],
        (1, false) => [255, 0, 0, 255],
        _ => [0, 255, 0, 255],
    });
    let layout = stage.add_asset(TextureAtlasLayout::from_grid(UVec2::splat(8), 3, 1, None, None));
    (sheet, TextureAtlas { layout, index: 1 })
}

fn is_in_blocks(picture: &Picture) -> bool {
    (0..128)
        .flat_map(|x| (0..128).map(move |y| UVec2::new(x, y)))
        .all(|at| picture.at(at).distance(picture.at(at / 8 * 8)) < 0.01)
}

/// `thing` shows the frame of [`pixel_art`] over the middle 64 pixels.
pub(super) fn assert_in_whole_texels(stage: &mut Stage, thing: Entity) {
    let plain = stage.shot();
    for form in FORMS.into_iter().filter(|form| *form != FadeForm::Mask) {
        stage.put(thing, Fade { form, direction: Vec3::ONE, ..Fade::new(0.5) });
        let faded = stage.shot();
        assert!(
            is_in_blocks(&faded) && faded.difference(&plain) > 3.0 && !faded.drawn().is_empty(),
            "{form:?}"
        );
    }
    stage.entity_mut(thing).remove::<Fade>().insert(Outlined::new(props::BLUE, 3.0));
    let outlined = stage.shot();
    // 8 texels on two sides, 5 and 4 on the others, and 6 in the notch.
    assert_eq!(outlined.places(|pixel| pixel.z > 0.9).len(), 64 * 31);
    assert!(is_in_blocks(&outlined) && outlined.mean().y == 0.0 && outlined.mean().x == plain.mean().x);
}

#[test]
fn pixel_art_dissolves_and_is_outlined_in_whole_texels_and_never_shows_the_next_frame() {
    let mut stage = Stage::new();
    stage.camera_2d();
    let (sheet, atlas) = pixel_art(&mut stage);
    for image_mode in [SpriteImageMode::Auto, SpriteImageMode::Scale(SpriteScalingMode::FitCenter)] {
        let sprite = Sprite {
            image_mode,
            custom_size: Some(Vec2::splat(32.0)),
            ..Sprite::from_atlas_image(sheet.clone(), atlas.clone())
        };
        let sprite = stage.spawn((sprite, Transform::from_scale(Vec3::splat(2.0)))).id();
        assert_in_whole_texels(&mut stage, sprite);
        stage.get_mut::<Sprite>(sprite).unwrap().texture_atlas.as_mut().unwrap().index = 2;
        assert_eq!(stage.frame(0.1).at([40, 40]), Vec3::Y, "the game's next frame shows at once");
        stage.despawn(sprite);
    }
}

#[test]
fn a_sprite_is_otherwise_as_bevy_draws_it_under_any_camera() {
    let mut stage = Stage::new();
    stage.insert_resource(ClearColor(Color::srgb(0.2, 0.3, 0.4)));
    let art = image(&mut stage, [48, 32], ImageSampler::linear(), |x, y| {
        [5 * x as u8, 8 * y as u8, 200, 100 + 3 * x as u8]
    });
    let layout = stage.add_asset(TextureAtlasLayout::from_grid(UVec2::splat(16), 3, 2, None, None));
    let whole = Sprite::from_image(art);
    let sprites = [
        (Sprite { flip_x: true, color: Color::srgba(1.0, 0.7, 0.5, 0.8), ..whole.clone() }, Anchor::TOP_LEFT),
        (
            Sprite { flip_y: true, texture_atlas: Some(TextureAtlas { layout, index: 4 }), ..whole.clone() },
            Anchor::BOTTOM_RIGHT,
        ),
        (
            Sprite {
                rect: Some(Rect::new(8.0, 4.0, 30.0, 20.0)),
                custom_size: Some(vec2(30.0, 40.0)),
                ..whole.clone()
            },
            Anchor::TOP_RIGHT,
        ),
        (
            Sprite {
                image_mode: SpriteImageMode::Tiled { tile_x: true, tile_y: true, stretch_value: 0.5 },
                custom_size: Some(Vec2::splat(40.0)),
                ..whole
            },
            Anchor::BOTTOM_LEFT,
        ),
    ];
    let root =
        stage.spawn((Transform::from_rotation(Quat::from_rotation_z(0.3)), Visibility::default())).id();
    for (sprite, depth) in sprites.into_iter().zip(0..) {
        stage.spawn((sprite, Transform::from_xyz(0.0, 0.0, depth as f32), ChildOf(root)));
    }
    let viewport =
        Viewport { physical_position: UVec2::new(20, 10), physical_size: UVec2::splat(100), ..default() };
    let cameras: [&dyn Fn(&mut EntityWorldMut); 4] = [
        &|camera| _ = camera.insert(Tonemapping::TonyMcMapface),
        &|camera| _ = camera.insert((bevy::camera::Hdr, Tonemapping::AcesFitted)),
        &|camera| _ = camera.insert(CompositingSpace::Srgb),
        &|camera| {
            _ = camera.insert((
                Camera { viewport: Some(viewport.clone()), ..default() },
                Transform::from_xyz(9.0, 5.0, 0.0).with_scale(Vec3::splat(1.3)),
            ))
        },
    ];
    for (index, set_up) in cameras.into_iter().enumerate() {
        let camera = stage.camera_2d();
        set_up(&mut stage.entity_mut(camera));
        stage.entity_mut(root).remove::<Tint>();
        let plain = stage.shot();
        stage.put(root, Tint::default());
        let difference = stage.shot().difference(&plain);
        assert!(difference < 0.15 && plain.contrast() > 0.02, "{index}: {difference}");
        stage.despawn(camera);
    }
}

#[test]
fn things_keep_their_order_and_a_hierarchy_has_one_outline_behind_it() {
    let mut stage = Stage::new();
    stage.camera_2d();
    let root = stage.spawn((Transform::default(), Visibility::default())).id();
    // From back to front, each further right. Those at 1 and 4 are outside the hierarchy.
    for depth in 0..7 {
        let color = Color::hsl(50.0 * depth as f32, 1.0, 0.5);
        let thing = match depth {
            0..4 => square_2d(&mut stage, ColorMaterial::from(color)),
            _ => stage.spawn(Sprite::from_color(color, Vec2::splat(64.0))).id(),
        };
        stage.put(thing, Transform::from_xyz(8.0 * depth as f32 - 24.0, 0.0, depth as f32));
        if depth % 3 != 1 {
            stage.put(thing, ChildOf(root));
        }
    }
    let plain = stage.shot();
    stage.put(root, Tint::default());
    assert!(stage.shot().difference(&plain) < 0.05);
    stage.put(root, Outlined::new(Color::WHITE, 3.0));
    let outlined = stage.shot();
    assert!(outlined.crop([9, 33], [110, 62]).difference(&plain.crop([9, 33], [110, 62])) < 0.05);
    for place in [[6, 64], [121, 64], [64, 30], [64, 97]] {
        assert!(outlined.at(place).min_element() > 0.95, "{place:?}");
    }
}

#[test]
fn a_half_clear_sprite_stays_so_under_a_flash_and_its_outline_does_not_show_through() {
    let mut stage = Stage::new();
    stage.camera_2d();
    let ghost =
        Sprite::from_image(image(&mut stage, [64, 64], ImageSampler::linear(), |_, _| [0, 255, 0, 128]));
    stage.spawn((ghost, full_flash(props::RED), Outlined::new(props::BLUE, 4.0)));
    let picture = stage.shot();
    assert!(picture.at([64, 64]).distance(0.5 * Vec3::X) < 0.01 && picture.at([30, 64]).z > 0.95);
}

#[test]
fn a_burn_stays_on_a_sprite_and_a_2d_mesh_as_they_turn() {
    let mut stage = Stage::new();
    stage.camera_2d();
    for (name, spawn) in [FLAT[0], FLAT[2]] {
        let thing = spawn(&mut stage);
        stage.put(thing, Fade { patch_size: 0.3, ..fade(FadeForm::Burn, 0.5) });
        let still = stage.shot();
        stage.put(
            thing,
            Transform::from_xyz(10.0, 0.0, 0.0).with_rotation(Quat::from_rotation_z(std::f32::consts::PI)),
        );
        let turned = stage.shot();
        let spots = (34..94).flat_map(|x| (34..94).map(move |y| (x, y)));
        assert!(
            spots.filter(|&(x, y)| still.at([x, y]).distance(turned.at([137 - x, 127 - y])) > 0.3).count()
                < 40,
            "{name}"
        );
        stage.despawn(thing);
    }
}

#[test]
fn a_crowd_of_sprites_takes_one_draw_call_and_a_heap_of_meshes_each_has_its_own_tint() {
    #[derive(Resource, Default)]
    struct Draws(usize);
    let count = |phases: Res<ViewSortedRenderPhases<Transparent2d>>, mut draws: ResMut<Draws>| {
        draws.0 = phases
            .values()
            .flat_map(|phase| phase.items.values())
            .filter(|item| !item.batch_range.is_empty())
            .count();
    };
    let mut stage = Stage::new();
    stage
        .app
        .sub_app_mut(RenderApp)
        .init_resource::<Draws>()
        .add_systems(Render, count.in_set(RenderSystems::PrepareBindGroups));
    stage.camera_2d();
    let (sheet, atlas) = pixel_art(&mut stage);
    let place = |index: u32| {
        Transform::from_xyz((index % 16 * 8) as f32 - 60.0, 60.0 - (index / 16 * 8) as f32, index as f32)
    };
    let color = |index: u32| Color::linear_rgb(index as f32 / 255.0, 0.0, 1.0);
    let assert_colors = |picture: Picture| {
        for index in 0..256 {
            let shown = picture.at([index % 16 * 8 + 5, index / 16 * 8 + 5]);
            assert!(shown.distance(color(index).to_linear().to_vec3()) < 0.01, "{index} is {shown}");
        }
    };
    let sprites: Vec<_> = (0..256)
        .map(|index| {
            stage
                .spawn((
                    Sprite::from_atlas_image(sheet.clone(), atlas.clone()),
                    place(index),
                    full_flash(color(index)),
                ))
                .id()
        })
        .collect();
    assert_colors(stage.shot());
    assert_eq!(stage.app.sub_app(RenderApp).world().resource::<Draws>().0, 1);
    sprites.into_iter().for_each(|sprite| _ = stage.despawn(sprite));

    // Each covers many of those before it, and leaves a corner of each.
    let square = Mesh::from(Rectangle::from_length(24.0)).translated_by(vec3(8.0, -8.0, 0.0));
    let parts =
        (Mesh2d(stage.add_asset(square)), MeshMaterial2d::<ColorMaterial>(stage.add_asset(Color::WHITE)));
    (0..256).for_each(|index| _ = stage.spawn((parts.clone(), place(index), Tint::new(color(index)))));
    assert_colors(stage.shot());
    assert_eq!(stage.warnings(), [""; 0]);
}
