//! Tells shaders how large a logical pixel is, on the target of the camera being drawn.
//!
//! The tables hold the last camera's figure. Any camera with another has it copied in before its
//! passes, and the usual one put back after them.

use bevy::{
    camera::{CameraUpdateSystems, RenderTarget},
    core_pipeline::{Core2d, Core2dSystems, Core3d, Core3dSystems, upscaling::upscaling},
    prelude::*,
    render::{
        Extract, RenderApp,
        render_asset::RenderAssets,
        renderer::{RenderContext, ViewQuery},
        sync_world::RenderEntity,
        texture::GpuImage,
    },
};

use super::{MaterialTable, SCALE_FACTOR_ADDRESS, ShapeTable, view::write_between_passes};
use crate::base::{ShaderworksSystems, sanitize};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, write_usual.after(CameraUpdateSystems).after(ShaderworksSystems::Effects));
    let around = |first_pass: bevy::ecs::schedule::InternedSystemSet| {
        (write::<true>.before(first_pass), write::<false>.after(upscaling))
            .run_if(any_with_component::<UnusualScale>)
    };
    app.sub_app_mut(RenderApp)
        .add_systems(ExtractSchedule, extract)
        .add_systems(Core3d, around(Core3dSystems::Prepass.intern()))
        .add_systems(Core2d, around(Core2dSystems::MainPass.intern()));
}

/// Physical pixels in a logical one, on a camera's target.
pub(crate) fn pixel_ratio(camera: &Camera, target: &RenderTarget) -> f32 {
    match target {
        // The camera's own figure lags behind a change of this one.
        RenderTarget::Image(image) => sanitize::within(image.scale_factor, 0.01, 100.0),
        _ => camera.target_scaling_factor().unwrap_or(1.0),
    }
}

fn write_usual(
    cameras: Query<(&Camera, &RenderTarget)>,
    mut materials: ResMut<MaterialTable>,
    mut shapes: ResMut<ShapeTable>,
) {
    let last = cameras.iter().filter(|(camera, _)| camera.is_active).max_by_key(|(camera, _)| camera.order);
    let usual = [Vec4::splat(last.map_or(1.0, |(camera, target)| pixel_ratio(camera, target)))];
    materials.write(SCALE_FACTOR_ADDRESS, &usual);
    shapes.write(SCALE_FACTOR_ADDRESS, &usual);
}

#[derive(Component)]
struct UnusualScale {
    own: f32,
    usual: f32,
}

fn extract(
    mut commands: Commands,
    cameras: Extract<Query<(RenderEntity, &Camera, &RenderTarget)>>,
    table: Extract<Res<MaterialTable>>,
    earlier: Query<Entity, With<UnusualScale>>,
) {
    for view in &earlier {
        commands.entity(view).try_remove::<UnusualScale>();
    }
    let usual = table.read(SCALE_FACTOR_ADDRESS).x;
    for (view, camera, target) in &cameras {
        let own = pixel_ratio(camera, target);
        if own != usual {
            commands.entity(view).try_insert(UnusualScale { own, usual });
        }
    }
}

fn write<const BEGINS: bool>(
    view: ViewQuery<&UnusualScale>,
    images: Res<RenderAssets<GpuImage>>,
    mut context: RenderContext,
) {
    let scale = view.into_inner();
    let texel = [Vec4::splat(if BEGINS { scale.own } else { scale.usual })];
    for table in [MaterialTable::IMAGE, ShapeTable::IMAGE].iter().filter_map(|table| images.get(table)) {
        write_between_passes(&mut context, table, SCALE_FACTOR_ADDRESS, &texel);
    }
}
