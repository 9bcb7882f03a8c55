//! Main-world CPU time, draw calls and memory.

use std::{
    alloc::System,
    sync::atomic::{AtomicUsize, Ordering},
    time::Instant,
};

use bevy::{app::AnimationSystems, camera::CameraUpdateSystems, prelude::*, render::renderer::RenderDevice};
use bevy_shaderworks::ShaderworksSystems;
use cap::Cap;

use crate::{
    cases::{Case, Counted},
    side::{Side, median},
};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// Each size gets a new process, so that nothing is left of the last.
pub fn report(case: &Case) -> Result {
    for scale in if case.scales { &["1", "10"][..] } else { &["1"] } {
        if !std::process::Command::new(std::env::current_exe()?)
            .args([case.name, "--scale", scale])
            .status()?
            .success()
        {
            return Err(format!("{} failed at {scale} times its size", case.name).into());
        }
    }
    Ok(())
}

/// wgpu logs each draw command that it encodes.
struct DrawCounter(AtomicUsize);

impl log::Log for DrawCounter {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        let text = record.args().to_string();
        if text.starts_with("RenderPass::draw") || text.starts_with("RenderPass::multi_draw") {
            self.0.fetch_add(1, Ordering::Relaxed);
        }
    }

    fn flush(&self) {}
}

static DRAWS: DrawCounter = DrawCounter(AtomicUsize::new(0));

/// The milliseconds that a part of each frame took.
#[derive(Resource, Default)]
pub struct Times<const ONLY_EFFECTS: bool>(Option<Instant>, pub Vec<f64>);

pub type MainWorldTimes = Times<false>;
type EffectTimes = Times<true>;

/// These are exclusive, as our steps are, so that all three run on one thread.
impl<const ONLY_EFFECTS: bool> Times<ONLY_EFFECTS> {
    fn start(world: &mut World) {
        world.resource_mut::<Self>().0 = Some(Instant::now());
    }

    fn stop(world: &mut World) {
        let Self(start, times) = &mut *world.resource_mut::<Self>();
        times.extend(start.map(|start| start.elapsed().as_secs_f64() * 1000.0));
    }
}

fn time_effects(app: &mut App) {
    let start = EffectTimes::start
        .after(AnimationSystems)
        .after(CameraUpdateSystems)
        .before(ShaderworksSystems::Effects);
    let stop = EffectTimes::stop.after(ShaderworksSystems::Effects).before(TransformSystems::Propagate);
    app.init_resource::<EffectTimes>().add_systems(PostUpdate, (start, stop));
}

pub fn time_main_world(app: &mut App) {
    app.init_resource::<MainWorldTimes>()
        .add_systems(First, MainWorldTimes::start)
        .add_systems(Last, MainWorldTimes::stop);
}

/// The heap, and the GPU's buffers and textures. The resident size would mostly show a software
/// driver's own queue of triangles.
pub fn megabytes(side: &Side) -> f64 {
    let report = side.app.world().resource::<RenderDevice>().wgpu_device().generate_allocator_report();
    let gpu = report.map_or(f64::NAN, |report| report.total_allocated_bytes as f64);
    (HEAP.allocated() as f64 + gpu) / 1.0e6
}

fn draws(side: &mut Side) -> Result<usize> {
    log::set_max_level(log::LevelFilter::Trace);
    side.frame()?;
    log::set_max_level(log::LevelFilter::Off);
    Ok(DRAWS.0.swap(0, Ordering::Relaxed))
}

fn despawn_counted(side: &mut Side) -> Result {
    let world = side.app.world_mut();
    for entity in world.query_filtered::<Entity, With<Counted>>().iter(world).collect::<Vec<_>>() {
        world.despawn(entity);
    }
    (0..8).try_for_each(|_| side.frame().map(drop))
}

pub fn measure(case: &Case, scale: f32) -> Result {
    log::set_logger(&DRAWS).map_err(|error| error.to_string())?;
    let mut side = Side::empty(case.ours)?;
    let (empty_draws, empty_memory) = (draws(&mut side)?, megabytes(&side));
    // A few first, so that compiled shaders are not counted as the cost of many.
    if case.scales {
        side.fill(case.ours, 0.002)?;
        despawn_counted(&mut side)?;
    }
    let few_memory = megabytes(&side);
    side.fill(case.ours, scale)?;

    time_main_world(&mut side.app);
    time_effects(&mut side.app);
    (0..if scale > 1.0 { 5 } else { 25 }).try_for_each(|_| side.frame().map(drop))?;
    let effects = median(side.app.world().resource::<EffectTimes>().1.clone());
    let main = median(side.app.world().resource::<MainWorldTimes>().1.clone());
    let memory = megabytes(&side);
    let draw_calls = draws(&mut side)?.saturating_sub(empty_draws);
    despawn_counted(&mut side)?;
    println!(
        "{} size={scale}x main_world_ms={main:.2} effects_ms={effects:.2} draw_calls={draw_calls} mb_over_empty={:.1} mb_over_a_few={:.1} mb_kept={:.1}",
        case.name,
        memory - empty_memory,
        memory - few_memory,
        megabytes(&side) - few_memory,
    );
    Ok(())
}
