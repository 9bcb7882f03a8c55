//! Compiles an effect's shaders before the game first needs them.

use bevy::{camera::visibility::NoFrustumCulling, prelude::*};

use super::{Compilation, compilation::Warming, helper::Helper};
use crate::base::{EffectSteps, Frames, Step, ever_spawned};

/// Beyond any camera's view, so that the effect is drawn and lands on no pixel.
const OUT_OF_SIGHT: Vec3 = Vec3::new(3.0e7, 5.0e7, 0.0);
/// Assets take a frame each to reach the renderer, to be prepared and to ask for a pipeline.
const READY_FRAMES: u8 = 4;

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<WarmUp>()
        .add_systems(EffectSteps, warm_up.run_if(ever_spawned::<WarmUp>).in_set(Step::Simulate));
}

/// Draws this entity's effect out of sight until its shaders have compiled, then triggers
/// [`WarmedUp`] and despawns it.
///
/// Bevy compiles a shader in the background when it is first drawn, and a short effect can be
/// over by then. Spawn one of each on a loading screen, with the settings that the game will use,
/// and leave when no `WarmUp` remains.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn load(mut commands: Commands) {
///     commands.spawn((WarmUp::default(), RingPulse::once(1.0)));
///     commands.spawn((WarmUp::default(), FlyLine::arc(Vec3::ZERO, Vec3::X)));
/// }
///
/// fn ready(warming: Query<&WarmUp>) -> bool {
///     warming.is_empty()
/// }
/// ```
///
/// # Usage notes
///
/// Shaders depend on the camera (HDR, MSAA, tonemapping, fog), so the game's own camera must be
/// active meanwhile. The entity or its descendants must come to have a mesh; a scene that is
/// still loading is waited for. The game's other shaders are not, nor is one that cannot compile.
/// Without a renderer it is ready at once.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Visibility)]
#[type_path = "bevy_shaderworks::warm_up"]
pub struct WarmUp {
    #[reflect(ignore)]
    ready_frames: u8,
}

/// Triggered on a [`WarmUp`] entity just before it despawns.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct WarmedUp {
    /// The entity whose effect is ready.
    pub entity: Entity,
}

fn warm_up(
    mut commands: Commands,
    mut warming: Query<(Entity, &mut WarmUp, &mut Transform)>,
    children: Query<&Children>,
    helpers: Query<(Entity, &Helper)>,
    meshes: Query<Has<Mesh3d>, Or<(With<Mesh3d>, With<Mesh2d>)>>,
    mut compilation: Option<ResMut<Compilation>>,
    clock: Res<Frames>,
) {
    for (entity, mut warm_up, mut transform) in &mut warming {
        clock.request_another();
        if let Some(compilation) = &mut compilation {
            transform.translation = OUT_OF_SIGHT;
            let mut parts: Vec<_> = children.iter_descendants(entity).chain([entity]).collect();
            for part in &parts {
                commands.entity(*part).try_insert_if_new(NoFrustumCulling);
            }
            let helping = helpers.iter().filter(|(_, helper)| parts.contains(&helper.owner));
            parts.extend(helping.map(|(helper, _)| helper).collect::<Vec<_>>());
            let meshes: Vec<_> =
                parts.into_iter().filter_map(|part| Some((part, meshes.get(part).ok()?))).collect();
            let ready =
                !meshes.is_empty() && compilation.ready.lock().is_ok_and(|ready| ready.contains(&entity));
            compilation.warming.push(Warming { entity, meshes });

            let frames = &mut warm_up.ready_frames;
            *frames = if ready { *frames + 1 } else { 0 };
            if *frames < READY_FRAMES {
                continue;
            }
        }
        commands.trigger(WarmedUp { entity });
        commands.entity(entity).try_despawn();
    }
}
