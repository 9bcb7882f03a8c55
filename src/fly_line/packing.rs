//! Puts each line in the table, and gives its entity a mesh.
//!
//! A line's slot is five texels of settings, read by `read_flight` and `read_line` in comet.wgsl, then its points.

use bevy::{
    asset::uuid_handle,
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    platform::collections::HashMap,
    prelude::*,
};

use super::{
    FlyLine, LineForm, LineWidth,
    geometry::{Geometry, MeshKey, Technique},
    material::LineMaterial,
    path::MAX_POINTS,
};
use crate::{
    base::{
        EffectSteps, Step, WeakHandle, ever_spawned, none_stored,
        sanitize::{self, Warnings},
    },
    draw::{
        Blending,
        tag::{self, HasTexels},
    },
    playback::{Playback, Progress, Repeat},
    ramp::Ramp,
    table::{ShapeTable, Slot},
};

// These mirror comet.wgsl.
const HEADER: usize = 5;
const RAMP_STEPS: usize = 32;
const EASING_STEPS: usize = 256;
const HIDDEN: f32 = 3.0;

pub(super) const fn material(technique: Technique) -> Handle<LineMaterial> {
    match technique {
        Technique::Ribbon => uuid_handle!("71d4e8b9-0c52-4f37-8a6b-e3f95d20c1a7"),
        Technique::Thread => uuid_handle!("4be07c39-f2a8-41d6-95c1-8d3a6e5b07f4"),
        Technique::Points => uuid_handle!("a82c6f05-d917-4e4b-b3f0-29c8e7a1564d"),
    }
}

pub(super) fn plugin(app: &mut App) {
    tag::point_at::<Packed, ()>(app);
    app.init_resource::<Shared>().add_systems(
        EffectSteps,
        (
            unpack.in_set(Step::Clear),
            (add_materials.run_if(none_stored::<LineMaterial>), pack).in_set(Step::Build),
            keep_time.in_set(Step::Write),
        )
            .run_if(ever_spawned::<FlyLine>),
    );
}

fn add_materials(mut materials: ResMut<Assets<LineMaterial>>) -> Result {
    for technique in [Technique::Ribbon, Technique::Thread, Technique::Points] {
        materials.insert(&material(technique), LineMaterial(technique))?;
    }
    Ok(())
}

/// What lines have in common, for as long as one of them uses it.
#[derive(Resource, Default)]
struct Shared {
    /// By the bits of their stops.
    ramps: HashMap<Vec<u32>, Slot>,
    easings: Vec<(EaseFunction, Slot)>,
    meshes: HashMap<MeshKey, WeakHandle>,
}

fn tabulate(steps: usize, function: impl Fn(f32) -> Vec4) -> Vec<Vec4> {
    (0..=steps).map(|step| function(step as f32 / steps as f32)).collect()
}

impl Shared {
    fn ramp(&mut self, ramp: &Ramp, table: &mut ShapeTable) -> Option<Slot> {
        let numbers = ramp
            .stops
            .iter()
            .flat_map(|stop| stop.color.to_linear().to_f32_array().into_iter().chain([stop.at]));
        let key: Vec<_> = numbers.map(f32::to_bits).chain([ramp.space as u32]).collect();
        if !self.ramps.contains_key(&key) {
            self.ramps.insert(
                key.clone(),
                table.store(&tabulate(RAMP_STEPS, |at| sanitize::linear(ramp.sample(at))))?,
            );
        }
        self.ramps.get(&key).cloned()
    }

    /// `None` stands for linear.
    fn easing(&mut self, easing: EaseFunction, table: &mut ShapeTable) -> Option<Slot> {
        if easing != EaseFunction::Linear && self.easings.iter().all(|(known, _)| *known != easing) {
            self.easings.push((
                easing,
                table.store(&tabulate(EASING_STEPS, |at| {
                    Vec4::splat(sanitize::finite(easing.sample_clamped(at)))
                }))?,
            ));
        }
        self.easings.iter().find(|(known, _)| *known == easing).map(|(_, slot)| slot.clone())
    }

    fn mesh(&mut self, key: MeshKey, meshes: &mut Assets<Mesh>) -> Handle<Mesh> {
        self.meshes.entry(key).or_default().get_or_add(meshes, || key.build())
    }
}

#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct Packed {
    slot: Slot,
    geometry: Geometry,
    _ramp: Slot,
    _easing: Option<Slot>,
}

impl HasTexels for Packed {
    fn slot(&self) -> &Slot {
        &self.slot
    }
}

/// The line that the shader draws through time: `cycles + rate × (globals.time − since)`.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
struct Anchor {
    cycles: f64,
    rate: f64,
    since: f64,
    mode: Option<f32>,
}

type Dress = (Packed, Anchor, Mesh3d, MeshMaterial3d<LineMaterial>, Aabb, NoAutoAabb);

fn problem(line: &FlyLine) -> Option<String> {
    match (line.path.fault(), line.form) {
        (Some(fault), _) => Some(format!("`FlyLine::path` cannot be drawn: {fault}")),
        (_, LineForm::Points(count)) if !(2..=MAX_POINTS).contains(&(count as usize)) => Some(format!(
            "`FlyLine::form` must have from 2 to {MAX_POINTS} points; nothing is drawn until it has"
        )),
        _ => None,
    }
}

fn pack(
    mut commands: Commands,
    lines: Query<(Entity, &FlyLine, Option<&Packed>), Changed<FlyLine>>,
    mut shared: ResMut<Shared>,
    mut table: ResMut<ShapeTable>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut warnings: ResMut<Warnings>,
) {
    for (entity, line, packed) in &lines {
        let mut entity = commands.entity(entity);
        let problem = problem(line);
        let drawable = problem.is_none() && !line.path.points().is_empty();
        if let Some(problem) = problem.or(line.ramp.problem()) {
            warnings.once(problem);
        }
        let parts = drawable.then(|| Geometry::of(line)).and_then(|geometry| {
            let reused = packed
                .map(|packed| packed.slot.clone())
                .filter(|slot| slot.len() == HEADER + geometry.points);
            let slot = reused.or_else(|| table.allocate(HEADER + geometry.points))?;
            Some((slot, shared.ramp(&line.ramp, &mut table)?, geometry))
        });
        let Some((slot, ramp, geometry)) = parts else {
            if packed.is_some() {
                entity.try_remove::<Dress>();
            }
            continue;
        };

        let easing = shared.easing(line.playback.easing, &mut table);
        table.write(slot.address() + 1, &settings(line, &geometry, &ramp, easing.as_ref()));
        if packed.is_none_or(|packed| packed.geometry != geometry) {
            table.write(slot.address() + HEADER as u32, &geometry.texels(line));
        }
        if packed.is_none_or(|packed| {
            packed.slot.address() != slot.address() || packed.geometry.mesh != geometry.mesh
        }) {
            let look = (
                Mesh3d(shared.mesh(geometry.mesh, &mut meshes)),
                MeshMaterial3d(material(geometry.mesh.technique)),
            );
            entity.try_insert((look, NoAutoAabb, Anchor::default()));
        }
        entity.try_insert((bounds(line), Packed { slot, geometry, _ramp: ramp, _easing: easing }));
    }
    if !lines.is_empty() {
        shared.ramps.retain(|_, slot| !slot.is_unused());
        shared.easings.retain(|(_, slot)| !slot.is_unused());
    }
}

fn settings(line: &FlyLine, geometry: &Geometry, ramp: &Slot, easing: Option<&Slot>) -> [Vec4; HEADER - 1] {
    let (pixels, units) = match line.width {
        LineWidth::Pixels(pixels) => (sanitize::gain(pixels), 0.0),
        LineWidth::World(units) => (0.0, sanitize::length(units)),
    };
    [
        Vec4::new(
            geometry.points as f32,
            line.tail_share(),
            easing.map_or(0, Slot::address) as f32,
            sanitize::fraction(line.path_opacity),
        ),
        Vec4::new(pixels, units, sanitize::fraction(line.taper), sanitize::gain(line.head_glow)),
        sanitize::linear(line.color),
        Vec4::new(
            ramp.address() as f32,
            f32::from(line.blending == Blending::Additive),
            geometry.bend(),
            line.path.length(),
        ),
    ]
}

fn bounds(line: &FlyLine) -> Aabb {
    let mut bounds =
        Aabb::enclosing(line.path.points().iter().map(|point| point.truncate())).unwrap_or_default();
    bounds.half_extents += match line.width {
        LineWidth::World(units) => sanitize::length(units),
        LineWidth::Pixels(_) => 0.05 * bounds.half_extents.max_element(),
    };
    bounds
}

fn unpack(mut commands: Commands, removed: Query<Entity, (With<Packed>, Without<FlyLine>)>) {
    for entity in &removed {
        commands.entity(entity).try_remove::<Dress>();
    }
}

/// The cycles, their rate and the mode that the shader should see.
fn motion(playback: &Playback, held: Option<&Progress>) -> (f64, f64, f32) {
    match (held, playback.repeat) {
        (Some(progress), _) => (sanitize::fraction(progress.0).into(), 0.0, -1.0),
        _ if playback.is_waiting() => (0.0, 0.0, HIDDEN),
        (_, repeat) => (playback.cycles(), playback.cycles_per_second(), repeat as u8 as f32),
    }
}

/// Moves an anchor only when the shader would otherwise be wrong: after an edit or a seek, when
/// `globals.time` wraps, or when the line follows another clock than that one.
fn keep_time(
    time: Res<Time>,
    mut lines: Query<(&FlyLine, &Packed, &mut Anchor, Option<&Progress>)>,
    mut table: ResMut<ShapeTable>,
) {
    let now = time.elapsed_secs_wrapped_f64();
    for (line, packed, mut anchor, held) in &mut lines {
        let (cycles, rate, mode) = motion(&line.playback, held);
        let drawn = anchor.cycles + anchor.rate * (now - anchor.since);
        if anchor.mode != Some(mode) || anchor.rate != rate || (drawn - cycles).abs() > 1.0e-5 {
            *anchor = Anchor { cycles, rate, since: now, mode: Some(mode) };
            // Small, for precision; the first cycle stays apart, since no tail comes before it.
            let repeats = held.is_none() && line.playback.repeat != Repeat::Once;
            let near =
                if repeats && !(0.0..1.0).contains(&cycles) { 2.0 + cycles.rem_euclid(2.0) } else { cycles };
            table.write(packed.slot.address(), &[Vec4::new(near as f32, rate as f32, now as f32, mode)]);
        }
    }
}
