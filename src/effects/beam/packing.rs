//! Puts each beam in the table.

use bevy::prelude::*;

use super::Beam;
use crate::{
    base::sanitize,
    kinds::shape::{Bounds, Form, Packing, Shape, ShapeMesh, ShapeShader, SharedLook},
    settings::{BeamEnd, Blending, Repeat},
};

const MAX_STRANDS: u32 = 4;
/// The pattern repeats after this many cycles, which keeps its numbers small.
const PERIOD: f64 = 64.0;

impl ShapeShader for Beam {
    const NAME: &str = "Beam";
    const SHADER: &str = "effects/beam/beam.wgsl";
    const MATERIAL_PATH: &str = "bevy_shaderworks::beam::packing::BeamMaterial";
    type Look = SharedLook;

    fn kin(&self) -> impl Iterator<Item = Entity> {
        [self.from, self.to].into_iter().filter_map(BeamEnd::entity)
    }
}

impl Shape for Beam {
    type State = ();
    type Param = TransformHelper<'static, 'static>;

    fn pack(&self, _: &mut (), packing: &mut Packing, transforms: &TransformHelper) -> Option<Form> {
        if packing.unedited.is_none() && !(1..=MAX_STRANDS).contains(&self.strands) {
            packing
                .warnings
                .once(format!("`Beam::strands` must be from 1 to {MAX_STRANDS}; the nearest is drawn"));
        }
        let [from, to] = [self.from, self.to].map(|end| end.locate(packing.entity, transforms));
        let [from, to] = [from?, to?].map(|end| end.map(sanitize::finite));
        let level = |end: Vec3| if packing.space.is_2d { end.with_z(from.z.midpoint(to.z)) } else { end };
        let [from, to] = [from, to].map(level);
        let ends = [from, from.lerp(to, packing.progress.unwrap_or(1.0))];

        let [jitter, wave] = [self.jitter, self.wave].map(|widths| sanitize::within(widths, 0.0, 10.0));
        // In half-widths: its flared ends, and how far its strands stray.
        let room = 1.8 + 2.0 * (jitter + wave);
        let cycles = match self.playback.repeat {
            Repeat::Loop => (self.playback.cycles().floor().rem_euclid(PERIOD)) as f32,
            _ => 0.0,
        };
        let width = self.width.packed() * f32::from(!self.playback.is_waiting() && ends[0] != ends[1]);
        // Mirrors `vertex` in beam.wgsl.
        let texels = [
            ends[0].extend(cycles + self.playback.progress()),
            ends[1].extend(f32::from(self.blending == Blending::Additive)),
            Vec4::new(width.x, width.y, room, sanitize::fraction(self.core)),
            Vec4::new(
                sanitize::fraction(self.surge),
                jitter,
                wave,
                self.strands.clamp(1, MAX_STRANDS) as f32,
            ),
            sanitize::linear(self.color),
            sanitize::linear(self.core_color),
        ];
        packing.store(&texels)?;
        let bounds = Bounds::around(ends, 0.75 * room * self.width.packed());
        Some(Form {
            mesh: ShapeMesh::Quads(1),
            look: default(),
            bounds,
            footprint: None,
            is_2d: packing.space.is_2d,
        })
    }
}
