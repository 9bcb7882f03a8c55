//! The passes: one marks edges, two find the tiles that lines reach and how crowded those are, and one draws.

use bevy::{
    camera::RenderTarget,
    ecs::{entity::EntityHashMap, entity_disabling::Disabled, query::QueryFilter},
    platform::collections::HashMap,
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderSystems, render_resource::TextureFormat, sync_world::RenderEntity,
    },
};

use super::{
    InkLines, Pen,
    uniform::{CELL, Hand, PENS, TILE, ViewLines},
};
use crate::{
    base::{Nearest, Warnings},
    render::{
        Stage,
        plan::{Onto, Pass, Planner},
        survey::{IsFigure, PlanSurveys, Surveys},
        table::pixel_ratio,
    },
};

const MARK_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

#[derive(Resource, Default)]
struct Inking {
    views: EntityHashMap<ViewLines>,
    /// By the `pen` of a mesh's identity.
    hands: Vec<Hand>,
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct ExtractViews;

pub(super) fn plugin(app: &mut App) {
    let any_view = |inking: Res<Inking>| !inking.views.is_empty();
    let any_pen = |pens: Extract<Query<(), With<Pen>>>| !pens.is_empty();
    let forget = |mut inking: ResMut<Inking>| inking.views.clear();
    app.sub_app_mut(RenderApp)
        .init_resource::<Warnings>()
        .init_resource::<Inking>()
        .add_systems(
            ExtractSchedule,
            (extract_hands.run_if(any_view), report_idle_pens.run_if(not(any_view).and_then(any_pen)))
                .after(ExtractViews),
        )
        .add_systems(
            Render,
            (
                plan.in_set(RenderSystems::PrepareBindGroups).after(PlanSurveys),
                forget.in_set(RenderSystems::Cleanup),
            )
                .distributive_run_if(any_view),
        );
}

pub(super) fn extract_from<C: Component, F: QueryFilter + 'static>(
    render_app: &mut SubApp,
    lines: fn(&C) -> Option<&InkLines>,
) {
    let extract = move |cameras: Extract<
        Query<(RenderEntity, &C, &Camera, &RenderTarget, Option<&DistanceFog>), F>,
    >,
                        mut inking: ResMut<Inking>,
                        mut surveys: ResMut<Surveys>| {
        for (view, settings, camera, target, fog) in
            cameras.iter().filter(|(_, _, camera, ..)| camera.is_active)
        {
            let Some(lines) = lines(settings).cloned() else { continue };
            let survey = surveys.views.entry(view).or_default();
            survey.sees_through_veils = true;
            survey.wants_colors = lines.border_width > 0.0;
            survey.tells_meshes_apart = lines.borders_between_meshes;
            inking.views.insert(
                view,
                ViewLines { lines, pixel_ratio: pixel_ratio(camera, target), fog: fog.cloned() },
            );
        }
    };
    let any_camera = |cameras: Extract<Query<(), With<C>>>| !cameras.is_empty();
    render_app.add_systems(ExtractSchedule, extract.run_if(any_camera).in_set(ExtractViews));
}

fn extract_hands(
    meshes: Extract<
        Query<
            (Entity, &ViewVisibility, Option<&Nearest<Pen>>),
            Or<(IsFigure, (With<Mesh3d>, With<Nearest<Pen>>))>,
        >,
    >,
    (pens, figures): (Extract<Query<&Pen, Allow<Disabled>>>, Extract<Query<(), IsFigure>>),
    (mut inking, mut surveys, mut warnings): (ResMut<Inking>, ResMut<Surveys>, ResMut<Warnings>),
) {
    let hands = &mut inking.hands;
    *hands = vec![default(), Hand { is_figure: true, ..default() }];
    let mut known = HashMap::new();
    for (mesh, _, owner) in meshes.iter().filter(|(_, seen, _)| seen.get()) {
        let (owner, is_figure) = (owner.map(|owner| owner.0), figures.contains(mesh));
        let index = *known.entry((owner, is_figure)).or_insert_with(|| {
            let hand = Hand {
                pen: owner.and_then(|owner| pens.get(owner).ok()).cloned().unwrap_or_default(),
                is_figure,
            };
            hands.iter().position(|known| *known == hand).unwrap_or_else(|| {
                if hands.len() == PENS {
                    warnings.once(format!(
                        "more than {} different `Pen`s are in view; the rest are ignored",
                        PENS - 2
                    ));
                    return usize::from(is_figure);
                }
                hands.push(hand);
                hands.len() - 1
            })
        });
        surveys.identities.entry(mesh.into()).or_default().pen = index as u8;
    }
}

fn report_idle_pens(
    meshes: Extract<Query<(&ViewVisibility, &Nearest<Pen>), With<Mesh3d>>>,
    pens: Extract<Query<&Pen>>,
    mut warnings: ResMut<Warnings>,
) {
    let draws = |pen: &Pen| pen.width.is_some_and(|width| width > 0.0);
    if meshes.iter().any(|(seen, owner)| seen.get() && pens.get(owner.0).is_ok_and(draws)) {
        warnings.once(
            "a `Pen` shows only under a camera with lines; give that `InkLines`, or use `Outlined`".into(),
        );
    }
}

fn plan(inking: Res<Inking>, surveys: Res<Surveys>, mut planner: Planner) {
    for (&view, lines) in &inking.views {
        let findings = surveys.views.get(&view).and_then(|survey| survey.findings.as_ref());
        let Some((findings, mut plan)) = findings.zip(planner.plan(view, Stage::Lines)) else { continue };
        let uniform = &plan.uniform(&lines.uniform(&inking.hands, findings.samples() == plan.samples));
        if lines.lines.color_on_black.is_fully_transparent() {
            plan.ignore_sky();
        }
        let marks = plan.texture("line_marks", plan.size, MARK_FORMAT, 1);
        let inks = plan.texture("line_inks", plan.size, plan.format, 1);
        let [counts, tiles] = [(); 2]
            .map(|()| plan.texture("line_tiles", plan.size.map(|side| side.div_ceil(TILE)), MARK_FORMAT, 1));
        let cells = plan.size.map(|side| side.div_ceil(CELL)).element_product();

        plan.pass(Pass {
            shader: "effects/ink_lines/find_edges.wgsl",
            defs: findings.defs().flag("BORDERS", findings.colors.is_some()),
            uniform,
            textures: &[&findings.depth, &findings.identities]
                .into_iter()
                .chain(&findings.colors)
                .collect::<Vec<_>>(),
            onto: Onto::Textures(vec![marks.clone(), inks.clone()]),
        });
        for (shader, textures, onto) in [
            ("effects/ink_lines/count_marks.wgsl", &[&marks][..], Onto::Tiles(counts.clone())),
            ("effects/ink_lines/spread_tiles.wgsl", &[&counts], Onto::Tiles(tiles.clone())),
            ("effects/ink_lines/draw_lines.wgsl", &[&marks, &inks, &tiles], Onto::Cells(cells)),
        ] {
            plan.pass(Pass { shader, defs: default(), uniform, textures, onto });
        }
    }
}
