//! Puts each line in the table.
//!
//! A line's slot is five texels of settings, read by `read_flight` and `read_line` in comet.wgsl, then its course.

use bevy::prelude::*;

use super::{
    FlyLine, LineForm,
    geometry::Geometry,
    look::{self, HEADER, Look},
    path::MAX_POINTS,
};
use crate::{
    kinds::shape::{Bounds, Form, Packing, Shape, ShapeShader, SharedLook},
    settings::Repeat,
};

impl ShapeShader for FlyLine {
    const NAME: &str = "FlyLine";
    const SHADER: &str = "effects/fly_line/fly_line.wgsl";
    const MATERIAL_PATH: &str = "bevy_shaderworks::fly_line::material::LineMaterial";
    type Look = SharedLook;

    fn kin(&self) -> impl Iterator<Item = Entity> {
        self.path.followed_ends()
    }
}

impl Shape for FlyLine {
    type State = (Anchor, Option<Look>);
    type Param = Res<'static, Time>;

    fn pack(
        &self,
        (anchor, look): &mut Self::State,
        packing: &mut Packing,
        time: &Res<Time>,
    ) -> Option<Form> {
        let form = packing.unedited.or_else(|| write_settings(self, look, packing))?;
        keep_time(self, anchor, time.elapsed_secs_wrapped_f64(), packing)?;
        Some(form)
    }
}

/// The line that the shader draws through time: `cycles + rate × (globals.time − since)`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Anchor {
    /// Where it was written.
    address: u32,
    cycles: f64,
    rate: f64,
    since: f64,
    mode: f32,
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

fn write_settings(line: &FlyLine, look: &mut Option<Look>, packing: &mut Packing) -> Option<Form> {
    let problem = problem(line);
    let path = line.path.laid_in(packing.space);
    let is_drawable = problem.is_none() && path.segments() > 0;
    if let Some(problem) = problem.or(line.ramp.problem()) {
        packing.warnings.once(problem);
    }
    let geometry = is_drawable.then(|| Geometry::of(line.form, &path))?;
    let address = packing.reserve(HEADER + geometry.texels.len())?;
    let look = look.insert(Look::new(line, packing.curves, packing.table)?);
    let dashes = look::dashes(line, path.length(), packing.space);
    packing.table.write(address + 1, &look.settings(line, geometry.points, dashes, geometry.is_formula));
    packing.table.write(address + HEADER as u32, &geometry.texels);
    let bounds =
        Bounds::around(path.points().iter().map(|point| point.truncate()), 0.75 * line.width.packed());
    Some(Form {
        mesh: geometry.mesh,
        look: geometry.look,
        bounds,
        footprint: None,
        is_2d: packing.space.is_2d,
    })
}

/// Moves an anchor only when the shader would otherwise be wrong: after an edit or a seek, when
/// `globals.time` wraps, or when the line follows another clock than that one.
fn keep_time(line: &FlyLine, anchor: &mut Anchor, now: f64, packing: &mut Packing) -> Option<()> {
    let address = packing.slot()?.address();
    let (place, mode) = look::mode(&line.playback, packing.progress);
    let playing = (line.playback.cycles(), line.playback.cycles_per_second());
    let (cycles, rate) = place.map_or(playing, |place| (place.into(), 0.0));
    let drawn = anchor.cycles + anchor.rate * (now - anchor.since);
    if (anchor.address, anchor.mode, anchor.rate) != (address, mode, rate) || (drawn - cycles).abs() > 1.0e-5
    {
        *anchor = Anchor { address, cycles, rate, since: now, mode };
        // Small, for precision; the first cycle stays apart, since no tail comes before it.
        let repeats = packing.progress.is_none() && line.playback.repeat != Repeat::Once;
        let near =
            if repeats && !(0.0..1.0).contains(&cycles) { 2.0 + cycles.rem_euclid(2.0) } else { cycles };
        packing.table.write(address, &[Vec4::new(near as f32, rate as f32, now as f32, mode)]);
    }
    Some(())
}
