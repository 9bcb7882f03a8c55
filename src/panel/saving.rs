//! Saves a preset: to a file on a desktop, and as a download in a browser.

use std::path::PathBuf;

use bevy::{asset::io::AssetSourceId, prelude::*};

use crate::settings::preset::ReflectPreset;

/// Where each asset source is on disk, so that the panel saves a preset to the file that it was loaded from. It has
/// the default source, into which other presets go. Add your own.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct PanelFolders(pub Vec<(AssetSourceId<'static>, PathBuf)>);

impl PanelFolders {
    fn of(&self, source: &AssetSourceId) -> Option<&PathBuf> {
        self.iter().find(|(known, _)| known == source).map(|(_, folder)| folder)
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PanelFolders>();
    #[cfg(not(target_arch = "wasm32"))]
    if let Some(assets) = app.get_added_plugins::<AssetPlugin>().first() {
        let folder = bevy::asset::io::file::FileAssetReader::get_base_path().join(&assets.file_path);
        app.world_mut().resource_mut::<PanelFolders>().push((AssetSourceId::Default, folder));
    }
}

/// `subject` is the entity that is tuned, if it is one.
pub(super) fn usual_file(world: &World, presets: &ReflectPreset, subject: Option<Entity>) -> String {
    let (folders, name) = (world.resource::<PanelFolders>(), format!("{}.ron", presets.kind));
    let loaded = (presets.loaded_from)(world, subject)
        .and_then(|path| Some(folders.of(path.source())?.join(path.path())));
    let new = || folders.of(&AssetSourceId::Default).cloned().unwrap_or_default().join(name);
    loaded.unwrap_or_else(new).display().to_string()
}

#[cfg(not(target_arch = "wasm32"))]
pub(super) fn save(world: &World, presets: &ReflectPreset, file: &str, text: &str) -> Result<(), String> {
    // A game need not have an assets folder yet.
    let assets = world.resource::<PanelFolders>().of(&AssetSourceId::Default);
    let assets = assets.filter(|assets| std::path::Path::new(file).parent() == Some(assets));
    let saved =
        assets.map_or(Ok(()), std::fs::create_dir_all).and_then(|()| (presets.save)(file.as_ref(), text));
    saved.map_err(|error| error.to_string())
}

#[cfg(target_arch = "wasm32")]
pub(super) fn save(_: &World, _: &ReflectPreset, file: &str, text: &str) -> Result<(), String> {
    use web_sys::{js_sys::encode_uri_component, wasm_bindgen::JsCast};
    let download = || {
        let link = web_sys::window()?.document()?.create_element("a").ok()?;
        link.set_attribute("href", &format!("data:application/octet-stream,{}", encode_uri_component(text)))
            .ok()?;
        link.set_attribute("download", file).ok()?;
        link.dyn_ref::<web_sys::HtmlElement>().map(web_sys::HtmlElement::click)
    };
    download().ok_or("the page cannot start a download".into())
}
