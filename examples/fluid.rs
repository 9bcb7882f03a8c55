//! Liquid that flows. Move the pointer through it, or click.

mod common;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use bevy_shaderworks::prelude::*;
use clap::{Parser, ValueEnum};
use common::{Flags, Loading};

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
    let Arguments { flags, show, stroke } = Arguments::parse();
    let mut app = common::app(&flags);
    app.world_mut().resource_mut::<Loading>().lead_in = flags.time.as_secs_f32().clamp(1.5, LONGEST_LEAD_IN);
    if stroke {
        common::stroke::add(&mut app, flourish);
    }
    app.insert_resource(show)
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn((Camera3d::default(), Msaa::Off)))
        .add_systems(Update, spawn_scene.run_if(resource_changed::<Show>))
        .add_systems(EguiPrimaryContextPass, controls);
    common::run(app)
}

/// Half of a figure of eight, and then a rest.
fn flourish(seconds: f32) -> Vec2 {
    let (strokes, within) = ((seconds / 4.0).floor(), (seconds % 4.0).min(1.0));
    let phase = (strokes + within) * std::f32::consts::PI;
    Vec2::new(-0.6 * phase.cos(), 0.22 * (2.0 * phase).sin())
}

#[derive(Component)]
struct Prop;

fn spawn_scene(
    world: &mut World,
    cameras: &mut QueryState<Entity, With<Camera>>,
    props: &mut QueryState<Entity, With<Prop>>,
) -> Result {
    let (camera, flags) = (cameras.single(world)?, world.resource::<Flags>().clone());
    props.iter(world).collect::<Vec<_>>().into_iter().for_each(|prop| _ = world.despawn(prop));
    world.entity_mut(camera).remove::<(Fluid, FluidBackground, LiquidBackground)>();

    let show = *world.resource::<Show>();
    let section = match show {
        Show::Dye | Show::Obstacles => {
            let mut dye = flags.look(FluidMaterial::default());
            if show == Show::Obstacles {
                let pegs = world.add_asset(pegs());
                let node = Node { width: percent(100), height: percent(100), ..default() };
                world.spawn((Prop, node, ImageNode::new(pegs.clone()).with_color(common::rgb(0x50586c))));
                dye.fluid.obstacles = Some(pegs);
            }
            world.entity_mut(camera).insert(FluidBackground(dye));
            flags.watch::<FluidMaterial>(world, camera);
            PanelSection::component::<FluidBackground>("Dye", camera)
        }
        Show::Liquid => {
            let liquid = LiquidMaterial { keep_proportions: true, ..LiquidMaterial::ocean() };
            world.entity_mut(camera).insert((LiquidBackground(liquid), Fluid::default()));
            PanelSection::component::<Fluid>("Fluid", camera)
        }
        Show::Particles => {
            let picture = PictureParticles::new(common::load(world, "pictures/astronaut.jpg"));
            let picture = PictureParticles {
                coloring: ParticleColoring::Picture,
                density: 320,
                size_by_brightness: 0.3,
                particle_size: 1.5,
                ..picture
            };
            let place = Transform::from_xyz(0.0, 0.0, -1.3 * picture.size);
            PanelSection::component::<Fluid>(
                "Fluid",
                world.spawn((Prop, picture, place, Fluid::default())).id(),
            )
        }
    };
    world.spawn((Prop, section));
    Ok(())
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
    common::controls(&mut contexts, |ui| {
        for option in Show::value_variants() {
            ui.radio_value(&mut chosen, *option, format!("{option:?}"));
        }
    })?;
    show.set_if_neq(chosen);
    Ok(())
}
