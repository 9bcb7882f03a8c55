//! Puts each trail in the table: two texels of settings, then its points from the head back.

use bevy::{
    asset::uuid::{Uuid, uuid},
    prelude::*,
};

use super::{TrailForm, curve, wake::Wake};
use crate::{
    base::{
        EffectSteps, Step, ever_spawned, none_stored,
        sanitize::{self, Warnings},
    },
    draw::{
        Blending, Bounds, Drawable, PipelineKey, ShaderDefs, ShapeBindings, ShapeMesh,
        dimension::In2d,
        helper,
        outfit::{self, Outfit, Shape},
        see_through_material,
    },
    ramp::SharedRamps,
    table::{ShapeTable, Slot},
};

const RIBBON: Uuid = uuid!("8a1c5e70-46d9-4b32-9f07-c3e2b8d6a451");
const BLADE: Uuid = uuid!("d50b7f29-e3a6-4c84-b1d2-6f94a0c7e835");
// These mirror motion_trail.wgsl.
const HEADER: usize = 2;
const BREAK: Vec4 = Vec4::NEG_W;
/// Far more than the places that a trail remembers can need.
const MAX_TEXELS: usize = 2048;
const FEWEST_TEXELS: usize = 32;

pub(super) fn plugin(app: &mut App) {
    outfit::add_shape::<Wake, TrailMaterial>(app);
    helper::sweep_strays::<TrailMaterial>(app);
    let systems = (add_materials.run_if(none_stored::<TrailMaterial>), pack).run_if(ever_spawned::<Wake>);
    app.add_systems(EffectSteps, systems.in_set(Step::Build));
}

#[derive(Asset, TypePath, Clone)]
#[type_path = "bevy_shaderworks::motion_trail::packing"]
pub struct TrailMaterial {
    is_blade: bool,
}

impl Drawable for TrailMaterial {
    type Bindings = ShapeBindings;

    fn bindings(&self) -> ShapeBindings {
        default()
    }

    fn key(&self) -> PipelineKey {
        PipelineKey { decal: self.is_blade, ..ShaderDefs::default().flag("BLADE", self.is_blade).key() }
    }
}

see_through_material!(TrailMaterial, "motion_trail/motion_trail.wgsl");

fn add_materials(mut materials: ResMut<Assets<TrailMaterial>>) -> Result {
    materials.insert(RIBBON, TrailMaterial { is_blade: false })?;
    Ok(materials.insert(BLADE, TrailMaterial { is_blade: true })?)
}

impl Shape for Wake {
    const NAME: &str = "MotionTrail";
    /// Behind the sprite that leaves it.
    const SORT_BIAS: f32 = -1.0e-3;
    /// Its ramp.
    type State = Slot;
}

/// Positions from the helper, with their ages in `w`. A blade has two to a point.
fn points(wake: &mut Wake, per_point: usize) -> Vec<Vec4> {
    let (mut texels, now) = (Vec::new(), wake.history.now);
    for stroke in wake.history.strokes.iter_mut().rev().filter(|stroke| stroke.len() > 1) {
        curve::resample(stroke.make_contiguous(), now, wake.trail.seconds(), |edge, age| {
            texels.extend(
                edge[..per_point].iter().map(|point| (*point - wake.origin).extend(sanitize::fraction(age))),
            );
        });
        texels.extend([BREAK].repeat(per_point));
    }
    texels.truncate(MAX_TEXELS);
    texels
}

fn pack(
    mut commands: Commands,
    mut wakes: Query<
        (Entity, &mut Wake, Option<&Outfit<Wake>>, Has<In2d>),
        Or<(Changed<Wake>, Without<Outfit<Wake>>)>,
    >,
    mut ramps: Local<SharedRamps>,
    mut table: ResMut<ShapeTable>,
    mut warnings: ResMut<Warnings>,
) {
    for (entity, mut wake, current, is_2d) in &mut wakes {
        let is_blade = wake.trail.form != TrailForm::Ribbon;
        let per_point = 1 + usize::from(is_blade);
        let (points, trail) = (points(wake.bypass_change_detection(), per_point), &wake.trail);
        if let Some(problem) = trail.ramp.problem() {
            warnings.once(problem);
        }
        // It keeps the room that it has had, since another mesh would have to be queued anew.
        let kept =
            current.map(|current| current.slot.clone()).filter(|slot| slot.len() >= HEADER + points.len());
        let slot =
            kept.or_else(|| table.allocate(HEADER + points.len().next_power_of_two().max(FEWEST_TEXELS)));
        let Some((slot, ramp)) = slot.zip(ramps.slot(&trail.ramp, &mut table)) else { continue };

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
        table.write(slot.address(), &header);
        table.write(slot.address() + HEADER as u32, &points);
        let places = points.iter().filter(|point| **point != BREAK).map(|point| point.truncate());
        commands.entity(entity).try_insert(Outfit::<Wake> {
            mesh: ShapeMesh::Quads(((slot.len() - HEADER) / per_point) as u32),
            slot,
            material: if is_blade { BLADE } else { RIBBON },
            bounds: Bounds::around(places, if is_blade { Vec2::ZERO } else { 0.75 * width }),
            is_2d,
            state: ramp,
        });
    }
    ramps.drop_unused();
}
