//! Writes an example's picture, or its frames, without a window.

use std::{path::Path, time::Duration};

use bevy::{camera::RenderTarget, log::Level, prelude::*, render::render_resource::TextureFormat};
use bevy_shaderworks::PictureParticles;

use super::{
    Flags, LeadIn, Unfinished, fail,
    headless::{self, Headless},
    version::OnAdd,
};

const FRAME_SECONDS: f64 = 1.0 / 30.0;

#[derive(Resource)]
struct Target(Handle<Image>);

pub fn plugin(app: &mut App) {
    app.add_observer(aim_at_target).set_runner(|mut app| {
        if let Err(message) = run(&mut app) {
            // Bevy may log a failed load a frame before the example hears of it, and says it better.
            app.update();
            fail(message);
        }
        AppExit::Success
    });
}

fn aim_at_target(
    added: OnAdd<Camera>,
    mut commands: Commands,
    targets: Query<&RenderTarget>,
    target: Res<Target>,
) {
    if matches!(targets.get(added.entity), Ok(RenderTarget::Window(_))) {
        commands.entity(added.entity).insert((
            RenderTarget::from(target.0.clone()),
            IsDefaultUiCamera,
            bevy::camera::ShadowLodOrigin,
        ));
    }
}

fn is_loaded(world: &mut World) -> bool {
    let mut users = world.query::<(Option<&Mesh3d>, Option<&PictureParticles>, Has<Unfinished>)>();
    let server = world.resource::<AssetServer>();
    users.iter(world).all(|(mesh, particles, is_unfinished)| {
        !is_unfinished
            && mesh.is_none_or(|mesh| !server.load_state(&mesh.0).is_loading())
            && particles.is_none_or(|particles| !particles.is_preparing())
    })
}

fn run(app: &mut App) -> Result<(), String> {
    let flags = app.world().resource::<Flags>().clone();
    let file = &flags.output().unwrap_or_default();
    let target = app.world_mut().add_asset(headless::target_image(flags.size, TextureFormat::Rgba8UnormSrgb));
    app.insert_resource(Target(target.clone())).start();
    app.settle(is_loaded)?;

    let lead_in = Duration::from_secs_f32(app.world().resource::<LeadIn>().0);
    app.world_mut().resource_mut::<Time<Virtual>>().advance_by(flags.time.saturating_sub(lead_in));
    for _ in 0..(lead_in.as_secs_f64() / FRAME_SECONDS).round() as u32 {
        app.step(FRAME_SECONDS)?;
    }
    app.settle(is_loaded)?;

    let save = |app: &App, file: &Path| {
        let pixels: Vec<_> = app.read(&target).chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
        let written = image::save_buffer(file, &pixels, flags.size.x, flags.size.y, image::ColorType::Rgb8);
        written.map_err(|error| format!("cannot write {}: {error}", file.display()))
    };
    if let Some(frames) = flags.frames {
        let numbered = |frame| {
            let (stem, extension) =
                (file.file_stem().unwrap_or_default(), file.extension().unwrap_or_default());
            file.with_file_name(format!("{}_{frame:04}.{}", stem.display(), extension.display()))
        };
        for frame in indicatif::ProgressIterator::progress(0..frames) {
            if !is_loaded(app.world_mut()) {
                app.settle(is_loaded)?;
            }
            save(app, &numbered(frame))?;
            app.step(FRAME_SECONDS)?;
        }
        println!("Wrote {} to {}", numbered(0).display(), numbered(frames - 1).display());
    } else {
        save(app, file)?;
        println!(
            "{} {}",
            if flags.wants_screenshot() { "Wrote" } else { "There is no display, so the picture is in" },
            file.display()
        );
    }
    // That the driver is a software one is not news.
    for warning in
        headless::take_logs(Level::WARN).iter().filter(|warning| !warning.contains("software rendering"))
    {
        eprintln!("warning: {warning}");
    }
    Ok(())
}
