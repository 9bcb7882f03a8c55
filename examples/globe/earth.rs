//! The globe, its glow and the camera.

use std::f32::consts::{PI, TAU};

use bevy::{
    core_pipeline::tonemapping::Tonemapping,
    mesh::{Indices, PrimitiveTopology},
    post_process::bloom::Bloom,
    prelude::*,
};
use bevy_shaderworks::prelude::*;

use super::on_globe;

const LAND_DOTS: u32 = 90_000;

/// The glow around the globe, which must always face the camera.
#[derive(Component)]
pub struct Atmosphere;

pub fn spawn_globe(mut commands: Commands, assets: Res<AssetServer>) {
    let eye = on_globe([30.0, -14.0]) * 4.9;
    commands.spawn((
        Name::new("Camera"),
        Camera3d::default(),
        Bloom { intensity: 0.22, ..Bloom::NATURAL },
        Tonemapping::AcesFitted,
        Projection::from(PerspectiveProjection { fov: 30_f32.to_radians(), ..default() }),
        Transform::from_translation(eye).looking_at(Vec3::Y * 0.04, Vec3::Y),
    ));
    let globe = commands.spawn((Name::new("Globe"), Spin::new(Vec3::Y * 0.04), Visibility::default())).id();

    let rig = Lighting::Rig(LightRig::new(0.3, [RigLight::directional(eye + Vec3::new(-4.0, 4.0, 0.0))]));
    let style = BlinnPhong { lighting: rig, specular: 0.6, shininess: 12.0, ..default() };
    for (mesh, color) in [
        (Sphere::new(0.997).mesh().uv(128, 64), Color::srgb_u8(0x0d, 0x1f, 0x4a)),
        (land_dots(), Color::srgb_u8(0x8f, 0xbc, 0xff)),
    ] {
        let material = assets.add(BlinnPhongMaterial::new(color, style.clone()));
        commands.spawn((Mesh3d(assets.add(mesh)), MeshMaterial3d(material), ChildOf(globe)));
    }
    let air = Color::srgb_u8(0x3a, 0x86, 0xff);
    let ramp = Ramp::new(
        [
            (0.5, 0.0),
            (0.66, 0.035),
            (0.706, 0.2),
            (0.714, 0.55),
            (0.73, 0.2),
            (0.77, 0.07),
            (0.86, 0.015),
            (1.0, 0.0),
        ]
        .map(|(at, alpha)| (at, air.with_alpha(alpha))),
    );
    let glow = GradientMaterial { ramp, ..GradientMaterial::glow() };
    let card = Mesh3d(assets.add(Rectangle::from_length(2.8).into()));
    commands.spawn((card, MeshMaterial3d(assets.add(glow)), Atmosphere));
}

/// A hexagon at each point of a Fibonacci sphere that falls on land.
fn land_dots() -> Mesh {
    let map = image::load_from_memory(include_bytes!("../../assets/pictures/land.png"))
        .expect("the map is a PNG")
        .into_luma8();
    let (mut positions, mut indices) = (Vec::new(), Vec::new());
    for dot in 0..LAND_DOTS {
        let uv = Vec2::new(
            (f64::from(dot) * 0.618_033_988_749_895).fract() as f32,
            (1.0 - (2 * dot + 1) as f32 / LAND_DOTS as f32).acos() / PI,
        );
        if map
            .get_pixel_checked((uv.x * map.width() as f32) as u32, (uv.y * map.height() as f32) as u32)
            .is_some_and(|land| land[0] > 127)
        {
            let turn =
                Quat::from_rotation_arc(Vec3::Z, on_globe([90.0 - 180.0 * uv.y, 360.0 * uv.x - 180.0]));
            indices
                .extend([0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5].map(|corner| positions.len() as u32 + corner));
            positions.extend(
                (0..6)
                    .map(|corner| turn * (Vec2::from_angle(corner as f32 * TAU / 6.0) * 0.0038).extend(1.0)),
            );
        }
    }
    Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, positions.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_indices(Indices::U32(indices))
}

/// Stands in front of the globe, at the size that puts its brightest ring on the horizon.
pub fn face_camera(
    camera: Single<&Transform, With<Camera>>,
    mut air: Single<&mut Transform, (With<Atmosphere>, Without<Camera>)>,
) {
    let distance = camera.translation.length().max(1.05);
    let horizon = (distance - 1.0) / (distance * distance - 1.0).sqrt();
    **air = Transform::from_translation(camera.translation.normalize())
        .looking_at(Vec3::ZERO, camera.up())
        .with_scale(Vec3::splat(horizon));
}
