//! The texels that give a line its look, for one line and for routes.

use bevy::prelude::*;

use super::{FlyLine, LineForm};
use crate::{
    base::{EffectSteps, Step, sanitize},
    draw::Blending,
    playback::{Playback, Progress},
    ramp::SharedRamps,
    table::{ShapeTable, Slot},
};

// These mirror comet.wgsl.
/// A texel of timing, and then the settings.
pub(super) const HEADER: usize = 5;
const EASING_STEPS: usize = 256;
const HELD: f32 = -1.0;
const HIDDEN: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    let drop_unused = |mut shared: ResMut<Shared>| {
        shared.ramps.drop_unused();
        shared.easings.retain(|(_, slot)| !slot.is_unused());
    };
    let is_used = |shared: Res<Shared>| shared.is_used;
    app.init_resource::<Shared>().add_systems(EffectSteps, drop_unused.run_if(is_used).in_set(Step::Write));
}

/// What lines have in common, for as long as one of them uses it.
#[derive(Resource, Default)]
pub(super) struct Shared {
    ramps: SharedRamps,
    easings: Vec<(EaseFunction, Slot)>,
    is_used: bool,
}

/// One line's share of that.
pub(super) struct Look {
    ramp: Slot,
    easing: Option<Slot>,
}

impl Shared {
    /// `None` if the table is full.
    pub(super) fn look(&mut self, line: &FlyLine, table: &mut ShapeTable) -> Option<Look> {
        self.is_used = true;
        let ramp = self.ramps.slot(&line.ramp, table)?;
        let easing = match line.playback.easing {
            EaseFunction::Linear => None,
            curved => Some(self.easing(curved, table)?),
        };
        Some(Look { ramp, easing })
    }

    fn easing(&mut self, easing: EaseFunction, table: &mut ShapeTable) -> Option<Slot> {
        if self.easings.iter().all(|(known, _)| *known != easing) {
            let eased = |at| Vec4::splat(sanitize::finite(easing.sample_clamped(at)));
            self.easings.push((easing, table.tabulate(EASING_STEPS, eased)?));
        }
        self.easings.iter().find(|(known, _)| *known == easing).map(|(_, slot)| slot.clone())
    }
}

impl Look {
    /// As `read_line` in comet.wgsl takes them.
    pub(super) fn settings(&self, line: &FlyLine, points: usize, is_formula: bool) -> [Vec4; HEADER - 1] {
        let width = line.width.packed();
        [
            Vec4::new(
                points as f32,
                line.tail_share(),
                self.easing.as_ref().map_or(0, Slot::address) as f32,
                sanitize::fraction(line.path_opacity),
            ),
            Vec4::new(width.x, width.y, sanitize::fraction(line.taper), sanitize::gain(line.head_glow)),
            sanitize::linear(line.color),
            Vec4::new(
                self.ramp.address() as f32,
                f32::from(line.blending == Blending::Additive),
                dashes(line, line.path.length()),
                f32::from(is_formula),
            ),
        ]
    }
}

/// A whole number, so that the march has no seam from one flight to the next.
pub(super) fn dashes(line: &FlyLine, length: f32) -> f32 {
    match line.form {
        LineForm::Dashes => sanitize::within(length / line.dash_spacing, 1.0, 1.0e4).round(),
        _ => 0.0,
    }
}

/// Where the head is held, if it is, and the mode that the shader should see.
pub(super) fn mode(playback: &Playback, held: Option<&Progress>) -> (Option<f32>, f32) {
    match held {
        Some(progress) => (Some(sanitize::fraction(progress.0)), HELD),
        None if playback.is_waiting() => (Some(0.0), HIDDEN),
        None => (None, playback.repeat as u8 as f32),
    }
}
