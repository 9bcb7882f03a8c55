//! A picture as a grid of discs. The pointer paints a fading trail, shown in the corner, and the
//! vertex shader lifts the discs that lie on it. Drop a picture on the window to see your own.

mod common;

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_shaderworks::prelude::*;
use clap::Parser;
use common::{Flags, Loading, rgb};
use image::ImageDecoder;

const PICTURES: [(&str, &str); 3] = [
    ("Camera", "pictures/camera.png"),
    ("Astronaut", "pictures/astronaut.jpg"),
    ("Coffee", "pictures/coffee.jpg"),
];
const MAX_MEGABYTES: u64 = 256;
const MAX_DECODED_MEGABYTES: u64 = 512;
/// Larger pictures are shrunk: no grid shows more, and every GPU takes this size.
const MAX_SIDE: u32 = 2048;
const STROKE_SECONDS: f32 = 0.9;

#[derive(Parser, Resource)]
struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// Show this PNG, JPEG or WebP file
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Sweep a scripted pointer across the picture
    #[arg(long)]
    stroke: bool,
}

#[derive(Resource, Default)]
struct Failure(Option<String>);

fn main() -> AppExit {
    let arguments = Arguments::parse();
    let mut app = common::app(&arguments.flags);
    if arguments.stroke {
        app.world_mut().resource_mut::<Loading>().lead_in = STROKE_SECONDS;
        common::stroke::add(&mut app, wave);
    }
    app.insert_resource(arguments)
        .init_resource::<Failure>()
        .add_systems(Startup, spawn_scene)
        .add_systems(Update, (show_trail, match_background, common::dropped_files.pipe(show_dropped)))
        .add_systems(bevy_egui::EguiPrimaryContextPass, controls);
    common::run(app)
}

/// Goes by the file's contents, not its name, and turns a photograph upright.
fn open_picture(path: &Path) -> Result<Image, String> {
    let bytes = common::read_file(path, MAX_MEGABYTES)?;
    let decode = || -> Result<_, Box<dyn std::error::Error>> {
        let mut decoder =
            image::ImageReader::with_format(std::io::Cursor::new(&bytes), image::guess_format(&bytes)?)
                .into_decoder()?;
        if decoder.total_bytes() > MAX_DECODED_MEGABYTES << 20 {
            let (width, height) = decoder.dimensions();
            return Err(format!(
                "its {width} × {height} pixels take more than {MAX_DECODED_MEGABYTES} MiB, the limit"
            )
            .into());
        }
        let orientation = decoder.orientation()?;
        let mut picture = image::DynamicImage::from_decoder(decoder)?;
        picture.apply_orientation(orientation);
        Ok(picture)
    };
    let picture = decode()
        .map_err(|error| format!("cannot show {} as a PNG, JPEG or WebP picture: {error}", path.display()))?;
    let fits = picture.width().max(picture.height()) <= MAX_SIDE;
    Ok(Image::from_dynamic(
        if fits { picture } else { picture.thumbnail(MAX_SIDE, MAX_SIDE) },
        true,
        default(),
    ))
}

fn spawn_scene(world: &mut World) {
    let flags = world.resource::<Flags>().clone();
    let picture = match world.resource::<Arguments>().picture.clone() {
        Some(path) => world.add_asset(open_picture(&path).unwrap_or_else(|message| common::fail(message))),
        None => common::load(world, PICTURES[0].1),
    };
    let particles = world.spawn(flags.look(PictureParticles::new(picture))).id();
    flags.watch::<PictureParticles>(world, particles);

    world.spawn(common::orbit_camera(Vec3::Z * 18.0, Vec3::ZERO, 35.0));
    world.spawn((
        ImageNode::default(),
        Node { width: px(256), max_width: vw(12), aspect_ratio: Some(1.0), ..default() },
        Pickable::IGNORE,
    ));
    world.spawn(PanelSection::component::<PictureParticles>("Particles", particles));
    world.spawn(PanelSection::component::<TrailMap>("Trail", particles));
}

fn show_trail(trail: Single<&TrailImages, Changed<TrailImages>>, mut corner: Single<&mut ImageNode>) {
    corner.image = trail.strength().clone();
}

fn match_background(particles: Single<&PictureParticles>, mut clear: ResMut<ClearColor>) {
    clear.0 = rgb(if particles.dark_on_light { 0xf2eee4 } else { 0x181818 });
}

fn show_dropped(
    In(files): In<Vec<PathBuf>>,
    mut particles: Single<&mut PictureParticles>,
    mut images: ResMut<Assets<Image>>,
    mut failure: ResMut<Failure>,
) {
    if let Some(path) = files.last() {
        failure.0 = open_picture(path)
            .map(|image| particles.transition_to(images.add(image)))
            .inspect_err(|message| eprintln!("error: {message}"))
            .err();
    }
}

fn wave(seconds: f32) -> Vec2 {
    let phase = seconds / STROKE_SECONDS * std::f32::consts::PI;
    Vec2::new(-0.36 * phase.cos(), 0.17 * (2.0 * phase).sin())
}

fn controls(
    mut contexts: EguiContexts,
    mut particles: Single<&mut PictureParticles>,
    server: Res<AssetServer>,
    failure: Res<Failure>,
) -> Result {
    common::controls(&mut contexts, |ui| {
        ui.horizontal(|ui| {
            for (name, path) in PICTURES {
                if ui.button(name).clicked() {
                    particles.transition_to(server.load(path));
                }
            }
        });
        ui.horizontal(|ui| {
            if ui.button("Scatter out").clicked() {
                particles.scatter_out();
            }
            if ui.button("Scatter in").clicked() {
                particles.scatter_in();
            }
        });
        common::drop_hint(ui, failure.0.as_deref(), "Drop a picture here.");
    })
}
