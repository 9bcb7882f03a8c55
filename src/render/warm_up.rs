//! Compiles an effect's shaders before the game first needs them.

use bevy::{camera::visibility::NoFrustumCulling, ecs::entity::EntityHashMap, prelude::*};

use super::{
    Compilation, Warming,
    compilation::{Answers, Shaders},
    helper::Helper,
};
use crate::base::{
    AppExt, EffectSteps, Frames, Is2d, Step, Warnings, check_plugin, ever_spawned, needs_plugin,
};

/// Beyond any camera's view, so that the effect is drawn and lands on no pixel.
const OUT_OF_SIGHT: Vec3 = Vec3::new(3.0e7, 5.0e7, 0.0);
/// Assets take a frame each to reach the renderer, to be prepared and to ask for a pipeline.
const READY_FRAMES: u8 = 4;
/// How long it is out of every camera's sight before the game is told, if it has a mesh.
const UNSEEN_FRAMES: u32 = 10;
/// The same if it has none, since a scene may be loading.
const EMPTY_SECONDS: f32 = 10.0;

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<WarmUp>()
        .provide::<WarmUp>()
        .add_systems(EffectSteps, warm_up.run_if(ever_spawned::<WarmUp>).in_set(Step::Input));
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
/// active meanwhile. The entity or its descendants must come to have a mesh or a sprite; a scene that is
/// still loading is waited for. The game's other shaders are not, nor is one that cannot compile.
/// Every state of the effect is warmed: a [`Fade`](crate::Fade) both under way and at rest, and
/// hidden descendants too.
/// Without a renderer it is ready at once.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Visibility)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::warm_up"]
pub struct WarmUp {
    #[reflect(ignore)]
    ready_frames: u8,
    #[reflect(ignore)]
    state: Warming,
    #[reflect(ignore)]
    unseen: (u32, f32),
}

needs_plugin!(WarmUp, "ShaderworksPlugins");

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
    meshes: Query<(&ViewVisibility, Has<Mesh3d>), Or<(With<Mesh3d>, Is2d)>>,
    mut renderer: Option<ResMut<Compilation>>,
    answers: Option<Res<Answers>>,
    (frames, time, mut warnings): (Res<Frames>, Res<Time<Real>>, ResMut<Warnings>),
) {
    let mut helpers_of = EntityHashMap::<Vec<Entity>>::new();
    for (helper, of) in helpers.iter().filter(|_| !warming.is_empty()) {
        helpers_of.entry(of.owner).or_default().push(helper);
    }
    for (entity, mut warm_up, mut transform) in &mut warming {
        frames.request_another();
        if let (Some(compilation), Some(answers)) = (&mut renderer, &answers) {
            transform.translation = OUT_OF_SIGHT;
            let family: Vec<_> = children.iter_descendants(entity).chain([entity]).collect();
            let helping = family.iter().filter_map(|part| helpers_of.get(part)).flatten();
            let parts: Vec<_> = family
                .iter()
                .chain(helping)
                .filter_map(|part| Some((*part, meshes.get(*part).ok()?.0.get())))
                .collect();
            let seen: Vec<_> = parts.iter().filter(|(_, is_seen)| *is_seen).map(|(part, _)| *part).collect();
            let is_compiled = |mesh: &Entity| match answers.verdicts.shaders.get(mesh) {
                // The pipelines of a game's own 2D material cannot be found.
                Some(Shaders::Unasked) => meshes.get(*mesh).is_ok_and(|(_, is_3d)| !is_3d),
                shaders => shaders == Some(&Shaders::Ready),
            };
            let is_ready = !seen.is_empty()
                && !answers.are_passes_late
                && seen.iter().all(is_compiled)
                && family.iter().all(|part| !compilation.unready.contains(part));
            warm_up.unseen = if seen.is_empty() {
                (warm_up.unseen.0 + u32::from(!parts.is_empty()), warm_up.unseen.1 + time.delta_secs())
            } else {
                default()
            };
            if warm_up.unseen.0 >= UNSEEN_FRAMES {
                warnings.once("a `WarmUp` is waiting, since no active camera sees it; spawn the game's camera meanwhile, and check its `RenderLayers`".into());
            } else if parts.is_empty() && warm_up.unseen.1 >= EMPTY_SECONDS {
                warnings.once("a `WarmUp` is waiting, since it has nothing to draw; put it on an effect, a mesh or a scene".into());
            }
            compilation.watched.extend(seen);

            warm_up.ready_frames = if is_ready { warm_up.ready_frames + 1 } else { 0 };
            if warm_up.ready_frames == READY_FRAMES && warm_up.state == Warming::UnderWay {
                (warm_up.state, warm_up.ready_frames) = (Warming::AtRest, 0);
            }
            for part in family {
                // A spare weapon is warmed too.
                commands
                    .entity(part)
                    .entry::<Visibility>()
                    .and_modify(|mut shown| _ = shown.set_if_neq(Visibility::Inherited));
                commands.entity(part).try_insert(warm_up.state).try_insert_if_new(NoFrustumCulling);
            }
            if warm_up.ready_frames < READY_FRAMES {
                continue;
            }
        }
        commands.trigger(WarmedUp { entity });
        commands.entity(entity).try_despawn();
    }
}
