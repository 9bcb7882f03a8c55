//! The plugin for a game that wants only tints, flashes and fades.

use bevy::prelude::*;

use crate::{base::AppExt, render::OverlayPlugin};

/// Adds [`Tint`](crate::Tint), [`Flash`](crate::Flash) and [`Fade`](crate::Fade). Either lit style adds them too.
///
/// They, and [`Outlined`](crate::Outlined), show on these:
///
/// | On | Needs |
/// |---|---|
/// | `StandardMaterial`, and every effect of this crate | |
/// | An `ExtendedMaterial`, or a 3D material of your own | An [`OverlayMaterialPlugin`](crate::OverlayMaterialPlugin) |
/// | Sprites, 2D text, and 2D meshes of any material | The feature `2d` |
/// | UI nodes of any kind | The feature `ui` |
///
/// The game's own components and assets stay as they are. The repository's docs/overlays.md has the rest.
pub struct OverlaysPlugin;

impl Plugin for OverlaysPlugin {
    fn build(&self, app: &mut App) {
        app.add_once(OverlayPlugin);
    }
}
