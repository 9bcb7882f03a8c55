//! The helper entities that draw routes: instances of one mesh, each with its share of the records.

use bevy::{camera::visibility::NoAutoAabb, ecs::system::SystemParam, prelude::*};

use super::{
    Emphasis, FlyRoutes,
    book::Stamp,
    clock::split,
    records::{RECORD_SEGMENTS, RECORD_TEXELS, Records},
};
use crate::{
    base::{AppExt, EffectSteps, Step, Warnings, clear_after, ever_spawned, sanitize},
    effects::fly_line::{
        LineForm,
        look::{self, HEADER, Look},
    },
    kinds::shape::{
        self, Bounds, In2d, ShapeMaterial, ShapeMesh, ShapeShader, SharedCurves, SharedLook, SortBias, Space,
        helpers,
    },
    render::{
        Compilation, ShapeTable, Slot,
        density::{DIMMED_OPACITY, DensityPlugin, Tallied},
        helper::Lease,
        tag::retagged,
    },
    settings::{Blending, Progress, Repeat},
};

const MOST_RECORDS_IN_A_CHUNK: usize = 1024;
/// Seconds. The shader counts from an epoch in `f32`, which is good to a quarter of a millisecond here.
const LONGEST_EPOCH: f64 = 3600.0;
/// In the order that they are drawn.
const LAYERS: [Emphasis; 3] = [Emphasis::Dimmed, Emphasis::Normal, Emphasis::Raised];

impl ShapeShader for FlyRoutes {
    const NAME: &str = "FlyRoutes";
    const SHADER: &str = "effects/fly_line/fly_line.wgsl";
    const MATERIAL_PATH: &str = "bevy_shaderworks::fly_line::routes::chunks::RouteMaterial";
    type Look = SharedLook;
}

pub(super) fn plugin(app: &mut App) {
    shape::add_shader::<FlyRoutes>(app);
    clear_after::<FlyRoutes, Drawn>(app);
    app.add_once(DensityPlugin)
        .register_required_components::<FlyRoutes, Drawn>()
        .add_systems(EffectSteps, draw.in_set(Step::Build).run_if(ever_spawned::<FlyRoutes>));
}

#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
struct Drawn {
    /// A single line's header, and then the data's time.
    look: Option<(Slot, Look)>,
    stamp: Stamp,
    rules: Option<Rules>,
    epoch: f64,
    layers: [(Records, Chunks); 3],
}

/// The parts of the look that records depend on, beside its pace.
#[derive(PartialEq)]
struct Rules {
    dash_spacing: Option<f32>,
    repeat: Repeat,
    phase: f32,
    space: Space,
}

#[derive(Default)]
struct Chunks {
    /// A slot holds a texel about its records, and then those.
    list: Vec<(Lease, Slot)>,
    records_in_each: usize,
    form: Form,
    /// With the first one's `SortBias`.
    place: (Bounds, f32),
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Form {
    is_2d: bool,
    is_tallied: bool,
    /// These two count only for a tally.
    is_dimmed: bool,
    is_added: bool,
}

impl Form {
    fn look(self) -> SharedLook {
        let defs: &[_] = match (self.is_tallied, self.is_dimmed, self.is_added) {
            (false, ..) => &["ROUTES", "TRUE_COLORS"],
            (true, false, false) => &["ROUTES", "TRUE_COLORS", "TALLIED"],
            (true, true, false) => &["ROUTES", "TRUE_COLORS", "TALLIED", "DIMMED"],
            (true, false, true) => &["ROUTES", "TRUE_COLORS", "TALLIED", "ADDITIVE"],
            (true, true, true) => &["ROUTES", "TRUE_COLORS", "TALLIED", "DIMMED", "ADDITIVE"],
        };
        SharedLook { defs, ..default() }
    }
}

#[derive(SystemParam)]
struct ChunkStores<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<ShapeMaterial<FlyRoutes>>>,
    table: ResMut<'w, ShapeTable>,
    compilation: ResMut<'w, Compilation>,
}

impl Chunks {
    /// Makes room for this many records, as far as the table allows. Returns how many chunks are as they were.
    fn fit(
        &mut self,
        owner: Entity,
        records: usize,
        (form, place): (Form, (Bounds, f32)),
        was_shown: bool,
        stores: &mut ChunkStores,
    ) -> Result<usize> {
        let records_in_each = records.next_power_of_two().min(MOST_RECORDS_IN_A_CHUNK);
        let is_intact = self.list.iter().all(|(lease, _)| lease.is_alive());
        let fits = is_intact && (self.records_in_each, self.form) == (records_in_each, form);
        let count = records.div_ceil(records_in_each);
        self.list.truncate(if fits { count } else { 0 });
        let kept = self.list.len();
        let (bounds, bias) = place;
        let placed = |index: usize| (SortBias(bias + index as f32 * helpers::SPACING), bounds, bounds.core);
        for (index, (lease, _)) in self.list.iter().enumerate().filter(|_| self.place != place) {
            stores.commands.entity(lease.helper).try_insert(placed(index));
        }
        (self.records_in_each, self.form, self.place) = (records_in_each, form, place);

        for index in kept..count {
            let Some(slot) = stores.table.allocate(1 + records_in_each * RECORD_TEXELS) else { break };
            let mesh =
                ShapeMesh::Quads((records_in_each * RECORD_SEGMENTS) as u32).made_in(&mut stores.meshes)?;
            let parts = (retagged(None, slot.address()), placed(index), NoAutoAabb);
            let lease = Lease::spawn(&mut stores.commands, owner, parts);
            let material = form.look().made_in(&mut stores.materials);
            stores.commands.entity(lease.helper).insert_if(Tallied, || form.is_tallied).queue(
                move |mut helper: EntityWorldMut| helpers::attach(&mut helper, mesh, material, form.is_2d),
            );
            stores.compilation.edited.extend(was_shown.then_some(lease.helper));
            self.list.push((lease, slot));
        }
        Ok(kept)
    }
}

fn draw(
    mut sets: Query<(Entity, &mut FlyRoutes, &mut Drawn, Option<&Progress>, Option<&In2d<FlyRoutes>>)>,
    mut stores: ChunkStores,
    mut curves: ResMut<SharedCurves>,
    mut warnings: ResMut<Warnings>,
) -> Result {
    for (entity, mut set, mut drawn, held, in_2d) in &mut sets {
        let space = Space::of(in_2d);
        let shows_density = set.shows_density();
        let (FlyRoutes { look: line, routes: book, clock: data_clock, .. }, drawn) =
            (set.bypass_change_detection(), &mut *drawn);
        book.lend_clock(line);
        if matches!(line.form, LineForm::Points(_)) {
            warnings.once("`FlyRoutes` cannot be drawn as points, and are ribbons instead".into());
        }
        line.ramp.problem().into_iter().for_each(|problem| warnings.once(problem));
        let header =
            drawn.look.as_ref().map(|(slot, _)| slot.clone()).or_else(|| stores.table.allocate(HEADER + 1));
        let Some((header, look)) = header.zip(Look::new(line, &mut curves, &mut stores.table)) else {
            continue;
        };

        let (now, playback) = (line.playback.played(), &line.playback);
        let rules = Some(Rules {
            dash_spacing: (line.form == LineForm::Dashes).then(|| sanitize::length(line.dash_spacing)),
            repeat: playback.repeat,
            phase: sanitize::finite(playback.phase),
            space,
        });
        // An observer of arrivals may have put in other routes since their clock was kept.
        book.follow_pace(line, space);
        let still_hold = drawn.rules == rules && (now - drawn.epoch).abs() < LONGEST_EPOCH;
        let edited = book.take_edits(&mut drawn.stamp).filter(|_| still_hold).unwrap_or_else(|| {
            (drawn.rules, drawn.epoch) = (rules, now);
            for ((records, _), emphasis) in drawn.layers.iter_mut().zip(LAYERS) {
                *records = Records::new(emphasis, space);
            }
            book.iter().map(|(key, _)| key).collect()
        });
        let Drawn { layers, epoch, .. } = drawn;
        let stale = layers.each_mut().map(|(records, _)| {
            let mut stale = Vec::new();
            edited
                .iter()
                .for_each(|key| records.follow(*key, book, &mut stale, &mut stores.table, &mut warnings));
            stale
        });

        let bounds = Records::bounds(layers.each_ref().map(|(records, _)| records), line);
        let was_shown = layers.iter().any(|(_, chunks)| !chunks.list.is_empty());
        // Layers stay apart in the last digits of a distance, however large the map.
        let gap = if space.is_2d { 0.0 } else { helpers::SPACING * bounds.core.half_extents.length() };
        let mut bias = 0.0;
        for (((records, chunks), stale), emphasis) in layers.iter_mut().zip(stale).zip(LAYERS) {
            let (is_dimmed, is_raised) = (emphasis == Emphasis::Dimmed, emphasis == Emphasis::Raised);
            let is_tallied = shows_density && !is_raised;
            let is_added = is_tallied && line.blending == Blending::Additive;
            let form = Form { is_2d: space.is_2d, is_tallied, is_dimmed, is_added };
            let kept = chunks.fit(entity, records.len(), (form, (bounds, bias)), was_shown, &mut stores)?;
            bias += chunks.list.len() as f32 * helpers::SPACING + gap;

            let each = chunks.records_in_each;
            let stale = stale.into_iter().map(|index| index as usize).filter(|index| *index < kept * each);
            for index in stale.chain(kept * each..chunks.list.len() * each) {
                if let Some(texels) = records.texels(index, book, line, *epoch) {
                    let address =
                        chunks.list[index / each].1.address() as usize + 1 + index % each * RECORD_TEXELS;
                    stores.table.write(address as u32, &texels);
                }
            }
            let opacity = if is_dimmed && !form.is_tallied { DIMMED_OPACITY } else { 1.0 };
            let may_add = f32::from(!is_raised);
            for (index, (_, slot)) in chunks.list.iter().enumerate() {
                let count = (records.len() - index * each).min(each);
                stores.table.write(
                    slot.address(),
                    &[Vec4::new(header.address() as f32, count as f32, opacity, may_add)],
                );
            }
        }

        let (place, mode) = look::mode(playback, held.map(|progress| sanitize::fraction(progress.0)));
        let clock = Vec4::new(place.unwrap_or((now - *epoch) as f32), playback.rate() as f32, 0.0, mode);
        stores.table.write(header.address(), &[clock]);
        stores.table.write(header.address() + 1, &look.settings(line, 0, 0.0, false));
        let time = split(data_clock.now(book.span()).unwrap_or_default());
        let tail = data_clock.tail_time().unwrap_or_default();
        stores.table.write(header.address() + HEADER as u32, &[time.extend(tail).extend(0.0)]);
        drawn.look = Some((header, look));
    }
    Ok(())
}
