//! Finds the kinds of material in the app, a game's own included, and marks the meshes that have them.
//!
//! Bevy keeps no list of them. But its `MaterialPlugin<M>` registers `MeshMaterial3d<M>` for
//! reflection, and a generic type's path holds those of its parameters. The test below fails if either
//! ceases to be so.

use core::marker::PhantomData;

use bevy::{
    ecs::component::ComponentId,
    pbr::{ExtendedMaterial, decal::ForwardDecalMaterialExt},
    prelude::*,
};

use crate::version::{OnAdd, OnRemove};

/// One `MeshMaterial3d<M>`.
pub(crate) struct MaterialKind {
    /// The type path of `M`.
    pub(crate) path: &'static str,
    pub(crate) component: ComponentId,
}

impl MaterialKind {
    pub(crate) fn all(world: &mut World) -> Vec<Self> {
        let registry = world.resource::<AppTypeRegistry>().clone();
        let registry = registry.read();
        let (before, after) = path_around::<MeshMaterial3d<StandardMaterial>, StandardMaterial>();
        (registry.iter_with_data::<ReflectComponent>())
            .filter_map(|(registration, component)| {
                let path = registration.type_info().type_path().strip_prefix(before)?.strip_suffix(after)?;
                Some(Self { path, component: component.register_component(world) })
            })
            .collect()
    }

    pub(crate) fn is_a_games(&self) -> bool {
        !self.path.starts_with("bevy_shaderworks::") && self.path != StandardMaterial::type_path()
    }

    /// Whether it is `M`, or an `ExtendedMaterial` over that, however deep.
    fn is_based_on<M: Material>(&self) -> bool {
        type AnyExtension = ForwardDecalMaterialExt;
        let (extending, _) = path_around::<ExtendedMaterial<M, AnyExtension>, AnyExtension>();
        self.path == M::type_path() || self.path.contains(extending)
    }
}

/// What stands before and after its last parameter in the path of a generic type.
fn path_around<Generic: TypePath, Parameter: TypePath>() -> (&'static str, &'static str) {
    Generic::type_path().rsplit_once(Parameter::type_path()).unwrap_or_default()
}

/// The material components that each marker `K` stands for.
#[derive(Resource, Default)]
struct Marked<K: Component>(Vec<ComponentId>, PhantomData<K>);

/// Keeps the marker `K` on every entity that has this material component.
pub(crate) fn mark_holders<K: Component + Default>(world: &mut World, material: ComponentId) {
    fn update<K: Component + Default>(mut entity: EntityWorldMut) {
        match entity.resource::<Marked<K>>().0.iter().any(|material| entity.contains_id(*material)) {
            true => entity.insert(K::default()),
            false => entity.remove::<K>(),
        };
    }
    let mut marked = world.get_resource_or_init::<Marked<K>>();
    if marked.0.contains(&material) {
        return;
    }
    marked.0.push(material);
    let added =
        |event: OnAdd, mut commands: Commands| _ = commands.entity(event.entity).queue_silenced(update::<K>);
    let removed = |event: OnRemove, mut commands: Commands| {
        _ = commands.entity(event.entity).queue_silenced(update::<K>)
    };
    world.spawn(Observer::new(added).with_component(material));
    world.spawn(Observer::new(removed).with_component(material));
}

/// Marks the meshes with the material `M`, or with any `ExtendedMaterial` over it.
pub(crate) fn mark_meshes<K: Component + Default, M: Material>(world: &mut World) {
    for kind in MaterialKind::all(world).into_iter().filter(MaterialKind::is_based_on::<M>) {
        mark_holders::<K>(world, kind.component);
    }
}

#[cfg(test)]
mod tests {
    use bevy::{pbr::MaterialExtension, render::render_resource::AsBindGroup};

    use super::*;

    #[derive(Asset, AsBindGroup, TypePath, Clone)]
    struct Plain {}
    impl Material for Plain {}
    impl MaterialExtension for Plain {}

    #[derive(Component, Default)]
    struct Marker;

    #[test]
    fn materials_are_found_by_their_plugins_and_extensions_by_their_base() {
        type Once = ExtendedMaterial<Plain, Plain>;
        type Twice = ExtendedMaterial<Once, Plain>;
        type Other = ExtendedMaterial<StandardMaterial, Plain>;
        let mut app = App::new();
        app.add_plugins((
            AssetPlugin { watch_for_changes_override: Some(false), ..default() },
            MaterialPlugin::<Plain>::default(),
            MaterialPlugin::<Once>::default(),
            MaterialPlugin::<Twice>::default(),
            MaterialPlugin::<Other>::default(),
        ));
        let world = app.world_mut();
        let other =
            MaterialKind::all(world).into_iter().find(|kind| kind.path == Other::type_path()).unwrap();
        assert!(other.is_a_games() && Some(other.component) == world.component_id::<MeshMaterial3d<Other>>());

        mark_meshes::<Marker, Plain>(world);
        let meshes = [
            world.spawn(MeshMaterial3d::<Plain>::default()).id(),
            world.spawn(MeshMaterial3d::<Once>::default()).id(),
            world.spawn(MeshMaterial3d::<Twice>::default()).id(),
            world.spawn(MeshMaterial3d::<Other>::default()).id(),
        ];
        world.flush();
        assert_eq!(meshes.map(|mesh| world.entity(mesh).contains::<Marker>()), [true, true, true, false]);
    }
}
