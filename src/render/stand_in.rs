//! Draws a mesh with a variant of its material, for as long as it needs one.
//!
//! Only the renderer is told. The game's handle, and other meshes with that material, stay as they are.
//! Rules apply in turn, so a restyled mesh that fades is drawn with a variant of a variant.

use core::{any::TypeId, hash::BuildHasher};

use bevy::{
    asset::UntypedAssetId,
    ecs::{entity::EntityHashSet, entity_disabling::Disabled},
    pbr::{MaterialExtractionSystems, MeshExtractionSystems, RenderMaterialInstances},
    platform::{collections::HashSet, hash::FixedHasher},
    prelude::*,
    render::{Extract, RenderApp, sync_world::MainEntity},
};

use super::{Compilation, Warming, compilation::Answers, helper::Helper, variants};
use crate::{
    base::{EffectSteps, Frames, Step, ever_spawned, modified, refresh_on_waking, touch},
    version::OnRemove,
};

/// In each of two generations.
const MOST_PROVEN: usize = 1 << 12;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Rules>().add_observer(note_waking).add_systems(
        EffectSteps,
        (refresh_stale, run_trials.run_if(ever_spawned::<StandIn>))
            .chain()
            .in_set(ChooseStandIns)
            .in_set(Step::StandIn),
    );
    refresh_on_waking::<StandIn>(app);
    let substitute = substitute.after(MaterialExtractionSystems).before(MeshExtractionSystems);
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, substitute);
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ChooseStandIns;

/// Each variant, made from the one before, with the number of the rule that gave it and its [`Choice::shaders`].
type Chain = Vec<((usize, u64), UntypedHandle)>;

pub(crate) struct Choice {
    pub(crate) variant: UntypedHandle,
    /// Differs where a rule's variants of one material need different shaders.
    pub(crate) shaders: u64,
}

impl<M: Material> From<Handle<M>> for Choice {
    fn from(variant: Handle<M>) -> Self {
        Self { variant: variant.untyped(), shaders: 0 }
    }
}

#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct StandIn {
    original: UntypedAssetId,
    drawn: Chain,
    /// What is to be drawn once its shaders have compiled.
    next: Option<Chain>,
}

impl StandIn {
    /// Those of the variants that it has, or is about to have.
    pub(crate) fn types(&self) -> impl Iterator<Item = TypeId> {
        self.drawn.iter().chain(self.next.iter().flatten()).map(|(_, variant)| variant.type_id())
    }

    fn end_of(&self, chain: &Chain) -> UntypedAssetId {
        chain.last().map_or(self.original, |(_, variant)| variant.id())
    }
}

/// Finds the variant of a material for a mesh, if it is to have one.
pub(crate) type Choose = fn(&mut World, Entity, UntypedAssetId) -> Option<Choice>;

/// When a mesh on screen takes on a variant, or gives it up.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Changeover {
    /// It is drawn as it was until the shaders have compiled.
    WhenReady,
    /// For a variant that cannot be drawn without its component.
    AtOnce,
    /// As `WhenReady`, and only once no other rule applies.
    Last,
}

#[derive(Clone, Copy)]
struct Rule {
    material: TypeId,
    choose: Choose,
    changeover: Changeover,
    /// The mesh's own material of this type.
    read: fn(EntityRef) -> Option<UntypedAssetId>,
    is_loaded: fn(&World, UntypedAssetId) -> bool,
    /// Makes Bevy look the mesh's material and pipelines up again.
    requeue: fn(&mut EntityWorldMut),
}

#[derive(Resource, Default)]
struct Rules {
    list: Vec<Rule>,
    /// The pairs of material and component whose changes are noted.
    noted: HashSet<(TypeId, TypeId)>,
    stale: EntityHashSet,
    /// These still look as if they were on screen.
    woken: EntityHashSet,
    /// Hashes of what has been on screen: a mesh, its material, and the shaders of its variants. These need no trial,
    /// which would make every hit's flash late. The second set is the older, and is dropped when the first is full.
    proven: [HashSet<u64>; 2],
}

/// Draws each mesh that has the component `C` and the material `M`, as its own or as a variant, with what
/// `choose` gives. That is asked again when either is edited.
pub(crate) fn add<M: Material, C: Component>(app: &mut App, changeover: Changeover, choose: Choose) {
    variants::follow_edits::<M>(app);
    let mut rules = app.world_mut().resource_mut::<Rules>();
    rules.list.push(Rule {
        material: TypeId::of::<M>(),
        choose,
        changeover,
        read: |mesh| Some(mesh.get::<MeshMaterial3d<M>>()?.id().untyped()),
        is_loaded: |world, material| world.resource::<Assets<M>>().contains(material.typed::<M>()),
        requeue: touch::<MeshMaterial3d<M>>,
    });
    if rules.noted.insert((TypeId::of::<M>(), TypeId::of::<C>())) {
        let note = note_changes::<M, C>.run_if(ever_spawned::<C>).before(ChooseStandIns);
        app.add_systems(EffectSteps, note.in_set(Step::StandIn));
    }
}

fn note_changes<M: Material, C: Component>(
    changed: Query<
        (Entity, Ref<C>, AnyOf<(&MeshMaterial3d<M>, &StandIn)>),
        (Or<(Changed<C>, Changed<MeshMaterial3d<M>>)>, Allow<Disabled>),
    >,
    all: Query<(Entity, AnyOf<(&MeshMaterial3d<M>, &StandIn)>), (With<C>, Allow<Disabled>)>,
    standing: Query<(), (With<StandIn>, Allow<Disabled>)>,
    mut removed: (RemovedComponents<C>, RemovedComponents<MeshMaterial3d<M>>),
    mut events: MessageReader<AssetEvent<M>>,
    mut rules: ResMut<Rules>,
) {
    for (mesh, cause, (material, stand_in)) in &changed {
        if cause.is_changed()
            || material.map(|material| material.id().untyped()) != stand_in.map(|known| known.original)
        {
            rules.stale.insert(mesh);
        }
    }
    rules.stale.extend(removed.0.read().chain(removed.1.read()).filter(|mesh| standing.contains(*mesh)));
    let edited: HashSet<_> = modified(&mut events).into_iter().map(UntypedAssetId::from).collect();
    for (mesh, (material, stand_in)) in all.iter().take_while(|_| !edited.is_empty()) {
        let variants = stand_in.iter().flat_map(|known| &known.drawn).map(|(_, variant)| variant.id());
        if material
            .map(|material| material.id().untyped())
            .into_iter()
            .chain(variants)
            .any(|id| edited.contains(&id))
        {
            rules.stale.insert(mesh);
        }
    }
}

fn note_waking(
    woken: OnRemove<Disabled>,
    meshes: Query<Has<StandIn>, (With<Mesh3d>, With<Disabled>)>,
    mut rules: ResMut<Rules>,
) {
    if let Ok(has_stand_in) = meshes.get(woken.entity) {
        rules.woken.insert(woken.entity);
        rules.stale.extend(has_stand_in.then_some(woken.entity));
    }
}

/// It runs in every frame, or any mesh added since its last run would count as new.
fn refresh_stale(world: &mut World) {
    let mut rules = world.resource_mut::<Rules>();
    let (list, stale, woken) =
        (rules.list.clone(), core::mem::take(&mut rules.stale), core::mem::take(&mut rules.woken));
    for entity in stale {
        if let Ok(mesh) = world.get_entity_mut(entity) {
            refresh(mesh, &list, woken.contains(&entity));
        }
    }
}

fn refresh(mut mesh: EntityWorldMut, rules: &[Rule], has_woken: bool) {
    let (entity, earlier) =
        (mesh.id(), mesh.get::<StandIn>().map(|known| (known.original, known.drawn.clone())));
    let Some((own, original)) = rules.iter().find_map(|rule| Some((rule, (rule.read)(mesh.as_readonly())?)))
    else {
        mesh.remove::<StandIn>();
        return;
    };
    if !(own.is_loaded)(mesh.world(), original) {
        mesh.resource_mut::<Rules>().stale.insert(entity);
    }
    let wanted = mesh.world_scope(|world| chain(world, entity, original, rules));
    let seen = mesh.get_ref::<ViewVisibility>().is_some_and(|seen| seen.get() && !seen.is_added());
    let is_on_screen = seen && !has_woken && !mesh.contains::<Disabled>() && !mesh.contains::<Warming>();
    let drawn = match earlier {
        Some((known, drawn)) if known == original => Some(drawn),
        // Its material was replaced, so there is no old look to keep.
        Some(_) => None,
        None if wanted.is_empty() => return,
        None => Some(Chain::new()),
    };
    let lingers = |drawn: &Chain| {
        let [before, after] = [drawn, &wanted].map(|chain| chain.iter().map(|(rule, _)| *rule));
        before.clone().ne(after.clone())
            && before.chain(after).all(|(rule, _)| rules[rule].changeover != Changeover::AtOnce)
    };
    let shape = mesh.get::<Mesh3d>().map(|shape| shape.id());
    let look = |chain: &Chain| {
        FixedHasher.hash_one((shape, original, chain.iter().map(|(rule, _)| *rule).collect::<Vec<_>>()))
    };
    let proven = &mut mesh.resource_mut::<Rules>().proven;
    if proven[0].len() >= MOST_PROVEN {
        proven[1] = core::mem::take(&mut proven[0]);
    }
    proven[0].extend(drawn.as_ref().filter(|_| seen && !has_woken).map(look));
    let drawn = drawn.filter(|_| proven.iter().all(|looks| !looks.contains(&look(&wanted))));
    let mut compilation = mesh.resource_mut::<Compilation>();
    compilation.edited.extend(is_on_screen.then_some(entity));
    match drawn.filter(|drawn| is_on_screen && compilation.is_in_background && lingers(drawn)) {
        Some(drawn) => mesh.insert(StandIn { original, drawn, next: Some(wanted) }),
        // Bevy does not see a sleeper, so that keeps an empty one, to be looked at again as it wakes.
        None if wanted.is_empty() && !mesh.contains::<Disabled>() => mesh.remove::<StandIn>(),
        None => mesh.insert(StandIn { original, drawn: wanted, next: None }),
    };
    (own.requeue)(&mut mesh);
}

fn chain(world: &mut World, mesh: Entity, original: UntypedAssetId, rules: &[Rule]) -> Chain {
    let mut chain = Chain::new();
    loop {
        let material = chain.last().map_or(original, |(_, variant)| variant.id());
        let unused = rules.iter().enumerate().filter(|(index, rule)| {
            rule.material == material.type_id() && chain.iter().all(|((used, _), _)| used != index)
        });
        let of = |is_last| {
            unused.clone().filter(move |(_, rule)| (rule.changeover == Changeover::Last) == is_last)
        };
        match of(false)
            .chain(of(true))
            .find_map(|(index, rule)| Some((index, (rule.choose)(world, mesh, material)?)))
        {
            Some((rule, Choice { variant, shaders })) => chain.push(((rule, shaders), variant)),
            None => return chain,
        }
        if chain.last().is_some_and(|((rule, _), _)| rules[*rule].changeover == Changeover::Last) {
            return chain;
        }
    }
}

fn run_trials(
    mut commands: Commands,
    mut meshes: Query<(Entity, &mut StandIn, &ViewVisibility)>,
    (parents, helpers): (Query<&ChildOf>, Query<&Helper>),
    (rules, frames): (Res<Rules>, Res<Frames>),
    (mut compilation, mut answers): (ResMut<Compilation>, ResMut<Answers>),
) {
    answers.changing.clear();
    for (entity, mut stand_in, seen) in meshes.iter_mut().filter(|(_, stand_in, _)| stand_in.next.is_some()) {
        let mut mesh = commands.entity(entity);
        if let Some(next) =
            stand_in.next.take_if(|_| !seen.get() || answers.verdicts.passed.contains(&entity))
        {
            compilation.edited.push(entity);
            if next.is_empty() {
                mesh.try_remove::<StandIn>();
            }
            stand_in.drawn = next;
        } else if let Some(next) = &stand_in.next {
            compilation.trials.push((entity, stand_in.end_of(next)));
            let owner = helpers.get(entity).map_or(entity, |helper| helper.owner);
            answers.changing.extend(parents.iter_ancestors(owner).chain([owner]));
            frames.request_another();
        }
        if let Some(&Rule { requeue, .. }) =
            rules.list.iter().find(|rule| rule.material == stand_in.original.type_id())
        {
            mesh.queue_silenced(move |mut mesh: EntityWorldMut| requeue(&mut mesh));
        }
    }
}

fn substitute(stand_ins: Extract<Query<(Entity, &StandIn)>>, mut materials: ResMut<RenderMaterialInstances>) {
    for (entity, stand_in) in &stand_ins {
        if let Some(instance) = materials.instances.get_mut(&MainEntity::from(entity))
            && instance.asset_id == stand_in.original
        {
            instance.asset_id = stand_in.end_of(&stand_in.drawn);
        }
    }
}
