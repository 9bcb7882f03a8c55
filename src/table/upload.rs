//! Carries the table's changed rows to the GPU.

use bevy::{
    diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic},
    prelude::*,
    render::{
        MainWorld, Render, RenderApp, RenderSystems,
        render_asset::RenderAssets,
        render_resource::{Extent3d, TexelCopyBufferLayout},
        renderer::RenderQueue,
        texture::GpuImage,
    },
};

use super::{TABLE_IMAGE, Table, WIDTH};

const UPLOADED_BYTES: DiagnosticPath = DiagnosticPath::const_new("shaderworks/uploaded_bytes");

pub(super) fn plugin(app: &mut App) {
    app.register_diagnostic(Diagnostic::new(UPLOADED_BYTES)).add_systems(Last, measure);
    app.sub_app_mut(RenderApp)
        .init_resource::<PendingRows>()
        .add_systems(ExtractSchedule, extract_rows)
        .add_systems(Render, write_rows.in_set(RenderSystems::PrepareResources));
}

#[derive(Resource, Default)]
struct PendingRows {
    table_rows: u32,
    rows: Vec<(u32, Vec<Vec4>)>,
}

fn measure(table: Res<Table>, mut diagnostics: Diagnostics) {
    let bytes = table.dirty_rows.len() * WIDTH as usize * size_of::<Vec4>();
    diagnostics.add_measurement(&UPLOADED_BYTES, || bytes as f64);
}

fn extract_rows(mut main_world: ResMut<MainWorld>, mut pending: ResMut<PendingRows>) {
    let mut table = main_world.resource_mut::<Table>();
    pending.table_rows = table.rows();
    for row in core::mem::take(&mut table.dirty_rows) {
        let texels = &table.texels[(row * WIDTH) as usize..][..WIDTH as usize];
        pending.rows.push((row, texels.to_vec()));
    }
}

fn write_rows(
    mut pending: ResMut<PendingRows>,
    images: Res<RenderAssets<GpuImage>>,
    queue: Res<RenderQueue>,
) {
    let Some(image) = images.get(&TABLE_IMAGE).filter(|image| image.texture.height() == pending.table_rows)
    else {
        return;
    };
    for (row, texels) in pending.rows.drain(..) {
        let mut destination = image.texture.as_image_copy();
        destination.origin.y = row;
        queue.write_texture(
            destination,
            bytemuck::cast_slice(&texels),
            TexelCopyBufferLayout::default(),
            Extent3d { width: WIDTH, ..default() },
        );
    }
}
