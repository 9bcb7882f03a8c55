//! The GPU's own time: for a whole frame, and for each pass.

use bevy::{
    diagnostic::DiagnosticsStore,
    prelude::*,
    render::{
        RenderApp,
        render_resource::{Buffer, BufferDescriptor, BufferUsages, MapMode, PollType},
        renderer::{RenderContext, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue},
    },
};

use crate::side::median;

/// Stamps the start and the end of each frame's passes.
#[derive(Resource)]
pub struct GpuClock {
    stamps: wgpu::QuerySet,
    resolved: Buffer,
    readable: Buffer,
}

impl GpuClock {
    /// Does nothing on a device without timestamps.
    pub fn install(app: &mut App) {
        let device = app.world().resource::<RenderDevice>().clone();
        if !device.features().contains(wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS) {
            return;
        }
        let buffer = |usage| {
            device.create_buffer(&BufferDescriptor {
                label: None,
                size: 16,
                usage,
                mapped_at_creation: false,
            })
        };
        let stamps = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        let clock = Self {
            stamps: device.wgpu_device().create_query_set(&stamps),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: buffer(BufferUsages::COPY_DST | BufferUsages::MAP_READ),
        };
        let stop = stop.after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit);
        app.sub_app_mut(RenderApp)
            .insert_resource(clock)
            .add_systems(RenderGraph, (start.before(RenderGraphSystems::Begin), stop));
    }

    /// Of the frame that has just been drawn. NaN without a clock.
    pub fn milliseconds(app: &App) -> Result<f64> {
        let world = app.sub_app(RenderApp).world();
        let Some(Self { readable, .. }) = world.get_resource() else { return Ok(f64::NAN) };
        readable.slice(..).map_async(MapMode::Read, drop);
        world.resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
        let [start, stop] = [0, 8].map(|at| readable.slice(at..at + 8).get_mapped_range()[..].try_into());
        readable.unmap();
        let ticks = u64::from_le_bytes(stop?).wrapping_sub(u64::from_le_bytes(start?));
        Ok(ticks as f64 * f64::from(world.resource::<RenderQueue>().get_timestamp_period()) / 1.0e6)
    }
}

fn start(clock: Res<GpuClock>, mut context: RenderContext) {
    context.command_encoder().write_timestamp(&clock.stamps, 0);
}

fn stop(clock: Res<GpuClock>, mut context: RenderContext) {
    let encoder = context.command_encoder();
    encoder.write_timestamp(&clock.stamps, 1);
    encoder.resolve_query_set(&clock.stamps, 0..2, &clock.resolved, 0);
    encoder.copy_buffer_to_buffer(&clock.resolved, 0, &clock.readable, 0, None);
}

/// The median of each pass that takes any time, in an app with `RenderDiagnosticsPlugin`.
pub fn passes(app: &App) -> Vec<(&str, f64)> {
    let diagnostics = app.world().resource::<DiagnosticsStore>().iter();
    let mut passes: Vec<_> = (diagnostics.filter(|pass| pass.history_len() > 0))
        .filter_map(|pass| {
            let name = pass.path().as_str().strip_prefix("render/")?.strip_suffix("/elapsed_gpu")?;
            Some((name, median(pass.values().copied().collect()))).filter(|(_, time)| *time >= 0.01)
        })
        .collect();
    passes.sort_by(|first, second| second.1.total_cmp(&first.1));
    passes
}
