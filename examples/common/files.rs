//! Files that the user names or drops on the window.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::egui;

/// Refuses at once a file that is too large.
pub fn read(path: &Path, max_megabytes: u64) -> Result<Vec<u8>, String> {
    let describe = |error| format!("cannot read {}: {error}", path.display());
    if path.metadata().map_err(describe)?.len() > max_megabytes << 20 {
        return Err(format!("{} is larger than {max_megabytes} MiB", path.display()));
    }
    std::fs::read(path).map_err(describe)
}

/// The last file dropped on the window in this frame.
pub fn dropped(mut drops: MessageReader<FileDragAndDrop>) -> Option<PathBuf> {
    let path = |drop: &FileDragAndDrop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    };
    drops.read().filter_map(path).last()
}

/// Invites a drop, or says why the last one failed. A web page takes no drops.
pub fn drop_hint(ui: &mut egui::Ui, failure: Option<&str>, invitation: &str) {
    if !super::IS_WEB {
        ui.label(failure.unwrap_or(invitation));
    }
}
