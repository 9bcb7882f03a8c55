//! Preset files as assets.

use core::marker::PhantomData;

use bevy::{
    asset::{AsAssetId, AssetLoader, AsyncReadExt, LoadContext, io::Reader},
    ecs::{component::Mutable, entity_disabling::Disabled},
    prelude::*,
};

use super::{Preset, text::MAX_BYTES};
use crate::{
    base::{EffectSteps, Holder, Step, ever_spawned},
    version::OnInsert,
};

/// The settings in a preset file, as an asset.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
#[type_path = "bevy_shaderworks::preset::asset"]
pub struct PresetFile<P: Preset>(pub P);

/// Gives this entity's effect the look in a file, when the file loads, whenever it is edited, and each time
/// that the effect is inserted.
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
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Clone)]
#[type_path = "bevy_shaderworks::preset::asset"]
pub struct UsePreset<P: Preset>(pub Handle<PresetFile<P>>);

impl<P: Preset> AsAssetId for UsePreset<P> {
    type Asset = PresetFile<P>;

    fn as_asset_id(&self) -> AssetId<Self::Asset> {
        self.0.id()
    }
}

#[derive(TypePath)]
#[type_path = "bevy_shaderworks::preset::asset"]
struct PresetLoader<P>(PhantomData<P>);

impl<P: Preset> AssetLoader for PresetLoader<P> {
    type Asset = PresetFile<P>;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<Self::Asset> {
        let mut bytes = Vec::new();
        reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
        Ok(PresetFile(P::from_ron(&bytes)?))
    }
}

pub(super) fn register<P: Preset>(app: &mut App) {
    if app.world().contains_resource::<AssetServer>() {
        app.register_type::<UsePreset<P>>()
            .init_asset::<PresetFile<P>>()
            .register_asset_loader(PresetLoader::<P>(PhantomData));
    }
}

type NeedsPreset<P> = (Or<(Changed<UsePreset<P>>, AssetChanged<UsePreset<P>>)>, Allow<Disabled>);

/// A `C` that replaces another does not count as added.
fn reapply<C: Component, P: Preset>(
    inserted: OnInsert<C>,
    mut presets: Query<&mut UsePreset<P>, Allow<Disabled>>,
) {
    presets.get_mut(inserted.entity).into_iter().for_each(|mut preset| preset.set_changed());
}

/// Applies `UsePreset<P>` to the part of the component `C` that `part` picks.
pub(crate) fn apply_to_component<C: Component<Mutability = Mutable>, P: Preset>(
    app: &mut App,
    part: fn(&mut C) -> &mut P,
) {
    let apply = move |mut effects: Query<(&UsePreset<P>, &mut C), NeedsPreset<P>>,
                      files: Res<Assets<PresetFile<P>>>| {
        for (preset, mut effect) in &mut effects {
            if let Some(file) = files.get(&preset.0) {
                part(&mut effect).apply_preset(file.0.clone());
            }
        }
    };
    if app.world().contains_resource::<AssetServer>() {
        app.add_observer(reapply::<C, P>)
            .add_systems(EffectSteps, apply.run_if(ever_spawned::<UsePreset<P>>).in_set(Step::Presets));
    }
}

/// Applies `UsePreset<P>` to part of the material that the component `H` points to.
pub(crate) fn apply_to_material<H: Holder, P: Preset>(app: &mut App, part: fn(&mut H::Material) -> &mut P) {
    let apply = move |holders: Query<(&UsePreset<P>, &H), NeedsPreset<P>>,
                      files: Res<Assets<PresetFile<P>>>,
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
        app.add_observer(reapply::<H, P>)
            .add_systems(EffectSteps, apply.run_if(ever_spawned::<UsePreset<P>>).in_set(Step::Presets));
    }
}
