//! The texels that give a line its look, for one line and for routes.

use bevy::prelude::*;

use super::{FlyLine, LineForm};
use crate::{
    base::sanitize,
    kinds::shape::{SharedCurves, Space},
    render::{ShapeTable, Slot},
    settings::{Blending, Playback},
};

// These mirror comet.wgsl.
/// A texel of timing, and then the settings.
pub(super) const HEADER: usize = 5;
const HELD: f32 = -1.0;
const HIDDEN: f32 = 3.0;

/// The curves that a line shares with others.
pub(crate) struct Look {
    ramp: Slot,
    easing: Option<Slot>,
}

impl Look {
    /// `None` if the table is full.
    pub(super) fn new(line: &FlyLine, curves: &mut SharedCurves, table: &mut ShapeTable) -> Option<Self> {
        let easing = match line.playback.easing {
            EaseFunction::Linear => None,
            curved => Some(curves.easing(curved, table)?),
        };
        Some(Self { ramp: curves.ramp(&line.ramp, table)?, easing })
    }

    /// As `read_line` in comet.wgsl takes them.
    pub(super) fn settings(
        &self,
        line: &FlyLine,
        points: usize,
        dashes: f32,
        is_formula: bool,
    ) -> [Vec4; HEADER - 1] {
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
                dashes,
                f32::from(is_formula),
            ),
        ]
    }
}

/// A whole number, so that the march has no seam from one flight to the next.
pub(super) fn dashes(line: &FlyLine, length: f32, space: Space) -> f32 {
    match line.form {
        LineForm::Dashes => sanitize::within(length / line.dash_spacing_in(space), 1.0, 1.0e4).round(),
        _ => 0.0,
    }
}

/// Where the head is held, if it is, and the mode that the shader should see.
pub(super) fn mode(playback: &Playback, held: Option<f32>) -> (Option<f32>, f32) {
    match held {
        Some(_) => (held, HELD),
        None if playback.is_waiting() => (Some(0.0), HIDDEN),
        None => (None, playback.repeat as u8 as f32),
    }
}
