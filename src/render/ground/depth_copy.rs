//! Copies the depth of each camera that sees a marker, just before its see-through meshes, to one image that
//! they can bind.
//!
//! Bevy's own way is a depth prepass, which draws the scene twice and does not work on WebGL2.

use core::time::Duration;

use bevy::{
    asset::uuid_handle,
    core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_asset::RenderAssets,
        render_resource::*,
        renderer::RenderDevice,
        texture::{CachedTexture, GpuImage},
    },
};

use super::{
    OnGround,
    markers::{Markers, any_in_view},
};
use crate::{
    base::{EffectSteps, Step, ever_spawned, texture},
    render::{
        Stage,
        plan::{Onto, Pass, Planner},
        redraw::{Layer, Redraws},
        survey::{PlanSurveys, Surveys},
    },
};

pub(crate) const SCENE_DEPTH: Handle<Image> = uuid_handle!("0d7b52e8-c36a-4f91-b5e4-a819c2f7d630");
/// The image grows in steps, so that dragging a window's edge seldom replaces it.
const GROWTH: u32 = 128;
/// It is kept this long after the last marker, since pulses come and go.
const KEPT: Duration = Duration::from_secs(30);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SceneDepth>()
        .add_systems(EffectSteps, fit.run_if(ever_spawned::<OnGround>).in_set(Step::Simulate));
    let plan = plan.run_if(any_in_view).in_set(RenderSystems::PrepareBindGroups).after(PlanSurveys);
    app.sub_app_mut(RenderApp).add_systems(Render, plan);
}

#[derive(Resource, Default)]
pub(crate) struct SceneDepth {
    size: UVec2,
    was_replaced: bool,
    last_wanted: Duration,
}

fn fit(
    mut scene: ResMut<SceneDepth>,
    markers: Query<(), With<OnGround>>,
    cameras: Query<&Camera, With<Camera3d>>,
    (device, time): (Res<RenderDevice>, Res<Time<Real>>),
    mut images: ResMut<Assets<Image>>,
) -> Result {
    let mut size = if time.elapsed().saturating_sub(scene.last_wanted) > KEPT {
        UVec2::ONE
    } else {
        scene.size.max(UVec2::ONE)
    };
    if !markers.is_empty() {
        let limit = device.limits().max_texture_dimension_2d;
        let targets =
            cameras.iter().filter(|camera| camera.is_active).filter_map(Camera::physical_target_size);
        size = targets
            .map(|size| size.map(|side| side.next_multiple_of(GROWTH).min(limit)))
            .fold(size, UVec2::max);
        scene.last_wanted = time.elapsed();
    }
    scene.was_replaced = core::mem::replace(&mut scene.size, size) != size;
    if scene.was_replaced {
        let mut image = texture(size, TextureFormat::R32Float, None);
        image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
        images.insert(&SCENE_DEPTH, image)?;
    }
    Ok(())
}

/// A run condition: [`SCENE_DEPTH`] is another texture since this frame.
pub(crate) fn was_replaced(scene: Res<SceneDepth>) -> bool {
    scene.was_replaced
}

fn plan(
    (markers, surveys, redraws): (Res<Markers>, Res<Surveys>, Res<Redraws>),
    images: Res<RenderAssets<GpuImage>>,
    mut planner: Planner,
) {
    let Some(copy) = images.get(&SCENE_DEPTH) else { return };
    for &view in markers.views.keys() {
        let findings = surveys.views.get(&view).and_then(|survey| survey.findings.as_ref());
        // For a frame after a resize, the image may be the smaller.
        let plan = planner.plan(view, Stage::Ground).filter(|plan| plan.size.cmple(copy.size_2d()).all());
        let Some((findings, mut plan)) = findings.zip(plan) else { continue };
        let water = match redraws.jobs(view, Layer::Water).next() {
            Some(job) => plan.depth(job),
            None => plan.texture("no_water", UVec2::ONE, CORE_3D_DEPTH_FORMAT, 1),
        };
        plan.pass(Pass {
            shader: "render/ground/copy_depth.wgsl",
            defs: findings.defs(),
            uniform: &plan.uniform(&Vec4::ZERO),
            textures: &[
                findings.live_depth.as_ref().unwrap_or(&findings.depth),
                &findings.identities,
                &water,
            ],
            onto: Onto::Textures(vec![CachedTexture {
                texture: copy.texture.clone(),
                default_view: copy.texture_view.clone(),
            }]),
        });
    }
}
