//! The pipelines that are made from that of a tallied mesh.

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::{binding_types::texture_2d, *},
};

use crate::{
    base::{load_shader, shader},
    render::{compilation::PassCompiler, view_bindings::UNFILTERED},
};

pub(super) const FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub(super) const METER_SIDE: u32 = 16;

#[derive(Clone, Copy)]
pub(super) struct Pipelines {
    /// Adds the meshes up.
    pub(super) tally: CachedRenderPipelineId,
    /// Measures the sum, tile by tile.
    pub(super) meter: CachedRenderPipelineId,
    pub(super) show: CachedRenderPipelineId,
    /// Only where the sum is a layer of order-independent transparency: finds the layer's depth.
    pub(super) nearest: Option<CachedRenderPipelineId>,
}

#[derive(Resource, Default)]
pub(super) struct Derived(HashMap<CachedRenderPipelineId, Pipelines>);

/// Binds the first `textures` of these: the sum, the meter, the nearest depth.
pub(super) fn layout(textures: u32) -> BindGroupLayoutDescriptor {
    let entry = |index| texture_2d(UNFILTERED).build(index, ShaderStages::VERTEX_FRAGMENT);
    BindGroupLayoutDescriptor::new("density", &(0..textures).map(entry).collect::<Vec<_>>())
}

impl Derived {
    /// `None` until all have compiled.
    pub(super) fn ready(
        &mut self,
        source: CachedRenderPipelineId,
        compiler: &mut PassCompiler,
        assets: &AssetServer,
    ) -> Option<Pipelines> {
        let made = *self.0.entry(source).or_insert_with(|| {
            let (always, nearest) =
                derive(compiler.describe(source), load_shader(assets, shader("render/density/density.wgsl")));
            let queue = |descriptor| compiler.cache().queue_render_pipeline(descriptor);
            let [tally, meter, show] = always.map(queue);
            Pipelines { tally, meter, show, nearest: nearest.map(queue) }
        });
        let mut all = [made.tally, made.meter, made.show].into_iter().chain(made.nearest);
        all.clone().for_each(|pipeline| compiler.expect(pipeline, true));
        all.all(|pipeline| compiler.cache().get_render_pipeline(pipeline).is_some()).then_some(made)
    }
}

fn derive(
    source: &RenderPipelineDescriptor,
    shader: Handle<Shader>,
) -> ([RenderPipelineDescriptor; 3], Option<RenderPipelineDescriptor>) {
    let own = source.fragment.clone().unwrap_or_default();
    let sum = BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::REPLACE };
    let summed = ColorTargetState { blend: Some(BlendState { color: sum, alpha: sum }), ..FORMAT.into() };
    let redrawn = |defs: &[&'static str], targets| {
        let shader_defs =
            own.shader_defs.iter().cloned().chain(defs.iter().map(|def| (*def).into())).collect();
        RenderPipelineDescriptor {
            fragment: Some(FragmentState { shader_defs, targets, ..own.clone() }),
            ..source.clone()
        }
    };
    let tally = redrawn(&["TALLYING"], vec![Some(summed)]);

    let triangle = |shader_defs: Vec<_>, textures, targets| RenderPipelineDescriptor {
        label: Some("density".into()),
        layout: vec![layout(textures)],
        vertex: VertexState { shader: shader.clone(), shader_defs: shader_defs.clone(), ..default() },
        fragment: Some(FragmentState { shader: shader.clone(), shader_defs, targets, ..default() }),
        ..default()
    };
    let meter = triangle(vec!["METER".into()], 1, vec![Some(FORMAT.into())]);

    let kept = ["ADDITIVE", "DIMMED", "SRGB_OUTPUT", "OKLAB_OUTPUT"].map(Into::into);
    let blended = |target: &ColorTargetState| ColorTargetState {
        blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        ..target.format.into()
    };
    let mut show = RenderPipelineDescriptor {
        depth_stencil: (source.depth_stencil.clone())
            .map(|depth| DepthStencilState { depth_compare: Some(CompareFunction::Always), ..depth }),
        multisample: source.multisample,
        ..triangle(
            kept.into_iter().filter(|def| own.shader_defs.contains(def)).collect(),
            2,
            own.targets.iter().map(|target| target.as_ref().map(blended)).collect(),
        )
    };
    if !own.shader_defs.contains(&"MATERIAL_OIT_ENABLED".into()) {
        return ([tally, meter, show], None);
    }

    // The layers are in the view's bind group, whose shape the mesh's defs give.
    show.layout = vec![source.layout[0].clone(), layout(3)];
    show.vertex.shader_defs.clone_from(&own.shader_defs);
    show.fragment.iter_mut().for_each(|fragment| fragment.shader_defs.clone_from(&own.shader_defs));
    let mut nearest = redrawn(&["TALLYING", "TALLYING_DEPTH"], Vec::new());
    nearest.depth_stencil.iter_mut().for_each(|depth| depth.depth_write_enabled = Some(true));
    ([tally, meter, show], Some(nearest))
}
