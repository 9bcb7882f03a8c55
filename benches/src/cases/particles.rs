//! A million discs, against bevy_hanabi's.

use bevy::{
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_hanabi as hanabi;
use bevy_shaderworks::prelude::*;

use super::Counted;
use crate::side::Scene;

const GREY: u8 = 180;

pub fn picture(world: &mut World, scale: f32) {
    let size = Extent3d { width: 512, height: 512, ..default() };
    let picture = world.add_asset(Image::new_fill(
        size,
        TextureDimension::D2,
        &[GREY, GREY, GREY, 255],
        TextureFormat::Rgba8UnormSrgb,
        default(),
    ));
    world.spawn((
        PictureParticles { density: (1000.0 * scale.sqrt()) as u32, ..PictureParticles::new(picture) },
        Counted,
    ));
}

pub const HANABI: Scene =
    Scene { plugins: |app| _ = app.add_plugins(hanabi::HanabiPlugin), spawn: still_grid };

/// The same grid of discs. They are spawned once, never move, and are cut out, not blended or sorted.
fn still_grid(world: &mut World, _: f32) {
    use hanabi::{Attribute, ScalarType, SetAttributeModifier};
    let (step, brightness) = (10.0 / 999.0_f32, f32::from(GREY) / 255.0);
    let writer = hanabi::ExprWriter::new();
    let index = writer.attr(Attribute::ID).cast(ScalarType::Float);
    let row = ((index.clone() + writer.lit(0.5)) / writer.lit(1000.0)).floor();
    let place = |count: hanabi::WriterExpr| count * writer.lit(step) - writer.lit(5.0);
    let position = place(index - row.clone() * writer.lit(1000.0)).vec3(place(row), writer.lit(0.0)).expr();
    let (size, lifetime, cutoff, roundness) = (
        writer.lit(1.2107 * brightness * step).expr(),
        writer.lit(1.0e6).expr(),
        writer.lit(0.5).expr(),
        writer.lit(1.0).expr(),
    );
    let effect =
        hanabi::EffectAsset::new(1_000_000, hanabi::SpawnerSettings::once(1.0e6.into()), writer.finish())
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
