//! A lit style of your own: pen hatching over a wash. It is this struct, one trait, and
//! assets/shaders/hatching.wgsl, which you can edit while the window is open.

mod common;

use bevy::{prelude::*, render::render_resource::ShaderType, shader::ShaderRef};
use bevy_shaderworks::{authoring::*, prelude::*};
use common::{Flags, character, courtyard, rgb};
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
        Self { ink: rgb(0x2b2140), spacing: 6.0, wash: 0.8 }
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
    let mut app = common::app(&clap::Parser::parse());
    app.add_plugins(StylePlugin::<Hatching>::default())
        .insert_resource(ClearColor(rgb(0xfaf3e3)))
        .add_systems(Startup, spawn_scene)
        .add_systems(Update, character::animate);
    common::run(app)
}

fn spawn_scene(world: &mut World) {
    let hatching = world.resource::<Flags>().look(Hatching::default());
    let lines = InkLines::new(hatching.ink, 2.0);
    world.spawn((
        common::orbit_camera(courtyard::EYE, courtyard::FOCUS, 30.0),
        common::MSAA_FOR_LINES,
        lines,
    ));
    courtyard::daylight(world, 16.0);
    let level = courtyard::spawn(world);
    world.entity_mut(level).insert(Restyle(hatching));
    world.spawn(PanelSection::component::<Restyle<Hatching>>("Hatching", level));
}
