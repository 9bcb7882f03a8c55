//! A lit style of your own: pen hatching over a wash. It is this struct, one trait, and
//! assets/shaders/hatching.wgsl, which you can edit while the window is open.

mod common;

use bevy::{
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
    render::render_resource::ShaderType,
    shader::ShaderRef,
};
use bevy_shaderworks::{authoring::*, prelude::*};
use common::{
    ExamplePlugin,
    courtyard::{self, Courtyard},
    framing,
    tuning::Tuning,
};
use serde::{Deserialize, Serialize};

#[derive(Reflect, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Hatching {
    #[serde(with = "hex_color")]
    ink: Color,
    /// Logical pixels between strokes.
    #[reflect(@3.0..=16.0_f32)]
    spacing: f32,
    /// How much of a surface's colour is washed over the paper.
    #[reflect(@0.0..=1.0_f32)]
    wash: f32,
}

impl Default for Hatching {
    fn default() -> Self {
        Self { ink: Color::srgb_u8(0x2b, 0x21, 0x40), spacing: 6.0, wash: 0.8 }
    }
}

#[derive(ShaderType)]
struct HatchingUniform {
    ink: LinearRgba,
    spacing: f32,
    wash: f32,
}

impl Style for Hatching {
    type Uniform = HatchingUniform;
    const PRESET_KIND: &str = "hatching";

    fn shader() -> ShaderRef {
        "shaders/hatching.wgsl".into()
    }

    fn uniform(&self) -> HatchingUniform {
        HatchingUniform { ink: self.ink.into(), spacing: self.spacing.max(2.0), wash: self.wash }
    }
}

fn main() -> AppExit {
    App::new()
        .add_plugins((ExamplePlugin::default(), framing::plugin, ShaderworksPlugins))
        .add_plugins((courtyard::plugin, StylePlugin::<Hatching>::default()))
        .insert_resource(ClearColor(Color::srgb_u8(0xfa, 0xf3, 0xe3)))
        .add_systems(Startup, (spawn_scene, courtyard::spawn_daylight))
        .tune::<Restyle<Hatching>>("Hatching")
        .offer::<Hatching>("Hatching")
        .run()
}

fn spawn_scene(mut commands: Commands) {
    let hatching = Hatching::default();
    commands.spawn((
        Camera3d::default(),
        InkLines::new(hatching.ink, 2.0),
        (Tonemapping::None, DebandDither::Disabled),
        courtyard::view(),
    ));
    commands.spawn((Name::new("Hatching"), Courtyard, Restyle(hatching)));
}
