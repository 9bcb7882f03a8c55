//! Turns each frame into whole steps for the solver.

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    prelude::*,
};

use super::{
    Fluid, FluidIdle, FluidImages, STEP_SECONDS, STEPS_PER_SECOND,
    activity::Activity,
    idle, images,
    place::{Place, Surroundings},
    solver::{Job, Jobs, Work},
    splash::{MAX_SPLATS, Splatter},
    strokes::Strokes,
};
use crate::{
    base::{EffectSteps, Step, Warnings, clear_after, ever_spawned},
    render::{Compilation, helper::Helper},
    settings::{Clocks, Stopwatch},
};

/// In a frame. More would make a slow frame slower still.
const MAX_STEPS: f64 = 4.0;
/// In steps. Frame times are whole nanoseconds, so two sixtieths can be a hair more than a thirtieth.
const ROUNDING: f64 = 1.0e-3;
/// How long it goes on out of sight, so that a glance away does not stop it.
const GRACE_SECONDS: f64 = 0.5;

pub(super) fn plugin(app: &mut App) {
    clear_after::<Fluid, Flow>(app);
    clear_after::<Fluid, FluidImages>(app);
    app.add_systems(EffectSteps, (equip, drive).chain().run_if(ever_spawned::<Fluid>).in_set(Step::Simulate))
        .add_systems(Startup, images::add_blank)
        .add_systems(Last, note_seen.run_if(any_with_component::<Flow>));
}

#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
struct Flow {
    /// The plane's size over its shorter side, as last known.
    sides: Option<Vec2>,
    stopwatch: Stopwatch,
    steps: u64,
    /// The part of a step that the clock has run beyond the last one.
    lead: f64,
    last_touch: Option<u64>,
    unseen_seconds: f64,
    was_ever_seen: bool,
    strokes: Strokes,
    activity: Activity,
    /// The grid and the image that the solver last drew.
    shown: Option<(UVec2, AssetId<Image>)>,
}

fn equip(
    mut commands: Commands,
    mut fluids: Query<(Place, &Fluid, Option<&mut Flow>, Option<&FluidImages>)>,
    around: Surroundings,
    mut assets: ResMut<Assets<Image>>,
    clocks: Clocks,
) {
    for (place, fluid, flow, images) in &mut fluids {
        let measured = place.sides(&around);
        let sides = match flow {
            Some(mut flow) => {
                flow.sides = measured.or(flow.sides).or(Some(Vec2::ONE));
                flow.sides
            }
            // A camera, a node or a mesh may have no size until the end of its first frame.
            None => {
                commands.entity(place.entity).try_insert(Flow { sides: measured, ..default() });
                clocks.frames.request_another();
                measured
            }
        };
        if let Some(sides) = sides.filter(|_| images.is_none_or(|images| images.quality != fluid.quality)) {
            commands.entity(place.entity).try_insert(FluidImages::new(
                fluid.quality,
                sides,
                images,
                &mut assets,
            ));
        }
    }
}

impl Flow {
    /// Moves the clock on, and gives the share of this frame at which each step that it passes ends.
    fn pace(&mut self, seconds: f64) -> Vec<f32> {
        let (start, span) = (self.lead, (seconds * STEPS_PER_SECOND).min(MAX_STEPS));
        let steps = (start + span + ROUNDING).floor();
        self.lead = start + span - steps;
        (1..=steps as u32).map(|step| ((f64::from(step) - start) / span).min(1.0) as f32).collect()
    }

    fn is_left_alone(&self, fluid: &Fluid) -> bool {
        self.last_touch.is_none_or(|touch| (self.steps - touch) as f32 * STEP_SECONDS >= fluid.idle_delay)
    }

    fn advance(&mut self, fluid: &mut Fluid, seconds: f64, work: &mut Work, warnings: &mut Warnings) {
        for share in self.pace(seconds) {
            let splashes = core::mem::take(&mut fluid.exchange.splashes);
            let mut splatter = Splatter {
                fluid,
                sides: self.sides.unwrap_or(Vec2::ONE),
                least_radius: 2.0 / work.grid.min_element() as f32,
                seconds: self.steps as f64 / STEPS_PER_SECOND,
                splats: Vec::new(),
            };
            self.strokes.draw(share, &mut splatter);
            if !splatter.splats.is_empty() {
                self.last_touch = Some(self.steps);
            } else if self.is_left_alone(fluid) {
                idle::stir(&mut splatter);
            }
            splashes.iter().for_each(|splash| splatter.splash(splash));
            let mut splats = splatter.splats;
            if splats.len() > MAX_SPLATS {
                warnings.once(format!(
                    "a `Fluid` takes {MAX_SPLATS} splashes and strokes in a step; the rest are left out"
                ));
                splats.truncate(MAX_SPLATS);
            }

            self.steps += 1;
            if !splats.is_empty() || !self.activity.is_still(fluid) {
                self.activity.step(fluid, &splats);
                work.steps.push((self.activity.uniform(fluid, work.grid, STEP_SECONDS), splats));
            }
        }
    }
}

fn drive(
    mut fluids: Query<(Place, &mut Fluid, &mut Flow, &mut FluidImages, Has<Disabled>)>,
    mut assets: ResMut<Assets<Image>>,
    around: Surroundings,
    mut jobs: ResMut<Jobs>,
    mut compilation: ResMut<Compilation>,
    mut warnings: ResMut<Warnings>,
    clocks: Clocks,
) {
    jobs.list.clear();
    compilation.unready =
        fluids.iter().map(|(place, ..)| place.entity).take_while(|_| !jobs.is_solver_ready()).collect();
    for (place, mut fluid, mut flow, mut images, is_disabled) in &mut fluids {
        let (fluid, flow) = (fluid.bypass_change_detection(), &mut *flow);
        if let Some(problem) = fluid.colors.problem() {
            warnings.once(problem);
        }
        let seconds = flow.stopwatch.lap(fluid.clock, &clocks);
        let is_seen = !is_disabled && flow.unseen_seconds < GRACE_SECONDS;
        flow.unseen_seconds += seconds;
        // Time waits for the shaders, so that a first splash is not lost.
        let runs = is_seen
            && flow.was_ever_seen
            && jobs.is_solver_ready()
            && !fluid.paused
            && clocks.is_running(fluid.clock);

        let grid = fluid.quality.grid(flow.sides.unwrap_or(Vec2::ONE));
        let mut work = Work {
            grid,
            steps: Vec::new(),
            lead: default(),
            obstacles: fluid.obstacles.as_ref().map(Handle::id),
            velocity: images.velocity.id(),
            dye: (images.wants_dye(fluid.dye > 0.0) || fluid.buoyancy != 0.0).then(|| images.dye.id()),
            carry: images.carries().then(|| images.carry.id()),
        };
        let drawn = [work.dye, work.carry].map(|image| image.is_some() && flow.was_ever_seen);
        images.bypass_change_detection().make_ready(drawn, &mut assets);
        if runs {
            flow.strokes.start_frame(place.touches(fluid, &around), place.clicks());
            flow.advance(fluid, seconds, &mut work, &mut warnings);
        } else {
            flow.strokes = default();
        }
        if !is_seen {
            fluid.exchange.splashes.clear();
        }
        work.lead = flow.activity.uniform(fluid, grid, flow.lead.max(0.0) as f32 * STEP_SECONDS);

        let is_awake = is_seen && !flow.activity.is_still(fluid);
        let will_stir =
            fluid.idle != FluidIdle::Still && (flow.is_left_alone(fluid) || fluid.idle_delay.is_finite());
        let has_input = will_stir || flow.strokes.has_more() || !fluid.exchange.splashes.is_empty();
        fluid.exchange.is_awake = is_awake;
        if (runs && (is_awake || has_input)) || !jobs.is_solver_ready() {
            clocks.frames.request_another();
        }

        let showing = Some((grid, work.velocity));
        let is_refitted =
            core::mem::replace(&mut flow.shown, showing).is_some_and(|shown| Some(shown) != showing);
        let draws = !work.steps.is_empty()
            || (is_refitted && flow.was_ever_seen)
            || (runs && is_awake && seconds > 0.0);
        jobs.list.push(Job { fluid: place.entity, work: draws.then_some(work) });
    }
}

fn note_seen(
    mut fluids: Query<(Entity, &mut Flow, &FluidImages, Option<&InheritedVisibility>, Option<&Camera>)>,
    meshes: Query<&ViewVisibility, Or<(With<Mesh3d>, With<Mesh2d>)>>,
    #[cfg(feature = "ui")] nodes: Query<&ComputedNode>,
    helpers: Query<(&Helper, &ViewVisibility)>,
    (others, materials): (
        Query<(&MeshMaterial3d<StandardMaterial>, &ViewVisibility)>,
        Res<Assets<StandardMaterial>>,
    ),
    clocks: Clocks,
) {
    let mut drawn_by_helpers = EntityHashMap::<bool>::new();
    for (helper, seen) in helpers.iter().filter(|(helper, _)| fluids.contains(helper.owner)) {
        *drawn_by_helpers.entry(helper.owner).or_default() |= seen.get();
    }
    for (entity, mut flow, images, shown, camera) in &mut fluids {
        let is_drawn = (camera.map(|camera| camera.is_active))
            .or(meshes.get(entity).ok().map(|seen| seen.get()))
            .or(drawn_by_helpers.get(&entity).copied());
        #[cfg(feature = "ui")]
        let is_drawn = is_drawn.or(nodes.get(entity).ok().map(|node| !node.is_empty()));
        let is_seen = is_drawn != Some(false) && (camera.is_some() || shown.is_none_or(|shown| shown.get()));
        let shows_it = |(material, seen): (&MeshMaterial3d<StandardMaterial>, &ViewVisibility)| {
            seen.get()
                && materials.get(material).is_some_and(|material| images.is_among_dependencies_of(material))
        };
        if images.take_seen_elsewhere() || is_seen || images.is_lent_out() && others.iter().any(shows_it) {
            if flow.unseen_seconds >= GRACE_SECONDS || !flow.was_ever_seen {
                clocks.frames.request_another();
            }
            (flow.unseen_seconds, flow.was_ever_seen) = (0.0, true);
        }
    }
}
