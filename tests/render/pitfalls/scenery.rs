//! What some effects need around them in order to show: ground to lie on, an edge to ink, or a past.
//!
//! Systems supply it for as long as such an effect exists, so the tests need not know.

use std::{marker::PhantomData, time::Duration};

use bevy::{
    asset::uuid_handle,
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{
        AsBindGroup, ColorWrites, RenderPipelineDescriptor, SpecializedMeshPipelineError,
    },
    shader::ShaderRef,
};
use bevy_shaderworks::prelude::*;

/// On the real clock, which passes this much whenever a trail is to be gone.
pub const TRAIL_LIFETIME: f32 = 1.0e4;
const SHADER: Handle<Shader> = uuid_handle!("1c7e0b52-84d9-4a36-9f21-6b3d5e8a07c4");

/// Every stage has this.
pub fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<DepthOnly>::default());
}

#[derive(Resource)]
struct Supplied;

pub fn supply(world: &mut World) {
    if world.contains_resource::<Supplied>() || !world.contains_resource::<Assets<DepthOnly>>() {
        return;
    }
    world.insert_resource(Supplied);
    let source = "@fragment fn fragment() -> @location(0) vec4<f32> { return vec4(0.0); }";
    world
        .resource_mut::<Assets<Shader>>()
        .insert(&SHADER, Shader::from_wgsl(source, "depth_only.wgsl"))
        .unwrap();
    let ground = keep::<OnGround>.with_input(Rect::new(-1.1, -1.1, 1.1, 1.1));
    let edge = keep::<InkLines>.with_input(Rect::new(-1.0, -1.0, 1.0, 0.0));
    let mut schedules = world.resource_mut::<Schedules>();
    schedules.add_systems(Update, (ground, edge, move_trails)).add_systems(Last, put_trails_back);
}

/// Writes depth and no colour. As a masked material, it comes after what is opaque.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct DepthOnly {}

impl Material for DepthOnly {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Mask(0.5)
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let targets = descriptor.fragment.iter_mut().flat_map(|fragment| &mut fragment.targets);
        targets.flatten().for_each(|target| target.write_mask = ColorWrites::empty());
        Ok(())
    }
}

#[derive(Component)]
pub struct Scenery;

#[derive(Component)]
struct SceneryOf<C>(Entity, PhantomData<C>);

/// Keeps an unseen rectangle just behind each `C`'s XY plane, or behind the world's for a camera.
fn keep<C: Component>(
    InMut(&mut area): InMut<Rect>,
    mut commands: Commands,
    users: Query<(Entity, &Transform, Has<Camera>), With<C>>,
    scenery: Query<(Entity, &SceneryOf<C>)>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<DepthOnly>>),
    mut parts: Local<Option<(Mesh3d, MeshMaterial3d<DepthOnly>)>>,
) {
    let mut spare: EntityHashMap<_> = scenery.iter().map(|(entity, of)| (of.0, entity)).collect();
    for (user, place, is_camera) in &users {
        let parts = parts.get_or_insert_with(|| {
            let mesh =
                Mesh::from(Rectangle::from_size(area.size())).translated_by(area.center().extend(-0.02));
            (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(DepthOnly {})))
        });
        let new = || commands.spawn((Scenery, SceneryOf::<C>(user, PhantomData), parts.clone())).id();
        let entity = spare.remove(&user).unwrap_or_else(new);
        // Scaled as it is, but never mirrored, which would turn it away.
        let place = if is_camera { default() } else { place.with_scale(place.scale.abs()) };
        commands.entity(entity).entry::<Transform>().and_modify(move |mut now| _ = now.set_if_neq(place));
    }
    spare.values().for_each(|entity| commands.entity(*entity).despawn());
    parts.take_if(|_| users.is_empty());
}

/// Where the test has put a trail's entity, and how many frames of its stroke have been laid.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct Stroke {
    home: Transform,
    frames: u32,
}

/// Draws each trail from −1 to 1 along its entity's X axis, in two frames. When one is moved or removed,
/// a frame first lets every old stroke fade.
fn move_trails(
    mut commands: Commands,
    mut trails: Query<
        (Entity, &mut MotionTrail, &mut Transform, Option<&mut Stroke>, Has<Disabled>),
        Without<WarmUp>,
    >,
    mut removed: RemovedComponents<MotionTrail>,
    mut time: ResMut<Time<Real>>,
) {
    let mut is_stale = false;
    for entity in removed.read() {
        commands.entity(entity).try_remove::<Stroke>();
        is_stale = true;
    }
    is_stale |=
        trails.iter().any(|(_, _, place, stroke, _)| stroke.is_some_and(|stroke| stroke.home != *place));
    if is_stale {
        time.advance_by(Duration::from_secs_f32(2.0 * TRAIL_LIFETIME));
    }
    for (entity, mut trail, mut place, stroke, is_disabled) in &mut trails {
        let frames =
            stroke.map_or(1, |stroke| if is_stale || is_disabled { 0 } else { 2.min(stroke.frames + 1) });
        commands.entity(entity).insert(Stroke { home: *place, frames });
        trail.reborrow().map_unchanged(|trail| &mut trail.emitting).set_if_neq(frames > 0);
        place.translation = place.transform_point(if frames < 2 { Vec3::NEG_X } else { Vec3::X });
    }
}

fn put_trails_back(mut trails: Query<(&mut Transform, &Stroke), (With<MotionTrail>, Allow<Disabled>)>) {
    trails.iter_mut().for_each(|(mut place, stroke)| *place = stroke.home);
}
