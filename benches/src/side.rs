//! One side of a comparison: an app of its own, so that neither pays for the other's plugins.

use std::{path::Path, sync::OnceLock, time::Instant};

use bevy::{
    camera::{ImageRenderTarget, RenderTarget, ShadowLodOrigin},
    prelude::*,
    render::{diagnostic::RenderDiagnosticsPlugin, render_resource::TextureFormat},
};

use crate::{
    gpu_clock::GpuClock,
    headless::{self, Headless},
};

/// In logical pixels.
pub const SIZE: UVec2 = UVec2::new(1280, 720);

/// What holds for every side in a run.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct Options {
    /// Physical pixels to a logical one: 3 draws the same scenes at 3840 × 2160
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=6))]
    pub scale_factor: u32,
    /// Report the GPU's time for each pass too
    #[arg(long)]
    pub passes: bool,
}

pub static OPTIONS: OnceLock<Options> = OnceLock::new();

pub fn scale_factor() -> f32 {
    OPTIONS.wait().scale_factor as f32
}

fn physical_size() -> UVec2 {
    SIZE * OPTIONS.wait().scale_factor
}

/// The plugins that a scene needs, and how to spawn it at a multiple of its usual size.
#[derive(Clone, Copy)]
pub struct Scene {
    pub plugins: fn(&mut App),
    pub spawn: fn(&mut World, f32),
}

/// Frames that a scene must play before it is steady, where that is more than a few.
#[derive(Resource)]
pub struct LeadIn(pub usize);

/// `Camera3d::default()`, with its MSAA, tonemapping and dither, at (0, 0, 18) with a 35° lens.
#[derive(Resource)]
pub struct MainCamera(pub Entity);

pub struct Side {
    pub app: App,
    target: Handle<Image>,
}

impl Side {
    pub fn empty(scene: Scene) -> Result<Self> {
        let mut app = App::new();
        // bevy_hanabi turns the window back end on.
        app.add_plugins(headless::plugins(false).disable::<bevy::winit::WinitPlugin>());
        (scene.plugins)(&mut app);
        if OPTIONS.wait().passes {
            app.add_plugins(RenderDiagnosticsPlugin);
        }
        app.insert_resource(ClearColor(Color::BLACK)).start();
        // Bevy drops old messages only after a fixed step.
        app.insert_resource(Time::<Fixed>::default());
        GpuClock::install(&mut app);
        let world = app.world_mut();
        let target = world.add_asset(headless::target_image(physical_size(), TextureFormat::Rgba8UnormSrgb));
        let lens = Projection::from(PerspectiveProjection { fov: 35.0_f32.to_radians(), ..default() });
        let view = (
            Camera3d::default(),
            lens,
            Transform::from_xyz(0.0, 0.0, 18.0),
            RenderTarget::Image(ImageRenderTarget { handle: target.clone(), scale_factor: scale_factor() }),
        );
        let camera = world.spawn((view, ShadowLodOrigin)).id();
        app.insert_resource(MainCamera(camera)).settle(|_| true)?;
        Ok(Self { app, target })
    }

    pub fn new(scene: Scene, scale: f32) -> Result<Self> {
        let mut side = Self::empty(scene)?;
        side.fill(scene, scale)?;
        Ok(side)
    }

    pub fn fill(&mut self, scene: Scene, scale: f32) -> Result {
        (scene.spawn)(self.app.world_mut(), scale);
        self.app.settle(|_| true)?;
        let frames = self.app.world().get_resource::<LeadIn>().map_or(3, |lead_in| lead_in.0);
        (0..frames).try_for_each(|_| self.frame().map(drop))
    }

    /// Draws a frame, waits for the GPU, and gives the milliseconds that took.
    pub fn frame(&mut self) -> Result<f64> {
        let start = Instant::now();
        self.app.step(1.0 / 60.0)?;
        Ok(start.elapsed().as_secs_f64() * 1000.0)
    }

    pub fn save(&self, file: &Path) -> Result {
        let size = physical_size();
        Ok(image::save_buffer(file, &self.app.read(&self.target), size.x, size.y, image::ColorType::Rgba8)?)
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
