//! How liquid answers the pointer.

use bevy::{camera::primitives::Aabb, platform::collections::HashMap, prelude::*};

use super::LiquidMaterial;
use crate::{
    authoring::Canvases,
    base::{ShaderworksSystems, ever_stored},
    fluid::FluidImages,
    playback::{Clocks, Stopwatch},
    pointer::{PlaneHits, PointerPlane, TrailImages, TrailMap},
};

/// In UV per second.
const HOVER_RETURN: f32 = 0.3;
const PRESS_RATE: f32 = 1.8;
const MAX_PRESS: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.register_type::<Helpers>().init_resource::<Touches>().add_systems(
        PostUpdate,
        (gather, respond, take_back_helpers)
            .chain()
            .run_if(ever_stored::<LiquidMaterial>)
            .before(ShaderworksSystems::Effects),
    );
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

/// The components that an entity was given for its liquid, to be taken back when it needs them no more.
/// It is cloned and saved with them, so that a copy does not take them for the game's.
#[derive(Component, Reflect, Clone, Default)]
#[reflect(Component, Default, Clone)]
#[type_path = "bevy_shaderworks::liquid::input"]
struct Helpers {
    plane: bool,
    trail: bool,
    #[reflect(ignore)]
    plane_needed: bool,
    #[reflect(ignore)]
    trail_needed: bool,
}

fn gather(
    mut commands: Commands,
    canvases: Canvases<LiquidMaterial>,
    mut holders: Query<(Option<(&PointerPlane, &PlaneHits)>, Option<&TrailImages>, Option<&mut Helpers>)>,
    fluids: Query<&FluidImages>,
    meshes: Query<Option<&Aabb>, Or<(With<Mesh3d>, With<Mesh2d>)>>,
    materials: Res<Assets<LiquidMaterial>>,
    mut touches: ResMut<Touches>,
) {
    for (entity, material) in canvases.iter() {
        if let Ok(fluid) = fluids.get(entity) {
            touches.0.entry(material).or_default().frame.carry.get_or_insert_with(|| fluid.carry().clone());
            continue;
        }
        let liquid = materials.get(material).filter(|liquid| liquid.interactive);
        let (Some(liquid), Ok((plane, trail, helpers))) = (liquid, holders.get_mut(entity)) else {
            continue;
        };
        let Some(mut helpers) = helpers else {
            commands.entity(entity).try_insert(Helpers { plane_needed: true, ..default() });
            continue;
        };
        helpers.plane_needed = true;
        if plane.is_none() || helpers.plane {
            let fitted = meshes.get(entity).map_or(Some(default()), |bounds| PointerPlane::fitted(bounds?));
            if let Some(fitted) =
                fitted.filter(|fitted| plane.is_none_or(|(plane, _)| plane.size != fitted.size))
            {
                commands.entity(entity).try_insert(fitted);
                helpers.plane = true;
            }
        }
        let Some((_, hits)) = plane else { continue };

        let touch = touches.0.entry(material).or_default();
        if let Some(hit) = hits.first() {
            touch.hover += hit.previous_uv.unwrap_or(hit.uv) - hit.uv;
            touch.frame.hovering = true;
        }
        touch.frame.pressed |= hits.iter().any(|hit| hit.pressed);
        if liquid.stir != 0.0 {
            helpers.trail_needed = true;
            match trail {
                Some(trail) => _ = touch.frame.flow.get_or_insert_with(|| trail.flow().clone()),
                None => {
                    commands.entity(entity).try_insert(TrailMap {
                        full_speed: 1.0,
                        clock: liquid.playback.clock,
                        ..default()
                    });
                    helpers.trail = true;
                }
            }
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

        let response = &mut liquid.bypass_change_detection()._private.0;
        (response.hover, response.press) = (touch.hover, touch.press);
        let (is_carried, flow) = (frame.carry.is_some(), frame.carry.or(frame.flow));
        if response.flow != flow {
            (liquid._private.0.is_carried, liquid._private.0.flow) = (is_carried, flow);
        }
        true
    });
}

fn take_back_helpers(mut commands: Commands, mut entities: Query<(Entity, &mut Helpers)>) {
    for (entity, mut helpers) in &mut entities {
        if !core::mem::take(&mut helpers.trail_needed) && core::mem::take(&mut helpers.trail) {
            commands.entity(entity).try_remove::<TrailMap>();
        }
        if !core::mem::take(&mut helpers.plane_needed) {
            commands.entity(entity).try_remove::<Helpers>();
            if helpers.plane {
                commands.entity(entity).try_remove::<(PointerPlane, PlaneHits)>();
            }
        }
    }
}
