//! Gives each view's phase its [`Arrangement`] for one frame, and draws its sheets.

use bevy::{
    core_pipeline::{
        Core2d, Core2dSystems, Core3d, Core3dSystems,
        core_2d::{CORE_2D_DEPTH_FORMAT, Transparent2d, main_opaque_pass_2d},
        tonemapping::Tonemapping,
    },
    ecs::entity::EntityHash,
    math::FloatOrd,
    platform::collections::HashMap,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        camera::ExtractedCamera,
        render_phase::*,
        render_resource::*,
        renderer::{RenderContext, RenderDevice, ViewQuery},
        sync_world::MainEntity,
        texture::{CachedTexture, TextureCache},
        view::{ExtractedView, RetainedViewEntity},
    },
};
use indexmap::IndexMap;

use super::{
    Arrange,
    arrange::{Arrangement, Entry, Lens, Slot},
    draw::{Cards, DrawCards, Look, Painter},
    opaque::{Lift, Solids},
    pieces::Pieces,
    sheets::{MOST_SHEETS, Sheets},
};
use crate::{
    base::Warnings,
    render::view_bindings::scratch_texture,
    version::{Compositing, NO_TONE_CURVE, compositing_space},
};

/// The sorted phase of 2D cameras, or that of the UI.
pub(super) trait FlatPhase:
    SortedPhaseItem<SortKey = FloatOrd> + CachedRenderPipelinePhaseItem
{
    const IS_UI: bool;

    fn copy(&self) -> Self;
    /// One that belongs to no entity.
    fn blank(
        &self,
        pipeline: CachedRenderPipelineId,
        draw_function: DrawFunctionId,
        batch_range: core::ops::Range<u32>,
    ) -> Self;
    /// The view that draws this phase for a camera.
    fn view_of(camera: EntityRef) -> Option<Entity>;
    /// Items of other phases that join this one, and the depths of those that do not.
    fn take_solids(_: &mut Solids, _: &RetainedViewEntity) -> (Vec<Self>, Vec<f32>) {
        default()
    }
}

macro_rules! copies {
    () => {
        fn copy(&self) -> Self {
            Self { batch_range: self.batch_range.clone(), extra_index: self.extra_index.clone(), ..*self }
        }

        fn blank(
            &self,
            pipeline: CachedRenderPipelineId,
            draw_function: DrawFunctionId,
            batch_range: core::ops::Range<u32>,
        ) -> Self {
            let entity = (Entity::PLACEHOLDER, Entity::PLACEHOLDER.into());
            Self {
                entity,
                pipeline,
                draw_function,
                batch_range,
                extra_index: PhaseItemExtraIndex::None,
                ..*self
            }
        }
    };
}

impl FlatPhase for Transparent2d {
    const IS_UI: bool = false;

    copies!();

    fn view_of(camera: EntityRef) -> Option<Entity> {
        Some(camera.id())
    }

    fn take_solids(solids: &mut Solids, view: &RetainedViewEntity) -> (Vec<Self>, Vec<f32>) {
        solids.0.remove(view).unwrap_or_default()
    }
}

#[cfg(feature = "ui")]
impl FlatPhase for bevy::ui_render::TransparentUi {
    const IS_UI: bool = true;

    copies!();

    fn view_of(camera: EntityRef) -> Option<Entity> {
        camera.get::<bevy::ui_render::UiCameraView>().map(|view| view.0)
    }
}

type Items<P> = IndexMap<(Entity, MainEntity), P, EntityHash>;

/// By camera.
#[derive(Resource)]
struct Arranged<P: FlatPhase>(HashMap<Entity, ArrangedView<P>>);

struct ArrangedView<P> {
    view: (Entity, RetainedViewEntity),
    /// Bevy keeps some of these from frame to frame.
    originals: Items<P>,
    arrangement: Arrangement,
    sheets: Vec<CachedTexture>,
    /// What all the sheets are drawn with.
    samples: Option<CachedTexture>,
    depth: Option<CachedTexture>,
}

pub(super) fn add<P: FlatPhase>(app: &mut App) {
    let any_view = || |arranged: Res<Arranged<P>>| !arranged.0.is_empty();
    let passes = || (draw_sheets::<P>, leave_out_what_was_moved::<P>).chain().run_if(any_view());
    let render_app = app.sub_app_mut(RenderApp);
    render_app
        .init_resource::<Warnings>()
        .insert_resource(Arranged::<P>(default()))
        .add_render_command::<P, DrawCards>()
        .add_systems(
            Render,
            (
                arrange::<P>.in_set(Arrange).after(Lift),
                put_back::<P>.run_if(any_view()).in_set(RenderSystems::Cleanup),
            ),
        )
        .add_systems(Core2d, passes().in_set(Core2dSystems::MainPass).before(main_opaque_pass_2d));
    if P::IS_UI {
        render_app.add_systems(Core3d, passes().in_set(Core3dSystems::MainPass));
    }
}

fn look_of<P: FlatPhase>(camera: EntityRef, view: &ExtractedView, entries: &[Entry]) -> Option<Look> {
    let is_hdr = camera.get::<ExtractedCamera>()?.hdr;
    let method = camera.get::<Tonemapping>().copied().filter(|_| !P::IS_UI);
    let pieces = || entries.iter().filter_map(|entry| entry.piece);
    Some(Look {
        format: view.target_format,
        samples: if P::IS_UI { 1 } else { camera.get::<Msaa>()?.samples() },
        has_depth: !P::IS_UI,
        tonemapping: method.filter(|_| !is_hdr),
        is_tonemapped_later: is_hdr
            && method.is_some_and(|method| ![Tonemapping::None, NO_TONE_CURVE.0].contains(&method)),
        compositing: compositing_space(camera.get::<Compositing>()).filter(|_| !P::IS_UI),
        is_shaped: pieces().any(|piece| piece.fades || piece.shines || piece.outline.is_some()),
        outlines: pieces().any(|piece| piece.outline.is_some()),
    })
}

fn arrange<P: FlatPhase>(
    (pieces, functions, device): (Res<Pieces>, Res<DrawFunctions<P>>, Res<RenderDevice>),
    views: Query<EntityRef, (With<ExtractedView>, Without<bevy::ecs::resource::IsResource>)>,
    (mut phases, mut arranged, mut solids): (
        ResMut<ViewSortedRenderPhases<P>>,
        ResMut<Arranged<P>>,
        ResMut<Solids>,
    ),
    (mut painter, mut cards): (Painter, ResMut<Cards>),
    (mut textures, mut warnings): (ResMut<TextureCache>, ResMut<Warnings>),
) {
    let draw_cards = functions.read().id::<DrawCards>();
    for (&entity, &pixel_ratio) in &pieces.cameras {
        let Ok(camera) = views.get(entity) else { continue };
        let own =
            P::view_of(camera).and_then(|own| Some((own, views.get(own).ok()?.get::<ExtractedView>()?)));
        let size = camera.get::<ExtractedCamera>().and_then(|camera| camera.physical_target_size);
        let Some(((own, view), size)) = own.zip(size) else { continue };
        let Some(phase) = phases.get_mut(&view.retained_view_entity) else { continue };

        // At the same depth, what is opaque is behind.
        let (lifted, mut depths) = P::take_solids(&mut solids, &view.retained_view_entity);
        depths.sort_by(f32::total_cmp);
        let mut items: Vec<_> = lifted.iter().chain(phase.items.values()).collect();
        if !lifted.is_empty() {
            items.sort_by_key(|item| item.sort_key());
        }
        let entry =
            |item: &&P| Entry { depth: item.sort_key().0, piece: pieces.all.get(&item.main_entity()) };
        let mut entries: Vec<_> = items.iter().map(entry).collect();
        let Some(look) = look_of::<P>(camera, view, &entries)
            .filter(|_| entries.iter().any(|entry| entry.piece.is_some()))
        else {
            continue;
        };
        // Until it has compiled, things are drawn as they were.
        let pipeline = painter.pipeline(entity, look);
        if pipeline.is_none() {
            entries.iter_mut().for_each(|entry| entry.piece = None);
        }

        let corner = view.viewport.xy().as_ivec2();
        let lens = Lens {
            clip_from_world: view
                .clip_from_world
                .unwrap_or_else(|| view.clip_from_view * view.world_from_view.to_matrix().inverse()),
            viewport: IRect::from_corners(corner, corner + view.viewport.zw().as_ivec2()),
            pixel_ratio,
            is_ui: P::IS_UI,
        };
        let arrangement =
            Arrangement::new(&entries, &depths, &lens, Sheets::new(size), cards.instances.values_mut());
        if arrangement.is_full {
            warnings.once(format!(
                "flat things with overlays or outlines cover a view more than {MOST_SHEETS} times; the rest are drawn without"
            ));
        }

        let mut texture = |label, format, sample_count| {
            let size = Extent3d { width: size.x, height: size.y, ..default() };
            let plain = scratch_texture(label, size, format, TextureUsages::RENDER_ATTACHMENT);
            let usage = if label == "sheet" { plain.usage } else { TextureUsages::RENDER_ATTACHMENT };
            textures.get(&device, TextureDescriptor { sample_count, usage, ..plain })
        };
        let sheets: Vec<_> =
            (0..arrangement.sheets.len()).map(|_| texture("sheet", look.format, 1)).collect();
        let samples = (!sheets.is_empty() && look.samples > 1)
            .then(|| texture("sheet_samples", look.format, look.samples));
        let depth = (!sheets.is_empty() && look.has_depth)
            .then(|| texture("sheet_depth", CORE_2D_DEPTH_FORMAT, look.samples));

        let first = cards.add(own, look.tonemapping, &arrangement.batches, &sheets);
        let blank =
            |range| items[0].blank(pipeline.unwrap_or(CachedRenderPipelineId::INVALID), draw_cards, range);
        let new_items = (arrangement.slots.iter().zip(0..)).map(|(slot, place)| {
            let item = match *slot {
                Slot::Item(index) => items[index].copy(),
                Slot::Batch(number) => blank(first + number as u32..first + number as u32 + 1),
                Slot::Gap => blank(0..0),
            };
            ((Entity::from_raw_u32(place).unwrap_or(Entity::PLACEHOLDER), item.main_entity()), item)
        });
        let new_items = new_items.collect();
        let originals = core::mem::replace(&mut phase.items, new_items);
        let view = (own, view.retained_view_entity);
        arranged.0.insert(entity, ArrangedView { view, originals, arrangement, sheets, samples, depth });
    }
    if !P::IS_UI {
        solids.0.clear();
    }
}

fn put_back<P: FlatPhase>(mut arranged: ResMut<Arranged<P>>, mut phases: ResMut<ViewSortedRenderPhases<P>>) {
    for (_, arranged) in arranged.0.drain() {
        phases
            .get_mut(&arranged.view.1)
            .into_iter()
            .zip([arranged.originals])
            .for_each(|(phase, items)| phase.items = items);
    }
}

fn draw_sheets<P: FlatPhase>(world: &World, camera: ViewQuery<()>, mut context: RenderContext) {
    let Some(arranged) = world.resource::<Arranged<P>>().0.get(&camera.entity()) else { return };
    let (Some(phase), Some(view)) = (
        world.resource::<ViewSortedRenderPhases<P>>().get(&arranged.view.1),
        world.get::<ExtractedView>(arranged.view.0),
    ) else {
        return;
    };
    for (number, sheet) in arranged.sheets.iter().enumerate() {
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("sheet"),
            color_attachments: &[Some(RenderPassColorAttachment {
                view: &arranged.samples.as_ref().unwrap_or(sheet).default_view,
                depth_slice: None,
                resolve_target: arranged.samples.as_ref().map(|_| &*sheet.default_view),
                ops: Operations { load: LoadOp::Clear(LinearRgba::NONE.into()), store: StoreOp::Store },
            })],
            depth_stencil_attachment: arranged.depth.as_ref().map(|depth| RenderPassDepthStencilAttachment {
                view: &depth.default_view,
                depth_ops: Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..default()
        });
        for cutting in arranged.arrangement.sheets.cuttings.iter().filter(|cutting| cutting.sheet == number) {
            let (corner, size) =
                ((view.viewport.xy().as_ivec2() + cutting.shift).as_vec2(), view.viewport.zw().as_vec2());
            pass.set_viewport(corner.x, corner.y, size.x, size.y, 0.0, 1.0);
            let (corner, size) =
                ((cutting.pixels.min + cutting.shift).as_uvec2(), cutting.pixels.size().as_uvec2());
            pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
            let draw = |items: &core::ops::Range<usize>| {
                phase.render_range(&mut pass, world, arranged.view.0, items.clone())
            };
            if let Err(error) = cutting.items.iter().try_for_each(draw) {
                error!("could not draw a flat thing apart: {error}");
            }
        }
    }
}

/// Bevy skips an item whose batch is empty.
fn leave_out_what_was_moved<P: FlatPhase>(
    camera: ViewQuery<()>,
    arranged: Res<Arranged<P>>,
    mut phases: ResMut<ViewSortedRenderPhases<P>>,
) {
    let Some(arranged) = arranged.0.get(&camera.entity()) else { return };
    let Some(phase) = phases.get_mut(&arranged.view.1) else { return };
    arranged
        .arrangement
        .moved
        .iter()
        .cloned()
        .flatten()
        .for_each(|index| *phase.items[index].batch_range_mut() = 0..0);
}
