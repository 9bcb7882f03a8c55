//! A picture made of discs, which scatter as you point. The pointer paints a fading trail, shown in the
//! corner, and the vertex shader lifts the discs that lie on it. They morph into other pictures, a word or a
//! model. Drop a picture on the window to see your own.

mod common;

use std::path::{Path, PathBuf};

use bevy::{
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use bevy_shaderworks::prelude::*;
use clap::Parser;
use common::{
    ExamplePlugin, Flags, LeadIn, files, framing,
    tuning::{self, Tuning},
};
use image::ImageDecoder;

const TOUR_PAUSE: f32 = 0.7;
const MAX_MEGABYTES: u64 = 256;
const MAX_DECODED_MEGABYTES: u64 = 512;
/// Larger pictures are shrunk: no grid shows more, and every GPU takes this size.
const MAX_SIDE: u32 = 2048;
const STROKE_SECONDS: f32 = 0.9;

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// Show this PNG, JPEG or WebP file
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Sweep a scripted pointer across the picture
    #[arg(long)]
    stroke: bool,
    /// Morph from each figure to the next, in colour
    #[arg(long)]
    tour: bool,
}

#[derive(Resource)]
struct Figures(Vec<(&'static str, ParticleFigure)>);

#[derive(Resource, Default)]
struct Failure(Option<String>);

fn main() -> AppExit {
    let Arguments { flags, picture, stroke, tour } = common::flags::parse();
    let mut app = App::new();
    app.add_plugins((ExamplePlugin(flags), framing::plugin, ShaderworksPlugins))
        .init_resource::<Failure>()
        .insert_resource(common::Hint(
            "Sweep the pointer over the discs. The square in the corner is its trail.",
        ))
        .insert_resource(framing::Framing { aspect: 1.0, pointer_is_the_effect: true })
        .add_systems(Startup, (spawn_particles, spawn_view))
        .add_systems(Update, (show_trail, match_background, files::dropped.pipe(show_dropped)))
        .add_systems(EguiPrimaryContextPass, controls)
        .tune::<PictureParticles>("Particles")
        .tune::<TrailMap>("Particles")
        .offer::<PictureParticles>("Particles");
    if let Some(path) = picture {
        let picture =
            app.world_mut().add_asset(open_picture(&path).unwrap_or_else(|message| common::fail(message)));
        app.add_systems(PostStartup, move |mut particles: Single<&mut PictureParticles>| {
            particles.picture = picture.clone()
        });
    }
    if tour {
        app.add_systems(Startup, begin_tour.after(spawn_particles)).add_systems(Update, go_on_tour);
    }
    if stroke {
        common::stroke::add(app.insert_resource(LeadIn(STROKE_SECONDS)), wave);
    }
    app.run()
}

fn spawn_particles(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Name::new("Particles"), PictureParticles::new(assets.load("pictures/camera.png"))));
    let picture = |path: &'static str| ParticleFigure::from(assets.load(path));
    let word = ParticleFigure::Text {
        text: "SHADER\nWORKS".into(),
        font: default(),
        color: Color::srgb_u8(0xff, 0xc8, 0x57),
    };
    commands.insert_resource(Figures(vec![
        ("Words", word),
        ("Astronaut", picture("pictures/astronaut.jpg")),
        ("Knot", ParticleFigure::bare_mesh(assets.add(painted_knot()))),
        ("Coffee", picture("pictures/coffee.jpg")),
        ("Camera", picture("pictures/camera.png")),
    ]));
}

/// Particles are unlit, so its light is in its colours.
fn painted_knot() -> Mesh {
    let knot = torus_knot();
    let [positions, normals] = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL]
        .map(|name| knot.attribute(name).and_then(|values| values.as_float3()).unwrap_or_default());
    let paint = |(position, normal): (&[f32; 3], &[f32; 3])| {
        let light = 0.5 + 0.5 * Vec3::from(*normal).dot(Vec3::new(-0.4, 0.7, 0.6));
        let hue = position[1].atan2(position[0]).to_degrees();
        Color::oklch(0.25 + 0.65 * light, 0.15 * light.sqrt(), hue).to_linear().to_f32_array()
    };
    let colors: Vec<_> = positions.iter().zip(normals).map(paint).collect();
    knot.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
}

fn begin_tour(mut particles: Single<&mut PictureParticles>, figures: Res<Figures>) {
    **particles = PictureParticles::of(figures.0[0].1.clone());
}

fn go_on_tour(
    mut particles: Single<&mut PictureParticles>,
    figures: Res<Figures>,
    time: Res<Time>,
    mut stop: Local<(usize, f32)>,
) {
    let (index, rested) = &mut *stop;
    *rested = if particles.is_transitioning() { 0.0 } else { *rested + time.delta_secs() };
    if *rested > TOUR_PAUSE {
        *index = (*index + 1) % figures.0.len();
        particles.morph_to(figures.0[*index].1.clone());
    }
}

fn spawn_view(mut commands: Commands) {
    commands.spawn((
        Camera3d::default(),
        (Tonemapping::None, DebandDither::Disabled),
        Projection::from(PerspectiveProjection { fov: 35_f32.to_radians(), ..default() }),
        Transform::from_xyz(0.0, 0.0, 18.0),
    ));
    commands.spawn((
        ImageNode::default(),
        Node { width: px(256), max_width: vw(12), aspect_ratio: Some(1.0), ..default() },
        Pickable::IGNORE,
    ));
}

/// Goes by the file's contents, not its name, and turns a photograph upright.
fn open_picture(path: &Path) -> Result<Image, String> {
    let bytes = files::read(path, MAX_MEGABYTES)?;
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

fn show_trail(trail: Single<&TrailImages, Changed<TrailImages>>, mut corner: Single<&mut ImageNode>) {
    corner.image = trail.strength().clone();
}

fn match_background(particles: Single<&PictureParticles>, mut clear: ResMut<ClearColor>) {
    clear.0 = if particles.dark_on_light {
        Color::srgb_u8(0xf2, 0xee, 0xe4)
    } else {
        Color::srgb_u8(0x18, 0x18, 0x18)
    };
}

fn show_dropped(
    In(file): In<Option<PathBuf>>,
    mut particles: Single<&mut PictureParticles>,
    mut images: ResMut<Assets<Image>>,
    mut failure: ResMut<Failure>,
) {
    if let Some(path) = &file {
        failure.0 = open_picture(path)
            .map(|image| particles.morph_to(images.add(image)))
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
    figures: Res<Figures>,
    failure: Res<Failure>,
) -> Result {
    tuning::controls(&mut contexts, |ui| {
        ui.horizontal(|ui| {
            for (name, figure) in &figures.0 {
                if ui.button(*name).clicked() {
                    particles.morph_to(figure.clone());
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
        files::drop_hint(ui, failure.0.as_deref(), "Drop a picture here.");
    })
}
