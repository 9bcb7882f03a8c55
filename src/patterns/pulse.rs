//! A ring that plays once at a point.

use bevy::{
    asset::uuid::{Uuid, uuid},
    camera::primitives::Aabb,
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::{
    RingDirection,
    ring::{count_problem, ring_shape},
};
use crate::{
    base::{
        AppExt, EffectSteps, Private, Step, ever_spawned,
        hex::{brightened, rgb},
        none_stored,
        sanitize::{self, Warnings},
    },
    draw::{
        self, Blending, Drawable, PipelineKey, ShaderDefs, ShapeBindings, ShapeMesh, WarmUp,
        outfit::{self, Outfit, Shape},
        see_through_material,
    },
    playback::{self, Clocks, Playback, Progress, Repeat},
    preset::{self, Preset},
    ramp::Ramp,
    table::{self, ShapeTable},
};

const SHADER: &str = "patterns/pulse_3d.wgsl";
/// Mirrored in pulse.wgsl.
const SEGMENTS: u32 = 15;
const MATERIAL: Uuid = uuid!("c41f9a26-7e58-4b03-92ad-6f0e8d3b7c19");

pub(super) fn plugin(app: &mut App) {
    preset::register::<RingPulse>(app);
    preset::apply_to_component::<RingPulse, _>(app, |pulse| pulse);
    app.add_systems(EffectSteps, advance.run_if(ever_spawned::<RingPulse>).in_set(Step::Simulate));
    if app.draws() {
        draw::add_material::<PulseMaterial>(app);
        table::follow_resizes::<PulseMaterial>(app);
        outfit::add_shape::<RingPulse, PulseMaterial>(app);
        #[cfg(feature = "2d")]
        {
            draw::material::add_material_2d::<PulseMaterial>(app);
            outfit::add_garment::<RingPulse, MeshMaterial2d<PulseMaterial>>(app);
        }
        app.add_systems(
            EffectSteps,
            (
                (add_material.run_if(none_stored::<PulseMaterial>), choose_outfits).in_set(Step::Build),
                write.in_set(Step::Write),
            )
                .run_if(ever_spawned::<RingPulse>),
        );
    }
}

/// A ring that spreads from this entity, fades, and despawns it: a shockwave or a click marker.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// # fn explode(mut commands: Commands, hit: Vec3) {
/// commands.spawn((RingPulse::once(4.0), Transform::from_translation(hit)));
/// # }
/// ```
///
/// It can lie exactly on a floor. All pulses share one mesh and one material, whatever their
/// settings, and so take over the entity's mesh components. A [`Progress`] on the entity holds
/// the pulse at that point of its life.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default, Clone)]
#[serde(default, deny_unknown_fields)]
#[require(Transform, Visibility)]
pub struct RingPulse {
    /// How far it goes, in the entity's units.
    #[reflect(@0.1..=20.0_f32)]
    pub radius: f32,
    /// A ring's width, as a share of `radius`.
    #[reflect(@0.005..=0.6_f32)]
    pub width: f32,
    /// From 0 to 1: how much of the width is slope.
    #[reflect(@0.0..=1.0_f32)]
    pub softness: f32,
    /// How many rings follow one another, up to 256.
    #[reflect(@1.0..=12.0_f32)]
    pub count: u32,
    /// The distance from one to the next, as a share of `radius`.
    #[reflect(@0.02..=0.6_f32)]
    pub spacing: f32,
    /// Which way they go.
    pub direction: RingDirection,
    /// Its colour from start to end, by time before easing.
    pub life: Ramp,
    /// Blended or added.
    pub blending: Blending,
    /// Where it lies, and which cameras draw it.
    pub plane: PulsePlane,
    /// Despawns the entity at the end, if `playback` plays once.
    pub despawn: bool,
    /// Its timing.
    #[serde(deserialize_with = "playback::deserialize::<RingPulse, _>")]
    pub playback: Playback,
    #[doc(hidden)]
    #[reflect(ignore)]
    #[serde(skip)]
    pub _private: Private,
}

/// Where a [`RingPulse`] lies.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PulsePlane {
    /// In the entity's XZ plane, for 3D cameras.
    #[default]
    Floor,
    /// In the entity's XY plane, for 2D cameras. It needs the feature `2d`.
    World2d,
}

impl Default for RingPulse {
    fn default() -> Self {
        Self::once(1.0)
    }
}

impl RingPulse {
    /// One pale blue ring that reaches `radius` in 0.9 seconds.
    pub fn once(radius: f32) -> Self {
        Self {
            radius,
            width: 0.12,
            softness: 0.8,
            count: 1,
            spacing: 0.25,
            direction: default(),
            life: Ramp::new([
                (0.0, Color::WHITE),
                (0.3, rgb(0x7fdcff).with_alpha(0.8)),
                (1.0, rgb(0x3080ff).with_alpha(0.0)),
            ]),
            blending: default(),
            plane: default(),
            despawn: true,
            playback: Playback { easing: EaseFunction::CubicOut, ..Playback::once(0.9) },
            _private: default(),
        }
    }

    /// A broad wave of fire, bright enough to bloom.
    pub fn shockwave(radius: f32) -> Self {
        let life = Ramp::new([
            (0.0, brightened(rgb(0xfff0c0), 4.0)),
            (0.3, brightened(rgb(0xff7a20), 2.0)),
            (1.0, rgb(0xa01810).with_alpha(0.0)),
        ]);
        Self { width: 0.3, softness: 1.0, life, blending: Blending::Additive, ..Self::once(radius) }
    }

    /// Three fine, slow rings, as from a drop on water.
    pub fn ripple(radius: f32) -> Self {
        let playback = Playback { easing: EaseFunction::SineOut, ..Playback::once(2.0) };
        Self {
            width: 0.05,
            count: 3,
            spacing: 0.16,
            life: Ramp::fade_out(rgb(0xd8f2ff)),
            playback,
            ..Self::once(radius)
        }
    }

    fn shape(&self) -> Vec4 {
        ring_shape(self.width, self.softness, self.count, self.spacing)
    }
}

impl Preset for RingPulse {
    const KIND: &str = "pulse";

    fn presets() -> Vec<(&'static str, Self)> {
        vec![("plain", default()), ("shockwave", Self::shockwave(1.0)), ("ripple", Self::ripple(1.0))]
    }

    fn apply_preset(&mut self, look: Self) {
        let current = core::mem::replace(self, look);
        self.despawn = self.playback.continue_to_its_end(
            self.despawn,
            (&current.playback, current.despawn),
            (Repeat::Once, true),
        );
    }
}

fn advance(
    mut commands: Commands,
    clocks: Clocks,
    mut pulses: Query<(Entity, &mut RingPulse, Has<Progress>), Without<WarmUp>>,
) {
    for (entity, mut pulse, held) in &mut pulses {
        pulse.bypass_change_detection().playback.tick(&clocks);
        if !held && pulse.playback.is_moving(&clocks) {
            clocks.frames.request_another();
        }
        if pulse.despawn && !held && pulse.playback.is_finished() {
            commands.entity(entity).try_despawn();
        }
    }
}

#[derive(Asset, TypePath, Clone)]
pub struct PulseMaterial;

impl Drawable for PulseMaterial {
    type Bindings = ShapeBindings;

    fn bindings(&self) -> Self::Bindings {
        default()
    }

    fn key(&self) -> PipelineKey {
        PipelineKey { decal: true, ..ShaderDefs::default().key() }
    }
}

see_through_material!(PulseMaterial, SHADER);

#[cfg(feature = "2d")]
impl bevy::sprite_render::Material2d for PulseMaterial {
    fn vertex_shader() -> bevy::shader::ShaderRef {
        crate::base::shader("patterns/pulse_2d.wgsl")
    }

    fn fragment_shader() -> bevy::shader::ShaderRef {
        crate::base::shader(SHADER)
    }

    fn alpha_mode(&self) -> bevy::sprite_render::AlphaMode2d {
        bevy::sprite_render::AlphaMode2d::Blend
    }

    fn specialize(
        descriptor: &mut bevy::render::render_resource::RenderPipelineDescriptor,
        _: &bevy::mesh::MeshVertexBufferLayoutRef,
        key: bevy::sprite_render::Material2dKey<Self>,
    ) -> Result<(), bevy::render::render_resource::SpecializedMeshPipelineError> {
        key.bind_group_data.apply_2d(descriptor, ShaderDefs::default().flag("TARGET_MESH_2D", true));
        Ok(())
    }
}

fn add_material(mut materials: ResMut<Assets<PulseMaterial>>) -> Result {
    Ok(materials.insert(MATERIAL, PulseMaterial)?)
}

impl Shape for RingPulse {
    type State = ();
}

fn choose_outfits(
    mut commands: Commands,
    pulses: Query<
        (Entity, &RingPulse, Option<&Outfit<RingPulse>>),
        Or<(Changed<RingPulse>, Without<Outfit<RingPulse>>)>,
    >,
    mut table: ResMut<ShapeTable>,
    mut warnings: ResMut<Warnings>,
) {
    for (entity, pulse, current) in &pulses {
        let is_2d = pulse.plane == PulsePlane::World2d;
        if let Some(problem) = pulse.life.problem().or(count_problem("RingPulse", pulse.count)) {
            warnings.once(problem);
        }
        if is_2d && !cfg!(feature = "2d") {
            warnings.once("`PulsePlane::World2d` needs bevy_shaderworks's feature `2d`".into());
        }
        let Some(slot) = current.map(|current| current.slot.clone()).or_else(|| table.allocate(3)) else {
            continue;
        };
        // Easing may overshoot.
        let reach = sanitize::length(pulse.radius) * (1.4 + pulse.shape().x);
        commands.entity(entity).try_insert(Outfit::<RingPulse> {
            slot,
            mesh: ShapeMesh::Strip(SEGMENTS + 1),
            material: MATERIAL,
            bounds: Aabb { center: Vec3A::ZERO, half_extents: Vec3A::splat(reach) },
            is_2d,
            state: (),
        });
    }
}

fn write(pulses: Query<(&RingPulse, &Outfit<RingPulse>, Option<&Progress>)>, mut table: ResMut<ShapeTable>) {
    for (pulse, Outfit { slot, .. }, held) in &pulses {
        let held = held.map(|progress| sanitize::fraction(progress.0));
        let color = sanitize::linear(pulse.life.sample(held.unwrap_or_else(|| pulse.playback.fraction())));
        let waiting = held.is_none() && pulse.playback.is_waiting();
        let motion = Vec4::new(
            if waiting { 0.0 } else { sanitize::length(pulse.radius) },
            held.unwrap_or_else(|| pulse.playback.progress()),
            f32::from(pulse.direction == RingDirection::Inward),
            f32::from(pulse.blending == Blending::Additive),
        );
        table.write(slot.address(), &[motion, pulse.shape(), color]);
    }
}
