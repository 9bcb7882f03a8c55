//! Lit materials against a flat colour, `StandardMaterial` and each other.

use bevy::{
    light::CascadeShadowConfigBuilder,
    prelude::*,
    render::render_resource::{AsBindGroup, Extent3d, TextureDimension, TextureFormat},
};
use bevy_shaderworks::prelude::*;

use super::{Counted, baseline_material, cover, in_view, scatter};
use crate::side::{MainCamera, Scene};

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct FlatColor {
    #[uniform(0)]
    color: LinearRgba,
}

baseline_material!(FlatColor, "flat_color.wgsl", "3d0c9a7e-51b2-4f68-9e04-c7a1d5b8f213", AlphaMode::Opaque);

pub const FLAT_COLOR: Scene = Scene {
    plugins: |app| _ = add_material(app),
    spawn: |world, _| cover(world, FlatColor { color: LinearRgba::rgb(1.0, 0.2, 0.07) }),
};

pub fn classic(world: &mut World, _: f32) {
    cover(world, HalftoneMaterial::default());
}

fn sun(world: &mut World, shadows: bool) {
    world.spawn((
        DirectionalLight { illuminance: 1800.0, shadow_maps_enabled: shadows, ..default() },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 25.0, ..default() }.build(),
        Transform::from_xyz(1.0, 1.5, 2.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

/// A textured wall that fills the view, and balls that shadow it, under a sun and four lamps.
fn lit_scene(world: &mut World, style: impl Bundle) {
    let checks = (0..256 * 256).flat_map(|texel| {
        if (texel / 16 + texel / 4096) % 2 == 0 { [230, 190, 140, 255] } else { [120, 170, 210, 255] }
    });
    let size = Extent3d { width: 256, height: 256, ..default() };
    let texture = world.add_asset(Image::new(
        size,
        TextureDimension::D2,
        checks.collect(),
        TextureFormat::Rgba8UnormSrgb,
        default(),
    ));
    let material = MeshMaterial3d::<StandardMaterial>(
        world.add_asset(StandardMaterial { base_color_texture: Some(texture), ..default() }),
    );
    let wall = Mesh3d(world.add_asset(Plane3d::new(Vec3::Z, Vec2::new(10.5, 6.0)).mesh().subdivisions(23)));
    let ball = Mesh3d(world.add_asset(Sphere::new(1.2).mesh().uv(24, 16)));
    let root = world.spawn((wall, material.clone(), style)).id();
    for index in 0..6 {
        world.spawn((
            ball.clone(),
            material.clone(),
            Transform::from_xyz((index % 3) as f32 * 6.0 - 6.0, (index / 3) as f32 * 5.0 - 2.5, 1.2),
            ChildOf(root),
        ));
    }
    sun(world, true);
    for index in 0..4 {
        let lamp =
            PointLight { intensity: 60_000.0, color: Color::hsl(90.0 * index as f32, 0.6, 0.7), ..default() };
        world.spawn((
            lamp,
            Transform::from_xyz((index % 2) as f32 * 7.0 - 3.5, (index / 2) as f32 * 5.0 - 2.5, 3.0),
        ));
    }
}

pub fn standard(world: &mut World, _: f32) {
    lit_scene(world, ());
}

pub fn comic(world: &mut World, _: f32) {
    lit_scene(world, Restyle(Halftone::comic()));
}

pub fn comic_page(world: &mut World, scale: f32) {
    comic(world, scale);
    let camera = world.resource::<MainCamera>().0;
    world.entity_mut(camera).insert(PrintPage::comic());
}

pub fn per_fragment(world: &mut World, _: f32) {
    lit_scene(world, Restyle(BlinnPhong::plastic()));
}

pub fn per_vertex(world: &mut World, _: f32) {
    lit_scene(world, Restyle(BlinnPhong::gouraud()));
}

/// 2,000 meshes with this many materials, each with a `Restyle` of its own or none.
pub fn crowd<const MATERIALS: usize, const RESTYLED: bool>(world: &mut World, scale: f32) {
    let mesh = Mesh3d(world.add_asset(Cuboid::from_length(0.3 / scale.max(1.0).sqrt())));
    let materials: Vec<Handle<StandardMaterial>> = (0..MATERIALS)
        .map(|index| world.add_asset(Color::hsl((360 * index) as f32 / MATERIALS as f32, 0.7, 0.6)))
        .collect();
    for index in 0..(2000.0 * scale) as usize {
        let place = Transform::from_translation(in_view(scatter(index).xy()))
            .with_rotation(Quat::from_scaled_axis(scatter(index).wzy() * 3.0));
        let mut member =
            world.spawn((mesh.clone(), MeshMaterial3d(materials[index % MATERIALS].clone()), place, Counted));
        if RESTYLED {
            member.insert(Restyle(Halftone::comic()));
        }
    }
    if world.query::<&DirectionalLight>().iter(world).next().is_none() {
        sun(world, false);
    }
}
