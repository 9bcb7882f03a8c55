//! Carries a table's changed rows to the GPU.

use bevy::{
    diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic},
    prelude::*,
    render::{
        MainWorld, Render, RenderApp, RenderStartup, RenderSystems,
        render_asset::RenderAssets,
        render_resource::{
            BufferInitDescriptor, BufferUsages, Extent3d, TexelCopyBufferInfo, TexelCopyBufferLayout,
        },
        renderer::{RenderContext, RenderQueue},
        texture::GpuImage,
    },
};

use super::{MaterialTable, ShapeTable, Table, WIDTH};

const UPLOADED_BYTES: DiagnosticPath = DiagnosticPath::const_new("shaderworks/uploaded_bytes");

pub(super) fn diagnostic(app: &mut App) {
    app.register_diagnostic(Diagnostic::new(UPLOADED_BYTES)).add_systems(Last, measure);
}

pub(super) fn plugin<const GROWS: bool>(app: &mut App) {
    // `RenderStartup` runs again for the device that replaces a lost one, whose textures are blank.
    let start_afresh = |mut pending: ResMut<PendingRows<GROWS>>| pending.needs_all = true;
    app.sub_app_mut(RenderApp)
        .init_resource::<PendingRows<GROWS>>()
        .add_systems(RenderStartup, start_afresh)
        .add_systems(ExtractSchedule, extract_rows::<GROWS>)
        .add_systems(Render, write_rows::<GROWS>.in_set(RenderSystems::PrepareResources));
}

#[derive(Resource, Default)]
struct PendingRows<const GROWS: bool> {
    texture_rows: u32,
    /// Each run of neighbouring rows, after the number of its first.
    rows: Vec<(u32, Vec<Vec4>)>,
    needs_all: bool,
}

fn measure(materials: Res<MaterialTable>, shapes: Res<ShapeTable>, mut diagnostics: Diagnostics) {
    let rows = materials.dirty_rows.iter().chain(&shapes.dirty_rows).filter(|is_dirty| **is_dirty).count();
    diagnostics.add_measurement(&UPLOADED_BYTES, || (rows * WIDTH as usize * size_of::<Vec4>()) as f64);
}

fn extract_rows<const GROWS: bool>(
    mut main_world: ResMut<MainWorld>,
    mut pending: ResMut<PendingRows<GROWS>>,
) {
    let mut table = main_world.resource_mut::<Table<GROWS>>();
    if core::mem::take(&mut pending.needs_all) || pending.texture_rows != table.texture_rows {
        pending.rows.clear();
        table.dirty_rows = vec![true; table.rows() as usize];
    }
    pending.texture_rows = table.texture_rows;
    let dirty: Vec<_> = (0..)
        .zip(table.dirty_rows.drain(..))
        .filter_map(|(row, is_dirty): (u32, _)| is_dirty.then_some(row))
        .collect();
    for run in dirty.chunk_by(|row, next| row + 1 == *next) {
        let texels = &table.texels[(run[0] * WIDTH) as usize..][..run.len() * WIDTH as usize];
        pending.rows.push((run[0], texels.to_vec()));
    }
}

fn write_rows<const GROWS: bool>(
    mut pending: ResMut<PendingRows<GROWS>>,
    images: Res<RenderAssets<GpuImage>>,
    queue: Res<RenderQueue>,
) {
    let image = images.get(&Table::<GROWS>::IMAGE);
    let Some(image) = image.filter(|image| image.texture.height() == pending.texture_rows) else { return };
    for (row, texels) in pending.rows.drain(..) {
        let mut destination = image.texture.as_image_copy();
        destination.origin.y = row;
        queue.write_texture(
            destination,
            bytemuck::cast_slice(&texels),
            TexelCopyBufferLayout { bytes_per_row: Some(WIDTH * size_of::<Vec4>() as u32), ..default() },
            Extent3d { width: WIDTH, height: texels.len() as u32 / WIDTH, ..default() },
        );
    }
}

/// Writing through the queue would not do: that lands before the whole frame.
pub(super) fn write_between_passes(
    context: &mut RenderContext,
    table: &GpuImage,
    address: u32,
    texels: &[Vec4],
) {
    let buffer = context.render_device().create_buffer_with_data(&BufferInitDescriptor {
        label: Some("view_values"),
        contents: bytemuck::cast_slice(texels),
        usage: BufferUsages::COPY_SRC,
    });
    let mut destination = table.texture.as_image_copy();
    destination.origin.x = address;
    context.command_encoder().copy_buffer_to_texture(
        TexelCopyBufferInfo { buffer: &buffer, layout: default() },
        destination,
        Extent3d { width: texels.len() as u32, ..default() },
    );
}
