//! Restyles a [`Paintable`] material. The mesh keeps the one that is animated and stirred.

use core::any::TypeId;

use bevy::{asset::UntypedAssetId, platform::collections::HashMap, prelude::*};

use super::{Restyle, StyleSource};
use crate::{
    kinds::surface::{
        LitMaterial, Style, Surface,
        paint::{Paint, Paintable},
    },
    render::{
        stand_in::{self, Changeover, Choice},
        variants::variant,
    },
};

type ReadPaint = fn(&World, UntypedAssetId) -> Option<(Surface, Paint)>;

/// Styles and painted materials are added in any order, and neither knows the other's type.
#[derive(Resource, Default)]
struct Painting {
    /// For each style: the variant of a material, in the `Restyle` on this entity.
    styles: HashMap<TypeId, fn(&mut World, Entity, UntypedAssetId, ReadPaint) -> Option<UntypedHandle>>,
    has_painter: bool,
}

pub(crate) fn has_painter(app: &App) -> bool {
    app.world().get_resource::<Painting>().is_some_and(|painting| painting.has_painter)
}

/// The effect that calls this must embed the module `surface_paint`.
pub(crate) fn add_material<M: Paintable>(app: &mut App) {
    app.world_mut().get_resource_or_init::<Painting>().has_painter = true;
    stand_in::add::<M, StyleSource>(app, Changeover::WhenReady, |world, mesh, original| {
        let &StyleSource { style: Some((styled, style)), shaders, .. } = world.get(mesh)? else {
            return None;
        };
        let restyle = *world.resource::<Painting>().styles.get(&style)?;
        let variant = restyle(world, styled, original, |world, original| {
            world.resource::<Assets<M>>().get(original.typed::<M>())?.as_surface()
        })?;
        Some(Choice { variant, shaders })
    });
}

pub(super) fn add_style<S: Style>(app: &mut App) {
    let mut painting = app.world_mut().get_resource_or_init::<Painting>();
    painting.styles.insert(TypeId::of::<S>(), |world, styled, original, read| {
        let make = move |style: &S, world: &World| {
            let (surface, paint) = read(world, original)?;
            let mut material = LitMaterial::new(surface, style.clone());
            material.variation.paint = Some(Box::new(paint));
            Some(material)
        };
        let style = world.get::<Restyle<S>>(styled)?.0.clone();
        variant(world, original, style, make).map(Handle::untyped)
    });
}
