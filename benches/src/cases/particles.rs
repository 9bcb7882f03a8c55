//! Grids of discs, against bevy_hanabi's.

use bevy::{
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_hanabi as hanabi;
use bevy_shaderworks::prelude::*;

use super::Counted;
use crate::side::Scene;

fn grey(world: &mut World, side: u32, level: u8) -> Handle<Image> {
    let size = Extent3d { width: side, height: side, ..default() };
    let format = TextureFormat::Rgba8UnormSrgb;
    world.add_asset(Image::new_fill(
        size,
        TextureDimension::D2,
        &[level, level, level, 255],
        format,
        default(),
    ))
}

/// `SIDE` discs across, whose size follows from `GREY`.
pub fn picture<const SIDE: u32, const GREY: u8>(world: &mut World, scale: f32) {
    let density = (SIDE as f32 * scale.sqrt()) as u32;
    let particles = PictureParticles { density, ..PictureParticles::new(grey(world, 512, GREY)) };
    world.spawn((particles, Counted));
}

/// `COUNT` pictures of one image, which together fill the same square.
pub fn icons<const COUNT: u32, const DENSITY: u32>(world: &mut World, scale: f32) {
    let across = (COUNT as f32 * scale).sqrt().ceil() as u32;
    let step = 10.0 / across as f32;
    let size = step * (DENSITY - 1) as f32 / DENSITY as f32;
    let icon = PictureParticles { size, density: DENSITY, ..PictureParticles::new(grey(world, 16, 200)) };
    for index in 0..across * across {
        let place = (UVec2::new(index % across, index / across).as_vec2() + 0.5) * step - 5.0;
        world.spawn((icon.clone(), Transform::from_translation(place.extend(0.0)), Counted));
    }
}

pub const fn hanabi<const SIDE: u32, const GREY: u8>() -> Scene {
    Scene {
        plugins: |app| _ = app.add_plugins(hanabi::HanabiPlugin),
        spawn: |world, _| still_grid(world, SIDE as f32, GREY),
    }
}

/// The same grid of discs. They are spawned once, never move, and are cut out, not blended or sorted.
fn still_grid(world: &mut World, side: f32, grey: u8) {
    use hanabi::{Attribute, ScalarType, SetAttributeModifier};
    let (step, brightness) = (10.0 / (side - 1.0), f32::from(grey) / 255.0);
    let writer = hanabi::ExprWriter::new();
    let index = writer.attr(Attribute::ID).cast(ScalarType::Float);
    let row = ((index.clone() + writer.lit(0.5)) / writer.lit(side)).floor();
    let place = |count: hanabi::WriterExpr| count * writer.lit(step) - writer.lit(5.0);
    let position = place(index - row.clone() * writer.lit(side)).vec3(place(row), writer.lit(0.0)).expr();
    let (size, lifetime, cutoff, roundness) = (
        writer.lit(1.2107 * brightness * step).expr(),
        writer.lit(1.0e6).expr(),
        writer.lit(0.5).expr(),
        writer.lit(1.0).expr(),
    );
    let effect = hanabi::EffectAsset::new(
        (side * side) as u32,
        hanabi::SpawnerSettings::once((side * side).into()),
        writer.finish(),
    )
    .with_alpha_mode(hanabi::AlphaMode::Mask(cutoff))
    .with_motion_integration(hanabi::MotionIntegration::None)
    .with_simulation_condition(hanabi::SimulationCondition::Always)
    .init(SetAttributeModifier::new(Attribute::POSITION, position))
    .init(SetAttributeModifier::new(Attribute::SIZE, size))
    .init(SetAttributeModifier::new(Attribute::LIFETIME, lifetime))
    .render(hanabi::SetColorModifier::new(Vec3::splat(brightness * brightness).extend(1.0)))
    .render(hanabi::OrientModifier::new(hanabi::OrientMode::ParallelCameraDepthPlane))
    .render(hanabi::RoundModifier { roundness });
    let effect = world.add_asset(effect);
    world.spawn(hanabi::ParticleEffect::new(effect));
}
