//! Puts each trail in the table: four texels of settings, then a ring of its points.

use bevy::{camera::primitives::Aabb, prelude::*};

use super::{
    TrailForm,
    streak::{Measures, Point, Streak},
    wake::Wake,
};
use crate::{
    base::sanitize,
    kinds::shape::{self, Bounds, Form, Packing, Shape, ShapeMesh, ShapeShader, SharedLook},
    render::Slot,
    settings::Blending,
};

// These mirror motion_trail.wgsl.
const HEADER: usize = 4;
/// A point's time is a share of this many lifetimes, so that it stays small and is never written again.
const LIFETIMES: f64 = 4.0;
/// Added to the time of a point that starts a stroke.
const STARTS_STROKE: f32 = 2.0;
/// Keeps a point's number exact in a float, and above those before it.
const NUMBERS: usize = 1 << 22;

const FEWEST_TEXELS: usize = 32;

pub(super) fn plugin(app: &mut App) {
    shape::add::<Wake>(app);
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

#[derive(Default)]
pub(super) struct Written {
    streak: Streak,
    /// With the edition of the settings that it is from.
    ramp: Option<(u32, Slot)>,
}

impl Shape for Wake {
    /// Behind the sprite that leaves it.
    const SORT_BIAS: f32 = -1.0e-3;
    type State = Written;
    type Param = ();

    fn pack(&self, Written { streak, ramp }: &mut Written, packing: &mut Packing, _: &()) -> Option<Form> {
        if packing.unedited.is_some() {
            return packing.unedited;
        }
        let (trail, lifetime) = (&self.trail, self.trail.seconds());
        let is_edited = ramp.as_ref().is_none_or(|(edition, _)| *edition != self.edition);
        if is_edited {
            trail.ramp.problem().into_iter().for_each(|problem| packing.warnings.once(problem));
            *ramp = Some((self.edition, packing.curves.ramp(&trail.ramp, packing.table)?));
        }
        let first_new = streak.follow(&self.history, lifetime);
        let Measures { min, max, roughness } = streak.measure(first_new).unwrap_or(Measures {
            min: self.origin,
            max: self.origin,
            roughness: 0.0,
        });
        let (count, is_blade) = (streak.points.len(), trail.form != TrailForm::Ribbon);
        let per_point = 1 + usize::from(is_blade);

        // It keeps the room that it has had, since another mesh would have to be queued anew.
        let had = packing.slot().map(|slot| slot.len() - HEADER);
        let texels = (count * per_point).next_power_of_two().max(had.unwrap_or(FEWEST_TEXELS));
        let (address, room) = (packing.reserve(HEADER + texels)?, texels / per_point);

        let phase = |time: f64| (time / (LIFETIMES * lifetime)).rem_euclid(1.0) as f32;
        let unchanged = if had == Some(texels) && !is_edited { first_new - streak.expired } else { 0 };
        for index in (0..count.min(1)).chain(unchanged.max(1)..count) {
            let Point { place, starts_stroke, .. } = streak.points[index];
            let edge = place
                .edge
                .map(|point| point.extend(phase(place.time) + STARTS_STROKE * f32::from(starts_stroke)));
            let offset = HEADER + (streak.expired + index) % room * per_point;
            packing.table.write(address + offset as u32, &edge[..per_point]);
        }

        let core = Aabb::from_min_max(min - self.origin, max - self.origin);
        let width = trail.width.packed();
        let head = (streak.expired + count + NUMBERS - 1) % NUMBERS + NUMBERS;
        let added = f32::from(trail.blending == Blending::Additive);
        let header = [
            Vec4::new(width.x, width.y, sanitize::fraction(trail.taper), sanitize::fraction(trail.softness)),
            Vec4::new(count as f32, head as f32, ramp.as_ref()?.1.address() as f32, added),
            self.origin.extend(phase(self.history.now)),
            Vec4::new(room as f32, roughness, core.center.length() + core.half_extents.length(), 0.0),
        ];
        packing.table.write(address, &header);
        Some(Form {
            mesh: ShapeMesh::Quads(room as u32),
            look: SharedLook {
                defs: if is_blade { &["BLADE"] } else { &[] },
                decal: is_blade,
                ground: false,
            },
            bounds: Bounds { core, margin: if is_blade { Vec2::ZERO } else { 0.75 * width } },
            footprint: None,
            is_2d: packing.space.is_2d,
        })
    }
}
