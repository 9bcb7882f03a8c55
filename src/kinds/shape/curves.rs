//! Ramps and easings as runs of texels, for shapes, which have no uniform of their own.

use bevy::{platform::collections::HashMap, prelude::*};

use crate::{
    base::{EffectSteps, Step, sanitize},
    render::{ShapeTable, Slot},
    settings::Ramp,
};

// These mirror table.wgsl and comet.wgsl.
const RAMP_STEPS: usize = 32;
const EASING_STEPS: usize = 256;

pub(super) fn plugin(app: &mut App) {
    let is_used = |curves: Res<SharedCurves>| !curves.ramps.is_empty() || !curves.easings.is_empty();
    app.init_resource::<SharedCurves>()
        .add_systems(EffectSteps, drop_unused.run_if(is_used).in_set(Step::Write));
}

/// Equal curves share their texels, for as long as a shape holds them. Either kind is `None` if the table
/// is full.
#[derive(Resource, Default)]
pub(crate) struct SharedCurves {
    /// By the bits of their stops.
    ramps: HashMap<Vec<u32>, Slot>,
    easings: Vec<(EaseFunction, Slot)>,
}

impl SharedCurves {
    pub(crate) fn ramp(&mut self, ramp: &Ramp, table: &mut ShapeTable) -> Option<Slot> {
        let numbers = ramp
            .stops
            .iter()
            .flat_map(|stop| stop.color.to_linear().to_f32_array().into_iter().chain([stop.at]));
        let key: Vec<_> = numbers.map(f32::to_bits).chain([ramp.space as u32]).collect();
        if !self.ramps.contains_key(&key) {
            self.ramps
                .insert(key.clone(), table.tabulate(RAMP_STEPS, |at| sanitize::linear(ramp.sample(at)))?);
        }
        self.ramps.get(&key).cloned()
    }

    pub(crate) fn easing(&mut self, easing: EaseFunction, table: &mut ShapeTable) -> Option<Slot> {
        if self.easings.iter().all(|(known, _)| *known != easing) {
            let eased = |at| Vec4::splat(sanitize::finite(easing.sample_clamped(at)));
            self.easings.push((easing, table.tabulate(EASING_STEPS, eased)?));
        }
        self.easings.iter().find(|(known, _)| *known == easing).map(|(_, slot)| slot.clone())
    }
}

fn drop_unused(mut curves: ResMut<SharedCurves>) {
    curves.ramps.retain(|_, slot| !slot.is_unused());
    curves.easings.retain(|(_, slot)| !slot.is_unused());
}
