//! Finds whether each camera is indoors, where the sun is no measure of the light.
//!
//! A shadow map cannot tell a roof from a tall wall, so this looks at the meshes above the camera.

use bevy::{
    camera::{primitives::Aabb, visibility::VisibilitySystems},
    ecs::{entity::EntityHashMap, system::SystemParam},
    light::NotShadowCaster,
    math::Affine3A,
    mesh::{Indices, PrimitiveTopology, skinning::SkinnedMesh},
    prelude::*,
    render::{Extract, RenderApp, sync_world::RenderEntity},
};

use super::canopy::Canopy;
use crate::{
    base::{Frames, ever_spawned, ever_stored},
    effects::halftone::{Halftone, HalftoneMaterial},
    kinds::surface::Restyle,
    render::table::ViewValues,
    version,
};

/// A look round that has more triangles than this goes on in the next frame.
const TRIANGLES_IN_A_FRAME: usize = 10_000;
/// The eye adapts in this many seconds, or within this many world units of walking.
const ADAPTING_TIME: f32 = 1.0;
const ADAPTING_DISTANCE: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    let is_used = ever_spawned::<Restyle<Halftone>>.or_else(ever_stored::<HalftoneMaterial>);
    let look_up = look_up.run_if(is_used).after(VisibilitySystems::CheckVisibility);
    app.init_resource::<Eyes>().add_systems(PostUpdate, look_up);
    let any_eye = |eyes: Extract<Res<Eyes>>| !eyes.0.is_empty();
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, extract.run_if(any_eye));
}

#[derive(Resource, Default)]
struct Eyes(EntityHashMap<Eye>);

struct Eye {
    place: Vec3,
    /// What the last whole look found, and from where.
    found: (f32, Vec3),
    /// How far the eye is behind that.
    lag: f32,
    look: Option<Look>,
}

/// One look round, from one place.
struct Look {
    from: Vec3,
    canopy: Canopy,
    /// The meshes that are still to be tried.
    roofs: Vec<Roof>,
}

struct Roof {
    mesh: AssetId<Mesh>,
    bounds: Aabb,
    to_canopy: Affine3A,
    triangles_done: usize,
}

#[derive(SystemParam)]
struct Surroundings<'w, 's> {
    solids: Query<
        'w,
        's,
        (
            &'static Mesh3d,
            &'static Aabb,
            &'static GlobalTransform,
            &'static InheritedVisibility,
            AnyOf<(&'static MeshMaterial3d<StandardMaterial>, &'static MeshMaterial3d<HalftoneMaterial>)>,
        ),
        (Without<NotShadowCaster>, Without<SkinnedMesh>),
    >,
    meshes: Res<'w, Assets<Mesh>>,
    standard: Res<'w, Assets<StandardMaterial>>,
    halftone: Res<'w, Assets<HalftoneMaterial>>,
}

impl Roof {
    fn could_cover(&self, canopy: Canopy) -> bool {
        let half_size = self.to_canopy.matrix3.abs() * self.bounds.half_extents;
        canopy.could_gain(self.to_canopy.transform_point3a(self.bounds.center).into(), half_size.into())
    }

    /// Returns whether it has added its last triangle.
    fn add_to(&mut self, canopy: &mut Canopy, mesh: &Mesh, budget: &mut usize) -> bool {
        let Some(positions) = version::positions(mesh) else {
            // Only the renderer has it. From outside, its bounds will do.
            let eye = self.to_canopy.inverse().translation - self.bounds.center;
            let block = Mesh::from(Cuboid { half_size: self.bounds.half_extents.into() });
            let block = block.translated_by(self.bounds.center.into());
            return eye.abs().cmple(self.bounds.half_extents).all() || self.add_to(canopy, &block, budget);
        };
        let indices = mesh.try_indices_option().ok().flatten();
        let count = indices.map_or(positions.len(), Indices::len) / 3;
        let corner = |at: usize| {
            let index = match indices {
                Some(Indices::U16(indices)) => indices[at].into(),
                Some(Indices::U32(indices)) => indices[at] as usize,
                None => at,
            };
            positions.get(index).map_or(Vec3::ZERO, |corner| self.to_canopy.transform_point3(*corner))
        };
        let share = self.triangles_done..count.min(self.triangles_done.saturating_add(*budget));
        share.clone().for_each(|triangle| canopy.add([0, 1, 2].map(|nth| corner(3 * triangle + nth))));
        (*budget, self.triangles_done) = (*budget - share.len(), share.end);
        share.end == count
    }
}

impl Surroundings<'_, '_> {
    fn start_look(&self, from: Vec3) -> Look {
        let (frame, canopy) = (Canopy::frame(from), Canopy::default());
        let mut roofs = Vec::new();
        for (mesh, &bounds, place, _, (standard, halftone)) in
            self.solids.iter().filter(|solid| solid.3.get())
        {
            let roof = Roof { mesh: mesh.id(), bounds, to_canopy: frame * place.affine(), triangles_done: 0 };
            if !roof.could_cover(canopy) {
                continue;
            }
            // Leaves, glass and sky domes make no room.
            let standard = standard.and_then(|own| self.standard.get(own));
            let halftone = halftone.and_then(|own| self.halftone.get(own)).map(|own| &own.surface);
            let body = (standard.map(|own| (own.alpha_mode, own.unlit, own.specular_transmission)))
                .or(halftone.map(|own| (own.alpha_mode, own.unlit, own.specular_transmission)));
            if body == Some((AlphaMode::Opaque, false, 0.0)) {
                roofs.push(roof);
            }
        }
        Look { from, canopy, roofs }
    }

    /// Returns whether the look is whole.
    fn go_on(&self, look: &mut Look, mut budget: usize) -> bool {
        while let Some(roof) = look.roofs.last_mut().filter(|_| budget > 0) {
            let mesh = self.meshes.get(roof.mesh).filter(|mesh| {
                mesh.primitive_topology() == PrimitiveTopology::TriangleList && roof.could_cover(look.canopy)
            });
            if mesh.is_none_or(|mesh| roof.add_to(&mut look.canopy, mesh, &mut budget)) {
                look.roofs.pop();
            }
        }
        look.roofs.is_empty()
    }
}

fn look_up(
    cameras: Query<(Entity, &Camera, &GlobalTransform), With<Camera3d>>,
    suns: Query<(&DirectionalLight, &InheritedVisibility)>,
    surroundings: Surroundings,
    (time, frames): (Res<Time<Real>>, Res<Frames>),
    mut eyes: ResMut<Eyes>,
) {
    // A sun that casts no shadow shines indoors too.
    let has_sun = suns.iter().any(|(sun, shown)| sun.shadow_maps_enabled && shown.get());
    let mut before = core::mem::take(&mut eyes.0);
    for (camera, _, place) in cameras.iter().filter(|(_, camera, _)| has_sun && camera.is_active) {
        let place = place.translation();
        let walker = before.remove(&camera).filter(|eye| eye.place.distance(place) < ADAPTING_DISTANCE);
        // One that is new here must be right at once.
        let budget = if walker.is_some() { TRIANGLES_IN_A_FRAME } else { usize::MAX };
        let mut eye = walker.unwrap_or(Eye { place, found: (0.0, place), lag: 0.0, look: None });

        let look = eye.look.get_or_insert_with(|| surroundings.start_look(place));
        if surroundings.go_on(look, budget) {
            let (shelter, from) = (look.canopy.shelter(), look.from);
            // It lags only behind its own walking, and not behind a level that loads.
            eye.lag += (shelter - eye.found.0) * f32::from(from != eye.found.1);
            (eye.found, eye.look) = ((shelter, from), None);
        }
        let step = (time.delta_secs() / ADAPTING_TIME).max(eye.place.distance(place) / ADAPTING_DISTANCE);
        eye.lag -= eye.lag.clamp(-step, step);
        eye.place = place;
        if eye.lag != 0.0 || eye.found.1 != place {
            frames.request_another();
        }
        eyes.0.insert(camera, eye);
    }
}

/// Read by `setting_at` in toning.wgsl.
fn extract(mut commands: Commands, eyes: Extract<Res<Eyes>>, views: Extract<Query<RenderEntity>>) {
    for (camera, eye) in &eyes.0 {
        let shelter = (eye.found.0 - eye.lag).clamp(0.0, 1.0);
        if let Some(view) = views.get(*camera).ok().filter(|_| shelter > 0.0) {
            ViewValues::edit(commands.entity(view), move |values| values.surroundings.x = shelter);
        }
    }
}
