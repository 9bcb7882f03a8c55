//! Draws pulses from the table.

use bevy::{
    asset::uuid::{Uuid, uuid},
    camera::primitives::Aabb,
    prelude::*,
};

use super::{
    PulsePlane, RingDirection, RingPulse,
    ring::{count_problem, ring_shape},
};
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
    ground::{self, OnGround, SCENE_DEPTH, SceneDepth},
    playback::Progress,
    table::ShapeTable,
};

const SHADER: &str = "patterns/pulse.wgsl";
/// Mirrored in pulse.wgsl.
const SEGMENTS: u32 = 15;
const MATERIAL: Uuid = uuid!("c41f9a26-7e58-4b03-92ad-6f0e8d3b7c19");
const ON_GROUND: Uuid = uuid!("e85d03b1-29f7-4c6a-a0d8-5b47c1e9f263");

pub(super) fn plugin(app: &mut App) {
    outfit::add_shape::<RingPulse, PulseMaterial>(app);
    ground::follow_resizes::<PulseMaterial>(app);
    app.add_systems(
        EffectSteps,
        (
            (
                add_materials.run_if(none_stored::<PulseMaterial>),
                add_ground_material.run_if(any_with_component::<OnGround>),
                choose_outfits,
            )
                .chain()
                .in_set(Step::Build),
            write.in_set(Step::Write),
        )
            .run_if(ever_spawned::<RingPulse>),
    );
}

impl RingPulse {
    fn shape(&self) -> Vec4 {
        ring_shape(self.width, self.softness, self.count, self.spacing)
    }
}

#[derive(Asset, TypePath, Clone)]
#[type_path = "bevy_shaderworks::patterns::pulse_outfit"]
pub struct PulseMaterial {
    /// As in [`PipelineKey`].
    ground: Option<u32>,
}

impl Drawable for PulseMaterial {
    type Bindings = ShapeBindings;

    fn bindings(&self) -> Self::Bindings {
        let mut bindings = ShapeBindings::default();
        bindings.ground = self.ground.map(|_| SCENE_DEPTH);
        bindings
    }

    fn key(&self) -> PipelineKey {
        PipelineKey { decal: true, ground: self.ground, ..ShaderDefs::default().key() }
    }
}

see_through_material!(PulseMaterial, SHADER);

fn add_materials(mut materials: ResMut<Assets<PulseMaterial>>) -> Result {
    Ok(materials.insert(MATERIAL, PulseMaterial { ground: None })?)
}

fn add_ground_material(mut materials: ResMut<Assets<PulseMaterial>>, scene: Res<SceneDepth>) -> Result {
    if !materials.contains(ON_GROUND) {
        materials.insert(ON_GROUND, PulseMaterial { ground: Some(scene.max_samples) })?;
    }
    Ok(())
}

impl Shape for RingPulse {
    const NAME: &str = "RingPulse";
    type State = ();
}

fn choose_outfits(
    mut commands: Commands,
    pulses: Query<(Entity, Ref<RingPulse>, Option<&Outfit<RingPulse>>, Has<In2d>, Has<OnGround>)>,
    mut table: ResMut<ShapeTable>,
    mut warnings: ResMut<Warnings>,
) {
    for (entity, pulse, current, in_2d, on_ground) in &pulses {
        let is_2d = in_2d || pulse.plane == PulsePlane::World2d;
        let material = if on_ground && !is_2d { ON_GROUND } else { MATERIAL };
        if !pulse.is_changed() && current.is_some_and(|current| current.material == material) {
            continue;
        }
        if let Some(problem) = pulse.life.problem().or(count_problem("RingPulse", pulse.count)) {
            warnings.once(problem);
        }
        if is_2d && !cfg!(feature = "2d") {
            warnings.once("`PulsePlane::World2d` needs bevy_shaderworks's feature `2d`".into());
        }
        let Some(slot) = current.map(|current| current.slot.clone()).or_else(|| table.allocate(4)) else {
            continue;
        };
        // Easing may overshoot.
        let reach = sanitize::length(pulse.radius) * (1.4 + pulse.shape().x);
        commands.entity(entity).try_insert(Outfit::<RingPulse> {
            slot,
            mesh: ShapeMesh::Strip(SEGMENTS + 1),
            material,
            bounds: Bounds {
                core: Aabb { center: Vec3A::ZERO, half_extents: Vec3A::splat(reach) },
                margin: Vec2::ZERO,
            },
            is_2d,
            state: (),
        });
    }
}

fn write(
    pulses: Query<(&RingPulse, &Outfit<RingPulse>, Option<&Progress>, Option<&OnGround>)>,
    mut table: ResMut<ShapeTable>,
) {
    for (pulse, Outfit { slot, .. }, held, ground) in &pulses {
        let held = held.map(|progress| sanitize::fraction(progress.0));
        let color = sanitize::linear(pulse.life.sample(held.unwrap_or_else(|| pulse.playback.fraction())));
        let waiting = held.is_none() && pulse.playback.is_waiting();
        let motion = Vec4::new(
            if waiting { 0.0 } else { sanitize::length(pulse.radius) },
            held.unwrap_or_else(|| pulse.playback.progress()),
            f32::from(pulse.direction == RingDirection::Inward),
            f32::from(pulse.blending == Blending::Additive),
        );
        table.write(
            slot.address(),
            &[motion, pulse.shape(), color, ground.map_or(Vec4::ZERO, OnGround::texel)],
        );
    }
}
