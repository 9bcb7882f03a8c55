//! Named looks, and looks saved as files.

mod asset;
mod text;

use bevy::{ecs::component::Mutable, prelude::*, reflect::Reflectable};
use serde::{Serialize, de::DeserializeOwned};

use crate::base::AppExt;

pub use asset::{PresetFile, UsePreset};
pub(crate) use asset::{apply_to_component, apply_to_material};
pub use text::PresetError;

/// Settings that have named looks and can be saved as a RON file.
///
/// Files hold no handles, entities or paths. See [`UsePreset`] to load one as an asset.
///
/// ```
/// # use bevy_shaderworks::prelude::*;
/// let text = Halftone::named("manga").unwrap().to_ron();
/// assert!(text.contains("version: 1"));
/// assert_eq!(Halftone::from_ron(text.as_bytes()).unwrap().bands, Halftone::manga().bands);
/// ```
///
/// A game's own [`Style`](crate::Style) or [`FlatEffect`](crate::authoring::FlatEffect) gets this
/// trait by itself.
pub trait Preset: Reflectable + Clone + Default + Serialize + DeserializeOwned {
    /// The `effect` line of its files.
    const KIND: &str;

    /// Every named look, with the default first.
    fn presets() -> Vec<(&'static str, Self)>;

    /// The look of this name.
    fn named(name: &str) -> Option<Self> {
        Self::presets().into_iter().find_map(|(known, look)| (known == name).then_some(look))
    }

    /// Takes on another look, and keeps its own handles, entities, path and place in time. A line or
    /// pulse whose `repeat` or `despawn` was set in code keeps those too.
    fn apply_preset(&mut self, look: Self) {
        *self = look;
    }

    /// The text of a preset file.
    fn to_ron(&self) -> String {
        text::write(self)
    }

    /// Reads the contents of a preset file, of at most 1 MiB.
    fn from_ron(bytes: &[u8]) -> Result<Self, PresetError> {
        text::read(bytes)
    }

    /// Writes a preset file, whole or not at all. It follows a symbolic link, and refuses a read-only
    /// file. On the web, which has no files, it fails.
    fn save(&self, path: impl AsRef<std::path::Path>) -> std::io::Result<()> {
        text::save(path.as_ref(), &self.to_ron())
    }
}

/// Gives the panel a type's presets through reflection alone.
#[derive(Clone)]
#[cfg_attr(not(feature = "egui"), expect(dead_code, reason = "only the panel reads it"))]
pub(crate) struct ReflectPreset {
    pub(crate) kind: &'static str,
    pub(crate) looks: std::sync::Arc<[(&'static str, Box<dyn Reflect>)]>,
    pub(crate) apply_named: fn(&mut dyn PartialReflect, &str),
    pub(crate) to_ron: fn(&dyn PartialReflect) -> Option<String>,
    #[cfg_attr(target_arch = "wasm32", allow(dead_code, reason = "a browser downloads instead"))]
    pub(crate) save: fn(&std::path::Path, &str) -> std::io::Result<()>,
    /// The file in use on this entity, or without one the only such file in use.
    pub(crate) loaded_from: fn(&World, Option<Entity>) -> Option<bevy::asset::AssetPath<'static>>,
}

impl ReflectPreset {
    fn of<P: Preset>() -> Self {
        Self {
            kind: P::KIND,
            looks: P::presets().into_iter().map(|(name, look)| (name, Box::new(look) as _)).collect(),
            apply_named: |value, name| {
                if let (Some(value), Some(look)) = (value.try_downcast_mut::<P>(), P::named(name)) {
                    value.apply_preset(look);
                }
            },
            to_ron: |value| value.try_downcast_ref::<P>().map(P::to_ron),
            save: text::save,
            loaded_from: |world, subject| {
                let mut users = world.try_query::<(Entity, &UsePreset<P>)>()?;
                let users =
                    users.iter(world).filter(|(entity, _)| subject.is_none_or(|subject| subject == *entity));
                let mut paths = users.map(|(_, preset)| preset.0.path());
                let first = paths.next()??;
                paths.all(|path| path == Some(first)).then(|| first.clone())
            },
        }
    }
}

/// Makes `P` known to the panel and loadable from files.
pub(crate) fn register<P: Preset>(app: &mut App) {
    let registry = app.register_type::<P>().world().resource::<AppTypeRegistry>();
    if let Some(registration) = registry.write().get_mut(core::any::TypeId::of::<P>()) {
        registration.insert(ReflectPreset::of::<P>());
    }
    asset::register::<P>(app);
}

/// The same for a component, which [`UsePreset`] then sets.
pub(crate) fn add_component<C: Preset + Component<Mutability = Mutable>>(app: &mut App) {
    register::<C>(app);
    app.provide::<C>();
    apply_to_component::<C, C>(app, |component| component);
}
