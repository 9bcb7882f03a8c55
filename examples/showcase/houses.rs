//! Buildings, made of boxes, prisms and cones. Each stands on its origin and faces +Z.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_shaderworks::Spin;

use super::common::courtyard::{made_of, prop, rgb};

const TIMBER: u32 = 0x5a3630;
const STONE: u32 = 0x9c94b0;

pub struct Builder<'a, 'w> {
    pub parts: &'a mut ChildSpawnerCommands<'w>,
    pub assets: &'a AssetServer,
}

impl Builder<'_, '_> {
    fn add(&mut self, mesh: impl Into<Mesh>, color: u32, place: Transform) {
        self.parts.spawn((prop(self.assets, mesh, color), place));
    }

    fn block(&mut self, size: Vec3, color: u32, middle: Vec3) {
        self.add(Cuboid::from_size(size), color, Transform::from_translation(middle));
    }

    /// Four lit panes in a frame.
    fn window(&mut self, place: Transform) {
        let glow = StandardMaterial { emissive: LinearRgba::rgb(2.2, 1.1, 0.18), ..rgb(0x000000).into() };
        self.parts.spawn((made_of(self.assets, Cuboid::new(0.5, 0.62, 0.1), glow), place));
        for bar in
            [Cuboid::new(0.05, 0.62, 0.12), Cuboid::new(0.5, 0.05, 0.12), Cuboid::new(0.64, 0.76, 0.06)]
        {
            self.add(bar, TIMBER, place);
        }
    }

    /// A half-timbered house with its gable to the front.
    pub fn house(&mut self, size: Vec3, plaster: u32, tiles: u32) {
        let (half, ridge) = (size / 2.0, 0.55 * size.x);
        self.block(size, plaster, Vec3::Y * half.y);
        self.block(vec3(size.x + 0.16, 1.6, size.z + 0.16), STONE, Vec3::Y * -0.45);
        let gable = Triangle2d::new(vec2(-half.x, 0.0), vec2(half.x, 0.0), vec2(0.0, ridge));
        self.add(Extrusion::new(gable, size.z), plaster, Transform::from_xyz(0.0, size.y, 0.0));
        self.block(vec3(size.x + 0.1, 0.14, size.z + 0.1), TIMBER, Vec3::Y * size.y);
        self.block(vec3(0.45, 1.3, 0.45), STONE, vec3(0.5 * half.x, size.y + 0.75 * ridge, -0.3 * half.z));

        for side in [-1.0, 1.0] {
            let slope = vec2(side * half.x, -ridge);
            // Three courses of tiles, each lapping the one below.
            for course in [0.17, 0.55, 0.93] {
                let middle = (Vec2::Y * (size.y + ridge + 0.1) + slope * course).extend(0.0);
                let tilt = Quat::from_rotation_z(slope.to_angle() + 0.07 * side);
                let slab = Cuboid::new(0.44 * slope.length(), 0.13, size.z + 0.55);
                self.add(slab, tiles, Transform::from_translation(middle).with_rotation(tilt));
            }
            for end in [-1.0, 1.0] {
                self.block(vec3(0.16, size.y, 0.16), TIMBER, half * vec3(side, 1.0, end));
                let wall = Transform::from_xyz(side * half.x, 1.25, 0.42 * end * half.z);
                self.window(wall.with_rotation(Quat::from_rotation_y(FRAC_PI_2)));
            }
        }
        self.block(vec3(0.7, 1.25, 0.22), 0x8a4630, vec3(-0.4 * half.x, 0.85, half.z));
        self.window(Transform::from_xyz(0.42 * half.x, 1.2, half.z));
        self.window(Transform::from_xyz(0.0, size.y + 0.36 * ridge, half.z).with_scale(Vec3::splat(0.8)));
    }

    /// A round tower with battlements, whose floor is this high.
    pub fn tower(&mut self, top: f32) {
        let above = |height| Transform::from_xyz(0.0, height, 0.0);
        let wall = ConicalFrustum { radius_top: 0.9, radius_bottom: 1.25, height: top + 1.0 };
        self.add(wall, STONE, above(top / 2.0 - 0.5));
        self.add(Cylinder::new(1.15, 0.4), 0xb4acc4, above(top - 0.1));
        self.add(Cylinder::new(1.14, 0.14), 0x7c7498, above(0.36 * top));
        for merlon in 0..8 {
            let turn = Transform::from_rotation(Quat::from_rotation_y(merlon as f32 * FRAC_PI_2 / 2.0));
            self.add(
                Cuboid::new(0.46, 0.36, 0.24),
                0xb4acc4,
                turn * Transform::from_xyz(0.0, top + 0.26, 1.0),
            );
        }
        self.window(Transform::from_xyz(0.0, 0.66 * top, 1.0).with_scale(vec3(0.7, 1.0, 1.0)));
        self.block(vec3(0.66, 1.3, 0.3), 0x8a4630, vec3(0.0, 0.3, 1.1));
    }

    pub fn windmill(&mut self) {
        let wall = ConicalFrustum { radius_top: 0.75, radius_bottom: 1.3, height: 4.0 };
        self.add(wall, 0xe8d8c8, Transform::from_xyz(0.0, 1.4, 0.0));
        self.add(Cone::new(1.05, 1.1), 0xb84848, Transform::from_xyz(0.0, 3.9, 0.0));
        self.window(Transform::from_xyz(0.0, 1.2, 1.08));
        let hub = (Transform::from_xyz(0.0, 3.2, 1.2), Visibility::default(), Spin::new(Vec3::Z * 0.5));
        self.parts.spawn(hub).with_children(|parts| {
            let mut sails = Builder { parts, assets: self.assets };
            for sail in 0..4 {
                let turn = Transform::from_rotation(Quat::from_rotation_z(0.3 + sail as f32 * FRAC_PI_2));
                sails.add(Cuboid::new(0.1, 2.5, 0.1), TIMBER, turn * Transform::from_xyz(0.0, 1.25, 0.0));
                sails.add(Cuboid::new(0.6, 1.8, 0.04), 0xf4ead8, turn * Transform::from_xyz(0.35, 1.55, 0.0));
            }
        });
    }
}
