//! Puts each line in the table, and chooses its outfit.
//!
//! A line's slot is five texels of settings, read by `read_flight` and `read_line` in comet.wgsl, then its points.

use bevy::{
    asset::uuid::{Uuid, uuid},
    prelude::*,
};

use super::{
    FlyLine, LineForm,
    geometry::{Geometry, Technique},
    material::LineMaterial,
    path::MAX_POINTS,
};
use crate::{
    base::{
        EffectSteps, Step, ever_spawned, none_stored,
        sanitize::{self, Warnings},
    },
    draw::{
        Blending, Bounds,
        dimension::In2d,
        outfit::{self, Outfit, Shape},
    },
    playback::{Playback, Progress, Repeat},
    ramp::SharedRamps,
    table::{ShapeTable, Slot},
};

// These mirror comet.wgsl.
const HEADER: usize = 5;
const EASING_STEPS: usize = 256;
const HIDDEN: f32 = 3.0;

pub(super) const fn material(technique: Technique) -> Uuid {
    match technique {
        Technique::Ribbon => uuid!("71d4e8b9-0c52-4f37-8a6b-e3f95d20c1a7"),
        Technique::Points => uuid!("a82c6f05-d917-4e4b-b3f0-29c8e7a1564d"),
    }
}

pub(super) fn plugin(app: &mut App) {
    outfit::add_shape::<FlyLine, LineMaterial>(app);
    app.init_resource::<Shared>().add_systems(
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

/// What lines have in common, for as long as one of them uses it.
#[derive(Resource, Default)]
struct Shared {
    ramps: SharedRamps,
    easings: Vec<(EaseFunction, Slot)>,
}

impl Shared {
    fn easing(&mut self, easing: EaseFunction, table: &mut ShapeTable) -> Option<Slot> {
        if self.easings.iter().all(|(known, _)| *known != easing) {
            let eased = |at| Vec4::splat(sanitize::finite(easing.sample_clamped(at)));
            self.easings.push((easing, table.tabulate(EASING_STEPS, eased)?));
        }
        self.easings.iter().find(|(known, _)| *known == easing).map(|(_, slot)| slot.clone())
    }
}

impl Shape for FlyLine {
    const NAME: &str = "FlyLine";
    type State = Packed;
}

pub(crate) struct Packed {
    geometry: Geometry,
    anchor: Anchor,
    _ramp: Slot,
    _easing: Option<Slot>,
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
    for (entity, line, current, is_2d) in &lines {
        let problem = problem(line);
        let drawable = problem.is_none() && !line.path.points().is_empty();
        if let Some(problem) = problem.or(line.ramp.problem()) {
            warnings.once(problem);
        }
        match drawable.then(|| outfit(line, current, &mut shared, &mut table)).flatten() {
            Some(outfit) => _ = commands.entity(entity).try_insert(Outfit { is_2d, ..outfit }),
            None if current.is_some() => _ = commands.entity(entity).try_remove::<Outfit<FlyLine>>(),
            None => {}
        }
    }
    shared.ramps.drop_unused();
    shared.easings.retain(|(_, slot)| !slot.is_unused());
}

fn outfit(
    line: &FlyLine,
    current: Option<&Outfit<FlyLine>>,
    shared: &mut Shared,
    table: &mut ShapeTable,
) -> Option<Outfit<FlyLine>> {
    let geometry = Geometry::of(line);
    let reused = current.filter(|current| current.slot.len() == HEADER + geometry.points);
    let slot =
        reused.map(|reused| reused.slot.clone()).or_else(|| table.allocate(HEADER + geometry.points))?;
    let ramp = shared.ramps.slot(&line.ramp, table)?;
    let easing = match line.playback.easing {
        EaseFunction::Linear => None,
        curved => Some(shared.easing(curved, table)?),
    };
    table.write(slot.address() + 1, &settings(line, &geometry, &ramp, easing.as_ref()));
    if reused.is_none_or(|reused| reused.state.geometry != geometry) {
        table.write(slot.address() + HEADER as u32, &geometry.texels(line));
    }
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
        state: Packed { geometry, anchor, _ramp: ramp, _easing: easing },
    })
}

fn settings(line: &FlyLine, geometry: &Geometry, ramp: &Slot, easing: Option<&Slot>) -> [Vec4; HEADER - 1] {
    let width = line.width.packed();
    // A whole number, so that the march has no seam from one flight to the next.
    let dashes = match line.form {
        LineForm::Dashes => sanitize::within(line.path.length() / line.dash_spacing, 1.0, 1.0e4).round(),
        _ => 0.0,
    };
    [
        Vec4::new(
            geometry.points as f32,
            line.tail_share(),
            easing.map_or(0, Slot::address) as f32,
            sanitize::fraction(line.path_opacity),
        ),
        Vec4::new(width.x, width.y, sanitize::fraction(line.taper), sanitize::gain(line.head_glow)),
        sanitize::linear(line.color),
        Vec4::new(ramp.address() as f32, f32::from(line.blending == Blending::Additive), dashes, 0.0),
    ]
}

/// The cycles, their rate and the mode that the shader should see.
fn motion(playback: &Playback, held: Option<&Progress>) -> (f64, f64, f32) {
    match (held, playback.repeat) {
        (Some(progress), _) => (sanitize::fraction(progress.0).into(), 0.0, -1.0),
        _ if playback.is_waiting() => (0.0, 0.0, HIDDEN),
        (_, repeat) => (playback.cycles(), playback.cycles_per_second(), repeat as u8 as f32),
    }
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
        let (cycles, rate, mode) = motion(&line.playback, held);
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
