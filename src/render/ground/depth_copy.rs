//! Copies each camera's depth, just before its see-through meshes, to one image that they can bind.
//!
//! Bevy's own way is a depth prepass, which draws the scene twice and does not work on WebGL2.

use bevy::{
    asset::uuid_handle,
    core_pipeline::{
        Core3d, Core3dSystems, FullscreenShader,
        core_3d::{main_opaque_pass_3d, main_transparent_pass_3d},
    },
    pbr::main_transmissive_pass_3d,
    prelude::*,
    render::{
        Render, RenderApp, RenderStartup, RenderSystems,
        camera::ExtractedCamera,
        extract_resource::ExtractResourcePlugin,
        render_asset::RenderAssets,
        render_resource::*,
        renderer::{RenderAdapterInfo, RenderContext, RenderDevice, ViewQuery},
        texture::GpuImage,
    },
    shader::ShaderDefVal,
};

use super::OnGround;
use crate::{
    base::{EffectSteps, Step, Warnings, ever_spawned, load_shader, shader, texture},
    render::depth,
    version::{ViewDepth, depth_texture, depth_view, extract_by_cloning},
};

pub(crate) const SCENE_DEPTH: Handle<Image> = uuid_handle!("0d7b52e8-c36a-4f91-b5e4-a819c2f7d630");
const FORMAT: TextureFormat = TextureFormat::R32Float;
/// The image grows in steps, so that dragging a window's edge seldom replaces it.
const GROWTH: u32 = 128;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SceneDepth>()
        .add_plugins(ExtractResourcePlugin::<SceneDepth>::default())
        .add_systems(EffectSteps, fit.run_if(ever_spawned::<OnGround>).in_set(Step::Simulate));
    let is_wanted = |scene: Res<SceneDepth>| scene.is_wanted;
    app.sub_app_mut(RenderApp)
        .init_resource::<SceneDepth>()
        .add_systems(RenderStartup, queue_pipelines)
        .add_systems(Render, make_readable.run_if(is_wanted).in_set(RenderSystems::PrepareViews))
        .add_systems(
            Core3d,
            copy.run_if(is_wanted)
                .in_set(Core3dSystems::MainPass)
                .after(main_opaque_pass_3d)
                .after(main_transmissive_pass_3d)
                .before(main_transparent_pass_3d),
        );
}

#[derive(Resource, Clone, Default)]
pub(crate) struct SceneDepth {
    is_wanted: bool,
    size: UVec2,
    was_replaced: bool,
    /// The most that a camera may have for its depth to be read.
    pub(crate) max_samples: u32,
}

extract_by_cloning!(SceneDepth);

fn fit(
    mut scene: ResMut<SceneDepth>,
    markings: Query<(), With<OnGround>>,
    cameras: Query<(&Camera, &Msaa), With<Camera3d>>,
    (device, adapter): (Res<RenderDevice>, Res<RenderAdapterInfo>),
    mut images: ResMut<Assets<Image>>,
    mut warnings: ResMut<Warnings>,
) -> Result {
    scene.is_wanted = !markings.is_empty();
    scene.max_samples = if depth::reads_multisampled(&device, &adapter) { u32::MAX } else { 1 };
    let cameras = || cameras.iter().filter(|(camera, _)| camera.is_active && !markings.is_empty());
    if cameras().any(|(_, msaa)| msaa.samples() > scene.max_samples) {
        warnings.once(
            "`OnGround` is drawn flat, because WebGL2 cannot read multisampled depth. Put `Msaa::Off` on the camera".into(),
        );
    }
    let needed =
        cameras().filter_map(|(camera, _)| camera.physical_target_size()).fold(UVec2::ONE, UVec2::max);
    scene.was_replaced = needed.cmpgt(scene.size).any();
    if scene.was_replaced {
        let limit = device.limits().max_texture_dimension_2d;
        scene.size = scene.size.max(needed.map(|side| side.next_multiple_of(GROWTH).min(limit)));
        let mut image = texture(scene.size, FORMAT, None);
        image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
        images.insert(&SCENE_DEPTH, image)?;
    }
    Ok(())
}

/// A run condition: [`SCENE_DEPTH`] is another texture since this frame.
pub(crate) fn was_replaced(scene: Res<SceneDepth>) -> bool {
    scene.was_replaced
}

fn make_readable(mut cameras: Query<(&mut Camera3d, &Msaa)>, scene: Res<SceneDepth>) {
    for (mut camera, _) in cameras.iter_mut().filter(|(_, msaa)| msaa.samples() <= scene.max_samples) {
        depth::make_readable(&mut camera);
    }
}

#[derive(Resource)]
struct CopyPipelines {
    /// For one sample to a pixel, and then for several where they can be read.
    kinds: Vec<(BindGroupLayoutDescriptor, CachedRenderPipelineId)>,
    nearest: Sampler,
}

fn queue_pipelines(
    mut commands: Commands,
    (assets, fullscreen, cache): (Res<AssetServer>, Res<FullscreenShader>, Res<PipelineCache>),
    (device, adapter): (Res<RenderDevice>, Res<RenderAdapterInfo>),
) {
    let queue = |is_multisampled: bool| {
        let entries = BindGroupLayoutEntries::sequential(
            ShaderStages::FRAGMENT,
            (depth::binding(is_multisampled), depth::sampler_binding()),
        );
        let layout = BindGroupLayoutDescriptor::new("copy_depth", &entries);
        let pipeline = cache.queue_render_pipeline(RenderPipelineDescriptor {
            label: Some("copy_depth".into()),
            layout: vec![layout.clone()],
            vertex: fullscreen.to_vertex_state(),
            fragment: Some(FragmentState {
                shader: load_shader(&assets, shader("render/ground/copy_depth.wgsl")),
                shader_defs: is_multisampled
                    .then(|| ShaderDefVal::from("MULTISAMPLED"))
                    .into_iter()
                    .collect(),
                targets: vec![Some(FORMAT.into())],
                ..default()
            }),
            ..default()
        });
        (layout, pipeline)
    };
    let kinds =
        [false, true].into_iter().filter(|several| !several || depth::reads_multisampled(&device, &adapter));
    commands.insert_resource(CopyPipelines {
        kinds: kinds.map(queue).collect(),
        nearest: depth::nearest_sampler(&device),
    });
}

fn copy(
    view: ViewQuery<(&ViewDepth, &ExtractedCamera)>,
    (pipelines, cache): (Res<CopyPipelines>, Res<PipelineCache>),
    images: Res<RenderAssets<GpuImage>>,
    mut context: RenderContext,
) {
    let (depth, camera) = view.into_inner();
    let Some((layout, pipeline)) = pipelines.kinds.get(usize::from(depth_texture(depth).sample_count() > 1))
    else {
        return;
    };
    let (Some(pipeline), Some(copy)) = (cache.get_render_pipeline(*pipeline), images.get(&SCENE_DEPTH))
    else {
        return;
    };
    let layout = cache.get_bind_group_layout(layout);
    let group = context.render_device().create_bind_group(
        "copy_depth",
        &layout,
        &BindGroupEntries::sequential((depth_view(depth), &pipelines.nearest)),
    );
    let target = RenderPassColorAttachment {
        view: &copy.texture_view,
        depth_slice: None,
        resolve_target: None,
        ops: default(),
    };
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("copy_depth"),
        color_attachments: &[Some(target)],
        ..default()
    });
    // For a frame after a resize, the image may be the smaller.
    let whole = UVec2::new(depth_texture(depth).width(), depth_texture(depth).height());
    let corner = camera
        .viewport
        .as_ref()
        .map_or(whole, |viewport| viewport.physical_position + viewport.physical_size);
    let corner = corner.min(whole).min(copy.size_2d());
    pass.set_scissor_rect(0, 0, corner.x, corner.y);
    pass.set_render_pipeline(pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.draw(0..3, 0..1);
}
