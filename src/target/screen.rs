//! Draws an effect over a camera's whole viewport, behind the scene or after it.

use core::marker::PhantomData;

use bevy::{
    camera::{CompositingSpace, MainPassResolutionOverride, Viewport},
    core_pipeline::{
        Core2d, Core2dSystems, Core3d, Core3dSystems, FullscreenShader,
        core_2d::{main_opaque_pass_2d, main_transparent_pass_2d},
        core_3d::{CORE_3D_DEPTH_FORMAT, main_opaque_pass_3d, main_transparent_pass_3d},
        tonemapping::{
            Tonemapping, TonemappingLuts, get_lut_bind_group_layout_entries, get_lut_bindings, tonemapping,
        },
    },
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    pbr::main_transmissive_pass_3d,
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderStartup, RenderSystems,
        camera::ExtractedCamera,
        render_asset::{PrepareAssetError, RenderAsset, RenderAssetPlugin, RenderAssets},
        render_resource::{
            binding_types::{texture_2d, uniform_buffer},
            *,
        },
        renderer::{RenderContext, RenderDevice, ViewQuery},
        sync_world::RenderEntity,
        texture::{FallbackImage, GpuImage},
        view::{ExtractedView, ViewDepthTexture, ViewTarget, ViewUniform, ViewUniformOffset, ViewUniforms},
    },
    shader::ShaderDefVal,
};

use super::{Drawable, Holder, PipelineKey, shader_path};
use crate::shared::{EffectSteps, Step, ever_spawned};

#[derive(PartialEq, Eq)]
pub enum Placement {
    /// Wherever the opaque scene left a gap, like a sky.
    Background,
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
        Placement::Background => render_app
            .add_systems(
                Core3d,
                draw::<M>
                    .in_set(Core3dSystems::MainPass)
                    .after(main_opaque_pass_3d)
                    .before(main_transmissive_pass_3d)
                    .before(main_transparent_pass_3d),
            )
            .add_systems(
                Core2d,
                draw::<M>
                    .in_set(Core2dSystems::MainPass)
                    .after(main_opaque_pass_2d)
                    .before(main_transparent_pass_2d),
            ),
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
    let [lut, lut_sampler] = get_lut_bind_group_layout_entries();
    let picture = texture_2d(TextureSampleType::Float { filterable: false });
    let entries = BindGroupLayoutEntries::sequential(
        ShaderStages::FRAGMENT,
        (uniform_buffer::<ViewUniform>(true), picture, lut, lut_sampler),
    );
    commands.insert_resource(SpecializedRenderPipelines::<ScreenPipeline<M>>::default());
    commands.insert_resource(ScreenPipeline::<M> {
        view_layout: BindGroupLayoutDescriptor::new("screen_effect_view", &entries),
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
    /// A camera without HDR has no tonemapping pass, and leaves that to each shader.
    tonemapping: Option<Tonemapping>,
    compositing: Option<CompositingSpace>,
}

impl<M: ScreenEffect> SpecializedRenderPipeline for ScreenPipeline<M> {
    type Key = ScreenKey;

    fn specialize(&self, key: ScreenKey) -> RenderPipelineDescriptor {
        let number = |name: &str, value| ShaderDefVal::UInt(name.into(), value);
        let mut shader_defs = key.material.defs.to_vec();
        shader_defs.extend(["TARGET_SCREEN".into(), number("MATERIAL_BIND_GROUP", 1)]);
        if let Some(method) = key.tonemapping {
            shader_defs.extend([
                "TONEMAP_IN_SHADER".into(),
                format!("TONEMAP_METHOD_{}", tonemapping_name(method)).into(),
                number("TONEMAPPING_LUT_TEXTURE_BINDING_INDEX", 2),
                number("TONEMAPPING_LUT_SAMPLER_BINDING_INDEX", 3),
            ]);
        }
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
            depth_stencil: (M::PLACEMENT == Placement::Background).then(|| DepthStencilState {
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

fn tonemapping_name(method: Tonemapping) -> &'static str {
    match method {
        Tonemapping::None => "NONE",
        Tonemapping::Reinhard => "REINHARD",
        Tonemapping::ReinhardLuminance => "REINHARD_LUMINANCE",
        Tonemapping::AcesFitted => "ACES_FITTED",
        Tonemapping::AgX => "AGX",
        Tonemapping::SomewhatBoringDisplayTransform => "SOMEWHAT_BORING_DISPLAY_TRANSFORM",
        Tonemapping::TonyMcMapface => "TONY_MC_MAPFACE",
        Tonemapping::BlenderFilmic => "BLENDER_FILMIC",
        Tonemapping::KhronosPbrNeutral => "PBR_NEUTRAL",
    }
}

/// On a view in the render world.
#[derive(Component)]
struct ViewEffect<M: Asset> {
    material: AssetId<M>,
    pipeline: Option<CachedRenderPipelineId>,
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
        commands.entity(view).try_insert(ViewEffect { material: material.0.id(), pipeline: None });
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
                samples: if background { msaa.samples() } else { 1 },
                tonemapping: tonemapping.copied().filter(|_| background && !camera.hdr),
                compositing: camera.compositing_space,
            };
            pipelines.specialize(&cache, &pipeline, key)
        });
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
    uniforms: Res<ViewUniforms>,
    (images, luts, fallback): (Res<RenderAssets<GpuImage>>, Res<TonemappingLuts>, Res<FallbackImage>),
    mut context: RenderContext,
) {
    let (effect, camera, target, depth, offset, tonemapping, resolution) = view.into_inner();
    let (Some(pipeline), Some(material), Some(uniforms)) = (
        effect.pipeline.and_then(|id| cache.get_render_pipeline(id)),
        materials.get(effect.material),
        uniforms.uniforms.binding(),
    ) else {
        return;
    };

    let (picture, color, depth, viewport) = match M::PLACEMENT {
        Placement::Background => (
            &fallback.d2.texture_view,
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
            (swap.source, color, None, None)
        }
    };
    let (lut, lut_sampler) =
        get_lut_bindings(&images, &luts, tonemapping.unwrap_or(&Tonemapping::None), &fallback);
    let view_group = context.render_device().create_bind_group(
        "screen_effect_view",
        &cache.get_bind_group_layout(&layouts.view_layout),
        &BindGroupEntries::sequential((uniforms, picture, lut, lut_sampler)),
    );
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
