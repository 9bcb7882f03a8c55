//! Ramps as runs of texels, for shapes, which have no uniform of their own.

use bevy::{platform::collections::HashMap, prelude::*};

use super::Ramp;
use crate::{
    base::sanitize,
    table::{ShapeTable, Slot},
};

/// Mirrors table.wgsl.
const RAMP_STEPS: usize = 32;

/// Equal ramps share their texels, for as long as a shape holds them. Keyed by the bits of their stops.
#[derive(Default)]
pub(crate) struct SharedRamps(HashMap<Vec<u32>, Slot>);

impl SharedRamps {
    pub(crate) fn slot(&mut self, ramp: &Ramp, table: &mut ShapeTable) -> Option<Slot> {
        let numbers = ramp
            .stops
            .iter()
            .flat_map(|stop| stop.color.to_linear().to_f32_array().into_iter().chain([stop.at]));
        let key: Vec<_> = numbers.map(f32::to_bits).chain([ramp.space as u32]).collect();
        if !self.0.contains_key(&key) {
            self.0.insert(key.clone(), table.tabulate(RAMP_STEPS, |at| sanitize::linear(ramp.sample(at)))?);
        }
        self.0.get(&key).cloned()
    }

    pub(crate) fn drop_unused(&mut self) {
        self.0.retain(|_, slot| !slot.is_unused());
    }
}
