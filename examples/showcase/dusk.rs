//! The last of the sun, and the sky that it leaves.

use bevy::{
    light::{CascadeShadowConfigBuilder, Skybox},
    prelude::*,
    render::render_resource::{
        Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension,
    },
};

use super::common::courtyard::rgb;

const SKY_SIDE: u32 = 128;
/// Shows the sky's picture as it is, at the default exposure.
const SKY_BRIGHTNESS: f32 = 1000.0;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(rgb(0xe0708a)))
        .insert_resource(GlobalAmbientLight { color: rgb(0x9a8cff), brightness: 200.0, ..default() })
        .add_systems(Startup, spawn_sun_and_sky);
}

fn spawn_sun_and_sky(mut commands: Commands, assets: Res<AssetServer>, camera: Single<Entity, With<Camera>>) {
    commands.spawn((
        DirectionalLight { color: rgb(0xffa890), illuminance: 520.0, shadow_maps_enabled: true, ..default() },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 42.0, ..default() }.build(),
        Transform::from_xyz(-5.0, 2.6, 1.2).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    let image = Some(assets.add(sky()));
    commands.entity(*camera).insert(Skybox { image, brightness: SKY_BRIGHTNESS, ..default() });
}

/// The colour that is seen this way.
fn sky_color(way: Vec3) -> Color {
    let colors =
        [0xffd27a, 0xff9a62, 0xe8607e, 0x8c4a9e, 0x3c3280, 0x1e1c52].map(|color| Oklaba::from(rgb(color)));
    // The glow stands highest where the sun has gone down.
    let place = (24.0 * way.y + 1.6 * way.x + 0.9).clamp(0.0, 4.999);
    colors[place as usize].mix(&colors[place as usize + 1], place.fract()).into()
}

fn sky() -> Image {
    // Each face's middle, right and down, in a cube map's order. Bevy turns its Z round.
    let faces = [
        [Vec3::X, Vec3::Z, Vec3::NEG_Y],
        [Vec3::NEG_X, Vec3::NEG_Z, Vec3::NEG_Y],
        [Vec3::Y, Vec3::X, Vec3::NEG_Z],
        [Vec3::NEG_Y, Vec3::X, Vec3::Z],
        [Vec3::NEG_Z, Vec3::X, Vec3::NEG_Y],
        [Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y],
    ];
    let pixels = faces.into_iter().flat_map(|[middle, right, down]| {
        (0..SKY_SIDE * SKY_SIDE).flat_map(move |index| {
            let place =
                (uvec2(index % SKY_SIDE, index / SKY_SIDE).as_vec2() + 0.5) * 2.0 / SKY_SIDE as f32 - 1.0;
            sky_color((middle + right * place.x + down * place.y).normalize()).to_srgba().to_u8_array()
        })
    });
    let size = Extent3d { width: SKY_SIDE, height: SKY_SIDE, depth_or_array_layers: 6 };
    Image {
        texture_view_descriptor: Some(TextureViewDescriptor {
            dimension: Some(TextureViewDimension::Cube),
            ..default()
        }),
        ..Image::new(size, TextureDimension::D2, pixels.collect(), TextureFormat::Rgba8UnormSrgb, default())
    }
}
