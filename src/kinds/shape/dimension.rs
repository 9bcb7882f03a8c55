//! Decides whether a shape is a 3D mesh or a 2D one, by the cameras that it was meant for.

use core::marker::PhantomData;

use bevy::{camera::visibility::RenderLayers, ecs::system::SystemParam, prelude::*};

use super::{ShapeShader, Space};
use crate::{
    base::{AppExt, EffectSteps, Is2d, Step, Warnings, clear_after, ever_spawned},
    render::helper::Helper,
};

/// On an entity whose `C` a `Camera2d` draws.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct In2d<C: Component>(Space, PhantomData<C>);

impl Space {
    pub(crate) fn of<C: Component>(in_2d: Option<&In2d<C>>) -> Self {
        in_2d.map_or(Self::IN_3D, |in_2d| in_2d.0)
    }
}

/// Keeps [`In2d`] on the entities with `C`, which is marked as changed when that comes or goes.
pub(super) fn follow_cameras<C: ShapeShader>(app: &mut App) {
    let choose = choose::<C>.with_input(app.draws_2d()).run_if(ever_spawned::<C>);
    app.add_systems(EffectSteps, choose.in_set(Step::Input));
    clear_after::<C, In2d<C>>(app);
}

/// What some layers have of one dimension.
#[derive(Clone, Copy, Default)]
struct Presence {
    has_camera: bool,
    is_active: bool,
    /// Sprites or meshes of the game's.
    has_things: bool,
}

/// `was_2d` is `None` for a new shape. `kin_are_2d` is that of its own sprite or mesh, its parents' or its ends'.
fn is_meant_for_2d(
    [deep, flat]: [Presence; 2],
    was_2d: Option<bool>,
    kin_are_2d: impl FnOnce() -> Option<bool>,
) -> bool {
    let rank = |side: Presence, is_2d| {
        let is_current = was_2d == Some(is_2d);
        // A world whose camera is gone for now keeps its shapes.
        let stays = is_current && side.has_things;
        (side.has_camera || stays, stays, side.has_things, is_current, side.is_active)
    };
    let (as_3d, as_2d) = (rank(deep, false), rank(flat, true));
    (as_3d.0 && as_2d.0).then(kin_are_2d).flatten().unwrap_or(as_2d.0 && as_2d > as_3d)
}

#[derive(SystemParam)]
struct Surroundings<'w, 's> {
    cameras: Query<
        'w,
        's,
        (
            &'static Camera,
            &'static Projection,
            &'static GlobalTransform,
            Has<Camera2d>,
            Option<&'static RenderLayers>,
        ),
        Or<(With<Camera2d>, With<Camera3d>)>,
    >,
    meshes: Query<'w, 's, Option<&'static RenderLayers>, (With<Mesh3d>, Without<Helper>)>,
    sprites: Query<'w, 's, Option<&'static RenderLayers>, (Is2d, Without<Helper>)>,
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    transforms: TransformHelper<'w, 's>,
}

impl Surroundings<'_, '_> {
    fn presence(&self, layers: &RenderLayers) -> [Presence; 2] {
        let shares = |other: Option<&RenderLayers>| layers.intersects(other.unwrap_or_default());
        let things = [self.meshes.iter().any(shares), self.sprites.iter().any(shares)];
        let mut sides = things.map(|has_things| Presence { has_things, ..default() });
        for (camera, _, _, is_2d, _) in self.cameras.iter().filter(|(.., other)| shares(*other)) {
            let side = &mut sides[usize::from(is_2d)];
            (side.has_camera, side.is_active) = (true, side.is_active || camera.is_active);
        }
        sides
    }

    fn are_2d(&self, kin: impl Iterator<Item = Entity>) -> Option<bool> {
        let children = |entity| self.children.get(entity).into_iter().flatten().copied();
        kin.flat_map(|entity| {
            [entity].into_iter().chain(children(entity)).chain(self.parents.iter_ancestors(entity))
        })
        .find_map(|entity| {
            (self.sprites.contains(entity) || self.meshes.contains(entity))
                .then(|| self.sprites.contains(entity))
        })
    }

    /// As the first 2D camera that sees these layers shows the entity now.
    fn measure(&self, entity: Entity, layers: &RenderLayers) -> Space {
        let cameras = self
            .cameras
            .iter()
            .filter(|(.., is_2d, other)| *is_2d && layers.intersects(other.unwrap_or_default()));
        let view = cameras.min_by_key(|(camera, ..)| (!camera.is_active, camera.order)).and_then(
            |(camera, lens, place, ..)| {
                let Projection::Orthographic(lens) = lens else { return None };
                Some((lens.area.size() * place.scale().xy(), camera.logical_viewport_size()?))
            },
        );
        // One that is growing from nothing is measured at its full size.
        let scale = self
            .transforms
            .compute_global_transform(entity)
            .map_or(1.0, |place| place.scale().xy().abs().max_element().max(1.0));
        let (units, pixels) = view.unwrap_or((Vec2::splat(720.0), Vec2::splat(720.0)));
        Space::in_2d(units.abs().min_element() / scale, pixels.min_element())
    }
}

fn choose<C: ShapeShader>(
    InMut(&mut draws_2d): InMut<bool>,
    mut commands: Commands,
    mut shapes: Query<(Entity, &mut C, Option<Ref<RenderLayers>>, Has<In2d<C>>)>,
    (flat_cameras, flat_shapes): (Query<(), With<Camera2d>>, Query<(), With<In2d<C>>>),
    around: Surroundings,
    mut warnings: ResMut<Warnings>,
) {
    if flat_cameras.is_empty() && flat_shapes.is_empty() {
        return;
    }
    let mut known = std::collections::BTreeMap::new();
    for (entity, mut shape, layers, is_in_2d) in &mut shapes {
        let was_2d = (!shape.is_added() && !layers.as_ref().is_some_and(Ref::is_changed)).then_some(is_in_2d);
        let layers = layers.as_deref().unwrap_or_default();
        let sides = *known.entry(layers.clone()).or_insert_with(|| around.presence(layers));
        // Most games have only one kind of thing, and need not look further.
        let kin = || sides[1].has_things.then(|| around.are_2d([entity].into_iter().chain(shape.kin())))?;
        let is_2d = is_meant_for_2d(sides, was_2d, kin);
        if is_2d && !draws_2d {
            let cure = if cfg!(feature = "2d") {
                "Bevy's `SpriteRenderPlugin`"
            } else {
                "bevy_shaderworks's feature `2d`"
            };
            warnings.once(format!("a `{}` under a `Camera2d` needs {cure}", C::NAME));
        } else if is_2d != is_in_2d {
            shape.set_changed();
            match is_2d {
                true => {
                    commands.entity(entity).try_insert(In2d::<C>(around.measure(entity, layers), PhantomData))
                }
                false => commands.entity(entity).try_remove::<In2d<C>>(),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Letters for a camera, its being active, and things.
    fn side(has: &str) -> Presence {
        Presence {
            has_camera: has.contains('c'),
            is_active: has.contains('a'),
            has_things: has.contains('t'),
        }
    }

    #[test]
    fn a_shape_goes_to_the_world_that_it_belongs_in() {
        let (new, in_3d, in_2d) = (None, Some(false), Some(true));
        for (what, deep, flat, was_2d, kin, wanted) in [
            ("no camera yet", "", "t", new, None, false),
            ("a 2D game", "", "ca", new, None, true),
            ("a 3D game with a camera for its UI", "cat", "ca", new, None, false),
            ("its pause menu", "ct", "cat", in_3d, None, false),
            ("spawned during that", "ct", "ca", new, None, false),
            ("a cut, with no 3D camera", "t", "ca", in_3d, None, false),
            ("a level that loads after its UI", "cat", "ca", in_2d, None, false),
            ("a 2D game with an idle 3D camera", "ca", "cat", new, None, true),
            ("one that opens a 3D portrait", "cat", "cat", in_2d, None, true),
            ("on a sprite beside that", "cat", "cat", new, Some(true), true),
            ("nothing is left of 3D", "", "ca", in_3d, None, true),
        ] {
            assert_eq!(is_meant_for_2d([side(deep), side(flat)], was_2d, || kin), wanted, "{what}");
        }
    }
}
