//! Puts each trail in the table: two texels of settings, then its points from the head back.

use bevy::prelude::*;

use super::{TrailForm, curve, wake::Wake};
use crate::{
    base::sanitize,
    kinds::shape::{self, Bounds, Form, Packing, Shape, ShapeMesh, ShapeShader, SharedLook},
    render::Slot,
    settings::Blending,
};

// These mirror motion_trail.wgsl.
const HEADER: usize = 2;
const BREAK: Vec4 = Vec4::NEG_W;
/// Room for a blade with the most points that a stroke is given.
const MAX_TEXELS: usize = 4096;
const FEWEST_TEXELS: usize = 32;

pub(super) fn plugin(app: &mut App) {
    shape::add::<Wake>(app);
}

/// Positions from the helper, with their ages in `w`. A blade has two to a point.
fn points(wake: &Wake, per_point: usize) -> Vec<Vec4> {
    let (mut texels, now) = (Vec::new(), wake.history.now);
    for stroke in wake.history.strokes.iter().rev().filter(|stroke| stroke.len() > 1) {
        curve::resample(stroke, now, wake.trail.seconds(), |edge, age| {
            texels.extend(
                edge[..per_point].iter().map(|point| (*point - wake.origin).extend(sanitize::fraction(age))),
            );
        });
        texels.extend([BREAK].repeat(per_point));
    }
    texels.truncate(MAX_TEXELS);
    texels
}

impl ShapeShader for Wake {
    const NAME: &str = "MotionTrail";
    const SHADER: &str = "effects/motion_trail/motion_trail.wgsl";
    const MATERIAL_PATH: &str = "bevy_shaderworks::motion_trail::packing::TrailMaterial";
    type Look = SharedLook;

    fn kin(&self) -> impl Iterator<Item = Entity> {
        [self.owner].into_iter()
    }
}

impl Shape for Wake {
    /// Behind the sprite that leaves it.
    const SORT_BIAS: f32 = -1.0e-3;
    /// Its ramp.
    type State = Option<Slot>;
    type Param = ();

    fn pack(&self, ramp: &mut Option<Slot>, packing: &mut Packing, _: &()) -> Option<Form> {
        if packing.unedited.is_some() {
            return packing.unedited;
        }
        let is_blade = self.trail.form != TrailForm::Ribbon;
        let per_point = 1 + usize::from(is_blade);
        let (points, trail) = (points(self, per_point), &self.trail);
        if let Some(problem) = trail.ramp.problem() {
            packing.warnings.once(problem);
        }
        // It keeps the room that it has had, since another mesh would have to be queued anew.
        let had = packing.slot().map_or(FEWEST_TEXELS, |slot| slot.len() - HEADER);
        let room = points.len().next_power_of_two().max(had);
        let address = packing.reserve(HEADER + room)?;
        let ramp = ramp.insert(packing.curves.ramp(&trail.ramp, packing.table)?);

        let width = trail.width.packed();
        let header = [
            Vec4::new(width.x, width.y, sanitize::fraction(trail.taper), sanitize::fraction(trail.softness)),
            Vec4::new(
                (points.len() / per_point) as f32,
                ramp.address() as f32,
                f32::from(trail.blending == Blending::Additive),
                0.0,
            ),
        ];
        packing.table.write(address, &header);
        packing.table.write(address + HEADER as u32, &points);
        let places = points.iter().filter(|point| **point != BREAK).map(|point| point.truncate());
        Some(Form {
            mesh: ShapeMesh::Quads((room / per_point) as u32),
            look: SharedLook {
                defs: if is_blade { &["BLADE"] } else { &[] },
                decal: is_blade,
                ground: false,
            },
            bounds: Bounds::around(places, if is_blade { Vec2::ZERO } else { 0.75 * width }),
            footprint: None,
            is_2d: packing.space.is_2d,
        })
    }
}
