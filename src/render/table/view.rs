//! The texels that differ from one camera to the next.
//!
//! Bevy has no way to add to a view's bindings. But it draws one view at a time, so a camera's
//! values are copied into the table before its passes, and wiped after them.

use bevy::{
    core_pipeline::{Core3d, Core3dSystems, tonemapping::Tonemapping},
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        camera::ExtractedCamera,
        render_asset::RenderAssets,
        renderer::{RenderContext, ViewQuery},
        texture::GpuImage,
    },
};

use super::{
    MaterialTable, VIEW_ADDRESS,
    scale::{Scales, WriteScale},
    upload::write_between_passes,
};

/// On a 3D view in the render world.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct ViewValues {
    /// Materials with the def `EXACT_ON_REQUEST` are not tonemapped.
    pub(crate) exact_colors: bool,
    /// These are for `view_surroundings` and `view_setting` in table.wgsl.
    pub(crate) surroundings: Vec2,
    pub(crate) settings: [Vec4; 2],
}

impl ViewValues {
    /// To be called in each frame's extraction.
    pub(crate) fn edit(mut view: EntityCommands, edit: impl FnOnce(&mut Self) + Send + 'static) {
        view.queue_silenced(|mut view: EntityWorldMut| {
            edit(&mut view.entry::<Self>().or_default().get_mut())
        });
    }
}

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .add_systems(
            Render,
            (skip_tonemapping_pass.in_set(RenderSystems::Queue), forget.in_set(RenderSystems::Cleanup))
                .distributive_run_if(any_with_component::<ViewValues>),
        )
        .add_systems(
            Core3d,
            (
                write::<true>.after(WriteScale).before(Core3dSystems::Prepass),
                write::<false>.in_set(Core3dSystems::EarlyPostProcess),
            )
                .run_if(any_with_component::<ViewValues>),
        );
}

fn forget(mut commands: Commands, views: Query<Entity, With<ViewValues>>) {
    for view in &views {
        commands.entity(view).remove::<ViewValues>();
    }
}

/// An HDR camera tonemaps in a pass over everything, which no material can opt out of. This edits
/// the renderer's copy of the component, which the next frame replaces.
fn skip_tonemapping_pass(mut views: Query<(&ViewValues, &ExtractedCamera, &mut Tonemapping)>) {
    for (values, camera, mut tonemapping) in &mut views {
        if values.exact_colors && camera.hdr {
            *tonemapping = Tonemapping::None;
        }
    }
}

fn write<const BEGINS: bool>(
    view: ViewQuery<&ViewValues>,
    scales: Res<Scales>,
    images: Res<RenderAssets<GpuImage>>,
    mut context: RenderContext,
) {
    let scale = scales.of(view.entity());
    let ViewValues { exact_colors, surroundings, settings: [first, second] } =
        if BEGINS { *view.into_inner() } else { default() };
    let texels = [Vec4::new(scale, f32::from(exact_colors), surroundings.x, surroundings.y), first, second];
    if let Some(table) = images.get(&MaterialTable::IMAGE) {
        write_between_passes(&mut context, table, VIEW_ADDRESS, &texels);
    }
}
