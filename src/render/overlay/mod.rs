//! Brings the nearest [`Tint`], [`Flash`] and [`Fade`] above each thing to whatever draws it.
//!
//! Things beneath the same three share a record in the table. A 3D mesh is drawn with a variant of its material that
//! reads it. `render/cards` draws all that is flat.

mod bindings;
mod fade;
mod flash;
pub(crate) mod foreign;
mod frames;
mod records;
mod reports;
mod tint;
mod veils;

use bevy::prelude::*;

pub(crate) use bindings::{Both, MaskBindings, RecordBindings};
pub use fade::{Fade, FadeEnded, FadeForm};
pub use flash::{Flash, FlashForm};
pub use foreign::OverlayMaterialPlugin;
pub(crate) use frames::BoundsAtRest;
pub(crate) use records::{Needs, Overlaid};
pub(crate) use reports::OwnShader;
pub use tint::Tint;

use super::{
    splice::{Entry, Splices},
    stand_in::{self, Changeover, Choice},
};
use crate::{base::AppExt, version::DEFAULT_SHADERS};

/// Needs the `DrawPlugin`.
pub(super) fn plugin(app: &mut App) {
    app.register_type::<Tint>().provide::<Tint>().add_plugins((fade::plugin, flash::plugin));
    if app.draws() {
        app.add_plugins((records::plugin, frames::plugin, reports::plugin, foreign::plugin, veils::plugin));
    }
}

/// Draws each mesh that has an overlay and the material `M` with what `choose` gives, after its other variants.
pub(crate) fn add_material<M: Material>(app: &mut App, choose: stand_in::Choose) {
    reports::cover::<M>(app);
    stand_in::add::<M, Overlaid>(app, Changeover::Last, choose);
}

/// The variant of a material that `make` gives for a mesh's overlay. With `own_record` it is that overlay's alone.
pub(crate) fn variant<M: Material, V: Material>(
    world: &mut World,
    (mesh, original): (Entity, bevy::asset::UntypedAssetId),
    own_record: bool,
    make: fn(&M, &Needs, Option<&Overlaid>) -> V,
) -> Option<Choice> {
    // Every fade's shadow needs this one.
    Splices::ask(world, DEFAULT_SHADERS[1].into(), Entry::Vertex);
    let overlaid = world.get::<Overlaid>(mesh)?;
    let recipe = (overlaid.needs.clone(), own_record.then(|| overlaid.clone()));
    let shaders = recipe.0.defs(default()).hashed();
    let make = move |(needs, record): &(Needs, Option<Overlaid>), world: &World| {
        Some(make(world.resource::<Assets<M>>().get(original.typed::<M>())?, needs, record.as_ref()))
    };
    Some(Choice { variant: super::variants::variant(world, original, recipe, make)?.untyped(), shaders })
}

/// Where clocks have moved, and overlays say what their hierarchies inherit.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct MarkSources;
