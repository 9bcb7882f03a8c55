//! Chains of passes over a 3D view, planned while a frame is prepared and run as it is drawn.
//!
//! A pass draws either meshes again or triangles, usually one. The shader of those has the view in group 0, and in
//! group 1 a uniform, a nearest and a smooth sampler, and then its textures.

mod run;
mod triangles;

use core::ops::Range;

use bevy::{
    core_pipeline::{core_3d::CORE_3D_DEPTH_FORMAT, tonemapping::Tonemapping},
    ecs::{entity::EntityHashSet, system::SystemParam},
    platform::collections::HashMap,
    prelude::*,
    render::{
        Render, RenderApp, RenderStartup, RenderSystems,
        camera::ExtractedCamera,
        render_resource::{encase::internal::WriteInto, *},
        renderer::RenderDevice,
        texture::{CachedTexture, TextureCache},
        view::ViewTarget,
    },
};

use super::{
    ShaderDefs, Stage,
    bindless::uniform_bytes,
    compilation::PassCompiler,
    redraw::{Job, RedrawPlugin},
    table::ViewValues,
    view_bindings::scratch_texture,
};
use crate::version::{ViewDepth, depth_texture, depth_view};
use triangles::{Key, Kit, init_kit};

pub(crate) struct PlanPlugin;

impl Plugin for PlanPlugin {
    fn build(&self, app: &mut App) {
        let render_app = app.add_plugins((RedrawPlugin, run::plugin)).sub_app_mut(RenderApp);
        let forget = |mut plans: ResMut<Plans>| {
            plans.steps.clear();
            plans.ignoring_sky.clear();
        };
        render_app
            .init_resource::<Plans>()
            .add_systems(RenderStartup, init_kit)
            .add_systems(Render, forget.run_if(any_plan).in_set(RenderSystems::Cleanup));
    }
}

#[derive(Resource, Default)]
pub(crate) struct Plans {
    steps: HashMap<(Entity, Stage), Vec<Step>>,
    /// The views whose lines are the same over any sky.
    ignoring_sky: EntityHashSet,
}

impl Plans {
    /// Whether a sky may leave its samples for the lines to resolve, since nothing reads it before they are drawn.
    pub(crate) fn resolve_the_sky(&self, view: Entity, cache: &PipelineCache) -> bool {
        let is_ready = |step: &Step| match step {
            Step::Triangle { pipeline, .. } => cache.get_render_pipeline(*pipeline).is_some(),
            _ => true,
        };
        self.ignoring_sky.contains(&view)
            && !self.steps.contains_key(&(view, Stage::Press))
            && self.steps.get(&(view, Stage::Lines)).is_some_and(|steps| steps.iter().all(is_ready))
    }
}

fn any_plan(plans: Res<Plans>) -> bool {
    !plans.steps.is_empty()
}

enum Step {
    Meshes {
        job: Job,
        depth: TextureView,
        color: Option<TextureView>,
        resolved: Option<TextureView>,
    },
    Triangle {
        name: &'static str,
        pipeline: CachedRenderPipelineId,
        group: BindGroup,
        onto: Onto,
        tonemapping: Option<Tonemapping>,
    },
    /// Of the picture so far.
    Copy(Texture),
    /// These of the view's blended meshes, which Bevy then leaves out.
    Early(Vec<Range<usize>>),
}

impl Step {
    fn name(&self) -> &'static str {
        match self {
            Self::Meshes { .. } => "redraw",
            Self::Triangle { name, .. } => name,
            Self::Copy(_) => "picture_copy",
            Self::Early(_) => "early_blended_meshes",
        }
    }
}

/// One triangle over the view.
pub(crate) struct Pass<'a> {
    /// By its path below `src`.
    pub(crate) shader: &'static str,
    pub(crate) defs: ShaderDefs,
    pub(crate) uniform: &'a Buffer,
    pub(crate) textures: &'a [&'a CachedTexture],
    pub(crate) onto: Onto,
}

#[derive(Clone)]
pub(crate) enum Onto {
    /// These are cleared first. The shader may read the picture so far.
    Textures(Vec<CachedTexture>),
    /// The same for one that is smaller than the view, and is filled whole.
    Tiles(CachedTexture),
    /// Blended, where the depth that the shader returns compares so with the scene's.
    Picture(CompareFunction),
    /// Blended, on this many quads of six vertices each, which the shader's own vertex stage places.
    Cells(u32),
    /// In place of the picture.
    Replacing,
}

impl Onto {
    fn textures(&self) -> &[CachedTexture] {
        match self {
            Self::Textures(textures) => textures,
            Self::Tiles(texture) => core::slice::from_ref(texture),
            Self::Picture(_) | Self::Cells(_) | Self::Replacing => &[],
        }
    }
}

/// For systems in the set `PrepareBindGroups`.
#[derive(SystemParam)]
pub(crate) struct Planner<'w, 's> {
    views: Query<
        'w,
        's,
        (
            &'static ExtractedCamera,
            &'static ViewTarget,
            &'static Msaa,
            Option<&'static Tonemapping>,
            Option<&'static ViewValues>,
            &'static ViewDepth,
        ),
    >,
    plans: ResMut<'w, Plans>,
    kit: ResMut<'w, Kit>,
    textures: ResMut<'w, TextureCache>,
    compiler: PassCompiler<'w>,
    device: Res<'w, RenderDevice>,
    assets: Res<'w, AssetServer>,
}

impl<'w, 's> Planner<'w, 's> {
    /// `None` for a view that is not drawn in this frame.
    pub(crate) fn plan(&mut self, view: Entity, stage: Stage) -> Option<Plan<'_, 'w, 's>> {
        let (camera, target, msaa, tonemapping, values, depth) = self.views.get(view).ok()?;
        let is_exact = values.is_some_and(|values| values.exact_colors);
        Some(Plan {
            place: (view, stage),
            size: UVec2::new(target.main_texture().width(), target.main_texture().height()),
            format: target.main_texture_format(),
            samples: msaa.samples(),
            tonemapping: tonemapping.copied().filter(|_| !camera.hdr && !is_exact),
            scene_depth: CachedTexture {
                texture: depth_texture(depth).clone(),
                default_view: depth_view(depth).clone(),
            },
            planner: self,
        })
    }
}

/// The passes of one stage over one view.
pub(crate) struct Plan<'a, 'w, 's> {
    planner: &'a mut Planner<'w, 's>,
    place: (Entity, Stage),
    /// These three describe the view's picture.
    pub(crate) size: UVec2,
    pub(crate) format: TextureFormat,
    pub(crate) samples: u32,
    /// What `tonemapped` does in its shaders.
    pub(crate) tonemapping: Option<Tonemapping>,
    /// A shader can read it only if the view is surveyed.
    pub(crate) scene_depth: CachedTexture,
}

impl Plan<'_, '_, '_> {
    /// For this frame's use. One that nothing is drawn to holds zeros, if no other has its label.
    pub(crate) fn texture(
        &mut self,
        label: &'static str,
        size: UVec2,
        format: TextureFormat,
        samples: u32,
    ) -> CachedTexture {
        let size = Extent3d { width: size.x, height: size.y, ..default() };
        let plain = scratch_texture(label, size, format, TextureUsages::RENDER_ATTACHMENT);
        self.planner.textures.get(&self.planner.device, TextureDescriptor { sample_count: samples, ..plain })
    }

    pub(crate) fn uniform(&self, value: &(impl ShaderType + WriteInto)) -> Buffer {
        let contents = &uniform_bytes(value);
        let buffer =
            BufferInitDescriptor { label: Some("pass_settings"), contents, usage: BufferUsages::UNIFORM };
        self.planner.device.create_buffer_with_data(&buffer)
    }

    /// What is added from now on goes to this stage.
    pub(crate) fn move_to(&mut self, stage: Stage) {
        self.place.1 = stage;
    }

    /// Says that the view's lines do not mind whether its sky has been printed.
    pub(crate) fn ignore_sky(&mut self) {
        self.planner.plans.ignoring_sky.insert(self.place.0);
    }

    /// Drops these stages, unless every pass of theirs can be drawn in this frame.
    pub(crate) fn all_or_none(&mut self, stages: &[Stage]) {
        let Planner { plans, compiler, .. } = &mut *self.planner;
        let places = || stages.iter().map(|stage| (self.place.0, *stage));
        let mut is_ready = true;
        for step in places().filter_map(|place| plans.steps.get(&place)).flatten() {
            if let Step::Triangle { pipeline, .. } = *step {
                compiler.expect(pipeline, true);
                is_ready &= compiler.cache().get_render_pipeline(pipeline).is_some();
            }
        }
        places().filter(|_| !is_ready).for_each(|place| _ = plans.steps.remove(&place));
    }

    /// The picture as it is by now. The view's main textures must allow `COPY_SRC`.
    pub(crate) fn copy(&mut self) -> CachedTexture {
        let size = Extent3d { width: self.size.x, height: self.size.y, ..default() };
        let copy = scratch_texture("picture_copy", size, self.format, TextureUsages::COPY_DST);
        let copy = self.planner.textures.get(&self.planner.device, copy);
        self.push(Step::Copy(copy.texture.clone()));
        copy
    }

    /// Draws whole batches of the view's `Transparent3d` phase here, and not in their turn.
    pub(crate) fn draw_early(&mut self, items: Vec<Range<usize>>) {
        self.push(Step::Early(items));
    }

    /// Draws the job whose output is depth, and returns that.
    pub(crate) fn depth(&mut self, job: Job) -> CachedTexture {
        let depth = self.texture("redrawn_depth", self.size, CORE_3D_DEPTH_FORMAT, job.samples);
        self.push(Step::Meshes { job, depth: depth.default_view.clone(), color: None, resolved: None });
        depth
    }

    /// Draws any other job. The first to draw to `color` clears it to white.
    pub(crate) fn meshes(&mut self, job: Job, depth: &CachedTexture, color: &CachedTexture) {
        let [depth, color] = [depth, color].map(|texture| texture.default_view.clone());
        self.push(Step::Meshes { job, depth, color: Some(color), resolved: None });
    }

    /// Draws it alone, and returns the mean of each pixel's samples.
    pub(crate) fn resolved_meshes(
        &mut self,
        job: Job,
        depth: &CachedTexture,
        format: TextureFormat,
    ) -> CachedTexture {
        let result = self.texture("redrawn_meshes", self.size, format, 1);
        let sampled =
            (job.samples > 1).then(|| self.texture("redrawn_samples", self.size, format, job.samples));
        let view = |texture: &CachedTexture| texture.default_view.clone();
        let (color, resolved) = (view(sampled.as_ref().unwrap_or(&result)), sampled.map(|_| view(&result)));
        self.push(Step::Meshes { job, depth: view(depth), color: Some(color), resolved });
        result
    }

    pub(crate) fn pass(&mut self, pass: Pass) {
        let Planner { kit, compiler, device, assets, .. } = &mut *self.planner;
        let key = Key::new(&pass, self.format, self.samples, self.tonemapping);
        let group = kit.bind(&pass, &key, device, compiler.cache());
        let pipeline = kit.pipeline(key, compiler.cache(), assets);
        let pipeline = compiler.choose(self.place.0, pass.shader, pipeline);
        let name = pass.shader.rsplit(['/', '.']).nth(1).unwrap_or(pass.shader);
        self.push(Step::Triangle { name, pipeline, group, onto: pass.onto, tonemapping: self.tonemapping });
    }

    fn push(&mut self, step: Step) {
        self.planner.plans.steps.entry(self.place).or_default().push(step);
    }
}
