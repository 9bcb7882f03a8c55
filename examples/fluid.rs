//! Dye that the pointer stirs, as neon, ink, smoke or fire. Move through it, or click.

mod common;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use bevy_shaderworks::prelude::*;
use clap::{Parser, ValueEnum};
use common::{
    ExamplePlugin, Flags, LeadIn,
    tuning::{self, Tuning},
};

/// A screenshot plays at most this long, since it must draw every frame before it.
const LONGEST_LEAD_IN: f32 = 20.0;

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// What the fluid is shown by
    #[arg(long, default_value = "dye")]
    show: Show,
    /// Draw a scripted stroke every few seconds
    #[arg(long)]
    stroke: bool,
}

#[derive(Resource, ValueEnum, Clone, Copy, PartialEq, Debug)]
enum Show {
    Dye,
    Obstacles,
    Liquid,
    Particles,
}

fn main() -> AppExit {
    let Arguments { flags, show, stroke } = common::flags::parse();
    let mut app = App::new();
    app.insert_resource(LeadIn(flags.time.as_secs_f32().clamp(1.5, LONGEST_LEAD_IN)))
        .add_plugins((ExamplePlugin(flags), ShaderworksPlugins))
        .insert_resource(show)
        .insert_resource(common::Hint("Move the pointer through the dye, or click."))
        .add_systems(Startup, |mut commands: Commands| {
            _ = commands.spawn((Name::new("Fluid"), Camera3d::default(), Msaa::Off))
        })
        .add_systems(
            Update,
            (
                clear,
                show_dye.run_if(resource_equals(Show::Dye).or_else(resource_equals(Show::Obstacles))),
                add_obstacles.run_if(resource_equals(Show::Obstacles)),
                carry_liquid.run_if(resource_equals(Show::Liquid)),
                carry_particles.run_if(resource_equals(Show::Particles)),
            )
                .chain()
                .run_if(resource_changed::<Show>),
        )
        .add_systems(EguiPrimaryContextPass, controls)
        .offer::<FluidMaterial>("Fluid")
        .offer::<Fluid>("Fluid");
    if stroke {
        common::stroke::add(&mut app, flourish);
    }
    app.run()
}

/// Half of a figure of eight, and then a rest.
fn flourish(seconds: f32) -> Vec2 {
    let (strokes, within) = ((seconds / 4.0).floor(), (seconds % 4.0).min(1.0));
    let phase = (strokes + within) * std::f32::consts::PI;
    Vec2::new(-0.6 * phase.cos(), 0.22 * (2.0 * phase).sin())
}

/// What goes when something else is shown.
#[derive(Component)]
struct Prop;

fn clear(mut commands: Commands, camera: Single<Entity, With<Camera>>, props: Query<Entity, With<Prop>>) {
    commands.entity(*camera).remove::<(Fluid, FluidBackground, LiquidBackground)>();
    props.iter().for_each(|prop| commands.entity(prop).despawn());
}

fn show_dye(mut commands: Commands, camera: Single<Entity, With<Camera>>) {
    commands.entity(*camera).insert(FluidBackground::default());
    commands.spawn((Prop, PanelSection::component::<FluidBackground>("Dye", *camera)));
}

fn add_obstacles(mut commands: Commands, assets: Res<AssetServer>, mut dye: Single<&mut FluidBackground>) {
    let pegs = assets.add(pegs());
    dye.fluid.obstacles = Some(pegs.clone());
    let node = Node { width: percent(100), height: percent(100), ..default() };
    commands.spawn((Prop, node, ImageNode::new(pegs).with_color(Color::srgb_u8(0x50, 0x58, 0x6c))));
}

fn carry_liquid(mut commands: Commands, camera: Single<Entity, With<Camera>>) {
    let liquid = LiquidMaterial { keep_proportions: true, ..LiquidMaterial::ocean() };
    commands.entity(*camera).insert((LiquidBackground(liquid), Fluid::default()));
    commands.spawn((Prop, PanelSection::component::<Fluid>("Fluid", *camera)));
}

fn carry_particles(mut commands: Commands, assets: Res<AssetServer>) {
    let picture = PictureParticles {
        coloring: ParticleColoring::Picture,
        density: 320,
        size_by_brightness: 0.3,
        particle_size: 1.5,
        ..PictureParticles::new(assets.load("pictures/astronaut.jpg"))
    };
    let place = Transform::from_xyz(0.0, 0.0, -1.3 * picture.size);
    let particles = commands.spawn((Prop, picture, Fluid::default(), place)).id();
    commands.spawn((Prop, PanelSection::component::<Fluid>("Fluid", particles)));
}

/// White discs on a clear ground.
fn pegs() -> Image {
    let discs = [(230.0, 330.0, 55.0), (480.0, 250.0, 85.0), (730.0, 330.0, 55.0)];
    let picture = image::RgbaImage::from_fn(960, 540, |x, y| {
        let inside = discs
            .map(|(across, down, radius)| radius - Vec2::new(x as f32 - across, y as f32 - down).length());
        image::Rgba([255, 255, 255, (255.0 * inside.into_iter().fold(0.0, f32::max)) as u8])
    });
    Image::from_dynamic(picture.into(), true, default())
}

fn controls(mut contexts: EguiContexts, mut show: ResMut<Show>) -> Result {
    let mut chosen = *show;
    tuning::controls(&mut contexts, |ui| {
        for option in Show::value_variants() {
            ui.radio_value(&mut chosen, *option, format!("{option:?}"));
        }
    })?;
    show.set_if_neq(chosen);
    Ok(())
}
