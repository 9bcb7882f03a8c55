//! How liquid answers the pointer.

use bevy::{platform::collections::HashMap, prelude::*};

use super::LiquidMaterial;
use crate::{
    authoring::Canvases,
    base::{EffectSteps, Step, ever_stored, loan::Borrower},
    input::{
        fluid::FluidImages,
        pointer::{PlaneHits, PlaneLender, PointerPlane, SharedWith, TrailImages, TrailMap},
    },
    settings::{Clock, Clocks, Stopwatch},
};

/// In UV per second.
const HOVER_RETURN: f32 = 0.3;
const PRESS_RATE: f32 = 1.8;
const MAX_PRESS: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    let systems = (gather.in_set(Step::Input), respond.in_set(Step::Bind));
    app.init_resource::<Touches>().add_systems(EffectSteps, systems.run_if(ever_stored::<LiquidMaterial>));
}

/// What pointers have added to a material.
#[derive(Clone, Default)]
pub struct Response {
    pub(super) hover: Vec2,
    pub(super) press: f32,
    pub(super) flow: Option<Handle<Image>>,
    /// Whether `flow` is a fluid's, and not a trail map's.
    pub(super) is_carried: bool,
}

/// Kept apart from the material, so that replacing its settings does not jolt it.
#[derive(Resource, Default)]
struct Touches(HashMap<AssetId<LiquidMaterial>, Touch>);

#[derive(Default)]
struct Touch {
    hover: Vec2,
    press: f32,
    stopwatch: Stopwatch,
    frame: FrameInput,
}

#[derive(Default)]
struct FrameInput {
    hovering: bool,
    pressed: bool,
    flow: Option<Handle<Image>>,
    carry: Option<Handle<Image>>,
}

fn gather(
    mut commands: Commands,
    canvases: Canvases<LiquidMaterial>,
    mut planes: PlaneLender,
    holders: Query<&PlaneHits, With<PointerPlane>>,
    mut maps: Query<(Borrower<TrailMap>, Option<&TrailImages>, Option<&SharedWith>)>,
    fluids: Query<&FluidImages>,
    materials: Res<Assets<LiquidMaterial>>,
    mut touches: ResMut<Touches>,
) {
    let mut stirred = HashMap::<_, (Clock, Vec<Entity>)>::new();
    for (entity, material) in canvases.iter() {
        if let Ok(fluid) = fluids.get(entity) {
            touches.0.entry(material).or_default().frame.carry.get_or_insert_with(|| fluid.carry().clone());
            continue;
        }
        let Some(liquid) = materials.get(material).filter(|liquid| liquid.interactive) else { continue };
        planes.offer(entity);
        let Ok(hits) = holders.get(entity) else { continue };

        let touch = touches.0.entry(material).or_default();
        if let Some(hit) = hits.first() {
            touch.hover += hit.previous_uv.unwrap_or(hit.uv) - hit.uv;
            touch.frame.hovering = true;
        }
        touch.frame.pressed |= hits.iter().any(|hit| hit.pressed);
        if liquid.stir != 0.0 {
            stirred.entry(material).or_insert((liquid.playback.clock, Vec::new())).1.push(entity);
        }
    }
    // A material shows one map, so all of its entities paint on that.
    for (material, (clock, mut entities)) in stirred {
        // The game's own, or else one that is there already.
        entities.sort_by_cached_key(|entity| {
            (
                maps.get_mut(*entity).ok().map(|(map, ..)| (map.current.is_none(), map.own().is_none())),
                entity.index_u32(),
            )
        });
        let (keeper, others) = (entities.remove(0), SharedWith(entities));
        let Ok((mut map, trail, shared)) = maps.get_mut(keeper) else { continue };
        map.offer(&mut commands, &TrailMap { full_speed: 1.0, clock, ..default() });
        touches.0.entry(material).or_default().frame.flow =
            trail.and_then(TrailImages::painted).map(|[_, flow]| flow.clone());
        if shared != Some(&others) {
            commands.entity(keeper).try_insert(others);
        }
    }
}

fn respond(mut touches: ResMut<Touches>, mut materials: ResMut<Assets<LiquidMaterial>>, clocks: Clocks) {
    touches.0.retain(|id, touch| {
        let Some(mut liquid) = materials.get_mut(*id) else { return false };
        let seconds = touch.stopwatch.lap(liquid.playback.clock, &clocks) as f32;
        let frame = core::mem::take(&mut touch.frame);
        if !frame.hovering {
            touch.hover = touch.hover.move_towards(Vec2::ZERO, HOVER_RETURN * seconds);
        }
        let rate = if frame.pressed { PRESS_RATE } else { -PRESS_RATE };
        touch.press = (touch.press + rate * seconds).clamp(0.0, MAX_PRESS);

        let response = &mut liquid.bypass_change_detection().response;
        (response.hover, response.press) = (touch.hover, touch.press);
        let (is_carried, flow) = (frame.carry.is_some(), frame.carry.or(frame.flow));
        if response.flow != flow {
            (liquid.response.is_carried, liquid.response.flow) = (is_carried, flow);
        }
        true
    });
}
