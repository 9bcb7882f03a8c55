//! Says so when a component is added to an app that lacks its plugin.

use core::any::TypeId;

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    platform::collections::HashSet,
    prelude::*,
    render::renderer::RenderDevice,
};

use super::Warnings;

/// A component that does nothing without a plugin. It has [`check_plugin`] as its `on_add` hook.
pub(crate) trait NeedsPlugin: Component {
    /// Its own name, and that of the plugin to add.
    fn names() -> [String; 2];
}

/// Implements [`NeedsPlugin`].
macro_rules! needs_plugin {
    ($component:ident, $plugin:literal) => {
        impl $crate::base::NeedsPlugin for $component {
            fn names() -> [String; 2] {
                [stringify!($component).into(), $plugin.into()]
            }
        }
    };
}
pub(crate) use needs_plugin;

/// The components whose plugin has been added, by whether the renderer was there by then.
#[derive(Resource, Default)]
struct Provided {
    in_time: HashSet<TypeId>,
    too_early: HashSet<TypeId>,
}

/// For the plugin of `C` to call.
pub(crate) fn provide<C: Component>(app: &mut App, is_in_time: bool) {
    let mut provided = app.world_mut().get_resource_or_init::<Provided>();
    if is_in_time { &mut provided.in_time } else { &mut provided.too_early }.insert(TypeId::of::<C>());
}

pub(crate) fn check_plugin<C: NeedsPlugin>(mut world: DeferredWorld, _: HookContext) {
    let (provided, id) = (world.get_resource::<Provided>(), TypeId::of::<C>());
    // A server, or the world of a prefab, shows nothing anyway.
    if provided.is_some_and(|provided| provided.in_time.contains(&id))
        || !world.contains_resource::<RenderDevice>()
    {
        return;
    }
    let [component, plugin] = C::names();
    let message = match provided.is_some_and(|provided| provided.too_early.contains(&id)) {
        true => format!(
            "`{component}` does nothing, since `{plugin}` was added before `DefaultPlugins`; add it after them"
        ),
        false => format!("`{component}` does nothing without its plugin; add `{plugin}`"),
    };
    world.commands().queue(|world: &mut World| world.get_resource_or_init::<Warnings>().once(message));
}
