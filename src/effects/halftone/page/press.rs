//! Prints what did not print itself.
//!
//! A solid mesh of another material is marked in a mask, and printed from the picture. Blended meshes are
//! drawn alone, while the picture is lifted away, and are then printed over it as one layer. Haze and fog are known by
//! how they change the picture.

use bevy::{
    camera::{Hdr, RenderTarget},
    core_pipeline::{core_3d::Transparent3d, tonemapping::Tonemapping},
    ecs::entity::EntityHashMap,
    light::VolumetricFog,
    pbr::{ExtractedAtmosphere, SpecializedMaterialPipelineCache},
    platform::collections::HashMap,
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderStartup, RenderSystems,
        render_phase::ViewSortedRenderPhases,
        render_resource::{CachedRenderPipelineId, CompareFunction, ShaderType, TextureUsages},
        sync_world::{MainEntityHashSet, RenderEntity},
        texture::CachedTexture,
        view::{ExtractedView, ViewTarget},
    },
};

use super::PrintPage;
use crate::{
    base::AppExt,
    effects::halftone::{Inks, Plates, dot_screen::DotScreenUniform, inks::InksUniform},
    render::{
        SpotInked, Stage,
        compilation::PassCompiler,
        plan::{Onto, Pass, Plan, PlanPlugin, Planner},
        redraw::{AskForRedraws, Job, Layer, Opacity, Output, Redraws, SeenMeshes, VALUE_FORMAT, has_def},
        table::pixel_ratio,
    },
};

pub(super) fn plugin(app: &mut App) {
    let is_used = |pages: Extract<Query<(), With<PrintPage>>>, presses: Res<Presses>| {
        !pages.is_empty() || !presses.views.is_empty()
    };
    app.add_once(PlanPlugin)
        .sub_app_mut(RenderApp)
        .init_resource::<Presses>()
        // Pipelines go with a lost device.
        .add_systems(RenderStartup, |mut presses: ResMut<Presses>| presses.finishes.clear())
        .add_systems(ExtractSchedule, extract.run_if(is_used))
        .add_systems(
            Render,
            (ask.in_set(AskForRedraws), plan.in_set(RenderSystems::PrepareBindGroups))
                .distributive_run_if(|presses: Res<Presses>| !presses.views.is_empty()),
        );
}

#[derive(Resource, Default)]
struct Presses {
    views: EntityHashMap<Press>,
    spot_inks: MainEntityHashSet,
    finishes: HashMap<CachedRenderPipelineId, Finish>,
}

struct Press {
    page: PrintPage,
    pixel_ratio: f32,
    /// On an HDR camera, whose own pass of tonemapping the page leaves out.
    tonemapping: Option<Tonemapping>,
}

/// What a mesh's own shader leaves in the picture.
#[derive(Clone, Copy, PartialEq)]
enum Finish {
    Light,
    /// A halftone with no inks.
    Exact,
    Printed(Plates),
}

/// Mirrors `Press` in press.wgsl.
#[derive(ShaderType)]
struct PressUniform {
    inks: InksUniform,
    dots: DotScreenUniform,
    pixel_ratio: f32,
}

/// See-through things have dots of this share of the sky's size.
const FINER: f32 = 0.55;

fn extract(
    pages: Extract<
        Query<(RenderEntity, &PrintPage, &Camera, &RenderTarget, &Tonemapping, Has<Hdr>), With<Camera3d>>,
    >,
    spot_inks: Extract<SpotInked>,
    mut presses: ResMut<Presses>,
) {
    let pages = pages.iter().filter(|(_, _, camera, ..)| camera.is_active);
    let press =
        |(view, page, camera, target, tonemapping, is_hdr): (_, &PrintPage, _, _, &Tonemapping, bool)| {
            let tonemapping = is_hdr.then_some(*tonemapping);
            (view, Press { page: page.clone(), pixel_ratio: pixel_ratio(camera, target), tonemapping })
        };
    presses.views = pages.map(press).collect();
    presses.spot_inks = spot_inks.iter().map(Into::into).collect();
}

impl Finish {
    fn of(pipeline: CachedRenderPipelineId, compiler: &mut PassCompiler) -> Self {
        let fragment = compiler.describe(pipeline).fragment.as_ref();
        match ["EXACT_ON_REQUEST", "INKS", "CMYK"].map(|def| fragment.is_some_and(|own| has_def(own, def))) {
            [false, ..] => Self::Light,
            [_, false, _] => Self::Exact,
            [.., is_cmyk] => Self::Printed(if is_cmyk { Plates::Cmyk } else { Plates::Single }),
        }
    }

    fn suits(self, inks: &Inks) -> bool {
        self == Self::Printed(Plates::Single) || self == Self::Printed(inks.plates)
    }
}

/// A mesh's value is read by `orders_at` in press.wgsl.
fn ask(
    mut presses: ResMut<Presses>,
    (views, seen): (Query<(&ExtractedView, &Msaa)>, SeenMeshes),
    (pipelines, mut compiler): (Res<SpecializedMaterialPipelineCache>, PassCompiler),
    mut redraws: ResMut<Redraws>,
) {
    let Presses { views: presses, spot_inks, finishes } = &mut *presses;
    for (&view, press) in
        presses.iter().filter(|(_, press)| press.page.inks.is_some() || press.tonemapping.is_some())
    {
        let Ok((extracted, msaa)) = views.get(view) else { continue };
        let Some(pipelines) = pipelines.get(&extracted.retained_view_entity) else { continue };
        let (mut solid, mut overlaid) = (Vec::new(), Vec::new());
        for mesh in seen.of(view) {
            let Some((&pipeline, opacity)) = pipelines.get(&mesh).zip(seen.opacity(mesh)) else { continue };
            let finish = *finishes.entry(pipeline).or_insert_with(|| Finish::of(pipeline, &mut compiler));
            let inks = press.page.inks.as_ref();
            let is_spot = inks.is_some() && spot_inks.contains(&mesh);
            let needs_ink =
                inks.is_some_and(|inks| !is_spot && (!finish.suits(inks) || opacity == Opacity::Multiplied));
            let is_too_bright = press.tonemapping.is_some() && finish == Finish::Light;
            let orders = match opacity {
                Opacity::Solid | Opacity::Glass => [needs_ink, is_too_bright, false],
                Opacity::Multiplied => [needs_ink, false, false],
                Opacity::Blended | Opacity::Added => [false, false, is_spot],
            };
            if orders.contains(&true) {
                let [ink, tonemap, keep] = orders.map(|is_given| 255 * u8::from(is_given));
                if opacity == Opacity::Solid { &mut solid } else { &mut overlaid }
                    .push((mesh, [ink, tonemap, keep, 0]));
            }
        }
        redraws.ask(view, (Layer::Unprinted, &[Output::Value], msaa.samples()), solid);
        redraws.ask(view, (Layer::Overlaid, &[Output::Value], msaa.samples()), overlaid);
    }
}

/// One empty texel, for a layer with no meshes.
fn mask(plan: &mut Plan, job: Option<Job>) -> CachedTexture {
    let Some(job) = job else { return plan.texture("no_orders", UVec2::ONE, VALUE_FORMAT, 1) };
    plan.resolved_meshes(job, &plan.scene_depth.clone(), VALUE_FORMAT)
}

fn plan(
    presses: Res<Presses>,
    (views, seen): (
        Query<(&ExtractedView, &ViewTarget, Has<ExtractedAtmosphere>, Has<VolumetricFog>)>,
        SeenMeshes,
    ),
    (redraws, phases): (Res<Redraws>, Res<ViewSortedRenderPhases<Transparent3d>>),
    mut planner: Planner,
) {
    for (&view, Press { page, pixel_ratio, tonemapping }) in &presses.views {
        let can_copy = |target: &ViewTarget| target.main_texture().usage().contains(TextureUsages::COPY_SRC);
        let Some((extracted, _, has_atmosphere, has_fog)) =
            views.get(view).ok().filter(|(_, target, ..)| can_copy(target))
        else {
            continue;
        };
        let Some(mut plan) = planner.plan(view, Stage::Press) else { continue };
        let job = |layer| redraws.jobs(view, layer).next();
        let blended = phases.get(&extracted.retained_view_entity).map(|phase| &phase.items);
        let changes_blended = page.inks.is_some() || !page.smooth || tonemapping.is_some();
        let has_layer = changes_blended
            && (blended.is_some_and(|items| !items.is_empty())
                || [Layer::Overlaid, Layer::Outlined, Layer::XRayed]
                    .into_iter()
                    .any(|layer| job(layer).is_some()));
        let [has_haze, has_fog] = [has_atmosphere, has_fog].map(|has_air| has_air && page.inks.is_some());
        if !(has_layer || has_haze || has_fog) && job(Layer::Unprinted).is_none() {
            continue;
        }

        plan.tonemapping = *tonemapping;
        let uniform = &plan.uniform(&PressUniform {
            inks: page.inks.as_ref().map(Inks::uniform).unwrap_or_default(),
            dots: page.sky_screen().scaled(FINER),
            pixel_ratio: *pixel_ratio,
        });
        // The table is not bound, and nothing here reads it.
        let defs = page.defs().number("MATERIAL_BIND_GROUP", 2).flag("HDR", tonemapping.is_some());
        let print = |plan: &mut Plan, shader, textures: &[&CachedTexture]| {
            plan.pass(Pass { shader, defs: defs.clone(), uniform, textures, onto: Onto::Replacing });
        };
        let print_air = |plan: &mut Plan, [before, after]: [Stage; 2], unprinted: Option<Job>, onto| {
            plan.move_to(before);
            let clear = plan.copy();
            plan.move_to(after);
            let orders = mask(plan, unprinted);
            let (shader, textures) =
                ("effects/halftone/page/print_air.wgsl", &[&plan.copy(), &orders, &clear]);
            plan.pass(Pass { shader, defs: defs.clone(), uniform, textures, onto });
            orders
        };
        let mut orders = None;
        if has_haze {
            // The triangle lies on the far plane, so this leaves the sky out.
            let on_solids = Onto::Picture(CompareFunction::Less);
            let stages = [Stage::BeforeAtmosphere, Stage::AfterAtmosphere];
            orders = Some(print_air(&mut plan, stages, job(Layer::Unprinted), on_solids));
        }
        if has_fog {
            print_air(&mut plan, [Stage::BeforeFog, Stage::AfterFog], None, Onto::Replacing);
        }
        if let Some(job) = job(Layer::Unprinted) {
            plan.move_to(Stage::Press);
            let textures = [&plan.copy(), &orders.unwrap_or_else(|| mask(&mut plan, Some(job)))];
            print(&mut plan, "effects/halftone/page/print_solids.wgsl", &textures);
            plan.all_or_none(&[Stage::Press]);
        }
        if has_layer {
            plan.move_to(Stage::Lift);
            // With nothing beneath them, these would have nothing to multiply.
            let multiplied: Vec<_> = (blended.into_iter().flat_map(|items| items.values().enumerate()))
                .filter(|(_, item)| seen.opacity(item.entity.1) == Some(Opacity::Multiplied))
                .map(|(index, _)| index)
                .collect();
            if !multiplied.is_empty() {
                let runs = multiplied.chunk_by(|one, next| one + 1 == *next);
                plan.draw_early(runs.map(|run| run[0]..run[0] + run.len()).collect());
            }
            let picture = plan.copy();
            let shader = "effects/halftone/page/erase.wgsl";
            plan.pass(Pass { shader, defs: default(), uniform, textures: &[], onto: Onto::Replacing });

            plan.move_to(Stage::Overprint);
            let textures = [&picture, &mask(&mut plan, job(Layer::Overlaid)), &plan.copy()];
            print(&mut plan, "effects/halftone/page/print_layer.wgsl", &textures);
            plan.all_or_none(&[Stage::Lift, Stage::Overprint]);
        }
    }
}
