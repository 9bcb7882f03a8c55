//! Preset files as assets.

use core::marker::PhantomData;

use bevy::{
    asset::{AsAssetId, AssetLoader, AsyncReadExt, LoadContext, io::Reader},
    ecs::component::Mutable,
    prelude::*,
};

use super::{Look, Preset, text::MAX_BYTES};
use crate::{
    dormant,
    shared::{EffectSteps, Step, ever_spawned},
    target::Holder,
};

/// The settings in a preset file, as an asset.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct PresetFile<P: Preset>(pub P);

/// Gives this entity's effect the look in a file, when the file loads and whenever it is edited.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((
///         Camera3d::default(),
///         LiquidBackground::default(),
///         UsePreset::<LiquidMaterial>(assets.load("title.ron")),
///     ));
/// }
/// ```
///
/// The effect may be a component, or the material of the entity's mesh or UI node. Edits show
/// under Bevy's `file_watcher` feature. A file with a mistake is logged, and the look stays.
#[derive(Component, Clone, Debug)]
pub struct UsePreset<P: Preset>(pub Handle<PresetFile<P>>);

impl<P: Preset> AsAssetId for UsePreset<P> {
    type Asset = PresetFile<P>;

    fn as_asset_id(&self) -> AssetId<Self::Asset> {
        self.0.id()
    }
}

#[derive(TypePath)]
struct PresetLoader<L>(PhantomData<L>);

impl<L: Look> AssetLoader for PresetLoader<L> {
    type Asset = PresetFile<L>;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<Self::Asset> {
        let mut bytes = Vec::new();
        reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
        Ok(PresetFile(L::from_ron(&bytes)?))
    }
}

pub(super) fn register<L: Look>(app: &mut App) {
    if app.world().contains_resource::<AssetServer>() {
        dormant::until_stored::<PresetFile<L>>(app, |app| _ = app.init_asset::<PresetFile<L>>());
        app.register_asset_loader(PresetLoader::<L>(PhantomData));
    }
}

type NeedsPreset<L, C> = Or<(Changed<UsePreset<L>>, AssetChanged<UsePreset<L>>, Added<C>)>;

/// Applies `UsePreset<L>` to the part of the component `C` that `part` picks.
pub(crate) fn apply_to_component<C: Component<Mutability = Mutable>, L: Look>(
    app: &mut App,
    part: fn(&mut C) -> &mut L,
) {
    let apply = move |mut effects: Query<(&UsePreset<L>, &mut C), NeedsPreset<L, C>>,
                      files: Res<Assets<PresetFile<L>>>| {
        for (preset, mut effect) in &mut effects {
            if let Some(file) = files.get(&preset.0) {
                part(&mut effect).apply_preset(file.0.clone());
            }
        }
    };
    if app.world().contains_resource::<AssetServer>() {
        app.add_systems(EffectSteps, apply.run_if(ever_spawned::<UsePreset<L>>).in_set(Step::Presets));
    }
}

/// Applies `UsePreset<L>` to part of the material that the component `H` points to.
pub(crate) fn apply_to_material<H: Holder, L: Look>(app: &mut App, part: fn(&mut H::Material) -> &mut L) {
    let apply = move |holders: Query<(&UsePreset<L>, &H), NeedsPreset<L, H>>,
                      files: Res<Assets<PresetFile<L>>>,
                      mut materials: ResMut<Assets<H::Material>>| {
        for (preset, holder) in &holders {
            if let (Some(file), Some(mut material)) =
                (files.get(&preset.0), materials.get_mut(holder.material()))
            {
                part(&mut material).apply_preset(file.0.clone());
            }
        }
    };
    if app.world().contains_resource::<AssetServer>() {
        app.add_systems(EffectSteps, apply.run_if(ever_spawned::<UsePreset<L>>).in_set(Step::Presets));
    }
}
