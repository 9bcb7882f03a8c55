//! Puts each line in the table, and chooses its outfit.
//!
//! A line's slot is five texels of settings, read by `read_flight` and `read_line` in comet.wgsl, then its course.

use bevy::{
    asset::uuid::{Uuid, uuid},
    prelude::*,
};

use super::{
    FlyLine, LineForm,
    geometry::{Geometry, Technique},
    look::{self, HEADER, Look, Shared},
    material::LineMaterial,
    path::MAX_POINTS,
};
use crate::{
    base::{EffectSteps, Step, ever_spawned, none_stored, sanitize::Warnings},
    draw::{
        Bounds,
        dimension::In2d,
        outfit::{self, Outfit, Shape},
    },
    playback::{Progress, Repeat},
    table::ShapeTable,
};

pub(super) const fn material(technique: Technique) -> Uuid {
    match technique {
        Technique::Ribbon => uuid!("71d4e8b9-0c52-4f37-8a6b-e3f95d20c1a7"),
        Technique::Points => uuid!("a82c6f05-d917-4e4b-b3f0-29c8e7a1564d"),
    }
}

pub(super) fn plugin(app: &mut App) {
    outfit::add_shape::<FlyLine, LineMaterial>(app);
    app.add_systems(
        EffectSteps,
        (
            (add_materials.run_if(none_stored::<LineMaterial>), pack).in_set(Step::Build),
            keep_time.in_set(Step::Write),
        )
            .run_if(ever_spawned::<FlyLine>),
    );
}

fn add_materials(mut materials: ResMut<Assets<LineMaterial>>) -> Result {
    for technique in [Technique::Ribbon, Technique::Points] {
        materials.insert(material(technique), LineMaterial(technique))?;
    }
    Ok(())
}

impl Shape for FlyLine {
    const NAME: &str = "FlyLine";
    type State = Packed;
}

pub(crate) struct Packed {
    anchor: Anchor,
    _look: Look,
}

/// The line that the shader draws through time: `cycles + rate × (globals.time − since)`.
#[derive(Clone, Copy, Default)]
struct Anchor {
    cycles: f64,
    rate: f64,
    since: f64,
    mode: Option<f32>,
}

fn problem(line: &FlyLine) -> Option<String> {
    // A shot at point-blank range has nothing to draw, and is no mistake.
    let fault = line.path.fault().filter(|_| !(line.flies_once() && line.path.spot().is_some()));
    match (fault, line.form) {
        (Some(fault), _) => Some(format!("`FlyLine::path` cannot be drawn: {fault}")),
        (_, LineForm::Points(count)) if !(2..=MAX_POINTS).contains(&(count as usize)) => Some(format!(
            "`FlyLine::form` must have from 2 to {MAX_POINTS} points; nothing is drawn until it has"
        )),
        _ => None,
    }
}

/// A line with no outfit is tried in every frame, since the table may have had no room for it.
fn pack(
    mut commands: Commands,
    lines: Query<
        (Entity, &FlyLine, Option<&Outfit<FlyLine>>, Has<In2d>),
        Or<(Changed<FlyLine>, Without<Outfit<FlyLine>>)>,
    >,
    mut shared: ResMut<Shared>,
    mut table: ResMut<ShapeTable>,
    mut warnings: ResMut<Warnings>,
) {
    let mut outfits = Vec::new();
    for (entity, line, current, is_2d) in &lines {
        let problem = problem(line);
        let drawable = problem.is_none() && line.path.segments() > 0;
        if let Some(problem) = problem.or(line.ramp.problem()) {
            warnings.once(problem);
        }
        match drawable.then(|| outfit(line, current, &mut shared, &mut table)).flatten() {
            Some(outfit) => outfits.push((entity, Outfit { is_2d, ..outfit })),
            None if current.is_some() => _ = commands.entity(entity).try_remove::<Outfit<FlyLine>>(),
            None => {}
        }
    }
    // As one command, since a system's queue keeps the size of its busiest frame.
    commands.queue(|world: &mut World| {
        for (entity, outfit) in outfits {
            _ = world.get_entity_mut(entity).map(|entity| outfit.wear::<LineMaterial>(entity));
        }
    });
}

fn outfit(
    line: &FlyLine,
    current: Option<&Outfit<FlyLine>>,
    shared: &mut Shared,
    table: &mut ShapeTable,
) -> Option<Outfit<FlyLine>> {
    let geometry = Geometry::of(line);
    let length = HEADER + geometry.texels.len();
    let reused = current.filter(|current| current.slot.len() == length);
    let slot = reused.map(|reused| reused.slot.clone()).or_else(|| table.allocate(length))?;
    let look = shared.look(line, table)?;
    table.write(slot.address() + 1, &look.settings(line, geometry.points, geometry.is_formula));
    table.write(slot.address() + HEADER as u32, &geometry.texels);
    let anchor = reused.map(|reused| reused.state.anchor).unwrap_or_default();
    Some(Outfit {
        slot,
        mesh: geometry.mesh,
        material: material(geometry.technique),
        bounds: Bounds::around(
            line.path.points().iter().map(|point| point.truncate()),
            0.75 * line.width.packed(),
        ),
        is_2d: false,
        state: Packed { anchor, _look: look },
    })
}

/// Moves an anchor only when the shader would otherwise be wrong: after an edit or a seek, when
/// `globals.time` wraps, or when the line follows another clock than that one.
fn keep_time(
    time: Res<Time>,
    mut lines: Query<(&FlyLine, &mut Outfit<FlyLine>, Option<&Progress>)>,
    mut table: ResMut<ShapeTable>,
) {
    let now = time.elapsed_secs_wrapped_f64();
    for (line, mut outfit, held) in &mut lines {
        let Outfit { slot, state: Packed { anchor, .. }, .. } = outfit.bypass_change_detection();
        let (place, mode) = look::mode(&line.playback, held);
        let playing = (line.playback.cycles(), line.playback.cycles_per_second());
        let (cycles, rate) = place.map_or(playing, |place| (place.into(), 0.0));
        let drawn = anchor.cycles + anchor.rate * (now - anchor.since);
        if anchor.mode != Some(mode) || anchor.rate != rate || (drawn - cycles).abs() > 1.0e-5 {
            *anchor = Anchor { cycles, rate, since: now, mode: Some(mode) };
            // Small, for precision; the first cycle stays apart, since no tail comes before it.
            let repeats = held.is_none() && line.playback.repeat != Repeat::Once;
            let near =
                if repeats && !(0.0..1.0).contains(&cycles) { 2.0 + cycles.rem_euclid(2.0) } else { cycles };
            table.write(slot.address(), &[Vec4::new(near as f32, rate as f32, now as f32, mode)]);
        }
    }
}
