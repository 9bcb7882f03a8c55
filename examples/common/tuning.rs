//! Connects an example's entities, found by their `Name`, to the panel and to presets.

use std::{
    ops::Deref,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::{
    asset::AssetPath, ecs::component::Mutable, input::common_conditions::input_just_pressed, prelude::*,
    reflect::GetTypeRegistration,
};
use bevy_egui::{EguiContexts, egui};
use bevy_shaderworks::{PresetFile, ShownPreset, prelude::*};

use super::{Flags, fail, files};

/// In logical pixels: the width below which the panel starts closed.
pub const NARROW: f32 = 700.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Subjects>()
        .add_systems(
            PostStartup,
            (add_sections.run_if(|flags: Res<Flags>| flags.output().is_none()), apply_flag),
        )
        .add_systems(Update, next_preset.run_if(input_just_pressed(KeyCode::KeyP)));
}

pub trait Tuning {
    /// Gives a component of the entity of this name a section in the panel.
    fn tune<C>(&mut self, name: &'static str) -> &mut Self
    where
        C: Component<Mutability = Mutable> + Reflect + GetTypeRegistration + Clone;

    /// The same for the material that its component `H` holds.
    fn tune_material<H, M>(&mut self, name: &'static str) -> &mut Self
    where
        H: Component + Deref<Target = Handle<M>>,
        M: Asset + Reflect + GetTypeRegistration + Clone;

    /// Lets `--preset` and the key P give its effect a look of `P`, as `adjust` leaves that.
    fn offer_adjusted<P: Preset>(&mut self, name: &'static str, adjust: Option<fn(&mut P)>) -> &mut Self;

    fn offer<P: Preset>(&mut self, name: &'static str) -> &mut Self {
        self.offer_adjusted::<P>(name, None)
    }
}

#[derive(Resource, Default, Clone)]
struct Subjects {
    sections: Vec<(&'static str, fn(&str, EntityRef) -> Option<PanelSection>)>,
    offers: Vec<Offer>,
}

#[derive(Clone)]
struct Offer {
    entity: &'static str,
    kind: &'static str,
    names: Vec<&'static str>,
    /// Takes a preset's name, or the path of its file.
    apply: Arc<dyn Fn(&mut EntityWorldMut, &str) -> Result<(), String> + Send + Sync>,
}

impl Tuning for App {
    fn tune<C>(&mut self, name: &'static str) -> &mut Self
    where
        C: Component<Mutability = Mutable> + Reflect + GetTypeRegistration + Clone,
    {
        let mut subjects = self.world_mut().resource_mut::<Subjects>();
        subjects
            .sections
            .push((name, |name, entity| Some(PanelSection::component::<C>(title::<C>(name), entity.id()))));
        self
    }

    fn tune_material<H, M>(&mut self, name: &'static str) -> &mut Self
    where
        H: Component + Deref<Target = Handle<M>>,
        M: Asset + Reflect + GetTypeRegistration + Clone,
    {
        let mut subjects = self.world_mut().resource_mut::<Subjects>();
        subjects.sections.push((name, |name, entity| {
            Some(PanelSection::asset(title::<M>(name), entity.get::<H>()?.id()))
        }));
        self
    }

    fn offer_adjusted<P: Preset>(&mut self, name: &'static str, adjust: Option<fn(&mut P)>) -> &mut Self {
        let apply = move |entity: &mut EntityWorldMut, wanted: &str| {
            let mut look = match preset_file(wanted) {
                Some(file) => {
                    P::from_ron(&files::read(&file, 1)?).map_err(|error| format!("{wanted}: {error}"))?
                }
                None => P::named(&wanted.to_lowercase().replace('-', "_")).ok_or(String::new())?,
            };
            adjust.inspect(|adjust| adjust(&mut look));
            let is_watched = adjust.is_none() && entity.resource::<Flags>().output().is_none();
            let preset = entity.world_scope(|world| match preset_file(wanted).filter(|_| is_watched) {
                Some(file) => {
                    let file_name = AssetPath::from_path_buf(file.file_name().unwrap_or_default().into());
                    world.load_asset(file_name.with_source("preset"))
                }
                None => world.add_asset(PresetFile(look)),
            });
            entity.insert(UsePreset::<P>(preset));
            Ok(())
        };
        let names = P::presets().into_iter().map(|(name, _)| name).collect();
        let offer = Offer { entity: name, kind: P::KIND, names, apply: Arc::new(apply) };
        self.world_mut().resource_mut::<Subjects>().offers.push(offer);
        self
    }
}

fn title<T>(name: &str) -> String {
    format!("{name}: {}", ShortName::of::<T>())
}

fn named(world: &mut World, name: &str) -> Entity {
    let found = world.query::<(Entity, &Name)>().iter(world).find(|(_, found)| found.as_str() == name);
    found.unwrap_or_else(|| panic!("the example has no entity called {name}")).0
}

fn add_sections(world: &mut World) {
    for (name, section) in world.resource::<Subjects>().sections.clone() {
        let entity = named(world, name);
        section(name, world.entity(entity)).map(|section| world.spawn(section));
    }
}

/// Gives a preset to everything that is offered this kind.
fn apply(world: &mut World, kind: &str, wanted: &str) -> Result<(), String> {
    for offer in world.resource::<Subjects>().offers.clone().iter().filter(|offer| offer.kind == kind) {
        let entity = named(world, offer.entity);
        (offer.apply)(&mut world.entity_mut(entity), wanted)?;
    }
    Ok(())
}

/// The first kind that knows the preset takes it.
fn apply_flag(world: &mut World) {
    let Some(wanted) = world.resource::<Flags>().preset.clone() else { return };
    let (mut faults, mut names) = (Vec::new(), Vec::new());
    for offer in world.resource::<Subjects>().offers.clone() {
        let Err(fault) = apply(world, offer.kind, &wanted) else { return };
        faults.push(fault);
        names.extend(offer.names.into_iter().filter(|name| !names.contains(name)).collect::<Vec<_>>());
    }
    match preset_file(&wanted) {
        // Every kind but the file's own says only that it is not of that kind.
        Some(_) => fail(faults.iter().find(|fault| !fault.contains("`effect` is")).unwrap_or(&faults[0])),
        None => fail(format!(
            "no preset is called \"{wanted}\". Give one of {}, or the path of a .ron file",
            names.join(", ")
        )),
    }
}

pub(super) fn has_presets(world: &World) -> bool {
    !world.resource::<Subjects>().offers.is_empty()
}

/// The look after the one that the panel shows, of the kind that was last changed here.
fn next_preset(world: &mut World, mut last: Local<usize>) -> Result {
    let mut offers = world.resource::<Subjects>().offers.clone();
    offers.dedup_by_key(|offer| offer.kind);
    let all: Vec<_> =
        offers.iter().flat_map(|offer| offer.names.iter().map(|name| (offer.kind, *name))).collect();
    let Some(&(kind, _)) = all.get(*last) else { return Ok(()) };
    let shown: Vec<_> =
        world.query::<&ShownPreset>().iter(world).map(|shown| (shown.kind, shown.name)).collect();
    let is_last_shown = shown.contains(&all[*last]);
    let current =
        all.iter().position(|look| !is_last_shown && look.0 == kind && shown.contains(look)).unwrap_or(*last);
    let mut later = (1..=all.len()).map(|step| (current + step) % all.len());
    *last = later.find(|index| !shown.contains(&all[*index])).unwrap_or((current + 1) % all.len());
    let (kind, name) = all[*last];
    info!("Preset {} of {}: {kind} {name}", *last + 1, all.len());
    Ok(apply(world, kind, name)?)
}

fn preset_file(wanted: &str) -> Option<PathBuf> {
    let path = Path::new(wanted);
    (path.extension().is_some() || path.components().count() > 1).then(|| std::path::absolute(path).ok())?
}

/// Bevy watches folders, so the preset file's own becomes an asset source.
#[cfg(not(target_arch = "wasm32"))]
pub(super) fn watch_preset_folder(app: &mut App, flags: &Flags) {
    let file = flags
        .preset
        .as_deref()
        .and_then(preset_file)
        .filter(|file| file.is_file() && flags.output().is_none());
    if let Some(folder) = file.as_ref().and_then(|file| file.parent()?.to_str()) {
        app.register_asset_source(
            "preset",
            bevy::asset::io::AssetSourceBuilder::platform_default(folder, None),
        );
        let mut folders = app.world_mut().get_resource_or_init::<bevy_shaderworks::PanelFolders>();
        folders.push(("preset".into(), folder.into()));
    }
}

/// A small window of the example's own controls, in the bottom-left corner.
pub fn controls(contexts: &mut EguiContexts, contents: impl FnOnce(&mut egui::Ui)) -> Result {
    let context = contexts.ctx_mut()?;
    let is_narrow = context.content_rect().width() < NARROW;
    let above_hints =
        context.memory(|memory| memory.area_rect("Hints")).map_or(0.0, |bar| bar.height()) + 12.0;
    let window = egui::Window::new("Scene").id(egui::Id::new(("Scene", is_narrow))).default_open(!is_narrow);
    window.anchor(egui::Align2::LEFT_BOTTOM, [10.0, -above_hints]).resizable(false).show(context, contents);
    Ok(())
}
