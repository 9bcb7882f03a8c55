//! Makes the pipeline that draws a mesh again from the one that draws it first.

use bevy::{platform::collections::HashMap, prelude::*, render::render_resource::*, shader::ShaderRef};

use super::Layer;
use crate::{
    base::{load_shader, shader},
    render::{compilation::PassCompiler, key::is_shader},
};

pub(crate) const VALUE_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(crate) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

/// In units of the depth's last bit: what two compilations of one vertex stage may differ by.
const SLACK: i32 = 16;

/// One drawing of one layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Job {
    pub(crate) layer: Layer,
    pub(crate) output: Output,
    pub(crate) samples: u32,
}

impl Job {
    /// All that its pipelines depend on.
    fn key(self) -> JobKey {
        let holes = match self.layer {
            Layer::Outlined | Layer::XRayed => Some("WHOLE"),
            Layer::Overlaid => Some("COUNTS_LIGHT"),
            _ => None,
        };
        JobKey { output: self.output, samples: self.samples, holes }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct JobKey {
    output: Output,
    samples: u32,
    /// A def of bare.wgsl.
    holes: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Output {
    Depth,
    /// The mesh's value, where the attached depth is its own. Each target starts white, so it is stored
    /// as 1 less that.
    Value,
    /// Its value's alpha, wherever it is before that depth, holes and all.
    Alpha,
    /// Its value times its colour before any light.
    Color,
}

/// Whose fragment stage a pipeline has.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Author {
    Bevy,
    Us,
    /// Ours too, for a marker on the ground. Its mesh is not where it shows, so it has no depth to give.
    Marker,
    /// It may discard anywhere, and cannot be asked for its colour.
    Other,
}

#[derive(Resource, Default)]
pub(super) struct Derived {
    pipelines: HashMap<(CachedRenderPipelineId, JobKey), CachedRenderPipelineId>,
    authors: HashMap<CachedRenderPipelineId, Option<Author>>,
}

impl Derived {
    pub(super) fn get(&self, source: CachedRenderPipelineId, job: Job) -> Option<CachedRenderPipelineId> {
        self.pipelines.get(&(source, job.key())).copied()
    }

    pub(super) fn author(
        &mut self,
        source: CachedRenderPipelineId,
        compiler: &mut PassCompiler,
    ) -> Option<Author> {
        *self.authors.entry(source).or_insert_with(|| {
            let fragment = compiler.describe(source).fragment.as_ref()?;
            if is_shader(&fragment.shader, <StandardMaterial as Material>::fragment_shader())
                || has_def(fragment, "SPLICED_STANDARD")
            {
                Some(Author::Bevy)
            } else if has_def(fragment, "TARGET_MESH_3D") {
                Some(if has_def(fragment, "ON_GROUND") { Author::Marker } else { Author::Us })
            } else {
                Some(Author::Other)
            }
        })
    }

    pub(super) fn make(
        &mut self,
        (source, author): (CachedRenderPipelineId, Author),
        job: Job,
        compiler: &mut PassCompiler,
        assets: &AssetServer,
    ) -> CachedRenderPipelineId {
        *self.pipelines.entry((source, job.key())).or_insert_with(|| {
            let descriptor = derive(compiler.describe(source).clone(), author, job.key(), |path| {
                load_shader(assets, path)
            });
            compiler.cache().queue_render_pipeline(descriptor)
        })
    }
}

pub(crate) fn has_def(fragment: &FragmentState, name: &str) -> bool {
    fragment.shader_defs.contains(&name.to_owned().into())
}

fn derive(
    mut pipeline: RenderPipelineDescriptor,
    author: Author,
    job: JobKey,
    load: impl Fn(ShaderRef) -> Handle<Shader>,
) -> RenderPipelineDescriptor {
    let mut own = pipeline.fragment.take().unwrap_or_default();
    let is_blended =
        pipeline.depth_stencil.as_ref().is_some_and(|depth| depth.depth_write_enabled != Some(true));
    let has_holes = match author {
        // A blended one's own shader could store a layer of order-independent transparency.
        Author::Other => !is_blended,
        _ => {
            is_blended
                || pipeline.multisample.alpha_to_coverage_enabled
                || ["MAY_DISCARD", "VISIBILITY_RANGE_DITHER"].iter().any(|name| has_def(&own, name))
        }
    };
    match author {
        Author::Bevy => own.shader = load(shader("render/redraw/standard_color.wgsl")),
        Author::Us | Author::Marker => own.shader_defs.push("BARE_COLOR".into()),
        Author::Other => {}
    }
    if author != Author::Other && job.output != Output::Color {
        own.shader_defs.push("ONLY_HOLES".into());
    }
    if author != Author::Other || has_def(&own, "SPLICED") {
        own.shader_defs.extend(job.holes.map(Into::into));
    }

    // Another's shader gives a colour that is of no use. So the constant multiplies the white that is there.
    let is_foreign = author == Author::Other && has_holes && job.output != Output::Alpha;
    let factors = match is_foreign {
        true => {
            BlendComponent { src_factor: BlendFactor::Zero, dst_factor: BlendFactor::Constant, ..default() }
        }
        false => BlendComponent { src_factor: BlendFactor::Constant, ..BlendComponent::REPLACE },
    };
    let writing = |fragment, format, write_mask| {
        let blend = Some(BlendState { color: factors, alpha: factors });
        FragmentState { targets: vec![Some(ColorTargetState { format, blend, write_mask })], ..fragment }
    };
    let white = FragmentState { shader: load(shader("render/redraw/white.wgsl")), ..default() };
    pipeline.fragment = match job.output {
        Output::Depth => has_holes.then(|| FragmentState { targets: Vec::new(), ..own }),
        Output::Value => Some(writing(if has_holes { own } else { white }, VALUE_FORMAT, ColorWrites::COLOR)),
        Output::Alpha => Some(writing(white, VALUE_FORMAT, ColorWrites::ALPHA)),
        Output::Color => Some(writing(own, COLOR_FORMAT, ColorWrites::ALL)),
    };
    pipeline.label = Some("redraw".into());
    pipeline.multisample = MultisampleState { count: job.samples, ..default() };

    if let Some(depth) = pipeline.depth_stencil.as_mut().filter(|_| author != Author::Marker) {
        depth.depth_write_enabled = Some(job.output == Output::Depth);
        depth.depth_compare = Some(CompareFunction::GreaterEqual);
        if job.output != Output::Depth && pipeline.primitive.topology.is_triangles() {
            depth.bias.constant = depth.bias.constant.saturating_add(SLACK);
        }
    }
    pipeline
}
