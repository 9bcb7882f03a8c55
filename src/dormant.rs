//! Lets the systems of an asset type sleep until the first such asset is stored.
//!
//! Bevy runs about ten systems a frame for each type of material, used or not, and offers no set to
//! put a run condition on. So the condition goes on whichever systems were added between two marks.

use core::any::TypeId;

use bevy::{
    ecs::schedule::{BoxedCondition, ConditionWithAccess, InternedScheduleLabel, ScheduleLabel, SystemKey},
    platform::collections::{HashMap, HashSet},
    prelude::*,
    render::{
        Extract, RenderApp, RenderStartup,
        extract_resource::{ExtractResource, ExtractResourcePlugin},
    },
};

use crate::shared::{AppExt, EffectSteps, Step};

/// Whatever `add` schedules runs only once there has been an `A`, but for start-up systems. It must
/// add nothing that other assets need, and must not call this again.
pub(crate) fn until_stored<A: Asset>(app: &mut App, add: impl FnOnce(&mut App)) {
    app.add_once(DormantPlugin).add_plugins(Mark::Start);
    add(app);
    app.add_plugins(Mark::End(TypeId::of::<A>()));
    let is_stored = |world: &World| !world.resource::<Assets<A>>().is_empty();
    app.world_mut().resource_mut::<Dormant>().0.insert(TypeId::of::<A>(), is_stored);
}

/// The asset types that are still unused, each with the test that ends that. The renderer has a
/// copy, so that it never sees one wake in the middle of its frame.
#[derive(Resource, ExtractResource, Clone, Default)]
struct Dormant(HashMap<TypeId, fn(&World) -> bool>);

struct DormantPlugin;

impl Plugin for DormantPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Dormant>().add_systems(EffectSteps, wake.after(Step::Rebind));
        if app.draws() {
            app.add_plugins(ExtractResourcePlugin::<Dormant>::default());
            app.sub_app_mut(RenderApp).init_resource::<Dormant>();
        }
    }
}

fn wake(world: &mut World) {
    let dormant = &world.resource::<Dormant>().0;
    let used: Vec<_> = dormant.iter().filter(|(_, is_stored)| is_stored(world)).map(|(id, _)| *id).collect();
    for asset in used {
        world.resource_mut::<Dormant>().0.remove(&asset);
    }
}

/// A plugin, because Bevy adds some of a material's systems only as its plugins finish.
enum Mark {
    Start,
    End(TypeId),
}

#[derive(Resource)]
struct SystemsAtStart(HashSet<(InternedScheduleLabel, SystemKey)>);

impl Plugin for Mark {
    fn build(&self, app: &mut App) {
        self.mark(app.world_mut());
        if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
            self.mark(render_app.world_mut());
        }
    }

    fn finish(&self, app: &mut App) {
        self.build(app);
    }

    fn is_unique(&self) -> bool {
        false
    }
}

impl Mark {
    fn mark(&self, world: &mut World) {
        let systems = (world.resource::<Schedules>().iter())
            .map(|(_, schedule)| (schedule.label(), &schedule.graph().systems))
            .filter(|(label, _)| ![Startup.intern(), RenderStartup.intern()].contains(label))
            .flat_map(|(label, systems)| systems.iter().map(move |(key, ..)| (label, key)))
            .collect();
        let Self::End(asset) = *self else { return world.insert_resource(SystemsAtStart(systems)) };
        let Some(SystemsAtStart(earlier)) = world.remove_resource() else { return };
        let mut schedules = world.resource_mut::<Schedules>();
        for (label, key) in systems.difference(&earlier) {
            if let Some(conditions) = schedules.entry(*label).graph_mut().systems.get_conditions_mut(*key) {
                conditions.push(ConditionWithAccess::new(is_awake(asset, *label)));
            }
        }
    }
}

fn is_awake(asset: TypeId, schedule: InternedScheduleLabel) -> BoxedCondition {
    if schedule == ExtractSchedule.intern() {
        Box::new(IntoSystem::into_system(move |main: Extract<Res<Dormant>>| !main.0.contains_key(&asset)))
    } else {
        Box::new(IntoSystem::into_system(move |dormant: Res<Dormant>| !dormant.0.contains_key(&asset)))
    }
}
