//! The helper entities that draw routes: instances of one mesh, each with its share of the records.

use bevy::{camera::visibility::NoAutoAabb, ecs::system::SystemParam, prelude::*};

use super::{
    FlyRoutes,
    book::Stamp,
    records::{RECORD_SEGMENTS, RECORD_TEXELS, Records},
};
use crate::{
    base::{EffectSteps, Step, Warnings, clear_after, ever_spawned, sanitize},
    effects::fly_line::{
        LineForm,
        look::{self, HEADER, Look},
    },
    kinds::shape::{
        self, Bounds, In2d, ShapeMaterial, ShapeMesh, ShapeShader, SharedCurves, SharedLook, SortBias, Space,
        helpers,
    },
    render::{ShapeTable, Slot, helper::Lease, tag::retagged},
    settings::{Progress, Repeat},
};

const MOST_RECORDS_IN_A_CHUNK: usize = 1024;
/// Seconds. The shader counts from an epoch in `f32`, which is good to a quarter of a millisecond here.
const LONGEST_EPOCH: f64 = 3600.0;
const LOOK: SharedLook = SharedLook { def: Some("ROUTES"), decal: false, ground: false };

impl ShapeShader for FlyRoutes {
    const NAME: &str = "FlyRoutes";
    const SHADER: &str = "effects/fly_line/fly_line.wgsl";
    const MATERIAL_PATH: &str = "bevy_shaderworks::fly_line::routes::chunks::RouteMaterial";
    type Look = SharedLook;
}

pub(super) fn plugin(app: &mut App) {
    shape::add_shader::<FlyRoutes>(app);
    clear_after::<FlyRoutes, Drawn>(app);
    app.register_required_components::<FlyRoutes, Drawn>()
        .add_systems(EffectSteps, draw.in_set(Step::Build).run_if(ever_spawned::<FlyRoutes>));
}

#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
struct Drawn {
    /// Laid out as a single line's header.
    look: Option<(Slot, Look)>,
    stamp: Stamp,
    rules: Option<Rules>,
    epoch: f64,
    records: Records,
    chunks: Chunks,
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
    /// A slot holds the address of the look and a count, and then that many records.
    list: Vec<(Lease, Slot)>,
    records_in_each: usize,
    is_2d: bool,
    bounds: Bounds,
}

#[derive(SystemParam)]
struct ChunkStores<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<ShapeMaterial<FlyRoutes>>>,
    table: ResMut<'w, ShapeTable>,
}

impl Chunks {
    /// Makes room for this many records, as far as the table allows. Returns how many chunks are as they were.
    fn fit(
        &mut self,
        owner: Entity,
        records: usize,
        bounds: Bounds,
        is_2d: bool,
        stores: &mut ChunkStores,
    ) -> Result<usize> {
        let records_in_each = records.next_power_of_two().min(MOST_RECORDS_IN_A_CHUNK);
        let is_intact = self.list.iter().all(|(lease, _)| lease.is_alive());
        let fits = is_intact && (self.records_in_each, self.is_2d) == (records_in_each, is_2d);
        let count = records.div_ceil(records_in_each);
        self.list.truncate(if fits { count } else { 0 });
        let kept = self.list.len();
        for (lease, _) in self.list.iter().filter(|_| self.bounds != bounds) {
            stores.commands.entity(lease.helper).try_insert((bounds, bounds.core));
        }
        (self.records_in_each, self.is_2d, self.bounds) = (records_in_each, is_2d, bounds);

        for index in kept..count {
            let Some(slot) = stores.table.allocate(1 + records_in_each * RECORD_TEXELS) else { break };
            let mesh =
                ShapeMesh::Quads((records_in_each * RECORD_SEGMENTS) as u32).made_in(&mut stores.meshes)?;
            let place = (SortBias(index as f32 * helpers::SPACING), bounds, bounds.core, NoAutoAabb);
            let lease = Lease::spawn(&mut stores.commands, owner, (retagged(None, slot.address()), place));
            let material = LOOK.made_in(&mut stores.materials);
            stores
                .commands
                .entity(lease.helper)
                .queue(move |mut helper: EntityWorldMut| helpers::attach(&mut helper, mesh, material, is_2d));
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
        let (FlyRoutes { look: line, routes: book, .. }, drawn) =
            (set.bypass_change_detection(), &mut *drawn);
        book.lend_clock(line);
        if matches!(line.form, LineForm::Points(_)) {
            warnings.once("`FlyRoutes` cannot be drawn as points, and are ribbons instead".into());
        }
        line.ramp.problem().into_iter().for_each(|problem| warnings.once(problem));
        let header =
            drawn.look.as_ref().map(|(slot, _)| slot.clone()).or_else(|| stores.table.allocate(HEADER));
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
            (drawn.records, drawn.rules, drawn.epoch) = (Records::new(space), rules, now);
            book.iter().map(|(key, _)| key).collect()
        });
        let mut stale = Vec::new();
        for key in edited {
            drawn.records.follow(key, book, &mut stale, &mut stores.table, &mut warnings);
        }

        let Drawn { records, chunks, epoch, .. } = drawn;
        let kept = chunks.fit(entity, records.len(), records.bounds(line), space.is_2d, &mut stores)?;
        let each = chunks.records_in_each;
        let stale = stale.into_iter().map(|index| index as usize).filter(|index| *index < kept * each);
        for index in stale.chain(kept * each..chunks.list.len() * each) {
            if let Some(texels) = records.texels(index, book, line, *epoch) {
                let address =
                    chunks.list[index / each].1.address() as usize + 1 + index % each * RECORD_TEXELS;
                stores.table.write(address as u32, &texels);
            }
        }
        for (index, (_, slot)) in chunks.list.iter().enumerate() {
            let count = (records.len() - index * each).min(each);
            stores.table.write(slot.address(), &[Vec4::new(header.address() as f32, count as f32, 0.0, 0.0)]);
        }

        let (place, mode) = look::mode(playback, held.map(|progress| sanitize::fraction(progress.0)));
        let clock = Vec4::new(place.unwrap_or((now - *epoch) as f32), playback.rate() as f32, 0.0, mode);
        stores.table.write(header.address(), &[clock]);
        stores.table.write(header.address() + 1, &look.settings(line, 0, 0.0, false));
        drawn.look = Some((header, look));
    }
    Ok(())
}
