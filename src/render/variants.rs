//! The one cache of materials that are made from another asset: a restyled, fading or grounded
//! material from its original, or that of particles from their picture.
//!
//! Equal requests share a variant, so their meshes still batch. It follows edits to the original, and
//! lasts as long as anything else holds its handle.

use core::any::{Any, TypeId};
use std::sync::{Arc, Weak};

use bevy::{
    asset::{StrongHandle, UntypedAssetId},
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use crate::base::{EffectSteps, Step, modified};

pub(super) fn plugin(app: &mut App) {
    let forget_unused = forget_unused.run_if(|variants: Res<Variants>| !variants.by_original.is_empty());
    app.init_resource::<Variants>().add_systems(EffectSteps, forget_unused.in_set(Step::Clear));
}

#[derive(Resource, Default)]
struct Variants {
    by_original: HashMap<UntypedAssetId, Vec<Variant>>,
    /// The types of original whose edits are followed.
    followed: HashSet<TypeId>,
}

struct Variant {
    recipe: Box<dyn Any + Send + Sync>,
    /// `Assets::get_strong_handle` would do, but Bevy counts its calls in 16 bits.
    asset: Weak<StrongHandle>,
    /// False if the original no longer has such a variant.
    remake: Box<dyn Fn(&dyn Any, &mut World) -> bool + Send + Sync>,
}

/// The variant of `original` that this `recipe` stands for. `make` is called now if there is none, and
/// after each edit to the original, if [`follow_edits`] was called for its type.
pub(crate) fn variant<R: PartialEq + Send + Sync + 'static, V: Asset>(
    world: &mut World,
    original: impl Into<UntypedAssetId>,
    recipe: R,
    make: impl Fn(&R, &World) -> Option<V> + Send + Sync + 'static,
) -> Option<Handle<V>> {
    let original = original.into();
    let known = (world.resource::<Variants>().by_original.get(&original).into_iter().flatten())
        .filter(|known| known.recipe.downcast_ref() == Some(&recipe))
        .find_map(|known| UntypedHandle::Strong(known.asset.upgrade()?).try_typed().ok());
    if known.is_some() {
        return known;
    }

    let made = make(&recipe, world)?;
    let handle = world.add_asset::<V>(made);
    let Handle::Strong(strong) = &handle else { return Some(handle) };
    let id = handle.id();
    let variant = Variant {
        recipe: Box::new(recipe),
        asset: Arc::downgrade(strong),
        remake: Box::new(move |recipe, world| {
            (recipe.downcast_ref().and_then(|recipe| make(recipe, world)))
                .is_some_and(|made| world.resource_mut::<Assets<V>>().insert(id, made).is_ok())
        }),
    };
    world.resource_mut::<Variants>().by_original.entry(original).or_default().push(variant);
    Some(handle)
}

/// Remakes the variants of an `A` in the frame after it is edited.
pub(crate) fn follow_edits<A: Asset>(app: &mut App) {
    let follow =
        |mut commands: Commands, mut events: MessageReader<AssetEvent<A>>, variants: Res<Variants>| {
            let edited = modified(&mut events).into_iter().map(UntypedAssetId::from);
            for original in edited.filter(|original| variants.by_original.contains_key(original)) {
                commands.queue(move |world: &mut World| remake(world, original));
            }
        };
    if app.world_mut().resource_mut::<Variants>().followed.insert(TypeId::of::<A>()) {
        app.add_systems(EffectSteps, follow.run_if(on_message::<AssetEvent<A>>).in_set(Step::Clear));
    }
}

fn remake(world: &mut World, original: UntypedAssetId) {
    world.resource_scope(|world, mut variants: Mut<Variants>| {
        if let Some(known) = variants.by_original.get_mut(&original) {
            known.retain(|variant| {
                variant.asset.strong_count() > 0 && (variant.remake)(&*variant.recipe, world)
            });
        }
    });
}

/// Turns every variant of the recipe `old` into one of `new`, under the handle that it has.
pub(crate) fn rewrite<R: PartialEq + Clone + Send + Sync + 'static>(world: &mut World, old: &R, new: &R) {
    world.resource_scope(|world, mut variants: Mut<Variants>| {
        for variant in variants.by_original.values_mut().flatten() {
            if variant.asset.strong_count() > 0 && variant.recipe.downcast_ref() == Some(old) {
                variant.recipe = Box::new(new.clone());
                (variant.remake)(&*variant.recipe, world);
            }
        }
    });
}

/// A recipe may hold handles of its own.
fn forget_unused(mut variants: ResMut<Variants>) {
    variants.by_original.retain(|_, known| {
        known.retain(|variant| variant.asset.strong_count() > 0);
        !known.is_empty()
    });
    let room = 4 * variants.by_original.len();
    variants.by_original.shrink_to(room);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::SchedulePlugin;

    #[derive(Asset, TypePath)]
    struct Number(u32);

    /// Only a number above 0 has multiples.
    fn multiple(app: &mut App, original: &Handle<Number>, factor: u32) -> Option<Handle<Number>> {
        let id = original.id();
        variant(app.world_mut(), id, factor, move |factor, world| {
            let Number(number) = world.resource::<Assets<Number>>().get(id)?;
            (*number > 0).then(|| Number(number * factor))
        })
    }

    #[test]
    fn a_variant_is_shared_follows_its_original_and_goes_with_its_last_holder() {
        let mut app = App::new();
        let assets = AssetPlugin { watch_for_changes_override: Some(false), ..default() };
        app.add_plugins((TaskPoolPlugin::default(), assets, SchedulePlugin, plugin)).init_asset::<Number>();
        follow_edits::<Number>(&mut app);
        let original = app.world_mut().add_asset::<Number>(Number(5));
        let set = |app: &mut App, number| {
            app.world_mut().resource_mut::<Assets<Number>>().get_mut(&original).unwrap().0 = number;
            (0..2).for_each(|_| app.update());
        };

        let held = [2, 2, 3].map(|factor| multiple(&mut app, &original, factor).unwrap());
        assert!(held[0] == held[1] && held[0] != held[2]);
        set(&mut app, 7);
        let numbers = app.world().resource::<Assets<Number>>();
        assert_eq!(held.each_ref().map(|variant| numbers.get(variant).unwrap().0), [14, 14, 21]);
        set(&mut app, 0);
        assert!(multiple(&mut app, &original, 2).is_none());

        set(&mut app, 1);
        drop((held, multiple(&mut app, &original, 4)));
        app.update();
        assert!(app.world().resource::<Variants>().by_original.is_empty());
        assert_eq!(app.world().resource::<Assets<Number>>().len(), 1);
    }
}
