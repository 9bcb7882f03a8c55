//! Draws an effect over a camera's whole viewport, behind the scene or after it.

use core::marker::PhantomData;

use bevy::{
    camera::{CompositingSpace, MainPassResolutionOverride, MsaaWriteback, Viewport},
    core_pipeline::{
        Core2d, Core2dSystems, Core3d, FullscreenShader,
        core_2d::{main_opaque_pass_2d, main_transparent_pass_2d},
        core_3d::CORE_3D_DEPTH_FORMAT,
        tonemapping::Tonemapping,
    },
    ecs::{
        component::Mutable,
        system::{SystemParamItem, lifetimeless::SRes},
    },
    light::Skybox,
    pbr::ExtractedAtmosphere,
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderStartup, RenderSystems,
        camera::ExtractedCamera,
        render_asset::{ExtractedAssets, PrepareAssetError, RenderAsset, RenderAssetPlugin, RenderAssets},
        render_resource::{binding_types::texture_2d, *},
        renderer::{RenderContext, RenderDevice, ViewQuery},
        sync_world::RenderEntity,
        texture::{CachedTexture, GpuImage, TextureCache},
        view::{ExtractedView, ViewTarget, ViewUniformOffset},
    },
    shader::ShaderRef,
};

use crate::{
    base::{EffectSteps, Holder, Step, clear_after, ever_spawned, load_shader, refresh_on_waking},
    render::{
        self, Drawable, PipelineKey, Stage,
        compilation::PassPipelines,
        on_demand::prepare_on_demand,
        pass_order::add_filter,
        plan::Plans,
        timing::timed,
        view_bindings::{UNFILTERED, ViewBinder, scratch_texture, tonemapping_defs, view_layout},
    },
    version::{
        BindingParam, Compositing, ViewDepth, WRITES_BACK_TO_VIEWPORTS, bind_group, compositing_space,
        number_def,
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placement {
    /// Wherever the opaque scene left a gap, like a sky.
    Background,
    /// In the same gaps of a 3D scene, over what is there, which the shader reads.
    Sky,
    /// Over the finished picture, which the shader reads, and under the UI.
    Filter,
}

pub trait ViewEffect: Asset + Drawable + AsBindGroup<Data = PipelineKey> {
    fn fragment_shader() -> ShaderRef;
}

/// On a camera: the private material that mirrors its effect component.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct ViewMaterial<M: Asset>(pub(crate) Handle<M>);

impl<M: Asset> Holder for ViewMaterial<M> {
    type Material = M;

    fn material(&self) -> AssetId<M> {
        self.0.id()
    }
}

/// Draws `M` on every camera that has the component `C`.
pub(crate) fn add_view_effect<C: Component<Mutability = Mutable>, M: ViewEffect>(
    app: &mut App,
    placement: Placement,
    material_of: fn(&C) -> M,
) {
    refresh_on_waking::<C>(app);
    clear_after::<C, ViewMaterial<M>>(app);
    let mirror = mirror::<C, M>.with_input(material_of);
    app.add_systems(EffectSteps, mirror.run_if(ever_spawned::<C>).in_set(Step::Build));
    if !app.world().contains_resource::<Assets<M>>() {
        app.init_asset::<M>();
        render::material::watch::<M>(app);
    }
    app.add_plugins(RenderAssetPlugin::<Prepared<M>, GpuImage>::default());
    prepare_on_demand::<ViewMaterial<M>, ExtractedAssets<Prepared<M>>>(app, |queue| &mut queue.extracted);
    let render_app = app.sub_app_mut(RenderApp);
    render_app
        .add_systems(RenderStartup, init_pipeline::<M>.with_input(placement))
        .add_systems(ExtractSchedule, extract::<M>)
        .add_systems(
            Render,
            specialize::<M>.run_if(any_with_component::<ViewDraw<M>>).in_set(RenderSystems::Queue),
        );
    match placement {
        Placement::Background => {
            render_app.add_systems(Core3d, draw::<M>.in_set(Stage::Background)).add_systems(
                Core2d,
                draw::<M>
                    .in_set(Core2dSystems::MainPass)
                    .after(main_opaque_pass_2d)
                    .before(main_transparent_pass_2d),
            )
        }
        Placement::Sky => render_app
            .add_systems(Render, prepare_copy::<M>.in_set(RenderSystems::PrepareResources))
            .add_systems(Core3d, draw::<M>.in_set(Stage::Sky)),
        Placement::Filter => {
            add_filter(render_app, || draw::<M>);
            render_app
        }
    };
}

fn mirror<C: Component, M: Asset>(
    InMut(material_of): InMut<fn(&C) -> M>,
    mut commands: Commands,
    changed: Query<(Entity, &C, Option<&ViewMaterial<M>>), Changed<C>>,
    mut materials: ResMut<Assets<M>>,
) -> Result {
    for (camera, effect, material) in &changed {
        match material {
            Some(material) => materials.insert(&material.0, material_of(effect))?,
            None => _ = commands.entity(camera).try_insert(ViewMaterial(materials.add(material_of(effect)))),
        }
    }
    Ok(())
}

struct Prepared<M> {
    bind_group: BindGroup,
    key: PipelineKey,
    material: PhantomData<M>,
}

impl<M: ViewEffect> RenderAsset for Prepared<M> {
    type SourceAsset = M;
    type Param = (SRes<RenderDevice>, SRes<PipelineCache>, SRes<ViewPipeline<M>>, (BindingParam, M::Param));

    fn prepare_asset(
        material: M,
        _: AssetId<M>,
        (device, cache, pipeline, param): &mut SystemParamItem<Self::Param>,
        _: Option<&Self>,
    ) -> Result<Self, PrepareAssetError<M>> {
        match bind_group(&material, &pipeline.material_layout, (device, cache), param) {
            Ok(prepared) => {
                Ok(Self { bind_group: prepared.bind_group, key: material.key(), material: PhantomData })
            }
            Err(AsBindGroupError::RetryNextUpdate) => Err(PrepareAssetError::RetryNextUpdate(material)),
            Err(other) => Err(PrepareAssetError::AsBindGroupError(other)),
        }
    }
}

#[derive(Resource)]
struct ViewPipeline<M: ViewEffect> {
    placement: Placement,
    view_layout: BindGroupLayoutDescriptor,
    material_layout: BindGroupLayoutDescriptor,
    vertex: VertexState,
    fragment: Handle<Shader>,
    material: PhantomData<M>,
}

fn init_pipeline<M: ViewEffect>(
    InMut(&mut placement): InMut<Placement>,
    mut commands: Commands,
    device: Res<RenderDevice>,
    assets: Res<AssetServer>,
    fullscreen: Res<FullscreenShader>,
) {
    commands.insert_resource(SpecializedRenderPipelines::<ViewPipeline<M>>::default());
    commands.insert_resource(ViewPipeline::<M> {
        placement,
        view_layout: view_layout(texture_2d(UNFILTERED)),
        material_layout: M::bind_group_layout_descriptor(&device),
        vertex: fullscreen.to_vertex_state(),
        fragment: load_shader(&assets, M::fragment_shader()),
        material: PhantomData,
    });
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ViewKey {
    material: PipelineKey,
    format: TextureFormat,
    samples: u32,
    tonemapping: Option<Tonemapping>,
    compositing: Option<CompositingSpace>,
}

impl<M: ViewEffect> SpecializedRenderPipeline for ViewPipeline<M> {
    type Key = ViewKey;

    fn specialize(&self, key: ViewKey) -> RenderPipelineDescriptor {
        let mut shader_defs = key.material.defs().to_vec();
        shader_defs.extend(["TARGET_VIEW".into(), number_def("MATERIAL_BIND_GROUP", 1)]);
        shader_defs.extend(key.tonemapping.into_iter().flat_map(tonemapping_defs));
        shader_defs.extend((self.placement == Placement::Filter).then(|| "VIEW_FILTER".into()));
        match key.compositing {
            Some(CompositingSpace::Srgb) => shader_defs.push("SRGB_OUTPUT".into()),
            Some(CompositingSpace::Oklab) => shader_defs.push("OKLAB_OUTPUT".into()),
            _ => {}
        }
        let blend =
            (self.placement == Placement::Background).then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        RenderPipelineDescriptor {
            label: Some(M::label().into()),
            layout: vec![self.view_layout.clone(), self.material_layout.clone()],
            vertex: self.vertex.clone(),
            fragment: Some(FragmentState {
                shader: self.fragment.clone(),
                shader_defs,
                targets: vec![Some(ColorTargetState { blend, ..key.format.into() })],
                ..default()
            }),
            // The triangle lies on the far plane, so pixels that the scene covers are never shaded.
            depth_stencil: (self.placement != Placement::Filter).then(|| DepthStencilState {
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
struct ViewDraw<M: Asset> {
    material: AssetId<M>,
    /// A pass cannot read the texture that it draws to, so a sky reads this.
    copy: Option<CachedTexture>,
}

fn extract<M: ViewEffect>(
    mut commands: Commands,
    cameras: Extract<Query<(RenderEntity, &ViewMaterial<M>)>>,
    earlier: Query<Entity, With<ViewDraw<M>>>,
) {
    for view in &earlier {
        commands.entity(view).try_remove::<ViewDraw<M>>();
    }
    for (view, material) in &cameras {
        commands.entity(view).try_insert(ViewDraw { material: material.0.id(), copy: None });
    }
}

fn specialize<M: ViewEffect>(
    views: Query<(
        Entity,
        &ViewDraw<M>,
        &ExtractedCamera,
        &ExtractedView,
        &Msaa,
        Option<&Tonemapping>,
        Option<&Compositing>,
    )>,
    materials: Res<RenderAssets<Prepared<M>>>,
    pipeline: Res<ViewPipeline<M>>,
    mut pipelines: ResMut<SpecializedRenderPipelines<ViewPipeline<M>>>,
    cache: Res<PipelineCache>,
    mut passes: ResMut<PassPipelines>,
) {
    let background = pipeline.placement == Placement::Background;
    for (entity, effect, camera, view, msaa, tonemapping, compositing) in &views {
        if let Some(material) = materials.get(effect.material) {
            let key = ViewKey {
                material: material.key,
                format: view.target_format,
                samples: if pipeline.placement == Placement::Filter { 1 } else { msaa.samples() },
                tonemapping: tonemapping.copied().filter(|_| background && !camera.hdr),
                compositing: compositing_space(compositing),
            };
            passes.want(entity, M::label(), pipelines.specialize(&cache, &pipeline, key));
        }
    }
}

/// Whether what a camera leaves bare is another camera's picture. Under MSAA, Bevy draws that in place of a clear.
fn is_overlay(camera: &ExtractedCamera, msaa: Msaa, others: &Query<&ExtractedCamera>) -> bool {
    let area = |camera: &ExtractedCamera| {
        let corner = camera.viewport.as_ref().map_or(UVec2::ZERO, |viewport| viewport.physical_position);
        URect::from_corners(corner, corner + camera.physical_viewport_size.unwrap_or_default())
    };
    let is_beneath = |other: &ExtractedCamera| {
        (&other.target, other.hdr) == (&camera.target, camera.hdr)
            && other.order < camera.order
            && !area(other).intersect(area(camera)).is_empty()
    };
    let never_clears = matches!(camera.clear_color, ClearColorConfig::None);
    let writes_back = msaa != Msaa::Off
        && match camera.msaa_writeback {
            MsaaWriteback::Auto => WRITES_BACK_TO_VIEWPORTS || camera.viewport.is_none(),
            chosen => chosen == MsaaWriteback::Always,
        };
    (never_clears && camera.viewport.is_none())
        || ((never_clears || writes_back) && others.iter().any(is_beneath))
}

fn prepare_copy<M: ViewEffect>(
    mut views: Query<(Entity, &mut ViewDraw<M>, &ExtractedCamera, &ViewTarget, &Msaa)>,
    (cameras, skies): (Query<&ExtractedCamera>, Query<(), Or<(With<Skybox>, With<ExtractedAtmosphere>)>>),
    device: Res<RenderDevice>,
    mut textures: ResMut<TextureCache>,
) {
    for (view, mut effect, camera, target, msaa) in &mut views {
        let has_sky = skies.contains(view) || !is_overlay(camera, *msaa, &cameras);
        let main = target.main_texture();
        if has_sky && main.usage().contains(TextureUsages::COPY_SRC) {
            let copy = scratch_texture("sky_copy", main.size(), main.format(), TextureUsages::COPY_DST);
            effect.copy = Some(textures.get(&device, copy));
        }
    }
}

fn draw<M: ViewEffect>(
    view: ViewQuery<(
        &ViewDraw<M>,
        &ExtractedCamera,
        &ViewTarget,
        &ViewDepth,
        &ViewUniformOffset,
        Option<&Tonemapping>,
        Option<&MainPassResolutionOverride>,
    )>,
    materials: Res<RenderAssets<Prepared<M>>>,
    layouts: Res<ViewPipeline<M>>,
    cache: Res<PipelineCache>,
    passes: Res<PassPipelines>,
    plans: Option<Res<Plans>>,
    binder: ViewBinder,
    mut context: RenderContext,
) {
    let is_resolved_later = layouts.placement == Placement::Sky
        && plans.is_some_and(|plans| plans.resolve_the_sky(view.entity(), &cache));
    let pipeline = passes.chosen(view.entity(), M::label());
    let (effect, camera, target, depth, offset, tonemapping, resolution) = view.into_inner();
    let (Some(pipeline), Some(material)) =
        (pipeline.and_then(|id| cache.get_render_pipeline(id)), materials.get(effect.material))
    else {
        return;
    };
    timed(&mut context, M::label(), |context| {
        if layouts.placement == Placement::Sky {
            let Some(copy) = &effect.copy else { return };
            let main = target.main_texture();
            let encoder = context.command_encoder();
            encoder.copy_texture_to_texture(main.as_image_copy(), copy.texture.as_image_copy(), main.size());
        }

        let (picture, mut color, depth, viewport) = match layouts.placement {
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
        color.resolve_target.take_if(|_| is_resolved_later);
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
    });
}
