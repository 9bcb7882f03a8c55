//! Shows a glTF file in place of the built-in scene.

use std::path::{Path, PathBuf};

use bevy::{
    asset::{AssetPath, RecursiveDependencyLoadState},
    camera::primitives::Aabb,
    prelude::*,
    world_serialization::WorldInstanceReady,
};
use bevy_panorbit_camera::PanOrbitCamera;

use super::{
    Level,
    common::{self, Flags, Unfinished, courtyard, files},
};

const MAX_MEGABYTES: u64 = 1024;
/// Every model is scaled to a sphere of this radius, so that one camera and one sun suit them all.
const RADIUS: f32 = 2.1;

#[derive(Resource, Default)]
pub struct Model {
    pub wanted: Option<PathBuf>,
    pub failure: Option<String>,
    pub loading: Option<(PathBuf, Handle<Gltf>)>,
    pub shown: Option<Handle<Gltf>>,
}

#[derive(Component)]
struct Unframed;

#[derive(Component)]
struct Clip(AnimationNodeIndex, f32);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (files::dropped.pipe(take_drop), load.pipe(report), frame, play).chain());
}

fn take_drop(In(file): In<Option<PathBuf>>, mut model: ResMut<Model>) {
    model.wanted = file.or(model.wanted.take());
}

fn check(path: &Path) -> std::io::Result<PathBuf> {
    let metadata = path.metadata()?;
    if metadata.is_dir() || metadata.len() > MAX_MEGABYTES << 20 {
        return Err(std::io::Error::other(format!("it is not a file of at most {MAX_MEGABYTES} MiB")));
    }
    std::path::absolute(path)
}

fn load(
    mut commands: Commands,
    mut model: ResMut<Model>,
    level: Single<Entity, With<Level>>,
    (server, files): (Res<AssetServer>, Res<Assets<Gltf>>),
) -> Option<String> {
    let cannot = |path: &Path, cause: &dyn std::fmt::Display| {
        Some(format!("cannot load {} as glTF: {cause}", path.display()))
    };
    if let Some(path) = model.wanted.take() {
        match check(&path) {
            Ok(absolute) => model.loading = Some((path, server.load(AssetPath::from_path_buf(absolute)))),
            Err(error) => return cannot(&path, &error),
        }
        commands.entity(*level).insert(Unfinished);
    }
    let (path, handle) = model.loading.take_if(|(_, handle)| {
        server.is_loaded_with_dependencies(&*handle)
            || server.recursive_dependency_load_state(&*handle).is_failed()
    })?;
    if let RecursiveDependencyLoadState::Failed(error) = server.recursive_dependency_load_state(&handle) {
        // A backtrace may follow the first line.
        return cannot(&path, &error.to_string().lines().next()?);
    }
    let gltf = files.get(&handle)?;
    let Some(scene) = gltf.default_scene.as_ref().or(gltf.scenes.first()) else {
        return cannot(&path, &"it has no scene");
    };

    commands.entity(*level).despawn_children();
    commands.spawn((WorldAssetRoot(scene.clone()), ChildOf(*level))).observe(prepare);
    (model.shown, model.failure) = (Some(handle), None);
    None
}

fn report(In(failure): In<Option<String>>, mut model: ResMut<Model>, flags: Res<Flags>) {
    if let Some(message) = failure {
        if flags.output().is_some() {
            common::fail(message);
        }
        eprintln!("error: {message}");
        model.failure = Some(message);
    }
}

fn prepare(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    model: Res<Model>,
    (files, clips, mut graphs): (
        Res<Assets<Gltf>>,
        Res<Assets<AnimationClip>>,
        ResMut<Assets<AnimationGraph>>,
    ),
    children: Query<&Children>,
    parts: Query<(Has<AnimationPlayer>, Has<Camera>)>,
) {
    let first = model.shown.as_ref().and_then(|gltf| files.get(gltf)?.animations.first());
    for part in children.iter_descendants(ready.entity) {
        let (is_player, is_camera) = parts.get(part).unwrap_or_default();
        if is_camera {
            commands.entity(part).remove::<(Camera, Camera3d)>();
        }
        if let Some(clip) = first.filter(|_| is_player) {
            let (graph, node) = AnimationGraph::from_clip(clip.clone());
            commands.entity(part).insert((
                AnimationGraphHandle(graphs.add(graph)),
                Clip(node, clips.get(clip).map_or(0.0, AnimationClip::duration)),
            ));
        }
    }
    commands.entity(ready.entity).insert(Unframed);
}

fn frame(
    mut commands: Commands,
    root: Single<(Entity, &mut Transform), With<Unframed>>,
    camera: Single<(Entity, &mut Transform), (With<Camera>, Without<Unframed>)>,
    children: Query<&Children>,
    meshes: Query<(&Aabb, &GlobalTransform)>,
    level: Single<Entity, With<Level>>,
) {
    let (root, mut transform) = root.into_inner();
    let corners =
        children.iter_descendants(root).filter_map(|part| meshes.get(part).ok()).flat_map(|(bounds, at)| {
            (0..8).map(|corner| {
                at.transform_point(
                    Vec3A::select(
                        BVec3A::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0),
                        bounds.max(),
                        bounds.min(),
                    )
                    .into(),
                )
            })
        });
    if let Some(bounds) = Aabb::enclosing(corners) {
        let scale = RADIUS / bounds.half_extents.length().max(1.0e-6);
        *transform = Transform::from_translation(courtyard::FOCUS - Vec3::from(bounds.center) * scale)
            .with_scale(Vec3::splat(scale));
        // A long model, such as an animal, is seen from the side, and any other from the front.
        let side = if bounds.half_extents.z > 2.0 * bounds.half_extents.x { -5.0 } else { 1.2 };
        let (camera, mut view) = camera.into_inner();
        *view = Transform::from_translation(
            courtyard::FOCUS + Vec3::new(side, 1.2, 5.0).normalize() * 3.4 * RADIUS,
        )
        .looking_at(courtyard::FOCUS, Vec3::Y);
        commands.entity(camera).insert(PanOrbitCamera { focus: courtyard::FOCUS, ..default() });
    }
    commands.entity(root).remove::<Unframed>();
    commands.entity(*level).remove::<Unfinished>();
}

/// Poses by the clock, not by its steps, so that `--time` shows the right moment.
fn play(time: Res<Time>, mut players: Query<(&mut AnimationPlayer, &Clip)>) {
    for (mut player, Clip(node, duration)) in &mut players {
        player
            .play(*node)
            .set_speed(0.0)
            .set_seek_time((time.elapsed_secs_f64() % f64::from(duration.max(1.0e-3))) as f32);
    }
}
