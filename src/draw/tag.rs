//! The one owner of `MeshTag`, by which a mesh finds its texels in a table.
//!
//! The tag is the game's. It is borrowed while a mesh has texels, and then given back with the
//! last value that the game wrote.

use core::marker::PhantomData;

use bevy::{
    ecs::{component::ComponentId, query::QueryFilter},
    mesh::MeshTag,
    prelude::*,
};

use crate::{
    base::{EffectSteps, Step, ever_spawned},
    table::Slot,
    version::{OnAdd, OnRemove},
};

/// The top byte of a tag that holds an address. Mirrors table.wgsl.
const MARK: u32 = 0xb6 << 24;

pub(super) fn plugin(app: &mut App) {
    app.register_type::<BorrowedTag>()
        .configure_sets(
            EffectSteps,
            (Tagging::Release, Tagging::Borrow, Tagging::GiveBack).chain().in_set(Step::Tag),
        )
        .add_systems(EffectSteps, give_back.run_if(ever_spawned::<MeshTag>).in_set(Tagging::GiveBack));
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Tagging {
    Release,
    Borrow,
    GiveBack,
}

/// A component with texels that its mesh's shader reads.
pub(crate) trait HasTexels: Component {
    fn slot(&self) -> &Slot;
}

/// On a mesh whose material reads a [`Tint`](crate::Tint) by its tag.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(crate) struct ReadsTint;

/// On a mesh whose material reads a [`Progress`](crate::Progress) by its tag.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(crate) struct ReadsProgress;

/// Cloned and saved with the tag, so that a copy can tell ours from the game's.
#[derive(Component, Reflect, Clone, Copy, PartialEq)]
#[reflect(Component, Clone)]
#[type_path = "bevy_shaderworks::draw::tag"]
struct BorrowedTag {
    games: u32,
    ours: u32,
}

/// A tag with this value, and whatever else Bevy keeps in the earlier one.
pub(crate) fn retagged(earlier: Option<&MeshTag>, value: u32) -> MeshTag {
    let mut tag = earlier.cloned().unwrap_or_default();
    *tag = value;
    tag
}

fn games_tag(tag: Option<&MeshTag>, borrowed: Option<&BorrowedTag>) -> u32 {
    let tag = tag.map_or(0, |tag| **tag);
    borrowed.filter(|borrowed| borrowed.ours == tag).map_or(tag, |borrowed| borrowed.games)
}

#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct InUse;

#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct UsedFor<C: Component>(PhantomData<C>);

/// Keeps the tag of every mesh that passes `F` pointing at the texels of its `C`.
pub(crate) fn point_at<C: HasTexels, F: QueryFilter + 'static>(app: &mut App) {
    app.add_systems(
        EffectSteps,
        (release::<C, F>.in_set(Tagging::Release), borrow::<C, F>.in_set(Tagging::Borrow))
            .run_if(ever_spawned::<C>),
    );
}

fn release<C: HasTexels, F: QueryFilter>(
    mut commands: Commands,
    users: Query<Entity, With<UsedFor<C>>>,
    entitled: Query<(), (With<UsedFor<C>>, With<C>, F)>,
) {
    if users.count() != entitled.count() {
        for entity in users.iter().filter(|entity| !entitled.contains(*entity)) {
            commands.entity(entity).try_remove::<(InUse, UsedFor<C>)>();
        }
    }
}

fn borrow<C: HasTexels, F: QueryFilter>(
    mut commands: Commands,
    meshes: Query<(Entity, &C, Option<&MeshTag>, Option<&BorrowedTag>, Has<UsedFor<C>>, Has<InUse>), F>,
) {
    for (entity, texels, tag, borrowed, known, in_use) in &meshes {
        let ours = MARK | texels.slot().address();
        // Another user may have released the tag that this one still needs.
        if !known || !in_use || tag.is_none_or(|tag| **tag != ours) {
            commands.entity(entity).try_insert(loan::<C>(ours, tag, borrowed));
        }
    }
}

/// What [`point_at`] would do later in the frame.
pub(super) fn borrow_now<C: HasTexels>(entity: &mut EntityWorldMut, slot: &Slot) {
    entity.insert(loan::<C>(MARK | slot.address(), entity.get(), entity.get()));
}

fn loan<C: HasTexels>(
    ours: u32,
    tag: Option<&MeshTag>,
    borrowed: Option<&BorrowedTag>,
) -> impl Bundle + use<C> {
    (
        retagged(tag, ours),
        BorrowedTag { games: games_tag(tag, borrowed), ours },
        InUse,
        UsedFor::<C>(PhantomData),
    )
}

fn give_back(
    mut commands: Commands,
    meshes: Query<
        (Entity, Option<&MeshTag>, Option<&BorrowedTag>, Has<ReadsTint>, Has<ReadsProgress>),
        (
            Without<InUse>,
            Or<(With<BorrowedTag>, (With<MeshTag>, Or<(With<ReadsTint>, With<ReadsProgress>)>))>,
        ),
    >,
) {
    for (entity, tag, borrowed, reads_tint, reads_progress) in &meshes {
        let games = games_tag(tag, borrowed);
        // A shader of ours would take this tag for an address, so it stays put away.
        if games & 0xff << 24 == MARK && (reads_tint || reads_progress) {
            if tag.is_none_or(|tag| **tag != 0) {
                commands.entity(entity).try_insert((retagged(tag, 0), BorrowedTag { games, ours: 0 }));
            }
        } else if borrowed.is_some() {
            commands.entity(entity).try_insert(retagged(tag, games)).try_remove::<BorrowedTag>();
        }
    }
}

/// The material components that each marker `K` stands for.
#[derive(Resource, Default)]
pub(crate) struct Marked<K: Component>(Vec<ComponentId>, PhantomData<K>);

impl<K: Component> Marked<K> {
    pub(crate) fn contains(&self, material: ComponentId) -> bool {
        self.0.contains(&material)
    }
}

/// Keeps the marker `K` on every entity that has this material component.
pub(crate) fn mark_holders<K: Component + Default>(world: &mut World, material: ComponentId) {
    fn update<K: Component + Default>(mut entity: EntityWorldMut) {
        match entity.resource::<Marked<K>>().0.iter().any(|material| entity.contains_id(*material)) {
            true => entity.insert(K::default()),
            false => entity.remove::<K>(),
        };
    }
    let mut marked = world.get_resource_or_init::<Marked<K>>();
    if marked.contains(material) {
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

/// Every kind of `MeshMaterial3d` in the app, with the type path of its material. Bevy registers
/// each for reflection, which is the only way to learn of those that a game adds.
pub(crate) fn material_components(world: &mut World) -> Vec<(&'static str, ComponentId)> {
    let registry = world.resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let holder =
        MeshMaterial3d::<StandardMaterial>::type_path().split_inclusive('<').next().unwrap_or_default();
    (registry.iter_with_data::<ReflectComponent>())
        .filter_map(|(registration, component)| {
            let material = registration.type_info().type_path().strip_prefix(holder)?.strip_suffix('>')?;
            Some((material, component.register_component(world)))
        })
        .collect()
}

/// Marks the meshes with the material `M`, or with any `ExtendedMaterial` over it.
pub(crate) fn mark_meshes<K: Component + Default, M: Material>(world: &mut World) {
    let as_base = format!("ExtendedMaterial<{},", M::type_path());
    for (path, component) in material_components(world) {
        if path == M::type_path() || path.contains(&as_base) {
            mark_holders::<K>(world, component);
        }
    }
}
