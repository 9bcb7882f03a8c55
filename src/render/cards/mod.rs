//! Draws overlays and outlines on all that is flat: sprites, text, 2D meshes and UI nodes.
//!
//! A card is a textured quad that shows them. A plain sprite is drawn as a card in its own place. Anything else is
//! drawn by Bevy as usual, but onto a sheet, and a card shows that part of the sheet. So no material needs to know.
//! Only the renderer's lists of what to draw are changed, and only for one frame.

mod arrange;
mod card;
mod draw;
mod opaque;
mod phases;
mod pieces;
mod sheets;

use bevy::{
    core_pipeline::core_2d::Transparent2d,
    prelude::*,
    render::{Render, RenderApp, RenderSystems},
    sprite_render::SpriteRenderPlugin,
};

pub(crate) use card::FlatOutline;

use crate::{base::AppExt, version::embed_shaders};

/// Needs the `DrawPlugin`.
pub(crate) struct CardsPlugin;

/// After the phases are sorted, and before they are batched.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Arrange;

impl Plugin for CardsPlugin {
    fn build(&self, app: &mut App) {
        if !app.draws() || !app.is_plugin_added::<SpriteRenderPlugin>() {
            return;
        }
        embed_shaders!(app, "card.wgsl", "outline.wgsl");
        app.add_plugins((pieces::plugin, draw::plugin, opaque::plugin, phases::add::<Transparent2d>));
        #[cfg(feature = "ui")]
        if app.is_plugin_added::<bevy::ui_render::UiRenderPlugin>() {
            app.add_plugins(phases::add::<bevy::ui_render::TransparentUi>);
        }
        let place = Arrange.after(RenderSystems::PhaseSort).before(RenderSystems::Prepare);
        app.sub_app_mut(RenderApp).configure_sets(Render, place.run_if(pieces::any));
    }
}
