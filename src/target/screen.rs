//! Draws an effect over a camera's whole viewport, behind the scene or after it.

use core::marker::PhantomData;

use bevy::{
    camera::{CompositingSpace, MainPassResolutionOverride, Viewport},
    core_pipeline::{
        Core2d, Core2dSystems, Core3d, Core3dSystems, FullscreenShader,
        core_2d::{main_opaque_pass_2d, main_transparent_pass_2d},
        core_3d::CORE_3D_DEPTH_FORMAT,
        tonemapping::{Tonemapping, tonemapping},
    },
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderStartup, RenderSystems,
        camera::ExtractedCamera,
        render_asset::{PrepareAssetError, RenderAsset, RenderAssetPlugin, RenderAssets},
        render_resource::{binding_types::texture_2d, *},
        renderer::{RenderContext, RenderDevice, ViewQuery},
        sync_world::RenderEntity,
        texture::{CachedTexture, GpuImage, TextureCache},
        view::{ExtractedView, ViewDepthTexture, ViewTarget, ViewUniformOffset},
    },
    shader::ShaderDefVal,
};

use super::{
    AfterOpaque, Drawable, Holder, PipelineKey, shader_path,
    view_bindings::{UNFILTERED, ViewBinder, scratch_texture, tonemapping_defs, view_layout},
};
use crate::shared::{EffectSteps, Step, ever_spawned};

#[derive(PartialEq, Eq)]
pub enum Placement {
    /// Wherever the opaque scene left a gap, like a sky.
    Background,
    /// In the same gaps of a 3D scene, over what is there, which the shader reads.
    Sky,
    /// Over the tonemapped picture, which the shader reads, and under the UI.
    Filter,
}

pub trait ScreenEffect: Drawable + AsBindGroup<Data = PipelineKey> {
    const SHADER: &str;
    const PLACEMENT: Placement;
}

/// On a camera: the private material that mirrors its effect component.
#[derive(Component)]
pub(crate) struct ScreenMaterial<M: Asset>(pub(crate) Handle<M>);

impl<M: Asset> Holder for ScreenMaterial<M> {
    type Material = M;

    fn material(&self) -> AssetId<M> {
        self.0.id()
    }
}

/// Draws `M` on every camera that has the component `C`.
pub(crate) fn add_screen_effect<C: Component, M: ScreenEffect + for<'a> From<&'a C>>(app: &mut App) {
    app.add_systems(EffectSteps, mirror::<C, M>.run_if(ever_spawned::<C>).in_set(Step::Build));
    crate::dormant::until_stored::<M>(app, add_pass::<M>);
}

fn add_pass<M: ScreenEffect>(app: &mut App) {
    if !app.world().contains_resource::<Assets<M>>() {
        app.init_asset::<M>();
        super::maintain::<M>(app);
    }
    app.add_plugins(RenderAssetPlugin::<Prepared<M>, GpuImage>::default());
    let render_app = app.sub_app_mut(RenderApp);
    render_app
        .add_systems(RenderStartup, init_pipeline::<M>)
        .add_systems(ExtractSchedule, extract::<M>)
        .add_systems(Render, specialize::<M>.in_set(RenderSystems::Queue));
    match M::PLACEMENT {
        Placement::Background => {
            render_app.add_systems(Core3d, draw::<M>.in_set(AfterOpaque::Background)).add_systems(
                Core2d,
                draw::<M>
                    .in_set(Core2dSystems::MainPass)
                    .after(main_opaque_pass_2d)
                    .before(main_transparent_pass_2d),
            )
        }
        Placement::Sky => render_app
            .add_systems(Render, prepare_copy::<M>.in_set(RenderSystems::PrepareResources))
            .add_systems(Core3d, draw::<M>.in_set(AfterOpaque::Sky)),
        Placement::Filter => {
            let filter = || {
                let system = draw::<M>.after(tonemapping);
                #[cfg(feature = "egui")]
                let system = system.before(bevy_egui::render::egui_pass);
                system
            };
            render_app
                .add_systems(Core3d, filter().in_set(Core3dSystems::PostProcess))
                .add_systems(Core2d, filter().in_set(Core2dSystems::PostProcess))
        }
    };
}

fn mirror<C: Component, M: Asset + for<'a> From<&'a C>>(
    mut commands: Commands,
    changed: Query<(Entity, &C, Option<&ScreenMaterial<M>>), Changed<C>>,
    removed: Query<Entity, (With<ScreenMaterial<M>>, Without<C>)>,
    mut materials: ResMut<Assets<M>>,
) -> Result {
    for (camera, effect, material) in &changed {
        match material {
            Some(material) => materials.insert(&material.0, M::from(effect))?,
            None => _ = commands.entity(camera).try_insert(ScreenMaterial(materials.add(M::from(effect)))),
        }
    }
    for camera in &removed {
        commands.entity(camera).try_remove::<ScreenMaterial<M>>();
    }
    Ok(())
}

struct Prepared<M> {
    bind_group: BindGroup,
    key: PipelineKey,
    material: PhantomData<M>,
}

impl<M: ScreenEffect> RenderAsset for Prepared<M> {
    type SourceAsset = M;
    type Param = (SRes<RenderDevice>, SRes<PipelineCache>, SRes<ScreenPipeline<M>>, M::Param);

    fn prepare_asset(
        material: M,
        _: AssetId<M>,
        (device, cache, pipeline, param): &mut SystemParamItem<Self::Param>,
        _: Option<&Self>,
    ) -> Result<Self, PrepareAssetError<M>> {
        match material.as_bind_group(&pipeline.material_layout, device, cache, param) {
            Ok(prepared) => {
                Ok(Self { bind_group: prepared.bind_group, key: material.key(), material: PhantomData })
            }
            Err(AsBindGroupError::RetryNextUpdate) => Err(PrepareAssetError::RetryNextUpdate(material)),
            Err(other) => Err(PrepareAssetError::AsBindGroupError(other)),
        }
    }
}

#[derive(Resource)]
struct ScreenPipeline<M: ScreenEffect> {
    view_layout: BindGroupLayoutDescriptor,
    material_layout: BindGroupLayoutDescriptor,
    vertex: VertexState,
    fragment: Handle<Shader>,
    material: PhantomData<M>,
}

fn init_pipeline<M: ScreenEffect>(
    mut commands: Commands,
    device: Res<RenderDevice>,
    assets: Res<AssetServer>,
    fullscreen: Res<FullscreenShader>,
) {
    commands.insert_resource(SpecializedRenderPipelines::<ScreenPipeline<M>>::default());
    commands.insert_resource(ScreenPipeline::<M> {
        view_layout: view_layout(texture_2d(UNFILTERED)),
        material_layout: M::bind_group_layout_descriptor(&device),
        vertex: fullscreen.to_vertex_state(),
        fragment: assets.load(shader_path(M::SHADER)),
        material: PhantomData,
    });
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ScreenKey {
    material: PipelineKey,
    format: TextureFormat,
    samples: u32,
    tonemapping: Option<Tonemapping>,
    compositing: Option<CompositingSpace>,
}

impl<M: ScreenEffect> SpecializedRenderPipeline for ScreenPipeline<M> {
    type Key = ScreenKey;

    fn specialize(&self, key: ScreenKey) -> RenderPipelineDescriptor {
        let number = |name: &str, value| ShaderDefVal::UInt(name.into(), value);
        let mut shader_defs = key.material.defs.to_vec();
        shader_defs.extend(["TARGET_SCREEN".into(), number("MATERIAL_BIND_GROUP", 1)]);
        shader_defs.extend(key.tonemapping.into_iter().flat_map(tonemapping_defs));
        match key.compositing {
            Some(CompositingSpace::Srgb) => shader_defs.push("SRGB_OUTPUT".into()),
            Some(CompositingSpace::Oklab) => shader_defs.push("OKLAB_OUTPUT".into()),
            _ => {}
        }
        RenderPipelineDescriptor {
            label: Some(M::label().into()),
            layout: vec![self.view_layout.clone(), self.material_layout.clone()],
            vertex: self.vertex.clone(),
            fragment: Some(FragmentState {
                shader: self.fragment.clone(),
                shader_defs,
                targets: vec![Some(key.format.into())],
                ..default()
            }),
            // The triangle lies on the far plane, so pixels that the scene covers are never shaded.
            depth_stencil: (M::PLACEMENT != Placement::Filter).then(|| DepthStencilState {
                format: CORE_3D_DEPTH_FORMAT,
                depth_write_enabled: Some(false),
                depth_compare: Some(CompareFunction::GreaterEqual),
                stencil: default(),
                bias: default(),
            }),
            multisample: MultisampleState { count: key.samples, ..default() },
            ..default()
        }
    }
}

/// On a view in the render world.
#[derive(Component)]
struct ViewEffect<M: Asset> {
    material: AssetId<M>,
    pipeline: Option<CachedRenderPipelineId>,
    /// A pass cannot read the texture that it draws to, so a sky reads this.
    copy: Option<CachedTexture>,
}

fn extract<M: ScreenEffect>(
    mut commands: Commands,
    cameras: Extract<Query<(RenderEntity, &ScreenMaterial<M>)>>,
    earlier: Query<Entity, With<ViewEffect<M>>>,
) {
    for view in &earlier {
        commands.entity(view).try_remove::<ViewEffect<M>>();
    }
    for (view, material) in &cameras {
        commands.entity(view).try_insert(ViewEffect {
            material: material.0.id(),
            pipeline: None,
            copy: None,
        });
    }
}

fn specialize<M: ScreenEffect>(
    mut views: Query<(&mut ViewEffect<M>, &ExtractedCamera, &ExtractedView, &Msaa, Option<&Tonemapping>)>,
    materials: Res<RenderAssets<Prepared<M>>>,
    pipeline: Res<ScreenPipeline<M>>,
    mut pipelines: ResMut<SpecializedRenderPipelines<ScreenPipeline<M>>>,
    cache: Res<PipelineCache>,
) {
    let background = M::PLACEMENT == Placement::Background;
    for (mut effect, camera, view, msaa, tonemapping) in &mut views {
        effect.pipeline = materials.get(effect.material).map(|material| {
            let key = ScreenKey {
                material: material.key.clone(),
                format: view.target_format,
                samples: if M::PLACEMENT == Placement::Filter { 1 } else { msaa.samples() },
                tonemapping: tonemapping.copied().filter(|_| background && !camera.hdr),
                compositing: camera.compositing_space,
            };
            pipelines.specialize(&cache, &pipeline, key)
        });
    }
}

fn prepare_copy<M: ScreenEffect>(
    mut views: Query<(&mut ViewEffect<M>, &ExtractedCamera, &ViewTarget)>,
    device: Res<RenderDevice>,
    mut textures: ResMut<TextureCache>,
) {
    for (mut effect, camera, target) in &mut views {
        // What such a camera leaves bare is another camera's picture, not a sky.
        let is_overlay = matches!(camera.clear_color, ClearColorConfig::None) && camera.viewport.is_none();
        let main = target.main_texture();
        if !is_overlay && main.usage().contains(TextureUsages::COPY_SRC) {
            let copy = scratch_texture("sky_copy", main.size(), main.format(), TextureUsages::COPY_DST);
            effect.copy = Some(textures.get(&device, copy));
        }
    }
}

fn draw<M: ScreenEffect>(
    view: ViewQuery<(
        &ViewEffect<M>,
        &ExtractedCamera,
        &ViewTarget,
        &ViewDepthTexture,
        &ViewUniformOffset,
        Option<&Tonemapping>,
        Option<&MainPassResolutionOverride>,
    )>,
    materials: Res<RenderAssets<Prepared<M>>>,
    layouts: Res<ScreenPipeline<M>>,
    cache: Res<PipelineCache>,
    binder: ViewBinder,
    mut context: RenderContext,
) {
    let (effect, camera, target, depth, offset, tonemapping, resolution) = view.into_inner();
    let (Some(pipeline), Some(material)) =
        (effect.pipeline.and_then(|id| cache.get_render_pipeline(id)), materials.get(effect.material))
    else {
        return;
    };
    if M::PLACEMENT == Placement::Sky {
        let Some(copy) = &effect.copy else { return };
        let main = target.main_texture();
        let encoder = context.command_encoder();
        encoder.copy_texture_to_texture(main.as_image_copy(), copy.texture.as_image_copy(), main.size());
    }

    let (picture, color, depth, viewport) = match M::PLACEMENT {
        Placement::Background | Placement::Sky => (
            effect.copy.as_ref().map(|copy| &copy.default_view),
            target.get_color_attachment(),
            Some(depth.get_attachment(StoreOp::Store)),
            Viewport::from_viewport_and_override(camera.viewport.as_ref(), resolution),
        ),
        // Cameras share these textures, so the shader copies what lies outside its viewport.
        Placement::Filter => {
            let swap = target.post_process_write();
            let color = RenderPassColorAttachment {
                view: swap.destination,
                depth_slice: None,
                resolve_target: None,
                ops: default(),
            };
            (Some(swap.source), color, None, None)
        }
    };
    let Some(view_group) = binder.bind(&layouts.view_layout, picture, tonemapping) else { return };
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some(M::label()),
        color_attachments: &[Some(color)],
        depth_stencil_attachment: depth,
        ..default()
    });
    if let Some(viewport) = viewport {
        pass.set_camera_viewport(&viewport);
    }
    pass.set_render_pipeline(pipeline);
    pass.set_bind_group(0, &view_group, &[offset.offset]);
    pass.set_bind_group(1, &material.bind_group, &[]);
    pass.draw(0..3, 0..1);
}
