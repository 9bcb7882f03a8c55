//! Puts each pulse in the table.

use bevy::{camera::primitives::Aabb, prelude::*};

use super::{
    PulsePlane, RingDirection, RingPulse,
    ring::{count_problem, ring_shape},
};
use crate::{
    base::sanitize,
    kinds::shape::{
        self, Bounds, Form, Packing, Shape, ShapeMaterial, ShapeMesh, ShapeShader, SharedLook, Space,
    },
    render::{
        OnGround,
        ground::{self, Footprint},
        rebind_when,
    },
    settings::Blending,
};

/// Mirrored in pulse.wgsl.
const SEGMENTS: u32 = 15;
/// In 2D, a radius under this many pixels and units shows no ring, and can only be meant as metres.
const SMALLEST: f32 = 5.0;

pub(super) fn plugin(app: &mut App) {
    shape::add::<RingPulse>(app);
    rebind_when::<ShapeMaterial<RingPulse>, _>(app, ground::was_replaced);
}

impl ShapeShader for RingPulse {
    const NAME: &str = "RingPulse";
    const SHADER: &str = "effects/patterns/pulse.wgsl";
    const MATERIAL_PATH: &str = "bevy_shaderworks::patterns::pulse_outfit::PulseMaterial";
    type Look = SharedLook;
}

impl Shape for RingPulse {
    type State = ();
    type Param = ();

    fn pack(&self, _: &mut (), packing: &mut Packing, _: &()) -> Option<Form> {
        let is_2d = packing.space.is_2d || self.plane == PulsePlane::World2d;
        if packing.unedited.is_none() {
            if let Some(problem) = self.life.problem().or(count_problem("RingPulse", self.count)) {
                packing.warnings.once(problem);
            }
            if is_2d && !cfg!(feature = "2d") {
                packing.warnings.once("`PulsePlane::World2d` needs bevy_shaderworks's feature `2d`".into());
            }
        }

        let (held, radius) = (packing.progress, sanitize::length(self.radius));
        let Space { metre, pixel, .. } = packing.space;
        let radius = if radius < SMALLEST * pixel.min(1.0) { radius * metre } else { radius };
        let motion = Vec4::new(
            if held.is_none() && self.playback.is_waiting() { 0.0 } else { radius },
            held.unwrap_or_else(|| self.playback.progress()),
            2.0 * f32::from(self.direction == RingDirection::Inward) + sanitize::fraction(self.flames),
            f32::from(self.blending == Blending::Additive),
        );
        let rings = ring_shape(self.width, self.softness, self.count, self.spacing);
        let color = sanitize::linear(self.life.sample(held.unwrap_or_else(|| self.playback.fraction())));
        packing.store(&[motion, rings, color, packing.ground.map_or(Vec4::ZERO, OnGround::texel)])?;

        // Easing may overshoot.
        let core = Aabb { center: Vec3A::ZERO, half_extents: Vec3A::splat(radius * (1.4 + rings.x)) };
        let plane = [Vec3::Z, Vec3::X, Vec3::ZERO].map(|axis| axis * core.half_extents.x);
        let footprint = packing.ground.filter(|_| !is_2d).map(|ground| Footprint::new(ground, plane));
        Some(Form {
            mesh: ShapeMesh::Strip(SEGMENTS + 1),
            look: SharedLook { defs: &[], decal: true, ground: footprint.is_some() },
            footprint,
            bounds: Bounds { core, margin: Vec2::ZERO },
            is_2d,
        })
    }
}
