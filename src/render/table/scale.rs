//! Tells shaders how large a logical pixel is, on the target of the camera being drawn.
//!
//! The tables hold the last camera's figure. Any camera with another has it copied in before its
//! passes, and the usual one put back after them.

use bevy::{
    camera::{CameraUpdateSystems, RenderTarget},
    core_pipeline::{Core2d, Core2dSystems, Core3d, Core3dSystems, upscaling::upscaling},
    ecs::entity::EntityHashMap,
    prelude::*,
    render::{
        Extract, RenderApp,
        render_asset::RenderAssets,
        renderer::{RenderContext, ViewQuery},
        sync_world::RenderEntity,
        texture::GpuImage,
    },
};

use super::{MaterialTable, ShapeTable, VIEW_ADDRESS, upload::write_between_passes};
use crate::base::{ShaderworksSystems, sanitize};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, write_usual.after(CameraUpdateSystems).after(ShaderworksSystems::Effects));
    let around = |first_pass: bevy::ecs::schedule::InternedSystemSet| {
        (write::<true>.in_set(WriteScale).before(first_pass), write::<false>.after(upscaling))
            .run_if(|scales: Res<Scales>| !scales.unusual.is_empty())
    };
    app.sub_app_mut(RenderApp)
        .init_resource::<Scales>()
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
    let usual = [Vec4::X * last.map_or(1.0, |(camera, target)| pixel_ratio(camera, target))];
    materials.write(VIEW_ADDRESS, &usual);
    shapes.write(VIEW_ADDRESS, &usual);
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct WriteScale;

#[derive(Resource, Default)]
pub(super) struct Scales {
    usual: f32,
    unusual: EntityHashMap<f32>,
}

impl Scales {
    pub(super) fn of(&self, view: Entity) -> f32 {
        self.unusual.get(&view).copied().unwrap_or(self.usual)
    }
}

fn extract(
    cameras: Extract<Query<(RenderEntity, &Camera, &RenderTarget)>>,
    table: Extract<Res<MaterialTable>>,
    mut scales: ResMut<Scales>,
) {
    let usual = table.read(VIEW_ADDRESS).x;
    let own = cameras.iter().map(|(view, camera, target)| (view, pixel_ratio(camera, target)));
    *scales = Scales { usual, unusual: own.filter(|(_, own)| *own != usual).collect() };
}

fn write<const BEGINS: bool>(
    view: ViewQuery<()>,
    scales: Res<Scales>,
    images: Res<RenderAssets<GpuImage>>,
    mut context: RenderContext,
) {
    let Some(&own) = scales.unusual.get(&view.entity()) else { return };
    let texel = [Vec4::X * if BEGINS { own } else { scales.usual }];
    for table in [MaterialTable::IMAGE, ShapeTable::IMAGE].iter().filter_map(|table| images.get(table)) {
        write_between_passes(&mut context, table, VIEW_ADDRESS, &texel);
    }
}
