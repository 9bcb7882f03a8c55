//! Puts each beam in the table.

use bevy::{
    asset::uuid::{Uuid, uuid},
    prelude::*,
};

use super::{Beam, BeamEnd};
use crate::{
    base::{
        EffectSteps, Step, ever_spawned, none_stored,
        sanitize::{self, Warnings},
    },
    draw::{
        Blending, Bounds, Drawable, PipelineKey, ShaderDefs, ShapeBindings, ShapeMesh,
        dimension::In2d,
        outfit::{self, Outfit, Shape},
        see_through_material,
    },
    playback::{Progress, Repeat},
    table::ShapeTable,
};

const MATERIAL: Uuid = uuid!("3f96c0a4-b7e1-4d28-8c53-d2a0e64b19f7");
const MAX_STRANDS: u32 = 4;
/// The pattern repeats after this many cycles, which keeps its numbers small.
const PERIOD: f64 = 64.0;

pub(super) fn plugin(app: &mut App) {
    outfit::add_shape::<Beam, BeamMaterial>(app);
    let systems = (add_material.run_if(none_stored::<BeamMaterial>), pack).run_if(ever_spawned::<Beam>);
    app.add_systems(EffectSteps, systems.in_set(Step::Build));
}

#[derive(Asset, TypePath, Clone)]
#[type_path = "bevy_shaderworks::beam::packing"]
pub struct BeamMaterial;

impl Drawable for BeamMaterial {
    type Bindings = ShapeBindings;

    fn bindings(&self) -> ShapeBindings {
        default()
    }

    fn key(&self) -> PipelineKey {
        ShaderDefs::default().key()
    }
}

see_through_material!(BeamMaterial, "beam/beam.wgsl");

fn add_material(mut materials: ResMut<Assets<BeamMaterial>>) -> Result {
    Ok(materials.insert(MATERIAL, BeamMaterial)?)
}

impl Shape for Beam {
    const NAME: &str = "Beam";
    /// Its ends, in its own space.
    type State = [Vec3; 2];
}

fn pack(
    mut commands: Commands,
    beams: Query<(Entity, Ref<Beam>, Option<&Progress>, Option<&Outfit<Beam>>, Has<In2d>)>,
    transforms: TransformHelper,
    mut table: ResMut<ShapeTable>,
    mut warnings: ResMut<Warnings>,
) {
    for (entity, beam, progress, current, is_2d) in &beams {
        let locate = |end| match end {
            BeamEnd::Point(point) => Some(point),
            BeamEnd::Entity(end) => {
                let [own, end] = [entity, end].map(|entity| transforms.compute_global_transform(entity).ok());
                Some(own?.affine().inverse().transform_point3(end?.translation()))
            }
        };
        let Some((from, to)) = locate(beam.from).zip(locate(beam.to)) else {
            commands.entity(entity).try_remove::<Outfit<Beam>>();
            continue;
        };
        let [from, to] = [from, to].map(|end| end.map(sanitize::finite));
        let ends = [from, from.lerp(to, progress.map_or(1.0, |progress| sanitize::fraction(progress.0)))];
        let Some(slot) = current.map(|current| current.slot.clone()).or_else(|| table.allocate(6)) else {
            continue;
        };

        let [jitter, wave] = [beam.jitter, beam.wave].map(|widths| sanitize::within(widths, 0.0, 10.0));
        // In half-widths: its flared ends, and how far its strands stray.
        let room = 1.8 + 2.0 * (jitter + wave);
        let cycles = match beam.playback.repeat {
            Repeat::Loop => (beam.playback.cycles().floor().rem_euclid(PERIOD)) as f32,
            _ => 0.0,
        };
        let width = beam.width.packed() * f32::from(!beam.playback.is_waiting() && ends[0] != ends[1]);
        // Mirrors `vertex` in beam.wgsl.
        let texels = [
            ends[0].extend(cycles + beam.playback.progress()),
            ends[1].extend(f32::from(beam.blending == Blending::Additive)),
            Vec4::new(width.x, width.y, room, sanitize::fraction(beam.core)),
            Vec4::new(
                sanitize::fraction(beam.surge),
                jitter,
                wave,
                beam.strands.clamp(1, MAX_STRANDS) as f32,
            ),
            sanitize::linear(beam.color),
            sanitize::linear(beam.core_color),
        ];
        table.write(slot.address(), &texels);
        if beam.is_changed() || current.is_none_or(|current| current.state != ends) {
            if !(1..=MAX_STRANDS).contains(&beam.strands) {
                warnings
                    .once(format!("`Beam::strands` must be from 1 to {MAX_STRANDS}; the nearest is drawn"));
            }
            let bounds = Bounds::around(ends, 0.75 * room * beam.width.packed());
            let mesh = ShapeMesh::Quads(1);
            commands.entity(entity).try_insert(Outfit::<Beam> {
                slot,
                mesh,
                material: MATERIAL,
                bounds,
                is_2d,
                state: ends,
            });
        }
    }
}
