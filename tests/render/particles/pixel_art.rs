//! Pixel art as particles, and sprites that shatter.

use bevy::{image::ImageSampler, prelude::*, sprite::Anchor};
use bevy_shaderworks::prelude::*;

use crate::harness::{Stage, props};

/// 12 by 6, with a clear margin, a hole, a half-clear texel and no two columns alike.
fn art(stage: &mut Stage) -> Handle<Image> {
    let pixel = |x, y| match (x, y) {
        (3, 2) => [0; 4],
        (8, 3) => [0, 255, 0, 128],
        (1..11, 1..5) => [25 * x as u8, 50 * y as u8, 255 * (x % 2) as u8, 255],
        _ => [255, 0, 0, 0],
    };
    stage.add_asset(Image { sampler: ImageSampler::nearest(), ..props::picture(12, 6, pixel) })
}

#[test]
fn pixel_art_at_rest_is_the_sprite_at_any_size() {
    let mut stage = Stage::new();
    stage.camera_2d();
    stage.insert_resource(ClearColor(Color::srgb(0.2, 0.2, 0.3)));
    let art = art(&mut stage);
    for size in [12.0, 96.0, 103.3] {
        let sprite = stage
            .spawn(Sprite {
                custom_size: Some(Vec2::new(size, 0.5 * size)),
                ..Sprite::from_image(art.clone())
            })
            .id();
        let wanted = stage.shot();
        stage.despawn(sprite);
        let by_density = PictureParticles { per_texel: false, density: 12, ..PictureParticles::pixel_art() };
        for look in [PictureParticles::pixel_art(), by_density] {
            let particles = stage.spawn(PictureParticles { picture: art.clone(), size, ..look }).id();
            assert!(stage.shot().difference(&wanted) < 0.02, "{size}");
            stage.despawn(particles);
        }
    }
}

#[test]
fn a_sprite_shatters_from_exactly_what_it_was_and_gathers_again() {
    #[derive(Resource, Default)]
    struct Ended(u32);

    let mut stage = Stage::new();
    stage.camera_2d();
    stage.init_resource::<Ended>();
    stage.add_observer(|_: On<ShatterEnded>, mut ended: ResMut<Ended>| ended.0 += 1);
    let layout = stage.add_asset(TextureAtlasLayout::from_grid(UVec2::splat(6), 2, 1, None, None));
    let sprite = Sprite {
        custom_size: Some(Vec2::new(24.0, 36.0)),
        flip_x: true,
        color: Color::srgb(1.0, 0.8, 0.6),
        ..Sprite::from_atlas_image(art(&mut stage), TextureAtlas { layout, index: 1 })
    };
    let entity = stage.spawn((sprite, Anchor::BOTTOM_LEFT, Transform::from_xyz(-10.0, -5.0, 0.0))).id();
    let whole = stage.shot();

    stage.put(entity, Shatter::burst(1.0));
    assert!(stage.shot() == whole);
    assert!(stage.frame(1.0e-5).difference(&whole) < 0.02, "the pieces lie as the sprite did");
    let (early, late) = (stage.frame(0.3), stage.frame(0.4));
    assert!(
        early.bounds().width() > 1.7 * whole.bounds().width() && early.silhouette_difference(&whole) > 300
    );
    assert!(late.bounds().center().y > early.bounds().center().y + 8.0, "they fall");
    assert!(stage.frame(0.5).drawn().is_empty() && stage.frame(1.0).drawn().is_empty());
    stage.entity_mut(entity).remove::<Shatter>();
    assert!(stage.shot() == whole && stage.resource::<Ended>().0 == 1);

    stage.put(entity, Shatter::gather(1.0));
    assert!(stage.frame(0.0).drawn().is_empty());
    stage.shot();
    assert!(stage.frame(0.7).bounds().width() > 1.7 * whole.bounds().width());
    assert!(stage.frame(0.4) == whole && stage.resource::<Ended>().0 == 2);

    stage.put(entity, Shatter { despawn: true, ..default() });
    stage.play(1.2, 10);
    assert!(
        stage.get_entity(entity).is_err()
            && stage.resource::<Ended>().0 == 3
            && stage.shot().drawn().is_empty()
    );
}
